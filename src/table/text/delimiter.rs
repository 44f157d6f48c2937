//! Finds the character between cells.

use super::records::Records;
use crate::table::cell::{is_quantity, trim};
use crate::table::layout::{Entry, usual_width};
use std::borrow::Cow;

const DELIMITERS: [u8; 4] = [b',', b'|', b';', b'\t'];
const SAMPLE_ROWS: usize = 120;

/// The delimiter that Excel's `sep=;` line names, or else the one that leaves the tidiest cells.
pub fn find(text: &str) -> u8 {
    if let Some(delimiter) = declared(text) {
        return delimiter;
    }
    let scored = DELIMITERS.into_iter().filter_map(|delimiter| Some((tidy_share(text, delimiter)?, delimiter)));
    match scored.max_by(|left, right| left.0.total_cmp(&right.0)) {
        Some((_, delimiter)) => delimiter,
        None if tidy_share(text, b' ').is_some() => b' ',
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
    let rows = Records::new(text, delimiter).sample(SAMPLE_ROWS).0;
    // Notes at the top may outnumber the first rows of data.
    let rows = &rows[rows.len() / 2..];
    let split_rows = || rows.iter().filter(|row| row.entries.len() > 1);
    let is_tidy = |entry: &&Entry| match entry {
        Entry::Text(Cow::Borrowed(cell)) => {
            !cell.bytes().any(|byte| DELIMITERS.contains(&byte)) || is_quantity(trim(cell))
        }
        // It was in quotes.
        _ => true,
    };
    let tidy = split_rows().flat_map(|row| &row.entries).filter(is_tidy);
    let cells: usize = rows.iter().map(|row| row.entries.len()).sum();
    (usual_width(rows) > 1 || split_rows().count() * 3 > rows.len()).then(|| tidy.count() as f64 / cells as f64)
}
