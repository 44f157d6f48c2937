//! Notes and totals below the data.

use super::row::{Entry, Look, Row};
use crate::table::cell::{is_one_of, number};
use crate::table::column::ColumnBuilder;

#[rustfmt::skip]
const SUMMARY_WORDS: [&str; 19] = [
    "total", "totals", "grand total", "sum", "count", "mean", "average", "median", "std", "stdev", "min", "max",
    "minimum", "maximum", "summe", "gesamt", "mittelwert", "totale", "totaal",
];

/// Whether a row that starts with this cell needs a second look, even if it is full.
pub fn may_start_a_note(first: &str) -> bool {
    first.ends_with(':') || (first.starts_with(char::is_alphabetic) && is_one_of(first, &SUMMARY_WORDS))
}

/// The position and the word, if the row starts with one such as "Total".
pub fn summary_word<'a>(row: &'a Row) -> Option<(usize, &'a str)> {
    let (position, first) = row.filled().next()?;
    let word = first.typed()?.trim_end_matches(':');
    is_one_of(word, &SUMMARY_WORDS).then_some((position, word))
}

/// Whether the row is a few words. A short row is data if short rows are usual, or if it holds several numbers.
pub fn is_remark(row: &Row, is_short: bool, is_set_apart: bool) -> bool {
    let mut filled = row.filled().map(|(_, entry)| entry);
    let Some(first) = filled.next().filter(|first| first.look() == Look::Words).and_then(Entry::typed) else {
        return false;
    };
    let is_short = is_short && row.entries.iter().filter(|entry| entry.look() == Look::Quantity).count() < 2;
    let is_sparse = is_short || filled.next().is_none() || (first.ends_with(':') && filled.next().is_none());
    is_sparse && (first.contains([' ', ':']) || is_set_apart || row.entries.len() == 1)
}

/// Whether one of the closing rows, which starts like a total, is a subject after all.
pub fn is_data_after_all(row: &Row, closing: &[Row], columns: &[ColumnBuilder]) -> bool {
    let Some((position, word)) = summary_word(row) else { return false };
    // A table has one total or average. A word that comes twice is a category.
    let repeats = closing.iter().filter_map(summary_word).filter(|(_, other)| other.eq_ignore_ascii_case(word)).count()
        > 1
        || columns.get(position).is_some_and(|column| column.has_text(word));
    // Max and Min are also names.
    let is_passed = |passes: fn(&f64, &f64) -> bool| {
        row.entries.iter().zip(columns).any(|(entry, column)| {
            let value = number::read(&entry.text()).value(column.plain_mark());
            value.is_some_and(|value| column.values().iter().any(|other| passes(other, &value)))
        })
    };
    repeats
        || (word.eq_ignore_ascii_case("max") && is_passed(f64::gt))
        || (word.eq_ignore_ascii_case("min") && is_passed(f64::lt))
}
