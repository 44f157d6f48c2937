//! The sample as an analyst sees it, whether it was read or simulated.

use super::{Arms, Covariates, Sampling};
use crate::numeric::regression::Family;
use crate::numeric::summary::is_binary;
use crate::numeric::vector::{gather, times};
use std::rc::Rc;

/// Equally long columns of finite numbers.
#[derive(Clone, Debug)]
pub struct Observed {
    pub arms: Arms,
    pub response: Response,
    pub covariates: Covariates,
    pub sampling: Sampling,
}

#[derive(Clone, Debug)]
pub struct Response {
    /// An amount, or 1 for an event. It is 0 where it was lost.
    pub values: Rc<Vec<f64>>,
    pub family: Family,
    /// 1 where the outcome was observed and 0 where it was lost, if any was.
    pub seen: Option<Rc<Vec<f64>>>,
    pub follow_up: Option<FollowUp>,
}

/// When each row had its event, or left without one.
#[derive(Clone, Debug)]
pub struct FollowUp {
    pub times: Vec<f64>,
    /// Risks are of an event by this time.
    pub horizon: f64,
}

impl Observed {
    /// Two arms of equal, independent and complete rows.
    pub fn simple(treatment: &[f64], outcome: Vec<f64>, covariates: Covariates) -> Self {
        let sampling = Sampling::independent(outcome.len());
        Self { arms: Arms::two(treatment), response: Response::complete(outcome), covariates, sampling }
    }

    pub fn row_count(&self) -> usize {
        self.response.values.len()
    }

    /// The sampling weights, with 0 where the outcome was lost.
    pub fn weights_if_seen(&self) -> Vec<f64> {
        let weights = self.sampling.weights();
        self.response.seen.as_ref().map_or_else(|| weights.to_vec(), |seen| times(seen, weights))
    }

    /// These rows, in this order, repeats included, and sampled as `sampling` says.
    pub fn take(&self, rows: &[u32], sampling: Sampling) -> Self {
        let Response { values, family, seen, follow_up } = &self.response;
        let response = Response {
            values: Rc::new(gather(values, rows)),
            family: *family,
            seen: seen.as_ref().map(|seen| Rc::new(gather(seen, rows))),
            follow_up: follow_up.as_ref().map(|own| FollowUp { times: gather(&own.times, rows), ..*own }),
        };
        Self { arms: self.arms.take(rows), response, covariates: self.covariates.take(rows), sampling }
    }
}

impl Response {
    pub fn complete(values: Vec<f64>) -> Self {
        let family = if is_binary(&values) { Family::Binary } else { Family::Continuous };
        Self { values: Rc::new(values), family, seen: None, follow_up: None }
    }

    /// Whether its means are risks.
    pub fn is_event(&self) -> bool {
        self.family == Family::Binary
    }

    /// The means that are possible.
    pub fn mean_range(&self) -> (f64, f64) {
        if self.is_event() { (0.0, 1.0) } else { (f64::NEG_INFINITY, f64::INFINITY) }
    }

    pub fn effect_range(&self) -> (f64, f64) {
        (-self.mean_range().1, self.mean_range().1)
    }

    pub fn is_seen(&self, row: usize) -> bool {
        self.seen.as_ref().is_none_or(|seen| seen[row] == 1.0)
    }
}
