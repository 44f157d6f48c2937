//! The rows of data: what is left without blank rows, comments, repeated headers and closing notes or totals.

use super::{Block, Layout, Records};
use crate::table::cell::{fold, is_missing, is_one_of, is_quantity, trim};
use crate::table::error::TableError;
use crate::table::limits::{MAX_BYTES, MAX_ROWS, cell_count};
use crate::words::excerpt;

#[rustfmt::skip]
const SUMMARY_WORDS: [&str; 16] = [
    "total", "totals", "grand total", "sum", "count", "mean", "average", "median", "std", "stdev", "min", "max",
    "summe", "gesamt", "totale", "totaal",
];
const MOST_CLOSING_ROWS: usize = 50;
/// Fewer short rows than this are mistakes, not a writer's habit of leaving off empty last cells.
const LEAST_SHORT_ROWS: usize = 3;

pub struct Body<'a> {
    pub records: Records<'a>,
    layout: &'a Layout,
    /// Each column's decimal mark outside quotes.
    pub marks: Vec<u8>,
    /// Up to the last column that has a name.
    named_width: usize,
    pub row_count: usize,
    pub row_numbers: RowNumbers,
    /// How many rows with text in them were not data, and the number and start of the first.
    pub skipped: Option<(usize, u32, String)>,
    /// Rows up to this one have been seen to have data below them.
    data_until: u32,
    /// Words such as "average" that have turned out to be categories.
    summary_labels: Vec<String>,
    short_rows: Option<(usize, TableError)>,
    writes_empty_last_cells: bool,
}

/// The file's number for each row of the table, kept as the places where rows were skipped.
#[derive(Default)]
pub struct RowNumbers {
    jumps: Vec<(u32, u32)>,
}

impl RowNumbers {
    pub fn of(&self, index: usize) -> u32 {
        let jumps = &self.jumps[..self.jumps.partition_point(|&(from, _)| from as usize <= index)];
        index as u32 + jumps.last().map_or(0, |&(_, lead)| lead)
    }

    fn push(&mut self, index: usize, row: u32) {
        let lead = row - index as u32;
        if self.jumps.last().is_none_or(|&(_, last_lead)| last_lead != lead) {
            self.jumps.push((index as u32, lead));
        }
    }
}

