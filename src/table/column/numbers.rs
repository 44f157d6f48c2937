//! A column as numbers, or the cell that prevents it.

use super::{Cell, Column, Content, Fault, Spelling};
use crate::table::cell::number::{self, Reading};
use crate::table::cell::{date, yes_or_no};
use crate::table::error::{Place, TableError};
use std::rc::Rc;

impl Column {
    /// With NaN in its gaps. Dates are serial days, and yes and no are 1 and 0.
    pub fn numbers(&self) -> Result<Rc<Vec<f64>>, Fault> {
        self.check_for_formulas()?;
        self.check_units()?;
        if self.text_count == 0 {
            return Ok(Rc::clone(&self.values));
        }
        if self.content == Content::Dates {
            return self.days();
        }
        let not_a_number =
            if self.content == Content::Labels { TableError::NotNumeric } else { TableError::NotANumber };
        let takes_words = self.values.iter().all(|&value| value == 0.0 || value == 1.0 || value.is_nan());
        self.convert(|cell| match cell {
            Cell::Text(text) if number::read(text) != Reading::None => Err(TableError::AmbiguousNumber),
            Cell::Text(text) => yes_or_no(text).filter(|_| takes_words).map(f64::from).ok_or(not_a_number),
            Cell::Number(value, _) | Cell::Date(value) => Ok(value),
            Cell::Missing => Ok(f64::NAN),
        })
    }

    pub fn check_for_formulas(&self) -> Result<(), Fault> {
        self.uncalculated
            .map_or(Ok(()), |index| Err(Fault { index, value: String::new(), error: TableError::Uncalculated }))
    }

    /// `2:02` may be hours or minutes.
    pub fn check_for_clocks(&self) -> Result<(), Fault> {
        let first = self.cells().enumerate().find(|(_, cell)| *cell != Cell::Missing);
        match first.filter(|_| self.content == Content::Dates) {
            Some((index, Cell::Text(text))) if date::is_clock(text) => {
                Err(Fault { index, value: text.to_owned(), error: TableError::Clock })
            }
            _ => Ok(()),
        }
    }

    /// Beside `50%`, `50` may mean the same or a hundred times as much. A currency may be left off, but not changed.
    fn check_units(&self) -> Result<(), Fault> {
        let sign =
            |cell| if let Cell::Number(_, Spelling::Typed(text)) = cell { number::unit_sign(text) } else { None };
        let cells = self.cells().take(if self.texts.is_empty() { 0 } else { usize::MAX });
        let Some((index, cell, unit)) = cells.enumerate().find_map(|(index, cell)| Some((index, cell, sign(cell)?)))
        else {
            return Ok(());
        };
        let differs = |other| match sign(other) {
            Some(own) => own != unit,
            None => unit == '%' && matches!(other, Cell::Number(value, _) if value != 0.0),
        };
        if self.cells().any(differs) {
            Err(Fault { index, value: cell.to_text(), error: TableError::MixedUnits })
        } else {
            Ok(())
        }
    }

    /// The order of day and month is looked for only if some date leaves it open.
    fn days(&self) -> Result<Rc<Vec<f64>>, Fault> {
        self.days_in_order(false, false).or_else(|fault| {
            let dates = || self.words().filter_map(date::read);
            if dates().all(|date| date.may_be_year_first) {
                return Err(fault);
            }
            self.days_in_order(
                dates().any(|date| date.month_first.is_none()),
                dates().any(|date| date.day_first.is_none()),
            )
        })
    }

    fn days_in_order(&self, day_first: bool, month_first: bool) -> Result<Rc<Vec<f64>>, Fault> {
        self.convert(|cell| {
            let date = match cell {
                Cell::Missing => return Ok(f64::NAN),
                Cell::Date(days) => return Ok(days),
                Cell::Number(..) => None,
                Cell::Text(text) => date::read(text),
            };
            let Some(date) = date else { return Err(TableError::StrayText) };
            let days = match (day_first, month_first) {
                (true, false) => date.day_first,
                (false, true) => date.month_first,
                _ => date.day_first.filter(|_| date.day_first == date.month_first),
            };
            days.ok_or(TableError::AmbiguousDate)
        })
    }

    fn convert(&self, read: impl Fn(Cell) -> Result<f64, fn(Place) -> TableError>) -> Result<Rc<Vec<f64>>, Fault> {
        let mut values = Vec::with_capacity(self.len());
        for (index, cell) in self.cells().enumerate() {
            values.push(read(cell).map_err(|error| Fault { index, value: cell.to_text(), error })?);
        }
        Ok(Rc::new(values))
    }
}
