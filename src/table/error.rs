//! Why input is refused, and what to do about it.

use super::limits::{MAX_BYTES, MAX_FILE_CELLS, MAX_FILE_COLUMNS, MAX_MODEL_CELLS, MAX_MODEL_COLUMNS, MAX_ROWS};
use crate::notice::{Edit, Refusal, Remedy};
use crate::words::{excerpt, grouped, listed};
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
    #[error(
        "The file is not a table in text, a workbook, or a Stata, SPSS, SAS, R or Parquet file. Save it as CSV (UTF-8)."
    )]
    NotATable,
    #[error(
        "The {format} cannot be read: it is damaged or incomplete ({reason}). Download or save it again, with no password."
    )]
    Damaged { format: &'static str, reason: String },
    #[error("This is {0}.")]
    Unsupported(String),
    #[error("The {format} has no sheet or table \"{}\". Set \"sheet\" to one of {}.", excerpt(name), listed(known))]
    UnknownSheet { format: &'static str, name: String, known: Vec<String> },
    #[error("There is no encoding \"{0}\". Set \"encoding\" to a name such as utf-8, windows-1250 or shift_jis.")]
    UnknownEncoding(String),
    #[error("Only UTF-8 text can be read here: the readers of other files are not loaded.")]
    NoReaders,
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
        "Unpacked, the {0} is larger than the limit of {limit} MB. Remove unused columns and sheets, or save it as CSV.",
        limit = MAX_BYTES >> 20
    )]
    TooLargeUnpacked(&'static str),
    #[error("The file has more rows than the limit of {}. Take a sample of rows.", grouped(MAX_ROWS as u64))]
    TooManyRows,
    #[error(
        "The file has more cells, empty ones included, than the limit of {}. Remove unused columns.",
        grouped(MAX_FILE_CELLS)
    )]
    TooManyCells,
    #[error("The file has more columns than the limit of {}. Remove unused columns.", grouped(MAX_FILE_COLUMNS as u64))]
    TooManyFileColumns,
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
    #[error(
        "\"missing-codes\" has \"{}\", but there is no one column of that name. Correct or remove it.",
        excerpt(code)
    )]
    UnknownCodeColumn { code: String },
    #[error("More than one column is named \"{name}\". Rename all but one of them.")]
    DuplicateColumn { name: String },
    #[error("Column \"{column}\" has no values to use. Fill it in, or choose another column.")]
    EmptyColumn { column: String },
    #[error("Column \"{column}\" differs in every row, like a key, so it has no categories to compare. Leave it out.")]
    Identifier { column: String },

    #[error("{0}, which is not a number. Correct the cell or, if it marks a gap, add it to \"missing-codes\".")]
    NotANumber(Place),
    #[error("{0}, but needs numbers, or yes and no. Recode it, or choose another column.")]
    NotNumeric(Place),
    #[error(
        "{0}, among numbers or dates. Correct the cell or, if it marks a gap, add it to \"missing-codes\". \
         If the column holds categories, add it to \"categorical\"."
    )]
    StrayText(Place),
    #[error(
        "{0}, and many other values like it. Keep one plain number in each cell, without its unit. \
         If they are codes, add the column to \"categorical\"."
    )]
    MeasurementsAsText(Place),
    #[error(
        "{0}, whose mark could set off decimals or thousands. Set \"decimal\" to the file's decimal mark: a point or a comma."
    )]
    AmbiguousNumber(Place),
    #[error("{0}, and the column does not show the order of day, month and year. Write its dates as year-month-day.")]
    AmbiguousDate(Place),
    #[error(
        "{place}, which looks like a code for a missing value: the other values are {others}. \
         If it is one, add \"{column}={value}\" to \"missing-codes\". If it is real, add \"{column}=none\".",
        column = place.column, value = place.value
    )]
    LikelyCode { place: Place, others: String },
    #[error("{0}, but not all of its numbers have that percent or currency sign. Write them all in one unit.")]
    MixedUnits(Place),
    #[error("{0}, a time or duration whose unit is not clear. Give it as a plain number, such as of minutes.")]
    Clock(Place),
    #[error(
        "Column \"{}\" has formulas, as in row {}, that were never calculated. Open the workbook in a spreadsheet, and save it again.",
        excerpt(&.0.column), .0.row
    )]
    Uncalculated(Place),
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
        write!(formatter, "Column \"{}\" has \"{}\" in row {}", excerpt(&self.column), excerpt(&self.value), self.row)
    }
}

impl Refusal for TableError {
    fn parameter(&self) -> Option<&'static str> {
        match self {
            Self::UnknownSheet { .. } => Some("sheet"),
            Self::UnknownEncoding(_) => Some("encoding"),
            Self::AmbiguousNumber(_) => Some("decimal"),
            Self::LikelyCode { .. } | Self::UnknownCodeColumn { .. } => Some("missing-codes"),
            _ => None,
        }
    }

    fn remedies(&self) -> Vec<Remedy> {
        let declare = |place: &Place, code: &str, meaning: &str| {
            let label = format!("{} {meaning}", excerpt(&place.value));
            Remedy::new(label, "missing-codes", Edit::Add, format!("{}={code}", place.column))
        };
        let gap = |place: &Place| declare(place, &place.value, "means missing");
        let categories = |place: &Place| Remedy::new("Use it as categories", "categorical", Edit::Add, &place.column);
        match self {
            Self::AmbiguousNumber(_) => vec![
                Remedy::set("The decimal mark is a point", "decimal", "point"),
                Remedy::set("The decimal mark is a comma", "decimal", "comma"),
            ],
            Self::LikelyCode { place, .. } => vec![gap(place), declare(place, "none", "is a real value")],
            Self::NotANumber(place) => vec![gap(place)],
            Self::StrayText(place) => vec![gap(place), categories(place)],
            Self::MeasurementsAsText(place) => vec![categories(place)],
            Self::UnknownCodeColumn { code } => vec![Remedy::new("Remove it", "missing-codes", Edit::Remove, code)],
            Self::UnknownSheet { .. } => vec![Remedy::set("Read the default sheet", "sheet", "")],
            Self::UnknownEncoding(_) => vec![Remedy::set("Guess the encoding", "encoding", "")],
            _ => Vec::new(),
        }
    }
}
