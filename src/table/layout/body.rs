//! The rows of data: what is left without comments, repeated headers and closing notes or totals.

use super::row::{Entry, Row, RowNumbers};
use super::{Layout, notes};
use crate::notice::Notice;
use crate::table::column::ColumnBuilder;
use crate::table::error::TableError;
use crate::table::limits::{MAX_FILE_CELLS, MAX_ROWS, cell_count};
use crate::table::read::Draft;
use crate::words::counted_rows;

const MOST_CLOSING_ROWS: usize = 50;
/// Fewer short rows than this are mistakes, not a writer's habit of leaving off empty last cells.
const LEAST_SHORT_ROWS: usize = 3;

pub struct Body<'a> {
    pub builders: Vec<ColumnBuilder>,
    layout: &'a Layout,
    /// Up to the last column that has a name.
    named_width: usize,
    row_numbers: RowNumbers,
    last_row: u32,
    /// Rows that are notes or totals, unless data follow them.
    closing: Vec<Row<'a>>,
    /// How many rows with text in them were not data, and the number and start of the first.
    skipped: Option<(usize, u32, String)>,
    short_rows: Option<(usize, TableError)>,
    writes_empty_last_cells: bool,
}

impl<'a> Body<'a> {
    pub fn new(layout: &'a Layout, most_rows: usize) -> Result<Self, TableError> {
        if cell_count(most_rows.min(MAX_ROWS), layout.headings.len()) > 2 * MAX_FILE_CELLS {
            return Err(TableError::TooManyCells);
        }
        let capacity = most_rows.min(MAX_ROWS).min(MAX_FILE_CELLS as usize / layout.headings.len());
        Ok(Self {
            builders: layout.decimals.iter().map(|&decimal| ColumnBuilder::new(capacity, decimal)).collect(),
            layout,
            named_width: layout
                .headings
                .iter()
                .rposition(|heading| !heading.name.is_empty())
                .map_or(0, |last| last + 1),
            row_numbers: RowNumbers::default(),
            last_row: layout.last_heading_row,
            closing: Vec::new(),
            skipped: None,
            short_rows: None,
            writes_empty_last_cells: false,
        })
    }

    /// Whether a full row that has this as the first of several filled cells needs no further thought.
    pub fn is_plain_start(&self, position: usize, first: &str) -> bool {
        !notes::may_start_a_note(first) && first != self.layout.header[position]
    }

    /// Counts such a row. The caller adds its cells to the builders before it offers another.
    pub fn admit(&mut self, number: u32, ends_empty: bool) -> Result<(), TableError> {
        if !self.closing.is_empty() {
            self.keep_closing_rows(self.closing.len())?;
        }
        self.writes_empty_last_cells |= ends_empty;
        self.last_row = number;
        self.count(number)
    }

    /// Takes any row that is not blank.
    pub fn offer(&mut self, row: Row<'a>) -> Result<(), TableError> {
        let is_set_apart =
            row.number > std::mem::replace(&mut self.last_row, row.number) + 1 || !self.closing.is_empty();
        let is_short = row.entries.len() < self.named_width;
        let is_header = row.entries.len() == self.layout.header.len()
            && row.entries.iter().zip(&self.layout.header).all(|(entry, name)| entry.text() == *name);
        let is_remark =
            || self.named_width > 1 && notes::is_remark(&row, is_short && self.short_rows.is_none(), is_set_apart);
        if is_header || (is_short && row.line.is_some_and(|line| line.starts_with('#'))) {
            self.skip(&row);
            Ok(())
        } else if self.row_numbers.count > 0 && (notes::summary_word(&row).is_some() || is_remark()) {
            self.closing.push(row);
            self.keep_closing_rows(self.closing.len().saturating_sub(MOST_CLOSING_ROWS))
        } else {
            self.keep_closing_rows(self.closing.len())?;
            self.keep(&row)
        }
    }

    pub fn finish(mut self) -> Result<Draft, TableError> {
        let last_data =
            self.closing.iter().rposition(|row| notes::is_data_after_all(row, &self.closing, &self.builders));
        self.keep_closing_rows(last_data.map_or(0, |last| last + 1))?;
        std::mem::take(&mut self.closing).iter().for_each(|row| self.skip(row));
        match self.short_rows {
            Some((count, error)) if count < LEAST_SHORT_ROWS || self.writes_empty_last_cells => Err(error),
            _ if self.row_numbers.count == 0 => Err(TableError::Empty),
            _ => {
                let (headings, notices) = (self.layout.headings.clone(), Vec::from_iter(self.notice()));
                Ok(Draft { headings, builders: self.builders, row_numbers: self.row_numbers, notices })
            }
        }
    }

    fn keep_closing_rows(&mut self, count: usize) -> Result<(), TableError> {
        (0..count).try_for_each(|_| {
            let row = self.closing.remove(0);
            self.keep(&row)
        })
    }

    fn keep(&mut self, row: &Row) -> Result<(), TableError> {
        let (found, expected) = (row.entries.len(), self.builders.len());
        let ragged = || TableError::RaggedRow { row: row.number, found, expected, text: row.start() };
        let last_filled = row.filled().last().map_or(0, |(position, _)| position);
        if last_filled >= expected {
            return Err(ragged());
        } else if found < self.named_width {
            self.short_rows.get_or_insert_with(|| (0, ragged())).0 += 1;
        } else {
            self.writes_empty_last_cells |= last_filled + 1 < found;
        }
        for (index, builder) in self.builders.iter_mut().enumerate() {
            match row.entries.get(index) {
                None => builder.push_text(""),
                Some(Entry::Text(text)) => builder.push_text(text),
                Some(Entry::Number(value)) => builder.push_number(*value),
                Some(Entry::Date(days)) => builder.push_date(*days),
                Some(Entry::Uncalculated) => builder.push_uncalculated(),
            }
        }
        self.count(row.number)
    }

    fn count(&mut self, number: u32) -> Result<(), TableError> {
        self.row_numbers.push(number);
        match self.row_numbers.count {
            rows if rows > MAX_ROWS => Err(TableError::TooManyRows),
            rows if cell_count(rows, self.builders.len()) > MAX_FILE_CELLS => Err(TableError::TooManyCells),
            _ => Ok(()),
        }
    }

    fn skip(&mut self, row: &Row) {
        self.skipped.get_or_insert_with(|| (0, row.number, row.start())).0 += 1;
    }

    fn notice(&self) -> Option<Notice> {
        let Layout { title_rows, header_row, last_heading_row, .. } = *self.layout;
        let mut parts = Vec::new();
        if title_rows > 0 {
            parts.push(format!("{} above the column names in row {header_row}", counted_rows(title_rows)));
        }
        if last_heading_row > header_row {
            parts.push(format!("the units or further names below the column names, to row {last_heading_row}"));
        }
        if let Some((count, row, text)) = &self.skipped {
            parts.push(format!(
                "{} of notes, totals or repeated names, from row {row} (\"{text}\")",
                counted_rows(*count)
            ));
        }
        (!parts.is_empty()).then(|| Notice::new("rows-skipped", format!("Not read as data: {}.", parts.join("; "))))
    }
}
