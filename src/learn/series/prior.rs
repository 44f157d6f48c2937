//! How large the coefficients of one kind of term tend to be, learned from the terms themselves.
//!
//! The prior is a mixture of centred normals, as in Stephens's adaptive shrinkage (2017). It leaves a few large
//! coefficients alone and zeroes the rest, or shrinks many small ones evenly, whichever the data call for.

use crate::numeric::math::exp;
use std::array::from_fn;

/// The normals' variances, in units of a typical coefficient's sampling variance.
const VARIANCES: [f64; 7] = [0.0, 1.0, 4.0, 16.0, 100.0, 2000.0, 200_000.0];
/// What is believed before any term is seen, and counts for as many terms as it sums to.
const SPARSE: Shares = [1.0, 0.2, 0.2, 0.2, 0.2, 0.1, 0.05];
const WIDE: Shares = [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0];
const REFITS: usize = 8;

type Shares = [f64; VARIANCES.len()];

/// What the rows say of one coefficient, in those units.
#[derive(Clone, Copy)]
pub struct Reading {
    estimate: f64,
    pub variance: f64,
    /// Under each normal, up to a factor.
    likelihoods: Shares,
}

impl Reading {
    pub fn new(estimate: f64, variance: f64) -> Self {
        let surprise = |prior: f64| 0.5 * estimate * estimate / (prior + variance);
        let least = surprise(VARIANCES[VARIANCES.len() - 1]);
        let likelihoods = VARIANCES.map(|prior| exp(least - surprise(prior)) / (prior + variance).sqrt());
        Self { estimate, variance, likelihoods }
    }
}

pub struct Prior {
    belief: Shares,
    shares: Shares,
}

impl Prior {
    pub fn sparse() -> Self {
        Self { belief: SPARSE, shares: SPARSE }
    }

    pub fn wide() -> Self {
        Self { belief: WIDE, shares: WIDE }
    }

    fn chances(&self, reading: &Reading) -> Shares {
        let joint: Shares = from_fn(|k| self.shares[k] * reading.likelihoods[k]);
        let scale = joint.iter().sum::<f64>().recip();
        joint.map(|part| part * scale)
    }

    /// A few steps of the EM algorithm.
    pub fn refit(&mut self, readings: &[Reading]) {
        for _ in 0..REFITS {
            let add = |totals: Shares, chances: Shares| from_fn(|k| totals[k] + chances[k]);
            self.shares = readings.iter().map(|reading| self.chances(reading)).fold(self.belief, add);
        }
    }

    /// The posterior means of the coefficient and of its square.
    pub fn moments(&self, reading: &Reading) -> (f64, f64) {
        self.chances(reading).iter().zip(VARIANCES).fold((0.0, 0.0), |(first, second), (chance, prior)| {
            let kept = prior / (prior + reading.variance);
            let centre = kept * reading.estimate;
            (first + chance * centre, second + chance * (centre * centre + kept * reading.variance))
        })
    }
}
