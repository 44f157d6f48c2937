//! Experiment 2: propensities are learned out of fold, and then calibrated.

mod case;
pub mod process;

use super::fitting::{self, FOLDS, LEARNER, LEARNERS, learner_named};
use super::nuisance::Sample;
use super::outcomes::{self, Outcomes, has_failed};
use super::parameters::{BINS, REPLICATES, SEED, WORKERS};
use super::pipeline;
use super::replicates::{Curves, Shown};
use super::{Context, DataUse, Error, Plan, Shortcut, Study};
use crate::jobs::Outputs;
use crate::learn::{Learner, Trial};
use crate::notice::Notice;
use crate::parameter::{Choice, Kind, Parameter, Place, Settings};
use case::{Case, Measured};
use process::{CONFOUNDERS, Draw, is_simple};
use serde::Serialize;

pub const STUDY: Study = Study {
    name: "learners",
    title: "Learners",
    about: "Real scores come from a model that learns who gets treated, and not every model gives real probabilities. \
            Choose one, and see whether calibration improves its estimate.",
    parameters: || PARAMETERS,
    shortcuts: &[
        Shortcut {
            label: "Tuned",
            help: "Let an inner cross-validation choose the learner's complexity.",
            values: &[("trees", ""), ("depth", ""), ("penalty", ""), ("learning-rate", "")],
        },
        Shortcut {
            label: "Too timid",
            help: "Ridge regression with its slopes shrunk hard, which keeps the order of the rows.",
            values: &[("learner", "ridge"), ("penalty", "0.3")],
        },
        Shortcut {
            label: "Too simple",
            help: "A forest of stumps, whose scores stay too near the average.",
            values: &[("learner", "forest"), ("trees", "50"), ("depth", "1")],
        },
        Shortcut {
            label: "Too complex",
            help: "Many deep boosted trees, which learn the noise.",
            values: &[("learner", "boosting"), ("trees", "150"), ("depth", "8")],
        },
    ],
    data: DataUse::Instance,
    plan,
    summarize,
};

const PARAMETERS: &[Parameter] = &[
    process::PROCESS.main(),
    FOLDS,
    LEARNER
        .derived(|settings| if is_in_sample(settings) { "logistic" } else { "forest" }.into())
        .place(place_of_learner),
    COMPARED,
    fitting::TREES.when(has_trees).place(|settings| if_it_shapes_the_shown(fitting::TREES, Place::Main, settings)),
    fitting::DEPTH.when(has_trees).place(|settings| if_it_shapes_the_shown(fitting::DEPTH, Place::Lead, settings)),
    Parameter { help: "A larger one shrinks the slopes, which pulls the scores together. If empty or a list, the best value is found.", ..fitting::PENALTY }
        .when(|settings| uses(settings, &[Learner::Lasso, Learner::Ridge]))
        .place(|settings| if_it_shapes_the_shown(fitting::PENALTY, Place::Lead, settings)),
    pipeline::CALIBRATOR.main(),
    pipeline::ESTIMATOR,
    fitting::LEARNING_RATE.when(|settings| uses(settings, &[Learner::Boosting, Learner::Auto])),
    PRESET,
    fitting::INNER_FOLDS.when(|_| true),
    fitting::REPEATS,
    process::N,
    process::CONFOUNDER,
    process::TREATMENT_SHAPE,
    process::OUTCOME_SHAPE,
    process::OVERLAP,
    process::HETEROGENEITY,
    REPLICATES.derived(|settings| if settings.has_data { "1" } else { "10" }.into()),
    pipeline::ESTIMAND,
    pipeline::STRATA,
    pipeline::FIXED_WIDTH,
    pipeline::REPLACEMENT,
    pipeline::CAP,
    pipeline::TRIM,
    BINS,
    SEED,
    WORKERS,
];

/// The broken assumptions have biases far above their noise, and need no more replicates than this.
const MOST_BROKEN: usize = 50;

const COMPARED: Parameter = Parameter::new(
    "learners",
    "Learners to compare",
    Kind::Choices(|| LEARNERS.map(|(_, choice)| choice).into()),
    "Each is fitted to every replicate.",
)
.derived(|settings| if is_in_sample(settings) { "logistic" } else { "logistic,lasso,ridge,forest,boosting" }.into());

const PRESET: Parameter = Parameter::new(
    "preset",
    "Grids",
    Kind::Choice(|| {
        vec![
            Choice::new("quick", "Quick", "Small grids, with 5 by 3 folds."),
            Choice::new("paper", "The paper's", "The full grids, with 10 by 10 folds: minutes for each ACIC sample."),
        ]
    }),
    "The settings that each learner is tuned over.",
)
.default("quick");

fn is_in_sample(settings: &Settings) -> bool {
    settings.count(&FOLDS) == 1
}

fn compared(settings: &Settings) -> impl Iterator<Item = Learner> {
    settings.texts(&COMPARED).iter().map(|name| learner_named(name))
}

fn uses(settings: &Settings, learners: &[Learner]) -> bool {
    compared(settings).chain([learner_named(settings.text(&LEARNER))]).any(|used| learners.contains(&used))
}

fn if_it_shapes_the_shown(parameter: Parameter, place: Place, settings: &Settings) -> Place {
    if (parameter.applies)(settings) { place } else { Place::Folded }
}

