//! Shuffled folds, with each arm spread evenly among them.

use super::MAX_ARMS;
use crate::numeric::random::Seed;
use crate::numeric::vector::gather;

/// The most folds that a byte can name.
pub const MAX_FOLDS: usize = 255;

/// Each row's fold. Within each arm, and overall, the folds' sizes differ by at most one.
pub fn assign(arms: &[u8], fold_count: usize, seed: Seed) -> Vec<u8> {
    let mut rows: Vec<u32> = (0..arms.len() as u32).collect();
    seed.stream("folds").shuffle(&mut rows);
    let fold_count = fold_count.clamp(1, MAX_FOLDS);
    let mut next: [usize; MAX_ARMS] =
        std::array::from_fn(|arm| arms.iter().filter(|&&other| usize::from(other) < arm).count() % fold_count);
    let mut folds = vec![0; rows.len()];
    for row in rows {
        let fold = &mut next[usize::from(arms[row as usize])];
        folds[row as usize] = *fold as u8;
        *fold = if *fold + 1 < fold_count { *fold + 1 } else { 0 };
    }
    folds
}

pub struct Folds {
    rows: Vec<u32>,
    of_row: Vec<u8>,
    /// No fold is empty, so this can be less than was asked for.
    pub count: usize,
}

impl Folds {
    /// Each of `rows` goes with its entry of `companies`, and those have the arms `arms`.
    pub(super) fn new(rows: Vec<u32>, arms: &[u8], companies: &[u32], count: usize, seed: Seed) -> Self {
        Self { rows, of_row: gather(&assign(arms, count, seed), companies), count: count.min(arms.len()) }
    }

    /// The rows outside the fold, and those in it.
    pub fn split(&self, fold: usize) -> (Vec<u32>, Vec<u32>) {
        split_rows(self.rows.iter().copied(), |place| usize::from(self.of_row[place]) == fold)
    }
}

/// The rows whose places fail the test, and those that pass it. No branch depends on the test.
pub fn split_rows(rows: impl ExactSizeIterator<Item = u32>, test: impl Fn(usize) -> bool) -> (Vec<u32>, Vec<u32>) {
    let (mut failed, mut passed, mut passes) = (vec![0; rows.len()], vec![0; rows.len()], 0);
    for (place, row) in rows.enumerate() {
        (failed[place - passes], passed[passes]) = (row, row);
        passes += usize::from(test(place));
    }
    failed.truncate(failed.len() - passes);
    passed.truncate(passes);
    (failed, passed)
}
