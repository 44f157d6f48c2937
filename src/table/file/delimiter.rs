//! Finds the character between cells.

use super::records::{Records, sample, usual_width};
use crate::table::cell::{is_quantity, trim};

const DELIMITERS: [u8; 4] = [b',', b'|', b';', b'\t'];
const SAMPLE_ROWS: usize = 120;
const SAMPLE_BYTES: usize = 1 << 22;

/// The delimiter that Excel's `sep=;` line names, or else the one that leaves the tidiest cells.
pub fn find(text: &str) -> u8 {
    if let Some(delimiter) = declared(text) {
        return delimiter;
    }
    let text = text.trim_start_matches(['\n', '\r']);
    let start = &text[..(0..=text.len().min(SAMPLE_BYTES)).rev().find(|&end| text.is_char_boundary(end)).unwrap_or(0)];
    let scored = DELIMITERS.into_iter().filter_map(|delimiter| Some((tidy_share(start, delimiter)?, delimiter)));
    match scored.max_by(|left, right| left.0.total_cmp(&right.0)) {
        Some((_, delimiter)) => delimiter,
        None if tidy_share(start, b' ').is_some() => b' ',
        None => b',',
    }
}

pub fn declared(text: &str) -> Option<u8> {
    match text.strip_prefix('"').unwrap_or(text).as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter @ (b',' | b';' | b'|' | b'\t' | b' ' | b':'), ..] => {
            Some(*delimiter)
        }
        _ => None,
    }
}

/// The share of cells that hold no trace of another delimiter. `None` if most rows are not split at all.
fn tidy_share(text: &str, delimiter: u8) -> Option<f64> {
    let rows = sample(Records::new(text, delimiter), SAMPLE_ROWS);
    // Notes at the top may outnumber the first rows of data.
    let rows = &rows[rows.len() / 2..];
    let is_tidy = |row: &Records, raw: &str, cell: &str| {
        let is_quoted = raw.len() > cell.len();
        let is_bare = !cell.bytes().any(|byte| DELIMITERS.contains(&byte));
        row.fields.len() > 1 && (is_quoted || is_bare || is_quantity(trim(cell)))
    };
    let cells = rows.iter().flat_map(|row| row.fields.iter().map(move |field| (row, field)));
    let tidy = cells.clone().filter(|(row, field)| is_tidy(row, row.raw(field), &row.cell(field))).count();
    let split_rows = rows.iter().filter(|row| row.fields.len() > 1).count();
    (usual_width(rows) > 1 || split_rows * 3 > rows.len()).then(|| tidy as f64 / cells.count() as f64)
}
