//! What the readers of typed files share.

use crate::Result;
use postcal_frame::limits::check_unpacked_size;
use postcal_frame::{Column, Failure, Kind};
use std::cell::Cell;
use std::collections::HashMap;

pub const SECONDS_PER_DAY: f64 = 86_400.0;
/// The first days of 1960 and 1970, from which other programs count, as spreadsheets number them.
pub const DAY_1960: f64 = 21_916.0;
pub const DAY_1970: f64 = 25_569.0;

thread_local! {
    /// The text of all cells so far. A file may store a text once, and use it in every row.
    static TEXT_BYTES: Cell<u64> = const { Cell::new(0) };
}

pub fn count_text(size: usize) -> Result<()> {
    TEXT_BYTES.set(TEXT_BYTES.get() + size as u64);
    check_unpacked_size(TEXT_BYTES.get())
}

/// A column under way. It takes numbers or texts, not both.
#[derive(Default)]
pub struct Draft {
    pub values: Vec<f64>,
    positions: HashMap<String, f64>,
}

impl Draft {
    pub fn with_capacity(rows: usize) -> Self {
        Self { values: Vec::with_capacity(rows), positions: HashMap::new() }
    }

    #[inline(always)]
    pub fn push(&mut self, value: Option<f64>) {
        self.values.push(value.unwrap_or(f64::NAN));
    }

    pub fn push_text(&mut self, text: &str) -> Result<()> {
        let next = self.positions.len() as f64;
        let known = self.positions.get(text).copied();
        self.values.push(known.unwrap_or_else(|| *self.positions.entry(text.to_owned()).or_insert(next)));
        count_text(text.len())
    }

    /// Floats cannot tell the largest whole numbers apart, so a column that has one is text.
    pub fn of_integers(values: &[Option<i128>]) -> Result<Self> {
        let mut draft = Self::with_capacity(values.len());
        let are_exact = values.iter().flatten().all(|value| value.abs() <= 1 << f64::MANTISSA_DIGITS);
        for value in values {
            match value {
                Some(value) if !are_exact => draft.push_text(&value.to_string())?,
                _ => draft.push(value.map(|value| value as i64 as f64)),
            }
        }
        Ok(draft)
    }

    /// `meaning` applies if it took no text.
    pub fn finish(mut self, name: &str, label: &str, meaning: Meaning) -> Column {
        let kind = match meaning {
            _ if !self.positions.is_empty() => {
                let mut texts = vec![String::new(); self.positions.len()];
                self.positions.into_iter().for_each(|(text, position)| texts[position as usize] = text);
                Kind::Texts(texts)
            }
            Meaning::Amounts => Kind::Numbers(Vec::new()),
            Meaning::Labelled(labels) => Kind::Numbers(labels),
            Meaning::Truths => Kind::Numbers(vec![(0.0, "FALSE".to_owned()), (1.0, "TRUE".to_owned())]),
            Meaning::Moments { per_day, first_day } => {
                self.values.iter_mut().for_each(|value| *value = *value / per_day + first_day);
                Kind::Dates
            }
        };
        Column { name: name.to_owned(), label: label.to_owned(), kind, values: self.values }
    }
}

impl From<Vec<f64>> for Draft {
    fn from(values: Vec<f64>) -> Self {
        Self { values, positions: HashMap::new() }
    }
}

pub enum Meaning {
    Amounts,
    Labelled(Vec<(f64, String)>),
    Truths,
    /// Ticks of a clock since the start of some day.
    Moments {
        per_day: f64,
        first_day: f64,
    },
}

pub fn nested(name: &str) -> Column {
    Column { name: name.to_owned(), label: String::new(), kind: Kind::Nested, values: Vec::new() }
}

pub fn check_row_count(read: usize, stated: u64) -> Result<()> {
    if read as u64 == stated { Ok(()) } else { Err(Failure::Damaged(format!("it holds {read} of {stated} rows"))) }
}

/// The table asked for, or else the largest. A file with one table has no use for the name.
pub fn choose(tables: &[(String, usize)], wanted: Option<&str>) -> Result<usize> {
    let found = match wanted.filter(|_| tables.len() > 1) {
        Some(wanted) => tables.iter().position(|(name, _)| name.eq_ignore_ascii_case(wanted.trim())),
        None => (0..tables.len()).rev().max_by_key(|&index| tables[index].1),
    };
    found.ok_or_else(|| Failure::UnknownSheet(tables.iter().map(|(name, _)| name.clone()).collect()))
}
