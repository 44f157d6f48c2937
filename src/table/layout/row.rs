//! A row of a text or a sheet, before it is known to be data.

use crate::table::cell::{date, is_missing, is_quantity, number, trim};
use crate::words::excerpt;
use std::borrow::Cow;

pub struct Row<'a> {
    /// From 1, as a spreadsheet shows it.
    pub number: u32,
    pub entries: Vec<Entry<'a>>,
    /// As it stands in a text file.
    pub line: Option<&'a str>,
}

#[derive(Clone)]
pub enum Entry<'a> {
    Text(Cow<'a, str>),
    Number(f64),
    Date(f64),
    Uncalculated,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Empty,
    Missing,
    Quantity,
    Words,
}

impl Row<'_> {
    pub fn is_blank(&self) -> bool {
        self.filled().next().is_none()
    }

    /// With their positions.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &Entry<'_>)> {
        self.entries.iter().enumerate().filter(|(_, entry)| entry.typed() != Some(""))
    }

    pub fn texts(&self) -> Vec<String> {
        self.entries.iter().map(|entry| entry.text().into_owned()).collect()
    }

    /// For messages.
    pub fn start(&self) -> String {
        self.line.map_or_else(|| excerpt(self.texts().join(", ").trim_matches([',', ' '])), excerpt)
    }
}

impl Entry<'_> {
    /// Trimmed, if it is text.
    pub fn typed(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(trim(text)) } else { None }
    }

    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => trim(text).into(),
            Self::Number(value) => number::format(*value).into(),
            Self::Date(days) => date::format(*days).into(),
            Self::Uncalculated => "".into(),
        }
    }

    pub fn look(&self) -> Look {
        match self.typed() {
            Some("") => Look::Empty,
            Some(text) if is_missing(text) => Look::Missing,
            Some(text) if !is_quantity(text) => Look::Words,
            _ => Look::Quantity,
        }
    }
}

/// The commonest number of cells; the larger, in a tie.
pub fn usual_width(rows: &[Row]) -> usize {
    let mut widths: Vec<usize> = rows.iter().map(|row| row.entries.len()).collect();
    widths.sort_unstable();
    widths.chunk_by(usize::eq).max_by_key(|run| run.len()).map_or(0, |run| run[0])
}

/// The file's number for each row of the table, kept as the places where rows were skipped.
#[derive(Default)]
pub struct RowNumbers {
    pub count: usize,
    jumps: Vec<(u32, u32)>,
}

impl RowNumbers {
    pub fn consecutive(count: usize) -> Self {
        Self { count, jumps: vec![(0, 1)] }
    }

    pub fn of(&self, index: usize) -> u32 {
        let jumps = &self.jumps[..self.jumps.partition_point(|&(from, _)| from as usize <= index)];
        index as u32 + jumps.last().map_or(0, |&(_, lead)| lead)
    }

    pub fn push(&mut self, row: u32) {
        let lead = row - self.count as u32;
        if self.jumps.last().is_none_or(|&(_, last_lead)| last_lead != lead) {
            self.jumps.push((self.count as u32, lead));
        }
        self.count += 1;
    }
}
