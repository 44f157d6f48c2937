//! Bytes to a table of typed columns, and rows back to CSV.

mod cell;
mod codes;
mod column;
mod error;
mod identifier;
mod layout;
mod levels;
mod limits;
mod measurement;
mod names;
mod preview;
mod read;
mod readers;
mod sheet;
mod size;
mod slips;
mod source;
mod store;
mod text;
mod typed;
mod write;

pub use cell::number::format as format_number;
pub use cell::{fold, is_one_of, trim, yes_or_no};
pub use column::Content;
pub use error::{Place, TableError};
pub use levels::{GAP, Levels, ROWS_PER_LEVEL};
pub use limits::{
    MAX_BYTES, MAX_FILE_COLUMNS, MAX_MODEL_CELLS, MAX_MODEL_COLUMNS, MAX_ROWS, MIN_ARM_ROWS, cell_count,
    check_file_size,
};
pub use preview::{ColumnKind, ColumnPreview, Preview};
pub use read::{ReadOptions, sheet_names};
pub use readers::{Reply, set_readers};
pub use size::check_model_size;
pub use source::Source;
pub use store::Table;
pub use write::{write_csv, write_rows};

/// The example on quitting smoking and weight gain, as CSV. Its licence and credit are in `data/nhefs`.
pub const NHEFS: &[u8] = include_bytes!("../../data/nhefs/nhefs.csv");
