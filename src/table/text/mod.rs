//! Delimited text.

mod delimiter;
mod plain;
mod records;

use super::layout::{Body, Layout, SAMPLE_ROWS};
use super::read::Draft;
use super::{ReadOptions, TableError, trim};
use records::Records;
use std::ops::Range;

/// Plain rows are gathered until they have this many cells, which the processor's cache holds, and then taken by column.
const BATCH_CELLS: usize = 4096;

pub fn read(text: &str, options: &ReadOptions, progress: &mut dyn FnMut(f64)) -> Result<Draft, TableError> {
    // DOS programs end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let start = &text.as_bytes()[..text.len().min(4096)];
    let controls = start.iter().filter(|&&byte| byte < 9 || (14..26).contains(&byte)).count();
    if controls > 2 + start.len() / 50 || text.starts_with("%PDF") {
        return Err(TableError::NotATable);
    }
    let delimiter = delimiter::find(text);
    let mut records = Records::new(text, delimiter);
    if delimiter::declared(text).is_some() {
        records.skip_line();
    }
    let (sample, fault) = records.clone().sample(SAMPLE_ROWS);
    // Where no header is found, one that could not be split is the likelier cause.
    let layout = Layout::find(&sample, Some(delimiter), options).map_err(|error| fault.unwrap_or(error))?;
    records.skip_to(layout.last_heading_row);

    let mut body = Body::new(&layout, records.most_rows_left())?;
    let mut batch = Vec::new();
    while records.offset < text.len() {
        let batched = batch.len();
        let next = plain::split(text.as_bytes(), records.offset, delimiter, &mut batch);
        let admitted = next.filter(|_| is_data(text, &batch[batched..], &body));
        if let Some(next) = admitted {
            (records.offset, records.row) = (next, records.row + 1);
            body.admit(records.row, batch.last().is_some_and(Range::is_empty))?;
        } else {
            batch.truncate(batched);
        }
        if admitted.is_none() || batch.len() >= BATCH_CELLS || records.offset == text.len() {
            let width = body.builders.len();
            for (column, builder) in body.builders.iter_mut().enumerate().take(batch.len()) {
                builder.push_fields(text, batch.chunks_exact(width).map(|row| &row[column]));
            }
            batch.clear();
            progress(records.offset as f64 / text.len() as f64);
        }
        if admitted.is_none()
            && let Some(row) = records.next_row()?
        {
            body.offer(row)?;
        }
    }
    body.finish()
}

fn is_data(text: &str, fields: &[Range<usize>], body: &Body) -> bool {
    let cells = fields.iter().map(|field| trim(&text[field.clone()]));
    let mut filled = cells.enumerate().filter(|(_, cell)| !cell.is_empty());
    fields.len() == body.builders.len()
        && filled.next().is_some_and(|(position, first)| body.is_plain_start(position, first))
        && filled.next().is_some()
}
