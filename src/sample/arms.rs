//! The arm of each row.

use crate::numeric::vector::{dot, gather, sum, sum_lanes};
use std::rc::Rc;

pub const MAX_ARMS: usize = 8;

/// A factor of two or more arms, of which the first is the reference.
#[derive(Clone, Debug)]
pub struct Arms {
    pub labels: Vec<String>,
    /// The arm that `att` is among.
    pub treated: usize,
    codes: Rc<Vec<u8>>,
    indicators: Vec<Rc<Vec<f64>>>,
}

impl Arms {
    pub fn new(labels: Vec<String>, treated: usize, codes: Vec<u8>) -> Self {
        let indicator = |arm: u8| Rc::new(codes.iter().map(|&code| f64::from(code == arm)).collect());
        Self { indicators: (0..labels.len() as u8).map(indicator).collect(), labels, treated, codes: Rc::new(codes) }
    }

    /// From 1 in treated rows and 0 in controls.
    pub fn two(treatment: &[f64]) -> Self {
        Self::new(vec!["0".into(), "1".into()], 1, treatment.iter().map(|&a| u8::from(a != 0.0)).collect())
    }

    pub fn count(&self) -> usize {
        self.labels.len()
    }

    pub fn all(&self) -> std::ops::Range<usize> {
        0..self.count()
    }

    /// The arms that have a score of their own. Of two arms, the reference's is 1 less the other's.
    pub fn scored(&self) -> std::ops::Range<usize> {
        usize::from(self.count() == 2)..self.count()
    }

    pub fn codes(&self) -> &[u8] {
        &self.codes
    }

    #[inline(always)]
    pub fn of(&self, row: usize) -> usize {
        usize::from(self.codes[row])
    }

    /// 1 in the arm's rows, and 0 in the others.
    pub fn indicator(&self, arm: usize) -> &[f64] {
        &self.indicators[arm]
    }

    /// The indicators of all but the reference, as a model takes them.
    pub fn dummies(&self) -> &[Rc<Vec<f64>>] {
        &self.indicators[1..]
    }

    pub fn size(&self, arm: usize) -> usize {
        sum(self.indicator(arm)) as usize
    }

    /// What a sentence calls the arm's rows.
    pub fn rows_in_words(&self, arm: usize) -> String {
        match (self.count(), arm == self.treated) {
            (2, true) => "treated rows".into(),
            (2, false) => "controls".into(),
            _ => format!("rows with {}", crate::words::excerpt(&self.labels[arm])),
        }
    }

    /// The sum of `values` in each arm.
    pub fn totals(&self, values: &[f64]) -> Vec<f64> {
        self.indicators.iter().map(|indicator| dot(indicator, values)).collect()
    }

    /// The sum of `weights * values` in each arm.
    pub fn weighted_totals(&self, weights: &[f64], values: &[f64]) -> Vec<f64> {
        self.indicators.iter().map(|a| sum_lanes([a, weights, values], |[a, w, x]| a * w * x)).collect()
    }

    /// Each row's weight over that of its arm.
    pub fn shares(&self, weights: &[f64]) -> Vec<f64> {
        let per_total: Vec<f64> = self.totals(weights).into_iter().map(f64::recip).collect();
        weights.iter().zip(self.codes()).map(|(weight, &arm)| weight * per_total[usize::from(arm)]).collect()
    }

    /// Kish's effective sample size of each arm.
    pub fn effective_sizes(&self, weights: &[f64]) -> Vec<f64> {
        // From shares, since the squares of the weights themselves can overflow or vanish.
        let shares = self.shares(weights);
        self.weighted_totals(&shares, &shares).into_iter().map(f64::recip).collect()
    }

    /// Each row's value in its own arm's column.
    pub fn own(&self, by_arm: &[impl AsRef<[f64]>]) -> Vec<f64> {
        let mut columns = [&[][..]; MAX_ARMS];
        columns.iter_mut().zip(by_arm).for_each(|(column, values)| *column = values.as_ref());
        self.codes.iter().enumerate().map(|(row, &arm)| columns[usize::from(arm) % MAX_ARMS][row]).collect()
    }

    /// These rows, in this order, repeats included.
    pub fn take(&self, rows: &[u32]) -> Self {
        Self::new(self.labels.clone(), self.treated, gather(&self.codes, rows))
    }
}
