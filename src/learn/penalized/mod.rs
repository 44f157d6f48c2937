//! Lasso and ridge paths, with glmnet's objective: the mean loss plus a penalty on standardised coefficients.

mod model;
mod solver;

use super::features::Task;
use crate::numeric::math::{exp, ln};
use crate::numeric::regression::{Column, Curvature, Descent, Expansion, Family, Linear};
use solver::PenalizedSolver;

/// Like glmnet's `thresh`, a share of the loss of the model without columns.
pub const DEFAULT_TOLERANCE: f64 = 1e-7;
/// The most columns for which a Hessian matrix saves more than it costs.
const MAX_HESSIAN_WIDTH: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Penalty {
    Lasso,
    Ridge,
}

/// See [`Path::lambdas`].
pub fn lambdas(task: Task, penalty: Penalty, count: usize) -> Vec<f64> {
    Path::new(task, penalty, DEFAULT_TOLERANCE).lambdas(count)
}

fn weighted_sd(task: &Task, mean: f64) -> f64 {
    let square =
        |&row: &u32| task.weight(row) * (task.target[row as usize] - mean) * (task.target[row as usize] - mean);
    (task.train.iter().map(square).sum::<f64>() / task.total_weight(task.train)).sqrt()
}

pub struct Path<'a> {
    task: Task<'a>,
    penalty: Penalty,
    descent: Descent,
    solver: PenalizedSolver,
    /// In units of the summed loss.
    tolerance: f64,
    /// As in glmnet, a continuous target is fitted as `(y - shift) / unit`, with the penalty `lambda / unit`.
    shift: f64,
    unit: f64,
    /// The least penalty at which the lasso keeps no column.
    steepest: f64,
}

impl<'a> Path<'a> {
    pub fn new(task: Task<'a>, penalty: Penalty, tolerance: f64) -> Self {
        let sd = Column::new(0, task.target, Some(task.train)).map(|target| target.sd / target.factor);
        let mut design = task.design();
        if sd.is_none() {
            design.keep_only_ones();
        }
        let (mean, count) = (task.target_mean(), design.total_weight());
        let sd = sd.map(|sd| if task.weights.is_some() { weighted_sd(&task, mean) } else { sd });
        let (shift, unit) = if task.family == Family::Continuous { (mean, sd.unwrap_or(1.0)) } else { (0.0, 1.0) };
        let scale = 1.0 / unit;
        let target = task.train.iter().map(|&row| (task.target[row as usize] - shift) * scale).collect();
        let mut start = vec![0.0; design.width()];
        start[0] = task.family.link(mean - shift);
        let is_narrow = design.width() <= MAX_HESSIAN_WIDTH.min(design.stored_values().isqrt());
        let at = Expansion::new(design, task.family, target, start);
        let slopes = at.gradient.iter().zip(&at.design.columns).skip(1).map(|(slope, column)| slope.abs() / column.sd);
        let steepest = slopes.fold(0.0, f64::max) * unit / count;
        let tolerance = tolerance.max(1e-22) * at.loss;
        let solver = PenalizedSolver::new(&at.design, penalty, tolerance);
        let descent = Descent::new(at, if is_narrow { Curvature::Updated } else { Curvature::Implicit });
        Self { task, penalty, descent, solver, tolerance, shift, unit, steepest }
    }

    /// glmnet's default penalties, which descend evenly on the log scale.
    pub fn lambdas(&self, count: usize) -> Vec<f64> {
        let first = if self.steepest > 0.0 { self.steepest } else { 1.0 };
        let first = if self.penalty == Penalty::Ridge { 1e3 * first } else { first };
        let span = ln(if self.task.train.len() < self.task.features.columns().len() { 1e-2 } else { 1e-4 });
        (0..count).map(|index| first * exp(span * index as f64 / (count - 1).max(1) as f64)).collect()
    }

    /// Starts from the last fit, so go through the penalties from the largest down.
    pub fn fit(&mut self, lambda: f64) -> Linear {
        // The margin keeps rounding error from letting a column in at the first default penalty.
        let strength = (lambda / self.unit).clamp(0.0, 1e100) * self.descent.at.design.total_weight() * (1.0 + 1e-12);
        self.solver.set_strength(strength);
        let mut coefficients = self.descent.minimize(&mut self.solver, self.tolerance);
        coefficients.iter_mut().for_each(|coefficient| *coefficient *= self.unit);
        coefficients[0] += self.shift;
        self.descent.at.design.linear(&coefficients)
    }

    pub fn predictions(&self, model: &Linear) -> Vec<f64> {
        let mut values = vec![model.level; self.task.test.len()];
        for ((column, centre), &slope) in self.task.features.columns().iter().zip(&model.centres).zip(&model.slopes) {
            if slope != 0.0 {
                let rows = values.iter_mut().zip(self.task.test);
                rows.for_each(|(value, &row)| *value += slope * (column[row as usize] - centre));
            }
        }
        self.task.family.unlink_all(&mut values);
        values
    }
}
