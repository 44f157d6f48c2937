//! Scores tilted as little as they can be until their weights balance the covariates.
//!
//! The tilt is linear in the log odds. Its loss is the one whose gradient is the weights' imbalance (Zhao, 2019).

mod terms;

use super::platt_logit::PLATT_LOGIT;
use super::{Calibration, Calibrator, Target};
use crate::citation::Citation;
use crate::numeric::conjugate;
use crate::numeric::math::{expit, logit};
use crate::numeric::vector::{add_scaled, dot, sum, times};
use std::rc::Rc;
use terms::Terms;

pub const BALANCE: Calibrator = Calibrator {
    name: "balance",
    label: "Balancing",
    help: "Tilts the scores as little as it can until their weights balance the covariates.",
    prose: "Platt scaling on the logit, and then by tilting their log odds until the weights balanced the covariates, \
            their steps at up to nine quantiles and the score's logit, under a ridge penalty",
    citation: Some(Citation::new(
        "Zhao 2019",
        "Zhao Q. Covariate balancing propensity score by tailored loss functions. Annals of Statistics 2019;47:965-993.",
    )),
    tilts: true,
    fit: PLATT_LOGIT.fit,
};

const MOST_STEPS: usize = 60;
const MOST_HALVINGS: usize = 30;
/// The Newton decrement, in rows, at which the fit ends.
const CONVERGED: f64 = 1e-14;
/// Newton's steps need only be rough. An interval needs more.
const STEP_TOLERANCE: f64 = 0.03;
const INTERVAL_TOLERANCE: f64 = 1e-6;
/// No chance starts nearer to 0 or 1 than this, and none ends nearer than its square.
const LEAST_CHANCE: f64 = 1e-6;

/// Whom the weighted rows are to resemble. The score is the chance of being in the target's own class.
#[derive(Clone, Copy)]
pub enum Aim<'a> {
    /// Each class is weighted up to everyone, and the two resemble each other.
    Both,
    /// The others are weighted to resemble the own class.
    Own,
    /// Each class is weighted by the chance of the other, and the two resemble each other.
    Overlap,
    /// The own class is weighted to resemble everyone, or else a population in which each row has this part.
    Population(Option<&'a [f64]>),
}

pub struct Tilt {
    terms: Terms,
    at: Rows,
}

/// Each row's chance, its signed weight, and how fast that falls as its log odds rise.
struct Rows {
    chances: Vec<f64>,
    pulls: Vec<f64>,
    curvatures: Vec<f64>,
}

impl Rows {
    fn new(log_odds: &[f64], target: Target, aim: Aim) -> Self {
        let chance =
            |&log_odds: &f64| expit(log_odds).clamp(LEAST_CHANCE * LEAST_CHANCE, 1.0 - LEAST_CHANCE * LEAST_CHANCE);
        let (chances, sampled): (Vec<f64>, _) = (log_odds.iter().map(chance).collect(), target.sampling.weights());
        let of_row = |(row, (&p, &a)): (usize, (&f64, &f64))| {
            let (odds, against) = (p / (1.0 - p), (1.0 - p) / p);
            let (pull, curvature) = match (aim, a == 1.0) {
                (Aim::Both, true) => (1.0 + against, against),
                (Aim::Both, false) => (-1.0 - odds, odds),
                (Aim::Own, true) => (1.0, 0.0),
                (Aim::Own, false) => (-odds, odds),
                (Aim::Overlap, _) => (a - p, p * (1.0 - p)),
                (Aim::Population(parts), is_own) => {
                    let part = parts.map_or(1.0, |parts| parts[row]);
                    if is_own { (part * against, part * against) } else { (-part, 0.0) }
                }
            };
            (sampled[row] * pull, sampled[row] * curvature)
        };
        let (pulls, curvatures) = chances.iter().zip(target.values).enumerate().map(of_row).unzip();
        Self { chances, pulls, curvatures }
    }
}

impl Tilt {
    pub fn fit(chances: &[f64], target: Target, covariates: &[Rc<Vec<f64>>], aim: Aim) -> Self {
        let start = chances.iter().map(|p| logit(p.clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE)));
        let (mut log_odds, own): (Vec<f64>, _) = (start.collect(), sum(target.values) as usize);
        let terms = Terms::new(log_odds.clone(), covariates, own.min(log_odds.len() - own));
        let mut tilt = Self { terms, at: Rows::new(&log_odds, target, aim) };
        let mut coefficients = vec![0.0; tilt.terms.ridges.len()];
        for _ in 0..MOST_STEPS {
            let mut imbalance = tilt.terms.totals(&tilt.at.pulls);
            add_scaled(&mut imbalance, -1.0, &times(&tilt.terms.ridges, &coefficients));
            let step = tilt.solve(&imbalance, STEP_TOLERANCE);
            let (gain, moves, penalised) =
                (dot(&step, &imbalance), tilt.terms.combination(&step), times(&tilt.terms.ridges, &step));
            // The loss is convex, so a step has not gone much too far if the slope at its end is not steeply uphill.
            let attempt = |length: f64| {
                let moved: Vec<f64> = log_odds.iter().zip(&moves).map(|(from, by)| from + length * by).collect();
                let at = Rows::new(&moved, target, aim);
                let slope = dot(&at.pulls, &moves) - dot(&penalised, &coefficients) - length * dot(&penalised, &step);
                (slope >= -0.5 * gain).then_some((length, moved, at))
            };
            let mut lengths = std::iter::successors(Some(1.0), |length| Some(length / 2.0)).take(MOST_HALVINGS);
            let Some((length, moved, at)) = lengths.find_map(attempt) else { break };
            add_scaled(&mut coefficients, length, &step);
            (log_odds, tilt.at) = (moved, at);
            if gain < CONVERGED {
                break;
            }
        }
        tilt
    }

    /// The change of coefficients that takes away this imbalance.
    fn solve(&self, imbalance: &[f64], tolerance: f64) -> Vec<f64> {
        let Self { terms, at: Rows { curvatures, .. }, .. } = self;
        let hessian = |direction: &[f64]| {
            let mut response = terms.totals(&times(&terms.combination(direction), curvatures));
            add_scaled(&mut response, 1.0, &times(&terms.ridges, direction));
            response
        };
        let curvature = sum(curvatures);
        conjugate::solve(
            hessian,
            &Vec::from_iter(terms.ridges.iter().map(|ridge| curvature + ridge)),
            imbalance,
            tolerance,
        )
    }
}

impl Calibration for Tilt {
    /// A row's chance depends on its covariates too, so this is only for the rows that it was fitted to.
    fn apply(&self, _scores: &[f64]) -> Vec<f64> {
        self.at.chances.clone()
    }

    /// The sandwich of the balancing equations. They undo a small change in a raw score's model, so that counts for nothing.
    fn allow_for_fit(&self, influence: &mut [f64], sensitivity: &mut [f64], _raw: &[f64], _target: Target) {
        let loads: Vec<f64> =
            sensitivity.iter().zip(&self.at.chances).map(|(slope, p)| slope * p * (1.0 - p)).collect();
        let worth = self.terms.combination(&self.solve(&self.terms.totals(&loads), INTERVAL_TOLERANCE));
        add_scaled(influence, 1.0, &times(&self.at.pulls, &worth));
        sensitivity.fill(0.0);
    }
}
