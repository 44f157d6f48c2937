//! From fitted models to estimates, diagnostics and the verdict.

use super::Setup;
use super::cautions::weighting_cautions;
use super::comparison::{self, Compared};
use crate::calibrate::propensity::Scores;
use crate::diagnose::reliability::Binning;
use crate::diagnose::sensitivity::EValue;
use crate::diagnose::verdict::{Comparison, Evidence};
use crate::estimate;
use crate::estimate::ratio::{self, Ratio};
use crate::estimate::small_sample::EventCounts;
use crate::notice::Notice;
use crate::numeric::influence::LogisticFit;
use crate::numeric::summary::variance;
use crate::sample::{MIN_ARM_ROWS, Selection};
use crate::study::assessment::{Assessed, Assessment, Assessor, Effect, Provenance};
use crate::study::nuisance::{FITTING, LEARNER, learner_named};
use crate::study::parameters::BINS;
use crate::study::pipeline::{Pipeline, Sample};
use crate::study::source::SOURCE;
use crate::study::{Context, Error, Outputs};
use serde::Serialize;
use std::rc::Rc;

pub struct Analysis {
    pub selection: Rc<Selection>,
    pub pipeline: Pipeline,
    pub sample: Rc<Sample>,
    /// Raw, then calibrated, as in the next field.
    pub assessed: [Assessed; 2],
    pub reported: [Reported; 2],
    pub crude: Effect,
    pub outcome_sd: f64,
    pub evidence: Evidence,
    /// The numbers of folds and of repeats, if anything was learned.
    pub design: Option<[usize; 2]>,
    /// The other methods, where figures are wanted.
    pub calibrators: Vec<Compared>,
    pub estimators: Vec<[Compared; 2]>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reported {
    #[serde(flatten)]
    pub assessment: Assessment,
    #[serde(flatten)]
    pub ratios: Option<Ratios>,
    pub e_value: Option<EValue>,
}

/// For a 0/1 outcome, whose estimate is the risk difference.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Ratios {
    pub risk_ratio: Option<Ratio>,
    pub odds_ratio: Option<Ratio>,
}

impl Reported {
    pub(super) fn with_e_value(self, outcome_sd: f64) -> Self {
        let Effect { estimate, ci, .. } = self.assessment.effect;
        let e_value = match self.ratios {
            Some(ratios) => ratios.risk_ratio.map(EValue::of_risk_ratio),
            None => Some(EValue::of_difference(estimate, ci, outcome_sd)),
        };
        Self { e_value: e_value.filter(|e_value| (e_value.estimate + ci[0]).is_finite()), ..self }
    }

    pub(super) fn lacks_only_e_value(&self) -> bool {
        self.e_value.is_none() && self.ratios.is_none() && self.assessment.effect.se.is_finite()
    }
}

impl Analysis {
    pub(super) fn new(context: &Context, setup: &Setup, outputs: &Outputs) -> Result<Self, Error> {
        let Setup { pipeline, selection, nuisance } = setup;
        let (observed, treatment) = (&selection.observed, &selection.observed.treatment[..]);
        let key = format!("{}{}", context.key(&[SOURCE, FITTING]), nuisance.job_count());
        let (raw, sample) = &*context.try_keep("scored sample", key, || scored_sample(context, setup, outputs))?;
        let is_in_sample = selection.score.is_none() && nuisance.design().is_some_and(|[folds, _]| folds == 1);
        let assessor = Assessor { pipeline, sample, bins: Binning::around(context.settings.count(&BINS), raw) };
        let columns = observed.covariates.slices();
        let model = is_in_sample.then(|| LogisticFit::new(&columns, &raw.values));
        let (assessed, calibration) = assessor.before_and_after(raw.clone(), model.as_ref());
        check_trimming(&assessor, &assessed[1].scores)?;

        let before = Provenance { model: model.as_ref(), calibration: None };
        let provenances = [before, Provenance { calibration: Some((&*calibration, raw)), ..before }];
        let reported = [0, 1].map(|side| report(&assessor, &assessed[side], provenances[side]));
        let evidence = Evidence::new(&Comparison {
            treatment,
            calibrator: pipeline.calibrator,
            scores: assessed.each_ref().map(|side| &side.scores),
            weights: assessed.each_ref().map(|side| side.estimate.weighting.weights.as_slice()),
            balance: &sample.balance,
            seed: context.seed().child("held-out calibration", 0),
        });
        let (mut calibrators, mut estimators) = (Vec::new(), Vec::new());
        if context.with_figures {
            calibrators = comparison::calibrators(&assessor, &assessed, before);
            estimators = comparison::estimators(&assessor, &assessed, provenances);
        }

        let mut notices = [selection.notices.clone(), assessor.notices(&assessed, &*calibration)].concat();
        notices.extend(weighting_cautions(sample, &assessed[1].assessment));
        notices.extend(absence_notices(sample, &reported));
        let (crude, crude_se) = estimate::crude(treatment, &observed.outcome);
        Ok(Self {
            selection: selection.clone(),
            pipeline: *pipeline,
            crude: Effect::new(crude, crude_se),
            outcome_sd: variance(&observed.outcome).sqrt(),
            design: nuisance.design(),
            sample: sample.clone(),
            assessed,
            reported,
            evidence,
            calibrators,
            estimators,
            notices,
        })
    }

