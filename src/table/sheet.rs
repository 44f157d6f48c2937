//! The cells of a workbook's sheet.

use super::layout::{Body, Entry, Layout, Row, SAMPLE_ROWS};
use super::read::Draft;
use super::{ReadOptions, TableError};
use crate::notice::Notice;
use crate::words::counted_rows;
use postcal_frame::{Cell, Sheet, Value};
use std::borrow::Cow;

const SAMPLE_CELLS: usize = 200_000;

pub fn read(sheet: &Sheet, options: &ReadOptions) -> Result<Draft, TableError> {
    // Columns without any cell are left out.
    let mut positions = vec![None; sheet.cells.iter().map(|cell| cell.column as usize + 1).max().unwrap_or(0)];
    sheet.cells.iter().for_each(|cell| positions[cell.column as usize] = Some(0));
    let width = positions.iter_mut().flatten().enumerate().map(|(index, position)| *position = index).count();
    let lines = sheet.cells.chunk_by(|left, right| left.row == right.row);
    let rows = lines.clone().map(|cells| row(cells, &positions, width)).filter(|row| !row.is_blank());

    let sample: Vec<Row> = rows.clone().take(SAMPLE_ROWS.min(SAMPLE_CELLS / width.max(1)).max(8)).collect();
    let layout = Layout::find(&sample, None, options)?;
    let mut body = Body::new(&layout, lines.count())?;
    rows.filter(|row| row.number > layout.last_heading_row).try_for_each(|row| body.offer(row))?;
    let mut draft = body.finish()?;
    draft.notices.extend(hidden_rows(sheet, &draft));
    Ok(draft)
}

fn row<'a>(cells: &'a [Cell], positions: &[Option<usize>], width: usize) -> Row<'a> {
    let mut entries = vec![Entry::Text(Cow::Borrowed("")); width];
    for cell in cells {
        entries[positions[cell.column as usize].unwrap_or(0)] = match &cell.value {
            Value::Number(value) => Entry::Number(*value),
            Value::Date(days) => Entry::Date(*days),
            Value::Text(text) => Entry::Text(Cow::Borrowed(text)),
            Value::Uncalculated => Entry::Uncalculated,
        };
    }
    Row { number: cells[0].row + 1, entries, line: None }
}

fn hidden_rows(sheet: &Sheet, draft: &Draft) -> Option<Notice> {
    let is_hidden = |row: &u32| {
        let next = sheet.hidden_rows.partition_point(|range| range.end < *row);
        sheet.hidden_rows.get(next).is_some_and(|range| range.contains(&(row - 1)))
    };
    let mut hidden = (0..draft.row_numbers.count).map(|index| draft.row_numbers.of(index)).filter(is_hidden);
    let (first, count) = (hidden.next()?, counted_rows(1 + hidden.count()));
    let message = format!(
        "The sheet hides or filters out {count}, from row {first}. Hidden rows count like the others. \
         To leave them out, delete them or set \"where\"."
    );
    Some(Notice::new("hidden-rows", message))
}
