//! The doubly robust scores: a reading of each row's effect, from models that were given or learned.

use crate::calibrate::propensity::Calibrator;
use crate::diagnose::overlap::positivity_notice;
use crate::estimate::aipw::{AIPW, pseudo_outcomes};
use crate::estimate::{Input, Method, Quantity};
use crate::infer::Adjusted;
use crate::notice::Notice;
use crate::study::Error;
use crate::study::nuisance::Models;
use crate::weigh::{Origin, Propensity, Weighting};
use std::rc::Rc;

/// A row with less chance than this of its own arm would outweigh any sample.
const LEAST_CHANCE: f64 = 1e-12;

pub const METHOD: Method = Method::new(&AIPW);

pub struct Scores {
    pub models: Models,
    /// As given, or learned and then calibrated.
    pub propensity: Propensity,
    pub weighting: Weighting,
    pub pseudo_outcomes: Rc<Vec<f64>>,
    pub notices: Vec<Notice>,
}

impl Scores {
    /// With `normalised`, their mean is the doubly robust estimate of `ate`. `row_number` names a row for the user.
    pub fn new(
        models: Models,
        calibrator: &Calibrator,
        normalised: bool,
        row_number: &dyn Fn(usize) -> usize,
    ) -> Result<Self, Error> {
        let observed = &models.modelled.observed;
        let propensity = match models.raw.arm.origin {
            Origin::Known => {
                Propensity { seen: models.raw.calibrated_seen(calibrator, observed), ..models.raw.clone() }
            }
            _ => models.raw.calibrated(calibrator, observed, METHOD.policy.estimand),
        };
        let chances = &propensity.arm;
        if let Some(row) = chances.own().iter().position(|&chance| chance < LEAST_CHANCE) {
            let arm = if chances.classes.of(row) == 1 { "treated" } else { "a control" };
            return Err(Error::ImpossibleRow { row: row_number(row), arm, score: chances.of(1)[row] });
        }
        let positivity = positivity_notice(chances, &METHOD.policy, "their pseudo-outcomes can swamp the rest");
        let input = Input { method: &METHOD, modelled: &models.modelled, propensity: &propensity };
        let weighting = input.weigh();
        let outcome = Adjusted { input, weighting: &weighting }.outcome(Quantity::Mean);
        let pseudo_outcomes = Rc::new(pseudo_outcomes(&input, &weighting, &outcome, normalised));
        Ok(Self {
            notices: chances.notices().chain(positivity).collect(),
            pseudo_outcomes,
            weighting,
            propensity,
            models,
        })
    }

    pub fn adjusted<'a>(&'a self, method: &'a Method) -> Adjusted<'a> {
        Adjusted {
            input: Input { method, modelled: &self.models.modelled, propensity: &self.propensity },
            weighting: &self.weighting,
        }
    }
}
