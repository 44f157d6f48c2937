//! A sample with its outcome models: all that an estimator needs besides the chances.

use super::hajek::weighted_means;
use super::survival::{self, Survival};
use crate::learn::Refit;
use crate::numeric::regression::{self, Family};
use crate::sample::Observed;
use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

/// With fewer rows in an arm for each term, the arms share their slopes.
const LEAST_ROWS_PER_TERM: usize = 10;

pub struct Modelled {
    pub observed: Rc<Observed>,
    /// The outcome as it was read, with each arm's model if there are any.
    outcome: Outcome,
    pub survival: Option<Survival>,
    linear: OnceCell<Outcome>,
}

/// A number for each row, whose weighted mean in an arm estimates that arm's quantity.
#[derive(Clone, Default)]
pub struct Outcome {
    pub values: Rc<Vec<f64>>,
    /// Its expected value under each arm. Empty unless the estimator needs them.
    pub models: Vec<Vec<f64>>,
    /// The models' in-sample terms per row, where the interval is to allow for a small sample.
    pub leverage: Option<f64>,
    pub refitted: Option<Refitted>,
}

/// The regression that was added to the models, and their out-of-fold residuals before it, centred in each arm.
#[derive(Clone)]
pub struct Refitted {
    pub refit: Rc<Refit>,
    pub held_out: Vec<f64>,
}

/// What is averaged under each arm.
#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    /// The outcome, or the risk of an event by the horizon.
    Mean,
    /// The risk by this one of [`Survival::times`].
    RiskAt(usize),
    /// The share of the time to the horizon that comes after the event.
    TimeLost,
}

impl Outcome {
    /// Adds a regression of the residuals to the models.
    fn add_fit(&mut self, refit: &Refit, observed: &Observed) {
        let ((low, high), additions) = (observed.response.mean_range(), refit.fit(&self.residuals(observed)));
        for (value, addition) in self.models.iter_mut().flatten().zip(additions.into_iter().flatten()) {
            *value = (*value + addition).clamp(low, high);
        }
    }

    /// The last step of the `auto` learner.
    fn refit(&mut self, refit: &Rc<Refit>, observed: &Observed) {
        let mut held_out = self.residuals(observed);
        let centres = weighted_means(&observed.arms, &observed.weights_if_seen(), &held_out);
        for (row, residual) in held_out.iter_mut().enumerate() {
            *residual = if observed.response.is_seen(row) { *residual - centres[observed.arms.of(row)] } else { 0.0 };
        }
        self.add_fit(refit, observed);
        (self.leverage, self.refitted) = (Some(0.0), Some(Refitted { refit: refit.clone(), held_out }));
    }

    /// Each row's value less its own arm's model.
    pub fn residuals(&self, observed: &Observed) -> Vec<f64> {
        self.values.iter().zip(observed.arms.own(&self.models)).map(|(y, fitted)| y - fitted).collect()
    }

    /// The same values, modelled by least squares on the covariates.
    fn with_linear_models(&self, observed: &Observed) -> Self {
        let Observed { arms, covariates, response, sampling } = observed;
        let (columns, row_count) = (covariates.slices(), observed.row_count());
        let rows_of = |arm| {
            Vec::from_iter(
                (0..row_count as u32).filter(|&row| arms.of(row as usize) == arm && response.is_seen(row as usize)),
            )
        };
        let rows: Vec<Vec<u32>> = arms.all().map(rows_of).collect();
        let (terms, fewest) = (columns.len() + 1, rows.iter().map(Vec::len).min().unwrap_or(0));
        if fewest < LEAST_ROWS_PER_TERM * terms {
            let models = vec![vec![0.0; row_count]; arms.count()];
            let refit = Refit::linear(observed);
            let mut linear =
                Self { values: self.values.clone(), models, leverage: Some(refit.leverage), refitted: None };
            linear.add_fit(&refit, observed);
            return linear;
        }
        let weights = sampling.unequal_weights().map(|weights| &weights[..]);
        let fit =
            |rows: &Vec<u32>| regression::fit_weighted(Family::Continuous, &columns, &self.values, Some(rows), weights);
        let models = rows.iter().map(|rows| fit(rows).values(&columns, row_count)).collect();
        Self { values: self.values.clone(), models, leverage: Some(terms as f64 / fewest as f64), refitted: None }
    }
}

impl Modelled {
    pub fn new(observed: Rc<Observed>, models: Vec<Vec<f64>>) -> Self {
        let outcome = Outcome { values: observed.response.values.clone(), models, ..Outcome::default() };
        Self { survival: Survival::new(&observed), observed, outcome, linear: OnceCell::new() }
    }

    /// With the last step of the `auto` learner. The risks at all times share the terms of that at the horizon.
    pub fn refitted(mut self) -> Self {
        let refit = Rc::new(Refit::new(&self.observed, &self.outcome(Quantity::Mean, true, &[]).values));
        let transformed = self.survival.iter_mut().flat_map(|survival| &mut survival.transformed);
        for outcome in transformed.chain([&mut self.outcome]).filter(|outcome| !outcome.models.is_empty()) {
            outcome.refit(&refit, &self.observed);
        }
        self
    }

    pub fn is_refitted(&self) -> bool {
        self.has_models() && self.outcome(Quantity::Mean, true, &[]).refitted.is_some()
    }

    pub fn has_models(&self) -> bool {
        !self.outcome.models.is_empty()
            || self.survival.as_ref().is_some_and(|survival| !survival.transformed.is_empty())
    }

    /// Censored times become numbers through the hazard models, or else through the weights.
    pub fn outcome(&self, quantity: Quantity, uses_models: bool, weights: &[f64]) -> Cow<'_, Outcome> {
        match &self.survival {
            None => Cow::Borrowed(&self.outcome),
            Some(survival) if uses_models => Cow::Borrowed(survival.transformed(quantity)),
            Some(survival) => Cow::Owned(survival::kaplan_meier(survival, &self.observed, weights, quantity)),
        }
    }

    /// An outcome of this sample, with linear models in place of its own.
    pub fn linear(&self, outcome: &Outcome) -> Cow<'_, Outcome> {
        let fit = || outcome.with_linear_models(&self.observed);
        if self.survival.is_none() { Cow::Borrowed(self.linear.get_or_init(fit)) } else { Cow::Owned(fit()) }
    }
}
