//! Choosing a setting by an inner cross-validation.

use super::features::Task;
use super::grid::{Grid, Setting};
use super::problem::{Problem, squared_error};
use serde::{Deserialize, Serialize};

/// How a setting did in the inner folds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub setting: Setting,
    /// The Brier score, or the mean squared error of a continuous target in units of its variance.
    pub loss: f64,
    /// The share of outer folds that chose it.
    pub chosen: f64,
}

/// The best setting's predictions for the test rows, and every setting's trial. A lone setting has no trial.
pub(super) fn tune(grid: &Grid, problem: &Problem, fold_count: usize) -> (Vec<f64>, Vec<Trial>) {
    let mut trials = run_trials(grid, problem, fold_count);
    let best = (0..trials.len()).min_by(|&left, &right| trials[left].loss.total_cmp(&trials[right].loss));
    if let Some(best) = best {
        trials[best].chosen = 1.0;
    }
    let mut predictions = Vec::new();
    grid.ending_at(best.unwrap_or(0)).predict(&problem.task, problem.seed, &mut |latest| predictions = latest);
    (predictions, trials)
}

fn run_trials(grid: &Grid, problem: &Problem, fold_count: usize) -> Vec<Trial> {
    let settings = grid.settings();
    if settings.len() < 2 {
        return Vec::new();
    }
    let folds = problem.inner_folds(fold_count);
    if folds.count < 2 {
        return Vec::new();
    }
    let mut trials: Vec<Trial> = settings.iter().map(|&setting| Trial { setting, loss: 0.0, chosen: 0.0 }).collect();
    for fold in 0..folds.count {
        let (train, test) = folds.split(fold);
        let task = Task { train: &train, test: &test, ..problem.task };
        let mut next = 0;
        grid.predict(&task, problem.seed.child("inner fold", fold), &mut |predictions| {
            trials[next].loss += squared_error(&task, &predictions) / problem.task.total_weight(problem.task.train);
            next += 1;
        });
    }
    trials
}

/// The mean of several runs over like grids. Each outer fold has its own lambdas, so those are the first run's.
pub(super) fn average(runs: &[&[Trial]]) -> Vec<Trial> {
    let Some(first) = runs.iter().find(|run| !run.is_empty()) else { return Vec::new() };
    let alike: Vec<_> = runs.iter().filter(|run| run.len() == first.len()).collect();
    let averaged = |(index, trial): (usize, &Trial)| {
        let mean = |of: fn(&Trial) -> f64| alike.iter().map(|run| of(&run[index])).sum::<f64>() / alike.len() as f64;
        Trial { setting: trial.setting, loss: mean(|trial| trial.loss), chosen: mean(|trial| trial.chosen) }
    };
    first.iter().enumerate().map(averaged).collect()
}