impl<'a> Body<'a> {
    pub fn new(text: &'a str, layout: &'a Layout) -> Self {
        let mut records = Records::new(text, layout.delimiter);
        (records.offset, records.row) = (layout.body_start, layout.last_heading_row);
        Self {
            records,
            layout,
            marks: layout.unquoted_marks(),
            named_width: layout.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1),
            row_count: 0,
            row_numbers: RowNumbers::default(),
            skipped: None,
            data_until: 0,
            summary_labels: Vec::new(),
            short_rows: None,
            writes_empty_last_cells: false,
        }
    }

    /// Moves to the next row of data. It may have fewer fields than there are columns.
    #[inline(never)]
    pub fn advance(&mut self) -> Result<bool, TableError> {
        loop {
            let previous_row = self.records.row;
            if !self.records.advance(&self.marks)? {
                return self.check_end().map(|()| false);
            }
            let may_be_words = self.records.fields[0].number.is_nan();
            if !(may_be_words && self.skip_if_not_data(self.records.row > previous_row + 1)) {
                break;
            }
        }
        self.check_width()?;
        self.row_numbers.push(self.row_count, self.records.row);
        self.add_rows(1).map(|()| true)
    }

    pub fn new_block(&self) -> Block<'a> {
        Block::new(self.records.text, self.layout.delimiter, self.layout.names.len())
    }

    /// Moves past a block of rows that are plainly data. There may be none.
    pub fn advance_block(&mut self, block: &mut Block) -> Result<(), TableError> {
        let (delimiter, mut has_empty_last_cell) = (char::from(self.layout.delimiter), false);
        block.load(self.records.offset, |first, rest| {
            let first = trim(first);
            let may_be_note = first.ends_with(':') || is_one_of(first, &SUMMARY_WORDS) || first == self.layout.names[0];
            let is_data = !may_be_note && delimiter != ' ' && rest.bytes().any(|byte| byte.is_ascii_digit());
            has_empty_last_cell |= is_data && rest.ends_with(delimiter);
            is_data
        });
        self.writes_empty_last_cells |= has_empty_last_cell;
        self.row_numbers.push(self.row_count, self.records.row + 1);
        (self.records.offset, self.records.row) = (block.end(), self.records.row + block.row_count as u32);
        self.add_rows(block.row_count)
    }

    fn add_rows(&mut self, count: usize) -> Result<(), TableError> {
        self.row_count += count;
        if self.row_count > MAX_ROWS { Err(TableError::TooManyRows) } else { Ok(()) }
    }

    fn skip_if_not_data(&mut self, follows_gap: bool) -> bool {
        let records = &self.records;
        let is_comment = records.line().starts_with('#') && records.fields.len() < self.named_width;
        let is_header = records.fields.len() == self.layout.names.len()
            && records.cells().zip(&self.layout.names).all(|(cell, name)| trim(&cell) == name);
        let count = if is_comment || is_header { 1 } else { self.closing_rows(follows_gap) };
        if count > 0 {
            self.skipped.get_or_insert_with(|| (0, self.records.row, excerpt(self.records.line()))).0 += count;
            if !is_comment && !is_header {
                self.records.skip_rest();
            }
        }
        count > 0
    }

    /// How many rows are left, if all of them are notes or totals. Otherwise 0.
    fn closing_rows(&mut self, follows_gap: bool) -> usize {
        if self.row_count == 0 || !self.is_note(&self.records, follows_gap) {
            return 0;
        }
        if self.records.row > self.data_until {
            let (mut ahead, mut labels) = (self.records.clone(), Vec::from_iter(self.summary_label(&self.records)));
            for count in 1..=MOST_CLOSING_ROWS {
                match ahead.advance(&self.marks) {
                    Ok(false) => return count,
                    // A table has one total or average. A word that comes twice is a category.
                    Ok(true) if self.summary_label(&ahead).is_some_and(|label| labels.contains(&label)) => {
                        self.summary_labels.extend(self.summary_label(&ahead));
                        break;
                    }
                    Ok(true) if self.is_note(&ahead, true) => labels.extend(self.summary_label(&ahead)),
                    _ => break,
                }
            }
            self.data_until = ahead.row;
        }
        self.summary_labels.extend(self.summary_label(&self.records));
        0
    }

    fn is_note(&self, row: &Records, is_set_apart: bool) -> bool {
        if self.summary_label(row).is_some() {
            return true;
        }
        let mut filled = row.fields.iter().filter(|field| row.is_filled(field));
        let Some(first) = filled.next().map(|field| row.cell(field)) else { return false };
        let first = trim(&first);
        let is_prose = first.contains([' ', ':']);
        // A short row is data if others have been short too, or if it holds several numbers.
        let is_short = row.fields.len() < self.named_width
            && self.short_rows.is_none()
            && row.cells().filter(|cell| is_quantity(trim(cell))).count() < 2;
        let is_sparse = is_short || filled.next().is_none() || (first.ends_with(':') && filled.next().is_none());
        self.named_width > 1
            && is_sparse
            && (is_prose || is_set_apart || row.fields.len() == 1)
            && !is_missing(first)
            && !is_quantity(first)
    }

    fn summary_label(&self, row: &Records) -> Option<String> {
        let first = row.cell(row.fields.iter().find(|field| row.is_filled(field))?);
        let word = trim(&first).trim_end_matches(':');
        is_one_of(word, &SUMMARY_WORDS).then(|| fold(word)).filter(|label| !self.summary_labels.contains(label))
    }

    #[inline]
    fn check_width(&mut self) -> Result<(), TableError> {
        let (records, width) = (&self.records, self.layout.names.len());
        let ragged = || {
            let (row, found) = (records.row, records.fields.len());
            TableError::RaggedRow { row, found, expected: width, text: excerpt(records.line()) }
        };
        if records.fields.len() < self.named_width {
            self.short_rows.get_or_insert_with(|| (0, ragged())).0 += 1;
        } else if records.fields.iter().skip(width).any(|field| records.is_filled(field)) {
            return Err(ragged());
        } else if records.fields.last().is_some_and(|field| !records.is_filled(field)) {
            self.writes_empty_last_cells = true;
        }
        Ok(())
    }

    fn check_end(&self) -> Result<(), TableError> {
        let (rows, columns) = (self.row_count, self.layout.names.len());
        match &self.short_rows {
            Some((count, error)) if *count < LEAST_SHORT_ROWS || self.writes_empty_last_cells => Err(error.clone()),
            _ if rows == 0 => Err(TableError::Empty),
            _ if cell_count(rows, columns) > MAX_BYTES as u64 => Err(TableError::TooManyCells { rows, columns }),
            _ => Ok(()),
        }
    }
}
