//! Text such as `72.5 kg` or `130/80`. Taken as categories, it would hardly be adjusted for.

use super::Source;
use super::column::Cell;
use super::error::TableError;
use super::levels::{Levels, MANY_LEVELS};

const FIRST_ROWS: usize = 1000;

impl Source<'_> {
    /// The first value and its row, if the column has many and nearly all start with a digit.
    pub(super) fn measurement(&self) -> Option<(usize, String)> {
        let labels = Levels::up_to(self.column, self.column.cells().take(FIRST_ROWS), FIRST_ROWS).0.labels;
        let numeric = labels.iter().filter(|label| label.starts_with(|c: char| c.is_ascii_digit())).count();
        let first = self.column.cells().enumerate().find(|(_, cell)| matches!(cell, Cell::Text(_)));
        first.filter(|_| numeric > MANY_LEVELS.max(labels.len() * 9 / 10)).map(|(index, cell)| (index, cell.to_text()))
    }

    /// Whether the first cells are all a number followed by the same word.
    pub(super) fn has_one_unit(&self) -> bool {
        let texts = self.column.cells().take(FIRST_ROWS).filter_map(|cell| match cell {
            Cell::Text(text) => Some(text.trim_start_matches(|c: char| c.is_ascii_digit() || ".,- ".contains(c))),
            _ => None,
        });
        let units: Vec<&str> = texts.collect();
        units.iter().all(|unit| !unit.is_empty() && unit.eq_ignore_ascii_case(units[0]))
    }

    pub fn check_for_measurements(&self) -> Result<(), TableError> {
        let found = self.measurement().filter(|_| !self.column.coding.is_category && !self.is_identifier());
        found.map_or(Ok(()), |(row, value)| Err(TableError::MeasurementsAsText(self.place(row as u32, &value))))
    }
}
