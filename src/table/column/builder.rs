//! Collects a column's cells as the rows go by.

use super::{Coding, Column, Content, END, count, form, split_texts};
use crate::table::cell::number::{self, Evidence, Reading};
use crate::table::cell::short::ShortNumbers;
use crate::table::cell::{composed, is_missing, trim};
use crate::table::codes::Codes;
use crate::table::layout::Decimal;
use std::ops::Range;
use std::rc::Rc;

/// A byte that UTF-8 never holds, so that only whole numbers are read.
const NO_MARK: u8 = 0xff;
const UNCALCULATED: &str = "(a formula that was never calculated)";

#[derive(Default)]
pub struct ColumnBuilder {
    values: Vec<f64>,
    forms: Vec<u8>,
    texts: String,
    uncalculated: Option<usize>,
    decimal: Decimal,
    coding: Coding,
}

impl ColumnBuilder {
    pub fn new(capacity: usize, decimal: Decimal) -> Self {
        Self { values: Vec::with_capacity(capacity), forms: Vec::with_capacity(capacity), decimal, ..Self::default() }
    }

    pub fn of_numbers(values: Vec<f64>) -> Self {
        Self::of(values, 0)
    }

    pub fn of_dates(days: Vec<f64>) -> Self {
        Self::of(days, form::DATE)
    }

    fn of(values: Vec<f64>, form: u8) -> Self {
        let forms = values.iter().map(|value| if value.is_nan() { form::GAP } else { form }).collect();
        Self { values, forms, ..Self::default() }
    }

    pub fn with_coding(self, coding: Coding) -> Self {
        Self { coding, ..self }
    }

    pub fn values(&self) -> &[f64] {
        &self.values
    }

    pub fn plain_mark(&self) -> Option<u8> {
        self.decimal.plain
    }

    pub fn has_text(&self, word: &str) -> bool {
        split_texts(&self.texts).any(|text| text.eq_ignore_ascii_case(word))
    }

    pub fn push_number(&mut self, value: f64) {
        self.push((value, if value.is_nan() { form::GAP } else { 0 }));
    }

    pub fn push_date(&mut self, days: f64) {
        self.push((days, if days.is_nan() { form::GAP } else { form::DATE }));
    }

    pub fn push_uncalculated(&mut self) {
        self.uncalculated.get_or_insert(self.values.len());
        self.push_text(UNCALCULATED);
    }

    pub fn push_text(&mut self, text: &str) {
        let cell = self.read(text);
        self.push(cell);
    }

