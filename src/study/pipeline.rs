//! The one path from scores to an estimate, for simulated samples and for the user's.

use super::Error;
use crate::calibrate::propensity::{CALIBRATORS, Calibration, Calibrator, Scores};
use crate::diagnose::balance::Balance;
use crate::estimate::{ESTIMATORS, Estimand, Estimator, Input, Method, Strata, WeightPolicy};
use crate::learn::{Learner, correct};
use crate::parameter::{Choice, Kind, Parameter, Range, Settings};
use crate::sample::Observed;
use std::rc::Rc;

pub const CALIBRATOR: Parameter = Parameter::new(
    "calibrator",
    "Calibrator",
    Kind::Choice(|| CALIBRATORS.iter().map(|each| Choice::new(each.name, each.label, each.help)).collect()),
    "How scores are turned into probabilities.",
)
.default("platt");

pub const ESTIMATOR: Parameter =
    Parameter::new("estimator", "Estimator", Kind::Choice(estimators), "How scores are turned into an effect.")
        .default("horvitz-thompson");

pub const ESTIMAND: Parameter =
    Parameter::new("estimand", "Effect among", Kind::Choice(estimands), "Whose effect is averaged.").default("ate");

pub const STRATA: Parameter =
    Parameter::new("strata", "Strata", Kind::Number(Range::whole(1, 1000).slider(2.0, 30.0)), "The number of strata.")
        .default("10")
        .when(|settings| settings.text(&ESTIMATOR) == "stratification");

pub const FIXED_WIDTH: Parameter = Parameter::new(
    "fixed-width",
    "Strata of equal width",
    Kind::Flag,
    "Cut the scores into equal parts of 0 to 1, and not at their quantiles.",
)
.default("false")
.when(STRATA.applies);

pub const REPLACEMENT: Parameter =
    Parameter::new("replacement", "Match with replacement", Kind::Flag, "Let a row be the match of several others.")
        .default("true")
        .when(|settings| settings.text(&ESTIMATOR) == "matching");

pub const CAP: Parameter = Parameter::new(
    "cap",
    "Largest weight",
    Kind::Number(Range::real(1.0, 1e9)),
    "Weights above this are lowered to it, which trades variance for bias.",
)
.blank("none")
.when(|settings| estimator(settings).inverts_scores);

pub const TRIM: Parameter = Parameter::new(
    "trim",
    "Trim",
    Kind::Number(Range::real(0.0, 0.45).slider(0.0, 0.2)),
    "Leave out rows scored within this distance of 0 or 1. The effect is then that of the rows kept.",
)
.default("0");

/// Everything that [`Pipeline::new`] reads.
pub const PIPELINE: &[Parameter] = &[CALIBRATOR, ESTIMATOR, ESTIMAND, STRATA, FIXED_WIDTH, REPLACEMENT, CAP, TRIM];

fn estimators() -> Vec<Choice> {
    let choice = |each: &Estimator| {
        let choice = Choice::new(each.name, each.label, each.help);
        if each.inverts_scores { choice } else { choice.when(|settings| settings.text(&ESTIMAND) != "ato") }
    };
    ESTIMATORS.iter().map(choice).collect()
}

fn estimands() -> Vec<Choice> {
    vec![
        Choice::new("ate", "Everyone (ATE)", "The average effect over all rows."),
        Choice::new("att", "The treated (ATT)", "The average effect over the treated rows."),
        Choice::new("ato", "The overlap (ATO)", "The average effect over rows that could have gone either way.")
            .when(|settings| estimator(settings).inverts_scores),
    ]
}

pub fn calibrator(settings: &Settings) -> &'static Calibrator {
    CALIBRATORS.iter().find(|each| each.name == settings.text(&CALIBRATOR)).unwrap_or(&CALIBRATORS[0])
}

fn estimator(settings: &Settings) -> &'static Estimator {
    ESTIMATORS.iter().find(|each| each.name == settings.text(&ESTIMATOR)).unwrap_or(&ESTIMATORS[0])
}

/// The rows, and what is worked out once for them whatever the scores.
pub struct Sample {
    pub observed: Rc<Observed>,
    pub balance: Balance,
    /// Out-of-fold outcomes under control and under treatment; empty unless the estimator needs them.
    pub outcome_models: Vec<Vec<f64>>,
    /// See [`Input::leverage`].
    leverage: Option<f64>,
}

impl Sample {
    pub fn new(observed: Rc<Observed>, outcome_models: Vec<Vec<f64>>) -> Self {
        Self { balance: Balance::new(observed.clone()), observed, outcome_models, leverage: None }
    }

    pub fn is_corrected(&self) -> bool {
        self.leverage.is_some_and(|leverage| leverage > 0.0)
    }

    /// With the outcome models that this learner made, if there are any.
    pub fn learned(observed: Rc<Observed>, mut outcome_models: Vec<Vec<f64>>, learner: Learner) -> Self {
        let models = outcome_models.first_chunk_mut().filter(|_| learner == Learner::Auto);
        Self { leverage: models.map(|models| correct(models, &observed)), ..Self::new(observed, outcome_models) }
    }
}

#[derive(Clone, Copy)]
pub struct Pipeline {
    pub calibrator: &'static Calibrator,
    pub method: Method,
}

impl Pipeline {
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        let estimand = match settings.text(&ESTIMAND) {
            "att" => Estimand::Att,
            "ato" => Estimand::Ato,
            _ => Estimand::Ate,
        };
        let cap = settings.optional_number(&CAP).unwrap_or(f64::INFINITY);
        let method = Method {
            estimator: estimator(settings),
            policy: WeightPolicy { estimand, cap, trim: settings.number(&TRIM) },
            strata: Strata { count: settings.count(&STRATA), fixed_width: settings.flag(&FIXED_WIDTH) },
            replacement: settings.flag(&REPLACEMENT),
        };
        Ok(Self { calibrator: calibrator(settings), method: method.checked()? })
    }

    /// The same with each estimator that is defined for these options and this sample.
    pub fn with_each_estimator(&self, sample: &Sample) -> Vec<Self> {
        let possible =
            ESTIMATORS.iter().filter(|each| !(each.needs_outcome_models && sample.outcome_models.is_empty()));
        let methods = possible.filter_map(|estimator| Method { estimator, ..self.method }.checked().ok());
        methods.map(|method| Self { method, ..*self }).collect()
    }

    pub fn calibrate(&self, sample: &Sample, raw: &Scores) -> (Scores, Box<dyn Calibration>) {
        let calibration = (self.calibrator.fit)(raw, &sample.observed.treatment);
        (raw.calibrated(&*calibration), calibration)
    }

    pub fn input<'a>(&'a self, sample: &'a Sample, scores: &'a Scores) -> Input<'a> {
        let outcome_models = [0, 1].map(|arm| sample.outcome_models.get(arm).map_or(&[][..], Vec::as_slice));
        let Observed { treatment, outcome, .. } = &*sample.observed;
        Input { method: &self.method, treatment, outcome, scores, outcome_models, leverage: sample.leverage }
    }
}
