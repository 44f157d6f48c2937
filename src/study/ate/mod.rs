//! The average effect in the user's table, before and after calibration.

mod analysis;
mod bootstrap;
mod cautions;
mod comparison;
mod curves;
mod parameters;

pub use analysis::Analysis;
pub use bootstrap::Draw;
pub use cautions::few_events;
pub use comparison::{Compared, Comparisons};
pub use curves::{Curve, CurvePoint};

use super::assessment::Assessment;
use super::fitting::fitting;
use super::groups::ByGroup;
use super::nuisance::{Learning, Models, Nuisance, Supplied};
use super::parameters::BINS;
use super::pipeline::Pipeline;
use super::results::Results;
use super::source::{Rows, TableSample};
use super::{Context, DataUse, Error, Plan, Shortcut, Study};
use crate::diagnose::BeforeAfter;
use crate::diagnose::balance::Balance;
use crate::diagnose::confounding::Bounds;
use crate::diagnose::sensitivity::EValue;
use crate::diagnose::table_one::Line;
use crate::diagnose::verdict::{Evidence, Verdict};
use crate::jobs::{Desk, Outputs};
use crate::sample::roles::SCORE;
use bootstrap::{BOOTSTRAP, Resample};
use comparison::Compare;
use serde::Serialize;
use std::rc::Rc;

pub const STUDY: Study = Study {
    name: "ate",
    title: "Your data",
    about: "Estimate a treatment's average effect from your own table, and see whether calibration helped. The table \
            stays on this machine.",
    parameters: || &parameters::PARAMETERS,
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
    summarize,
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    pub rows: Rows,
    /// The difference of the arms' plain means.
    pub crude: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub horizon: Option<f64>,
    /// `None` where no calibration ran.
    pub verdict: Option<Verdict>,
    pub evidence: Evidence,
    #[serde(flatten)]
    pub reported: BeforeAfter<Reported>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<ByGroup>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Bounds>,
    pub table_one: Rc<Vec<Line>>,
    /// The resamples behind the intervals; 0 where they come from influence functions.
    pub resamples: usize,
    #[serde(skip)]
    pub draws: Vec<Draw>,
    /// The other methods, once figures have asked for them and they are done.
    #[serde(skip)]
    pub comparisons: Option<Comparisons>,
    #[serde(skip)]
    pub analysis: Rc<Analysis>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reported {
    #[serde(flatten)]
    pub assessment: Assessment,
    pub e_value: Option<EValue>,
    /// One for each arm, where there are follow-up times.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub curves: Vec<Curve>,
}

/// Every option of the estimate.
#[derive(Clone, Serialize)]
pub struct Setup {
    pub nuisance: Nuisance<TableSample>,
    pub pipeline: Pipeline,
}

/// The part of an analysis that no calibrator or estimator changes.
pub struct Prepared {
    pub models: Models,
    pub balance: Balance,
}

impl Setup {
    fn new(context: &Context) -> Result<Self, Error> {
        let pipeline = Pipeline::new(&context.settings)?;
        let sample = TableSample::new(context, pipeline.method.policy.estimand)?;
        let selection = sample.selection(context.desk)?;
        pipeline.method.checked_on(&selection.observed)?;
        let (learns_arm, learns_outcome) =
            (selection.supplied(&SCORE).is_none(), pipeline.method.estimator.needs_outcome_models);
        if selection.observed.covariates.columns.is_empty() && (learns_arm || learns_outcome) {
            return Err(if learns_arm { Error::NothingToAdjustFor } else { Error::NoOutcomeModels });
        }
        let learning = Learning { fitting: fitting(&context.settings, context.seed()), learns_arm, learns_outcome };
        Ok(Self { nuisance: Nuisance { sample, learning, is_shared_out: true }, pipeline })
    }

    fn prepared(&self, desk: Desk, outputs: &Outputs) -> Result<Rc<Prepared>, Error> {
        let selection = self.nuisance.sample.selection(desk)?;
        desk.try_keep("models", &self.nuisance, || {
            let models = self.nuisance.models(
                desk,
                outputs,
                Supplied { score: selection.supplied(&SCORE), ..Supplied::default() },
            )?;
            Ok(Prepared { models, balance: Balance::new(selection.observed.clone()) })
        })
    }

    fn resamples(&self, context: &Context) -> impl Iterator<Item = Resample> {
        let setup = Rc::new(self.clone());
        (0..context.settings.count(&BOOTSTRAP)).map(move |index| Resample { setup: setup.clone(), index })
    }
}

fn plan(context: &Context, plan: &mut Plan) -> Result<(), Error> {
    let setup = Setup::new(context)?;
    let fits =
        setup.nuisance.plan(context.desk, &setup.nuisance.sample.selection(context.desk)?.observed, plan, true)?;
    if context.shows(&["calibrators", "estimators"]) {
        plan.stream(Compare(setup.clone()), &fits);
    }
    for resample in setup.resamples(context) {
        plan.stream(resample, &[]);
    }
    Ok(())
}

fn summarize(context: &Context, outputs: &Outputs) -> Result<super::Summary, Error> {
    let (setup, bins) = (Setup::new(context)?, context.settings.count(&BINS));
    let options = (&setup, setup.nuisance.sample.choice(), bins);
    let analysis =
        context.desk.try_keep("analysis", &options, || Analysis::new(context.desk, &setup, bins, outputs))?;
    let (observed, mut notices) = (&*analysis.selection.observed, analysis.notices.clone());
    let attempts = setup.resamples(context).filter_map(|resample| outputs.of(&resample)).collect();
    let draws = bootstrap::usable(attempts, &setup.pipeline.method, &mut notices);
    let mut reported = analysis.reported.clone();
    let mut groups = analysis.groups.clone();
    if !draws.is_empty() {
        let sides =
            [(&mut reported.raw, &analysis.assessed.raw), (&mut reported.calibrated, &analysis.assessed.calibrated)];
        for (side, (reported, assessed)) in sides.into_iter().enumerate() {
            let measures =
                assessed.measures.resampled(&Vec::from_iter(draws.iter().map(|draw| draw.measures.both()[side])));
            reported.assessment.results = Results::new(observed, &measures, &assessed.weighting.weights);
        }
        let of_groups: Vec<&[f64]> = draws.iter().map(|draw| &draw.groups[..]).collect();
        groups.iter_mut().for_each(|groups| groups.estimates = groups.estimates.resampled(&of_groups));
    }
    let reported =
        reported.map(|side| Reported { e_value: analysis.e_value(&side.assessment.results.first), ..side.clone() });
    notices.extend(cautions::absences(&analysis.prepared.balance, &reported));
    let findings = Findings {
        rows: analysis.rows.clone(),
        crude: analysis.crude.estimate,
        horizon: observed.response.follow_up.as_ref().map(|follow_up| follow_up.horizon),
        verdict: setup
            .pipeline
            .calibrator
            .changes_scores()
            .then(|| analysis.evidence.verdict(reported.map(|side| side.assessment.effect()))),
        evidence: analysis.evidence.clone(),
        by: groups.map(|groups| groups.report(observed)),
        bounds: Bounds::new(&analysis.adjusted(), reported.calibrated.assessment.effect()),
        table_one: analysis.table_one.clone(),
        resamples: draws.len(),
        comparisons: outputs.of(&Compare(setup)),
        reported,
        draws,
        analysis,
    };
    Ok((super::Findings::Ate(Box::new(findings)), notices))
}
