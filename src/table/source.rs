//! A column together with its table: all that other modules see of it.

use super::Table;
use super::cell::{date, fold, number, trim};
use super::column::{Column, Content};
use super::error::{Place, TableError};
use super::levels::Levels;
use super::limits::{MAX_MAGNITUDE, MAX_MODEL_COLUMNS, MIN_MAGNITUDE};
use crate::words::excerpt;
use std::rc::Rc;

#[derive(Clone)]
pub struct Source<'a> {
    pub(super) table: &'a Table,
    pub index: usize,
    pub(super) column: Rc<Column>,
}

impl<'a> Source<'a> {
    pub fn load(table: &'a Table, indices: &[usize]) -> Result<Vec<Self>, TableError> {
        Ok(indices.iter().zip(table.columns(indices)?).map(|(&index, column)| Self { table, index, column }).collect())
    }

    pub fn full_name(&self) -> &'a str {
        &self.table.names.shown[self.index]
    }

    /// The name for messages.
    pub fn name(&self) -> String {
        excerpt(self.full_name())
    }

    /// With NaN in the gaps.
    pub fn numbers(&self) -> Result<Rc<Vec<f64>>, TableError> {
        if self.column.content == Content::Empty {
            return Err(TableError::EmptyColumn { column: self.name() });
        }
        self.column.numbers().map_err(|fault| self.table.refusal(self.index, fault))
    }

    /// The same, for a column that could be declared categorical instead.
    pub fn covariate_numbers(&self) -> Result<Rc<Vec<f64>>, TableError> {
        self.numbers().map_err(|error| match error {
            TableError::NotANumber(place) => TableError::StrayText(place),
            other => other,
        })
    }

    /// Refuses values whose squares would overflow or vanish. `values` come from `rows`, and gaps are passed over.
    pub fn check_size(&self, values: &[f64], rows: &[u32]) -> Result<(), TableError> {
        if !self.column.has_extremes {
            return Ok(());
        }
        let size = values.iter().fold(0.0, |size: f64, value| size.max(value.abs()));
        let error = match size {
            f64::INFINITY => TableError::Infinite,
            _ if size > MAX_MAGNITUDE => TableError::TooLarge,
            _ if size > 0.0 && size < MIN_MAGNITUDE => TableError::TooSmall,
            _ => return Ok(()),
        };
        let at = values.iter().position(|value| value.abs() == size).unwrap_or(0);
        Err(self.refuse_number(error, rows[at], values[at]))
    }

    pub(super) fn refuse_number(&self, error: fn(Place) -> TableError, row: u32, value: f64) -> TableError {
        error(self.place(row, &number::format(value)))
    }

    /// The cell in this row of the table, for a refusal.
    pub fn place(&self, row: u32, value: &str) -> Place {
        Place { column: self.name(), row: self.table.row_number(row as usize), value: excerpt(value) }
    }

    /// What sentences, figures and tables call it.
    pub fn label(&self) -> &'a str {
        self.full_name()
    }

    pub fn content(&self) -> Content {
        self.column.content
    }

    pub fn gap_count(&self) -> usize {
        self.column.missing
    }

    pub fn has_short_years(&self) -> bool {
        self.column.has_short_years()
    }

    /// A value that the user typed, on the scale of [`Self::numbers`].
    pub fn parse(&self, text: &str) -> Option<f64> {
        match self.content() {
            Content::Dates => {
                date::read(trim(text)).and_then(|date| date.day_first.filter(|_| date.day_first == date.month_first))
            }
            _ => number::read(trim(text)).value(Some(number::POINT)),
        }
    }

    /// The levels of the first rows, up to the cell that would make more than `most`, and whether that was all of them.
    pub fn levels_up_to(&self, most: usize) -> (Levels, bool) {
        Levels::up_to(self.column.cells(), most)
    }

    /// Every row's value as a key, however many there are.
    pub fn keys(&self) -> Levels {
        self.levels_up_to(usize::MAX).0
    }

    /// The categories of a covariate in these rows, which ascend.
    pub fn levels(&self, rows: &[u32]) -> Result<Levels, TableError> {
        let mut wanted = rows.iter().peekable();
        let cells = self.column.cells().zip(0..).filter(|(_, row)| wanted.next_if_eq(&row).is_some());
        match Levels::of(cells.map(|(cell, _)| cell), MAX_MODEL_COLUMNS + 1) {
            Some(levels) if levels.labels.len() < rows.len() || rows.len() < 3 => Ok(levels),
            None if !self.is_identifier() => Err(TableError::TooManyModelColumns {
                cause: format!(": \"{}\" alone has more categories", self.name()),
            }),
            _ => Err(TableError::Identifier { column: self.name() }),
        }
    }
}

impl Levels {
    /// The level that the user means by this text.
    pub fn position(&self, value: &str) -> Option<usize> {
        let spelt = number::read(trim(value)).value(Some(number::POINT)).map_or_else(|| fold(value), number::format);
        self.labels.iter().position(|label| fold(label) == spelt || fold(label) == fold(value))
    }
}
