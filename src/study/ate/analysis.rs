//! From fitted models to estimates, diagnostics and the evidence for the verdict.

use super::{Prepared, Reported, Setup, cautions, curves};
use crate::diagnose::BeforeAfter;
use crate::diagnose::reliability::Binning;
use crate::diagnose::sensitivity::EValue;
use crate::diagnose::table_one::{Line, table_one};
use crate::diagnose::verdict::{Comparison, Evidence};
use crate::infer::{self, Adjusted, Effect};
use crate::jobs::{Desk, Outputs};
use crate::notice::Notice;
use crate::numeric::summary::weighted_variance;
use crate::sample::{MIN_ARM_ROWS, Selection};
use crate::study::Error;
use crate::study::assessment::{Assessed, Assessor};
use crate::study::groups::GroupEstimates;
use crate::study::results::Contrast;
use crate::study::source::Rows;
use crate::weigh::Propensity;
use std::rc::Rc;

pub struct Analysis {
    pub setup: Setup,
    pub selection: Rc<Selection>,
    pub prepared: Rc<Prepared>,
    pub assessed: BeforeAfter<Assessed>,
    pub crude: Effect,
    pub(super) reported: BeforeAfter<Reported>,
    pub(super) groups: Option<GroupEstimates>,
    pub(super) rows: Rows,
    pub(super) evidence: Evidence,
    pub(super) table_one: Rc<Vec<Line>>,
    pub(super) notices: Vec<Notice>,
    outcome_sd: f64,
}

impl Prepared {
    pub(super) fn assessor<'a>(&'a self, setup: &'a Setup) -> Assessor<'a> {
        Assessor { pipeline: &setup.pipeline, modelled: &self.models.modelled, balance: &self.balance }
    }
}

impl Analysis {
    pub(super) fn new(desk: Desk, setup: &Setup, bins: usize, outputs: &Outputs) -> Result<Self, Error> {
        let Setup { nuisance, pipeline } = setup;
        let (selection, prepared) = (nuisance.sample.selection(desk)?, setup.prepared(desk, outputs)?);
        let (observed, raw, assessor) = (&*selection.observed, &prepared.models.raw, prepared.assessor(setup));
        desk.try_keep("overlap", &(nuisance, nuisance.sample.choice()), || nuisance.check_scores(desk, &raw.arm))?;
        let bins: Vec<Binning> = raw.arm.scores.iter().map(|scores| Binning::around(bins, scores)).collect();
        let assessed = assessor.before_and_after(raw, &bins);
        let (calibrated, policy) = (&assessed.calibrated, pipeline.method.policy);
        check_trimming(&assessor, &calibrated.propensity)?;

        let evidence = Evidence::new(&Comparison {
            calibrator: pipeline.calibrator,
            chances: assessed.map(|side| &*side.propensity.arm),
            weights: assessed.map(|side| &side.weighting.weights[..]),
            sampling: &observed.sampling,
            balance: &prepared.balance,
            seed: nuisance.learning.fitting.seed.child("held-out calibration", 0),
        });
        let adjusted = assessor.adjusted(calibrated);
        let groups = selection.groups.as_ref().map(|groups| GroupEstimates::new(&adjusted, groups, &prepared.balance));
        let mut notices = [nuisance.sample.notices(desk, &calibrated.influence)?, assessor.notices(&assessed)].concat();
        notices.extend(cautions::of_weights(&adjusted, &prepared.balance, &calibrated.assessment));
        notices.extend(groups.iter().flat_map(GroupEstimates::notices));
        Ok(Self {
            reported: assessed.map(|side| Reported {
                assessment: side.assessment.clone(),
                e_value: None,
                curves: curves::curves(&assessor.adjusted(side)),
            }),
            rows: Rows::new(&selection, |row| policy.keeps(&calibrated.propensity.arm, row)),
            table_one: Rc::new(table_one(observed, &calibrated.weighting.weights, policy.estimand)),
            crude: infer::crude(&adjusted.input),
            outcome_sd: weighted_variance(&observed.response.values, &observed.weights_if_seen()).sqrt(),
            setup: setup.clone(),
            selection: selection.clone(),
            prepared: prepared.clone(),
            assessed,
            groups,
            evidence,
            notices,
        })
    }

    /// The estimator on the calibrated scores.
    pub fn adjusted(&self) -> Adjusted<'_> {
        self.prepared.assessor(&self.setup).adjusted(&self.assessed.calibrated)
    }

    pub(super) fn e_value(&self, Contrast { effect, ratios, .. }: &Contrast) -> Option<EValue> {
        let e_value = match ratios {
            Some(ratios) => ratios.risk_ratio.map(EValue::of_risk_ratio),
            None => Some(EValue::of_difference(effect.estimate, effect.ci, self.outcome_sd)),
        };
        e_value.filter(|e_value| (e_value.estimate + effect.ci[0]).is_finite())
    }
}

fn check_trimming(assessor: &Assessor, calibrated: &Propensity) -> Result<(), Error> {
    let (arms, trim) = (&calibrated.arm.classes, assessor.pipeline.method.policy.trim);
    let mut kept =
        assessor.trimmed_rows(calibrated).into_iter().enumerate().map(|(arm, trimmed)| (arm, arms.size(arm) - trimmed));
    match kept.find(|&(_, rows)| rows < MIN_ARM_ROWS) {
        Some((arm, rows)) => Err(Error::OverTrimmed { trim, arm: arms.rows_in_words(arm), rows, least: MIN_ARM_ROWS }),
        None => Ok(()),
    }
}
