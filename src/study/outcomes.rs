//! Summaries over the replicates of a simulation of scores.

use super::replicates::{Measures, Pair};
use crate::infer::Effect;
use crate::notice::Notice;
use crate::numeric::summary::{mean, quantile, sorted, standard_error_of_mean, variance};
use serde::Serialize;

/// The figures that show these summaries.
pub const FIGURES: &[&str] = &["arrows", "balance", "distributions", "errors", "slopes"];

/// No honest estimate in these simulations misses by this much.
const WILD_ERROR: f64 = 100.0;

/// Raw and calibrated scores of one kind, over the replicates in which both gave an estimate.
#[derive(Clone, Serialize)]
pub struct Outcomes {
    pub raw: Means,
    pub calibrated: Means,
    pub slope: Slope,
    pub failed: usize,
    /// Those that did not fail.
    #[serde(skip)]
    pub replicates: usize,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Means {
    pub mean_abs_error: f64,
    /// The Monte Carlo standard error of that mean.
    pub mean_abs_error_se: f64,
    pub bias: f64,
    pub ici: f64,
    pub brier: f64,
    pub max_smd: f64,
    #[serde(skip)]
    pub bias_ci: [f64; 2],
    #[serde(skip)]
    pub spreads: Spreads,
    /// Whether vast weights have made the mean error absurd.
    #[serde(skip)]
    pub is_wild: bool,
}

/// The 5th, 25th, 50th, 75th and 95th.
pub type Percentiles = [f64; 5];

pub fn percentiles(values: Vec<f64>) -> Percentiles {
    let values = sorted(values);
    [0.05, 0.25, 0.5, 0.75, 0.95].map(|share| quantile(&values, share))
}

#[derive(Clone, Copy)]
pub struct Spreads {
    pub abs_error: Percentiles,
    pub ici: Percentiles,
    pub max_smd: Percentiles,
}

/// The change in absolute error over the change in ICI. It is positive when both fall.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Slope {
    pub mean: f64,
    pub median: f64,
    pub quartiles: [f64; 2],
    /// The share of replicates in which both fell.
    pub both_fell: f64,
}

pub fn has_failed(pair: &Pair) -> bool {
    pair.iter().any(|measures| !measures.error.is_finite())
}

impl Means {
    fn new(replicates: &[Measures]) -> Self {
        let values = |measure: fn(&Measures) -> f64| Vec::from_iter(replicates.iter().map(measure));
        let (errors, misses) = (values(|each| each.error), values(|each| each.error.abs()));
        let (ici, max_smd) = (values(|each| each.ici), values(|each| each.max_smd));
        Self {
            mean_abs_error: mean(&misses),
            mean_abs_error_se: standard_error_of_mean(&misses),
            bias: mean(&errors),
            ici: mean(&ici),
            brier: mean(&values(|each| each.brier)),
            max_smd: mean(&max_smd),
            bias_ci: Effect::new(mean(&errors), variance(&errors) / errors.len() as f64, 0.0, f64::INFINITY).ci,
            is_wild: mean(&misses) > WILD_ERROR,
            spreads: Spreads { abs_error: percentiles(misses), ici: percentiles(ici), max_smd: percentiles(max_smd) },
        }
    }
}

impl Outcomes {
    pub fn new(mut pairs: Vec<Pair>) -> Self {
        let attempts = pairs.len();
        pairs.retain(|pair| !has_failed(pair));
        let [raw, calibrated] = [0, 1].map(|side| Means::new(&Vec::from_iter(pairs.iter().map(|pair| pair[side]))));
        let changes = pairs.iter().map(|[raw, after]| (after.error.abs() - raw.error.abs(), after.ici - raw.ici));
        let slopes =
            sorted(changes.clone().map(|(error, ici)| error / ici).filter(|slope| slope.is_finite()).collect());
        let slope = Slope {
            mean: mean(&slopes),
            median: quantile(&slopes, 0.5),
            quartiles: [0.25, 0.75].map(|share| quantile(&slopes, share)),
            both_fell: changes.filter(|&(error, ici)| error < 0.0 && ici < 0.0).count() as f64 / pairs.len() as f64,
        };
        Self { raw, calibrated, slope, failed: attempts - pairs.len(), replicates: pairs.len() }
    }
}

/// Says why numbers are missing from these groups, if any are.
pub fn notices<'a>(failed: usize, mut groups: impl Iterator<Item = &'a Outcomes>) -> Vec<Notice> {
    let failures = format!(
        "In {failed} of the replicates a weight was infinite or an arm was empty. They are left out of the groups in \
         which that happened."
    );
    let is_thin = |group: &Outcomes| group.replicates == 1 || (group.replicates > 0 && group.slope.mean.is_nan());
    let thin = "A Monte Carlo error needs two replicates, and a slope needs calibration to change the ICI.";
    let failures = (failed > 0).then(|| Notice::new("failed-replicates", failures));
    failures.into_iter().chain(groups.any(is_thin).then(|| Notice::new("no-spread", thin))).collect()
}
