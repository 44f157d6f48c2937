//! What to fit, and how hard to try.

use crate::numeric::random::Seed;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Learner {
    Auto,
    /// Least squares, where the target is continuous.
    Logistic,
    Lasso,
    Ridge,
    Forest,
    Boosting,
}

/// Which grids to tune over. Those of Gutman, Karavani and Shimoni (2024) come with 10 by 10 folds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Preset {
    Quick,
    PaperSimple,
    PaperAcic,
}

/// `None` and empty lists leave the choice to the preset. A list is tuned; one value is used as it is.
#[derive(Clone, Debug, Serialize)]
pub struct Fitting {
    pub learner: Learner,
    pub preset: Preset,
    /// 1 is in-sample.
    pub folds: Option<usize>,
    /// Whether learners other than [`Learner::Logistic`] may be in-sample. No interval allows for that.
    pub may_overfit: bool,
    pub inner_folds: Option<usize>,
    /// How often to draw the folds afresh. Each row's predictions are averaged.
    pub repeats: Option<usize>,
    pub trees: Vec<usize>,
    pub depth: Vec<usize>,
    pub learning_rate: Vec<f64>,
    /// glmnet's lambda, for lasso and ridge.
    pub penalty: Vec<f64>,
    pub seed: Seed,
}

impl Fitting {
    pub fn new(learner: Learner, seed: Seed) -> Self {
        Self {
            learner,
            preset: Preset::Quick,
            folds: None,
            may_overfit: false,
            inner_folds: None,
            repeats: None,
            trees: Vec::new(),
            depth: Vec::new(),
            learning_rate: Vec::new(),
            penalty: Vec::new(),
            seed,
        }
    }

    /// Without the settings that its learner ignores, so that changing them does not refit it.
    pub fn essential(mut self) -> Self {
        if !matches!(self.learner, Learner::Lasso | Learner::Ridge) {
            self.penalty.clear();
        }
        if !matches!(self.learner, Learner::Boosting | Learner::Auto) {
            self.learning_rate.clear();
            if self.learner != Learner::Forest {
                (self.trees, self.depth) = (Vec::new(), Vec::new());
            }
        }
        self
    }

    pub(super) fn sets_trees(&self) -> bool {
        !(self.trees.is_empty() && self.depth.is_empty() && self.learning_rate.is_empty())
    }

    pub(super) fn fold_count(&self, row_count: usize) -> usize {
        self.folds.unwrap_or(match (self.preset, row_count) {
            // Its members would not use the further rows.
            (Preset::Quick, 60_001..) if self.learner == Learner::Auto => 2,
            (Preset::Quick, 200_001..) => 2,
            (Preset::Quick, _) => 5,
            _ => 10,
        })
    }

    pub(super) fn inner_fold_count(&self) -> usize {
        self.inner_folds.unwrap_or(if self.preset == Preset::Quick { 3 } else { 10 })
    }

    /// In a small sample the draw of the folds moves the estimate, and repeats cost little.
    pub(super) fn repeat_count(&self, row_count: usize, column_count: usize) -> usize {
        const CELL_BUDGET: usize = 100_000;
        // Each column and each row has a cost of its own, besides that of its cells.
        let cells = (row_count + 50) * (column_count + 10);
        let affordable = || (CELL_BUDGET / cells).clamp(if cells < 5 * CELL_BUDGET { 2 } else { 1 }, 8);
        self.repeats.unwrap_or_else(|| if self.learner == Learner::Auto { affordable() } else { 1 }).max(1)
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LearnError {
    #[error("There are no covariates to learn from. Choose at least one.")]
    NoCovariates,
    #[error("One fold fits in-sample, which only the logistic learner can do. Use 2 or more folds, or that learner.")]
    InSample,
    #[error("{folds} folds cannot be drawn from this sample. Use from 2 to {most}.")]
    Folds { folds: usize, most: usize },
    #[error("With this many rows, \"repeats\" can be at most {most}. Large samples gain nothing from more.")]
    Repeats { most: usize },
    #[error("The sample has only {count} {arm}, and out-of-fold predictions need at least 2. Use a larger sample.")]
    SmallArm { arm: String, count: usize },
    #[error(
        "A logistic model of {arms} arms on {columns} columns has too many terms. Use the learner auto, or fewer columns."
    )]
    TooManyTerms { arms: usize, columns: usize },
}
