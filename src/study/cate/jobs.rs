//! The work on the user's table: the nuisance models, their pseudo-outcomes, and the DR-learner of those.

use super::scores::Scores;
use crate::calibrate::propensity::Calibrator;
use crate::jobs::{Desk, Job, Outputs};
use crate::learn::{CrossFit, Fitting, Goal, Model, Piece};
use crate::numeric::regression::Family;
use crate::numeric::summary::weighted_variance;
use crate::numeric::vector::map_lanes;
use crate::sample::roles::{MU0, MU1, PREDICTION, SCORE};
use crate::sample::{Observed, Sampling, Selection};
use crate::study::fitting::fitting;
use crate::study::nuisance::{Learning, Nuisance, Scheme, Supplied};
use crate::study::source::TableSample;
use crate::study::{Context, Error, Plan, pipeline};
use crate::weigh::Estimand;
use serde::Serialize;
use std::rc::Rc;

/// A supplied prediction is suspect if it explains this much more of the pseudo-outcomes' variance than a learner does out
/// of fold, and twice as much. In a small sample it must also pass what chance gives, at this many standard errors.
const SUSPECT_GAIN: f64 = 0.06;
const SUSPECT_Z: f64 = 5.0;

/// As a job, it gives the pseudo-outcomes.
#[derive(Clone, Serialize)]
pub struct Setup {
    pub nuisance: Nuisance<TableSample>,
    pub calibrator: &'static Calibrator,
}

#[derive(Serialize)]
struct LearnEffects {
    setup: Setup,
    piece: usize,
}

/// Gives the shares of variance that the supplied prediction and a learner explain, if the first is suspect.
#[derive(Serialize)]
pub struct CheckPrediction(pub Setup);

impl Setup {
    pub fn new(context: &Context) -> Result<Self, Error> {
        let sample = TableSample::new(context, Estimand::Ate)?;
        let selection = sample.selection(context.desk)?;
        let (lacks, observed) = (|role| selection.supplied(role).is_none(), &selection.observed);
        let fitting = fitting(&context.settings, context.seed());
        match [&PREDICTION, &SCORE, &MU0, &MU1].into_iter().find(|role| lacks(role)) {
            _ if observed.arms.count() > 2 => return Err(Error::SeveralArms),
            _ if observed.response.follow_up.is_some() && !(lacks(&MU0) && lacks(&MU1)) => {
                return Err(Error::SuppliedWithTimes);
            }
            Some(role) if observed.covariates.columns.is_empty() => return Err(Error::NothingToLearnFrom(role.name)),
            _ if lacks(&PREDICTION) && fitting.folds == Some(1) => return Err(Error::InSamplePrediction),
            _ => {}
        }
        let learning = Learning { fitting, learns_arm: lacks(&SCORE), learns_outcome: lacks(&MU0) || lacks(&MU1) };
        Ok(Self {
            nuisance: Nuisance { sample, learning, is_shared_out: true },
            calibrator: pipeline::calibrator(&context.settings),
        })
    }

    pub fn selection(&self, desk: Desk) -> Result<Rc<Selection>, Error> {
        self.nuisance.sample.selection(desk)
    }

    pub fn plan(&self, desk: Desk, plan: &mut Plan) -> Result<(), Error> {
        let selection = self.selection(desk)?;
        let observed = &*selection.observed;
        let fits = self.nuisance.plan(desk, observed, plan, true)?;
        if selection.supplied(&PREDICTION).is_none() {
            let target = plan.add(self.clone(), &fits, true);
            // The number of pieces does not depend on the target, which is not known yet.
            let pieces = learner(observed, Rc::new(vec![0.0; observed.row_count()]), &self.nuisance.learning.fitting)?
                .piece_count();
            for piece in 0..pieces {
                plan.add(LearnEffects { setup: self.clone(), piece }, &[target], true);
            }
        } else if !observed.covariates.columns.is_empty() {
            plan.add(CheckPrediction(self.clone()), &fits, true);
        }
        Ok(())
    }