/// It leads only where the learner has no slider for its complexity.
fn place_of_learner(settings: &Settings) -> Place {
    if learner_named(settings.text(&LEARNER)) == Learner::Logistic { Place::Lead } else { Place::Main }
}

fn has_trees(settings: &Settings) -> bool {
    uses(settings, &[Learner::Forest, Learner::Boosting, Learner::Auto])
}

#[derive(Serialize)]
pub struct Findings {
    pub sample: Shown,
    /// How each setting of the shown learner did in that sample's inner folds.
    pub tuning: Vec<Trial>,
    /// The members of `auto` in that sample, with their weights.
    pub members: Vec<(String, f64)>,
    /// Those that every learner has finished.
    pub replicates: usize,
    pub failed: usize,
    pub groups: Vec<Group>,
    /// Logistic regression, then any other learner shown, under each of [`CONFOUNDERS`]. Only figures ask for these.
    #[serde(skip)]
    pub broken: Vec<[Outcomes; CONFOUNDERS.len()]>,
}

#[derive(Serialize)]
pub struct Group {
    pub learner: String,
    #[serde(flatten)]
    pub outcomes: Outcomes,
    /// Of the first replicate.
    #[serde(skip)]
    pub curves: Option<Curves>,
}

/// The cases of one replicate.
struct Cases {
    compared: Vec<Case>,
    /// By learner, then confounder.
    broken: Vec<Vec<Case>>,
}

/// The case at the top of the lab, and those of each replicate.
fn cases(context: &Context) -> Result<(Case, Vec<Cases>), Error> {
    let (settings, shown) = (&context.settings, learner_named(context.settings.text(&LEARNER)));
    let of_replicate = |replicate: usize| {
        let draw = Draw::new(context, replicate);
        let is_broken = context.shows(&["broken"]) && is_simple(settings) && replicate < MOST_BROKEN;
        let is_compared = context.reports(outcomes::FIGURES) || (replicate == 0 && context.shows(&["curves"]));
        Ok(Cases {
            compared: compared(settings)
                .filter(|_| is_compared)
                .map(|learner| Case::new(context, draw.clone(), learner))
                .collect::<Result<_, _>>()?,
            broken: if is_broken { Case::broken_variants(context, &draw, shown)? } else { Vec::new() },
        })
    };
    let replicates = (0..settings.count(&REPLICATES)).map(of_replicate).collect::<Result<_, Error>>()?;
    Ok((Case::new(context, Draw::new(context, 0), shown)?, replicates))
}

fn plan(context: &Context, plan: &mut Plan) -> Result<(), Error> {
    let (shown, replicates) = cases(context)?;
    let like = shown.nuisance.sample.observed(context.desk)?;
    shown.nuisance.plan(context.desk, &like, plan, true)?;
    for case in
        replicates.into_iter().flat_map(|cases| cases.compared.into_iter().chain(cases.broken.into_iter().flatten()))
    {
        let fits = case.nuisance.plan(context.desk, &like, plan, false)?;
        plan.stream(case, &fits);
    }
    Ok(())
}

fn summarize(context: &Context, outputs: &Outputs) -> Result<(super::Findings, Vec<Notice>), Error> {
    let (shown, replicates) = cases(context)?;
    let top = context.desk.try_keep("shown", &shown, || {
        let scored = shown.score(context.desk, outputs)?;
        let (sample, notices, _) = scored.replicate.show(&shown.pipeline, &scored.raw, shown.bins);
        Ok::<_, Error>((sample, notices, scored.tuned))
    })?;
    let (sample, mut notices, tuned) = (*top).clone();

    // Only whole replicates count, so that the learners are compared on the same samples even in a run cut short.
    let whole = |cases: &[Case]| cases.iter().map(|case| outputs.of(case)).collect::<Option<Vec<Measured>>>();
    let finished: Vec<Vec<Measured>> =
        replicates.iter().map_while(|cases| whole(&cases.compared).filter(|all| !all.is_empty())).collect();
    let outcomes_of =
        |finished: &[Vec<Measured>], at: usize| Outcomes::new(finished.iter().map(|measured| measured[at].0).collect());
    let group = |(at, name): (usize, &String)| {
        let curves = finished.iter().find_map(|measured| measured[at].1.clone());
        Group { learner: name.clone(), outcomes: outcomes_of(&finished, at), curves }
    };
    let groups: Vec<Group> = context.settings.texts(&COMPARED).iter().enumerate().map(group).collect();
    let failed = finished.iter().filter(|measured| measured.iter().any(|(pair, _)| has_failed(pair))).count();
    notices.extend(outcomes::notices(failed, groups.iter().map(|group| &group.outcomes)));
    let broken = |learner: usize| {
        let finished: Vec<_> = replicates.iter().map_while(|cases| whole(cases.broken.get(learner)?)).collect();
        std::array::from_fn(|confounder| outcomes_of(&finished, confounder))
    };
    let broken = (0..replicates[0].broken.len()).map(broken).collect();
    let findings = Findings {
        sample,
        tuning: tuned.tuning,
        members: tuned.members,
        replicates: finished.len(),
        failed,
        groups,
        broken,
    };
    Ok((super::Findings::Learners(Box::new(findings)), notices))
}
