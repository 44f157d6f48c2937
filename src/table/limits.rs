//! How much input is taken.

/// The size of a file, and of a workbook once unpacked.
pub const MAX_BYTES: usize = 256 << 20;
pub const MAX_ROWS: usize = 2_000_000;
/// Columns of the file, used or not.
pub const MAX_FILE_COLUMNS: usize = 100_000;
/// Cells of an .xls or .ods workbook, empty ones between them included: these formats are laid out whole, at 32 bytes a cell.
pub const MAX_SHEET_AREA: usize = MAX_BYTES / 32;
pub const MAX_MODEL_COLUMNS: usize = 2_000;
pub const MAX_MODEL_CELLS: u64 = 50_000_000;
pub const MIN_ARM_ROWS: usize = 10;

/// Between these sizes, the variance of a squared covariate neither overflows nor vanishes.
pub const MAX_MAGNITUDE: f64 = 1e50;
pub const MIN_MAGNITUDE: f64 = 1e-50;

/// In 64 bits, since the product can pass wasm's `usize`.
pub fn cell_count(rows: usize, columns: usize) -> u64 {
    rows as u64 * columns as u64
}

pub fn check_file_size(bytes: u64) -> Result<(), super::TableError> {
    if bytes > MAX_BYTES as u64 { Err(super::TableError::TooManyBytes) } else { Ok(()) }
}
