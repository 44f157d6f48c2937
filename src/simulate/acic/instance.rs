//! The challenge's own instance files, whose rows belong to the bundled covariates.

use super::{ROW_COUNT, covariates, observe};
use crate::simulate::Simulated;
use crate::table::{Table, TableError};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum InstanceError {
    #[error(transparent)]
    Data(#[from] TableError),
    #[error(
        "This is not an ACIC 2016 instance file, which has the columns z, y.0 and y.1, or z, y0 and y1. \
         To analyse your own data, use the study \"ate\"."
    )]
    Columns,
    #[error("The file has {0} rows, but an ACIC 2016 instance has {ROW_COUNT}, one for each row of its covariates.")]
    Rows(usize),
    #[error("Column \"{column}\" has {value} in row {row}. It needs {needed} in every row.")]
    Value { column: &'static str, row: u32, value: f64, needed: &'static str },
}

/// Reads either layout: `z, y.0, y.1` with the true propensity `e`, or `z, y0, y1` without it.
pub fn read_instance(table: &Table) -> Result<Simulated, InstanceError> {
    let has_layout = |names: &[&str; 2]| table.has_column("z") && names.iter().all(|name| table.has_column(name));
    let outcomes = [["y.0", "y.1"], ["y0", "y1"]].into_iter().find(has_layout).ok_or(InstanceError::Columns)?;
    if table.row_count() != ROW_COUNT {
        return Err(InstanceError::Rows(table.row_count()));
    }
    let checked = |column: &'static str, needed: &'static str, is_valid: fn(f64) -> bool| {
        let values = table.numbers(column)?;
        let Some(index) = values.iter().position(|&value| !is_valid(value)) else { return Ok(values.to_vec()) };
        Err(InstanceError::Value { column, row: table.row_number(index), value: values[index], needed })
    };
    let treatment = checked("z", "0 or 1", |z| z == 0.0 || z == 1.0)?;
    let [untreated, treated] = outcomes.map(|name| table.numbers(name));
    let propensity = table.has_column("e").then(|| checked("e", "a chance from 0 to 1", |e| (0.0..=1.0).contains(&e)));
    Ok(observe(covariates(), treatment, [&untreated?, &treated?], propensity.transpose()?))
}
