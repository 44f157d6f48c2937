//! What to predict, and from which rows and columns.

use crate::numeric::regression::Family;
use crate::sample::{Arms, Observed, Sampling};
use std::rc::Rc;

#[derive(Clone)]
pub struct Model {
    pub columns: Vec<Rc<Vec<f64>>>,
    pub goal: Goal,
    pub arms: Arms,
    pub sampling: Sampling,
    /// What each row counts for. One of weight 0 is predicted, but not learned from. `None` where each counts once.
    pub weights: Option<Rc<Vec<f64>>>,
}

#[derive(Clone)]
pub enum Goal {
    /// The chance of each of [`Arms::scored`].
    Arm,
    /// The mean of these values.
    Mean(Family, Rc<Vec<f64>>),
    /// Their mean under each arm.
    MeanByArm(Family, Rc<Vec<f64>>),
}

impl Model {
    pub fn new(observed: &Observed, goal: Goal) -> Self {
        let Observed { arms, covariates, sampling, .. } = observed;
        let weights = sampling.unequal_weights().cloned();
        Self { columns: covariates.shared(), goal, arms: arms.clone(), sampling: sampling.clone(), weights }
    }

    pub fn outcome(observed: &Observed) -> Self {
        let response = &observed.response;
        let model = Self::new(observed, Goal::MeanByArm(response.family, response.values.clone()));
        if response.seen.is_some() {
            Self { weights: Some(Rc::new(observed.weights_if_seen())), ..model }
        } else {
            model
        }
    }

    /// The chance that a row's outcome is observed, given its covariates and its arm.
    pub fn being_seen(observed: &Observed) -> Self {
        let seen = observed.response.seen.clone().unwrap_or_else(|| Rc::new(vec![1.0; observed.row_count()]));
        let mut model = Self::new(observed, Goal::Mean(Family::Binary, seen));
        model.columns.extend_from_slice(observed.arms.dummies());
        model
    }

    pub fn row_count(&self) -> usize {
        self.arms.codes().len()
    }

    pub(super) fn counts(&self, row: u32) -> bool {
        self.weights.as_ref().is_none_or(|weights| weights[row as usize] > 0.0)
    }
}
