//! The linear members, and the lasso that boosting starts from.

use super::{ByArm, test_predictions};
use crate::learn::features::Task;
use crate::learn::penalized::{Path, Penalty};
use crate::learn::problem::Problem;
use crate::numeric::math::{ln, logit};
use crate::numeric::regression::{Family, Linear};
use crate::numeric::summary::{extent, variance};
use crate::numeric::vector::gather;

pub const MEMBERS: [&str; 2] = ["mean", "ridge"];
/// A multiple of columns over rows, which is best where the covariates explain about half of the variance.
const RIDGE: f64 = 1.0;
const TOLERANCE: f64 = 1e-5;

/// Each arm is fitted apart.
pub fn fit(problem: &Problem) -> Vec<ByArm> {
    let ridge = |_, Problem { task, .. }: &Problem| {
        let linear = Path::new(*task, Penalty::Ridge, TOLERANCE).fit(RIDGE * ridge_scale(task));
        test_predictions(task, &bounded_values(task, &linear))
    };
    vec![problem.by_arm(|_, arm| vec![arm.task.target_mean(); arm.task.test.len()]), problem.by_arm(ridge)]
}

/// A fit for trees to improve on, at every row and on the link scale.
pub fn starting_point(problem: &Problem) -> ByArm {
    let task = joint_task(problem);
    if task.family == Family::Binary && problem.joint.is_none() {
        // Trees cannot undo a line's far ends, and in a propensity those become huge weights.
        return vec![vec![logit(task.target_mean().clamp(1e-12, 1.0 - 1e-12)); task.target.len()]];
    }
    link_values(problem, &Path::new(task, Penalty::Lasso, TOLERANCE).fit(lasso_scale(&task)))
}

fn joint_task<'a>(problem: &Problem<'a>) -> Task<'a> {
    Task { features: problem.joint.unwrap_or(problem.task.features), ..problem.task }
}

fn lasso_scale(task: &Task) -> f64 {
    let column_count = task.features.columns().len() as f64;
    (variance(&gather(task.target, task.train)) * 2.0 * ln(1.0 + column_count) / task.train.len() as f64).sqrt()
}

fn ridge_scale(task: &Task) -> f64 {
    task.features.columns().len() as f64 / task.train.len() as f64
}

/// A fit to [`joint_task`] at every row, under each arm.
fn link_values(problem: &Problem, linear: &Linear) -> ByArm {
    let shared = bounded_values(&problem.task, linear);
    let under = |arm: usize| {
        let shift = arm_shift(linear, problem.task.features.columns().len(), arm);
        shared.iter().map(|value| value + shift).collect()
    };
    (0..problem.arm_count()).map(under).collect()
}

/// What an arm adds to a fit whose columns end with the arms' dummies, from the column `first` on.
fn arm_shift(linear: &Linear, first: usize, arm: usize) -> f64 {
    let dummies = linear.slopes[first..].iter().zip(&linear.centres[first..]).zip(1..);
    dummies.map(|((slope, centre), marked)| slope * (f64::from(arm == marked) - centre)).sum()
}

/// The covariates' part of a fit at every row. A row with an outlying covariate is not followed far past the others.
fn bounded_values(task: &Task, linear: &Linear) -> Vec<f64> {
    let mut values = task.linear_values(linear);
    let (low, high) = extent(&gather(&values, task.train));
    let margin = if task.family == Family::Binary { 0.0 } else { (high - low) / 2.0 };
    values.iter_mut().for_each(|value| *value = value.max(low - margin).min(high + margin));
    values
}
