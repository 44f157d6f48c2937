//! What readings of effects say about the predictions beside them.

mod line;
pub mod subgroups;
pub mod targeting;

pub use line::Blp;

use super::Effect;
use crate::calibrate::effect::Readings;
use crate::numeric::vector::{dot, map_lanes, sum};
use std::ops::Range;

/// The mean effect of the rows at these ranks, and their influence values.
fn linearised_mean(readings: &Readings, ranks: Range<usize>) -> (f64, Vec<f64>) {
    let (effects, weights) = (&readings.effects[ranks.clone()], &readings.weights()[ranks]);
    let per_weight = sum(weights).recip();
    let mean = dot(effects, weights) * per_weight;
    (mean, map_lanes([effects, weights], |[y, w]| w * per_weight * (y - mean)))
}

pub fn mean_effect(readings: &Readings, ranks: Range<usize>) -> Effect {
    let (mean, influence) = linearised_mean(readings, ranks.clone());
    Effect::of_influence(mean, &readings.sampling, ranks.start, &influence, 1)
}
