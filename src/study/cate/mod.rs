//! Experiment 3: a predictor of treatment effects is calibrated, in a simulation or on the user's table.

mod analysis;
mod jobs;
mod replicates;
mod scores;
mod simulation;
mod table;

pub use analysis::{Analysis, ByMethod, Described, Finding};
pub use replicates::Replicates;
pub use simulation::{CLIP, Shown};
pub use table::Studied;

use super::parameters::{N, REPLICATES, SEED, WORKERS};
use super::reading::READING;
use super::{DataUse, Study, fitting, pipeline, source};
use crate::parameter::{Parameter, Place, Settings};
use crate::sample::roles::{self, ROLES};
use serde::Serialize;
use std::rc::Rc;
use std::sync::LazyLock;

pub const STUDY: Study = Study {
    name: "cate",
    title: "Effect predictors",
    about: "A model predicts how much a treatment helps each person. It is calibrated if those given a prediction \
            gain that much on average. Distort one, and see what a line, steps and a curve can repair.",
    parameters: || &PARAMETERS,
    shortcuts: &[],
    data: DataUse::Table,
    plan: |context, plan| {
        if context.settings.has_data { table::plan(context, plan) } else { simulation::plan(context, plan) }
    },
    summarize: |context, outputs| {
        let summarize = if context.settings.has_data { table::summarize } else { simulation::summarize };
        let (findings, notices) = summarize(context, outputs)?;
        Ok((super::Findings::Cate(findings), notices))
    },
};

static PARAMETERS: LazyLock<Vec<Parameter>> = LazyLock::new(|| {
    let handling = [source::MISSING_OUTCOMES.default("weight"), source::OVERLAP, pipeline::INTERVAL_FOR];
    READING.iter().chain(ROLES).chain(&handling).copied().map(of_table).chain(METHODS.iter().copied()).collect()
});

const METHODS: &[Parameter] = &[
    simulated(simulation::SHIFT.lead()),
    simulated(simulation::SCALE.main()),
    simulated(simulation::BEND.main()),
    simulated(simulation::NOISE.main()),
    simulated(N.default("2000").main()),
    simulated(simulation::EFFECT.main()),
    simulated(simulation::NUISANCE),
    simulated(CLIP),
    simulated(REPLICATES.default("100")),
    fitting::LEARNER
        .derived(|settings| if settings.has_data { "auto" } else { "logistic" }.into())
        .place(main_with_table)
        .when(learns),
    Parameter { label: "Propensity calibrator", ..pipeline::CALIBRATOR }
        .default("platt-logit")
        .place(main_with_table)
        .when(|settings| learns(settings) && settings.text(&roles::SCORE).is_empty()),
    fitting::FOLDS.when(learns),
    fitting::INNER_FOLDS.when(|settings| learns(settings) && (fitting::INNER_FOLDS.applies)(settings)),
    fitting::REPEATS.when(learns),
    fitting::TREES.when(|settings| learns(settings) && (fitting::TREES.applies)(settings)),
    fitting::DEPTH.when(|settings| learns(settings) && (fitting::DEPTH.applies)(settings)),
    fitting::LEARNING_RATE.when(|settings| learns(settings) && (fitting::LEARNING_RATE.applies)(settings)),
    fitting::PENALTY.when(|settings| learns(settings) && (fitting::PENALTY.applies)(settings)),
    SEED,
    WORKERS,
];

fn of_table(parameter: Parameter) -> Parameter {
    match parameter.name {
        "horizon" => parameter.when(|settings| settings.has_data && (roles::HORIZON.applies)(settings)),
        _ => parameter.when(|settings| settings.has_data),
    }
}

const fn simulated(parameter: Parameter) -> Parameter {
    parameter.when(|settings| !settings.has_data)
}

fn main_with_table(settings: &Settings) -> Place {
    if settings.has_data { Place::Main } else { Place::Folded }
}

/// Whether any model is fitted.
fn learns(settings: &Settings) -> bool {
    if settings.has_data {
        [roles::SCORE, roles::PREDICTION, roles::MU0, roles::MU1].iter().any(|role| settings.text(role).is_empty())
    } else {
        simulation::is_estimated(settings)
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Findings {
    Simulated {
        #[serde(flatten)]
        shown: Rc<Shown>,
        #[serde(flatten)]
        replicates: Replicates,
    },
    Table(Rc<Studied>),
}
