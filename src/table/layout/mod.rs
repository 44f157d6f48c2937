//! Where the table lies in a text or a sheet, among titles, notes and totals.

mod body;
mod decimal;
mod header;
mod notes;
mod row;

pub use body::Body;
pub use decimal::Decimal;
pub use row::{Entry, Row, RowNumbers, usual_width};

use super::names::Heading;
use super::{ReadOptions, TableError};

/// How many of the first rows the layout is judged from.
pub const SAMPLE_ROWS: usize = 200;

pub struct Layout {
    pub headings: Vec<Heading>,
    pub decimals: Vec<Decimal>,
    /// The cells of the main row of names, by which a repeat of it is known.
    header: Vec<String>,
    header_row: u32,
    /// Past `header_row` if rows of units or further names follow it.
    pub last_heading_row: u32,
    /// Rows above the header that hold a title or notes.
    title_rows: usize,
}

impl Layout {
    /// `rows` are the first that are not blank. A sheet has no `delimiter`.
    pub fn find(rows: &[Row], delimiter: Option<u8>, options: &ReadOptions) -> Result<Self, TableError> {
        let mut layout = header::find(rows)?;
        let body = &rows[rows.partition_point(|row| row.number <= layout.last_heading_row)..];
        layout.decimals = decimal::find(body, layout.headings.len(), delimiter, options.decimal);
        Ok(layout)
    }
}
