//! How a report tells the fitting of models.

use super::{Fitting, Learner};
use crate::words::joined;

impl Fitting {
    /// It follows "were estimated by".
    pub fn prose(&self) -> String {
        let learner = match self.learner {
            Learner::Auto => {
                "an ensemble of ridge regression, boosted trees, a Bayesian series of curves and their products and, for amounts, adaptive splines, weighted by their held-out error"
            }
            Learner::Logistic => "unpenalised regression (logistic for chances, least squares for amounts)",
            Learner::Lasso => "the lasso",
            Learner::Ridge => "ridge regression",
            Learner::Forest => "a random forest",
            Learner::Boosting => "gradient-boosted trees",
        };
        let counts = |values: &[usize]| Vec::from_iter(values.iter().map(|&value| value as f64));
        let own = self.clone().essential();
        let grids = [
            ("trees", counts(&own.trees)),
            ("depth", counts(&own.depth)),
            ("learning rate", own.learning_rate),
            ("penalty", own.penalty),
        ];
        let told = |(name, values): &(&str, Vec<f64>)| {
            format!("{name} {}", values.iter().map(f64::to_string).collect::<Vec<_>>().join(" or "))
        };
        let given = joined(grids.iter().filter(|(_, values)| !values.is_empty()).map(told));
        let given = if given.is_empty() { given } else { format!(", with {given}") };
        let is_tuned = self.learner != Learner::Logistic && (self.learner != Learner::Auto || self.sets_trees());
        let tuning = if is_tuned {
            format!(", with open settings tuned by {}-fold cross-validation", self.inner_fold_count())
        } else {
            String::new()
        };
        format!("{learner}{given}{tuning}")
    }
}
