//! Which values of the treatment are the arms.

use super::roles::{ARMS, TREATED};
use super::{Arms, MAX_ARMS, Roles, SampleError};
use crate::numeric::summary::{extent, is_binary};
use crate::numeric::vector::gather;
use crate::table::{Content, GAP, Levels, MAX_MODEL_COLUMNS, Source, TableError, is_one_of, yes_or_no};
use crate::words::excerpt;
use std::cmp::Reverse;

pub struct Treatment {
    pub labels: Vec<String>,
    pub treated: usize,
    /// For every row of the table: its arm, [`Self::OTHER`] or [`Self::MISSING`].
    pub codes: Vec<u8>,
}

impl Treatment {
    pub const OTHER: u8 = u8::MAX - 1;
    pub const MISSING: u8 = u8::MAX;

    /// Only `rows` decide whether there is a third value.
    pub fn read(source: &Source, roles: &Roles, rows: &[u32]) -> Result<Self, SampleError> {
        let (named, treated) = (roles.texts(&ARMS), roles.text(&TREATED));
        let levels =
            zeros_and_ones(source).map_or_else(|| source.levels_up_to(MAX_MODEL_COLUMNS), |levels| (levels, true));
        let (levels, is_complete) = levels;
        let find = |role: &'static str, value: &str| {
            let means_the_same = |label: &String| meaning(label).is_some() && meaning(label) == meaning(value);
            let found = levels.position(value).or_else(|| levels.labels.iter().position(means_the_same));
            let (column, value, known) = (source.name(), excerpt(value), levels.labels.clone());
            found.ok_or(SampleError::UnknownValue { role, column, value, known })
        };
        if !is_complete {
            return Err(third_arm(source, &levels, &Vec::from_iter(0..levels.codes.len() as u32)));
        }
        let treated = treated.map(|value| find(TREATED.name, value)).transpose()?;
        let chosen: Vec<usize> = match named {
            [] => two_arms(source, &levels, rows, treated)?.into(),
            _ => named.iter().map(|value| find(ARMS.name, value)).collect::<Result<_, _>>()?,
        };
        if !(2..=MAX_ARMS).contains(&chosen.len()) || (1..chosen.len()).any(|at| chosen[..at].contains(&chosen[at])) {
            return Err(SampleError::ArmCount);
        }
        let arm_of = |level: usize| chosen.iter().position(|&own| own == level);
        let treated = treated.map_or(Some(1), arm_of).ok_or(SampleError::TreatedNotAnArm)?;
        let arms: Vec<u8> =
            (0..levels.labels.len()).map(|level| arm_of(level).map_or(Self::OTHER, |arm| arm as u8)).collect();
        let codes =
            levels.codes.iter().map(|&code| arms.get(code as usize).copied().unwrap_or(Self::MISSING)).collect();
        Ok(Self { labels: chosen.iter().map(|&level| levels.labels[level].clone()).collect(), treated, codes })
    }

    pub fn arms(&self, rows: &[u32]) -> Arms {
        Arms::new(self.labels.clone(), self.treated, gather(&self.codes, rows))
    }
}

/// The usual coding, which needs no search for labels.
fn zeros_and_ones(source: &Source) -> Option<Levels> {
    let is_plain =
        source.content() == Content::Numbers && source.levels_up_to(1).0.labels.iter().all(|label| label.len() == 1);
    let values = is_plain.then(|| source.numbers().ok())??;
    let codes = || values.iter().map(|&value| value as u32).collect();
    (is_binary(&values) && extent(&values) == (0.0, 1.0)).then(|| Levels::new(vec!["0".into(), "1".into()], codes()))
}

/// The levels of the controls and of the treated.
fn two_arms(source: &Source, levels: &Levels, rows: &[u32], treated: Option<usize>) -> Result<[usize; 2], SampleError> {
    let present: Vec<usize> =
        counts(levels, rows).iter().enumerate().filter(|(_, count)| **count > 0).map(|(level, _)| level).collect();
    let column = source.name();
    let [first, second] = match present[..] {
        [] => return Err(TableError::EmptyColumn { column }.into()),
        [only] => return Err(SampleError::OneArm { column, value: excerpt(&levels.labels[only]) }),
        [first, second] => [first, second],
        _ => return Err(third_arm(source, levels, rows)),
    };
    let by_code = |level| ["0", "1"].iter().position(|code| levels.position(code) == Some(level)).map(|code| code == 1);
    let says = |read: &dyn Fn(usize) -> Option<bool>| read(first).zip(read(second)).filter(|(one, other)| one != other);
    let told = treated.map(|level| (level == first, level == second));
    match told.or_else(|| says(&|level| meaning(&levels.labels[level]))).or_else(|| says(&by_code)) {
        Some((true, _)) => Ok([second, first]),
        Some(_) => Ok([first, second]),
        None => Err(SampleError::TreatedNotSet {
            column,
            values: [first, second].map(|level| levels.labels[level].clone()),
        }),
    }
}

fn counts(levels: &Levels, rows: &[u32]) -> Vec<usize> {
    let mut counts = vec![0; levels.labels.len()];
    rows.iter()
        .map(|&row| levels.codes[row as usize])
        .filter(|&code| code != GAP)
        .for_each(|code| counts[code as usize] += 1);
    counts
}

/// Whether a label says "treated" or "control" by itself.
fn meaning(label: &str) -> Option<bool> {
    let treated = is_one_of(label, &["1", "treated", "treatment", "treat"]);
    (treated || is_one_of(label, &["0", "control", "untreated"])).then_some(treated).or_else(|| yes_or_no(label))
}

/// Names the first cell outside the two likeliest arms.
fn third_arm(source: &Source, levels: &Levels, rows: &[u32]) -> SampleError {
    let counts = counts(levels, rows);
    let present = || (0..counts.len()).filter(|&level| counts[level] > 0);
    let rank = |&level: &usize| (meaning(&levels.labels[level]).is_some(), counts[level], Reverse(level));
    let first = present().max_by_key(rank).unwrap_or(0);
    let second = present().filter(|&level| level != first).max_by_key(rank).unwrap_or(0);
    let is_third = |row: &u32| ![GAP, first as u32, second as u32].contains(&levels.codes[*row as usize]);
    let row = rows.iter().copied().find(is_third).unwrap_or(0);
    let label = |level: usize| levels.labels[level].clone();
    SampleError::ThirdArm {
        place: Box::new(source.place(row, &label(levels.codes[row as usize] as usize))),
        two: [label(first.min(second)), label(first.max(second))],
        all: present().take(MAX_ARMS + 1).map(label).collect(),
    }
}
