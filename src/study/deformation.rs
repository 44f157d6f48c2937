//! Experiment 1: true propensities are deformed, and then calibrated.

use super::nuisance::{Learning, Supplied};
use super::parameters::{BINS, N, REPLICATES, SEED, WORKERS};
use super::pipeline::{self, Pipeline};
use super::replicates::{self, Curves, Outcomes, Pair, Replicate, Shown, has_failed};
use super::{Context, DataUse, Error, Plan, Study};
use crate::estimate::{Matching, Method};
use crate::jobs::{Desk, Job, Outputs};
use crate::learn::{Fitting, Learner};
use crate::numeric::math::expit_all;
use crate::numeric::random::Seed;
use crate::numeric::summary::mean;
use crate::parameter::{Kind, Parameter, Range};
use crate::simulate::simple;
use crate::weigh::Propensity;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

pub const STUDY: Study = Study {
    name: "deformation",
    title: "Deformed scores",
    about: "A propensity score is someone's chance of being treated. Weighting by it finds the true effect only if the \
            chances are right. Bend them, and see what calibration repairs.",
    parameters: || PARAMETERS,
    shortcuts: &[],
    data: DataUse::None,
    plan,
    summarize,
};

const PARAMETERS: &[Parameter] = &[
    GAMMA.main(),
    pipeline::CALIBRATOR.main(),
    pipeline::ESTIMATOR.main(),
    pipeline::ESTIMAND,
    pipeline::STRATA,
    pipeline::FIXED_WIDTH,
    pipeline::REPLACEMENT,
    pipeline::CAP,
    pipeline::TRIM,
    N.default("10000"),
    REPLICATES.default("10"),
    GAMMAS,
    BINS,
    // A typical sample: at γ = 2 its raw estimate is near the median over seeds.
    SEED.default("7"),
    WORKERS,
];

const GAMMA_RANGE: Range = Range::real(0.01, 10.0);

pub const GAMMA: Parameter = Parameter::new(
    "gamma",
    "Deformation γ",
    Kind::Number(GAMMA_RANGE.log_slider(0.125, 4.0)),
    "Multiplies the true log odds. Below 1 the scores are underconfident; above 1, overconfident.",
)
.default("2");

const GAMMAS: Parameter =
    Parameter::new("gammas", "Values of γ to sweep", Kind::Numbers(GAMMA_RANGE), "Each is tried on every replicate.")
        .default("1/8,1/4,1/3,1/2,3/4,1,1.25,1.5,1.75,2,3");

/// Comparing the estimators costs several times the rest, and needs no more replicates than this.
const MOST_COMPARED: usize = 50;

#[derive(Serialize)]
pub struct Findings {
    pub sample: Shown,
    pub replicates: usize,
    pub failed: usize,
    pub groups: Vec<Group>,
    /// The first replicate at each γ.
    #[serde(skip)]
    pub curves: Vec<Curves>,
    #[serde(skip)]
    pub estimators: Vec<ComparedEstimator>,
}

#[derive(Serialize)]
pub struct Group {
    pub gamma: f64,
    #[serde(flatten)]
    pub outcomes: Outcomes,
}

/// An estimator's absolute error at each γ, raw and calibrated.
#[derive(Serialize, Deserialize)]
pub struct ComparedEstimator {
    pub label: String,
    pub errors: Vec<[f64; 2]>,
}

struct Deformable {
    replicate: Replicate,
    log_odds: Vec<f64>,
}

impl Deformable {
    fn scores(&self, gamma: f64) -> Propensity {
        let mut values: Vec<f64> = self.log_odds.iter().map(|log_odds| gamma * log_odds).collect();
        expit_all(&mut values);
        self.replicate.given(values)
    }
}

/// One replicate, and what is done with its scores.
#[derive(Clone, Serialize)]
struct Draw {
    seed: Seed,
    row_count: usize,
    index: usize,
    pipeline: Pipeline,
}

/// The same at each γ.
#[derive(Clone, Serialize)]
struct Sweep {
    draw: Draw,
    gammas: Vec<f64>,
}

/// The reliability curves, in this many bins.
#[derive(Serialize)]
struct DrawCurves(Sweep, usize);

