//! The jobs: one replicate's scores, deformed by each γ in turn.

use super::parameters::{GAMMAS, NOISE, OUTCOME_MODEL, SEPARATION, SHIFT};
use crate::estimate::{Matching, Method, Modelled, Quantity};
use crate::jobs::{Desk, Job, Outputs};
use crate::learn::{Fitting, Learner};
use crate::numeric::random::Seed;
use crate::numeric::summary::mean;
use crate::simulate::scores::Deformation;
use crate::simulate::{confounder, simple};
use crate::study::nuisance::{Learning, Supplied};
use crate::study::parameters::{N, REPLICATES};
use crate::study::pipeline::Pipeline;
use crate::study::replicates::{Curves, Pair, Replicate};
use crate::study::{Context, Error};
use crate::weigh::Propensity;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// An estimator's absolute error at each γ, raw and calibrated.
#[derive(Serialize, Deserialize)]
pub struct ComparedEstimator {
    pub label: String,
    pub errors: Vec<[f64; 2]>,
}

pub struct Deformable {
    pub replicate: Replicate,
    log_odds: Vec<f64>,
}

/// One replicate, and what is done with its scores.
#[derive(Clone, Serialize)]
pub struct Draw {
    seed: Seed,
    row_count: usize,
    index: usize,
    separation: f64,
    is_outcome_model_wrong: bool,
    shift: f64,
    noise: f64,
    pub pipeline: Pipeline,
}

/// The same at each γ.
#[derive(Clone, Serialize)]
pub struct Sweep {
    pub draw: Draw,
    gammas: Vec<f64>,
}

/// The reliability curves, in this many bins.
#[derive(Serialize)]
pub struct DrawCurves(pub Sweep, pub usize);

#[derive(Serialize)]
pub struct CompareEstimators(pub Sweep);

impl Draw {
    pub fn simulate(&self, desk: Desk) -> Result<Rc<Deformable>, Error> {
        let Self { seed, row_count, separation, is_outcome_model_wrong, pipeline: Pipeline { method, .. }, .. } = *self;
        let learning = Learning {
            fitting: Fitting::new(Learner::Logistic, seed),
            learns_arm: false,
            learns_outcome: method.estimator.needs_outcome_models,
        };
        let (slot, estimand) = (if self.index == 0 { "shown sample" } else { "replicate" }, method.policy.estimand);
        desk.try_keep(slot, &(&learning, row_count, separation, is_outcome_model_wrong, estimand), || {
            let (simulated, log_odds) = simple::separated(row_count, separation, seed);
            let observed = simulated.observed.clone();
            let seen = if is_outcome_model_wrong {
                confounder::without(&observed, simple::STRONGEST)
            } else {
                observed.clone()
            };
            let fitted = learning.models(&seen, Supplied::default())?.modelled;
            let modelled = Modelled::new(observed, fitted.outcome(Quantity::Mean, true, &[]).models.clone());
            Ok(Deformable { replicate: Replicate::new(modelled, &simulated.truth, estimand), log_odds })
        })
    }

    pub fn scores(&self, sample: &Deformable, gamma: f64) -> Propensity {
        let deformation = Deformation { gamma, shift: self.shift, noise: self.noise };
        sample.replicate.given(deformation.scores(&sample.log_odds, self.seed))
    }
}

impl Sweep {
    pub fn all(context: &Context) -> Result<Vec<Self>, Error> {
        let (settings, pipeline) = (&context.settings, Pipeline::new(&context.settings)?);
        let [separation, shift, noise] = [SEPARATION, SHIFT, NOISE].map(|parameter| settings.number(&parameter));
        let (row_count, is_outcome_model_wrong) = (settings.count(&N), settings.text(&OUTCOME_MODEL) == "wrong");
        let sweep = |index| {
            let seed = context.seed().child("replicate", index);
            let draw = Draw { seed, row_count, index, separation, is_outcome_model_wrong, shift, noise, pipeline };
            Self { draw, gammas: settings.numbers(&GAMMAS).into() }
        };
        Ok((0..settings.count(&REPLICATES)).map(sweep).collect())
    }

    fn each<T>(&self, desk: Desk, measure: impl Fn(&Replicate, &Pipeline, &Propensity) -> T) -> Result<Vec<T>, Error> {
        let deformable = self.draw.simulate(desk)?;
        Ok(self
            .gammas
            .iter()
            .map(|&gamma| measure(&deformable.replicate, &self.draw.pipeline, &self.draw.scores(&deformable, gamma)))
            .collect())
    }
}

impl Job for Sweep {
    type Output = Vec<Pair>;
    type Error = Error;

    fn run(&self, desk: Desk, _: &Outputs) -> Result<Vec<Pair>, Error> {
        self.each(desk, Replicate::pair)
    }
}

impl Job for DrawCurves {
    type Output = Vec<Curves>;
    type Error = Error;

    fn run(&self, desk: Desk, _: &Outputs) -> Result<Vec<Curves>, Error> {
        self.0.each(desk, |replicate, pipeline, raw| replicate.curves(pipeline, raw, self.1))
    }
}

impl Job for CompareEstimators {
    type Output = Vec<ComparedEstimator>;
    type Error = Error;

    fn run(&self, desk: Desk, _: &Outputs) -> Result<Vec<ComparedEstimator>, Error> {
        let Draw { pipeline, .. } = self.0.draw;
        let replacing =
            |replacement, method: Method| Method { matching: Matching { replacement, ..method.matching }, ..method };
        let mut methods = Pipeline { method: replacing(true, pipeline.method), ..pipeline }
            .each_method(&self.0.draw.simulate(desk)?.replicate.modelled);
        methods.extend(
            methods
                .iter()
                .find(|method| method.estimator.options.contains(&"replacement"))
                .map(|&method| replacing(false, method)),
        );
        let by_gamma = self.0.each(desk, |replicate, pipeline, raw| {
            let calibrated = pipeline.calibrate(raw, &replicate.modelled);
            Vec::from_iter(
                methods.iter().map(|method| [raw, &calibrated].map(|scores| replicate.error(method, scores).0.abs())),
            )
        })?;
        let compared = |(at, method): (usize, &Method)| ComparedEstimator {
            label: format!("{}{}", method.estimator.label, if method.matching.replacement { "" } else { " 1:1" }),
            errors: by_gamma.iter().map(|errors| errors[at]).collect(),
        };
        Ok(methods.iter().enumerate().map(compared).collect())
    }
}

pub fn average(replicates: &[Vec<ComparedEstimator>]) -> Vec<ComparedEstimator> {
    let averaged = |(which, first): (usize, &ComparedEstimator)| {
        let mean_error = |gamma: usize, side: usize| {
            let errors = replicates.iter().map(|replicate| replicate[which].errors[gamma][side]);
            mean(&errors.filter(|error| error.is_finite()).collect::<Vec<_>>())
        };
        let errors = (0..first.errors.len()).map(|gamma| [0, 1].map(|side| mean_error(gamma, side))).collect();
        ComparedEstimator { label: first.label.clone(), errors }
    };
    replicates.first().into_iter().flatten().enumerate().map(averaged).collect()
}
