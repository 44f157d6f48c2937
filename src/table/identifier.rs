//! Columns that merely tell rows apart.

use super::Source;
use super::cell::{fold, is_one_of};
use super::column::{Cell, Content, Spelling};
use super::levels::{Levels, MANY_LEVELS};

/// Names that mean a key by themselves.
#[rustfmt::skip]
const KEY_NAMES: [&str; 14] = [
    "seqn", "index", "row", "rownum", "rowid", "uid", "pid", "eid", "subjid", "mrn", "subject", "patient", "participant", "record",
];
/// Words that mean a key at the end of a name.
const KEY_WORDS: [&str; 5] = ["id", "key", "identifier", "no", "nr"];
/// Text that differs in this many rows is too varied for any model, whatever the other rows hold.
const ENOUGH_ROWS: usize = 20_000;
/// A key may be repeated now and then.
const NEARLY_ALL: f64 = 0.9;
/// Longer than a timestamp in nanoseconds.
const KEY_DIGITS: usize = 20;

impl Source<'_> {
    /// Whole numbers that all differ could be incomes. They count only if they run without a gap, or look like keys.
    pub fn is_identifier(&self) -> bool {
        let column = self.column;
        let present = column.len() - column.missing;
        let cells = || column.cells().filter(|&cell| cell != Cell::Missing).take(ENOUGH_ROWS);
        let differ = |share: f64| {
            // A few rows rule out nearly every category.
            [100, ENOUGH_ROWS].into_iter().all(|count| {
                let levels = Levels::up_to(column, cells().take(count), count).0;
                levels.labels.len() as f64 >= share * levels.codes.len() as f64
            })
        };
        let nearly_all_differ = || differ(if present > MANY_LEVELS { NEARLY_ALL } else { 1.0 });
        let is_whole = |cell| !matches!(cell, Cell::Number(value, _) if value.fract() != 0.0);
        let is_key_like = |digits: &str| digits.len() >= KEY_DIGITS || (digits.len() > 1 && digits.starts_with('0'));
        match column.content {
            _ if self.table.names.is_unnamed(self.index) => true,
            _ if present < 3 || present * 2 <= column.len() => false,
            Content::Labels if self.measurement().is_some() => !self.has_one_unit() && differ(1.0),
            Content::Labels => nearly_all_differ(),
            // As floats, such long numbers may no longer differ.
            Content::Numbers
                if self.has_digits(|digits| digits.len() >= KEY_DIGITS) && is_named_like_a_key(self.full_name()) =>
            {
                true
            }
            Content::Numbers if is_named_like_a_key(self.full_name()) || self.has_digits(is_key_like) => {
                cells().all(is_whole) && nearly_all_differ()
            }
            Content::Numbers => column.text_count == 0 && is_running(&column.values, present),
            Content::Dates | Content::Empty => false,
        }
    }

    pub fn is_named_like_a_key(&self) -> bool {
        is_named_like_a_key(self.full_name())
    }

    /// Whether one of the first cells is digits alone, and passes the test.
    fn has_digits(&self, test: fn(&str) -> bool) -> bool {
        let is_such = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit()) && test(text);
        self.column.cells().take(5).any(|cell| matches!(cell, Cell::Number(_, Spelling::Typed(text)) if is_such(text)))
    }
}

fn is_named_like_a_key(name: &str) -> bool {
    let last_word = name.trim_end_matches('.').rsplit([' ', '_', '.', '-']).next().unwrap_or(name);
    let stem = name.strip_suffix("ID").or(name.strip_suffix("Id"));
    stem.is_some_and(|stem| stem.ends_with(char::is_lowercase))
        || is_one_of(&fold(name), &KEY_NAMES)
        || is_one_of(last_word, &KEY_WORDS)
}

/// Whether the values are consecutive whole numbers, in any order.
fn is_running(values: &[f64], present: usize) -> bool {
    let numbers = || values.iter().filter(|value| !value.is_nan());
    let Some(first) = numbers().next() else { return false };
    // Consecutive numbers leave each remainder once. Other columns fail within a few thousand rows.
    let mut seen = vec![false; present];
    let is_new = |value: &f64| {
        value.fract() == 0.0
            && (value - first).abs() < present as f64
            && !std::mem::replace(&mut seen[(*value as i64).rem_euclid(present as i64) as usize], true)
    };
    let span = || numbers().fold(*first, |high, &x| high.max(x)) - numbers().fold(*first, |low, &x| low.min(x));
    numbers().all(is_new) && span() < present as f64
}