#[derive(Serialize)]
struct CompareEstimators(Sweep);

impl Draw {
    fn simulate(&self, desk: Desk) -> Result<Rc<Deformable>, Error> {
        let (seed, method) = (self.seed.child("replicate", self.index), self.pipeline.method);
        let learning = Learning {
            fitting: Fitting::new(Learner::Logistic, seed),
            learns_arm: false,
            learns_outcome: method.estimator.needs_outcome_models,
        };
        let (slot, row_count, estimand) =
            (if self.index == 0 { "shown sample" } else { "replicate" }, self.row_count, method.policy.estimand);
        desk.try_keep(slot, &(&learning, row_count, estimand), || {
            let (simulated, log_odds) = simple::generate(row_count, seed);
            let modelled = learning.models(&simulated.observed, Supplied::default())?.modelled;
            Ok(Deformable { replicate: Replicate::new(modelled, &simulated.truth, estimand), log_odds })
        })
    }
}

impl Sweep {
    fn all(context: &Context) -> Result<Vec<Self>, Error> {
        let (settings, seed) = (&context.settings, context.seed());
        let (pipeline, row_count) = (Pipeline::new(settings)?, settings.count(&N));
        let sweep =
            |index| Self { draw: Draw { seed, row_count, index, pipeline }, gammas: settings.numbers(&GAMMAS).into() };
        Ok((0..settings.count(&REPLICATES)).map(sweep).collect())
    }

    fn each<T>(&self, desk: Desk, measure: impl Fn(&Replicate, &Pipeline, &Propensity) -> T) -> Result<Vec<T>, Error> {
        let deformable = self.draw.simulate(desk)?;
        Ok(self
            .gammas
            .iter()
            .map(|&gamma| measure(&deformable.replicate, &self.draw.pipeline, &deformable.scores(gamma)))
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
            let calibrated = raw.calibrated(pipeline.calibrator);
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

fn plan(context: &Context, plan: &mut Plan) -> Result<(), Error> {
    for (index, sweep) in Sweep::all(context)?.into_iter().enumerate() {
        if context.with_figures && index == 0 {
            plan.stream(DrawCurves(sweep.clone(), context.settings.count(&BINS)), &[]);
        }
        plan.stream(sweep.clone(), &[]);
        if context.with_figures && index < MOST_COMPARED {
            plan.stream(CompareEstimators(sweep), &[]);
        }
    }
    Ok(())
}

fn average(replicates: &[Vec<ComparedEstimator>]) -> Vec<ComparedEstimator> {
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

fn summarize(context: &Context, outputs: &Outputs) -> Result<super::Summary, Error> {
    let (settings, all) = (&context.settings, Sweep::all(context)?);
    let (draw, gamma, bins) = (&all[0].draw, settings.number(&GAMMA), settings.count(&BINS));
    let first = draw.simulate(context.desk)?;
    let shown = context
        .desk
        .keep("shown", &(draw, gamma, bins), || first.replicate.show(&draw.pipeline, &first.scores(gamma), bins));
    let (sample, mut notices) = (*shown).clone();

    let curves = outputs.of(&DrawCurves(all[0].clone(), bins)).unwrap_or_default();
    let sweeps: Vec<Vec<Pair>> = all.iter().filter_map(|sweep| outputs.of(sweep)).collect();
    let comparisons: Vec<_> =
        all.iter().take(MOST_COMPARED).filter_map(|sweep| outputs.of(&CompareEstimators(sweep.clone()))).collect();
    let group = |(at, &gamma): (usize, &f64)| Group {
        gamma,
        outcomes: Outcomes::new(sweeps.iter().map(|sweep| sweep[at]).collect()),
    };
    let groups: Vec<Group> = settings.numbers(&GAMMAS).iter().enumerate().map(group).collect();
    let failed = sweeps.iter().filter(|sweep| sweep.iter().any(has_failed)).count();
    notices.extend(replicates::notices(failed, groups.iter().map(|group| &group.outcomes)));
    let findings =
        Findings { sample, replicates: sweeps.len(), failed, groups, curves, estimators: average(&comparisons) };
    Ok((super::Findings::Deformation(Box::new(findings)), notices))
}
