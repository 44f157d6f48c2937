//! Single numbers that say how good a score is. Rows count by their sampling weights.

use crate::calibrate::propensity::{Scores, Target};
use crate::numeric::math::ln_lanes;
use crate::numeric::smoother;
use crate::numeric::vector::{sum, sum_lanes, sums_lanes};

/// The integrated calibration index: the mean distance between a score and the smoothed share treated at it.
pub fn ici(scores: &Scores, target: Target) -> f64 {
    let (ascending, [values, weights]) = (scores.ascending(), target.by_rank(scores));
    smoother::fit(&ascending, &values, &weights).mean_distance_from_diagonal(&ascending, &weights)
}

pub fn brier(scores: &Scores, Target { values, sampling }: Target) -> f64 {
    let [errors, total] =
        sums_lanes([&scores.values, values, sampling.weights()], |[p, a, w]| [w * (p - a) * (p - a), w]);
    errors / total
}

/// Infinite if a row had no chance of its own arm.
pub fn log_loss(scores: &Scores, Target { values, sampling }: Target) -> f64 {
    -sum_lanes([&scores.values, values, sampling.weights()], |[p, a, w]| w * ln_lanes((1.0 - a - p).abs()))
        / sum(sampling.weights())
}

/// How well the scores rank treated rows above controls.
pub struct Separation {
    /// The chance that a treated row outscores a control, with ties counting half.
    pub auc: f64,
    /// The Mann-Whitney statistic, corrected for ties.
    pub z: f64,
}

pub fn separation(scores: &Scores, target: Target) -> Separation {
    let [values, weights] = target.by_rank(scores);
    let (mut rows, mut controls, mut wins, mut tie_term) = (values.iter().zip(weights.iter()), 0.0, 0.0, 0.0);
    for tie in scores.ascending().chunk_by(|left, right| left == right) {
        let (size, treated) =
            rows.by_ref().take(tie.len()).fold((0.0, 0.0), |(size, treated), (a, w)| (size + w, treated + a * w));
        wins += treated * (controls + (size - treated) / 2.0);
        controls += size - treated;
        tie_term += size * size * size - size;
    }
    let rows = sum(&weights);
    let pairs = (rows - controls) * controls;
    let variance = pairs / 12.0 * (rows + 1.0 - tie_term / (rows * (rows - 1.0)));
    Separation { auc: wins / pairs, z: if variance > 0.0 { (wins - pairs / 2.0) / variance.sqrt() } else { 0.0 } }
}
