//! The study on the user's table. Its jobs are the nuisance models, their pseudo-outcomes, and the DR-learner of those.

use super::Findings;
use super::analysis::{Analysis, Calibrated};
use super::models::{Given, Models, Plan};
use crate::learn::{CrossFit, Model};
use crate::notice::Notice;
use crate::sample::Selection;
use crate::study::ate::Rows;
use crate::study::nuisance::{FITTING, fitting};
use crate::study::pipeline::CALIBRATOR;
use crate::study::source::{MU0, MU1, PREDICTION, SCORE, SOURCE};
use crate::study::{Context, Error, Job, Output, Outputs};
use serde::Serialize;
use std::rc::Rc;

/// Out of fold, each row helps to predict the others, which can double the slope's variance. These p-values would then
/// be above 0.05.
const BORDERLINE: std::ops::Range<f64> = 0.01..0.05;

#[derive(Serialize)]
pub struct Studied {
    pub rows: Rows,
    #[serde(flatten)]
    pub analysis: Analysis,
    #[serde(skip)]
    pub selection: Rc<Selection>,
    /// The numbers of folds and of repeats, if anything was learned.
    #[serde(skip)]
    pub design: Option<[usize; 2]>,
    #[serde(skip)]
    models: Rc<Models>,
}

impl Studied {
    /// The columns that go back to the user beside their rows.
    pub fn columns(&self) -> Vec<(&'static str, Vec<f64>)> {
        let (calibrated, models) = (&self.analysis.calibrated, &self.models);
        let predictions = &calibrated.evidence.predictions;
        let in_rows = |ascending: Vec<f64>| calibrated.ranking.restore(ascending);
        let effects = |calibrator| in_rows(calibrated.map(calibrator).apply(predictions));
        let groups = calibrated.subgroups.iter().zip(1..).flat_map(|(group, number)| vec![f64::from(number); group.n]);
        let smooth = effects("smooth");
        // Without evidence that effects differ, any curve is mostly noise, and heavy tails can make it wild.
        let (differ, average) = (calibrated.blp.finds_heterogeneity(), self.analysis.average.estimate);
        vec![
            ("raw_effect", in_rows(predictions.clone())),
            ("calibrated_effect", if differ { smooth.clone() } else { vec![average; predictions.len()] }),
            ("subgroup", in_rows(groups.collect())),
            ("blp_effect", effects("blp")),
            ("isotonic_effect", effects("isotonic")),
            ("smooth_effect", smooth),
            ("pseudo_outcome", models.pseudo_outcomes.to_vec()),
            ("postcal_score", models.propensity.clone()),
            ("postcal_mu0", models.outcome_models[0].clone()),
            ("postcal_mu1", models.outcome_models[1].clone()),
        ]
    }
}

fn key(context: &Context) -> String {
    context.key(&[SOURCE, FITTING, &[CALIBRATOR]])
}

fn prepare<'a>(context: &Context, selection: &'a Selection) -> Result<Plan<'a>, Error> {
    let absent = [PREDICTION, SCORE, MU0, MU1].into_iter().find(|role| context.settings.text(role).is_empty());
    if let Some(role) = absent.filter(|_| selection.observed.covariates.columns.is_empty()) {
        return Err(Error::NothingToLearnFrom(role.name));
    }
    let outcome_models = [selection.mu0.as_deref(), selection.mu1.as_deref()];
    let given = Given { propensity: selection.score.as_deref(), outcome_models };
    Plan::new(context, &selection.observed, given, &context.key(&[SOURCE]))
}

fn models(context: &Context, plan: &Plan, outputs: &Outputs) -> Result<Rc<Models>, Error> {
    let (table, selection) = (context.table()?, context.selection()?);
    let row_number = |index: usize| table.row_number(selection.used_rows[index] as usize) as usize;
    context.try_keep("effect models", key(context), || plan.models(context, outputs, &row_number))
}

fn new_learner(context: &Context, selection: &Selection, target: Rc<Vec<f64>>) -> Result<CrossFit, Error> {
    let fitting = fitting(&context.settings, context.seed());
    if fitting.folds == Some(1) {
        return Err(Error::InSamplePrediction);
    }
    Ok(CrossFit::new(selection.observed.clone(), Model::Effect(target), &fitting, None)?)
}

fn learner(
    context: &Context,
    selection: &Selection,
    target: impl FnOnce() -> Rc<Vec<f64>>,
) -> Result<Rc<CrossFit>, Error> {
    context.try_keep("effect learner", key(context), || new_learner(context, selection, target()))
}

pub fn plan(context: &Context) -> Result<Vec<Job>, Error> {
    let selection = context.selection()?;
    let mut jobs = prepare(context, &selection)?.nuisance.jobs();
    if selection.prediction.is_none() {
        // The number of pieces does not depend on the target, which is not known yet.
        let pieces = new_learner(context, &selection, Rc::new(vec![0.0; selection.used_rows.len()]))?.piece_count();
        let (key, target) = (key(context), jobs.len());
        jobs.push(Job { needs: (0..target).collect(), ..Job::leading(format!("{key} pseudo-outcomes")) });
        jobs.extend(
            (0..pieces).map(|piece| Job { needs: vec![target], ..Job::leading(format!("{key} effect {piece}")) }),
        );
    }
    Ok(jobs)
}

pub fn run(context: &Context, job: usize, inputs: &Outputs) -> Result<Output, Error> {
    let selection = context.selection()?;
    let plan = prepare(context, &selection)?;
    if let Some(output) = plan.nuisance.run(job) {
        return Ok(output);
    }
    let Some(piece) = job.checked_sub(plan.nuisance.job_count() + 1) else {
        return Ok(Output::of(&models(context, &plan, inputs)?.pseudo_outcomes));
    };
    Ok(Output::of(&learner(context, &selection, || inputs.get(0).unwrap_or_default())?.fit_piece(piece)))
}

pub fn summarize(context: &Context, outputs: &Outputs) -> Result<(Findings, Vec<Notice>), Error> {
    let studied = context.try_keep("analysis", key(context), || study(context, outputs))?;
    let mut notices = [&studied.selection.notices[..], &studied.models.notices].concat();
    notices.extend(studied.analysis.notice());
    if studied.selection.prediction.is_none() && studied.analysis.blp.p_value.is_some_and(|p| BORDERLINE.contains(&p)) {
        let message = "The predictions were learned from these same rows, which makes the p-value somewhat too small. \
                       Treat the evidence that effects differ as weak.";
        notices.push(Notice::new("weak-heterogeneity", message));
    }
    Ok((Findings::Table(studied), notices))
}

fn study(context: &Context, outputs: &Outputs) -> Result<Studied, Error> {
    let selection = context.selection()?;
    let plan = prepare(context, &selection)?;
    let (models, mut design) = (models(context, &plan, outputs)?, plan.nuisance.design());
    let predictions = match &selection.prediction {
        Some(given) => given.clone(),
        None => {
            let learner = learner(context, &selection, || models.pseudo_outcomes.clone())?;
            design = Some([learner.folds(), learner.repeats()]);
            learner
                .combine(&outputs.finished(plan.nuisance.job_count() + 1..outputs.0.len()))
                .predictions
                .swap_remove(0)
        }
    };
    let calibrated = Calibrated::new(&predictions, &models.pseudo_outcomes, context.seed());
    let analysis = Analysis::new(calibrated, selection.prediction.is_none());
    Ok(Studied { rows: Rows::of(&selection), analysis, selection: selection.clone(), design, models })
}
