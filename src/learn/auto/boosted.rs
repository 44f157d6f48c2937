//! Boosting on top of another fit, stopped when held-out rows gain no more.

use super::{ByArm, test_predictions};
use crate::learn::boosting::{Booster, Settings};
use crate::learn::features::Task;
use crate::learn::problem::{Problem, squared_error};
use crate::numeric::vector::gather;

/// One part in this many of the training rows decides when to stop.
const HOLDOUT_PARTS: usize = 5;
const TREES_PER_CHECK: usize = 5;
const MOST_CHECKS: usize = 60;
/// Where more rows than this take no part, the others are copied together so that they stay in cache.
const MOST_IDLE_ROWS: usize = 30_000;

/// Improves `start`, which has every row's value on the link scale, and predicts the test rows.
///
/// What the arms have in common is learned from both, and then what is left from each.
pub fn fit(problem: &Problem, mut start: ByArm) -> ByArm {
    if problem.joint.is_some() {
        let own: Vec<f64> = (0..start[0].len()).map(|row| start[problem.own_arm(row)][row]).collect();
        let boosted = boost(problem, &own);
        for column in &mut start {
            column
                .iter_mut()
                .zip(boosted.iter().zip(&own))
                .for_each(|(value, (after, before))| *value += after - before);
        }
    }
    problem.by_arm(|index, arm| test_predictions(&arm.task, &boost(arm, &start[index])))
}

/// Every row's value on the link scale, after the best number of trees. That can be none.
fn boost(problem: &Problem, start: &[f64]) -> Vec<f64> {
    let Task { features, target, train: rows, .. } = problem.task;
    let mut values = start.to_vec();
    let (train, holdout) = problem.inner_folds(HOLDOUT_PARTS).split(0);
    let task = Task { train: &train, test: &holdout, ..problem.task };
    let mut add_best_trees = |task: Task, start: &[f64]| {
        if let Some((booster, tree_count)) = grow(task, start) {
            booster.add_trees(&mut values, features, tree_count);
        }
    };
    if start.len() - rows.len() <= MOST_IDLE_ROWS {
        add_best_trees(task, start);
    } else {
        let (rows, places) = ([&train[..], &holdout].concat(), Vec::from_iter(0..rows.len() as u32));
        let (features, target, (train, test)) =
            (&features.binned_rows(&rows), &gather(target, &rows), places.split_at(train.len()));
        let weights = task.weights.map(|weights| gather(weights, &rows));
        add_best_trees(
            Task { features, target, weights: weights.as_deref(), train, test, ..task },
            &gather(start, &rows),
        );
    }
    values
}

/// Grows trees until the test rows gain no more, and says how many were best. `None` for too few rows.
fn grow<'a>(task: Task<'a>, start: &[f64]) -> Option<(Booster<'a>, usize)> {
    let min_leaf = (task.train.len() / 20).clamp(5, 20);
    if task.train.len() < 4 * min_leaf {
        return None;
    }
    let settings = Settings { depth: 3, learning_rate: 0.15, min_leaf, l2: 5.0 };
    let mut booster = Booster::new(task, settings, Some(start));
    let (mut best_check, mut least_loss) = (0, squared_error(&task, &test_predictions(&task, start)));
    for check in 1..=MOST_CHECKS {
        booster.grow(TREES_PER_CHECK);
        let loss = squared_error(&task, &booster.predictions());
        if loss < least_loss * (1.0 - 1e-4) {
            (best_check, least_loss) = (check, loss);
        } else if check - best_check >= 2 + best_check / 8 {
            break;
        }
    }
    Some((booster, best_check * TREES_PER_CHECK))
}
