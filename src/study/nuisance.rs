//! The models behind an estimate: which a sample needs, their pieces as jobs, and what they add up to.

use super::{Error, Plan};
use crate::estimate::Modelled;
use crate::estimate::survival::Hazards;
use crate::jobs::{Desk, Job, Outputs};
use crate::learn::hazard::{Ending, Timeline};
use crate::learn::{CrossFit, Fitted, Fitting, Goal, Learner, Model, Piece};
use crate::sample::{Arms, Observed};
use crate::weigh::{Chances, Origin, Propensity};
use serde::Serialize;
use std::rc::Rc;

/// Options from which any worker can get the same sample.
pub trait Sample: Clone + Serialize + 'static {
    fn observed(&self, desk: Desk) -> Result<Rc<Observed>, Error>;
}

/// What a model predicts.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Subject {
    Arm,
    BeingSeen,
    Outcome,
    Hazard(Ending),
}

/// What is to be learned, and how.
#[derive(Clone, Serialize)]
pub struct Learning {
    pub fitting: Fitting,
    pub learns_arm: bool,
    pub learns_outcome: bool,
}

/// The columns that need no learning.
#[derive(Clone, Copy, Default)]
pub struct Supplied<'a> {
    pub score: Option<&'a [f64]>,
    pub outcomes: [Option<&'a [f64]>; 2],
}

#[derive(Clone, Copy)]
pub struct Scheme {
    pub folds: usize,
    pub repeats: usize,
}

pub struct Models {
    pub modelled: Modelled,
    pub raw: Propensity,
    /// What was learned, with its tuning but without its predictions.
    pub learned: Vec<(Subject, Scheme, Fitted)>,
}

impl Subject {
    fn model(self, observed: &Observed) -> Model {
        match (self, &observed.response.follow_up) {
            (Self::Arm, _) => Model::new(observed, Goal::Arm),
            (Self::BeingSeen, _) => Model::being_seen(observed),
            (Self::Hazard(ending), Some(follow_up)) => Timeline::new(observed, follow_up).model(observed, ending),
            _ => Model::outcome(observed),
        }
    }

    fn slot(self) -> &'static str {
        match self {
            Self::Arm => "model of the arm",
            Self::BeingSeen => "model of being seen",
            Self::Outcome | Self::Hazard(Ending::Event) => "model of the outcome",
            Self::Hazard(Ending::Leaving) => "model of leaving",
        }
    }
}

impl Learning {
    fn subjects(&self, observed: &Observed) -> Vec<Subject> {
        let mut subjects = Vec::from_iter(self.learns_arm.then_some(Subject::Arm));
        subjects.extend(observed.response.seen.as_ref().map(|_| Subject::BeingSeen));
        match observed.response.follow_up.as_ref().filter(|_| self.learns_outcome) {
            Some(follow_up) => {
                let timeline = Timeline::new(observed, follow_up);
                let endings =
                    [Ending::Event, Ending::Leaving].into_iter().filter(|&ending| timeline.can_learn(observed, ending));
                subjects.extend(endings.map(Subject::Hazard));
            }
            None => subjects.extend(self.learns_outcome.then_some(Subject::Outcome)),
        }
        subjects
    }

    /// Fits every model here and now.
    pub fn models(&self, observed: &Rc<Observed>, supplied: Supplied) -> Result<Models, Error> {
        self.assemble(observed, supplied, |subject| {
            let fit = CrossFit::new(subject.model(observed), &self.fitting)?;
            Ok((Scheme::of(&fit), fit.fit_all()))
        })
    }

