//! A monotone linear spline that chooses its own smoothness.
//!
//! The spline is described by its rise over each interval. The least-squares rises are shrunk under each of many
//! priors (a line, curves, a jump), and the results are averaged by marginal likelihood and made increasing.

mod prior;
mod ramps;

use super::{Calibrator, Map, Readings};
use crate::numeric::isotonic;
use ramps::Ramps;

pub const SMOOTH: Calibrator = Calibrator { name: "smooth", label: "Smooth", fit };

fn fit(readings: &Readings) -> Map {
    let Some(ramps) = Ramps::new(readings) else { return Map::constant(readings.mean_effect()) };
    let curve = ramps.curve(&prior::average_rises(&ramps));
    if curve.corners.is_sorted_by_key(|&[_, effect]| effect) {
        return curve;
    }
    let steps = isotonic::fit(&readings.predictions, &curve.apply(&readings.predictions), readings.weights());
    let increasing = Map { corners: curve.corners.iter().map(|&[x, _]| [x, isotonic::value_at(&steps, x)]).collect() };
    // Reading the steps at the knots alone moves the mean a little, and a calibrated effect must keep it.
    let drift = readings.sampling.mean(&increasing.apply(&readings.predictions)) - readings.mean_effect();
    Map { corners: increasing.corners.iter().map(|&[x, y]| [x, y - drift]).collect() }
}
