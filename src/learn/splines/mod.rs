//! Adaptive regression splines, after Friedman's MARS (1991), with steps and powers as well as hinges.
//!
//! Where an outcome has much signal and little noise, a few dozen terms fitted jointly by least squares come far closer
//! than hundreds of shrunken trees. Terms pay a price for the search that found them, so there is nothing to tune.

mod scan;
mod search;
mod stepwise;
mod term;

use super::features::Task;
use crate::numeric::rank::sort_by_number;
use crate::numeric::summary::{extent, mean};
use crate::numeric::vector::{add_scaled, gather};
use crate::sample::Arms;
use search::Search;
use term::{Factor, Kind, Term};

/// Predictions take this many rows at a time, to bound the memory of their scaled columns.
const BLOCK_ROWS: usize = 4096;
/// How far past its range on the training rows a term is followed, as a share of that range.
const REACH: f64 = 1.0;

/// A term of the fitted model.
struct Part {
    term: Term,
    centre: f64,
    /// The extent of its centred values on the training rows.
    range: [f64; 2],
    coefficient: f64,
    /// The sum of squares of what it adds to the fit.
    size: f64,
}

/// A covariate that varies on the training rows, and what brings it to mean 0 and range 1 there.
struct Input<'a> {
    values: &'a [f64],
    centre: f64,
    range: f64,
}

impl<'a> Input<'a> {
    fn new(values: &'a [f64], train: &[u32]) -> Option<Self> {
        let seen = gather(values, train);
        let (low, high) = extent(&seen);
        (high - low).is_normal().then(|| Self { values, centre: mean(&seen), range: high - low })
    }

    fn scaled(&self, rows: &[u32]) -> Vec<f64> {
        rows.iter().map(|&row| (self.values[row as usize] - self.centre) / self.range).collect()
    }
}

pub struct Splines<'a> {
    inputs: Vec<Input<'a>>,
    /// The arms whose indicators follow the inputs.
    marked_arms: Vec<usize>,
    level: f64,
    parts: Vec<Part>,
}

impl<'a> Splines<'a> {
    /// Fits by least squares. With `arms`, one model covers them all, and any term may differ between them.
    pub fn fit(task: &Task<'a>, arms: Option<&Arms>) -> Self {
        let inputs: Vec<Input> =
            task.features.columns().into_iter().filter_map(|values| Input::new(values, task.train)).collect();
        let mut columns: Vec<Vec<f64>> = inputs.iter().map(|input| input.scaled(task.train)).collect();
        let mut marked_arms = Vec::new();
        for (arm, dummy) in (1..).zip(arms.map_or(&[][..], Arms::dummies)) {
            let dummy = gather(dummy, task.train);
            if dummy.contains(&0.0) && dummy.contains(&1.0) {
                columns.push(dummy);
                marked_arms.push(arm);
            }
        }
        let given = (inputs.len()..columns.len()).map(|column| Factor { column, kind: Kind::StepAbove, knot: 0.0 });
        let mean_weight = task.total_weight(task.train) / task.train.len() as f64;
        let roots =
            task.weights.map(|_| Vec::from_iter(task.train.iter().map(|&row| (task.weight(row) / mean_weight).sqrt())));
        let level = task.target_mean();
        let target: Vec<f64> = task.train.iter().map(|&row| task.target[row as usize] - level).collect();
        let parts = if columns.is_empty() {
            Vec::new()
        } else {
            Search::run(&columns, target, roots.as_deref(), given.collect())
        };
        Self { inputs, marked_arms, level, parts }
    }

    /// At most `count` terms, those that move the fit furthest.
    pub fn strongest(&self, count: usize) -> Vec<usize> {
        let size = |&term: &usize| self.parts[term].size;
        let mut terms = Vec::from_iter(0..self.parts.len());
        sort_by_number(&mut terms, |term| -size(term));
        terms.truncate(count);
        terms
    }

    /// The centred values of these terms at these rows, had they all been in `arm`.
    pub fn terms(&self, terms: &[usize], rows: &[u32], arm: usize) -> Vec<Vec<f64>> {
        // A term takes its length from the first column.
        let mut is_used: Vec<bool> = (0..=self.inputs.len() + self.marked_arms.len()).map(|at| at == 0).collect();
        terms.iter().flat_map(|&term| self.parts[term].term.factors()).for_each(|factor| is_used[factor.column] = true);
        let scaled = |(input, &is_used): (&Input, _)| if is_used { input.scaled(rows) } else { Vec::new() };
        let mut columns: Vec<Vec<f64>> = self.inputs.iter().zip(&is_used).map(scaled).collect();
        columns.extend(self.marked_arms.iter().map(|&marked| vec![f64::from(marked == arm); rows.len()]));
        let values = |&term: &usize| {
            let Part { term, centre, range: [low, high], .. } = &self.parts[term];
            let margin = REACH * (high - low);
            term.values(&columns)
                .into_iter()
                .map(|value| (value - centre).max(low - margin).min(high + margin))
                .collect()
        };
        terms.iter().map(values).collect()
    }

    /// The predictions for these rows, had they all been in `arm`.
    pub fn predict(&self, rows: &[u32], arm: usize) -> Vec<f64> {
        let (mut predictions, all) = (vec![self.level; rows.len()], Vec::from_iter(0..self.parts.len()));
        for (rows, totals) in rows.chunks(BLOCK_ROWS).zip(predictions.chunks_mut(BLOCK_ROWS)) {
            for (values, part) in self.terms(&all, rows, arm).iter().zip(&self.parts) {
                add_scaled(totals, part.coefficient, values);
            }
        }
        predictions
    }
}
