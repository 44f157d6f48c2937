//! Which rows are treated.

use super::SampleError;
use crate::numeric::summary::extent;
use crate::numeric::vector::sum_lanes;
use crate::table::{Content, GAP, Levels, Source, TableError, is_one_of, trim, yes_or_no};
use crate::words::excerpt;
use std::cmp::Reverse;
use std::rc::Rc;

/// Enough to tell the two arms from the odd values, without listing a whole column of measurements.
const MOST_LEVELS: usize = 50;

pub struct Arms {
    /// 1, 0, or NaN in a gap.
    pub values: Rc<Vec<f64>>,
    pub treated_label: String,
    pub control_label: String,
}

impl Arms {
    pub fn find(source: &Source, treated: Option<&str>) -> Result<Self, SampleError> {
        if let Some(values) = treated.is_none().then(|| zeros_and_ones(source)).flatten() {
            return Ok(Self { values, treated_label: "1".to_owned(), control_label: "0".to_owned() });
        }
        let (levels, _) = source.levels_up_to(MOST_LEVELS);
        let column = source.name();
        let labels = match levels.labels.as_slice() {
            [] => return Err(TableError::EmptyColumn { column }.into()),
            [only] => return Err(SampleError::OneArm { column, value: excerpt(only) }),
            [first, second] => [first, second],
            _ => return Err(third_arm(source, &levels)),
        };
        let (first, second) = (excerpt(labels[0]), excerpt(labels[1]));
        let treated = match (treated.map(trim).filter(|value| !value.is_empty()), labels.map(|label| meaning(label))) {
            (Some(value), _) => position(&levels, value).ok_or_else(|| SampleError::UnknownTreated {
                column,
                value: excerpt(value),
                first,
                second,
            })?,
            (None, [Some(first), Some(second)]) if first != second => usize::from(second),
            (None, _) => return Err(SampleError::TreatedNotSet { column, first, second }),
        };
        let value = |&code: &u32| if code == GAP { f64::NAN } else { f64::from(code as usize == treated) };
        let values = Rc::new(levels.codes.iter().map(value).collect());
        Ok(Self { values, treated_label: labels[treated].clone(), control_label: labels[1 - treated].clone() })
    }
}

/// The usual coding, which needs no search for labels.
fn zeros_and_ones(source: &Source) -> Option<Rc<Vec<f64>>> {
    let values = (source.content() == Content::Numbers).then(|| source.numbers().ok())??;
    let is_coded = sum_lanes([values.as_slice()], |[x]| (x * (x - 1.0)).abs()) == 0.0;
    (is_coded && extent(&values) == (0.0, 1.0)).then_some(values)
}

/// Whether a label says "treated" or "control" by itself.
fn meaning(label: &str) -> Option<bool> {
    let treated = is_one_of(label, &["1", "treated", "treatment", "treat"]);
    (treated || is_one_of(label, &["0", "control", "untreated"])).then_some(treated).or_else(|| yes_or_no(label))
}

fn position(levels: &Levels, value: &str) -> Option<usize> {
    let means_the_same = |label: &String| meaning(label).is_some() && meaning(label) == meaning(value);
    levels.position(value).or_else(|| levels.labels.iter().position(means_the_same))
}

/// Names the first cell outside the two likeliest arms.
fn third_arm(source: &Source, levels: &Levels) -> SampleError {
    let counts = levels.counts();
    let rank = |&level: &usize| (meaning(&levels.labels[level]).is_some(), counts[level], Reverse(level));
    let first = (0..counts.len()).max_by_key(rank).unwrap_or(0);
    let second = (0..counts.len()).filter(|&level| level != first).max_by_key(rank).unwrap_or(0);
    let is_third = |&code: &u32| code != GAP && code as usize != first && code as usize != second;
    let index = levels.codes.iter().position(is_third).unwrap_or(0);
    let label = |level: usize| excerpt(&levels.labels[level]);
    let place = source.place(index as u32, &label(levels.codes[index] as usize));
    SampleError::ThirdArm {
        place,
        arms: format!("\"{}\" and \"{}\"", label(first.min(second)), label(first.max(second))),
    }
}
