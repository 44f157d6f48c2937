//! One uniform covariate, a 0/1 outcome whose effect varies with it, and a predictor of that effect.

use super::{Simulated, Truth};
use crate::numeric::math::{exp, expit, expit_all};
use crate::numeric::random::Seed;
use crate::numeric::vector::{add_scaled, choose, map_lanes};
use crate::sample::{Covariates, ModelColumn, Observed};
use std::rc::Rc;

/// How far the linear effect and the step rise. Any more would take a risk past 1.
const RISE: f64 = 0.25;

/// How the true effect depends on the covariate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Shape {
    Demo,
    None,
    Linear,
    Step,
}

impl Shape {
    pub fn effects(self, covariate: &[f64]) -> Vec<f64> {
        let [control, treated] = self.risks(covariate);
        treated.iter().zip(control).map(|(mu1, mu0)| mu1 - mu0).collect()
    }

    /// The chance of the outcome under control and under treatment.
    fn risks(self, covariate: &[f64]) -> [Vec<f64>; 2] {
        let control = logistic_curve(covariate, 0.0, 1.0);
        let raised =
            |share: fn(f64) -> f64| control.iter().zip(covariate).map(|(mu0, &w)| mu0 + RISE * share(w)).collect();
        let treated = match self {
            Self::Demo => logistic_curve(covariate, 1.0, 2.0),
            Self::None => control.clone(),
            Self::Linear => raised(|w| (1.0 + w) / 2.0),
            Self::Step => raised(|w| f64::from(w > 0.0)),
        };
        [control, treated]
    }
}

/// A sample, with its true outcome models.
#[derive(Clone, Debug)]
pub struct EffectSample {
    pub simulated: Simulated,
    pub outcome_models: [Vec<f64>; 2],
    seed: Seed,
}

/// A longer sample starts with the rows of a shorter one, and every shape uses the same draws.
pub fn generate(row_count: usize, shape: Shape, seed: Seed) -> EffectSample {
    let mut draws = seed.stream("covariate");
    let covariate: Vec<f64> = (0..row_count).map(|_| 2.0 * draws.uniform() - 1.0).collect();
    let propensity = logistic_curve(&covariate, 0.0, 0.5);
    let treatment = seed.stream("treatment").bernoullis(&propensity);
    let risks = shape.risks(&covariate);
    let own_risks = map_lanes([&treatment, &risks[0], &risks[1]], |[a, mu0, mu1]| choose(a, [mu0, mu1]));
    let outcome = seed.stream("outcome").bernoullis(&own_risks);

    let effects = risks[1].iter().zip(&risks[0]).map(|(mu1, mu0)| mu1 - mu0).collect();
    let covariates = Covariates::of_numbers(vec![ModelColumn::new("W", covariate)]);
    let observed = Rc::new(Observed::simple(&treatment, outcome, covariates));
    EffectSample {
        simulated: Simulated { observed, truth: Truth { propensity: Some(propensity), effects } },
        outcome_models: risks,
        seed,
    }
}

impl EffectSample {
    pub fn covariate(&self) -> &[f64] {
        &self.simulated.observed.covariates.columns[0].values
    }

    pub fn predictions(&self, predictor: Predictor) -> Vec<f64> {
        let mut predictions = predictor.curve(self.covariate());
        if predictor.noise != 0.0 {
            let draws = self.seed.stream("predictor noise").normals(predictions.len(), 1.0);
            add_scaled(&mut predictions, predictor.noise, &draws);
        }
        predictions
    }
}

/// Changes to the predictor `expit(1 + W) - 0.45`.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Predictor {
    pub shift: f64,
    /// Stretches it about its value at `W = 0`. Zero makes it constant, and less turns it backwards.
    pub scale: f64,
    /// Bows it up or down between its two ends, keeping the order of the rows.
    pub bend: f64,
    /// The standard deviation of an error that has nothing to do with the row.
    pub noise: f64,
}

impl Predictor {
    pub const DEMO: Self = Self { shift: 0.0, scale: 1.0, bend: 0.0, noise: 0.0 };

    /// The prediction before noise.
    pub fn curve(self, covariate: &[f64]) -> Vec<f64> {
        let [low, middle, high] = [0.0, 1.0, 2.0].map(expit);
        let odds = exp(self.bend);
        let mut values = logistic_curve(covariate, 1.0, 1.0);
        for value in &mut values {
            let share = (*value - low) / (high - low);
            let bent = low + (high - low) * odds * share / (odds * share + 1.0 - share);
            *value = self.shift + (middle - 0.45) + self.scale * (bent - middle);
        }
        values
    }
}

fn logistic_curve(covariate: &[f64], intercept: f64, slope: f64) -> Vec<f64> {
    let mut values: Vec<f64> = covariate.iter().map(|w| intercept + slope * w).collect();
    expit_all(&mut values);
    values
}
