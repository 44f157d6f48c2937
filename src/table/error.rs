//! Why input is refused, and what to do about it.

use super::limits::{MAX_BYTES, MAX_FILE_COLUMNS, MAX_MODEL_CELLS, MAX_MODEL_COLUMNS, MAX_ROWS};
use crate::notice::{Refusal, Remedy};
use crate::words::grouped;
use std::fmt;
use thiserror::Error;

/// A cell at fault. Rows count from 1 at the top of the file, as a spreadsheet shows them.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub column: String,
    pub row: u32,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Error)]
pub enum TableError {
    #[error("The file has no data. It needs a row of column names, then one row for each subject.")]
    Empty,
    #[error("The file is not a table in text or a workbook. Save it as CSV (UTF-8) or as an Excel workbook.")]
    NotATable,
    #[error("The workbook cannot be read ({reason}). Remove any password and save it again, as .xlsx or CSV.")]
    Workbook { reason: String },
    #[error("The workbook has no sheet \"{name}\". Set \"sheet\" to one of {known}.")]
    UnknownSheet { name: String, known: String },
    #[error("Row {row} holds numbers where the column names should be. Add a row of names above it.")]
    NoHeader { row: u32 },
    #[error("A quote opens in row {row}, at {text}, and is not closed at the end of its cell. Close or remove it.")]
    UnclosedQuote { row: u32, text: String },
    #[error(
        "Row {row} has a different number of cells ({found}) from the header ({expected}). It starts \"{text}\". \
         Give it one cell for each column, with quotes around any cell that holds the separator."
    )]
    RaggedRow { row: u32, found: usize, expected: usize, text: String },

    #[error("The file is larger than the limit of {} MB. Remove unused columns, or take a sample of rows.", MAX_BYTES >> 20)]
    TooManyBytes,
    #[error(
        "Unpacked, the workbook is larger than the limit of {} MB. Save the sheet as CSV, or remove unused sheets and cells.",
        MAX_BYTES >> 20
    )]
    WorkbookTooLarge,
    #[error("The file has more rows than the limit of {}. Take a sample of rows.", grouped(MAX_ROWS as u64))]
    TooManyRows,
    #[error(
        "With its short rows filled out, the file is {rows} rows by {columns} columns, which is past the limit. Remove unused columns."
    )]
    TooManyCells { rows: usize, columns: usize },
    #[error("Row {row} has more columns than the limit of {}. Remove unused columns.", grouped(MAX_FILE_COLUMNS as u64))]
    TooManyFileColumns { row: u32 },
    #[error(
        "The covariates make more model columns than the limit of {}{cause}. Use fewer covariates, or merge categories.",
        grouped(MAX_MODEL_COLUMNS as u64)
    )]
    TooManyModelColumns { cause: String },
    #[error(
        "{} rows by {} or more model columns is more than the limit of {} cells{cause}. Use fewer covariates or categories, or a sample of rows.",
        grouped(*rows as u64), grouped(*columns as u64), grouped(MAX_MODEL_CELLS)
    )]
    TooManyModelCells { rows: usize, columns: usize, cause: String },

    #[error("There is no column \"{name}\". {advice}")]
    UnknownColumn { name: String, advice: String },
    #[error("More than one column is named \"{name}\". Rename all but one of them.")]
    DuplicateColumn { name: String },
    #[error("Column \"{column}\" has no values to use. Fill it in, or choose another column.")]
    EmptyColumn { column: String },
    #[error("Column \"{column}\" differs in every row, like a key, so it has no categories to compare. Leave it out.")]
    Identifier { column: String },

    #[error("{0}, which is not a number. Correct the cell, or empty it if the value is missing.")]
    NotANumber(Place),
    #[error("{0}, but needs numbers, or yes and no. Recode it, or choose another column.")]
    NotNumeric(Place),
    #[error(
        "{0}, among numbers or dates. Correct the cell, or empty it if the value is missing. \
         If the column holds categories, add it to \"categorical\" (in the page, change its type)."
    )]
    StrayText(Place),
    #[error(
        "{0}, and many other values like it. Keep one plain number in each cell, without its unit. \
         If they are codes, add the column to \"categorical\" (in the page, change its type)."
    )]
    MeasurementsAsText(Place),
    #[error(
        "{0}, whose mark could set off decimals or thousands. Set \"decimal\" to the file's decimal mark: a point or a comma."
    )]
    AmbiguousNumber(Place),
    #[error("{0}, and the column does not show the order of day, month and year. Write its dates as year-month-day.")]
    AmbiguousDate(Place),
    #[error("{0}, which is infinite. Correct the cell, or empty it if the value is missing.")]
    Infinite(Place),
    #[error("{0}, which is too large to compute with. Correct the cell, or use a larger unit.")]
    TooLarge(Place),
    #[error("{0}, and no larger value. That is too small to compute with: use a smaller unit.")]
    TooSmall(Place),
    #[error(
        "Column \"{column}\" has no value in row {row}, and needs one in every row. Fill it in, or remove the row."
    )]
    MissingValue { column: String, row: u32 },
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Column \"{}\" has \"{}\" in row {}", self.column, self.value, self.row)
    }
}

impl Refusal for TableError {
    fn parameter(&self) -> Option<&'static str> {
        match self {
            Self::UnknownSheet { .. } => Some("sheet"),
            Self::AmbiguousNumber(_) => Some("decimal"),
            _ => None,
        }
    }

    fn remedies(&self) -> Vec<Remedy> {
        match self {
            Self::AmbiguousNumber(_) => vec![
                Remedy::set("The decimal mark is a point", "decimal", "point"),
                Remedy::set("The decimal mark is a comma", "decimal", "comma"),
            ],
            _ => Vec::new(),
        }
    }
}
