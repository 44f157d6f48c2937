//! The average effect in the user's table, before and after calibration.

mod analysis;
mod bootstrap;
mod cautions;
mod comparison;

pub use analysis::{Analysis, Reported};
pub use comparison::Compared;

use super::nuisance::{self, FITTING, Nuisance};
use super::parameters::{BINS, SEED, WORKERS};
use super::pipeline::{self, PIPELINE, Pipeline};
use super::source::{self, SOURCE};
use super::{Context, DataUse, Error, Job, Output, Outputs, Shortcut, Study, reading};
use crate::diagnose::verdict::{Evidence, Verdict};
use crate::notice::Notice;
use crate::parameter::Settings;
use crate::sample::Selection;
use serde::Serialize;
use std::rc::Rc;

pub const STUDY: Study = Study {
    name: "ate",
    title: "Your data",
    about: "Estimate a treatment's average effect from your own table, and see whether calibration helped. The table \
            stays on this machine.",
    parameters: &[
        reading::SHEET,
        reading::DECIMAL,
        reading::ENCODING,
        reading::MISSING_CODES,
        source::TREATMENT.derived(|settings| for_example(settings, "qsmk")),
        source::TREATED,
        source::OUTCOME.derived(|settings| for_example(settings, "wt82_71")),
        source::COVARIATES.derived(|settings| for_example(settings, EXAMPLE_COVARIATES)),
        source::SQUARES,
        source::CATEGORICAL.derived(example_categories),
        source::SCORE,
        nuisance::LEARNER.main(),
        pipeline::CALIBRATOR.default("platt-logit").main(),
        pipeline::ESTIMATOR.derived(|settings| if has_covariates(settings) { "aipw" } else { "hajek" }.into()).main(),
        pipeline::ESTIMAND.main(),
        pipeline::STRATA,
        pipeline::FIXED_WIDTH,
        pipeline::REPLACEMENT,
        pipeline::CAP,
        pipeline::TRIM,
        bootstrap::BOOTSTRAP,
        nuisance::FOLDS,
        nuisance::INNER_FOLDS,
        nuisance::REPEATS,
        nuisance::TREES,
        nuisance::DEPTH,
        nuisance::LEARNING_RATE,
        nuisance::PENALTY,
        BINS,
        SEED,
        WORKERS,
    ],
    shortcuts: &[
        Shortcut {
            label: "Most accurate",
            help: "Doubly robust, with linear and tree models fitted out of fold.",
            values: &[("learner", ""), ("folds", ""), ("estimator", ""), ("calibrator", "")],
        },
        Shortcut {
            label: "Textbook weighting",
            help: "Inverse probability weights from one logistic regression on all the rows.",
            values: &[("learner", "logistic"), ("folds", "1"), ("estimator", "hajek"), ("calibrator", "")],
        },
    ],
    data: DataUse::TableOrExample,
    plan,
    run,
    summarize,
};

const EXAMPLE_COVARIATES: &str = "sex,race,education,exercise,active,age,smokeintensity,smokeyrs,wt71";

fn for_example(settings: &Settings, text: &str) -> String {
    if settings.has_data { "" } else { text }.into()
}

fn example_categories(settings: &Settings) -> String {
    let lists = |role, name: &str| settings.texts(role).iter().any(|listed| listed.eq_ignore_ascii_case(name));
    let is_covariate = |name| lists(&source::COVARIATES, name) || lists(&source::COVARIATES, "*");
    let is_used = |name: &&'static str| is_covariate(name) && !lists(&source::SQUARES, name);
    for_example(
        settings,
        &["education", "exercise", "active"].into_iter().filter(is_used).collect::<Vec<_>>().join(","),
    )
}

fn has_covariates(settings: &Settings) -> bool {
    [source::COVARIATES, source::CATEGORICAL, source::SQUARES].iter().any(|role| !settings.texts(role).is_empty())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    pub rows: Rows,
    /// The difference of the arms' plain means.
    pub crude: f64,
    pub verdict: Verdict,
    pub evidence: Evidence,
    pub raw: Reported,
    pub calibrated: Reported,
    /// The resamples behind the intervals; 0 where they come from influence functions.
    pub resamples: usize,
    #[serde(skip)]
    pub analysis: Rc<Analysis>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Rows {
    pub read: usize,
    pub used: usize,
    pub treated: usize,
}

impl Rows {
    pub fn of(Selection { rows_read, observed, .. }: &Selection) -> Self {
        Self { read: *rows_read, used: observed.row_count(), treated: observed.treated_count() }
    }
}

/// What every step of the study starts from.
struct Setup {
    pipeline: Pipeline,
    selection: Rc<Selection>,
    nuisance: Nuisance,
}

impl Setup {
    fn new(context: &Context) -> Result<Self, Error> {
        let pipeline = Pipeline::new(&context.settings)?;
        let selection = context.selection()?;
        let wanted = [selection.score.is_none(), pipeline.method.estimator.needs_outcome_models];
        match wanted {
            _ if !selection.observed.covariates.columns.is_empty() => {}
            [true, _] => return Err(Error::NothingToAdjustFor),
            [_, true] => return Err(Error::NoOutcomeModels),
            _ => {}
        }
        let nuisance = Nuisance::new(context, &selection.observed, &context.key(&[SOURCE]), wanted)?;
        Ok(Self { pipeline, selection, nuisance })
    }
}

fn plan(context: &Context) -> Result<Vec<Job>, Error> {
    let key = context.key(&[SOURCE, FITTING, PIPELINE]);
    let resamples = (0..context.settings.count(&bootstrap::BOOTSTRAP))
        .map(|index| Job::streaming(format!("{key} resample {index}")));
    Ok(Setup::new(context)?.nuisance.jobs().into_iter().chain(resamples).collect())
}

fn run(context: &Context, job: usize, _: &Outputs) -> Result<Output, Error> {
    let setup = Setup::new(context)?;
    let resample = || Output::of(&bootstrap::resample(context, &setup, job - setup.nuisance.job_count()));
    Ok(setup.nuisance.run(job).unwrap_or_else(resample))
}

fn summarize(context: &Context, outputs: &Outputs) -> Result<super::Summary, Error> {
    let setup = Setup::new(context)?;
    let key = format!("{}{}", context.key(&[SOURCE, FITTING, PIPELINE, &[BINS]]), context.with_figures);
    let analysis = context.try_keep("analysis", key, || Analysis::new(context, &setup, outputs))?;
    let mut notices = analysis.notices.clone();
    let mut reported = analysis.reported.clone();
    let resamples = outputs.finished(setup.nuisance.job_count()..outputs.0.len());
    let resamples = bootstrap::replace_intervals(&mut reported, &resamples, &mut notices);
    let [raw, calibrated] = reported.map(|reported| reported.with_e_value(analysis.outcome_sd));
    if resamples > 0 && setup.pipeline.method.estimator.name == "matching" {
        let message = "The bootstrap is unreliable for matching. Set \"bootstrap\" to 0 for a sounder interval.";
        notices.push(Notice::new("resampled-matches", message));
    }
    if [&raw, &calibrated].iter().any(|side| side.lacks_only_e_value()) {
        let message = "An E-value is missing, because the outcome hardly varies beside the size of the estimate.";
        notices.push(Notice::new("no-e-value", message));
    }
    let findings = Findings {
        rows: Rows::of(&setup.selection),
        crude: analysis.crude.estimate,
        verdict: analysis.evidence.verdict(),
        evidence: analysis.evidence.clone(),
        raw,
        calibrated,
        resamples,
        analysis,
    };
    Ok((super::Findings::Ate(Box::new(findings)), notices))
}
