//! An estimator applied to one set of chances: its estimates, and the influence values that allow for every fit.

use super::small_sample::{Widening, tail_freedom, unseen_variances};
use super::{Effect, Influences, Scale};
use crate::estimate::survival::cox;
use crate::estimate::{Input, IntervalFor, Outcome, Quantity, aipw, hajek, refitted};
use crate::numeric::vector::{add_scaled, times};
use crate::sample::{Groups, Observed};
use crate::weigh::{Linearised, Origin, Weighting};
use std::borrow::Cow;

#[derive(Clone, Copy)]
pub struct Adjusted<'a> {
    pub input: Input<'a>,
    pub weighting: &'a Weighting,
}

/// How the interval treats the chances.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// As known.
    Fixed,
    /// By the chain rule, through any calibrator and logistic model.
    Stacked,
    /// A learner's scores have no equations to stack, and taking them as known can make the interval several times too
    /// wide. So linear outcome models tell the error that is left by imbalance from that which is noise.
    Imbalance,
}

impl<'a> Adjusted<'a> {
    pub fn route(&self) -> Route {
        let estimator = self.input.method.estimator;
        match self.input.propensity.arm.origin {
            _ if !estimator.inverts_scores => Route::Fixed,
            Origin::Learned if !estimator.needs_outcome_models => Route::Imbalance,
            Origin::Learned if self.input.modelled.is_refitted() => Route::Fixed,
            _ => Route::Stacked,
        }
    }

