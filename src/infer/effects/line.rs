//! The best linear predictor's slope, and the test of heterogeneity that comes with it.

use crate::calibrate::effect::Readings;
use crate::infer::Effect;
use crate::numeric::distribution::student_tail;
use crate::numeric::summary::weighted_variance;
use crate::numeric::vector::{map_lanes, sum_lanes};
use serde::{Deserialize, Serialize};

/// The level of the one-sided tests.
const LEVEL: f64 = 0.05;
/// The relative precision of a least-squares fit. A slope that explains less is no evidence, however exact the data.
const PRECISION: f64 = 1e-10;

/// A constant prediction has no slope, and its intercept is the mean effect.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Blp {
    pub intercept: f64,
    pub slope: Option<f64>,
    /// Robust to unequal variances (HC1), and to clusters.
    pub slope_se: Option<f64>,
    pub slope_ci: Option<[f64; 2]>,
    /// One-sided: small where effects rise with the prediction.
    pub p_value: Option<f64>,
}

impl Blp {
    pub fn fit(readings: &Readings) -> Self {
        let Some(line) = readings.line() else {
            return Self {
                intercept: readings.mean_effect(),
                slope: None,
                slope_se: None,
                slope_ci: None,
                p_value: None,
            };
        };
        let (x, weights, sampling, slope) =
            (&readings.predictions[..], readings.weights(), &readings.sampling, line.slopes[0]);
        let (centre, sd) = (sampling.mean(x), weighted_variance(x, weights).sqrt());
        let unit = |x| (x - centre) * sd.recip();
        let per_square = (sd * sum_lanes([x, weights], |[x, w]| w * unit(x) * unit(x))).recip();
        let influence = map_lanes([x, &readings.effects, weights], |[x, y, w]| {
            w * unit(x) * per_square * (y - line.level - (x - line.centres[0]) * slope)
        });
        let effect = (x.len() > 2).then(|| Effect::of_influence(slope, sampling, 0, &influence, 2));
        let rounding = (PRECISION * line.level.abs() / sd).max(f64::MIN_POSITIVE);
        Self {
            intercept: line.intercept(),
            slope: Some(slope),
            slope_se: effect.map(|effect| effect.se),
            slope_ci: effect.map(|effect| effect.ci),
            p_value: effect.map(|effect| student_tail(slope / effect.se.max(rounding), sampling.freedom())),
        }
    }

    pub fn finds_heterogeneity(&self) -> bool {
        self.p_value.is_some_and(|p| p < LEVEL)
    }

    /// Whether effects clearly fall as the prediction rises.
    pub fn runs_backwards(&self) -> bool {
        self.p_value.is_some_and(|p| p > 1.0 - LEVEL / 2.0)
    }
}