    fn assemble(
        &self,
        observed: &Rc<Observed>,
        supplied: Supplied,
        fit: impl Fn(Subject) -> Result<(Scheme, Fitted), Error>,
    ) -> Result<Models, Error> {
        let fitted = self
            .subjects(observed)
            .into_iter()
            .map(|subject| fit(subject).map(|(scheme, fitted)| (subject, scheme, fitted)));
        let mut learned = fitted.collect::<Result<Vec<_>, _>>()?;
        let mut take = |wanted: Subject| {
            let (_, scheme, fitted) = learned.iter_mut().find(|(subject, ..)| *subject == wanted)?;
            let is_plain = scheme.folds == 1 && self.fitting.learner == Learner::Logistic;
            let origin = if is_plain { Origin::Logistic(wanted.model(observed).columns) } else { Origin::Learned };
            Some((std::mem::take(&mut fitted.predictions), origin))
        };
        let Observed { arms, response, sampling, .. } = &**observed;
        let (scores, origin) =
            take(Subject::Arm).unwrap_or_else(|| (Vec::from_iter(supplied.score.map(<[f64]>::to_vec)), Origin::Known));
        let seen = response.seen.as_ref().zip(take(Subject::BeingSeen));
        let seen =
            seen.map(|(seen, (scores, origin))| Rc::new(Chances::new(&Arms::two(seen), sampling, scores, origin)));
        let raw = Propensity { arm: Rc::new(Chances::new(arms, sampling, scores, origin)), seen };

        let mut predictions = |subject| take(subject).map(|(predictions, _)| predictions).unwrap_or_default();
        let mut outcomes = predictions(Subject::Outcome);
        for (arm, column) in supplied.outcomes.iter().enumerate().filter_map(|(arm, column)| Some((arm, (*column)?))) {
            outcomes.resize(2, Vec::new());
            outcomes[arm] = column.to_vec();
        }
        let mut modelled = Modelled::new(observed.clone(), outcomes);
        if self.learns_outcome {
            let [event, leaving] = [Ending::Event, Ending::Leaving].map(|ending| predictions(Subject::Hazard(ending)));
            modelled = modelled.with_hazards(&Hazards { event, leaving });
        }
        let is_refitted =
            self.learns_outcome && self.fitting.learner == Learner::Auto && supplied.outcomes == [None; 2];
        Ok(Models { modelled: if is_refitted { modelled.refitted() } else { modelled }, raw, learned })
    }
}

impl Scheme {
    pub fn of(fit: &CrossFit) -> Self {
        Self { folds: fit.folds(), repeats: fit.repeats() }
    }
}

/// A sample's models, fitted by jobs.
#[derive(Clone, Serialize)]
pub struct Nuisance<S> {
    pub sample: S,
    pub learning: Learning,
    /// Whether each piece of a model is a job, so that every worker helps. Otherwise each model is.
    #[serde(skip)]
    pub is_shared_out: bool,
}

#[derive(Serialize)]
struct Fit<S> {
    sample: S,
    fitting: Fitting,
    subject: Subject,
    /// All of them if `None`.
    piece: Option<usize>,
}

impl<S: Sample> Fit<S> {
    fn cross_fit(&self, desk: Desk) -> Result<Rc<CrossFit>, Error> {
        desk.try_keep(self.subject.slot(), &(&self.sample, &self.fitting, self.subject), || {
            Ok(CrossFit::new(self.subject.model(&*self.sample.observed(desk)?), &self.fitting)?)
        })
    }
}

impl<S: Sample> Job for Fit<S> {
    type Output = Vec<Piece>;
    type Error = Error;

    fn run(&self, desk: Desk, _: &Outputs) -> Result<Vec<Piece>, Error> {
        let fit = self.cross_fit(desk)?;
        Ok(self
            .piece
            .map_or(0..fit.piece_count(), |piece| piece..piece + 1)
            .map(|piece| fit.fit_piece(piece))
            .collect())
    }
}

impl<S: Sample> Nuisance<S> {
    fn fit(&self, subject: Subject, piece: Option<usize>) -> Fit<S> {
        Fit { sample: self.sample.clone(), fitting: self.learning.fitting.clone(), subject, piece }
    }

    fn fits(&self, desk: Desk, subject: Subject) -> Result<Vec<Fit<S>>, Error> {
        if !self.is_shared_out {
            return Ok(vec![self.fit(subject, None)]);
        }
        let count = self.fit(subject, None).cross_fit(desk)?.piece_count();
        Ok((0..count).map(|piece| self.fit(subject, Some(piece))).collect())
    }

    /// Adds the jobs, and returns their places. `like` is this sample, or one that needs the same models.
    pub fn plan(&self, desk: Desk, like: &Observed, plan: &mut Plan, leads: bool) -> Result<Vec<usize>, Error> {
        let mut places = Vec::new();
        for subject in self.learning.subjects(like) {
            places.extend(self.fits(desk, subject)?.into_iter().map(|fit| plan.add(fit, &[], leads)));
        }
        Ok(places)
    }

    /// From the outputs of those jobs.
    pub fn models(&self, desk: Desk, outputs: &Outputs, supplied: Supplied) -> Result<Models, Error> {
        self.learning.assemble(&self.sample.observed(desk)?, supplied, |subject| {
            let pieces: Vec<Piece> =
                self.fits(desk, subject)?.iter().filter_map(|fit| outputs.of(fit)).flatten().collect();
            let fit = self.fit(subject, None).cross_fit(desk)?;
            Ok((Scheme::of(&fit), fit.combine(&pieces)))
        })
    }
}
