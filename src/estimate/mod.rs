//! From chances and outcome models to a mean for each arm. An estimator is one file and one row of [`ESTIMATORS`].

pub mod aipw;
pub mod hajek;
mod horvitz_thompson;
mod matching;
mod method;
mod modelled;
pub mod refitted;
mod stratification;
pub mod survival;

pub use method::{IntervalFor, Matching, Method, MethodError};
pub use modelled::{Modelled, Outcome, Quantity};
pub use stratification::ScoreStrata;

use crate::citation::Citation;
use crate::sample::{Arms, Observed};
use crate::weigh::{Linearised, Propensity, Weighting};

pub static ESTIMATORS: &[Estimator] =
    &[horvitz_thompson::HORVITZ_THOMPSON, hajek::HAJEK, aipw::AIPW, matching::MATCHING, stratification::STRATIFICATION];

#[derive(Debug)]
pub struct Estimator {
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    /// Whether it divides by the chances, so that its interval can allow for how they were fitted.
    pub inverts_scores: bool,
    pub needs_outcome_models: bool,
    /// What it is not defined for.
    pub lacks: &'static [Feature],
    /// The parameters that only it reads.
    pub options: &'static [&'static str],
    pub weigh: fn(&Input) -> Weighting,
    pub means: fn(&Input, &Weighting, &Outcome) -> Vec<f64>,
    /// The first-order dependence of each mean on each row.
    pub linearise: fn(&Input, &Weighting, &Outcome) -> Vec<Linearised>,
    /// For a report: how the effect was estimated, and where its standard error starts from.
    pub prose: fn(&Input) -> Prose,
    /// How an exported script computes one arm's `mean`, and its influence values `weighted` and `population`. It starts
    /// from the outcome `y`, the arm's indicator `a`, the weight `w` and the part in the population `h`. `{arm}` stands
    /// for the arm's number. It may set `other`, as in [`Linearised::other_variance`].
    pub script: fn(&Input) -> Vec<Step>,
    /// Further columns that the script reads, each by its name.
    pub columns: fn(&Input, &Weighting, &Outcome) -> Vec<Column>,
}

/// A name, and a value for each row.
pub type Column = (String, Vec<f64>);

/// A name, and the expression that it is given.
pub type Step = (&'static str, &'static str);

pub struct Prose {
    /// It follows "The effect was estimated by".
    pub estimate: String,
    /// It follows "The standard error comes from".
    pub error: &'static str,
    pub citation: Option<Citation>,
}

const FROM_INFLUENCE: &str = "the estimator's influence function";

/// What an analysis may ask of an estimator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    OverlapEstimand,
    Cap,
    SamplingWeights,
    LostOutcomes,
    SeveralArms,
    Times,
    Groups,
    SampleInterval,
}

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub method: &'a Method,
    pub modelled: &'a Modelled,
    pub propensity: &'a Propensity,
}

impl serde::Serialize for Estimator {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'a> Input<'a> {
    pub fn observed(&self) -> &'a Observed {
        &self.modelled.observed
    }

    pub fn arms(&self) -> &'a Arms {
        &self.observed().arms
    }

    fn rows(&self) -> std::ops::Range<usize> {
        0..self.observed().row_count()
    }

    pub fn weigh(&self) -> Weighting {
        (self.method.estimator.weigh)(self)
    }

    /// They are NaN where a weight is infinite or an arm is empty. A risk is held within 0 to 1.
    pub fn means(&self, weighting: &Weighting, outcome: &Outcome) -> Vec<f64> {
        let means = (self.method.estimator.means)(self, weighting, outcome);
        let has_all_arms = self.arms().totals(&weighting.weights).iter().all(|total| total.is_normal());
        let exist = has_all_arms && means.iter().sum::<f64>().is_finite();
        let bounded = |mean: f64| if self.observed().response.is_event() { mean.clamp(0.0, 1.0) } else { mean };
        means.into_iter().map(|mean| if exist { bounded(mean) } else { f64::NAN }).collect()
    }

    fn inverse_weights(&self) -> Weighting {
        self.propensity.inverse_weights(self.observed(), &self.method.policy)
    }
}
