//! Turning scores into probabilities. A calibrator is one file and one row of [`CALIBRATORS`].

mod balance;
mod beta;
mod isotonic;
mod logistic;
mod none;
mod platt;
mod platt_logit;

pub use balance::{Aim, Tilt};

use crate::citation::Citation;
use crate::notice::Notice;
use crate::numeric::rank::Ranking;
use crate::sample::Sampling;
use std::borrow::Cow;
use std::cell::OnceCell;

pub static CALIBRATORS: &[Calibrator] =
    &[none::NONE, platt::PLATT, platt_logit::PLATT_LOGIT, beta::BETA, isotonic::ISOTONIC, balance::BALANCE];

#[derive(Debug)]
pub struct Calibrator {
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    /// For a report: it follows "were calibrated by".
    pub prose: &'static str,
    pub citation: Option<Citation>,
    /// Whether a [`Tilt`] follows the fitted map.
    pub tilts: bool,
    pub fit: fn(&Scores, Target) -> Box<dyn Calibration>,
}

/// What the scores are to be the chances of.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// 1 or 0 in each row.
    pub values: &'a [f64],
    pub sampling: &'a Sampling,
}

impl<'a> Target<'a> {
    /// Its values and their weights, in order of score.
    pub fn by_rank(&self, scores: &Scores) -> [Cow<'a, [f64]>; 2] {
        let weights = self.sampling.weights();
        let weights =
            self.sampling.unequal_weights().map_or(Cow::Borrowed(&weights[..]), |_| scores.ranking().arrange(weights));
        [scores.ranking().arrange(self.values), weights]
    }
}

impl Calibrator {
    pub fn changes_scores(&self) -> bool {
        self.name != none::NONE.name
    }
}

impl serde::Serialize for Calibrator {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

/// A fitted map from scores to probabilities.
pub trait Calibration {
    fn apply(&self, scores: &[f64]) -> Vec<f64>;

    /// Adds to an estimate's `influence` what the rows contribute through this fit. Its `sensitivity` to each calibrated
    /// score becomes that to the `raw` one. By default the calibrated scores count as known.
    fn allow_for_fit(&self, _influence: &mut [f64], sensitivity: &mut [f64], _raw: &[f64], _target: Target) {
        sensitivity.fill(0.0);
    }

    fn notice(&self) -> Option<Notice> {
        None
    }
}

/// Each row's score, and the order of the rows, which is found when a step first needs it.
#[derive(Clone, Debug)]
pub struct Scores {
    pub values: Vec<f64>,
    /// Learned scores never truly run backwards. Where there is nothing to learn, those made out of fold lean against
    /// their own rows, and a calibrator that turned them round would read each row's treatment from its score.
    pub is_learned: bool,
    ranking: OnceCell<Ranking>,
}

impl Scores {
    pub fn new(values: Vec<f64>) -> Self {
        Self { values, is_learned: false, ranking: OnceCell::new() }
    }

    pub fn learned(values: Vec<f64>) -> Self {
        Self { is_learned: true, ..Self::new(values) }
    }

    /// Other scores from the same source.
    pub fn with_values(&self, values: Vec<f64>) -> Self {
        Self { is_learned: self.is_learned, ..Self::new(values) }
    }

    pub fn calibrated(&self, calibration: &dyn Calibration) -> Self {
        let values = calibration.apply(&self.values);
        let ranking = self.ranking.get().map_or_else(OnceCell::new, |raw| raw.reused_for(&values).into());
        Self { values, ranking, ..*self }
    }

    pub fn ranking(&self) -> &Ranking {
        self.ranking.get_or_init(|| Ranking::of(&self.values))
    }

    pub fn ascending(&self) -> Cow<'_, [f64]> {
        self.ranking().arrange(&self.values)
    }
}
