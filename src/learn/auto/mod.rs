//! The members of the `auto` learner. None needs an inner cross-validation, since their weights do the tuning.

mod boosted;
mod linear;
mod refit;

pub use refit::Refit;

use super::features::Task;
use super::fitting::{Fitting, Learner};
use super::grid::Grid;
use super::problem::Problem;
use super::series::Series;
use super::splines::Splines;
use super::tuning::tune;
use crate::numeric::math::expit_all;
use crate::numeric::regression::Family;
use crate::numeric::vector::{gather, scattered};

/// The most rows times columns that a member trains on. Past this, more rows would barely move an estimate.
const TRAINING_CELLS: usize = 1_000_000;
const SERIES_CELLS: usize = 500_000;
const SPLINE_CELLS: usize = 500_000;

/// Values by arm, then row. Without arms there is one column.
type ByArm = Vec<Vec<f64>>;

/// Members that are fitted together, because each costs too little to send to a worker alone.
#[derive(Clone, Copy)]
pub(super) enum Team {
    Linear,
    Trees,
    Series,
    Splines,
}

pub(super) fn teams(family: Family) -> Vec<Team> {
    match family {
        Family::Binary => vec![Team::Linear, Team::Trees, Team::Series],
        Family::Continuous => vec![Team::Linear, Team::Trees, Team::Series, Team::Splines],
    }
}

impl Team {
    pub fn members(self) -> &'static [&'static str] {
        match self {
            Self::Linear => &linear::MEMBERS,
            Self::Trees => &["boosting"],
            Self::Splines => &["splines"],
            Self::Series => &["series"],
        }
    }

    /// Each member's predictions for the test rows.
    pub fn fit(self, problem: &Problem, fitting: &Fitting) -> Vec<ByArm> {
        let cells = match self {
            Self::Linear | Self::Trees => TRAINING_CELLS,
            Self::Series => SERIES_CELLS,
            Self::Splines => SPLINE_CELLS,
        };
        let train = problem.thinned(row_budget(&problem.task, cells));
        let problem = &Problem { task: Task { train: &train, ..problem.task }, ..*problem };
        let (task, arms) = (&problem.task, problem.joint.map(|_| problem.arms));
        // A rare arm keeps every row in, which would be too slow for the searches.
        let fewer = evenly_within(task, 2 * cells);
        let under_each_arm =
            |predict: &dyn Fn(usize) -> Vec<f64>| vec![(0..problem.arm_count()).map(predict).collect()];
        let mut members = match self {
            Self::Linear => linear::fit(problem),
            Self::Trees if fitting.sets_trees() => {
                let grid = Grid::new(Learner::Boosting, fitting, &problem.task);
                vec![problem.by_arm(|_, arm| tune(&grid, arm, fitting.inner_fold_count()).0)]
            }
            Self::Trees => vec![boosted::fit(problem, linear::starting_point(problem))],
            Self::Series => {
                let series = Series::fit(&Task { train: &fewer, ..*task }, arms);
                under_each_arm(&|arm| series.predict(task.test, arm))
            }
            Self::Splines => {
                let splines = Splines::fit(&Task { train: &fewer, ..*task }, arms);
                under_each_arm(&|arm| splines.predict(task.test, arm))
            }
        };
        if problem.task.family == Family::Binary {
            // No sample can show that a chance is far below one in its size.
            let least = 0.1 / (train.len() + 1) as f64;
            members.iter_mut().flatten().flatten().for_each(|p| *p = p.clamp(least, 1.0 - least));
        }
        members
    }
}

/// The training rows that come to about this many cells.
fn row_budget(task: &Task, cells: usize) -> usize {
    (cells / (task.features.columns().len() + 10)).max(2000)
}

/// No more training rows than that, however rare an arm is.
fn evenly_within(task: &Task, cells: usize) -> Vec<u32> {
    let (count, budget) = (task.train.len(), row_budget(task, cells));
    (0..count).filter(|&place| scattered(place, count) < budget).map(|place| task.train[place]).collect()
}

/// The predictions for the test rows, given every row's value on the link scale.
fn test_predictions(task: &Task, link_values: &[f64]) -> Vec<f64> {
    let mut values = gather(link_values, task.test);
    if task.family == Family::Binary {
        expit_all(&mut values);
    }
    values
}
