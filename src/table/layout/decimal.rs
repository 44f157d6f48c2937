//! Finds each column's decimal mark from the first rows.

use super::row::Row;
use crate::table::cell::is_missing;
use crate::table::cell::number::{self, COMMA, Evidence, POINT, Reading};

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

pub fn find(rows: &[Row], width: usize, delimiter: Option<u8>, chosen: Option<char>) -> Vec<Decimal> {
    let chosen = chosen.map(|mark| mark as u8);
    let texts = |column: usize| rows.iter().filter_map(move |row| row.entries.get(column)?.typed());
    let columns: Vec<Evidence> = (0..width).map(|column| evidence(rows, column)).collect();
    let file = Evidence { point: columns.iter().any(|own| own.point), comma: columns.iter().any(|own| own.comma) };
    // Where commas separate cells, a point is seldom anything but a decimal point.
    let separates = delimiter.is_none_or(|delimiter| delimiter == COMMA);
    let decimal = |(column, own): (usize, &Evidence)| {
        let has_point = || texts(column).any(|text| text.contains('.'));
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
fn evidence(rows: &[Row], column: usize) -> Evidence {
    let (mut evidence, mut lead_of_numbers) = (Evidence::default(), 0);
    for entry in rows.iter().filter_map(|row| row.entries.get(column)) {
        // A sheet's own numbers say nothing of those that were typed as text.
        let reading = entry.typed().map_or(Reading::Certain(0.0), number::read);
        evidence.add(reading);
        if !entry.typed().is_some_and(is_missing) {
            lead_of_numbers += if reading == Reading::None { -1 } else { 1 };
        }
    }
    if lead_of_numbers > 0 { evidence } else { Evidence::default() }
}
