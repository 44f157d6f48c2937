//! How strong a missing confounder must be to remove the effect: the omitted-variable bounds of Chernozhukov, Cinelli,
//! Newey, Sharma and Syrgkanis.
//!
//! One that explains the share `y` of the outcome's remaining variance, and `d` of the weights', biases the estimate by at
//! most `sqrt(outcome_variance × weight_variance × y × d / (1 − d))`.

use crate::estimate::Quantity;
use crate::infer::{Adjusted, Effect};
use crate::numeric::regression::{Family, fit_weighted};
use crate::numeric::summary::weighted_mean;
use crate::numeric::vector::{gather, map_lanes, scattered, times};
use crate::sample::{Observed, Variable};
use crate::weigh::Estimand;
use serde::Serialize;

/// Benchmarks are rough, so they take a sample of a large table, and none of a wide one.
const BENCHMARK_ROWS: usize = 10_000;
const BENCHMARK_COLUMNS: usize = 150;
/// Without it, a few rows would decide a logistic model's weight variance.
const LEAST_CHANCE: f64 = 0.01;

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Bounds {
    /// σ²: the mean squared residual.
    pub outcome_variance: f64,
    /// ν²: the mean square of the estimand's Riesz representer, in its debiased form.
    pub weight_variance: f64,
    /// The share of both that a confounder must explain to remove the effect.
    pub robustness: f64,
    /// The same, to bring the interval's nearer end to no effect.
    pub robustness_of_interval: f64,
}

/// The shares that a confounder would explain if it were as strong as this covariate.
pub struct Benchmark {
    pub label: String,
    pub of_outcome: f64,
    pub of_weights: f64,
}

impl Bounds {
    /// `None` without outcome models, or with several arms.
    pub fn new(adjusted: &Adjusted, effect: Effect) -> Option<Self> {
        let (input, observed) = (&adjusted.input, adjusted.input.observed());
        let Observed { arms, sampling, .. } = observed;
        if !input.method.estimator.needs_outcome_models || arms.count() > 2 {
            return None;
        }
        let residuals = adjusted.outcome(Quantity::Mean).residuals(observed);
        let mut weights = observed.weights_if_seen();
        if let Some(seen) = &input.propensity.seen {
            weights.iter_mut().zip(seen.own()).for_each(|(weight, chance)| *weight /= chance.max(f64::MIN_POSITIVE));
        }
        let outcome_variance = weighted_mean(&times(&residuals, &residuals), &weights);

        let (policy, chances) = (input.method.policy, &*input.propensity.arm);
        let tilt = policy.tilt(chances).unwrap_or_else(|| vec![1.0; residuals.len()]);
        let part = match policy.estimand {
            Estimand::Att => policy.trimmed(chances, arms.indicator(arms.treated).to_vec()),
            _ => tilt.clone(),
        };
        let ratios = policy.trimmed(chances, policy.ratios(chances));
        let square = sampling.mean(&times(&ratios, &ratios));
        let linear = map_lanes([&part, &tilt, chances.of(0), chances.of(1)], |[h, t, p, q]| h * (t / p + t / q));
        let debiased = Some(2.0 * sampling.mean(&linear) - square).filter(|value| value.is_finite() && *value > 0.0);
        let size = sampling.mean(&part);
        let weight_variance = debiased.unwrap_or(square) / (size * size);

        let share = |bias: f64| {
            let squared = bias * bias / (outcome_variance * weight_variance);
            2.0 / (1.0 + (1.0 + 4.0 / squared).sqrt())
        };
        let (robustness, robustness_of_interval) =
            (share(effect.estimate), share(effect.ci[0].max(effect.ci[1].min(0.0))));
        let bounds = Self { outcome_variance, weight_variance, robustness, robustness_of_interval };
        (robustness + robustness_of_interval + outcome_variance + weight_variance + effect.se)
            .is_finite()
            .then_some(bounds)
    }
}

/// From linear and logistic models with and without each of these variables.
pub fn benchmarks(adjusted: &Adjusted, variables: &[&Variable]) -> Vec<Benchmark> {
    let (observed, estimand) = (adjusted.input.observed(), adjusted.input.method.policy.estimand);
    let Observed { arms, covariates, response, sampling } = observed;
    if covariates.columns.len() > BENCHMARK_COLUMNS {
        return Vec::new();
    }
    let count = observed.row_count();
    let row = |index| if count <= BENCHMARK_ROWS { index } else { scattered(index, count) };
    let rows = Vec::from_iter(
        (0..count.min(BENCHMARK_ROWS)).map(row).filter(|&row| response.is_seen(row)).map(|row| row as u32),
    );
    let columns = Vec::from_iter(covariates.slices().into_iter().map(|column| gather(column, &rows)));
    let outcome = adjusted.outcome(Quantity::Mean);
    let [treated, outcome, weights] =
        [arms.indicator(arms.treated), &outcome.values[..], &sampling.weights()[..]].map(|all| gather(all, &rows));
    let variances = |left_out: Option<&Variable>| {
        let is_kept = |at: usize| left_out.is_none_or(|own| !own.columns.contains(&at) && own.gaps != Some(at));
        let mut kept = Vec::from_iter((0..columns.len()).filter(|&at| is_kept(at)).map(|at| &columns[at][..]));
        let chances =
            fit_weighted(Family::Binary, &kept, &treated, None, Some(&weights)).probabilities(&kept, rows.len());
        let square = |&p: &f64| match (estimand, p.clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE)) {
            (Estimand::Ate, p) => 1.0 / (p * (1.0 - p)),
            (Estimand::Att, p) => p / (1.0 - p),
            (Estimand::Ato, p) => p * (1.0 - p),
        };
        let of_weights = weighted_mean(&Vec::from_iter(chances.iter().map(square)), &weights);
        kept.push(&treated);
        let fitted = fit_weighted(Family::Continuous, &kept, &outcome, None, Some(&weights)).values(&kept, rows.len());
        let of_outcome = weighted_mean(&map_lanes([&outcome, &fitted], |[y, m]| (y - m) * (y - m)), &weights);
        [of_outcome, if estimand == Estimand::Ato { of_weights.recip() } else { of_weights }]
    };
    let long = variances(None);
    let benchmark = |variable: &&Variable| {
        let short = variances(Some(variable));
        let [of_outcome, of_weights] =
            [short[0] / long[0], long[1] / short[1]].map(|ratio| (ratio - 1.0).clamp(0.0, 1.0));
        (of_outcome + of_weights).is_finite().then(|| Benchmark {
            label: variable.label.clone(),
            of_outcome,
            of_weights,
        })
    };
    variables.iter().filter_map(benchmark).collect()
}
