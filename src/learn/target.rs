//! A model's target, on the scale that the learners see.

use super::fitting::Model;
use crate::numeric::regression::Family;
use crate::numeric::summary::{extent, mean, variance};
use crate::sample::Observed;

/// A continuous target is standardised, so that no learner's result depends on its units.
pub(super) struct Target {
    pub family: Family,
    pub values: Vec<f64>,
    centre: f64,
    scale: f64,
}

impl Target {
    pub fn new(observed: &Observed, model: &Model) -> Self {
        let (family, values) = match model {
            Model::Propensity => (Family::Binary, &observed.treatment),
            Model::Outcome => (observed.outcome_family(), &observed.outcome),
            Model::Effect(pseudo_outcomes) => (Family::Continuous, &**pseudo_outcomes),
        };
        if family == Family::Binary {
            return Self { family, values: values.clone(), centre: 0.0, scale: 1.0 };
        }
        let (low, high) = extent(values);
        if low == high {
            return Self { family, values: vec![0.0; values.len()], centre: low, scale: 1.0 };
        }
        // Dividing by the range first keeps the squares of huge and tiny values representable.
        let centre = mean(values);
        let mut values: Vec<f64> = values.iter().map(|value| (value - centre) / (high - low)).collect();
        let sd = variance(&values).sqrt();
        values.iter_mut().for_each(|value| *value /= sd);
        Self { family, values, centre, scale: sd * (high - low) }
    }

    /// Brings predictions back to the target's own units.
    pub fn restore(&self, predictions: &mut [f64]) {
        predictions.iter_mut().for_each(|value| *value = self.centre + self.scale * *value);
    }
}
