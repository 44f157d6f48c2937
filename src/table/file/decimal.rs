//! Finds each column's decimal mark from the first rows.

use super::Layout;
use super::records::{Records, sample};
use crate::table::cell::number::{self, COMMA, Evidence, POINT, Reading};
use crate::table::cell::{is_missing, trim};

const SAMPLE_ROWS: usize = 1000;

/// What is known of a column's decimal mark before all of it is read.
#[derive(Clone, Copy, Default)]
pub struct Decimal {
    /// Set by the user, for a column that does not prove the other mark.
    pub chosen: Option<u8>,
    /// Shown by the column's first rows, or else by the other columns.
    pub likely: Option<u8>,
    /// The mark of numbers that are read as the rows are split.
    pub plain: Option<u8>,
}

pub fn find(text: &str, layout: &Layout, chosen: Option<char>) -> Vec<Decimal> {
    let chosen = chosen.map(|mark| if mark == ',' { COMMA } else { POINT });
    let mut records = Records::new(text, layout.delimiter);
    records.offset = layout.body_start;
    let rows = sample(records, SAMPLE_ROWS);
    let columns: Vec<Evidence> =
        (0..layout.names.len()).map(|column| evidence(&rows, column, layout.is_typed)).collect();
    let file = Evidence { point: columns.iter().any(|own| own.point), comma: columns.iter().any(|own| own.comma) };
    let decimal = |(column, own): (usize, &Evidence)| {
        let has_point =
            || rows.iter().any(|row| row.fields.get(column).is_some_and(|field| row.raw(field).contains('.')));
        // Where commas separate cells, a point is seldom anything but a decimal point.
        let separates = layout.delimiter == COMMA;
        let likely = match own.is_empty() {
            true => file.mark().filter(|&mark| !(separates && mark == COMMA && has_point())),
            false => own.mark(),
        };
        let usual = (separates && !own.comma && file.mark() != Some(COMMA)).then_some(POINT);
        let chosen = chosen.map(|mark| own.mark().unwrap_or(mark));
        Decimal { chosen, likely, plain: chosen.or(likely).or(usual) }
    };
    columns.iter().enumerate().map(decimal).collect()
}

/// A column of mostly words proves nothing: its `1,2` may be a list.
fn evidence(rows: &[Records], column: usize, is_typed: bool) -> Evidence {
    let (mut evidence, mut lead_of_numbers) = (Evidence::default(), 0);
    for (row, field) in rows.iter().filter_map(|row| Some((row, row.fields.get(column)?))) {
        // The sample is split with no decimal mark, so a number here has none and proves nothing.
        if !field.number.is_nan() {
            lead_of_numbers += 1;
            continue;
        }
        let cell = row.cell(field);
        let reading = number::read(trim(&cell));
        if !is_typed || row.raw(field).starts_with('"') {
            evidence.add(reading);
        }
        if !is_missing(trim(&cell)) {
            lead_of_numbers += if reading == Reading::None { -1 } else { 1 };
        }
    }
    if lead_of_numbers > 0 { evidence } else { Evidence::default() }
}
