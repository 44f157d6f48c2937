//! The same sample under the other calibrators and estimators.

use super::Setup;
use crate::calibrate::propensity::CALIBRATORS;
use crate::diagnose::BeforeAfter;
use crate::estimate::{Input, Method, Quantity};
use crate::infer::{Adjusted, Effect, Scale};
use crate::jobs::{Desk, Job, Outputs};
use crate::study::Error;
use crate::weigh::Propensity;
use serde::{Deserialize, Serialize};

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
        let calibrators =
            CALIBRATORS.iter().map(|each| compare(each.label, &pipeline.method, &raw.calibrated(each))).collect();
        let both = BeforeAfter { raw: raw.clone(), calibrated: raw.calibrated(pipeline.calibrator) };
        let estimator = |method: &Method| both.map(|propensity| compare(method.estimator.label, method, propensity));
        Ok(Comparisons { calibrators, estimators: pipeline.each_method(modelled).iter().map(estimator).collect() })
    }
}
