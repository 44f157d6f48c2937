//! What the doubly robust estimate does besides, with the refitted outcome models of the `auto` learner.

use super::modelled::Refitted;
use super::{Input, Outcome, Step};
use crate::numeric::vector::{dot, sum, times};
use crate::weigh::{Linearised, Origin, Weighting};
use std::borrow::Cow;

/// A weight is at most its arm's mean weight times this times the root of its rows, but never held below twice the mean.
/// The limit grows with the sample, so in the end it binds no row.
const LIMIT_PER_ROOT: f64 = 0.2;
const LEAST_LIMIT: f64 = 2.0;

pub const LIMITING: [Step; 2] = [
    ("limit", "max(0.2 * sum(a * (w > 0)) ** 0.5, 2) * sum(a * w) / sum(a * s * (w > 0))"),
    ("w", "where((a == 1) & (w > s * limit), s * limit, w)"),
];

pub const INFLUENCE: [Step; 2] = [
    ("weighted", "column(\"balanced_share_{arm}\") * column(\"held_out_residual\")"),
    ("other", "sum(weighted - a * w / sum(a * w) * column(\"held_out_residual\")) ** 2"),
];

/// Supplied scores may know what no covariate shows, so only learned ones give way to the refit.
pub fn limits_weights(input: &Input) -> bool {
    let is_learned = matches!(input.propensity.arm.origin, Origin::Learned);
    is_learned && input.method.estimator.needs_outcome_models && input.modelled.is_refitted()
}

/// The weights of the residuals. The largest learned weights are mostly noise, and the refit restores the balance that
/// limiting them costs. Sampling weights are not limited.
pub fn limited<'a>(input: &Input, weights: &'a [f64]) -> Cow<'a, [f64]> {
    if !limits_weights(input) {
        return Cow::Borrowed(weights);
    }
    let (arms, sampled) = (input.arms(), input.observed().sampling.weights());
    let counted: Vec<f64> = weights.iter().map(|&weight| f64::from(weight > 0.0)).collect();
    let (counts, totals, sizes) =
        (arms.totals(&counted), arms.totals(weights), arms.weighted_totals(&counted, sampled));
    let limit = |arm: usize| (LIMIT_PER_ROOT * counts[arm].sqrt()).max(LEAST_LIMIT) * totals[arm] / sizes[arm];
    let limits: Vec<f64> = arms.all().map(limit).collect();
    weights.iter().enumerate().map(|(row, weight)| weight.min(sampled[row] * limits[arms.of(row)])).collect()
}

/// For each arm: each row's share of that arm's weights, and the share once the refit has balanced its terms.
fn shares(input: &Input, weighting: &Weighting, refitted: &Refitted) -> impl Iterator<Item = [Vec<f64>; 2]> {
    let (arms, size) = (input.arms(), sum(&weighting.population));
    let all = arms.shares(&limited(input, &weighting.weights));
    let population: Vec<f64> = weighting.population.iter().map(|part| part / size).collect();
    arms.all().map(move |arm| {
        let own = times(arms.indicator(arm), &all);
        let balanced = refitted.refit.tilted(arm, own.clone(), &population);
        [own, balanced]
    })
}

/// An arm's mean is the sum of the held-out residuals times their balanced shares, and so those are its influence.
pub fn linearise(input: &Input, weighting: &Weighting, refitted: &Refitted, parts: &mut [Linearised]) {
    for (part, [own, balanced]) in parts.iter_mut().zip(shares(input, weighting, refitted)) {
        part.weighted = times(&balanced, &refitted.held_out);
        let moved = sum(&part.weighted) - dot(&own, &refitted.held_out);
        // What the refit could not see is taken to be as large as what it did.
        part.other_variance = moved * moved;
    }
}

/// What [`INFLUENCE`] reads.
pub fn columns(input: &Input, weighting: &Weighting, outcome: &Outcome) -> Vec<(String, Vec<f64>)> {
    let Some(refitted) = &outcome.refitted else { return Vec::new() };
    let named = |(arm, [_, balanced]): (usize, [Vec<f64>; 2])| (format!("balanced_share_{arm}"), balanced);
    let residuals = ("held_out_residual".into(), refitted.held_out.clone());
    shares(input, weighting, refitted).enumerate().map(named).chain([residuals]).collect()
}
