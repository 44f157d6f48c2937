//! The propensity and the outcome models, given or learned, and the pseudo-outcomes that they make.

use crate::calibrate::effect;
use crate::calibrate::propensity::Scores;
use crate::notice::Notice;
use crate::sample::Observed;
use crate::study::assessment::positivity_notice;
use crate::study::nuisance::Nuisance;
use crate::study::{Context, Error, Outputs, pipeline};
use std::rc::Rc;

/// A row with less chance than this of its own arm would outweigh any sample.
const LEAST_CHANCE: f64 = 1e-12;

/// The columns that need no learning.
#[derive(Clone, Copy, Default)]
pub struct Given<'a> {
    pub propensity: Option<&'a [f64]>,
    pub outcome_models: [Option<&'a [f64]>; 2],
}

impl Given<'_> {
    /// Whether the propensity must be learned, and whether the outcomes.
    pub fn wanted(&self) -> [bool; 2] {
        [self.propensity.is_none(), self.outcome_models.contains(&None)]
    }
}

pub struct Models {
    /// As given, or learned and then calibrated.
    pub propensity: Vec<f64>,
    pub outcome_models: [Vec<f64>; 2],
    pub pseudo_outcomes: Rc<Vec<f64>>,
    pub notices: Vec<Notice>,
}

/// A sample, and how to get its models.
pub struct Plan<'a> {
    pub observed: &'a Observed,
    pub given: Given<'a>,
    pub nuisance: Nuisance,
}

impl<'a> Plan<'a> {
    pub fn new(context: &Context, observed: &'a Rc<Observed>, given: Given<'a>, key: &str) -> Result<Self, Error> {
        Ok(Self { observed, given, nuisance: Nuisance::new(context, observed, key, given.wanted())? })
    }

    /// `outputs` starts with those of the nuisance jobs. `row_number` names a row for the user.
    pub fn models(
        &self,
        context: &Context,
        outputs: &Outputs,
        row_number: &dyn Fn(usize) -> usize,
    ) -> Result<Models, Error> {
        let treatment = &self.observed.treatment;
        let [mut scores, mut outcomes] =
            self.nuisance.combine(outputs).map(|fitted| fitted.map(|fitted| fitted.predictions).unwrap_or_default());
        let mut propensity = scores.pop().or(self.given.propensity.map(<[f64]>::to_vec)).unwrap_or_default();
        if context.settings.has_data {
            context.check_scores(&Scores::new(propensity.clone()), self.observed)?;
        }
        let mut notices = Vec::new();
        if self.given.propensity.is_none() {
            let raw = Scores::learned(propensity);
            let calibration = (pipeline::calibrator(&context.settings).fit)(&raw, treatment);
            propensity = calibration.apply(&raw.values);
            notices.extend(calibration.notice());
        }
        let is_impossible = |(p, a): (&f64, &f64)| (1.0 - a - p).abs() < LEAST_CHANCE;
        if let Some(index) = propensity.iter().zip(treatment).position(is_impossible) {
            let arm = if treatment[index] == 1.0 { "treated" } else { "a control" };
            return Err(Error::ImpossibleRow { row: row_number(index), arm, score: propensity[index] });
        }
        notices.extend(positivity_notice(&propensity, "their pseudo-outcomes can swamp the rest"));

        let outcome_models = [0, 1].map(|arm| match self.given.outcome_models[arm] {
            Some(given) => given.to_vec(),
            None => std::mem::take(&mut outcomes[arm]),
        });
        let nuisance =
            effect::Nuisance { propensity: &propensity, outcome_models: [&outcome_models[0], &outcome_models[1]] };
        let pseudo_outcomes = Rc::new(nuisance.pseudo_outcomes(self.observed));
        Ok(Models { propensity, outcome_models, pseudo_outcomes, notices })
    }
}
