//! One column of the table: its numbers, and enough besides to give every cell as it was typed.

mod builder;
mod coding;
mod numbers;

pub use builder::ColumnBuilder;
pub use coding::Coding;

use super::cell::date;
use super::cell::number::{self, Reading};
use super::error::{Place, TableError};
use std::cell::OnceCell;
use std::collections::HashSet;
use std::rc::Rc;
use wide::f64x2;

/// Ends each text. A cell's own is replaced.
const END: char = '\0';
/// More different numbers than this are not codes for categories.
const MOST_CODES: usize = 10;

/// What a cell is, in one byte. Below these, it is a plain number, and the byte is the length of its text.
mod form {
    pub const DATE: u8 = 250;
    pub const GAP: u8 = 251;
    /// A gap that was typed as `NA`, which might also be a name.
    pub const NA: u8 = 252;
    /// The forms from here have an entry among the texts.
    pub const TEXT: u8 = 253;
    /// A number whose spelling its value and length do not give.
    pub const SPELT: u8 = 254;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cell<'a> {
    Missing,
    Number(f64, Spelling<'a>),
    /// One that the file stores as a date. Dates that were typed are text.
    Date(f64),
    Text(&'a str),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Spelling<'a> {
    /// The shortest digits, then as many decimal zeros as make this length.
    Padded(u8),
    Typed(&'a str),
}

/// What most of a column's cells are.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    /// NaN in each cell that is not a number or a stored date.
    pub values: Rc<Vec<f64>>,
    extent: OnceCell<(f64, f64)>,
    forms: Vec<u8>,
    texts: String,
    /// The first row with a formula that has no result.
    uncalculated: Option<usize>,
    pub content: Content,
    pub coding: Coding,
    pub missing: usize,
    pub text_count: usize,
    /// Whether the user has said that no number in it is a code for a gap.
    pub has_no_codes: bool,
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
        self.values.iter().zip(&self.forms).map(move |(&value, &form)| match form {
            ..form::DATE => Cell::Number(value, Spelling::Padded(form)),
            form::DATE => Cell::Date(value),
            form::GAP | form::NA => Cell::Missing,
            form::TEXT => Cell::Text(texts.next().unwrap_or_default()),
            form::SPELT.. => Cell::Number(value, Spelling::Typed(texts.next().unwrap_or_default())),
        })
    }

    /// The least and the greatest of `values`.
    pub fn extent(&self) -> (f64, f64) {
        *self.extent.get_or_init(|| {
            let (pairs, rest) = self.values.as_chunks();
            let (mut low, mut high) = (f64x2::splat(f64::INFINITY), f64x2::splat(f64::NEG_INFINITY));
            // A gap fails both comparisons.
            for pair in
                pairs.iter().map(|&pair| f64x2::from_array(pair)).chain(rest.iter().map(|&last| f64x2::splat(last)))
            {
                (low, high) = (pair.simd_lt(low).bitselect(pair, low), pair.simd_gt(high).bitselect(pair, high));
            }
            let ([low, other_low], [high, other_high]) = (low.to_array(), high.to_array());
            (low.min(other_low), high.max(other_high))
        })
    }

    pub fn is_na(&self, index: usize) -> bool {
        self.forms[index] == form::NA
    }

    /// The cell's label if it has one, or else its text.
    pub fn spell(&self, cell: Cell) -> String {
        let label = if let Cell::Number(value, _) = cell { self.coding.label_of(value) } else { None };
        label.map_or_else(|| cell.to_text(), str::to_owned)
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.cells().filter_map(|cell| if let Cell::Text(text) = cell { Some(text) } else { None })
    }

    fn find_content(&self) -> Content {
        const SAMPLE: usize = 1000;
        let date_count = count(&self.forms, |form| form == form::DATE);
        let number_count = self.len() - self.missing - self.text_count - date_count;
        let sample: Vec<&str> =
            self.words().take(self.text_count).step_by(self.text_count.div_ceil(SAMPLE).max(1)).collect();
        let mostly = |test: fn(&str) -> bool| sample.iter().filter(|text| test(text)).count() * 2 > sample.len();
        if self.missing == self.len() {
            Content::Empty
        } else if self.coding.is_category {
            Content::Labels
        } else if date_count > number_count.max(self.text_count) {
            Content::Dates
        } else if self.uncalculated.is_some()
            || number_count > self.text_count
            || mostly(|text| number::read(text) != Reading::None)
        {
            Content::Numbers
        } else if mostly(|text| date::read(text).is_some()) {
            Content::Dates
        } else if self.text_count == 0 || (number_count > MOST_CODES && self.has_more_numbers_than_words()) {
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
}

/// In runs that a byte can count, which lets the compiler take sixteen at a time.
pub fn count(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    bytes.chunks(240).map(|run| usize::from(run.iter().map(|&byte| u8::from(test(byte))).sum::<u8>())).sum()
}

impl Cell<'_> {
    pub fn to_text(self) -> String {
        let mut text = String::new();
        self.append_to(&mut text);
        text
    }

    pub fn append_to(self, text: &mut String) {
        match self {
            Cell::Missing => {}
            Cell::Date(days) => *text += &date::format(days),
            Cell::Text(typed) | Cell::Number(_, Spelling::Typed(typed)) => *text += typed,
            Cell::Number(value, Spelling::Padded(length)) => {
                let start = text.len();
                number::append(text, value);
                let zeros = usize::from(length).saturating_sub(text.len() - start);
                match &text[start..] {
                    digits if zeros == 0 || digits.contains('e') => {}
                    digits if digits.contains('.') => text.extend(std::iter::repeat_n('0', zeros)),
                    _ if zeros > 1 => text.extend(std::iter::once('.').chain(std::iter::repeat_n('0', zeros - 1))),
                    _ => {}
                }
            }
        }
    }
}
