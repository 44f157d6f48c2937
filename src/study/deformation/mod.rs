//! Experiment 1: true propensities are deformed, and then calibrated.

mod parameters;
mod sweep;

pub use parameters::{GAMMA, NOISE, SHIFT};
pub use sweep::ComparedEstimator;

use super::outcomes::{self, Outcomes, has_failed};
use super::parameters::BINS;
use super::population::Population;
use super::replicates::{Curves, Pair, Shown};
use super::{Context, DataUse, Error, Plan, Study};
use crate::jobs::Outputs;
use crate::simulate::simple;
use parameters::{GAMMAS, PARAMETERS};
use serde::Serialize;
use sweep::{CompareEstimators, DrawCurves, Sweep, average};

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

/// Comparing the estimators costs several times the rest, and needs no more replicates than this.
const MOST_COMPARED: usize = 50;

#[derive(Serialize)]
pub struct Findings {
    pub sample: Shown,
    pub population: Population,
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

fn plan(context: &Context, plan: &mut Plan) -> Result<(), Error> {
    for (index, sweep) in Sweep::all(context)?.into_iter().enumerate() {
        if context.shows(&["curves"]) && index == 0 {
            plan.stream(DrawCurves(sweep.clone(), context.settings.count(&BINS)), &[]);
        }
        if context.reports(outcomes::FIGURES) {
            plan.stream(sweep.clone(), &[]);
        }
        if context.shows(&["estimators"]) && index < MOST_COMPARED {
            plan.stream(CompareEstimators(sweep), &[]);
        }
    }
    Ok(())
}

fn summarize(context: &Context, outputs: &Outputs) -> Result<super::Summary, Error> {
    let (settings, all) = (&context.settings, Sweep::all(context)?);
    let (draw, gamma, bins) = (&all[0].draw, settings.number(&GAMMA), settings.count(&BINS));
    let first = draw.simulate(context.desk)?;
    let shown = context.desk.keep("shown", &(draw, gamma, bins), || {
        let (shown, notices, [raw, calibrated]) =
            first.replicate.show(&draw.pipeline, &draw.scores(&first, gamma), bins);
        let observed = &first.replicate.modelled.observed;
        let column = &observed.covariates.columns[simple::STRONGEST];
        (shown, notices, Population::new(&column.name, &column.values, observed.arms.indicator(1), [&raw, &calibrated]))
    });
    let (sample, mut notices, population) = (*shown).clone();

    let curves = outputs.of(&DrawCurves(all[0].clone(), bins)).unwrap_or_default();
    let sweeps: Vec<Vec<Pair>> = all.iter().map_while(|sweep| outputs.of(sweep)).collect();
    let comparisons: Vec<_> =
        all.iter().take(MOST_COMPARED).map_while(|sweep| outputs.of(&CompareEstimators(sweep.clone()))).collect();
    let group = |(at, &gamma): (usize, &f64)| Group {
        gamma,
        outcomes: Outcomes::new(sweeps.iter().map(|sweep| sweep[at]).collect()),
    };
    let groups: Vec<Group> = settings.numbers(&GAMMAS).iter().enumerate().map(group).collect();
    let failed = sweeps.iter().filter(|sweep| sweep.iter().any(has_failed)).count();
    notices.extend(outcomes::notices(failed, groups.iter().map(|group| &group.outcomes)));
    let findings = Findings {
        sample,
        population,
        replicates: sweeps.len(),
        failed,
        groups,
        curves,
        estimators: average(&comparisons),
    };
    Ok((super::Findings::Deformation(Box::new(findings)), notices))
}
