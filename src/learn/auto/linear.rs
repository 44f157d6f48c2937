//! Linear members, at a few penalties that span what data usually call for.

use super::{ByArm, test_predictions};
use crate::learn::features::Task;
use crate::learn::penalized::{Path, Penalty};
use crate::learn::problem::Problem;
use crate::numeric::math::{ln, logit};
use crate::numeric::regression::{Family, Linear};
use crate::numeric::summary::{extent, variance};
use crate::numeric::vector::gather;

pub const MEMBERS: [&str; 5] = ["mean", "strong lasso", "light lasso", "strong ridge", "light ridge"];
/// Multiples of the penalty that keeps out every useless column.
const STRONG_LASSO: f64 = 0.6;
const LIGHT_LASSO: f64 = 0.15;
/// Multiples of columns over rows. These are best where the covariates explain about 20% and 90% of the variance.
const STRONG_RIDGE: f64 = 4.0;
const LIGHT_RIDGE: f64 = 0.1;
const TOLERANCE: f64 = 1e-5;

/// The last member fits each arm apart. The others share their slopes between the arms, which small arms need.
pub fn fit(problem: &Problem) -> Vec<ByArm> {
    let task = joint_task(problem);
    let predict = |arms: ByArm| arms.iter().map(|values| test_predictions(&task, values)).collect();
    let mut lasso = Path::new(task, Penalty::Lasso, TOLERANCE);
    let ridge =
        |task: Task, strength: f64| Path::new(task, Penalty::Ridge, TOLERANCE).fit(strength * ridge_scale(&task));
    vec![
        problem.by_arm(|_, arm| vec![arm.task.target_mean(); task.test.len()]),
        predict(link_values(problem, &lasso.fit(STRONG_LASSO * lasso_scale(&task)))),
        predict(link_values(problem, &lasso.fit(LIGHT_LASSO * lasso_scale(&task)))),
        predict(link_values(problem, &ridge(task, STRONG_RIDGE))),
        predict(problem.by_arm(|_, arm| bounded_values(problem, &ridge(arm.task, LIGHT_RIDGE)))),
    ]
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
    let shared = bounded_values(problem, linear);
    let under = |arm: usize| {
        let shift = arm_shift(linear, problem.task.features.columns().len(), arm);
        shared.iter().map(|value| value + shift).collect()
    };
    (0..problem.arm_count()).map(under).collect()
}

/// What an arm adds to a fit whose columns end with the arms' dummies, from the column `first` on.
pub fn arm_shift(linear: &Linear, first: usize, arm: usize) -> f64 {
    let dummies = linear.slopes[first..].iter().zip(&linear.centres[first..]).zip(1..);
    dummies.map(|((slope, centre), marked)| slope * (f64::from(arm == marked) - centre)).sum()
}

/// The covariates' part of a fit at every row. A row with an outlying covariate is not followed far past the others.
fn bounded_values(problem: &Problem, linear: &Linear) -> Vec<f64> {
    let task = problem.task;
    let mut values = task.linear_values(linear);
    let (low, high) = extent(&gather(&values, task.train));
    let margin = if task.family == Family::Binary { 0.0 } else { (high - low) / 2.0 };
    values.iter_mut().for_each(|value| *value = value.max(low - margin).min(high + margin));
    values
}
