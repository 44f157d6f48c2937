//! The best linear predictor.

use super::{Calibrator, Map, Readings};
use crate::numeric::regression::{self, Family, Linear};

pub const BLP: Calibrator = Calibrator {
    name: "blp",
    label: "BLP",
    fit: |readings| {
        let Some(line) = readings.line() else { return Map::constant(readings.mean_effect()) };
        let (ends, values) = (readings.ends(), line.values(&[&readings.ends()], 2));
        Map { corners: vec![[ends[0], values[0]], [ends[1], values[1]]] }
    },
};

impl Readings {
    /// By least squares. A constant prediction has none.
    pub fn line(&self) -> Option<Linear> {
        let weights = self.sampling.unequal_weights().map(|weights| &weights[..]);
        let fit = || regression::fit_weighted(Family::Continuous, &[&self.predictions], &self.effects, None, weights);
        (!self.is_constant()).then(fit)
    }
}