    /// The columns that go back to the user beside their rows. They are all that the estimate is computed from.
    pub fn columns(&self) -> Vec<(&'static str, &[f64])> {
        let [raw, calibrated] = &self.assessed;
        let weighting = &calibrated.estimate.weighting;
        let mut columns: Vec<(_, &[f64])> = vec![
            ("postcal_treated", &self.sample.observed.treatment),
            ("postcal_outcome", &self.sample.observed.outcome),
            ("raw_score", &raw.scores.values),
            ("calibrated_score", &calibrated.scores.values),
            ("weight", &weighting.weights),
        ];
        columns.extend(["mu0", "mu1"].into_iter().zip(self.sample.outcome_models.iter().map(Vec::as_slice)));
        columns.extend(weighting.strata.as_deref().map(|strata| ("stratum", strata)));
        columns
    }
}

/// The part that no calibrator or estimator changes.
fn scored_sample(context: &Context, setup: &Setup, outputs: &Outputs) -> Result<(Scores, Rc<Sample>), Error> {
    let Selection { observed, score, .. } = &*setup.selection;
    let [mut learned, outcome_models] =
        setup.nuisance.combine(outputs).map(|fitted| fitted.map(|fitted| fitted.predictions).unwrap_or_default());
    let raw = learned.pop().map_or_else(|| Scores::new(score.clone().unwrap_or_default()), Scores::learned);
    context.check_scores(&raw, observed)?;
    let learner = learner_named(context.settings.text(&LEARNER));
    Ok((raw, Rc::new(Sample::learned(observed.clone(), outcome_models, learner))))
}

fn check_trimming(assessor: &Assessor, calibrated: &Scores) -> Result<(), Error> {
    let observed = &assessor.sample.observed;
    let sizes = [observed.row_count() - observed.treated_count(), observed.treated_count()];
    let kept = ["control", "treated"].into_iter().zip(sizes).zip(assessor.trimmed_rows(calibrated));
    match kept.map(|((arm, size), trimmed)| (arm, size - trimmed)).find(|&(_, rows)| rows < MIN_ARM_ROWS) {
        Some((arm, rows)) => {
            Err(Error::OverTrimmed { trim: assessor.pipeline.method.policy.trim, arm, rows, least: MIN_ARM_ROWS })
        }
        None => Ok(()),
    }
}

fn report(
    assessor: &Assessor,
    Assessed { scores, estimate, assessment }: &Assessed,
    provenance: Provenance,
) -> Reported {
    let input = assessor.pipeline.input(assessor.sample, scores);
    let ratio = |link| ratio::ratio(link, &input, estimate.means, |scaled| provenance.standard_error(scaled, estimate));
    let ratios = EventCounts::of(input.treatment, input.outcome).map(|EventCounts { events, others }| Ratios {
        risk_ratio: ratio(&ratio::RISK).filter(|_| !events.contains(&0.0)),
        odds_ratio: ratio(&ratio::ODDS).filter(|_| !events.contains(&0.0) && !others.contains(&0.0)),
    });
    Reported { assessment: assessment.clone(), ratios, e_value: None }
}

/// Says why balance or a ratio is missing.
fn absence_notices(sample: &Sample, reported: &[Reported; 2]) -> impl Iterator<Item = Notice> {
    let no_balance = sample.balance.names().next().is_none().then(|| {
        Notice::new("no-covariates", "With no covariates that vary, the balance of the arms cannot be checked.")
    });
    let lacks_ratio =
        |side: &Reported| side.ratios.is_some_and(|ratios| ratios.odds_ratio.and(ratios.risk_ratio).is_none());
    let no_ratio = reported.iter().any(lacks_ratio).then(|| {
        Notice::new(
            "no-ratio",
            "A ratio is missing, because an arm's risk, seen or estimated, is not strictly between 0 and 1.",
        )
    });
    no_balance.into_iter().chain(no_ratio)
}
