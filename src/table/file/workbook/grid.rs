//! The filled cells of a sheet, and their text.

use crate::table::TableError;
use crate::table::cell::number;
use crate::table::limits::{MAX_BYTES, MAX_FILE_COLUMNS, MAX_ROWS, cell_count};
use calamine::{Data, ExcelDateTime, ExcelDateTimeType};
use std::ops::Range;

#[derive(Default)]
pub struct Grid {
    /// The row, the column, and the part of `fields` that is the cell's.
    cells: Vec<(u32, u32, Range<u32>)>,
    fields: String,
    pub number_count: usize,
}

impl Grid {
    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    pub fn row_span(&self) -> usize {
        self.cells.first().zip(self.cells.last()).map_or(0, |(first, last)| first.0.abs_diff(last.0) as usize + 1)
    }

    #[inline(never)]
    pub fn add(&mut self, (row, column): (u32, u32), value: &Data) -> Result<(), TableError> {
        let start = self.fields.len() as u32;
        match value {
            Data::Empty => return Ok(()),
            Data::String(text) if text.is_empty() => return Ok(()),
            Data::Int(value) => self.add_number(*value as f64),
            Data::Float(value) => self.add_number(*value),
            Data::DateTime(time) if time.is_duration() => self.add_number(time.as_f64()),
            Data::DateTime(time) => self.add_text(&date_text(time)),
            Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => self.add_text(text),
            Data::Bool(value) => self.add_text(if *value { "TRUE" } else { "FALSE" }),
            Data::Error(error) => self.add_text(&error.to_string()),
        }
        self.cells.push((row, column, start..self.fields.len() as u32));
        if row as usize > MAX_ROWS {
            Err(TableError::TooManyRows)
        } else if column as usize >= MAX_FILE_COLUMNS {
            Err(TableError::TooManyFileColumns { row: row + 1 })
        } else if self.fields.len() > MAX_BYTES {
            // A shared string is stored once, however many cells hold it.
            Err(TableError::WorkbookTooLarge)
        } else {
            Ok(())
        }
    }

    /// Columns without any cell are left out. Empty rows stay, to keep the rows' numbers.
    pub fn into_text(mut self) -> Result<String, TableError> {
        self.cells.sort_unstable_by_key(|(row, column, field)| (*row, *column, field.start));
        self.cells.dedup_by_key(|&mut (row, column, _)| (row, column));
        let mut is_used = vec![false; self.cells.iter().map(|cell| cell.1 as usize + 1).max().unwrap_or(0)];
        self.cells.iter().for_each(|cell| is_used[cell.1 as usize] = true);
        let columns: Vec<u32> = (0..is_used.len() as u32).filter(|&column| is_used[column as usize]).collect();
        let rows = self.cells.chunk_by(|left, right| left.0 == right.0);
        let size = self.fields.len() as u64 + cell_count(rows.clone().count(), columns.len());
        if size > MAX_BYTES as u64 {
            return Err(TableError::WorkbookTooLarge);
        }
        let (mut text, mut line) = (String::with_capacity(size as usize), 0);
        for row in rows {
            text.extend((line..row[0].0).map(|_| '\n'));
            line = row[0].0;
            self.write_row(row, &columns, &mut text);
        }
        Ok(text)
    }

    #[inline(never)]
    fn write_row(&self, row: &[(u32, u32, Range<u32>)], columns: &[u32], text: &mut String) {
        let mut cells = row.iter().peekable();
        for &column in columns {
            if let Some((_, _, field)) = cells.next_if(|cell| cell.1 == column) {
                *text += &self.fields[field.start as usize..field.end as usize];
            }
            text.push(',');
        }
        text.pop();
    }

    fn add_number(&mut self, value: f64) {
        number::append(&mut self.fields, value);
        self.number_count += 1;
    }

    fn add_text(&mut self, text: &str) {
        self.fields.extend(["\"", &text.replace('"', "\"\""), "\""]);
    }
}

fn date_text(time: &ExcelDateTime) -> String {
    // calamine has no dates before 1900, but the calendar repeats every 400 years.
    const DAYS_IN_400_YEARS: f64 = 146_097.0;
    let is_early = time.as_f64() < 0.0;
    let later = ExcelDateTime::new(time.as_f64() + DAYS_IN_400_YEARS, ExcelDateTimeType::DateTime, false);
    let (year, month, day, hour, minute, second, milli) = if is_early { &later } else { time }.to_ymd_hms_milli();
    let date = format!("{}-{month:02}-{day:02}", if is_early { year - 400 } else { year });
    let fraction = if milli > 0 { format!(".{milli:03}") } else { String::new() };
    let clock = format!("{hour:02}:{minute:02}:{second:02}{fraction}");
    match time.as_f64() {
        0.0..1.0 => clock,
        _ if clock == "00:00:00" => date,
        _ => format!("{date} {clock}"),
    }
}
