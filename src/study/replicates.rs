//! Judging scores by the truth, in one simulated sample.

use super::assessment::{Assessment, Assessor};
use super::pipeline::Pipeline;
use crate::diagnose::balance::Balance;
use crate::diagnose::reliability::{Binning, Reliability};
use crate::diagnose::scoring::{brier, ici};
use crate::estimate::{Input, Method, Modelled, Quantity};
use crate::infer::Adjusted;
use crate::notice::Notice;
use crate::numeric::summary::{mean, weighted_mean};
use crate::simulate::Truth;
use crate::weigh::{Chances, Estimand, Origin, Propensity};
use serde::{Deserialize, Serialize};

/// A simulated sample, with the effect that the estimand names.
pub struct Replicate {
    pub modelled: Modelled,
    balance: Balance,
    true_scores: Option<Vec<f64>>,
    pub true_effect: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Measures {
    /// The estimate less the true effect.
    pub error: f64,
    pub ici: f64,
    pub brier: f64,
    pub max_smd: f64,
}

/// Raw, then calibrated.
pub type Pair = [Measures; 2];

/// The sample at the top of a lab.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Shown {
    pub true_effect: f64,
    /// With the true propensities for scores.
    #[serde(rename = "true")]
    pub ideal: Option<Assessment>,
    pub raw: Assessment,
    pub calibrated: Assessment,
}

/// A panel of reliability curves.
#[derive(Clone, Serialize, Deserialize)]
pub struct Curves {
    pub ideal: Option<Reliability>,
    pub raw: Reliability,
    pub calibrated: Reliability,
}

impl Replicate {
    /// Where the true propensities are unknown, the overlap estimand has no true value.
    pub fn new(modelled: Modelled, truth: &Truth, estimand: Estimand) -> Self {
        let average = |shares: &[f64]| weighted_mean(&truth.effects, shares);
        let true_effect = match (estimand, &truth.propensity) {
            (Estimand::Ate, _) => mean(&truth.effects),
            (Estimand::Att, _) => average(modelled.observed.arms.indicator(1)),
            (Estimand::Ato, Some(propensity)) => average(&propensity.iter().map(|p| p * (1.0 - p)).collect::<Vec<_>>()),
            (Estimand::Ato, None) => f64::NAN,
        };
        Self {
            balance: Balance::new(modelled.observed.clone()),
            modelled,
            true_scores: truth.propensity.clone(),
            true_effect,
        }
    }

    /// Scores that no model of this sample made.
    pub fn given(&self, scores: Vec<f64>) -> Propensity {
        let observed = &self.modelled.observed;
        Propensity::new(Chances::new(&observed.arms, &observed.sampling, vec![scores], Origin::Known))
    }

    /// The estimate less the true effect, and the weights behind it.
    pub fn error(&self, method: &Method, propensity: &Propensity) -> (f64, Vec<f64>) {
        let input = Input { method, modelled: &self.modelled, propensity };
        let weighting = input.weigh();
        let means = Adjusted { input, weighting: &weighting }.means(Quantity::Mean);
        (means[1] - means[0] - self.true_effect, weighting.weights)
    }

    fn measure(&self, method: &Method, propensity: &Propensity) -> Measures {
        let (error, weights) = self.error(method, propensity);
        Measures {
            error,
            ici: propensity.arm.average(ici),
            brier: propensity.arm.average(brier),
            max_smd: self.balance.largest(&weights),
        }
    }

    pub fn pair(&self, pipeline: &Pipeline, raw: &Propensity) -> Pair {
        [self.measure(&pipeline.method, raw), self.measure(&pipeline.method, &pipeline.calibrate(raw, &self.modelled))]
    }

    pub fn curves(&self, pipeline: &Pipeline, raw: &Propensity, bins: usize) -> Curves {
        let curve = |propensity: &Propensity| {
            let (scores, target) = propensity.arm.judged().next().expect("two arms have a score");
            Reliability::new(scores, target, Binning::full(bins))
        };
        let ideal = self.true_scores.clone().map(|scores| curve(&self.given(scores)));
        Curves { ideal, raw: curve(raw), calibrated: curve(&pipeline.calibrate(raw, &self.modelled)) }
    }

    /// With the weights behind the raw and the calibrated estimate.
    pub fn show(&self, pipeline: &Pipeline, raw: &Propensity, bins: usize) -> (Shown, Vec<Notice>, [Vec<f64>; 2]) {
        let (assessor, bins) =
            (Assessor { pipeline, modelled: &self.modelled, balance: &self.balance }, [Binning::full(bins)]);
        let both = assessor.before_and_after(raw, &bins);
        let mut notices = assessor.notices(&both);
        let ideal = self.true_scores.clone().map(|scores| assessor.assess(self.given(scores), &bins).assessment);
        notices.extend(ideal.as_ref().and_then(|ideal| ideal.absence_notice("true")));
        let [(raw, before), (calibrated, after)] =
            [both.raw, both.calibrated].map(|side| (side.assessment, side.weighting.weights));
        (Shown { true_effect: self.true_effect, ideal, raw, calibrated }, notices, [before, after])
    }
}
