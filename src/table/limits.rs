//! How much input is taken.

pub use postcal_frame::limits::{MAX_BYTES, MAX_FILE_CELLS, MAX_FILE_COLUMNS, MAX_ROWS};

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