    pub fn outcome(&self, quantity: Quantity) -> Cow<'a, Outcome> {
        self.input.modelled.outcome(quantity, self.input.method.estimator.needs_outcome_models, &self.weighting.weights)
    }

    pub fn means(&self, quantity: Quantity) -> Vec<f64> {
        self.input.means(self.weighting, &self.outcome(quantity))
    }

    /// The terms per row of outcome models that were fitted in-sample, where the interval allows for a small sample.
    pub fn leverage(&self, outcome: &Outcome) -> Option<f64> {
        match self.route() {
            Route::Imbalance => self.input.modelled.linear(outcome).leverage,
            _ => outcome.leverage.filter(|_| self.input.method.estimator.needs_outcome_models),
        }
    }

    /// The doubly robust estimate with linear models, and its parts.
    fn with_linear_models(&self, outcome: &Outcome) -> (Vec<f64>, Vec<Linearised>) {
        let (input, linear) = (&self.input, self.input.modelled.linear(outcome));
        let mut weighting = aipw::with_realised_population(input, self.weighting.clone());
        // A group's population stays within the group.
        let parts = weighting.population.iter().zip(self.weighting.population.iter());
        weighting.population =
            Vec::from_iter(parts.map(|(&part, &before)| if before > 0.0 { part } else { 0.0 })).into();
        (aipw::means(input, &weighting, &linear), aipw::linearise(input, &weighting, &linear))
    }

    /// What the rows contribute to an estimate through the fits behind the chances.
    fn through_fits(&self, parts: &Linearised) -> Vec<f64> {
        let mut influence = vec![0.0; parts.weighted.len()];
        if self.input.method.estimator.inverts_scores {
            self.input.propensity.allow_for_fits(&mut influence, parts, self.weighting, &self.input.method.policy);
        }
        influence
    }

    /// Whether the influence values include the estimator's own population part. That of the doubly robust estimate is
    /// the spread of the rows' effects, which an interval for the sample leaves out.
    pub fn counts_population(&self) -> bool {
        let is_robust = self.route() == Route::Imbalance || self.input.method.estimator.needs_outcome_models;
        self.input.method.interval_for == IntervalFor::Population || !is_robust
    }

    /// What an arm's influence values have beyond the estimator's own `parts`.
    pub fn indirect(&self, outcome: &Outcome, arm: usize, parts: &Linearised) -> Vec<f64> {
        let mut rows =
            if self.route() == Route::Stacked { self.through_fits(parts) } else { vec![0.0; parts.weighted.len()] };
        // Weighting alone does not tell the spread of effects from noise, so linear models take it out.
        if self.input.method.interval_for == IntervalFor::Sample && self.counts_population() {
            add_scaled(&mut rows, -1.0, &self.with_linear_models(outcome).1[arm].population);
        }
        rows
    }

    /// Of each arm's mean.
    pub fn influences(&self, quantity: Quantity) -> Influences {
        let Input { method, modelled, .. } = self.input;
        let (outcome, weights) = (self.outcome(quantity), &refitted::limited(&self.input, &self.weighting.weights));
        let mut all = Influences::new(self.input.means(self.weighting, &outcome), Vec::new());
        let parts = if self.route() == Route::Imbalance {
            let (means, parts) = self.with_linear_models(&outcome);
            all.biases = all.values.iter().zip(means).map(|(own, robust)| own - robust).collect();
            parts
        } else {
            (method.estimator.linearise)(&self.input, self.weighting, &outcome)
        };
        let widening = self.leverage(&outcome).map(|leverage| Widening::new(&modelled.observed, weights, leverage));
        for (arm, part) in parts.into_iter().enumerate() {
            let mut rows = self.indirect(&outcome, arm, &part);
            match &widening {
                Some(widening) => add_scaled(&mut rows, 1.0, &times(&part.weighted, &widening.factors(arm))),
                None => add_scaled(&mut rows, 1.0, &part.weighted),
            }
            add_scaled(&mut rows, f64::from(self.counts_population()), &part.population);
            all.other_variances[arm] = part.other_variance;
            all.rows.push(rows);
        }
        let end = modelled
            .survival
            .as_ref()
            .and_then(|survival| if let Quantity::RiskAt(at) = quantity { Some(survival.times[at]) } else { None });
        let unseen_variances = unseen_variances(&modelled.observed, weights, end);
        let freedom = widening.map_or(f64::INFINITY, |widening| widening.freedom);
        let freedom = if self.minds_tails() { freedom.min(tail_freedom(&all.rows)) } else { freedom };
        Influences { unseen_variances, freedom, ..all }
    }

    /// Whether the degrees of freedom allow for an amount's long tail, as the default method's do.
    pub fn minds_tails(&self) -> bool {
        let Input { method, modelled, .. } = self.input;
        method.estimator.needs_outcome_models && modelled.is_refitted() && !modelled.observed.response.is_event()
    }

    /// Of each later arm's log hazard ratio against the reference. `None` without follow-up times.
    pub fn log_hazard_ratios(&self) -> Option<Influences> {
        let (survival, observed) = (self.input.modelled.survival.as_ref()?, self.input.observed());
        let of_arm = |arm| {
            let (estimate, parts) = cox::log_hazard_ratio(survival, observed, &self.weighting.weights, arm);
            let mut rows = self.through_fits(&parts);
            add_scaled(&mut rows, 1.0, &parts.weighted);
            (estimate, rows)
        };
        let (values, rows) = observed.arms.all().skip(1).map(of_arm).unzip();
        Some(Influences::new(values, rows))
    }

    /// Of each contrast in each group in turn, and each group's own degrees of freedom. An arm needs two rows in a group.
    pub fn by_group(&self, groups: &Groups) -> (Influences, Vec<f64>) {
        let (mut all, mut freedoms) = (Influences::new(Vec::new(), Vec::new()), Vec::new());
        for group in 0..groups.labels.len() {
            let weighting = self.weighting.within(&groups.indicator(group));
            let mut own = Adjusted { input: self.input, weighting: &weighting }.influences(Quantity::Mean);
            let counted: Vec<f64> = weighting.weights.iter().map(|&weight| f64::from(weight > 0.0)).collect();
            if self.input.arms().totals(&counted).iter().any(|&rows| rows < 2.0) {
                own.values.fill(f64::NAN);
            }
            freedoms.push(own.freedom);
            all.add_differences(own);
        }
        (all, freedoms)
    }
}

/// The second arm against the first with no adjustment, but with the sampling weights and any censoring.
pub fn crude(input: &Input) -> Effect {
    let observed @ Observed { arms, sampling, .. } = input.observed();
    let weights = observed.weights_if_seen();
    let values = &input.modelled.outcome(Quantity::Mean, false, &weights).values;
    let scaled = |(arm, mut parts): (usize, Linearised)| {
        let factor = sampling.small_sample_factor(arms.size(arm), 1).sqrt();
        parts.weighted.iter_mut().for_each(|value| *value *= factor);
        parts.weighted
    };
    let rows = hajek::linearise_means(arms, &weights, values).into_iter().enumerate().map(scaled).collect();
    let influences = Influences::new(hajek::weighted_means(arms, &weights, values), rows);
    let influences = Influences { unseen_variances: unseen_variances(observed, &weights, None), ..influences };
    influences.estimates(sampling).contrast(1, &Scale::PLAIN).within(observed.response.effect_range())
}
