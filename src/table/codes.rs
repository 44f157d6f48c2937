//! Values that stand for a gap: those that the user declares, and those that look as if they should be.

use super::cell::{fold, number, trim};
use super::column::Content;
use super::names::Names;
use super::{Source, TableError};

/// What the user has declared for one column.
#[derive(Clone, Default)]
pub struct Codes {
    numbers: Vec<f64>,
    /// Folded.
    pub texts: Vec<String>,
    pub are_all_real: bool,
}

impl Codes {
    pub fn of_columns(declared: &[String], names: &Names) -> Result<Vec<Self>, TableError> {
        let mut columns = vec![Self::default(); names.shown.len()];
        for entry in declared {
            // Either side may hold an equals sign of its own, and `>=90` names no column.
            let splits = entry.match_indices('=').map(|(at, _)| (&entry[..at], &entry[at + 1..]));
            let mut splits = splits.filter(|(name, _)| name.contains(char::is_alphanumeric)).peekable();
            if splits.peek().is_none() {
                columns.iter_mut().for_each(|codes| codes.add(entry));
            } else {
                let found = splits.find_map(|(name, code)| Some((names.find(name).ok()?, code)));
                let (index, code) = found.ok_or_else(|| TableError::UnknownCodeColumn { code: entry.clone() })?;
                columns[index].add(code);
            }
        }
        Ok(columns)
    }

    fn add(&mut self, code: &str) {
        match trim(code) {
            "none" => self.are_all_real = true,
            code => {
                self.numbers.extend(number::read(code).value(Some(number::POINT)));
                self.texts.push(fold(code));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    pub fn has_number(&self, value: f64) -> bool {
        // A file may hold 99.9 in single precision.
        self.numbers.iter().any(|&code| value == code || (code.fract() != 0.0 && value == f64::from(code as f32)))
    }

    pub fn has_text(&self, text: &str) -> bool {
        self.texts.contains(&fold(text))
    }
}

/// A value and how often it comes.
type Tally = (f64, usize);

impl Source<'_> {
    /// Refuses the least or the greatest value if it looks like a code, and is far from all that do not.
    pub(super) fn check_for_codes(&self, values: &[f64]) -> Result<(), TableError> {
        let (low, high) = self.column.extent();
        let is_exempt = self.column.has_no_codes || self.content() == Content::Dates || self.is_named_like_a_key();
        if is_exempt || !(is_code_like(low) && low < 0.0 || is_code_like(high)) {
            return Ok(());
        }
        let mut sorted: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let tallies: Vec<Tally> = sorted.chunk_by(f64::eq).map(|run| (run[0], run.len())).collect();
        let Some((code, others)) = likely_code(&tallies) else { return Ok(()) };
        let row = values.iter().position(|&value| value == code).unwrap_or(0);
        let [low, high] = [others[0].0, others[others.len() - 1].0].map(|value| number::format(rounded(value)));
        Err(TableError::LikelyCode {
            place: self.place(row as u32, &number::format(rounded(code))),
            others: format!("{low} to {high}"),
        })
    }
}

/// A code among rising values, and the values that are in no doubt.
fn likely_code(tallies: &[Tally]) -> Option<(f64, &[Tally])> {
    const MOST_CODES: usize = 6;
    let below = tallies.iter().take(MOST_CODES).take_while(|(value, _)| *value < 0.0 && is_code_like(*value)).count();
    let above = tallies.iter().rev().take(MOST_CODES).take_while(|(value, _)| is_code_like(*value)).count();
    // Codes come in families, such as 97, 98 and 99, and either end may have some. So each inner part is tried.
    let mut parts = (0..=below).flat_map(|first| (0..=above).map(move |cut| (first, tallies.len() - cut)));
    parts.find_map(|(first, end)| {
        let others = tallies.get(first..end).filter(|others| others.len() > 1)?;
        let stands_apart = |codes: &[Tally]| codes.is_empty() || are_far(codes, others);
        let code = tallies[end..].last().or(tallies[..first].first())?.0;
        (stands_apart(&tallies[..first]) && stands_apart(&tallies[end..])).then_some((code, others))
    })
}

fn are_far(codes: &[Tally], others: &[Tally]) -> bool {
    let (low, high) = (others[0].0, others[others.len() - 1].0);
    let gap = (codes[0].0 - high).max(low - codes[codes.len() - 1].0);
    let widest_step = others.windows(2).map(|pair| pair[1].0 - pair[0].0).fold(0.0, f64::max);
    let (pile, code) = (codes.iter().map(|code| code.1).max().unwrap_or(0), codes[0].0);
    let is_impossible = code < -1.0 && low >= 0.0;
    // A long tail may end in any number, but not in a pile of one. A short scale has no tail.
    let least_gap = match pile {
        3.. => 0.25,
        _ if others.len() <= 7 && codes[codes.len() - 1].0 == 9.0 => 1.0,
        _ => 2.0,
    };
    let is_distant = gap >= least_gap * (high - low) && (pile >= 3 || !matches!(codes, [(7.0 | 8.0, _)]));
    is_impossible || (is_distant && gap >= 2.0 * widest_step)
}

/// 9, 99, 999.9, 97, 998, 77, 888 and the like, their negatives, and -1.
fn is_code_like(value: f64) -> bool {
    let digits = number::format(rounded(value).abs()).replace('.', "");
    let (start, last) = digits.split_at(digits.len() - 1);
    let is_all = |text: &str, digit: char| text.chars().all(|own| own == digit);
    let is_nines = is_all(start, '9') && (last == "9" || (value.fract() == 0.0 && matches!(last, "7" | "8")));
    value == -1.0
        || (value.abs() >= 7.0
            && (is_nines || (value.fract() == 0.0 && (is_all(&digits, '7') || is_all(&digits, '8')))))
}

/// As it was typed, if it was stored in single precision.
fn rounded(value: f64) -> f64 {
    let is_single = value.fract() != 0.0 && f64::from(value as f32) == value;
    if is_single { zmij::Buffer::new().format(value as f32).parse().unwrap_or(value) } else { value }
}
