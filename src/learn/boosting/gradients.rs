//! The fit so far at the training rows, and the loss's slope and curvature there.

use super::Leaves;
use crate::learn::features::Task;
use crate::learn::tree::{BUDGET, Sums, fixed_point_scale};
use crate::numeric::math::exp;
use crate::numeric::regression::Family;
use crate::numeric::vector::{add_lanes, gather};
use std::ops::{Add, Mul};
use wide::f64x2;

/// Keeps odds and their factors positive and finite.
const MAX_LOG_ODDS: f64 = 200.0;

pub struct Gradients<'a> {
    family: Family,
    rows: &'a [u32],
    target: Vec<f64>,
    row_weights: Option<&'a [f64]>,
    /// By row number: the fitted value, or for a 0/1 target the odds, which spares an exponential per row and tree.
    fitted: Vec<f64>,
    /// By row number: the slope (downhill) and the curvature, in fixed point.
    pub row_sums: Vec<Sums>,
    /// Fixed-point units in one unit of each.
    pub gradient_scale: f64,
    pub weight_scale: f64,
}

impl<'a> Gradients<'a> {
    /// `scores` has a value on the link scale for every row.
    pub fn new(Task { family, train, target, weights, .. }: Task<'a>, scores: &[f64]) -> Self {
        let mut fitted = scores.to_vec();
        if family == Family::Binary {
            train.iter().for_each(|&row| fitted[row as usize] = odds(scores[row as usize]));
        }
        let (target, row_sums) = (gather(target, train), vec![Sums::ZERO; scores.len()]);
        Self {
            family,
            rows: train,
            target,
            row_weights: weights,
            fitted,
            row_sums,
            gradient_scale: 0.0,
            weight_scale: 1.0,
        }
    }

    /// Moves each of `rows` on the link scale by the value of its leaf.
    pub fn add(&mut self, rows: &[u32], leaves: Leaves) {
        match self.family {
            Family::Binary => {
                Leaves { values: leaves.values.map(odds), ..leaves }.apply(&mut self.fitted, rows, f64::mul)
            }
            Family::Continuous => leaves.apply(&mut self.fitted, rows, f64::add),
        }
    }

    /// Refreshes `row_sums`, and returns their total. The scales last for as long as they suit, which saves a pass.
    pub fn update(&mut self) -> Sums {
        let (total, size, weight) = self.quantize();
        let suits = |scaled: f64| (0.5 * BUDGET..1.5 * BUDGET).contains(&scaled);
        let is_fractional = self.family == Family::Binary || self.row_weights.is_some();
        if suits(size * self.gradient_scale) && (!is_fractional || suits(weight * self.weight_scale)) {
            return total;
        }
        self.gradient_scale = fixed_point_scale(size);
        self.weight_scale = if is_fractional { fixed_point_scale(weight) } else { 1.0 };
        self.quantize().0
    }

    /// Returns the total in fixed point, and the sums of the gradients' sizes and of the weights.
    fn quantize(&mut self) -> (Sums, f64, f64) {
        match self.row_weights {
            None => self.quantize_times(|_, terms| terms),
            Some(all) => self.quantize_times(|rows, (gradients, weights)| {
                let counts = f64x2::from(rows.map(|row| all[row]));
                (gradients * counts, weights * counts)
            }),
        }
    }

    fn quantize_times(&mut self, count: impl Fn([usize; 2], (f64x2, f64x2)) -> (f64x2, f64x2)) -> (Sums, f64, f64) {
        match self.family {
            Family::Binary => self.quantize_with(|rows, y, odds| {
                let q = f64x2::ONE / (odds + 1.0);
                count(rows, (y - 1.0 + q, q - q * q))
            }),
            Family::Continuous => self.quantize_with(|rows, y, fitted| count(rows, (y - fitted, f64x2::ONE))),
        }
    }

    #[inline(never)]
    fn quantize_with(&mut self, terms: impl Fn([usize; 2], f64x2, f64x2) -> (f64x2, f64x2)) -> (Sums, f64, f64) {
        let (gradient_scale, weight_scale) = (f64x2::splat(self.gradient_scale), f64x2::splat(self.weight_scale));
        let fitted = &self.fitted[..];
        let row_sums = &mut self.row_sums[..fitted.len()];
        let mut visit = |[first, second]: [u32; 2], y: [f64; 2]| {
            let (first, second) = (first as usize, second as usize);
            let (gradients, weights) = terms([first, second], y.into(), [fitted[first], fitted[second]].into());
            let sums = Sums::rounded(gradients * gradient_scale, weights * weight_scale);
            [row_sums[first], row_sums[second]] = sums;
            (sums, gradients.abs(), weights)
        };
        let ((row_pairs, last_row), (target_pairs, last_target)) = (self.rows.as_chunks(), self.target.as_chunks());
        let (mut total, mut size, mut weight) = (Sums::ZERO, f64x2::ZERO, f64x2::ZERO);
        for (&rows, &y) in row_pairs.iter().zip(target_pairs) {
            let (sums, sizes, weights) = visit(rows, y);
            (total, size, weight) = (total + sums[0] + sums[1], size + sizes, weight + weights);
        }
        if let (&[row], &[y]) = (last_row, last_target) {
            let (sums, sizes, weights) = visit([row; 2], [y; 2]);
            (total, size, weight) = (total + sums[0], size + sizes * 0.5, weight + weights * 0.5);
        }
        (total, add_lanes(size), add_lanes(weight))
    }
}

fn odds(log_odds: f64) -> f64 {
    exp(log_odds.clamp(-MAX_LOG_ODDS, MAX_LOG_ODDS))
}
