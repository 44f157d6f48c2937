//! The groups in which `by` compares the effect.

use super::SampleError;
use super::casting::Term;
use crate::numeric::summary::sorted;
use crate::numeric::vector::gather;
use crate::table::{Content, GAP, format_number};

pub const MAX_GROUPS: usize = 30;
/// A number with no more values than this has a group for each.
const FEW_VALUES: usize = 6;

#[derive(Clone, Debug)]
pub struct Groups {
    /// What sentences call the column.
    pub name: String,
    pub labels: Vec<String>,
    pub codes: Vec<u8>,
}

impl Groups {
    pub(super) fn new(Term { source, form }: &Term, rows: &[u32]) -> Result<Self, SampleError> {
        let is_number = !form.is_categorical && source.content() != Content::Labels;
        let (mut labels, codes) = if is_number && !source.levels_up_to(FEW_VALUES).1 {
            quarters(&gather(&source.covariate_numbers()?, rows))
        } else {
            source.levels(rows).map(|levels| (levels.labels, levels.codes))?
        };
        if codes.contains(&GAP) {
            labels.push("(missing)".into());
        }
        if !(2..=MAX_GROUPS).contains(&labels.len()) {
            return Err(SampleError::GroupCount { column: source.name(), count: labels.len() });
        }
        let codes = codes.iter().map(|&code| code.min(labels.len() as u32 - 1) as u8).collect();
        Ok(Self { name: source.label().to_owned(), labels, codes })
    }

    /// 1 in the group's rows.
    pub fn indicator(&self, group: usize) -> Vec<f64> {
        self.codes.iter().map(|&code| f64::from(usize::from(code) == group)).collect()
    }

    pub fn take(&self, rows: &[u32]) -> Self {
        Self { codes: gather(&self.codes, rows), ..self.clone() }
    }
}

/// A value on a cut goes below it.
fn quarters(values: &[f64]) -> (Vec<String>, Vec<u32>) {
    let ascending = sorted(values.iter().copied().filter(|value| !value.is_nan()).collect());
    let mut tops: Vec<f64> =
        (1..=4).filter_map(|k| ascending.get(k * ascending.len().saturating_sub(1) / 4).copied()).collect();
    tops.dedup();
    let mut start = 0;
    let label = |&top: &f64| {
        let bottom = ascending[std::mem::replace(&mut start, ascending.partition_point(|&x| x <= top))];
        if bottom == top { format_number(top) } else { format!("{} to {}", format_number(bottom), format_number(top)) }
    };
    let code = |&value: &f64| if value.is_nan() { GAP } else { tops.partition_point(|&top| top < value) as u32 };
    (tops.iter().map(label).collect(), values.iter().map(code).collect())
}
