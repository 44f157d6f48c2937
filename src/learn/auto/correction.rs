//! Puts back what shrinkage took from the outcome models.
//!
//! The best predictions shrink many small effects, such as those of 200 hospitals, and so do the best propensities.
//! The two errors then point the same way, which biases even a doubly robust estimate. Least squares does not shrink.

use super::linear::arm_shift;
use crate::numeric::regression::{self, Family};
use crate::sample::Observed;

/// With fewer, least squares would add more noise than it takes away bias.
const LEAST_ROWS_PER_TERM: usize = 4;

/// Adds to each arm's model a regression of the residuals on the covariates and the arms, over all rows that have an
/// outcome. Returns its terms per row.
pub fn correct(models: &mut [Vec<f64>], outcome: &[f64], observed: &Observed) -> f64 {
    let Observed { arms, covariates, response, sampling } = observed;
    let (covariates, row_count) = (covariates.slices(), observed.row_count());
    let rows: Vec<u32> = (0..row_count as u32).filter(|&row| response.is_seen(row as usize)).collect();
    let terms = covariates.len() + arms.count();
    if terms * LEAST_ROWS_PER_TERM > rows.len() {
        return 0.0;
    }
    let residuals: Vec<f64> = outcome.iter().zip(arms.own(models)).map(|(y, fitted)| y - fitted).collect();
    let columns: Vec<&[f64]> = covariates.iter().copied().chain(arms.dummies().iter().map(|own| &own[..])).collect();
    let weights = sampling.unequal_weights().map(|weights| &weights[..]);
    let line = regression::fit_weighted(Family::Continuous, &columns, &residuals, Some(&rows), weights);
    let shared = line.values(&covariates, row_count);
    let (low, high) = response.mean_range();
    for (arm, model) in models.iter_mut().enumerate() {
        let own = arm_shift(&line, covariates.len(), arm);
        model.iter_mut().zip(&shared).for_each(|(value, part)| *value = (*value + (part + own)).clamp(low, high));
    }
    terms as f64 / rows.len() as f64
}
