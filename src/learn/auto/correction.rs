//! Puts back what shrinkage took from the outcome models.
//!
//! The best predictions shrink many small effects, such as those of 200 hospitals, and so do the best propensities.
//! The two errors then point the same way, which biases even a doubly robust estimate. Least squares does not shrink.

use crate::numeric::regression::{self, Family};
use crate::numeric::vector::{choose, map_lanes};
use crate::sample::Observed;

/// With fewer, least squares would add more noise than it takes away bias.
const LEAST_ROWS_PER_TERM: usize = 4;

/// Adds a regression of the residuals on the covariates and the treatment, over all rows. Returns its terms per row.
pub fn correct(models: &mut [Vec<f64>; 2], observed: &Observed) -> f64 {
    let (covariates, row_count) = (observed.covariates.slices(), observed.row_count());
    let terms = covariates.len() + 2;
    if terms * LEAST_ROWS_PER_TERM > row_count {
        return 0.0;
    }
    let columns = [&observed.treatment[..], &observed.outcome, &models[0], &models[1]];
    let residuals = map_lanes(columns, |[a, y, mu0, mu1]| y - choose(a, [mu0, mu1]));
    let line = regression::fit(Family::Continuous, &[&covariates[..], &columns[..1]].concat(), &residuals, None);
    let shared = line.values(&covariates, row_count);
    for (model, arm) in models.iter_mut().zip([0.0, 1.0]) {
        let own = line.slopes[terms - 2] * (arm - line.centres[terms - 2]);
        model.iter_mut().zip(&shared).for_each(|(value, part)| *value += part + own);
    }
    terms as f64 / row_count as f64
}