    /// The same for many parts of one text.
    #[inline(never)]
    pub fn push_fields<'a>(&mut self, text: &str, fields: impl ExactSizeIterator<Item = &'a Range<usize>> + Clone) {
        let (short, start) = (ShortNumbers::new(self.decimal.plain.unwrap_or(NO_MARK)), self.values.len());
        self.forms.resize(start + fields.len(), 0);
        let mut has_others = false;
        self.values.extend(fields.clone().zip(&mut self.forms[start..]).map(|(field, form)| {
            *form = (field.end - field.start) as u8;
            let value = short.read(text.as_bytes(), field.clone());
            has_others |= value.is_none();
            value.unwrap_or(f64::NAN)
        }));
        if has_others {
            for (index, field) in (start..).zip(fields) {
                if self.values[index].is_nan() {
                    (self.values[index], self.forms[index]) = self.read(&text[field.clone()]);
                }
            }
        }
    }

    fn push(&mut self, (value, form): (f64, u8)) {
        self.values.push(value);
        self.forms.push(form);
    }

    /// The value and the form. Text is kept, to be looked at again when the column is complete.
    fn read(&mut self, text: &str) -> (f64, u8) {
        let text = trim(text);
        match number::plain(text, self.decimal.plain) {
            Some(value) if !may_be_a_key(text, value) => return (value, text.len() as u8),
            None if is_missing(text) => return (f64::NAN, if text == "NA" { form::NA } else { form::GAP }),
            _ if text.bytes().all(|byte| (1..0x80).contains(&byte)) => self.texts += text,
            _ => self.texts += &composed(text).replace(END, "\u{fffd}"),
        }
        self.texts.push(END);
        (f64::NAN, form::TEXT)
    }

    /// Reads the numbers that are not plain. Those such as `1,234` wait until the others have shown the decimal mark.
    pub fn finish(mut self, codes: &Codes) -> Column {
        let (evidence, has_ambiguous) = self.read_numbers(None);
        if let Some(mark) = settle(self.decimal, evidence).filter(|_| has_ambiguous) {
            self.read_numbers(Some(mark));
        }
        if !codes.is_empty() {
            self.blank(codes);
        }
        let Self { values, forms, texts, uncalculated, mut coding, .. } = self;
        coding.is_category |= !coding.value_labels.is_empty()
            && values.iter().all(|&value| value.is_nan() || coding.label_of(value).is_some());
        let mut column = Column {
            missing: count(&forms, |form| form == form::GAP || form == form::NA),
            text_count: count(&forms, |form| form == form::TEXT),
            values: Rc::new(values),
            extent: Default::default(),
            forms,
            texts,
            uncalculated,
            content: Content::Empty,
            coding,
            has_no_codes: codes.are_all_real,
        };
        column.content = column.find_content();
        column
    }

    /// The decimal marks that the texts prove, and whether a text still waits for one.
    fn read_numbers(&mut self, mark: Option<u8>) -> (Evidence, bool) {
        let (mut evidence, mut has_ambiguous) = (Evidence::default(), false);
        let cells = self.values.iter_mut().zip(&mut self.forms).filter(|(_, form)| **form >= form::TEXT);
        for (text, (value, form)) in split_texts(&self.texts).zip(cells).filter(|(_, (_, form))| **form == form::TEXT) {
            let reading = number::plain(text, self.decimal.plain).map_or_else(|| number::read(text), Reading::Certain);
            evidence.add(reading);
            match reading.value(mark).filter(|_| !contradicts(text, reading, self.decimal.plain)) {
                Some(number) => (*value, *form) = (number, form::SPELT),
                None => has_ambiguous |= reading != Reading::None,
            }
        }
        (evidence, has_ambiguous)
    }

    /// Makes gaps of the cells that hold a declared code.
    fn blank(&mut self, codes: &Codes) {
        let pending = std::mem::take(&mut self.texts);
        let mut texts = split_texts(&pending);
        let labelled: Vec<f64> = codes.texts.iter().filter_map(|text| self.coding.code_of(text)).collect();
        for (value, form) in self.values.iter_mut().zip(&mut self.forms) {
            let text = (*form >= form::TEXT).then(|| texts.next()).flatten();
            if codes.has_number(*value) || labelled.contains(value) || text.is_some_and(|text| codes.has_text(text)) {
                (*value, *form) = (f64::NAN, form::GAP);
            } else if let Some(text) = text {
                self.texts += text;
                self.texts.push(END);
            }
        }
    }
}

/// Whether a plain number has a spelling that its value loses: `007`, `12E3`, or more digits than a float holds.
fn may_be_a_key(text: &str, value: f64) -> bool {
    let is_whole = || !text.contains(['.', ',', '-', '+']);
    matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..])
        || text.len() >= usize::from(form::DATE)
        || (value.fract() == 0.0 || value.is_infinite()) && (text.len() > 15 || text.contains(['e', 'E'])) && is_whole()
}

/// A cell that groups thousands with the mark that others have used for decimals puts those in doubt, and stays text.
fn contradicts(text: &str, reading: Reading, plain: Option<u8>) -> bool {
    matches!((reading, plain), (Reading::Needs { mark, .. }, Some(plain)) if mark != plain && text.as_bytes().contains(&plain))
}

fn settle(decimal: Decimal, evidence: Evidence) -> Option<u8> {
    let proved = match decimal.likely {
        _ if evidence.is_empty() => decimal.likely,
        None => evidence.mark(),
        likely => evidence.mark().filter(|_| evidence.mark() == likely),
    };
    if decimal.chosen.is_some() { evidence.mark().or(decimal.chosen) } else { proved }
}
