//! Judging calibrators and subgroups by the truth. True effects come in order of prediction.

use super::analysis::{ByMethod, Calibrated};
use crate::calibrate::effect::CALIBRATORS;
use crate::infer::effects::subgroups::Subgroup;
use crate::notice::Notice;
use crate::numeric::summary::{extent, mean, mean_squared_difference};
use crate::study::outcomes::{Percentiles, percentiles};
use serde::{Deserialize, Serialize};

fn methods() -> impl Iterator<Item = &'static str> {
    ["raw"].into_iter().chain(CALIBRATORS.iter().map(|calibrator| calibrator.name)).chain(["isotonicClipped"])
}

pub fn squared_errors(calibrated: &Calibrated, truth: &[f64]) -> ByMethod {
    let predictions = &calibrated.readings.predictions;
    let clipped = calibrated.map("isotonic").bounded(extent(truth));
    let after =
        calibrated.maps.iter().chain([&clipped]).map(|map| mean_squared_difference(&map.apply(predictions), truth));
    ByMethod(methods().zip([mean_squared_difference(predictions, truth)].into_iter().chain(after)).collect())
}

pub fn true_means(subgroups: &[Subgroup], mut truth: &[f64]) -> Vec<f64> {
    subgroups.iter().filter_map(|group| truth.split_off(..group.n)).map(mean).collect()
}

/// One replicate.
#[derive(Serialize, Deserialize)]
pub struct Scored {
    squared_errors: Vec<f64>,
    finds_heterogeneity: bool,
    steps: usize,
    subgroups: usize,
    covered: usize,
}

impl Scored {
    pub fn new(calibrated: &Calibrated, truth: &[f64]) -> Self {
        let groups = calibrated.subgroups.iter().zip(true_means(&calibrated.subgroups, truth));
        Self {
            squared_errors: squared_errors(calibrated, truth).0.iter().map(|&(_, error)| error).collect(),
            finds_heterogeneity: calibrated.blp.finds_heterogeneity(),
            steps: calibrated.map("isotonic").corners.len() / 2,
            subgroups: calibrated.subgroups.len(),
            covered: groups.filter(|(group, effect)| (group.ci[0]..=group.ci[1]).contains(effect)).count(),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Replicates {
    pub replicates: usize,
    pub failed: usize,
    pub mse: ByMethod,
    pub over_replicates: Rates,
    /// The spread of each method's error over the replicates.
    #[serde(skip)]
    pub errors: Vec<Percentiles>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rates {
    /// The share of replicates in which the test finds that effects rise with the prediction.
    pub heterogeneity: f64,
    pub mean_steps: f64,
    pub mean_subgroups: f64,
    /// The share of replicates that report one subgroup.
    pub one_subgroup: f64,
    /// The share of all subgroups whose interval holds their true effect.
    pub coverage: f64,
}

impl Replicates {
    pub fn new(attempts: Vec<Option<Scored>>) -> Self {
        let scored: Vec<&Scored> = attempts.iter().flatten().collect();
        let average =
            |count: fn(&Scored) -> usize| scored.iter().copied().map(count).sum::<usize>() as f64 / scored.len() as f64;
        let errors_of = |method: usize| scored.iter().map(|each| each.squared_errors[method]).collect();
        let errors: Vec<Vec<f64>> = (0..methods().count()).map(errors_of).collect();
        Self {
            replicates: attempts.len(),
            failed: attempts.len() - scored.len(),
            mse: ByMethod(methods().zip(errors.iter().map(|errors| mean(errors))).collect()),
            over_replicates: Rates {
                heterogeneity: average(|each| each.finds_heterogeneity.into()),
                mean_steps: average(|each| each.steps),
                mean_subgroups: average(|each| each.subgroups),
                one_subgroup: average(|each| (each.subgroups == 1).into()),
                coverage: average(|each| each.covered) / average(|each| each.subgroups),
            },
            errors: errors.into_iter().map(percentiles).collect(),
        }
    }

    pub fn notice(&self) -> Option<Notice> {
        let message = format!(
            "In {} of the replicates a row's score gave it no chance of its own arm. They are left out.",
            self.failed
        );
        (self.failed > 0).then(|| Notice::new("failed-replicates", message))
    }
}