    pub fn scores(&self, desk: Desk, outputs: &Outputs) -> Result<Rc<Scores>, Error> {
        desk.try_keep("effect scores", &(self, self.nuisance.sample.choice()), || {
            let (table, selection) = (self.nuisance.sample.file.table(desk)?, self.selection(desk)?);
            let supplied = Supplied {
                score: selection.supplied(&SCORE),
                outcomes: [&MU0, &MU1].map(|role| selection.supplied(role)),
            };
            let models = self.nuisance.models(desk, outputs, supplied)?;
            self.nuisance.check_scores(desk, &models.raw.arm)?;
            let row_number = |index: usize| table.row_number(selection.used_rows[index] as usize) as usize;
            Scores::new(models, self.calibrator, self.nuisance.learning.learns_arm, &row_number)
        })
    }

    fn learner(&self, desk: Desk, target: impl FnOnce() -> Rc<Vec<f64>>) -> Result<Rc<CrossFit>, Error> {
        desk.try_keep("effect learner", self, || {
            learner(&self.selection(desk)?.observed, target(), &self.nuisance.learning.fitting)
        })
    }

    /// The DR-learner's out-of-fold predictions.
    pub fn predictions(&self, desk: Desk, outputs: &Outputs, scores: &Scores) -> Result<(Vec<f64>, Scheme), Error> {
        let learner = self.learner(desk, || scores.pseudo_outcomes.clone())?;
        let pieces =
            (0..learner.piece_count()).filter_map(|piece| outputs.of(&LearnEffects { setup: self.clone(), piece }));
        Ok((learner.combine(&pieces.collect::<Vec<_>>()).predictions.swap_remove(0), Scheme::of(&learner)))
    }
}

fn learner(observed: &Observed, pseudo_outcomes: Rc<Vec<f64>>, fitting: &Fitting) -> Result<CrossFit, Error> {
    Ok(CrossFit::new(Model::new(observed, Goal::Mean(Family::Continuous, pseudo_outcomes)), fitting)?)
}

impl Job for Setup {
    type Output = Rc<Vec<f64>>;
    type Error = Error;

    fn run(&self, desk: Desk, inputs: &Outputs) -> Result<Self::Output, Error> {
        Ok(self.scores(desk, inputs)?.pseudo_outcomes.clone())
    }
}

impl Job for LearnEffects {
    type Output = Piece;
    type Error = Error;

    fn run(&self, desk: Desk, inputs: &Outputs) -> Result<Piece, Error> {
        Ok(self.setup.learner(desk, || inputs.of(&self.setup).unwrap_or_default())?.fit_piece(self.piece))
    }
}

impl Job for CheckPrediction {
    type Output = Option<[f64; 2]>;
    type Error = Error;

    fn run(&self, desk: Desk, inputs: &Outputs) -> Result<Self::Output, Error> {
        let (selection, scores) = (self.0.selection(desk)?, self.0.scores(desk, inputs)?);
        let (observed, readings) = (&selection.observed, &scores.pseudo_outcomes);
        let least_gain = SUSPECT_GAIN.max(SUSPECT_Z * SUSPECT_Z / observed.row_count() as f64);
        let supplied = explained(selection.supplied(&PREDICTION).unwrap_or_default(), readings, &observed.sampling);
        // Most predictions explain too little to need a rival.
        if supplied < least_gain {
            return Ok(None);
        }
        let fitting = Fitting {
            repeats: Some(1),
            ..Fitting::new(crate::learn::Learner::Auto, self.0.nuisance.learning.fitting.seed)
        };
        let rival = explained(
            &learner(observed, readings.clone(), &fitting)?.fit_all().predictions[0],
            readings,
            &observed.sampling,
        );
        Ok((supplied > rival + least_gain.max(rival)).then_some([supplied, rival]))
    }
}

/// The squared correlation, or 0 if it is not positive.
fn explained(predictions: &[f64], readings: &[f64], sampling: &Sampling) -> f64 {
    let standard = |values: &[f64]| {
        let (centre, sd) = (sampling.mean(values), weighted_variance(values, sampling.weights()).sqrt());
        map_lanes([values], |[x]| (x - centre) / sd)
    };
    let correlation =
        sampling.mean(&crate::numeric::vector::times(&standard(predictions), &standard(readings))).max(0.0);
    correlation * correlation
}
