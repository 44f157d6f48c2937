//! An estimator with its options, and the pairings that are not defined.

use super::{Estimator, Feature, ScoreStrata};
use crate::sample::Observed;
use crate::weigh::{Estimand, WeightPolicy};
use serde::Serialize;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Method {
    pub estimator: &'static Estimator,
    pub policy: WeightPolicy,
    pub strata: ScoreStrata,
    pub matching: Matching,
    pub interval_for: IntervalFor,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Matching {
    /// Whether a row may be used more than once.
    pub replacement: bool,
    /// The farthest match, in standard deviations of the score's logit.
    pub caliper: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum IntervalFor {
    Population,
    /// The mean effect of these very rows.
    Sample,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("The estimator \"{estimator}\" is not defined for {}. {}, or choose the estimator hajek or aipw.", feature.told().1, feature.told().2)]
pub struct MethodError {
    pub estimator: &'static str,
    pub feature: Feature,
}

impl Feature {
    /// Its parameter, its name in a refusal, and how to do without it.
    pub fn told(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::OverlapEstimand => ("estimand", "the estimand \"ato\"", "Choose the estimand ate or att"),
            Self::Cap => ("cap", "a \"cap\", having no weights to cap", "Leave it out"),
            Self::SamplingWeights => ("sampling-weights", "\"sampling-weights\"", "Leave them out"),
            Self::LostOutcomes => ("missing-outcomes", "weighting \"missing-outcomes\"", "Set that to drop"),
            Self::SeveralArms => ("arms", "more than two \"arms\"", "Name two"),
            Self::Times => ("time", "follow-up \"time\"", "Leave it out"),
            Self::Groups => ("by", "effects \"by\" group", "Choose one group with \"where\""),
            Self::SampleInterval => ("interval-for", "an \"interval-for\" the sample", "Set that to population"),
        }
    }
}

impl Method {
    pub const fn new(estimator: &'static Estimator) -> Self {
        Self {
            estimator,
            policy: WeightPolicy::EVERYONE,
            strata: ScoreStrata { count: 10, fixed_width: false },
            matching: Matching { replacement: true, caliper: None },
            interval_for: IntervalFor::Population,
        }
    }

    /// Refuses options that the estimator is not defined for, and any of the `others`.
    pub fn checked(self, others: &[Feature]) -> Result<Self, MethodError> {
        let own = [
            (Feature::OverlapEstimand, self.policy.estimand == Estimand::Ato),
            (Feature::Cap, self.policy.cap.is_finite()),
            (Feature::SampleInterval, self.interval_for == IntervalFor::Sample),
        ];
        match asked(own).iter().chain(others).find(|feature| self.estimator.lacks.contains(feature)) {
            Some(&feature) => Err(MethodError { estimator: self.estimator.name, feature }),
            None => Ok(self),
        }
    }

    /// The same, for what this sample asks.
    pub fn checked_on(self, Observed { arms, response, sampling, .. }: &Observed) -> Result<Self, MethodError> {
        self.checked(&asked([
            (Feature::SamplingWeights, sampling.unequal_weights().is_some()),
            (Feature::LostOutcomes, response.seen.is_some()),
            (Feature::SeveralArms, arms.count() > 2),
            (Feature::Times, response.follow_up.is_some()),
        ]))
    }
}

fn asked(features: impl IntoIterator<Item = (Feature, bool)>) -> Vec<Feature> {
    features.into_iter().filter_map(|(feature, is_asked)| is_asked.then_some(feature)).collect()
}
