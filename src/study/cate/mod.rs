//! Experiment 3: a predictor of treatment effects is calibrated, in a simulation or on the user's table.

mod analysis;
mod models;
mod replicates;
mod simulation;
mod table;

pub use analysis::{Analysis, ByMethod, Finding};
pub use replicates::Replicates;
pub use simulation::{CLIP, Shown};
pub use table::Studied;

use super::parameters::{N, REPLICATES, SEED, WORKERS};
use super::{DataUse, Study, nuisance, pipeline, reading, source};
use crate::parameter::{Parameter, Place, Settings};
use serde::Serialize;
use std::rc::Rc;

pub const STUDY: Study = Study {
    name: "cate",
    title: "Effect predictors",
    about: "A model predicts how much a treatment helps each person. It is calibrated if those given a prediction \
            gain that much on average. Distort one, and see what a line, steps and a curve can repair.",
    parameters: &[
        of_table(reading::SHEET),
        of_table(reading::DECIMAL),
        of_table(reading::ENCODING),
        of_table(reading::MISSING_CODES),
        of_table(source::TREATMENT),
        of_table(source::TREATED),
        of_table(source::OUTCOME),
        of_table(source::COVARIATES),
        of_table(source::CATEGORICAL),
        of_table(source::SQUARES),
        of_table(source::SCORE),
        of_table(source::PREDICTION),
        of_table(source::MU0),
        of_table(source::MU1),
        simulated(N.default("2000").main()),
        simulated(simulation::SHIFT.main()),
        simulated(simulation::SCALE.main()),
        simulated(simulation::BEND.main()),
        simulated(simulation::NOISE.main()),
        simulated(simulation::EFFECT.main()),
        simulated(simulation::NUISANCE),
        simulated(CLIP),
        simulated(REPLICATES.default("100")),
        nuisance::LEARNER
            .derived(|settings| if settings.has_data { "auto" } else { "logistic" }.into())
            .place(main_with_table)
            .when(learns),
        Parameter { label: "Propensity calibrator", ..pipeline::CALIBRATOR }
            .default("platt-logit")
            .place(main_with_table)
            .when(|settings| learns(settings) && settings.text(&source::SCORE).is_empty()),
        nuisance::FOLDS.when(learns),
        nuisance::INNER_FOLDS.when(|settings| learns(settings) && (nuisance::INNER_FOLDS.applies)(settings)),
        nuisance::REPEATS.when(learns),
        nuisance::TREES.when(|settings| learns(settings) && (nuisance::TREES.applies)(settings)),
        nuisance::DEPTH.when(|settings| learns(settings) && (nuisance::DEPTH.applies)(settings)),
        nuisance::LEARNING_RATE.when(|settings| learns(settings) && (nuisance::LEARNING_RATE.applies)(settings)),
        nuisance::PENALTY.when(|settings| learns(settings) && (nuisance::PENALTY.applies)(settings)),
        SEED,
        WORKERS,
    ],
    shortcuts: &[],
    data: DataUse::Table,
    plan: |context| if context.settings.has_data { table::plan(context) } else { simulation::plan(context) },
    run: |context, job, inputs| {
        if context.settings.has_data { table::run(context, job, inputs) } else { simulation::run(context, job) }
    },
    summarize: |context, outputs| {
        let summarize = if context.settings.has_data { table::summarize } else { simulation::summarize };
        let (findings, notices) = summarize(context, outputs)?;
        Ok((super::Findings::Cate(findings), notices))
    },
};

const fn of_table(parameter: Parameter) -> Parameter {
    parameter.when(|settings| settings.has_data)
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
        [source::SCORE, source::PREDICTION, source::MU0, source::MU1].iter().any(|role| settings.text(role).is_empty())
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
