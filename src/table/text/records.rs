//! Splits delimited text into rows, numbered as a spreadsheet would show them.

use crate::table::column::count;
use crate::table::error::TableError;
use crate::table::layout::{Entry, Row};
use crate::table::limits::{MAX_FILE_COLUMNS, MAX_ROWS};
use crate::words::excerpt;
use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use std::borrow::Cow;

/// Blank ones included, of which some files have one or two after each row.
const MOST_LINES: u32 = 4 * MAX_ROWS as u32;
const MOST_SAMPLE_BYTES: usize = 1 << 19;
const LEAST_SAMPLE_ROWS: usize = 8;

pub struct Records<'a> {
    text: &'a str,
    delimiter: u8,
    tokeniser: Reader,
    /// Where the next row starts.
    pub offset: usize,
    /// The number of the last row read, from 1.
    pub row: u32,
}

impl Clone for Records<'_> {
    /// The tokeniser's own clone loses its tables.
    fn clone(&self) -> Self {
        Self { offset: self.offset, row: self.row, ..Self::new(self.text, self.delimiter) }
    }
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, delimiter: u8) -> Self {
        Self { text, delimiter, tokeniser: ReaderBuilder::new().delimiter(delimiter).build(), offset: 0, row: 0 }
    }

    /// `None` for a blank row.
    pub fn next_row(&mut self) -> Result<Option<Row<'a>>, TableError> {
        let (bytes, start, mut entries) = (self.text.as_bytes(), self.offset, Vec::new());
        if self.row >= MOST_LINES {
            return Err(TableError::TooManyRows);
        }
        let mut at = start;
        loop {
            // People put spaces before an opening quote, and line columns up with them.
            at += bytes[at..].iter().take_while(|&&byte| byte == b' ').count();
            let is_at_end = matches!(bytes.get(at), None | Some(b'\n' | b'\r'));
            let end = if is_at_end { at } else { self.field_end(at) };
            entries.push(self.entry(at, end)?);
            if bytes.get(end) != Some(&self.delimiter) {
                self.end_row(end);
                let row = Row { number: self.row, entries, line: Some(&self.text[start..end]) };
                return Ok((!row.is_blank()).then_some(row));
            }
            if entries.len() >= MAX_FILE_COLUMNS {
                return Err(TableError::TooManyFileColumns);
            }
            at = end + 1;
        }
    }

    pub fn skip_line(&mut self) {
        let rest = &self.text[self.offset..];
        self.end_row(self.offset + rest.find(['\n', '\r']).unwrap_or(rest.len()));
    }

    /// Moves past the row with this number.
    pub fn skip_to(&mut self, row: u32) {
        while self.row < row {
            if self.next_row().is_err() {
                self.skip_line();
            }
        }
    }

    /// The first rows that can be split and are not blank, and the fault in the first that cannot.
    pub fn sample(mut self, most: usize) -> (Vec<Row<'a>>, Option<TableError>) {
        let (mut rows, mut fault) = (Vec::new(), None);
        while self.offset < self.text.len()
            && rows.len() < most
            && (rows.len() < LEAST_SAMPLE_ROWS || self.offset < MOST_SAMPLE_BYTES)
        {
            match self.next_row() {
                Ok(row) => rows.extend(row),
                Err(_) if fault.is_some() => break,
                Err(error) => {
                    fault = Some(error);
                    self.skip_line();
                }
            }
        }
        (rows, fault)
    }

    /// Columns are given this much room at once, since growing them would leave holes in memory.
    pub fn most_rows_left(&self) -> usize {
        let lines = |end| count(&self.text.as_bytes()[self.offset..], |byte| byte == end);
        1 + Some(lines(b'\n')).filter(|&count| count > 0).unwrap_or_else(|| lines(b'\r'))
    }

    fn end_row(&mut self, end: usize) {
        let is_pair = self.text.as_bytes()[end..].starts_with(b"\r\n");
        (self.offset, self.row) = (self.text.len().min(end + 1 + usize::from(is_pair)), self.row + 1);
    }

    /// The offset of the delimiter or line end after the field that starts here.
    fn field_end(&mut self, mut at: usize) -> usize {
        self.tokeniser.reset();
        while at < self.text.len() {
            let (result, taken, _) = self.tokeniser.read_field(&self.text.as_bytes()[at..], &mut [0; 64]);
            at += taken;
            if let ReadFieldResult::Field { .. } = result {
                return at - 1;
            }
        }
        at
    }

    /// Text that was in quotes is owned.
    fn entry(&self, start: usize, end: usize) -> Result<Entry<'a>, TableError> {
        let raw = &self.text[start..end];
        let Some(opened) = raw.strip_prefix('"') else { return Ok(Entry::Text(Cow::Borrowed(raw))) };
        match opened.trim_end_matches(' ').strip_suffix('"') {
            Some(inner) if inner.split("\"\"").all(|part| !part.contains('"')) => {
                Ok(Entry::Text(inner.replace("\"\"", "\"").into()))
            }
            // Text such as `"Big" Joe` is taken as it stands, unless the quote has swallowed a line end.
            _ if opened.contains('"') && !raw.contains(['\n', '\r']) => Ok(Entry::Text(Cow::Borrowed(raw))),
            _ => Err(TableError::UnclosedQuote { row: self.row + 1, text: excerpt(raw) }),
        }
    }
}
