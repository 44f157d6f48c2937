//! What the logistic calibrators share: a regression of the treatment on functions of the score.

use super::{Calibration, Target};
use crate::notice::Notice;
use crate::numeric::regression::{self, Family, Information, Linear};
use crate::numeric::summary::extent;
use crate::numeric::vector::{map_lanes, sum_lanes};
use std::cell::OnceCell;
use wide::f64x2;

/// A function of the score.
#[derive(Clone, Copy)]
pub struct Term {
    pub values: fn(Vec<f64>) -> Vec<f64>,
    pub derivative: fn(f64) -> f64,
    /// Whether it is infinite at 0 or 1.
    pub needs_interior: bool,
}

pub struct LogisticMap {
    basis: Basis,
    linear: Linear,
    moved_rows: usize,
    information: OnceCell<Information>,
}

struct Basis {
    terms: Vec<Term>,
    /// What scores of exactly 0 and 1 become.
    ends: [f64; 2],
}

impl Basis {
    fn new(terms: &[Term], scores: &[f64]) -> Self {
        let mut ends = [0.0, 1.0];
        if terms.iter().any(|term| term.needs_interior) {
            ends = extent(scores).into();
            if ends[0] == 0.0 || ends[1] == 1.0 {
                let interior: Vec<f64> = scores.iter().copied().filter(|&p| p > 0.0 && p < 1.0).collect();
                // With nothing but 0s and 1s, any two values in order give the same fit.
                ends = if interior.is_empty() { [0.25, 0.75] } else { extent(&interior).into() };
            }
        }
        Self { terms: terms.to_vec(), ends }
    }

    #[inline(always)]
    fn moved(&self, scores: f64x2) -> f64x2 {
        let [low, high] = self.ends.map(f64x2::splat);
        scores.simd_eq(f64x2::ZERO).select(low, scores.simd_eq(f64x2::ONE).select(high, scores))
    }

    fn with_columns<T>(&self, scores: &[f64], use_columns: impl FnOnce(&[&[f64]]) -> T) -> T {
        let column = |term: &Term| (term.values)(map_lanes([scores], |[p]| self.moved(p)));
        let columns: Vec<Vec<f64>> = self.terms.iter().map(column).collect();
        use_columns(&columns.iter().map(Vec::as_slice).collect::<Vec<_>>())
    }
}

impl LogisticMap {
    /// The likelihood is concave, so a slope that comes out negative is 0 in the best increasing fit.
    pub fn fit(terms: &[Term], scores: &[f64], target: Target, must_rise: bool) -> Self {
        let basis = Basis::new(terms, scores);
        let weights = target.sampling.unequal_weights().map(|weights| &weights[..]);
        let fit = |columns: &[&[f64]]| regression::fit_weighted(Family::Binary, columns, target.values, None, weights);
        let linear = basis.with_columns(scores, fit);
        if let Some(falling) = linear.slopes.iter().position(|&slope| must_rise && slope < 0.0) {
            return Self::fit(&[&terms[..falling], &terms[falling + 1..]].concat(), scores, target, true);
        }
        Self {
            moved_rows: sum_lanes([scores], |[p]| basis.moved(p).simd_ne(p) & f64x2::ONE) as usize,
            basis,
            linear,
            information: OnceCell::new(),
        }
    }

    /// The derivative of a linear function of the terms with respect to the score.
    fn derivative(&self, function: &Linear, score: f64) -> f64 {
        let [score, _] = self.basis.moved(score.into()).to_array();
        self.basis.terms.iter().zip(&function.slopes).map(|(term, slope)| slope * (term.derivative)(score)).sum()
    }
}

impl Calibration for LogisticMap {
    fn apply(&self, scores: &[f64]) -> Vec<f64> {
        self.basis.with_columns(scores, |columns| self.linear.probabilities(columns, scores.len()))
    }

    /// This equals the sandwich of the stacked equations.
    fn allow_for_fit(&self, influence: &mut [f64], sensitivity: &mut [f64], raw: &[f64], target: Target) {
        self.basis.with_columns(raw, |columns| {
            let (calibrated, weights) = (self.linear.probabilities(columns, raw.len()), target.sampling.weights());
            let information = self.information.get_or_init(|| Information::new(columns, &[&calibrated], weights));
            let loads = map_lanes([sensitivity, &calibrated], |[slope, q]| slope * q * (1.0 - q));
            // The estimate's derivative with respect to a row's residual, as a function of the terms and at each row.
            let function = information.solve(columns, &[loads]).remove(0);
            for (row, pull) in function.values(columns, raw.len()).into_iter().enumerate() {
                let (q, residual) = (calibrated[row], weights[row] * (target.values[row] - calibrated[row]));
                influence[row] += residual * pull;
                // A raw score acts on its own calibrated score, and on all the others through the fit.
                sensitivity[row] =
                    (sensitivity[row] - weights[row] * pull) * q * (1.0 - q) * self.derivative(&self.linear, raw[row])
                        + residual * self.derivative(&function, raw[row]);
            }
        });
    }

    fn notice(&self) -> Option<Notice> {
        let message = format!(
            "Scores of exactly 0 or 1 have no logarithm, so the calibrator moved {} of them to the nearest other score.",
            self.moved_rows
        );
        (self.moved_rows > 0).then(|| Notice::new("scores-moved", message))
    }
}
