//! How large a table may be.

use crate::Failure;

/// The size of a file, and of what it unpacks to.
pub const MAX_BYTES: usize = 256 << 20;
pub const MAX_ROWS: usize = 2_000_000;
/// Columns of the file, used or not.
pub const MAX_FILE_COLUMNS: usize = 100_000;
/// As many as the largest text file can fill.
pub const MAX_FILE_CELLS: u64 = MAX_BYTES as u64 / 2;
/// Cells of a workbook. In .xls and .ods, which are laid out whole, the empty ones between them count too.
pub const MAX_SHEET_CELLS: usize = MAX_BYTES / 32;

pub fn check_shape(rows: u64, columns: usize) -> Result<(), Failure> {
    if rows > MAX_ROWS as u64 {
        Err(Failure::TooManyRows)
    } else if columns > MAX_FILE_COLUMNS {
        Err(Failure::TooManyColumns)
    } else if rows * columns as u64 > MAX_FILE_CELLS {
        Err(Failure::TooManyCells)
    } else {
        Ok(())
    }
}

pub fn check_unpacked_size(bytes: u64) -> Result<(), Failure> {
    if bytes > MAX_BYTES as u64 { Err(Failure::TooManyBytes) } else { Ok(()) }
}
