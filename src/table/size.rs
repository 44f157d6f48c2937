//! A first look at the size of a model.

use super::column::Column;
use super::levels::Levels;
use super::limits::{MAX_MODEL_CELLS, cell_count};
use super::{Table, TableError};
use std::rc::Rc;

/// Room for keys among the columns of `*`, when a model's size is judged before they are read.
const SPARE_COLUMNS: usize = 8;
/// How much of the table is looked at when that leaves the size in doubt.
const FIRST_ROWS: usize = 2000;
const FIRST_CELLS: usize = 500_000;

/// Refuses a model that is too large before its columns are read. Coding makes the exact count later.
pub fn check_model_size(table: &Table, columns: &[usize]) -> Result<(), TableError> {
    let rows = table.row_count();
    let check = |columns| match cell_count(rows, columns) > MAX_MODEL_CELLS {
        true => Err(TableError::TooManyModelCells { rows, columns, cause: String::new() }),
        false => Ok(()),
    };
    check(columns.len().saturating_sub(SPARE_COLUMNS))?;
    if check(columns.len()).is_ok() {
        return Ok(());
    }
    // A column that both varies and repeats is no key, and makes at least one model column.
    let counts = |column: &&Rc<Column>| {
        let distinct = Levels::up_to(column.cells(), FIRST_ROWS).0.labels.len();
        distinct > 1 && distinct < column.len() - column.missing
    };
    let named: Vec<usize> = columns.iter().copied().filter(|&index| !table.names.is_unnamed(index)).collect();
    check(table.first_rows(&named, FIRST_ROWS.min(FIRST_CELLS / columns.len())).iter().flatten().filter(counts).count())
}
