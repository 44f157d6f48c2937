//! Collects a column's cells as the rows go by.

use super::{Column, Content, END, split_texts};
use crate::table::cell::number::{self, Evidence, Reading};
use crate::table::cell::short::ShortNumbers;
use crate::table::cell::{is_missing, plain, trim};
use crate::table::file::{Block, Decimal, unquoted};
use crate::table::limits::{MAX_MAGNITUDE, MIN_MAGNITUDE};
use std::rc::Rc;

pub struct ColumnBuilder {
    values: Vec<f64>,
    texts: String,
    decimal: Decimal,
    has_extremes: bool,
    /// Counts the texts, for as long as all are words or gaps and none needs a second look.
    words: Option<Tally>,
}

/// Of the cells that are not plain numbers.
#[derive(Default)]
struct Tally {
    missing: usize,
    text_count: usize,
    has_ambiguous: bool,
    evidence: Evidence,
}

impl Tally {
    fn count(&mut self, text: &str) {
        *(if text.is_empty() { &mut self.missing } else { &mut self.text_count }) += 1;
    }
}

impl ColumnBuilder {
    pub fn new(capacity: usize, decimal: Decimal) -> Self {
        Self {
            values: Vec::with_capacity(capacity),
            texts: String::new(),
            decimal,
            has_extremes: false,
            words: Some(Tally::default()),
        }
    }

    #[inline]
    pub fn push_number(&mut self, value: f64) {
        self.has_extremes |= is_extreme(value);
        self.values.push(value);
    }

    /// `mark` is the decimal mark of numbers outside quotes.
    #[inline(never)]
    pub fn push_block(&mut self, block: &Block, column: usize, mark: u8) {
        let (short, start) = (ShortNumbers::new(mark), self.values.len());
        let read = |span| short.read(block.text.as_bytes(), span).unwrap_or(f64::NAN);
        self.values.extend(block.spans(column).map(read));
        if self.values[start..].iter().fold(false, |has_others, value| has_others | value.is_nan()) {
            self.fill_in(block, column, mark);
        }
    }

    /// Reads the block's cells that are not short numbers.
    #[inline(never)]
    fn fill_in(&mut self, block: &Block, column: usize, mark: u8) {
        let (bytes, quoted) = (block.text.as_bytes(), self.decimal.plain.map(ShortNumbers::new));
        for (index, span) in (self.values.len() - block.row_count..).zip(block.spans(column)) {
            if self.values[index].is_nan() {
                let number = match bytes[span.start] {
                    b'A'.. => None,
                    b'"' => quoted.as_ref().and_then(|short| short.read(bytes, span.start + 1..span.end - 1)),
                    _ => plain::prefix(bytes, span.start, mark)
                        .filter(|&(_, end)| end == span.end)
                        .map(|(value, _)| value),
                };
                let value = number.unwrap_or_else(|| self.keep_text(unquoted(&block.text[span])));
                self.has_extremes |= is_extreme(value);
                self.values[index] = value;
            }
        }
    }

    pub fn push_text(&mut self, text: &str) {
        let value = self.keep_text(text);
        self.push_number(value);
    }

    /// NaN, unless the text is a plain number after all.
    #[inline]
    fn keep_text(&mut self, text: &str) -> f64 {
        let text = trim(text);
        let text = if is_missing(text) { "" } else { text };
        if is_plainly_words(text) {
            self.words.iter_mut().for_each(|tally| tally.count(text));
            self.texts += text;
        } else if let Some(value) = self.decimal.plain.and_then(|mark| plain::parse(text, mark)) {
            return value;
        } else {
            self.words = None;
            self.texts.extend(text.chars().map(|c| if c == END { char::REPLACEMENT_CHARACTER } else { c }));
        }
        self.texts.push(END);
        f64::NAN
    }

    /// Reads the numbers that are not plain. Those such as `1,234` wait until the others have shown the decimal mark.
    pub fn finish(mut self) -> Column {
        let mut tally = self.words.take().unwrap_or_else(|| self.read_numbers(None));
        let decimal = settle(self.decimal, tally.evidence);
        if tally.has_ambiguous && decimal.is_some() {
            tally = self.read_numbers(decimal);
        }
        let Self { values, texts, has_extremes, .. } = self;
        let Tally { missing, text_count, .. } = tally;
        let mut column = Column {
            values: Rc::new(values),
            texts,
            content: Content::Empty,
            missing,
            text_count,
            has_extremes,
            decimal,
        };
        column.content = column.find_content();
        column
    }

    fn read_numbers(&mut self, decimal: Option<u8>) -> Tally {
        let (pending, mut tally) = (std::mem::take(&mut self.texts), Tally::default());
        for (text, value) in split_texts(&pending).zip(self.values.iter_mut().filter(|value| value.is_nan())) {
            let reading = number::read(text);
            tally.evidence.add(reading);
            if let Some(number) = reading.value(decimal).filter(|_| !contradicts(text, reading, self.decimal.plain)) {
                *value = number;
                self.has_extremes |= is_extreme(number);
            } else {
                tally.has_ambiguous |= reading != Reading::None;
                tally.count(text);
                self.texts += text;
                self.texts.push(END);
            }
        }
        tally
    }
}

/// A cell that groups thousands with the mark that others have used for decimals puts those in doubt, and stays text.
fn contradicts(text: &str, reading: Reading, plain: Option<u8>) -> bool {
    matches!((reading, plain), (Reading::Needs { mark, .. }, Some(plain)) if mark != plain && text.as_bytes().contains(&plain))
}

/// Whether the text is empty, or a word that cannot spell a number, as `inf` does.
fn is_plainly_words(text: &str) -> bool {
    text.is_empty()
        || (number::starts_as_a_word(text)
            && !text.starts_with(['i', 'I'])
            && !text.bytes().any(|byte| char::from(byte) == END))
}

fn is_extreme(value: f64) -> bool {
    value.abs() > MAX_MAGNITUDE || (value.abs() < MIN_MAGNITUDE && value != 0.0)
}

fn settle(decimal: Decimal, evidence: Evidence) -> Option<u8> {
    let proved = match decimal.likely {
        _ if evidence.is_empty() => decimal.likely,
        None => evidence.mark(),
        likely => evidence.mark().filter(|_| evidence.mark() == likely),
    };
    if decimal.chosen.is_some() { evidence.mark().or(decimal.chosen) } else { proved }
}
