//! Splits delimited text into rows of fields, and reads plain numbers in the same pass.

use crate::table::cell::{plain, trim};
use crate::table::error::TableError;
use crate::table::limits::MAX_FILE_COLUMNS;
use crate::words::excerpt;
use std::borrow::Cow;

/// A decimal mark that UTF-8 never holds, so that only whole numbers are read on the way.
pub const NO_MARK: u8 = 0xff;

#[derive(Clone, Copy)]
pub struct Field {
    /// NaN unless the field is a plain number without quotes.
    pub number: f64,
    start: u32,
    end: u32,
}

#[derive(Clone)]
pub struct Records<'a> {
    pub text: &'a str,
    delimiter: u8,
    /// Where the next row starts.
    pub offset: usize,
    /// The number of the current row, from 1.
    pub row: u32,
    pub fields: Vec<Field>,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, delimiter: u8) -> Self {
        // DOS programs end a file with Ctrl-Z.
        Self { text: text.strip_suffix('\u{1a}').unwrap_or(text), delimiter, offset: 0, row: 0, fields: Vec::new() }
    }

    /// Moves to the next row that is not blank. `marks` holds each column's decimal mark.
    pub fn advance(&mut self, marks: &[u8]) -> Result<bool, TableError> {
        loop {
            self.skip_empty_lines();
            if self.offset >= self.text.len() {
                return Ok(false);
            }
            self.split_row(marks)?;
            if self.fields.iter().any(|field| self.is_filled(field)) {
                return Ok(true);
            }
        }
    }

    /// The field as the user typed it, without the quoting.
    pub fn cell(&self, field: &Field) -> Cow<'a, str> {
        let raw = self.raw(field);
        match raw.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(inner) if inner.contains('"') => Cow::Owned(inner.replace("\"\"", "\"")),
            Some(inner) => Cow::Borrowed(inner),
            None => Cow::Borrowed(raw),
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cow<'a, str>> {
        self.fields.iter().map(|field| self.cell(field))
    }

    pub fn raw(&self, field: &Field) -> &'a str {
        &self.text[field.start as usize..field.end as usize]
    }

    #[inline]
    pub fn is_filled(&self, field: &Field) -> bool {
        !field.number.is_nan() || (field.start < field.end && !trim(&self.cell(field)).is_empty())
    }

    /// The current row as it stands in the file.
    pub fn line(&self) -> &'a str {
        let ends = self.fields.first().zip(self.fields.last());
        ends.map_or("", |(first, last)| &self.text[first.start as usize..last.end as usize])
    }

    /// Gives up on the current row, and resumes at the next line.
    pub fn skip_line(&mut self) {
        let rest = &self.text[self.offset..];
        self.end_row(self.offset + rest.find(['\n', '\r']).unwrap_or(rest.len()));
    }

    pub fn skip_rest(&mut self) {
        self.offset = self.text.len();
    }

    #[inline]
    fn skip_empty_lines(&mut self) {
        while matches!(self.text.as_bytes().get(self.offset), Some(b'\n' | b'\r')) {
            self.row += 1;
            self.end_row(self.offset);
        }
    }

    #[inline]
    fn end_row(&mut self, end: usize) {
        let is_pair = self.text.as_bytes().get(end..end + 2) == Some(b"\r\n");
        self.offset = self.text.len().min(end + 1 + usize::from(is_pair));
    }

    #[inline(never)]
    fn split_row(&mut self, marks: &[u8]) -> Result<(), TableError> {
        let (bytes, delimiter) = (self.text.as_bytes(), self.delimiter);
        let mut start = self.offset;
        self.fields.clear();
        self.row += 1;
        loop {
            let mark = marks.get(self.fields.len()).copied().unwrap_or(NO_MARK);
            let (field, end) = match plain::prefix(bytes, start, mark) {
                Some((number, end)) if self.ends_field(end) => {
                    (Field { number, start: start as u32, end: end as u32 }, end)
                }
                _ => self.text_field(start)?,
            };
            self.fields.push(field);
            if bytes.get(end) != Some(&delimiter) {
                self.end_row(end);
                return Ok(());
            }
            if self.fields.len() >= MAX_FILE_COLUMNS {
                return Err(TableError::TooManyFileColumns { row: self.row });
            }
            start = end + 1;
        }
    }

    #[inline(always)]
    fn ends_field(&self, at: usize) -> bool {
        self.text.as_bytes().get(at).is_none_or(|&byte| byte == self.delimiter || byte == b'\n' || byte == b'\r')
    }

    fn after_spaces(&self, at: usize) -> usize {
        at + self.text.as_bytes()[at..].iter().take_while(|&&byte| byte == b' ').count()
    }

    /// The field that starts here, and the offset of the separator after it.
    #[inline(never)]
    fn text_field(&self, start: usize) -> Result<(Field, usize), TableError> {
        let field = |start: usize, end: usize| Field { number: f64::NAN, start: start as u32, end: end as u32 };
        let (bytes, first) = (self.text.as_bytes(), self.after_spaces(start));
        let mut end = first;
        if bytes.get(first) == Some(&b'"') {
            let unclosed = || TableError::UnclosedQuote { row: self.row, text: excerpt(&self.text[first..]) };
            while bytes.get(end) == Some(&b'"') {
                end += 2 + bytes[end + 1..].iter().position(|&byte| byte == b'"').ok_or_else(unclosed)?;
            }
            let separator = if self.delimiter == b' ' { end } else { self.after_spaces(end) };
            if self.ends_field(separator) {
                return Ok((field(first, end), separator));
            }
            // Text such as `"Big" Joe` is taken as it stands, unless the quote has swallowed a line end.
            if self.text[first..end].contains(['\n', '\r']) {
                return Err(unclosed());
            }
            end = first;
        }
        while !self.ends_field(end) {
            end += 1;
        }
        Ok((field(if self.delimiter == b' ' { first } else { start }, end), end))
    }
}

/// The first rows that can be split and are not blank.
pub fn sample<'a>(mut records: Records<'a>, most_rows: usize) -> Vec<Records<'a>> {
    const MOST_BYTES: usize = 1 << 20;
    const LEAST_ROWS: usize = 8;
    let (mut rows, mut faults, start) = (Vec::new(), 0, records.offset);
    while rows.len() < most_rows && faults < 2 && (rows.len() < LEAST_ROWS || records.offset - start < MOST_BYTES) {
        match records.advance(&[]) {
            Ok(true) => rows.push(records.clone()),
            Ok(false) => break,
            Err(TableError::UnclosedQuote { .. }) => {
                faults += 1;
                records.skip_line();
            }
            Err(_) => break,
        }
    }
    rows
}

/// The commonest number of fields; the larger, in a tie.
pub fn usual_width(rows: &[Records]) -> usize {
    let count = |width: usize| rows.iter().filter(|row| row.fields.len() == width).count();
    rows.iter().map(|row| row.fields.len()).max_by_key(|&width| (count(width), width)).unwrap_or(0)
}
