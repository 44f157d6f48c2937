//! The members of the `auto` learner. None needs an inner cross-validation, since their weights do the tuning.

mod boosted;
mod correction;
mod linear;

pub use correction::correct;

use super::features::Task;
use super::fitting::{Fitting, Learner};
use super::grid::Grid;
use super::problem::Problem;
use super::splines::Splines;
use super::tuning::tune;
use crate::numeric::math::expit_all;
use crate::numeric::regression::Family;
use crate::numeric::vector::gather;

/// The most rows times columns that a member trains on. Past this, more rows would barely move an estimate.
const TRAINING_CELLS: usize = 3_000_000;
const SPLINE_CELLS: usize = 500_000;

/// Values by arm, then row. Without arms there is one column.
type ByArm = Vec<Vec<f64>>;

/// Members that are fitted together, because one builds on another or costs too little to send to a worker alone.
#[derive(Clone, Copy)]
pub(super) enum Team {
    Linear,
    Trees,
    Splines,
}

pub(super) fn teams(family: Family) -> Vec<Team> {
    match family {
        Family::Binary => vec![Team::Linear, Team::Trees],
        Family::Continuous => vec![Team::Linear, Team::Trees, Team::Splines],
    }
}

impl Team {
    pub fn members(self) -> &'static [&'static str] {
        match self {
            Self::Linear => &linear::MEMBERS,
            Self::Trees => &["boosting"],
            Self::Splines => &["splines", "boosted splines"],
        }
    }

    /// Each member's predictions for the test rows.
    pub fn fit(self, problem: &Problem, fitting: &Fitting) -> Vec<ByArm> {
        let train = within(problem, TRAINING_CELLS);
        let problem = &Problem { task: Task { train: &train, ..problem.task }, ..*problem };
        let mut members = match self {
            Self::Linear => linear::fit(problem),
            Self::Trees if fitting.sets_trees() => {
                let grid = Grid::new(Learner::Boosting, fitting, &problem.task);
                vec![problem.by_arm(|_, arm| tune(&grid, arm, fitting.inner_fold_count()).0)]
            }
            Self::Trees => vec![boosted::fit(problem, linear::starting_point(problem))],
            Self::Splines => fit_splines(problem),
        };
        if problem.task.family == Family::Binary {
            // No sample can show that a chance is far below one in its size.
            let least = 0.1 / (train.len() + 1) as f64;
            members.iter_mut().flatten().flatten().for_each(|p| *p = p.clamp(least, 1.0 - least));
        }
        members
    }
}

/// Training rows that come to about this many cells, or fewer.
fn within(problem: &Problem, cells: usize) -> Vec<u32> {
    problem.thinned(row_budget(problem, cells))
}

fn row_budget(problem: &Problem, cells: usize) -> usize {
    (cells / (problem.task.features.columns().len() + 10)).max(2000)
}

/// The predictions for the test rows, given every row's value on the link scale.
fn test_predictions(task: &Task, link_values: &[f64]) -> Vec<f64> {
    let mut values = gather(link_values, task.test);
    if task.family == Family::Binary {
        expit_all(&mut values);
    }
    values
}

fn fit_splines(problem: &Problem) -> Vec<ByArm> {
    let train = within(problem, SPLINE_CELLS);
    // A rare arm keeps every row in, and gives pseudo-outcomes the heavy tails on which the search is slowest.
    let stride = (train.len() / row_budget(problem, SPLINE_CELLS)).max(1);
    let train: Vec<u32> = train.into_iter().step_by(stride).collect();
    let splines = Splines::fit(&Task { train: &train, ..problem.task }, problem.joint.map(|_| problem.arms));
    let all_rows: Vec<u32> = (0..problem.task.target.len() as u32).collect();
    let fitted: ByArm = (0..problem.arm_count()).map(|arm| splines.predict(&all_rows, arm)).collect();
    vec![fitted.iter().map(|column| test_predictions(&problem.task, column)).collect(), boosted::fit(problem, fitted)]
}
