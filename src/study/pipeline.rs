//! The parameters that say how scores become an estimate.

use super::Error;
use crate::calibrate::propensity::{CALIBRATORS, Calibrator};
use crate::estimate::{ESTIMATORS, Estimator, Feature, IntervalFor, Matching, Method, Modelled, ScoreStrata};
use crate::parameter::{Choice, Kind, Parameter, Range, Settings};
use crate::sample::roles::{ARMS, BY, NONE, SAMPLING_WEIGHTS, TIME};
use crate::weigh::{Estimand, Propensity, WeightPolicy};
use serde::Serialize;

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
        .when(|settings| estimator(settings).options.contains(&"strata"));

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
        .when(|settings| estimator(settings).options.contains(&"replacement"));

pub const CALIPER: Parameter = Parameter::new(
    "caliper",
    "Caliper",
    Kind::Number(Range::real(0.001, 10.0)),
    "The farthest match, in standard deviations of the score's logit; 0.2 is usual. Rows with none so near are left out.",
)
.blank("none")
.when(|settings| estimator(settings).options.contains(&"caliper"));

pub const INTERVAL_FOR: Parameter = Parameter::new(
    "interval-for",
    "Interval for",
    Kind::Choice(|| {
        vec![
            Choice::new("population", "The population", "The effect in the population that the rows were drawn from."),
            Choice::new(
                "sample",
                "These rows",
                "The mean effect of these very rows, which leaves out the spread of their effects.",
            )
            .when(|settings| offers(settings, Feature::SampleInterval)),
        ]
    }),
    "Whose mean effect the interval is to hold.",
)
.default("population");

pub const CAP: Parameter = Parameter::new(
    "cap",
    "Largest weight",
    Kind::Number(Range::real(1.0, 1e9)),
    "Weights above this are lowered to it, which trades variance for bias.",
)
.blank("none")
.when(|settings| offers(settings, Feature::Cap));

pub const TRIM: Parameter = Parameter::new(
    "trim",
    "Trim",
    Kind::Number(Range::real(0.0, 0.45).slider(0.0, 0.2)),
    "Leave out rows scored within this distance of 0 or 1. The effect is then that of the rows kept.",
)
.default("0");

/// A choice cannot capture its estimator, so each of these asks for the one at its place.
const OFFERED: [fn(&Settings) -> bool; 8] =
    [suits::<0>, suits::<1>, suits::<2>, suits::<3>, suits::<4>, suits::<5>, suits::<6>, suits::<7>];

fn suits<const PLACE: usize>(settings: &Settings) -> bool {
    !features(settings).iter().any(|feature| ESTIMATORS[PLACE].lacks.contains(feature))
}

/// What the estimand and the roles ask of an estimator.
fn features(settings: &Settings) -> Vec<Feature> {
    let has = |role: &Parameter| settings.declares(role) && !["", NONE].contains(&settings.text(role));
    let asked = [
        (Feature::OverlapEstimand, settings.text(&ESTIMAND) == "ato"),
        (Feature::SamplingWeights, has(&SAMPLING_WEIGHTS)),
        (Feature::Times, has(&TIME)),
        (Feature::Groups, has(&BY)),
        (Feature::SeveralArms, settings.declares(&ARMS) && settings.texts(&ARMS).len() > 2),
    ];
    asked.into_iter().filter_map(|(feature, is_asked)| is_asked.then_some(feature)).collect()
}

pub fn offers(settings: &Settings, feature: Feature) -> bool {
    !settings.declares(&ESTIMATOR) || !estimator(settings).lacks.contains(&feature)
}

fn estimators() -> Vec<Choice> {
    ESTIMATORS
        .iter()
        .zip(OFFERED)
        .map(|(each, offered)| Choice::new(each.name, each.label, each.help).when(offered))
        .collect()
}

fn estimands() -> Vec<Choice> {
    vec![
        Choice::new("ate", "Everyone (ATE)", "The average effect over all rows."),
        Choice::new("att", "The treated (ATT)", "The average effect over the treated rows."),
        Choice::new("ato", "The overlap (ATO)", "The average effect over rows that could have gone either way.")
            .when(|settings| offers(settings, Feature::OverlapEstimand)),
    ]
}

pub fn interval_for(settings: &Settings) -> IntervalFor {
    let is_for_sample = settings.declares(&INTERVAL_FOR) && settings.text(&INTERVAL_FOR) == "sample";
    if is_for_sample { IntervalFor::Sample } else { IntervalFor::Population }
}

pub fn calibrator(settings: &Settings) -> &'static Calibrator {
    CALIBRATORS.iter().find(|each| each.name == settings.text(&CALIBRATOR)).unwrap_or(&CALIBRATORS[0])
}

pub fn estimator(settings: &Settings) -> &'static Estimator {
    ESTIMATORS.iter().find(|each| each.name == settings.text(&ESTIMATOR)).unwrap_or(&ESTIMATORS[0])
}

#[derive(Clone, Copy, Serialize)]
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
        let caliper = settings.declares(&CALIPER).then(|| settings.optional_number(&CALIPER)).flatten();
        if caliper.is_some() && !(CALIPER.applies)(settings) {
            return Err(Error::CaliperWithoutMatching);
        }
        let method = Method {
            estimator: estimator(settings),
            policy: WeightPolicy { estimand, cap, trim: settings.number(&TRIM) },
            strata: ScoreStrata { count: settings.count(&STRATA), fixed_width: settings.flag(&FIXED_WIDTH) },
            matching: Matching { replacement: settings.flag(&REPLACEMENT), caliper },
            interval_for: interval_for(settings),
        };
        Ok(Self { calibrator: calibrator(settings), method: method.checked(&features(settings))? })
    }

    pub fn calibrate(&self, raw: &Propensity, modelled: &Modelled) -> Propensity {
        raw.calibrated(self.calibrator, &modelled.observed, self.method.policy.estimand)
    }

    /// The same method with each estimator that is defined for its options and this sample.
    pub fn each_method(&self, modelled: &Modelled) -> Vec<Method> {
        let possible = ESTIMATORS.iter().filter(|each| modelled.has_models() || !each.needs_outcome_models);
        possible
            .filter_map(|estimator| Method { estimator, ..self.method }.checked_on(&modelled.observed).ok())
            .collect()
    }
}
