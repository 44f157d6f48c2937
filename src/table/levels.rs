//! A column's different values.

use super::cell::{composed, date, fold, number, trim};
use super::column::{Cell, Column, Spelling};
use super::slips;
use foldhash::{HashMap, HashMapExt};

/// The code of a missing cell.
pub const GAP: u32 = u32::MAX;

/// More levels than this are seldom categories that someone chose.
pub const MANY_LEVELS: usize = 30;
/// A level needs about this many rows for a model to learn anything of it.
pub const ROWS_PER_LEVEL: usize = 5;

#[derive(Clone, Debug)]
pub struct Levels {
    /// A factor's in its own order. Otherwise numbers, codes and bands rise, and text follows in alphabetical order, so
    /// that the order of rows does not matter.
    pub labels: Vec<String>,
    /// For each row asked for, the index of its label or `GAP`.
    pub codes: Vec<u32>,
    /// For each label, the number that the file holds, or NaN.
    values: Vec<f64>,
}

/// A cell that can be hashed and sorted. A number is its bits, changed so as to sort as the numbers do.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Key<'a> {
    Number(i64, Spelling<'a>),
    Text(&'a str),
}

impl<'a> Key<'a> {
    fn of(cell: Cell<'a>) -> Option<Self> {
        let rank = |value: f64| value.abs().to_bits() as i64 * if value < 0.0 { -1 } else { 1 };
        match cell {
            Cell::Missing => None,
            Cell::Number(value, spelling) => Some(Self::Number(rank(value), spelling)),
            Cell::Date(days) => Some(Self::Number(rank(days), Spelling::Typed(""))),
            Cell::Text(text) => Some(Self::Text(text)),
        }
    }
}

impl Levels {
    pub fn new(labels: Vec<String>, codes: Vec<u32>) -> Self {
        let values = labels.iter().map(|label| number::plain(label, Some(number::POINT)).unwrap_or(f64::NAN)).collect();
        Self { labels, codes, values }
    }

    /// Stops at the first cell that would make more than `most` levels, and says whether it got to the end.
    pub(super) fn up_to<'a>(column: &Column, cells: impl Iterator<Item = Cell<'a>>, most: usize) -> (Self, bool) {
        // Leaves room for the slips of each level.
        let (spellings, mut codes, mut is_complete) = distinct(cells, most.saturating_mul(4).saturating_add(16));
        let (mut by_text, mut levels) = (HashMap::new(), Vec::new());
        let mut level_of = |(text, cell): (String, Cell<'a>)| {
            let label = if let Cell::Number(value, _) = cell { column.coding.label_of(value) } else { None };
            *by_text.entry(text.clone()).or_insert_with(|| {
                levels.push((label.map_or(text, str::to_owned), cell));
                levels.len() as u32 - 1
            })
        };
        recode(
            &mut codes,
            &slips::shared_texts(&spellings).into_iter().zip(spellings).map(&mut level_of).collect::<Vec<_>>(),
        );
        if let Some(end) = codes.iter().position(|&code| code != GAP && code as usize >= most) {
            codes.truncate(end);
            levels.truncate(most);
            is_complete = false;
        }
        let in_factor: HashMap<&str, usize> = column.coding.order.iter().map(String::as_str).zip(0..).collect();
        let mut order: Vec<usize> = (0..levels.len()).collect();
        order.sort_by_cached_key(|&level| {
            let (label, cell) = &levels[level];
            let size = if let Some(Key::Number(size, _)) = Key::of(*cell) { size } else { i64::MAX };
            (
                in_factor.get(label.as_str()).copied().unwrap_or(usize::MAX),
                size,
                band(label),
                fold(label),
                label.clone(),
            )
        });
        (
            Self::in_order(order.into_iter().map(|level| (level, levels[level].0.clone(), levels[level].1)), codes),
            is_complete,
        )
    }

    pub(super) fn of_keys(column: &Column) -> Self {
        let (cells, codes, _) = distinct(column.cells(), usize::MAX);
        let mut order: Vec<(Option<Key>, usize)> = cells.iter().map(|&cell| Key::of(cell)).zip(0..).collect();
        order.sort_unstable();
        Self::in_order(order.into_iter().map(|(_, level)| (level, column.spell(cells[level]), cells[level])), codes)
    }

    /// Each level comes with its code so far.
    fn in_order<'a>(levels: impl ExactSizeIterator<Item = (usize, String, Cell<'a>)>, mut codes: Vec<u32>) -> Self {
        let (mut ranks, mut labels, mut values) = (vec![0; levels.len()], Vec::new(), Vec::new());
        for (code, label, cell) in levels {
            // A sheet may hold one key as a number in some rows, and as text in others.
            if labels.last() != Some(&label) {
                labels.push(label);
                values.push(if let Cell::Number(value, _) | Cell::Date(value) = cell { value } else { f64::NAN });
            }
            ranks[code] = labels.len() as u32 - 1;
        }
        recode(&mut codes, &ranks);
        Self { labels, codes, values }
    }

    /// The level that the user means: the one with this very text, or else the only one that is like it.
    pub fn position(&self, value: &str) -> Option<usize> {
        let (text, folded) = (composed(trim(value)), fold(value));
        let number = number::read(&text).value(Some(number::POINT)).or_else(|| date::read(&text)?.day_first);
        let only = |is_like: &dyn Fn(usize) -> bool| {
            let mut alike = (0..self.labels.len()).filter(|&level| is_like(level));
            alike.next().filter(|_| alike.next().is_none())
        };
        only(&|level| self.labels[level] == text)
            .or_else(|| only(&|level| Some(self.values[level]) == number))
            .or_else(|| only(&|level| fold(&self.labels[level]) == folded))
    }

    pub fn are_thin(&self) -> bool {
        self.labels.len() > MANY_LEVELS.max(self.codes.len() / ROWS_PER_LEVEL)
    }

    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.labels.len()];
        self.codes.iter().filter(|&&code| code != GAP).for_each(|&code| counts[code as usize] += 1);
        counts
    }
}

/// The different cells in the order in which they come, each row's position among them, and whether `most` was enough.
fn distinct<'a>(cells: impl Iterator<Item = Cell<'a>>, most: usize) -> (Vec<Cell<'a>>, Vec<u32>, bool) {
    let (mut known, mut found, mut codes) = (HashMap::new(), Vec::new(), Vec::new());
    for cell in cells {
        let code = Key::of(cell).map_or(GAP, |key| *known.entry(key).or_insert(found.len() as u32));
        if code as usize == found.len() {
            if found.len() == most {
                return (found, codes, false);
            }
            found.push(cell);
        }
        codes.push(code);
    }
    (found, codes, true)
}

fn recode(codes: &mut [u32], new: &[u32]) {
    codes.iter_mut().filter(|code| **code != GAP).for_each(|code| *code = new[*code as usize]);
}

/// Where a label such as `<=20`, `20-50` or `(50,65]` starts. Other labels come after all of those.
fn band(label: &str) -> (u64, bool) {
    let rest = label.trim_start_matches(['<', '>', '=', '≤', '≥', '(', '[', ' ']);
    let digits = rest.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or_default();
    digits.parse::<f64>().map_or((u64::MAX, true), |start| (start.to_bits(), !label.starts_with(['<', '≤'])))
}
