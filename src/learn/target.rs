//! A model's target, on the scale that the learners see.

use super::model::{Goal, Model};
use crate::numeric::regression::Family;
use crate::numeric::summary::{extent, mean, variance};
use crate::numeric::vector::gather;

/// A continuous target is standardised, so that no learner's result depends on its units.
pub(super) struct Target {
    pub family: Family,
    /// One, or an indicator for each of several arms.
    pub columns: Vec<Vec<f64>>,
    centre: f64,
    scale: f64,
}

impl Target {
    pub fn new(model: &Model) -> Self {
        let binary = |columns| Self { family: Family::Binary, columns, centre: 0.0, scale: 1.0 };
        match &model.goal {
            Goal::Arm => binary(model.arms.scored().map(|arm| model.arms.indicator(arm).to_vec()).collect()),
            Goal::Mean(Family::Binary, values) | Goal::MeanByArm(Family::Binary, values) => {
                binary(vec![values.to_vec()])
            }
            Goal::Mean(_, values) | Goal::MeanByArm(_, values) => {
                Self::standardised(values, &Vec::from_iter((0..values.len() as u32).filter(|&row| model.counts(row))))
            }
        }
    }

    fn standardised(values: &[f64], counted: &[u32]) -> Self {
        let (family, known) = (Family::Continuous, gather(values, counted));
        let (low, high) = extent(&known);
        if low == high {
            return Self { family, columns: vec![vec![0.0; values.len()]], centre: low, scale: 1.0 };
        }
        // Dividing by the range first keeps the squares of huge and tiny values representable.
        let centre = mean(&known);
        let mut values: Vec<f64> = values.iter().map(|value| (value - centre) / (high - low)).collect();
        let sd = variance(&gather(&values, counted)).sqrt();
        values.iter_mut().for_each(|value| *value /= sd);
        Self { family, columns: vec![values], centre, scale: sd * (high - low) }
    }

    /// Brings predictions back to the target's own units. The chances of several arms then add up to 1.
    pub fn restore(&self, predictions: &mut [Vec<f64>]) {
        predictions.iter_mut().flatten().for_each(|value| *value = self.centre + self.scale * *value);
        for row in (0..predictions[0].len()).filter(|_| self.columns.len() > 1) {
            let total: f64 = predictions.iter().map(|column| column[row]).sum();
            predictions.iter_mut().for_each(|column| column[row] /= total.max(f64::MIN_POSITIVE));
        }
    }
}
