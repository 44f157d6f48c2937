//! Standardised mean differences between the arms.

use crate::estimate::{arm_totals, contrast};
use crate::numeric::summary::extent;
use crate::numeric::vector::{sum_lanes, sums_lanes};
use crate::sample::Observed;
use std::ops::Range;
use std::rc::Rc;

/// The part of the comparison that does not depend on the weights.
pub struct Balance {
    observed: Rc<Observed>,
    centres: Vec<f64>,
    terms: Vec<Term>,
}

/// A column that varies, or the level of a category that has no column and so is one minus the sum of several.
struct Term {
    name: String,
    columns: Range<usize>,
    pooled_sd: f64,
}

impl Balance {
    pub fn new(observed: Rc<Observed>) -> Self {
        let (treatment, covariates) = (&observed.treatment[..], &observed.covariates);
        let counts = [observed.row_count() - observed.treated_count(), observed.treated_count()].map(|n| n as f64);
        let binary_sd = |ones: [f64; 2]| {
            pooled_sd([0, 1].map(|arm| ones[arm] * (counts[arm] - ones[arm]) / (counts[arm] * counts[arm])))
        };
        let (mut centres, mut totals, mut terms) = (Vec::new(), Vec::new(), Vec::new());
        for (j, column) in covariates.columns.iter().enumerate() {
            let (low, high) = extent(&column.values);
            let [control, treated] = arm_totals(treatment, &column.values);
            totals.push([control, treated]);
            centres.push((control + treated) / treatment.len() as f64);
            let pooled_sd = if (low, high) == (0.0, 1.0) && sum_lanes([&column.values], |[x]| x * (1.0 - x)) == 0.0 {
                binary_sd([control, treated])
            } else {
                pooled_sd(arm_variances(treatment, &column.values, centres[j], counts))
            };
            if low < high {
                terms.push(Term { name: column.name.clone(), columns: j..j + 1, pooled_sd });
            }
        }
        for category in covariates.categories.iter().filter(|category| category.columns.len() > 1) {
            let others = [0, 1].map(|arm| totals[category.columns.clone()].iter().map(|level| level[arm]).sum());
            let (name, columns) = (category.reference_name.clone(), category.columns.clone());
            let place = terms.partition_point(|term| term.columns.start <= columns.start);
            terms.insert(place, Term { name, columns, pooled_sd: binary_sd(others) });
        }
        terms.retain(|term| term.pooled_sd > 0.0);
        Self { observed, centres, terms }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.terms.iter().map(|term| term.name.as_str())
    }

    /// The absolute standardised mean difference of each of [`Self::names`].
    pub fn differences(&self, weights: &[f64]) -> Vec<f64> {
        let contrast = contrast(&self.observed.treatment, weights);
        let columns = self.observed.covariates.columns.iter().zip(&self.centres);
        let gaps: Vec<f64> = columns
            .map(|(column, &centre)| sum_lanes([&contrast, &column.values], |[c, x]| c * (x - centre)))
            .collect();
        self.terms.iter().map(|term| gaps[term.columns.clone()].iter().sum::<f64>().abs() / term.pooled_sd).collect()
    }

    /// NaN if there are no covariates or the weights are not finite.
    pub fn largest(&self, weights: &[f64]) -> f64 {
        self.differences(weights).into_iter().fold(f64::NAN, f64::max)
    }
}

fn pooled_sd(variances: [f64; 2]) -> f64 {
    variances[0].midpoint(variances[1]).sqrt()
}

fn arm_variances(treatment: &[f64], values: &[f64], centre: f64, counts: [f64; 2]) -> [f64; 2] {
    let sums = sums_lanes([treatment, values], |[a, x]| {
        let (control, treated) = ((1.0 - a) * (x - centre), a * (x - centre));
        [control, treated, control * control, treated * treated]
    });
    [0, 1].map(|arm| (sums[2 + arm] - sums[arm] * sums[arm] / counts[arm]) / (counts[arm] - 1.0))
}
