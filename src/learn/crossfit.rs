//! Out-of-fold predictions, as independent pieces of work and their combination.

use super::auto::{self, Team};
use super::features::{Features, Task};
use super::fitting::{Fitting, LearnError, Learner};
use super::grid::Grid;
use super::model::{Goal, Model};
use super::problem::Problem;
use super::stack::convex_weights;
use super::target::Target;
use super::tuning::{self, Trial, tune};
use crate::numeric::regression::multinomial;
use crate::numeric::vector::{add_scaled, gather};
use crate::sample::folds::{Folds, MAX_FOLDS};
use crate::table::MAX_MODEL_COLUMNS;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;

/// Over all repeats. Every piece is held until they are combined.
const MOST_PREDICTED_ROWS: usize = 2_000_000;

pub struct CrossFit {
    model: Model,
    features: Features,
    target: Target,
    /// For outcome models, the covariates followed by the arms' dummies.
    joint: Option<Features>,
    fitting: Fitting,
    /// Empty unless the learner is `auto`.
    teams: Vec<Team>,
    folds: usize,
    repeats: usize,
    /// The repeat that was last used, and its folds.
    drawn: RefCell<Option<(usize, Folds)>>,
}

/// One fold's predictions from some of the members.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// By member, then arm, then row of the fold.
    predictions: Vec<Vec<Vec<f64>>>,
    trials: Vec<Vec<Trial>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fitted {
    /// One column, or one for each arm.
    pub predictions: Vec<Vec<f64>>,
    /// The members of `auto`, with their weights.
    pub members: Vec<(String, f64)>,
    /// Each setting of the grid, averaged over the outer folds. Empty where nothing was tuned.
    pub tuning: Vec<Trial>,
}

impl CrossFit {
    pub fn new(model: Model, fitting: &Fitting) -> Result<Self, LearnError> {
        let (columns, row_count) = (model.columns.clone(), model.row_count());
        if columns.is_empty() {
            return Err(LearnError::NoCovariates);
        }
        let (target, folds) = (Target::new(&model), checked_fold_count(fitting, &model)?);
        if fitting.learner == Learner::Logistic && (target.columns.len() - 1) * columns.len() > MAX_MODEL_COLUMNS {
            return Err(LearnError::TooManyTerms { arms: target.columns.len(), columns: columns.len() });
        }
        let most = (MOST_PREDICTED_ROWS / row_count).max(1);
        if fitting.repeats.is_some_and(|repeats| repeats > most) {
            return Err(LearnError::Repeats { most });
        }
        let with_arms = || Features::new([&columns, model.arms.dummies()].concat());
        Ok(Self {
            joint: matches!(model.goal, Goal::MeanByArm(..)).then(with_arms),
            fitting: fitting.clone(),
            teams: if fitting.learner == Learner::Auto { auto::teams(target.family) } else { Vec::new() },
            repeats: if folds == 1 { 1 } else { fitting.repeat_count(row_count, columns.len()) },
            features: Features::new(columns),
            drawn: RefCell::default(),
            target,
            folds,
            model,
        })
    }

    pub fn folds(&self) -> usize {
        self.folds
    }

    pub fn repeats(&self) -> usize {
        self.repeats
    }

    pub fn piece_count(&self) -> usize {
        self.repeats * self.folds * self.pieces_per_fold()
    }

    fn pieces_per_fold(&self) -> usize {
        self.teams.len().max(1)
    }

    /// The training and test rows of a fold, counting on through the repeats.
    fn split(&self, round: usize) -> (Vec<u32>, Vec<u32>) {
        let (rows, repeat) = (|| Vec::from_iter(0..self.model.row_count() as u32), round / self.folds);
        if self.folds == 1 {
            return (rows(), rows());
        }
        let seed = self.fitting.seed.child("repeat", repeat);
        let draw = || (repeat, self.model.sampling.folds(&self.model.arms, rows(), self.folds, seed));
        let drawn = self.drawn.take().filter(|(last, _)| *last == repeat).unwrap_or_else(draw);
        self.drawn.borrow_mut().insert(drawn).1.split(round % self.folds)
    }

    pub fn fit_piece(&self, index: usize) -> Piece {
        let round = index / self.pieces_per_fold();
        let (mut train, test) = self.split(round);
        train.retain(|&row| self.model.counts(row));
        let Self {
            model: Model { arms, sampling, weights, .. }, features, target: Target { family, columns, .. }, ..
        } = self;
        let weights = weights.as_ref().map(|weights| &weights[..]);
        let task = Task { features, family: *family, target: &columns[0], weights, train: &train, test: &test };
        if columns.len() > 1 && self.fitting.learner == Learner::Logistic {
            return Piece { predictions: vec![fit_multinomial(&task, columns)], trials: Vec::new() };
        }
        let (joint, seed) = (self.joint.as_ref(), self.fitting.seed.child("piece", index));
        let problem = |target| Problem { task: Task { target, ..task }, arms, sampling, joint, seed };
        // Each of several arms is told from the rest.
        let mut pieces = columns.iter().map(|target| self.fit_problem(&problem(target), index));
        let mut whole = pieces.next().expect("a target has a column");
        for piece in pieces {
            whole.predictions.iter_mut().zip(piece.predictions).for_each(|(member, more)| member.extend(more));
            whole.trials.extend(piece.trials);
        }
        whole
    }

