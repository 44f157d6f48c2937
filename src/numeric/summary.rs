//! Means, spreads and quantiles. Each is NaN where there are too few values.

use super::vector::{dot, sum, sum_lanes};
use wide::f64x2;

pub fn mean(values: &[f64]) -> f64 {
    sum(values) / values.len() as f64
}

/// With the divisor n - 1.
pub fn variance(values: &[f64]) -> f64 {
    let centre = mean(values);
    sum_lanes([values], |[x]| (x - centre) * (x - centre)) / values.len().saturating_sub(1) as f64
}

pub fn standard_error_of_mean(values: &[f64]) -> f64 {
    (variance(values) / values.len() as f64).sqrt()
}

pub fn mean_squared_difference(left: &[f64], right: &[f64]) -> f64 {
    sum_lanes([left, right], |[x, y]| (x - y) * (x - y)) / left.len() as f64
}

/// The least and the greatest value; `(inf, -inf)` if there is none.
pub fn extent(values: &[f64]) -> (f64, f64) {
    let (pairs, rest) = values.as_chunks::<2>();
    let (mut low, mut high) = (f64x2::splat(f64::INFINITY), f64x2::splat(f64::NEG_INFINITY));
    for lanes in pairs.iter().map(|&pair| f64x2::from_array(pair)).chain(rest.iter().map(|&x| f64x2::splat(x))) {
        (low, high) = (low.fast_min(lanes), high.fast_max(lanes));
    }
    let (low, high) = (low.to_array(), high.to_array());
    (low[0].min(low[1]), high[0].max(high[1]))
}

pub fn is_binary(values: &[f64]) -> bool {
    values.iter().all(|&value| value == 0.0 || value == 1.0)
}

/// The quantile of ascending values, interpolated as R and numpy do by default.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let position = share * last as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    if below == above { below } else { below + (above - below) * position.fract() }
}

pub fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values
}

pub fn weighted_mean(values: &[f64], weights: &[f64]) -> f64 {
    dot(values, weights) / sum(weights)
}

/// `Σ w (x - m)² / (1 - Σ w²)` with `Σ w = 1`, which equal weights make the usual one.
pub fn weighted_variance(values: &[f64], weights: &[f64]) -> f64 {
    let (centre, total) = (weighted_mean(values, weights), sum(weights));
    sum_lanes([values, weights], |[x, w]| w * (x - centre) * (x - centre)) / (total - dot(weights, weights) / total)
}
