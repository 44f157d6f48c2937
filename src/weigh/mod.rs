//! From chances to weights. A weight has three factors: sampling, treatment and being observed.

mod chances;
mod policy;
mod tilting;

pub use chances::{Chances, Origin};
pub use policy::{Estimand, WeightPolicy};

use crate::calibrate::propensity::Calibrator;
use crate::notice::Notice;
use crate::numeric::vector::times;
use crate::sample::Observed;
use std::rc::Rc;

/// The fitted factors of a weight.
#[derive(Clone)]
pub struct Propensity {
    pub arm: Rc<Chances>,
    /// Where outcomes were lost.
    pub seen: Option<Rc<Chances>>,
}

/// What each row counts for. Matching and strata imply weights too, which is how their balance is measured.
#[derive(Clone, Debug, Default)]
pub struct Weighting {
    pub weights: Vec<f64>,
    /// How much each row belongs to the population whose effect is averaged.
    pub population: Rc<Vec<f64>>,
    /// Whether that is the estimand's function of the scores, and so moves with them.
    pub population_follows_scores: bool,
    pub capped_rows: Vec<u32>,
    pub notice: Option<Notice>,
}

/// The derivatives of an estimate with respect to the logarithm of each row's weight, and of its part in the population.
/// With known chances, their sum is the row's influence.
#[derive(Clone, Debug, Default)]
pub struct Linearised {
    pub weighted: Vec<f64>,
    /// Empty where there is none.
    pub population: Vec<f64>,
    /// Variance that no row's value stands for, and that no other arm shares.
    pub other_variance: f64,
}

impl Propensity {
    pub fn new(arm: Chances) -> Self {
        Self { arm: Rc::new(arm), seen: None }
    }

    pub fn calibrated(&self, calibrator: &Calibrator, observed: &Observed, estimand: Estimand) -> Self {
        let arm = Rc::new(Chances::calibrated(&self.arm, calibrator));
        let arm = if calibrator.tilts { tilting::of_arms(&arm, observed, estimand) } else { arm };
        Self { arm, seen: self.calibrated_seen(calibrator, observed) }
    }

    pub fn calibrated_seen(&self, calibrator: &Calibrator, observed: &Observed) -> Option<Rc<Chances>> {
        let seen = Rc::new(Chances::calibrated(self.seen.as_ref()?, calibrator));
        Some(if calibrator.tilts { tilting::of_being_seen(&seen, observed) } else { seen })
    }

    /// Multiplies in the sampling weights, and divides by the chance of being observed.
    pub fn complete(&self, observed: &Observed, mut weights: Vec<f64>) -> Vec<f64> {
        if let Some(sampled) = observed.sampling.unequal_weights() {
            weights.iter_mut().zip(sampled.iter()).for_each(|(weight, factor)| *weight *= factor);
        }
        if let Some(seen) = &self.seen {
            for (row, (weight, chance)) in weights.iter_mut().zip(seen.of(1)).enumerate() {
                *weight = if observed.response.is_seen(row) && *weight != 0.0 { *weight / chance } else { 0.0 };
            }
        }
        weights
    }

    pub fn inverse_weights(&self, observed: &Observed, policy: &WeightPolicy) -> Weighting {
        let (weights, capped_rows) = policy.weights(&self.arm);
        let sampled = observed.sampling.weights();
        let population = policy.tilt(&self.arm).map_or_else(|| sampled.clone(), |tilt| Rc::new(times(&tilt, sampled)));
        let weights = self.complete(observed, weights);
        Weighting { weights, population, population_follows_scores: true, capped_rows, notice: None }
    }

    /// Adds to the influence of an estimate from [`Self::inverse_weights`] what the rows contribute through the fits.
    pub fn allow_for_fits(
        &self,
        influence: &mut [f64],
        parts: &Linearised,
        weighting: &Weighting,
        policy: &WeightPolicy,
    ) {
        if self.arm.is_fitted() {
            self.arm.allow_for_fits(influence, policy.sensitivities(&self.arm, parts, weighting));
        }
        if let Some(seen) = self.seen.as_ref().filter(|seen| seen.is_fitted()) {
            let slope = |(&part, chance): (&f64, &f64)| if part == 0.0 { 0.0 } else { -part / chance };
            seen.allow_for_fits(influence, vec![parts.weighted.iter().zip(seen.of(1)).map(slope).collect()]);
        }
    }
}

impl Weighting {
    /// For the rows in which `group` is 1.
    pub fn within(&self, group: &[f64]) -> Self {
        let keep = |values: &[f64]| {
            values.iter().zip(group).map(|(&value, &is_in)| if is_in == 1.0 { value } else { 0.0 }).collect()
        };
        Self {
            weights: keep(&self.weights),
            population: Rc::new(keep(&self.population)),
            capped_rows: self.capped_rows.clone(),
            notice: None,
            ..*self
        }
    }
}
