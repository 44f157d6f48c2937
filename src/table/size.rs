//! A first look at the size of a model.

use super::limits::{MAX_MODEL_CELLS, cell_count};
use super::{Table, TableError};

/// Room for keys and constants among the columns of `*`.
const SPARE_COLUMNS: usize = 8;

/// Refuses a model that is plainly too large before its columns are examined. Coding makes the exact count later.
pub fn check_model_size(table: &Table, columns: &[usize]) -> Result<(), TableError> {
    let (rows, columns) = (table.row_count(), columns.len().saturating_sub(SPARE_COLUMNS));
    if cell_count(rows, columns) > MAX_MODEL_CELLS {
        return Err(TableError::TooManyModelCells { rows, columns, cause: String::new() });
    }
    Ok(())
}