    fn fit_problem(&self, problem: &Problem, index: usize) -> Piece {
        if let Some(team) = self.teams.get(index % self.pieces_per_fold()) {
            return Piece { predictions: team.fit(problem, &self.fitting), trials: Vec::new() };
        }
        let fit_arm = |_, arm: &Problem| {
            tune(&Grid::new(self.fitting.learner, &self.fitting, &arm.task), arm, self.fitting.inner_fold_count())
        };
        let (arms, trials) = problem.by_arm(fit_arm).into_iter().unzip();
        Piece { predictions: vec![arms], trials }
    }

    /// `pieces` holds every piece, in order.
    pub fn combine(&self, pieces: &[Piece]) -> Fitted {
        let mut members = self.assemble(pieces);
        let names = self.teams.iter().flat_map(|team| team.members()).map(|name| name.to_string());
        let (mut predictions, weights) =
            if self.teams.is_empty() { (members.swap_remove(0), Vec::new()) } else { self.blend(&members) };
        self.target.restore(&mut predictions);
        let runs: Vec<&[Trial]> = pieces.iter().flat_map(|piece| &piece.trials).map(Vec::as_slice).collect();
        Fitted { predictions, members: names.zip(weights).collect(), tuning: tuning::average(&runs) }
    }

    pub fn fit_all(&self) -> Fitted {
        self.combine(&(0..self.piece_count()).map(|index| self.fit_piece(index)).collect::<Vec<_>>())
    }

    /// Each member's predictions by arm and row, averaged over the repeats.
    fn assemble(&self, pieces: &[Piece]) -> Vec<Vec<Vec<f64>>> {
        let member_count = self.teams.iter().map(|team| team.members().len()).sum::<usize>().max(1);
        let mut members = vec![self.blank_columns(); member_count];
        for (round, pieces) in pieces.chunks(self.pieces_per_fold()).enumerate() {
            let (_, test) = self.split(round);
            let parts = pieces.iter().flat_map(|piece| &piece.predictions).flatten();
            for (column, part) in members.iter_mut().flatten().zip(parts) {
                test.iter().zip(part).for_each(|(&row, value)| column[row as usize] += value);
            }
        }
        members.iter_mut().flatten().flatten().for_each(|total| *total /= self.repeats as f64);
        members
    }

    fn blank_columns(&self) -> Vec<Vec<f64>> {
        vec![
            vec![0.0; self.model.row_count()];
            self.joint.as_ref().map_or(self.target.columns.len(), |_| self.model.arms.count())
        ]
    }

    /// The members' best convex average, and its weights.
    fn blend(&self, members: &[Vec<Vec<f64>>]) -> (Vec<Vec<f64>>, Vec<f64>) {
        let errors = |by_arm: &Vec<Vec<f64>>| {
            let mut errors = if self.joint.is_some() { self.model.arms.own(by_arm) } else { by_arm.concat() };
            errors.iter_mut().zip(self.target.columns.iter().flatten()).for_each(|(error, y)| *error -= y);
            let weights = self.model.weights.iter().flat_map(|weights| weights.iter().cycle());
            errors.iter_mut().zip(weights).for_each(|(error, weight)| *error *= weight.sqrt());
            errors
        };
        let weights = convex_weights(&members.iter().map(errors).collect::<Vec<_>>());
        let mut blended = self.blank_columns();
        for (arms, &weight) in members.iter().zip(&weights) {
            blended.iter_mut().zip(arms).for_each(|(total, column)| add_scaled(total, weight, column));
        }
        (blended, weights)
    }
}

/// Each arm's chance in the test rows.
fn fit_multinomial(task: &Task, indicators: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let classes: Vec<Vec<f64>> = indicators.iter().map(|indicator| gather(indicator, task.train)).collect();
    let lines = multinomial::fit(&task.design(), &classes);
    multinomial::chances(lines.iter().map(|line| gather(&task.linear_values(line), task.test)).collect())
}

fn checked_fold_count(fitting: &Fitting, model: &Model) -> Result<usize, LearnError> {
    if let Some(arm) = model.arms.all().find(|&arm| model.arms.size(arm) < 2) {
        return Err(LearnError::SmallArm { arm: model.arms.rows_in_words(arm), count: model.arms.size(arm) });
    }
    let (companies, _) = model.sampling.companies(&model.arms, &Vec::from_iter(0..model.row_count() as u32));
    let most = companies.len().min(MAX_FOLDS);
    match fitting.fold_count(model.row_count()) {
        1 if fitting.learner != Learner::Logistic && !fitting.may_overfit => Err(LearnError::InSample),
        folds if fitting.folds.is_none() => Ok(folds.min(most)),
        folds if (1..=most).contains(&folds) => Ok(folds),
        folds => Err(LearnError::Folds { folds, most }),
    }
}
