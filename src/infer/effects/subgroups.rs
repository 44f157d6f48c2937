//! Groups of rows whose effects differ, found on one half of the rows and confirmed on the other.

use super::{linearised_mean, mean_effect};
use crate::calibrate::effect::Readings;
use crate::infer::Effect;
use crate::numeric::distribution::student_95;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A candidate needs this many rows of the choosing half, so that its mean is near normal.
const LEAST_ROWS: usize = 30;
/// It also needs one part in this many of that half.
const MOST_GROUPS: usize = 10;
/// Effects with little noise make a step of nearly every row. Only so many steps are tried as cuts.
const MOST_STEPS: usize = 500;
/// A cut is worth testing where the choosing half puts its two sides this many standard errors apart.
const PROMISING_Z: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subgroup {
    /// The least and the greatest prediction in the group.
    pub from: f64,
    pub to: f64,
    /// Its rows in both halves.
    pub n: usize,
    pub estimate: f64,
    pub se: f64,
    pub ci: [f64; 2],
}

impl Subgroup {
    pub fn new(predictions: &[f64], Effect { estimate, se, ci }: Effect) -> Self {
        Self { from: predictions[0], to: predictions[predictions.len() - 1], n: predictions.len(), estimate, se, ci }
    }
}

/// Neighbouring rows, and the greatest prediction that belongs with them.
#[derive(Clone)]
struct Run {
    ranks: Range<usize>,
    to: f64,
}

/// Cuts come from the isotonic steps of the first half. Those that the second half confirms are kept, and it alone
/// gives the estimates. `None` if no cut is kept.
pub fn find(readings: &Readings, [choosing, confirming]: &[Readings; 2], range: (f64, f64)) -> Option<Vec<Subgroup>> {
    let least_rows = LEAST_ROWS.max(choosing.row_count() / MOST_GROUPS);
    let steps = choosing.steps();
    let ends = steps.iter().step_by(steps.len().div_ceil(MOST_STEPS)).map(|step| step.to);
    let candidates = merged(choosing, runs(choosing, ends), least_rows, PROMISING_Z);
    let least_z = student_95((confirming.sampling.freedom() / 2.0).max(1.0));
    let confirmed = merged(confirming, runs(confirming, candidates.iter().map(|run| run.to)), least_rows / 2, least_z);
    let whole = runs(readings, confirmed.iter().map(|run| run.to));
    let subgroup = |(half, all): (&Run, Run)| {
        Subgroup::new(&readings.predictions[all.ranks], mean_effect(confirming, half.ranks.clone()).within(range))
    };
    (confirmed.len() > 1).then(|| confirmed.iter().zip(whole).map(subgroup).collect())
}

/// The rows up to each of these predictions. The last run takes all that remain.
fn runs(readings: &Readings, ends: impl ExactSizeIterator<Item = f64>) -> Vec<Run> {
    let (cuts, mut start) = (ends.len() - 1, 0);
    let run = |to: f64| {
        let end = readings.rows_up_to(to);
        Run { ranks: std::mem::replace(&mut start, end)..end, to }
    };
    ends.take(cuts).chain([f64::INFINITY]).map(run).collect()
}

/// Joins neighbours until every run has `least_rows` and lies `least_z` standard errors above the one before.
fn merged(readings: &Readings, mut runs: Vec<Run>, least_rows: usize, least_z: f64) -> Vec<Run> {
    // Cuts beside a short run go first, and the weakest first among those.
    let standing = |pair: &[Run]| (pair.iter().all(|run| run.ranks.len() >= least_rows), rise(readings, pair));
    let mut cuts: Vec<(bool, f64)> = runs.windows(2).map(standing).collect();
    loop {
        match cuts
            .iter()
            .enumerate()
            .min_by(|(_, left), (_, right)| left.0.cmp(&right.0).then(left.1.total_cmp(&right.1)))
        {
            Some((at, &(is_long, z))) if !is_long || z <= least_z => {
                let next = runs.remove(at + 1);
                runs[at] = Run { ranks: runs[at].ranks.start..next.ranks.end, to: next.to };
                cuts.remove(at);
                (at.saturating_sub(1)..cuts.len().min(at + 1))
                    .for_each(|cut| cuts[cut] = standing(&runs[cut..cut + 2]));
            }
            _ => return runs,
        }
    }
}

/// From the first of two neighbours to the second, in standard errors.
fn rise(readings: &Readings, pair: &[Run]) -> f64 {
    let (mut gap, mut influence) = (0.0, Vec::with_capacity(pair[1].ranks.end - pair[0].ranks.start));
    for (run, sign) in pair.iter().zip([-1.0, 1.0]).filter(|(run, _)| !run.ranks.is_empty()) {
        let (mean, values) = linearised_mean(readings, run.ranks.clone());
        let factor = sign * readings.sampling.small_sample_factor(values.len(), 1).sqrt();
        gap += sign * mean;
        influence.extend(values.iter().map(|value| value * factor));
    }
    let deviations = readings.sampling.deviations(pair[0].ranks.start, &influence);
    gap / crate::numeric::vector::dot(&deviations, &deviations).sqrt().max(f64::MIN_POSITIVE)
}
