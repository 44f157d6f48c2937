//! One fold's fitting problem.

use super::features::{Features, Task};
use crate::numeric::random::Seed;
use crate::numeric::summary::extent;
use crate::numeric::vector::gather;
use crate::sample::folds::{Folds, split_rows};
use crate::sample::{Arms, Sampling};

#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub task: Task<'a>,
    pub arms: &'a Arms,
    pub sampling: &'a Sampling,
    /// Where each test row needs a prediction under each arm: the covariates, followed by the arms' dummies.
    pub joint: Option<&'a Features>,
    pub seed: Seed,
}

impl Problem<'_> {
    /// Calls `fit` on each arm's training rows, or once on them all where there are no arms.
    pub fn by_arm<T>(&self, mut fit: impl FnMut(usize, &Problem) -> T) -> Vec<T> {
        if self.joint.is_none() {
            return vec![fit(0, self)];
        }
        let rows = self.task.train;
        let fit_arm = |arm: usize| {
            let (_, train) = split_rows(rows.iter().copied(), |at| self.arms.of(rows[at] as usize) == arm);
            let (task, seed) = (Task { train: &train, ..self.task }, self.seed.child("arm", arm));
            fit(arm, &Problem { task, seed, joint: None, ..*self })
        };
        self.arms.all().map(fit_arm).collect()
    }

    /// A random share of the training rows, to bound the effort on large data.
    pub fn thinned(&self, wanted: usize) -> Vec<u32> {
        const LEAST_PER_ARM: f64 = 500.0;
        let (rows, mut counts) = (self.task.train, vec![0.0; self.arms.count()]);
        rows.iter().for_each(|&row| counts[self.arms.of(row as usize)] += 1.0);
        let share = wanted as f64 / rows.len() as f64;
        let mut shares: Vec<f64> = counts.iter().map(|count| share.max(LEAST_PER_ARM / count)).collect();
        if self.joint.is_none() {
            // Only a model that knows each row's arm can have the arms thinned unequally.
            shares = vec![extent(&shares).1; shares.len()];
        }
        let mut coins = self.seed.stream("thinning");
        rows.iter().copied().filter(|&row| coins.uniform() < shares[self.arms.of(row as usize)]).collect()
    }

    pub fn arm_count(&self) -> usize {
        if self.joint.is_some() { self.arms.count() } else { 1 }
    }

    /// Which of the predictions for a row can be compared with its target.
    pub fn own_arm(&self, row: usize) -> usize {
        if self.joint.is_some() { self.arms.of(row) } else { 0 }
    }

    pub fn inner_folds(&self, count: usize) -> Folds {
        self.sampling.folds(self.arms, self.task.train.to_vec(), count, self.seed.child("inner", 0))
    }
}

/// The target's value, if it is the same in every training row.
pub(super) fn constant_target(task: &Task) -> Option<f64> {
    let (low, high) = extent(&gather(task.target, task.train));
    (low == high).then_some(low)
}

/// The weighted sum of squared errors on the test rows.
pub(super) fn squared_error(task: &Task, predictions: &[f64]) -> f64 {
    let errors = task.test.iter().zip(predictions).map(|(&row, fitted)| (row, task.target[row as usize] - fitted));
    errors.map(|(row, error)| task.weight(row) * error * error).sum()
}
