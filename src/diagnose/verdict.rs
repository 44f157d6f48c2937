//! Whether calibration helped, judged without the truth.

use super::BeforeAfter;
use super::balance::Balance;
use super::scoring::{brier, ici};
use crate::calibrate::propensity::{Calibrator, Scores, Target};
use crate::infer::Effect;
use crate::numeric::random::Seed;
use crate::numeric::vector::{dot, gather, map_lanes, sum};
use crate::sample::{Arms, Sampling, folds};
use crate::weigh::Chances;
use serde::Serialize;

const FOLDS: usize = 5;
/// A change counts when it exceeds this many standard errors.
const NOISE_MULTIPLE: f64 = 2.5;
/// Changes below these do not matter at any sample size.
const SLIGHT_BRIER: f64 = 1e-5;
const SLIGHT_SMD: f64 = 0.02;
/// Arms further apart than this are usually called unbalanced.
pub const BALANCED_SMD: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Helped,
    NoDifference,
    Hurt,
    /// Calibration moved the estimate, and there are no covariates to show whether rightly.
    Unchecked,
}

/// One measure before and after calibration. Within `noise`, a change is no difference.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Change {
    pub raw: f64,
    pub calibrated: f64,
    pub noise: f64,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    /// Calibration adds nothing to the ranking, so a gain in Brier score is a fall in calibration error.
    pub held_out_brier: Change,
    /// Raw, then calibrated.
    pub held_out_ici: [f64; 2],
    pub max_smd: Change,
    /// That of the arm where it is smaller.
    pub effective_size: Change,
}

pub struct Comparison<'a> {
    pub calibrator: &'a Calibrator,
    pub chances: BeforeAfter<&'a Chances>,
    pub weights: BeforeAfter<&'a [f64]>,
    pub sampling: &'a Sampling,
    pub balance: &'a Balance,
    pub seed: Seed,
}

/// Each score from a calibrator that was fitted to the other folds. The rows are in order of score.
fn held_out(calibrator: &Calibrator, scores: &Scores, target: Target, seed: Seed) -> Vec<f64> {
    let rows = || 0..target.values.len() as u32;
    let (sides, companies) = target.sampling.companies(&Arms::two(target.values), &Vec::from_iter(rows()));
    // Each side has its own draw, so the order of tied rows in the file does not matter.
    let draw = |side: u8| {
        folds::assign(&vec![0; sides.iter().filter(|&&own| own == side).count()], FOLDS, seed.child("arm", side.into()))
    };
    let mut draws = [0, 1].map(|side| draw(side).into_iter());
    let folds = gather(&Vec::from_iter(sides.iter().filter_map(|&side| draws[usize::from(side)].next())), &companies);
    let mut calibrated = vec![0.0; folds.len()];
    for fold in 0..FOLDS as u8 {
        let (train, test) = folds::split_rows(rows(), |row| folds[row] == fold);
        let known = Target { values: &gather(target.values, &train), sampling: &target.sampling.take(&train) };
        let calibration = (calibrator.fit)(&scores.with_values(gather(&scores.values, &train)), known);
        for (&row, value) in test.iter().zip(calibration.apply(&gather(&scores.values, &test))) {
            calibrated[row as usize] = value;
        }
    }
    calibrated
}

impl Change {
    fn of_error(raw: f64, calibrated: f64, noise: f64) -> Self {
        Self { raw, calibrated, noise, verdict: judge(raw - calibrated, noise) }
    }
}

fn judge(gain: f64, noise: f64) -> Verdict {
    match gain {
        _ if gain > noise => Verdict::Helped,
        _ if gain < -noise => Verdict::Hurt,
        _ => Verdict::NoDifference,
    }
}

