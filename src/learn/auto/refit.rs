//! Puts back what shrinkage took from the outcome models.
//!
//! The best predictions shrink, and so do the best propensities. The two errors then point the same way, which biases
//! even a doubly robust estimate. So the models' residuals are regressed, over all rows and with little shrinkage, on
//! the covariates and on the terms that the models are made of. That is the same as tilting the weights until those
//! terms balance, which is how the interval sees it.

use super::{SERIES_CELLS, SPLINE_CELLS, evenly_within};
use crate::learn::features::{Features, Task};
use crate::learn::model::{Goal, Model};
use crate::learn::series::{BLOCK_ROWS, Series};
use crate::learn::splines::Splines;
use crate::learn::target::Target;
use crate::numeric::regression::{Family, Information};
use crate::numeric::summary::is_binary;
use crate::numeric::vector::{add_scaled, times};
use crate::sample::Observed;
use std::rc::Rc;

/// With fewer, least squares on every covariate would add more noise than it takes away bias.
const LEAST_ROWS_PER_TERM: usize = 4;
/// A term's prior variance, over its sampling variance, is this many times its strength in the series.
const LOOSENESS: f64 = 3.0;
/// What a term of the splines is taken to have, since each has paid a high price.
const SPLINE_STRENGTH: f64 = 30.0;
/// A weaker term would be shrunk too far to matter.
const LEAST_STRENGTH: f64 = 0.4;
/// The most rows times arms times terms. The strongest terms are kept.
const MOST_CELLS: usize = 8_000_000;

/// A term's values: in the rows' own arms, and then under each arm unless they are the same.
type Term = Vec<Rc<Vec<f64>>>;

/// A ridge regression that is ready for any residuals.
pub struct Refit {
    terms: Vec<Term>,
    information: Information,
    /// The sampling weights, and 0 where the outcome was lost.
    weights: Vec<f64>,
    arm_count: usize,
    /// The unpenalised terms per row that has an outcome.
    pub leverage: f64,
}

impl Refit {
    /// On the arms, and the covariates if there are rows enough.
    pub fn linear(observed: &Observed) -> Self {
        Self::with(observed, Vec::new())
    }

    /// On those, and the terms of a series and of splines that are fitted to `outcome` in all rows.
    pub fn new(observed: &Observed, outcome: &Rc<Vec<f64>>) -> Self {
        let family = if is_binary(outcome) { Family::Binary } else { Family::Continuous };
        let model = Model { goal: Goal::MeanByArm(family, outcome.clone()), ..Model::outcome(observed) };
        let (features, target, arms) = (Features::new(model.columns.clone()), Target::new(&model), &observed.arms);
        let all = Vec::from_iter(0..observed.row_count() as u32);
        let (mut train, weights) = (all.clone(), model.weights.as_ref().map(|weights| &weights[..]));
        train.retain(|&row| model.counts(row));
        let task = Task { features: &features, family, target: &target.columns[0], weights, train: &train, test: &[] };
        let [for_series, for_splines] = [SERIES_CELLS, SPLINE_CELLS].map(|cells| evenly_within(&task, cells));
        let series = Series::fit(&Task { train: &for_series, ..task }, Some(arms));
        let splines = Splines::fit(&Task { train: &for_splines, ..task }, Some(arms));
        let room = MOST_CELLS / (all.len() * arms.count());
        let of_splines = splines.strongest(room / 2);
        let (of_series, mut strengths): (Vec<usize>, Vec<f64>) =
            series.strongest(room - of_splines.len(), LEAST_STRENGTH).into_iter().unzip();
        strengths.extend(of_splines.iter().map(|_| SPLINE_STRENGTH));
        let mut terms =
            Vec::from_iter(strengths.into_iter().map(|strength| (vec![Vec::new(); arms.count()], strength)));
        for (rows, arm) in all.chunks(BLOCK_ROWS).flat_map(|rows| arms.all().map(move |arm| (rows, arm))) {
            let blocks = series.terms(&of_series, rows, arm).into_iter().chain(splines.terms(&of_splines, rows, arm));
            terms.iter_mut().zip(blocks).for_each(|((by_arm, _), block)| by_arm[arm].extend(block));
        }
        let term = |(mut by_arm, strength): (Vec<Vec<f64>>, f64)| {
            let is_shared = by_arm.iter().all(|values| *values == by_arm[0]);
            if is_shared {
                by_arm.truncate(1)
            } else {
                by_arm.insert(0, arms.own(&by_arm))
            }
            (by_arm.into_iter().map(Rc::new).collect(), (LOOSENESS * strength).recip())
        };
        Self::with(observed, terms.into_iter().map(term).collect())
    }

    /// Each further term comes with its penalty, as a share of its sum of squares.
    fn with(observed: &Observed, further: Vec<(Term, f64)>) -> Self {
        let (Observed { arms, covariates, .. }, weights) = (observed, observed.weights_if_seen());
        let constant = [0.0, 1.0].map(|value| Rc::new(vec![value; weights.len()]));
        let under =
            |marked: usize| arms.all().map(move |arm| usize::from(arm == marked)).map(|at| constant[at].clone());
        let dummy = |(own, marked): (&Rc<Vec<f64>>, usize)| [own.clone()].into_iter().chain(under(marked)).collect();
        let mut terms: Vec<Term> = arms.dummies().iter().zip(1..).map(dummy).collect();
        let (lines, seen) = (covariates.shared(), weights.iter().filter(|&&weight| weight > 0.0).count());
        if (lines.len() + arms.count()) * LEAST_ROWS_PER_TERM <= seen {
            terms.extend(lines.into_iter().map(|line| vec![line]));
        }
        let (leverage, mut ridges) = ((terms.len() + 1) as f64 / seen as f64, vec![0.0; terms.len()]);
        ridges.extend(further.iter().map(|(_, ridge)| ridge));
        terms.extend(further.into_iter().map(|(term, _)| term));
        let information = Information::of_ridge(&columns(&terms, None), &weights, &ridges);
        Self { terms, information, weights, arm_count: arms.count(), leverage }
    }

    /// The regression of these residuals, in every row under each arm.
    pub fn fit(&self, residuals: &[f64]) -> Vec<Vec<f64>> {
        let line = self.information.solve(&columns(&self.terms, None), &[times(residuals, &self.weights)]).remove(0);
        (0..self.arm_count).map(|arm| line.values(&columns(&self.terms, Some(arm)), residuals.len())).collect()
    }

    /// What each row's residual counts for in an arm's mean, given its share of that arm and its part in the population.
    /// Both add up to 1.
    pub fn tilted(&self, arm: usize, mut shares: Vec<f64>, population: &[f64]) -> Vec<f64> {
        let own = columns(&self.terms, None);
        let mut imbalance = self.information.totals(&columns(&self.terms, Some(arm)), population);
        add_scaled(&mut imbalance, -1.0, &self.information.totals(&own, &shares));
        let tilt = self.information.functions(&imbalance).remove(0).values(&own, shares.len());
        add_scaled(&mut shares, 1.0, &times(&tilt, &self.weights));
        shares
    }
}

/// The terms under an arm, or in the rows' own arms.
fn columns(terms: &[Term], arm: Option<usize>) -> Vec<&[f64]> {
    terms.iter().map(|term| &arm.and_then(|arm| term.get(arm + 1)).unwrap_or(&term[0])[..]).collect()
}
