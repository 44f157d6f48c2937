//! The filled cells of a sheet.

use super::marks::Marks;
use crate::Result;
use crate::columns::{SECONDS_PER_DAY, count_text};
use calamine::{Data, ExcelDateTime};
use postcal_frame::limits::{MAX_SHEET_CELLS, check_shape};
use postcal_frame::{Cell, Failure, Sheet, Value};
use std::collections::HashMap;

/// Fewer rows or numbers than this cannot be a study.
const ENOUGH: usize = 20;
const DAYS_FROM_1900_TO_1904: f64 = 1462.0;

#[derive(Default)]
pub struct Grid {
    pub cells: Vec<Cell>,
    /// For each column, the rows of its formulas, or `None` once one of them has a result.
    formulas: HashMap<u32, Option<Vec<u32>>>,
}

impl Grid {
    pub fn holds_a_study(&self) -> bool {
        let rows = self.cells.first().zip(self.cells.last()).map_or(0, |(first, last)| first.row.abs_diff(last.row));
        rows as usize >= ENOUGH
            && self.cells.iter().filter(|cell| matches!(cell.value, Value::Number(_))).count() >= ENOUGH
    }

    pub fn add(&mut self, position: (u32, u32), data: Data) -> Result<()> {
        let value = match data {
            Data::Empty => return Ok(()),
            Data::String(text) if text.is_empty() => return Ok(()),
            Data::Int(value) => Value::Number(value as f64),
            Data::Float(value) => Value::Number(value),
            Data::DateTime(time) => moment(&time),
            Data::DurationIso(text) => Value::Text(iso_seconds(&text).map_or(text, clock)),
            Data::String(text) | Data::DateTimeIso(text) => Value::Text(text),
            Data::Bool(value) => Value::Text(if value { "TRUE" } else { "FALSE" }.to_owned()),
            Data::Error(error) => Value::Text(error.to_string()),
        };
        self.push(position, value)
    }

    pub fn note_formula(&mut self, (row, column): (u32, u32), has_result: bool) {
        match self.formulas.entry(column).or_insert(Some(Vec::new())) {
            Some(rows) if !has_result => rows.push(row),
            rows => *rows = None,
        }
    }

    fn push(&mut self, (row, column): (u32, u32), value: Value) -> Result<()> {
        check_shape(row.into(), 1).and(check_shape(1, column as usize + 1))?;
        if let Value::Text(text) = &value {
            count_text(text.len())?;
        }
        if self.cells.len() >= 2 * MAX_SHEET_CELLS {
            return Err(Failure::TooManyBytes);
        }
        self.cells.push(Cell { row, column, value });
        Ok(())
    }

    pub fn into_sheet(mut self, marks: Marks) -> Result<Sheet> {
        for (column, rows) in std::mem::take(&mut self.formulas) {
            rows.into_iter().flatten().try_for_each(|row| self.push((row, column), Value::Uncalculated))?;
        }
        self.sort();
        // A cell that is merged downwards holds for each of its rows.
        let (count, mut rows) = (self.cells.len(), Vec::from_iter(self.cells.iter().map(|cell| cell.row)));
        rows.dedup();
        for area in marks.merged {
            let Ok(first) = self.cells[..count].binary_search_by_key(&area.start, |cell| (cell.row, cell.column))
            else {
                continue;
            };
            let below = rows[rows.partition_point(|&row| row <= area.start.0)..].iter();
            for &row in below.take_while(|&&row| row <= area.end.0) {
                self.push((row, area.start.1), self.cells[first].value.clone())?;
            }
        }
        self.sort();
        Ok(Sheet { cells: self.cells, hidden_rows: marks.hidden_rows })
    }

    /// Of two cells in one place, the later stays.
    fn sort(&mut self) {
        self.cells.sort_by_key(|cell| (cell.row, cell.column));
        self.cells.dedup_by(|later, earlier| {
            let is_same = (later.row, later.column) == (earlier.row, earlier.column);
            if is_same {
                std::mem::swap(later, earlier);
            }
            is_same
        });
    }
}

fn moment(time: &ExcelDateTime) -> Value {
    let days = time.as_f64();
    if time.is_duration() || (0.0..1.0).contains(&days) {
        return Value::Text(clock(days * SECONDS_PER_DAY));
    }
    // calamine does not say which day a workbook counts from, but the year shows it.
    let counts_from_1904 = days >= 1.0 && f64::from(time.to_ymd_hms_milli().0) > 1901.5 + days / 365.25;
    Value::Date(if counts_from_1904 { days + DAYS_FROM_1900_TO_1904 } else { days })
}

/// As in `PT13H05M00S`.
fn iso_seconds(text: &str) -> Option<f64> {
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let seconds = |part: &str| {
        let (count, unit) = part.split_at_checked(part.len() - 1)?;
        let unit = [("D", SECONDS_PER_DAY), ("H", 3600.0), ("M", 60.0), ("S", 1.0)]
            .into_iter()
            .find(|known| known.0 == unit)?;
        Some(sign * count.parse::<f64>().ok()? * unit.1)
    };
    text.strip_prefix('P')?.replace('T', "").split_inclusive(char::is_alphabetic).map(seconds).sum()
}

/// A time or a duration as the sheet shows it, since a share of a day is no unit that anyone means.
fn clock(seconds: f64) -> String {
    let (sign, milliseconds) = (if seconds < 0.0 { "-" } else { "" }, (seconds.abs() * 1000.0).round() as u64);
    let (hours, minutes, rest) = (milliseconds / 3_600_000, milliseconds / 60_000 % 60, milliseconds % 60_000);
    let fraction = if rest % 1000 == 0 { String::new() } else { format!(".{:03}", rest % 1000) };
    format!("{sign}{hours:02}:{minutes:02}:{:02}{fraction}", rest / 1000)
}
