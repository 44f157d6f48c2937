//! A file, read into columns.

use super::Source;
use super::column::Column;
use super::error::TableError;
use super::layout::RowNumbers;
use super::names::Names;
use crate::notice::Notice;
use std::rc::Rc;

pub struct Table {
    pub(super) names: Names,
    pub(super) columns: Vec<Column>,
    pub(super) row_numbers: RowNumbers,
    pub(super) origin: Origin,
    pub(super) notices: Vec<Notice>,
}

/// What was chosen or guessed on the way to the table.
#[derive(Clone, Default)]
pub struct Origin {
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    pub guessed_encoding: Option<String>,
}

impl Table {
    pub fn row_count(&self) -> usize {
        self.row_numbers.count
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// As the header has them.
    pub fn names(&self) -> &[String] {
        &self.names.shown
    }

    pub fn find(&self, name: &str) -> Result<usize, TableError> {
        self.names.find(name).map_err(|error| match (error, &self.origin.guessed_encoding) {
            (TableError::UnknownColumn { name, advice }, Some(encoding)) if !name.is_ascii() => {
                let advice = format!("{advice} The text was read as {encoding}; if that is wrong, set \"encoding\".");
                TableError::UnknownColumn { name, advice }
            }
            (error, _) => error,
        })
    }

    /// What the reader should know about how the file was read.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    pub fn all_rows(&self) -> Vec<u32> {
        (0..self.row_count() as u32).collect()
    }

    /// A column with a number in every row.
    pub fn numbers(&self, name: &str) -> Result<Rc<Vec<f64>>, TableError> {
        let source = self.source(self.find(name)?);
        let values = source.unscreened_numbers()?;
        match values.iter().position(|value| value.is_nan()) {
            Some(index) => Err(TableError::MissingValue { column: name.to_owned(), row: self.row_number(index) }),
            None => source.check_size(&values, &self.all_rows()).map(|()| values),
        }
    }

    /// The number that a spreadsheet, or the program that wrote the file, shows beside this row of the table.
    pub fn row_number(&self, index: usize) -> u32 {
        self.row_numbers.of(index)
    }

    pub fn source(&self, index: usize) -> Source<'_> {
        Source { table: self, index, column: &self.columns[index] }
    }

    pub fn sources(&self) -> impl Iterator<Item = Source<'_>> {
        (0..self.columns.len()).map(|index| self.source(index))
    }
}
