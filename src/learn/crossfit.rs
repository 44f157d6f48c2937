//! Out-of-fold predictions, as independent pieces of work and their combination.

use super::auto::{self, Team};
use super::features::{Features, Task};
use super::fitting::{Fitting, LearnError, Learner, Model};
use super::folds::{Folds, MAX_FOLDS, Strata};
use super::grid::Grid;
use super::problem::Problem;
use super::stack::convex_weights;
use super::target::Target;
use super::tuning::{self, Trial, tune};
use crate::numeric::vector::add_scaled;
use crate::sample::Observed;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::Rc;

/// Over all repeats. Every piece is held until they are combined.
const MOST_PREDICTED_ROWS: usize = 2_000_000;

pub struct CrossFit {
    observed: Rc<Observed>,
    features: Features,
    target: Target,
    /// For outcome models, the covariates followed by the treatment.
    joint: Option<Features>,
    origins: Option<Vec<u32>>,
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
    /// One column, or for [`Model::Outcome`] those under control and under treatment.
    pub predictions: Vec<Vec<f64>>,
    /// The members of `auto`, with their weights.
    pub members: Vec<(String, f64)>,
    /// Each setting of the grid, averaged over the outer folds. Empty where nothing was tuned.
    pub tuning: Vec<Trial>,
}

impl CrossFit {
    /// Rows with the same entry in `origins` are copies of one row, and stay in one fold.
    pub fn new(
        observed: Rc<Observed>,
        model: Model,
        fitting: &Fitting,
        origins: Option<&[u32]>,
    ) -> Result<Self, LearnError> {
        let columns: Vec<_> = observed.covariates.columns.iter().map(|column| column.values.clone()).collect();
        if columns.is_empty() {
            return Err(LearnError::NoCovariates);
        }
        let row_count = observed.row_count();
        let folds = checked_fold_count(fitting, Strata { treatment: &observed.treatment, origins })?;
        let most = (MOST_PREDICTED_ROWS / row_count).max(1);
        if fitting.repeats.is_some_and(|repeats| repeats > most) {
            return Err(LearnError::Repeats { most });
        }
        let with_treatment = || columns.iter().cloned().chain([Rc::new(observed.treatment.clone())]).collect();
        let target = Target::new(&observed, &model);
        Ok(Self {
            joint: matches!(model, Model::Outcome).then(|| Features::new(with_treatment())),
            origins: origins.map(<[u32]>::to_vec),
            fitting: fitting.clone(),
            teams: if fitting.learner == Learner::Auto { auto::teams(target.family) } else { Vec::new() },
            repeats: if folds == 1 { 1 } else { fitting.repeat_count(row_count, columns.len()) },
            features: Features::new(columns),
            drawn: RefCell::default(),
            target,
            folds,
            observed,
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

    fn strata(&self) -> Strata<'_> {
        Strata { treatment: &self.observed.treatment, origins: self.origins.as_deref() }
    }

    /// The training and test rows of a fold, counting on through the repeats.
    fn split(&self, round: usize) -> (Vec<u32>, Vec<u32>) {
        let (rows, repeat) = (|| Vec::from_iter(0..self.observed.row_count() as u32), round / self.folds);
        if self.folds == 1 {
            return (rows(), rows());
        }
        let draw = || (repeat, self.strata().divide(rows(), self.folds, self.fitting.seed.child("repeat", repeat)));
        let drawn = self.drawn.take().filter(|(last, _)| *last == repeat).unwrap_or_else(draw);
        self.drawn.borrow_mut().insert(drawn).1.split(round % self.folds)
    }

    pub fn fit_piece(&self, index: usize) -> Piece {
        let round = index / self.pieces_per_fold();
        let (train, test) = self.split(round);
        let Target { family, values, .. } = &self.target;
        let task = Task { features: &self.features, family: *family, target: values, train: &train, test: &test };
        let seed = self.fitting.seed.child("piece", index);
        let problem = Problem { task, strata: self.strata(), joint: self.joint.as_ref(), seed };
        if let Some(team) = self.teams.get(index % self.pieces_per_fold()) {
            return Piece { predictions: team.fit(&problem, &self.fitting), trials: Vec::new() };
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
        predictions.iter_mut().for_each(|column| self.target.restore(column));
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
        vec![vec![0.0; self.observed.row_count()]; 1 + usize::from(self.joint.is_some())]
    }

    /// The members' best convex average, and its weights.
    fn blend(&self, members: &[Vec<Vec<f64>>]) -> (Vec<Vec<f64>>, Vec<f64>) {
        let errors = |arms: &Vec<Vec<f64>>| {
            let rows = self.target.values.iter().zip(&self.observed.treatment).enumerate();
            rows.map(|(row, (y, &a))| arms[usize::from(self.joint.is_some() && a == 1.0)][row] - y).collect()
        };
        let weights = convex_weights(&members.iter().map(errors).collect::<Vec<_>>());
        let mut blended = self.blank_columns();
        for (arms, &weight) in members.iter().zip(&weights) {
            blended.iter_mut().zip(arms).for_each(|(total, column)| add_scaled(total, weight, column));
        }
        (blended, weights)
    }
}

fn checked_fold_count(fitting: &Fitting, strata: Strata) -> Result<usize, LearnError> {
    let (units, _) = strata.units(&(0..strata.treatment.len() as u32).collect::<Vec<_>>());
    for (arm, value) in [("treated", 1.0), ("controls", 0.0)] {
        let count = units.iter().filter(|&&a| a == value).count();
        if count < 2 {
            return Err(LearnError::SmallArm { arm, count });
        }
    }
    let most = units.len().min(MAX_FOLDS);
    match fitting.fold_count(strata.treatment.len()) {
        1 if fitting.learner != Learner::Logistic => Err(LearnError::InSample),
        folds if fitting.folds.is_none() => Ok(folds.min(most)),
        folds if (1..=most).contains(&folds) => Ok(folds),
        folds => Err(LearnError::Folds { folds, most }),
    }
}