/// The held-out Brier score, and the held-out ICI before and after. Each is a mean over the arms' scores.
fn calibration_error(&Comparison { calibrator, chances, sampling, seed, .. }: &Comparison) -> (Change, [f64; 2]) {
    let (share, row_count) = (1.0 / chances.raw.scores.len() as f64, sampling.weights().len());
    let (mut gains, mut briers, mut icis) = (vec![0.0; row_count], [0.0; 2], [0.0; 2]);
    for (scores, target) in chances.raw.judged() {
        let (order, raw) = (scores.ranking().rows(row_count), scores.with_values(scores.ascending().into()));
        let target = Target { values: &gather(target.values, &order), sampling: &sampling.take(&order) };
        let held_out = Scores::new(held_out(calibrator, &raw, target, seed));
        let own_gains =
            map_lanes([&raw.values, &held_out.values, target.values], |[p, q, a]| (p - q) * (p + q - 2.0 * a));
        order.iter().zip(own_gains).for_each(|(&row, gain)| gains[row as usize] += share * gain);
        for (side, scores) in [&raw, &held_out].into_iter().enumerate() {
            briers[side] += share * brier(scores, target);
            icis[side] += share * ici(scores, target);
        }
    }
    let (gain, total) = (sampling.mean(&gains), sum(sampling.weights()));
    let influence = map_lanes([&gains, sampling.weights()], |[own, weight]| weight * (own - gain) / total);
    // Fitting costs a little on held-out rows even when the scores need no calibration. That alone is no harm.
    let cost = if gain < 0.0 { (briers[1] - chances.calibrated.average(brier)).max(0.0) } else { 0.0 };
    let noise = (NOISE_MULTIPLE * Effect::of_influence(gain, sampling, 0, &influence, 1).se + cost).max(SLIGHT_BRIER);
    (Change::of_error(briers[0], briers[1], noise), icis)
}

fn imbalance(&Comparison { chances, weights, sampling, balance, .. }: &Comparison) -> Change {
    // Standard errors for a covariate of unit variance: of the change in its weighted difference, and of that
    // difference itself. A change within the second is no more than chance leaves even with the true scores.
    let arms = &chances.raw.classes;
    let size = |shares: &[f64]| {
        let signed: Vec<f64> =
            shares.iter().zip(arms.codes()).map(|(&share, &arm)| if arm == 0 { -share } else { share }).collect();
        let totals = sampling.unit_totals(0, &signed);
        (dot(&totals, &totals).max(dot(shares, shares)) * 2.0 / arms.count() as f64).sqrt()
    };
    let shares = weights.map(|weights| arms.shares(weights));
    let of_change = size(&map_lanes([&shares.raw, &shares.calibrated], |[before, after]| after - before));
    let noise = (NOISE_MULTIPLE * of_change).max(size(&shares.raw).min(size(&shares.calibrated))).max(SLIGHT_SMD);
    Change::of_error(balance.largest(weights.raw), balance.largest(weights.calibrated), noise)
}

fn effective_size(&Comparison { chances, weights, .. }: &Comparison) -> Change {
    let smallest =
        |weights: &&[f64]| chances.raw.classes.effective_sizes(weights).into_iter().fold(f64::NAN, f64::min).max(0.0);
    let BeforeAfter { raw, calibrated } = weights.map(smallest);
    let half = raw.max(calibrated) / 2.0;
    Change { raw, calibrated, noise: half, verdict: judge(calibrated - raw, half) }
}

impl Evidence {
    pub fn new(comparison: &Comparison) -> Self {
        let (held_out_brier, held_out_ici) = calibration_error(comparison);
        Self {
            held_out_brier,
            held_out_ici,
            max_smd: imbalance(comparison),
            effective_size: effective_size(comparison),
        }
    }

    /// Balance is what weights are for, so it decides. Where it is silent calibration does, and then sample size.
    pub fn verdict(&self, effects: BeforeAfter<Effect>) -> Verdict {
        let has_moved = (effects.calibrated.estimate - effects.raw.estimate).abs() > effects.calibrated.se;
        if has_moved && self.max_smd.calibrated.is_nan() {
            return Verdict::Unchecked;
        }
        let verdicts = [self.max_smd, self.held_out_brier, self.effective_size].map(|change| change.verdict);
        match verdicts.into_iter().find(|&verdict| verdict != Verdict::NoDifference) {
            // Flattening noisy scores improves their Brier score, while it can let the confounding back in.
            Some(Verdict::Helped) if self.max_smd.calibrated > self.max_smd.raw.max(BALANCED_SMD) => {
                Verdict::NoDifference
            }
            first => first.unwrap_or(Verdict::NoDifference),
        }
    }
}
