//! A column's different values.

use super::cell::fold;
use super::column::Cell;
use std::collections::HashMap;

/// The code of a missing cell.
pub const GAP: u32 = u32::MAX;

/// More levels than this are seldom categories that someone chose.
pub const MANY_LEVELS: usize = 30;
/// A level needs about this many rows for a model to learn anything of it.
pub const ROWS_PER_LEVEL: usize = 5;

pub struct Levels {
    /// Numbers in rising order, then text in alphabetical order, so that the order of rows does not matter.
    pub labels: Vec<String>,
    /// For each row asked for, the index of its label or `GAP`.
    pub codes: Vec<u32>,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Key {
    /// The bits, changed so as to sort as the numbers do.
    Number(i64),
    Text(String),
}

impl Key {
    fn of(cell: Cell) -> Option<Self> {
        match cell {
            Cell::Missing => None,
            Cell::Number(value) => {
                let size = value.abs().to_bits() as i64;
                Some(Self::Number(if value < 0.0 { -size } else { size }))
            }
            Cell::Text(text) => Some(Self::Text(fold(text))),
        }
    }
}

impl Levels {
    /// The levels of these cells, or `None` as soon as there are more than `most`.
    pub fn of<'a>(cells: impl Iterator<Item = Cell<'a>>, most: usize) -> Option<Self> {
        let (levels, is_complete) = Self::up_to(cells, most);
        is_complete.then_some(levels)
    }

    /// Stops at the first cell that would make more than `most` levels, and says whether it got to the end.
    pub fn up_to<'a>(cells: impl Iterator<Item = Cell<'a>>, most: usize) -> (Self, bool) {
        let mut finder = Finder::default();
        let mut codes = Vec::new();
        for cell in cells {
            match finder.code(cell, most) {
                Some(code) => codes.push(code),
                None => return (finder.sorted(codes), false),
            }
        }
        (finder.sorted(codes), true)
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

#[derive(Default)]
struct Finder<'a> {
    by_key: HashMap<Key, u32>,
    /// Saves folding each cell again.
    by_spelling: HashMap<&'a str, u32>,
    levels: Vec<(Key, String)>,
}

impl<'a> Finder<'a> {
    #[inline(never)]
    fn code(&mut self, cell: Cell<'a>, most: usize) -> Option<u32> {
        // A few numbers, as in a treatment, are found faster without hashing.
        if let Cell::Number(_) = cell
            && let Some(key) = Key::of(cell)
            && let Some(code) = self.levels.iter().take(8).position(|(known, _)| *known == key)
        {
            return Some(code as u32);
        }
        if let Cell::Text(text) = cell
            && let Some(&code) = self.by_spelling.get(text)
        {
            return Some(code);
        }
        let Some(key) = Key::of(cell) else { return Some(GAP) };
        let code = match self.by_key.get(&key) {
            Some(&code) => code,
            None if self.levels.len() == most => return None,
            None => {
                self.by_key.insert(key.clone(), self.levels.len() as u32);
                self.levels.push((key, cell.to_text()));
                self.levels.len() as u32 - 1
            }
        };
        if let Cell::Text(text) = cell {
            self.by_spelling.insert(text, code);
            // Of several spellings the last in order is shown, which favours lower case.
            let label = &mut self.levels[code as usize].1;
            if text > label.as_str() {
                *label = text.to_owned();
            }
        }
        Some(code)
    }

    fn sorted(mut self, mut codes: Vec<u32>) -> Levels {
        self.levels.sort_unstable();
        let mut ranks = vec![0; self.levels.len()];
        for (rank, (key, _)) in self.levels.iter().enumerate() {
            ranks[self.by_key[key] as usize] = rank as u32;
        }
        codes.iter_mut().filter(|code| **code != GAP).for_each(|code| *code = ranks[*code as usize]);
        Levels { labels: self.levels.into_iter().map(|(_, label)| label).collect(), codes }
    }
}
