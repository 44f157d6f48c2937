//! How well predicted effects are calibrated, judged without the truth, and who the rows of a subgroup are.

use super::moments::ArmShares;
use crate::calibrate::effect::{Calibrator, Readings};
use crate::infer::effects::mean_effect;
use crate::numeric::rank::sort_by_number;
use crate::numeric::summary::{quantile, weighted_mean};
use crate::numeric::vector::{sum, times};
use crate::sample::{Arms, Observed};
use serde::{Deserialize, Serialize};
use std::ops::Range;

const BINS: usize = 10;
const MOST_TRAITS: usize = 3;
/// A smaller difference, in standard deviations, hardly tells a subgroup from the rest.
const LEAST_DIFFERENCE: f64 = 0.25;

/// Rows with similar predictions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bin {
    pub n: usize,
    /// Their mean prediction.
    pub prediction: f64,
    /// Their mean pseudo-outcome.
    pub estimate: f64,
    pub ci: [f64; 2],
}

/// Effects are held within `range`.
pub fn bins(readings: &Readings, range: (f64, f64)) -> Vec<Bin> {
    let bin = |ranks: Range<usize>| {
        let prediction = weighted_mean(&readings.predictions[ranks.clone()], &readings.weights()[ranks.clone()]);
        let effect = mean_effect(readings, ranks.clone()).within(range);
        Bin { n: ranks.len(), prediction, estimate: effect.estimate, ci: effect.ci }
    };
    quantile_bins(readings).into_iter().map(bin).collect()
}

/// An estimate of the mean squared gap between a prediction and the mean effect of the rows that get it.
///
/// One factor of the square leaves the row's unit out, so noise does not inflate it, and it can be negative.
pub fn calibration_error(readings: &Readings) -> f64 {
    let Readings { predictions, effects, sampling } = readings;
    let total = |ranks: Range<usize>| {
        let weights = &readings.weights()[ranks.clone()];
        let weighted = times(&effects[ranks.clone()], weights);
        let [own_weights, own_effects] = [weights, &weighted].map(|values| sampling.unit_totals(ranks.start, values));
        let (all_weights, all_effects) = (sum(weights), sum(&weighted));
        let term = |(at, rank): (usize, usize)| {
            let unit = sampling.units().map_or(at, |units| units.of_row[rank] as usize);
            let (x, rest) = (predictions[rank], all_weights - own_weights[unit]);
            if rest > 1e-9 * all_weights {
                weights[at] * (effects[rank] - x) * ((all_effects - own_effects[unit]) / rest - x)
            } else {
                0.0
            }
        };
        ranks.clone().enumerate().map(term).sum::<f64>()
    };
    quantile_bins(readings).into_iter().map(total).sum::<f64>() / sum(readings.weights())
}

/// The calibration error on each half of a calibrator fitted to the other, averaged.
pub fn held_out_error(calibrator: &Calibrator, halves: &[Readings; 2], range: (f64, f64)) -> f64 {
    let error = |fitted: &Readings, judged: &Readings| {
        calibration_error(&judged.mapped(&(calibrator.fit)(fitted).bounded(range)))
    };
    (error(&halves[0], &halves[1]) + error(&halves[1], &halves[0])) / 2.0
}

/// A row on a cut goes below it. A bin of one row has no other to judge it by, and joins a neighbour.
fn quantile_bins(readings: &Readings) -> Vec<Range<usize>> {
    let count = readings.row_count();
    let mut bins = Vec::new();
    let mut start = 0;
    for k in 1..=BINS {
        let end = readings.rows_up_to(quantile(&readings.predictions, k as f64 / BINS as f64));
        if end >= start + 2 && end + 1 != count {
            bins.push(std::mem::replace(&mut start, end)..end);
        }
    }
    bins
}

/// A covariate on which a subgroup differs from the other rows.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trait {
    pub variable: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<String>,
    /// Or a share.
    pub mean: f64,
    pub mean_of_others: f64,
    pub smd: f64,
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub is_share: bool,
}

/// The covariates that differ most in the rows where `members` is 1, each variable once.
pub fn traits(Observed { covariates, sampling, .. }: &Observed, members: &[f64]) -> Vec<Trait> {
    let sides = Arms::two(members);
    let (complete, mut found) = (ArmShares::new(&sides, sampling.weights()), Vec::new());
    for variable in &covariates.variables {
        let traits = covariates.measures_of(variable).map(|measure| {
            let partial = measure.gaps.map(|_| ArmShares::new(&sides, &measure.where_present(sampling.weights())));
            let moments = partial.as_ref().unwrap_or(&complete).moments(&measure.values, measure.is_binary);
            let smd = (moments.offsets[1] - moments.offsets[0]) / moments.pooled_sd().max(f64::MIN_POSITIVE.sqrt());
            let (level, name, is_share) = (measure.level.map(String::from), measure.name(), measure.is_binary);
            Trait {
                variable: variable.name.clone(),
                level,
                mean: moments.means[1],
                mean_of_others: moments.means[0],
                smd: smd.clamp(-99.0, 99.0),
                name,
                is_share,
            }
        });
        // A level is told by what the subgroup has, not by what it lacks.
        let telling =
            traits.filter(|each| each.smd.abs() >= LEAST_DIFFERENCE && (each.level.is_none() || each.smd > 0.0));
        found.extend(telling.max_by(|left, right| left.smd.total_cmp(&right.smd)));
    }
    sort_by_number(&mut found, |each| -each.smd.abs());
    found.truncate(MOST_TRAITS);
    found
}
