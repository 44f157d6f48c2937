//! The order of a column's rows.

use super::summary::extent;
use super::vector::gather;
use std::borrow::Cow;

/// The rows of a column from least to greatest value.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// `None` where the rows are in order already.
    order: Option<Vec<u32>>,
}

impl Ranking {
    /// Equal values keep their row order.
    pub fn of(values: &[f64]) -> Self {
        Self { order: (!is_ascending(values)).then(|| sort_rows(values)) }
    }

    /// The ranking of another column, which costs no sort if it is an increasing function of this one.
    pub fn reused_for(&self, values: &[f64]) -> Self {
        if is_ascending(&self.arrange(values)) { self.clone() } else { Self::of(values) }
    }

    /// Any column of the same rows, in this order.
    pub fn arrange<'a>(&self, values: &'a [f64]) -> Cow<'a, [f64]> {
        self.order.as_ref().map_or(Cow::Borrowed(values), |order| Cow::Owned(gather(values, order)))
    }

    /// Undoes [`Self::arrange`].
    pub fn restore(&self, arranged: Vec<f64>) -> Vec<f64> {
        let Some(order) = &self.order else { return arranged };
        let mut values = vec![0.0; arranged.len()];
        for (&row, value) in order.iter().zip(arranged) {
            values[row as usize] = value;
        }
        values
    }

    /// The rows by rank.
    pub fn rows(&self, row_count: usize) -> Vec<u32> {
        self.order.clone().unwrap_or_else(|| (0..row_count as u32).collect())
    }

    /// The row that has this rank, counting from 0.
    pub fn row(&self, rank: usize) -> usize {
        self.order.as_ref().map_or(rank, |order| order[rank] as usize)
    }
}

fn is_ascending(values: &[f64]) -> bool {
    // No early exit within a chunk, so that the comparisons vectorise.
    let mut chunks = values.chunks(256).zip(values.get(1..).unwrap_or_default().chunks(256));
    chunks.all(|(before, after)| before.iter().zip(after).fold(true, |rising, (x, y)| rising & (x <= y)))
}

/// Sorts plain integers that hold a key above a row, three times over: ever finer keys settle the ties of those before.
fn sort_rows(values: &[f64]) -> Vec<u32> {
    let row_mask = values.len().next_power_of_two() as u64 - 1;
    let ordered_bits = |row: u64| {
        let bits = (values[row as usize] + 0.0).to_bits();
        bits ^ (((bits as i64 >> 63) as u64) | 1 << 63)
    };
    let mut entries = sorted_roughly(values);
    settle_ties(&mut entries, row_mask, &|row| ordered_bits(row) & !row_mask, &|tie| {
        settle_ties(tie, row_mask, &|row| (ordered_bits(row) & row_mask) << 32, &|_| {});
    });
    entries.iter().map(|entry| (entry & row_mask) as u32).collect()
}

/// Sorts each run of equal keys by a finer key, and passes it on.
#[inline(always)]
fn settle_ties(entries: &mut [u64], row_mask: u64, finer_key: &impl Fn(u64) -> u64, then: &impl Fn(&mut [u64])) {
    for tie in entries.chunk_by_mut(|left, right| (left ^ right) <= row_mask).filter(|tie| tie.len() > 1) {
        tie.iter_mut().for_each(|entry| *entry = finer_key(*entry & row_mask) | *entry & row_mask);
        tie.sort_unstable();
        then(tie);
    }
}

/// A radix sort on two digits of each value's place between the least and the greatest.
fn sorted_roughly(values: &[f64]) -> Vec<u64> {
    // Adding this leaves the nearest whole number in the low bits.
    const WHOLE: f64 = (1_u64 << 52) as f64;
    let digit_bits = (values.len().ilog2() / 2 + 4).min(12);
    let (low, high) = extent(values);
    let scale = f64::from((1 << (2 * digit_bits)) - 1) / (high - low);
    let place = |x: f64| if scale.is_normal() { ((x - low) * scale + WHOLE).to_bits() << 32 } else { 0 };
    let mut entries: Vec<u64> = values.iter().zip(0..).map(|(&x, row)| place(x) | row).collect();
    let mut spare = vec![0; entries.len()];
    for shift in [32, 32 + digit_bits] {
        let mut starts = vec![0_u32; 1 << digit_bits];
        let digit = |entry: u64| (entry >> shift) as usize & ((1 << digit_bits) - 1);
        entries.iter().for_each(|&entry| starts[digit(entry)] += 1);
        starts.iter_mut().fold(0, |total, start| total + std::mem::replace(start, total));
        for &entry in &entries {
            spare[starts[digit(entry)] as usize] = entry;
            starts[digit(entry)] += 1;
        }
        std::mem::swap(&mut entries, &mut spare);
    }
    entries
}

/// A stable sort. All callers share one compiled sort, where each `sort_by` would add kilobytes to the download.
pub fn sort_by_number<T>(items: &mut Vec<T>, number: impl Fn(&T) -> f64) {
    let ranking = Ranking::of(&Vec::from_iter(items.iter().map(number)));
    let mut unsorted = Vec::from_iter(items.drain(..).map(Some));
    items.extend((0..unsorted.len()).filter_map(|rank| unsorted[ranking.row(rank)].take()));
}
