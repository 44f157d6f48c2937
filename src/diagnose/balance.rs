//! Standardised mean differences between the arms, on the model's columns.

use super::moments::{ArmShares, Moments};
use crate::numeric::summary::{extent, is_binary};
use crate::numeric::vector::{map_lanes, sum_lanes};
use crate::sample::Observed;
use std::ops::Range;
use std::rc::Rc;

/// The part of the comparison that does not depend on the weights.
pub struct Balance {
    observed: Rc<Observed>,
    terms: Vec<Term>,
}

/// A column that varies, or the level of a category that has no column and so is one minus the sum of several.
struct Term {
    name: String,
    columns: Range<usize>,
    pooled_sd: f64,
    /// The range of the arms' means before weighting.
    gap: f64,
}

fn range(values: &[f64]) -> f64 {
    extent(values).1 - extent(values).0
}

impl Balance {
    pub fn new(observed: Rc<Observed>) -> Self {
        let (covariates, shares) = (&observed.covariates, ArmShares::new(&observed.arms, observed.sampling.weights()));
        let moments: Vec<Moments> =
            covariates.slices().iter().map(|values| shares.moments(values, is_binary(values))).collect();
        let term = |(at, own): (usize, &Moments)| Term {
            name: covariates.columns[at].name.clone(),
            columns: at..at + 1,
            pooled_sd: own.pooled_sd(),
            gap: range(&own.offsets),
        };
        let mut terms: Vec<Term> = moments.iter().enumerate().map(term).collect();
        for (variable, columns) in
            covariates.variables.iter().rev().filter_map(|variable| Some((variable, variable.dummies()?)))
        {
            let others = observed
                .arms
                .all()
                .map(|arm| moments[columns.clone()].iter().map(|level| level.means[arm]).sum::<f64>());
            let gap = range(&others.clone().collect::<Vec<_>>());
            let pooled_sd =
                (others.map(|share| share * (1.0 - share)).sum::<f64>() / observed.arms.count() as f64).sqrt();
            if columns.len() > 1 {
                terms.insert(
                    columns.start + 1,
                    Term { name: format!("{} = {}", variable.label, variable.levels[0]), columns, pooled_sd, gap },
                );
            }
        }
        terms.retain(|term| term.pooled_sd > 0.0);
        Self { observed, terms }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.terms.iter().map(|term| term.name.as_str())
    }

    /// The differences with the sampling weights alone.
    pub fn unadjusted(&self) -> Vec<f64> {
        self.terms.iter().map(|term| term.gap / term.pooled_sd).collect()
    }

    /// For each of [`Self::names`], the largest standardised difference between two arms' weighted means.
    pub fn differences(&self, weights: &[f64]) -> Vec<f64> {
        let (arms, columns) = (&self.observed.arms, self.observed.covariates.slices());
        let totals = arms.totals(weights);
        let mut ends = vec![(0.0, 0.0); self.terms.len()];
        for arm in arms.all().skip(1) {
            let [own, reference] = [totals[arm].recip(), totals[0].recip()];
            let contrast =
                map_lanes([arms.indicator(arm), arms.indicator(0), weights], |[a, r, w]| w * (a * own - r * reference));
            let gaps: Vec<f64> =
                columns.iter().map(|values| sum_lanes([&contrast, values], |[c, x]| c * (x - values[0]))).collect();
            for (term, (low, high)) in self.terms.iter().zip(&mut ends) {
                let gap: f64 = gaps[term.columns.clone()].iter().sum();
                (*low, *high) = if gap.is_nan() { (gap, gap) } else { (gap.min(*low), gap.max(*high)) };
            }
        }
        self.terms.iter().zip(ends).map(|(term, (low, high))| (high - low) / term.pooled_sd).collect()
    }

    /// NaN if there are no covariates or the weights are not finite.
    pub fn largest(&self, weights: &[f64]) -> f64 {
        self.differences(weights).into_iter().fold(f64::NAN, f64::max)
    }
}
