//! Finds columns by name.

use super::cell::{composed, fold, trim};
use super::error::TableError;
use crate::words::{excerpt, listed};
use std::collections::HashMap;

pub struct Names {
    /// As in the header, except that a column without a name is called after its position.
    pub shown: Vec<String>,
    is_unnamed: Vec<bool>,
    by_folded: HashMap<String, Vec<usize>>,
}

/// What stands above a column.
#[derive(Clone, Default)]
pub struct Heading {
    /// Empty if it has none.
    pub name: String,
    /// From the other rows of the header.
    pub other_names: Vec<String>,
}

impl Names {
    pub fn new(header: &[Heading]) -> Self {
        let show = |(index, heading): (usize, &Heading)| match heading.name.as_str() {
            "" => format!("(column {})", index + 1),
            name => composed(name).into_owned(),
        };
        let shown: Vec<String> = header.iter().enumerate().map(show).collect();
        let mut by_folded: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, name) in shown.iter().enumerate() {
            by_folded.entry(fold(name)).or_default().push(index);
        }
        // Another name counts where it is no column's own.
        let mut by_other: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, heading) in header.iter().enumerate() {
            heading.other_names.iter().for_each(|name| by_other.entry(fold(name)).or_default().push(index));
        }
        by_other.extend(by_folded);
        let by_folded = by_other;
        Self { shown, is_unnamed: header.iter().map(|heading| is_placeholder(&heading.name)).collect(), by_folded }
    }

    pub fn is_unnamed(&self, index: usize) -> bool {
        self.is_unnamed[index]
    }

    pub fn contains(&self, name: &str) -> bool {
        self.by_folded.contains_key(&fold(name))
    }

    /// Letter case counts only where it tells two columns apart.
    pub fn find(&self, name: &str) -> Result<usize, TableError> {
        match self.by_folded.get(&fold(name)).map(Vec::as_slice) {
            None => Err(TableError::UnknownColumn { name: excerpt(name), advice: self.advice(name) }),
            Some(&[index]) => Ok(index),
            Some(alike) => {
                let mut exact = alike.iter().filter(|&&index| self.shown[index] == composed(trim(name)));
                match (exact.next(), exact.next()) {
                    (Some(&index), None) => Ok(index),
                    _ => Err(TableError::DuplicateColumn { name: excerpt(name) }),
                }
            }
        }
    }

    fn advice(&self, name: &str) -> String {
        let letters = |name: &str| fold(name).chars().filter(|c| c.is_alphanumeric()).take(40).collect::<Vec<_>>();
        let wanted = letters(name);
        let distances = self.shown.iter().map(|known| (strsim::generic_levenshtein(&wanted, &letters(known)), known));
        let known = format!("The columns are {}.", listed(&self.shown));
        let is_cut = |known: &&String| known.split_once(',').is_some_and(|(start, _)| trim(start) == trim(name));
        if let Some(whole) = self.shown.iter().find(is_cut) {
            return format!("In a list, put double quotes around a name with a comma, such as \"{}\".", excerpt(whole));
        }
        match distances.min_by_key(|&(distance, _)| distance) {
            Some((distance, nearest)) if distance <= wanted.len() / 2 && distance <= 3 => {
                format!("Did you mean \"{}\"? {known}", excerpt(nearest))
            }
            _ => known,
        }
    }
}

/// Empty, or what pandas and readr call a column that had no name.
fn is_placeholder(name: &str) -> bool {
    let position = name.strip_prefix("Unnamed: ").or_else(|| name.strip_prefix("..."));
    name.is_empty() || position.is_some_and(|position| position.parse::<f64>().is_ok())
}
