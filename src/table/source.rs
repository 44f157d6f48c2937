//! A column together with its table: all that other modules see of it.

use super::Table;
use super::cell::{date, number, trim};
use super::column::{Column, Content, Fault};
use super::error::{Place, TableError};
use super::levels::Levels;
use super::limits::{MAX_MAGNITUDE, MAX_MODEL_COLUMNS, MIN_MAGNITUDE};
use crate::words::excerpt;
use std::rc::Rc;

const LONGEST_LABEL: usize = 40;

#[derive(Clone)]
pub struct Source<'a> {
    pub(super) table: &'a Table,
    pub index: usize,
    pub(super) column: &'a Column,
}

impl<'a> Source<'a> {
    pub fn load(table: &'a Table, indices: &[usize]) -> Result<Vec<Self>, TableError> {
        Ok(indices.iter().map(|&index| table.source(index)).collect())
    }

    pub fn full_name(&self) -> &'a str {
        &self.table.names.shown[self.index]
    }

    /// The name for messages.
    pub fn name(&self) -> String {
        excerpt(self.full_name())
    }

    /// With NaN in the gaps. A value that looks like an undeclared code for a gap is refused.
    pub fn numbers(&self) -> Result<Rc<Vec<f64>>, TableError> {
        let values = self.unscreened_numbers()?;
        self.check_for_codes(&values).map(|()| values)
    }

    /// The same, for a column such as a weight or a time, in which a large round number is no sign of a code.
    pub fn unscreened_numbers(&self) -> Result<Rc<Vec<f64>>, TableError> {
        self.column.check_for_clocks().map_err(|fault| self.refuse(fault))?;
        self.any_numbers()
    }

    /// The same as [`Self::numbers`], for a column whose unit does not matter, and that could be categorical instead.
    pub fn covariate_numbers(&self) -> Result<Rc<Vec<f64>>, TableError> {
        let values = self.any_numbers().map_err(|error| match error {
            TableError::NotANumber(place) => TableError::StrayText(place),
            other => other,
        })?;
        self.check_for_codes(&values).map(|()| values)
    }

    fn any_numbers(&self) -> Result<Rc<Vec<f64>>, TableError> {
        if self.column.content == Content::Empty {
            return Err(TableError::EmptyColumn { column: self.name() });
        }
        self.column.numbers().map_err(|fault| self.refuse(fault))
    }

    fn refuse(&self, fault: Fault) -> TableError {
        (fault.error)(self.place(fault.index as u32, &fault.value))
    }

    /// Refuses values whose squares would overflow or vanish. `values` come from `rows`, and gaps are passed over.
    pub fn check_size(&self, values: &[f64], rows: &[u32]) -> Result<(), TableError> {
        let (low, high) = self.column.extent();
        if high.max(-low) <= MAX_MAGNITUDE && values.iter().any(|value| value.abs() >= MIN_MAGNITUDE) {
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
        Err(error(self.place(rows[at], &number::format(values[at]))))
    }

    /// The cell in this row of the table, for a refusal.
    pub fn place(&self, row: u32, value: &str) -> Place {
        Place { column: self.full_name().to_owned(), row: self.table.row_number(row as usize), value: value.to_owned() }
    }

    /// What sentences, figures and tables call it: its label, unless that is too long for them or lists its codes.
    pub fn label(&self) -> &'a str {
        let lists_codes =
            |label: &str| label.as_bytes().windows(2).any(|pair| matches!(pair, [b'0'..=b'9', b':' | b'=']));
        let is_a_name = |label: &&str| label.chars().count() <= LONGEST_LABEL && !lists_codes(label);
        self.column.coding.label.as_deref().filter(is_a_name).unwrap_or(self.full_name())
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
            _ => self.column.coding.code_of(text).or_else(|| number::read(trim(text)).value(Some(number::POINT))),
        }
    }

    /// The levels of the first rows, up to the cell that would make more than `most`, and whether that was all of them.
    pub fn levels_up_to(&self, most: usize) -> (Levels, bool) {
        Levels::up_to(self.column, self.column.cells(), most)
    }

    /// Every row's value as a key, however many there are. No two spellings are one key.
    pub fn keys(&self) -> Levels {
        Levels::of_keys(self.column)
    }

    /// The categories of a covariate in these rows, which ascend.
    pub fn levels(&self, rows: &[u32]) -> Result<Levels, TableError> {
        self.column.check_for_formulas().map_err(|fault| self.refuse(fault))?;
        let mut wanted = rows.iter().peekable();
        let cells = self.column.cells().zip(0..).filter(|(_, row)| wanted.next_if_eq(&row).is_some());
        match Levels::up_to(self.column, cells.map(|(cell, _)| cell), MAX_MODEL_COLUMNS + 1) {
            (levels, true) if levels.labels.len() < rows.len() || rows.len() < 3 => Ok(levels),
            (_, false) if !self.is_identifier() => Err(TableError::TooManyModelColumns {
                cause: format!(": \"{}\" alone has more categories", self.name()),
            }),
            _ => Err(TableError::Identifier { column: self.name() }),
        }
    }
}
