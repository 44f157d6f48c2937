//! One column of the table: its numbers, and the text of every other cell.

mod builder;

pub use builder::ColumnBuilder;

use super::cell::number::{self, Reading};
use super::cell::{date, yes_or_no};
use super::error::{Place, TableError};
use std::collections::HashSet;
use std::rc::Rc;

/// Ends each text. A cell's own is replaced.
const END: char = '\0';
/// More different numbers than this are not codes for categories.
const MOST_CODES: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Cell<'a> {
    Missing,
    Number(f64),
    Text(&'a str),
}

/// What most of a column's cells are.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Empty,
    Numbers,
    Dates,
    Labels,
}

/// A refusal that the table completes with the column's name and the file's row number.
pub struct Fault {
    pub index: usize,
    pub value: String,
    pub error: fn(Place) -> TableError,
}

pub struct Column {
    /// NaN in each cell that is not a number.
    values: Rc<Vec<f64>>,
    /// The text of those cells, in order; empty for a missing one.
    texts: String,
    pub content: Content,
    pub missing: usize,
    pub text_count: usize,
    /// Whether some number is too large or too small to be sure of.
    pub has_extremes: bool,
    /// The mark by which numbers such as `1,234` were read.
    pub decimal: Option<u8>,
}

/// Texts are short, so a plain loop beats the standard library's search.
fn split_texts(mut texts: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (text, rest) = texts.split_at(texts.bytes().position(|byte| char::from(byte) == END)?);
        texts = &rest[1..];
        Some(text)
    })
}

impl Column {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        let mut texts = split_texts(&self.texts);
        self.values.iter().map(move |&value| match value.is_nan().then(|| texts.next()).flatten() {
            None => Cell::Number(value),
            Some("") => Cell::Missing,
            Some(text) => Cell::Text(text),
        })
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        split_texts(&self.texts).filter(|text| !text.is_empty())
    }

    fn find_content(&self) -> Content {
        const SAMPLE: usize = 1000;
        let number_count = self.len() - self.missing - self.text_count;
        if self.text_count == 0 {
            return if number_count == 0 { Content::Empty } else { Content::Numbers };
        }
        let stride = self.text_count.div_ceil(SAMPLE);
        let mostly = |test: fn(&str) -> bool| {
            self.words().step_by(stride).filter(|text| test(text)).count() * 2 > self.text_count / stride
        };
        if number_count > self.text_count || mostly(|text| number::read(text) != Reading::None) {
            Content::Numbers
        } else if mostly(|text| date::read(text).is_some()) {
            Content::Dates
        } else if number_count > MOST_CODES && self.has_more_numbers_than_words() {
            Content::Numbers
        } else {
            Content::Labels
        }
    }

    /// Counts different values, as in a measurement that is mostly "below the limit".
    fn has_more_numbers_than_words(&self) -> bool {
        let numbers: HashSet<u64> = self.values.iter().filter(|x| !x.is_nan()).map(|x| x.to_bits()).collect();
        let mut words = HashSet::new();
        numbers.len() > MOST_CODES && self.words().all(|word| !words.insert(word) || words.len() < numbers.len())
    }

    pub fn has_short_years(&self) -> bool {
        self.content == Content::Dates && self.words().take(10).filter_map(date::read).any(|date| date.has_short_year)
    }

    /// The column as numbers, with NaN in its gaps. Dates are serial days, and yes and no are 1 and 0.
    pub fn numbers(&self) -> Result<Rc<Vec<f64>>, Fault> {
        if self.text_count == 0 {
            return Ok(Rc::clone(&self.values));
        }
        if self.content == Content::Dates {
            return self.days();
        }
        let is_yes_or_no = |cell| match cell {
            Cell::Number(value) => value == 0.0 || value == 1.0,
            _ => true,
        };
        let not_a_number =
            if self.content == Content::Labels { TableError::NotNumeric } else { TableError::NotANumber };
        let takes_words = self.cells().all(is_yes_or_no);
        self.convert(|cell| match cell {
            Cell::Text(text) if number::read(text) != Reading::None => Err(TableError::AmbiguousNumber),
            Cell::Text(text) => yes_or_no(text).filter(|_| takes_words).map(f64::from).ok_or(not_a_number),
            Cell::Number(value) => Ok(value),
            Cell::Missing => Ok(f64::NAN),
        })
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
                Cell::Number(_) => None,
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

impl Cell<'_> {
    pub fn to_text(self) -> String {
        match self {
            Cell::Missing => String::new(),
            Cell::Number(value) => number::format(value),
            Cell::Text(text) => text.to_owned(),
        }
    }
}
