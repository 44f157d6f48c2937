//! The same sample under the other calibrators and estimators.

use super::Setup;
use crate::calibrate::propensity::{CALIBRATORS, Calibrator};
use crate::diagnose::BeforeAfter;
use crate::estimate::{Input, Method, Quantity};
use crate::infer::{Adjusted, Effect, Scale};
use crate::jobs::{Desk, Job, Outputs};
use crate::study::Error;
use crate::weigh::Propensity;
use serde::{Deserialize, Serialize};

/// Past this many rows times columns, balancing takes seconds, and is compared only where it was chosen.
const MOST_TILTED_CELLS: usize = 500_000;

#[derive(Serialize)]
pub struct Compare(pub Setup);

#[derive(Serialize, Deserialize)]
pub struct Comparisons {
    pub calibrators: Vec<Compared>,
    pub estimators: Vec<BeforeAfter<Compared>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Compared {
    pub label: String,
    /// The first contrast.
    pub effect: Effect,
    pub max_smd: f64,
}

impl Job for Compare {
    type Output = Comparisons;
    type Error = Error;

    fn run(&self, desk: Desk, inputs: &Outputs) -> Result<Comparisons, Error> {
        let (pipeline, prepared) = (&self.0.pipeline, self.0.prepared(desk, inputs)?);
        let (modelled, raw) = (&prepared.models.modelled, &prepared.models.raw);
        let compare = |label: &str, method: &Method, propensity: &Propensity| {
            let input = Input { method, modelled, propensity };
            let weighting = input.weigh();
            let means = Adjusted { input, weighting: &weighting }
                .influences(Quantity::Mean)
                .estimates(&modelled.observed.sampling);
            let effect = means.contrast(1, &Scale::PLAIN).within(modelled.observed.response.effect_range());
            Compared { label: label.into(), effect, max_smd: prepared.balance.largest(&weighting.weights) }
        };
        let both = BeforeAfter { raw: raw.clone(), calibrated: pipeline.calibrate(raw, modelled) };
        let observed = &modelled.observed;
        let can_tilt = observed.row_count() * observed.covariates.slices().len() <= MOST_TILTED_CELLS;
        let calibrator = |each: &'static Calibrator| match each.name == pipeline.calibrator.name {
            true => Some(compare(each.label, &pipeline.method, &both.calibrated)),
            false => (can_tilt || !each.tilts).then(|| {
                compare(each.label, &pipeline.method, &raw.calibrated(each, observed, pipeline.method.policy.estimand))
            }),
        };
        let calibrators = CALIBRATORS.iter().filter_map(calibrator).collect();
        let estimator = |method: &Method| both.map(|propensity| compare(method.estimator.label, method, propensity));
        Ok(Comparisons { calibrators, estimators: pipeline.each_method(modelled).iter().map(estimator).collect() })
    }
}
