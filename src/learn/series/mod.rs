//! A smooth model for any target: a series of lines, curves and their products, with Bayesian shrinkage.
//!
//! Terms are offered a kind at a time, simple ones first, and each kind learns its own prior. So a kind that the data
//! do not need costs next to nothing, and there is nothing to tune.

mod curves;
mod fit;
mod prior;
mod search;
mod term;

use super::features::Task;
use crate::numeric::rank::sort_by_number;
use crate::numeric::regression::Family;
use crate::numeric::vector::{add_scaled, gather};
use crate::sample::Arms;
use fit::{Fit, Member};
use search::Search;
use term::{Input, product};

/// Predictions take this many rows at a time, to bound the memory of their curves.
pub const BLOCK_ROWS: usize = 1024;

pub struct Series<'a> {
    inputs: Vec<Input<'a>>,
    family: Family,
    level: f64,
    members: Vec<Member>,
}

impl<'a> Series<'a> {
    /// With `arms`, one model covers them all, and any term may differ between them.
    pub fn fit(task: &Task<'a>, arms: Option<&'a Arms>) -> Self {
        let mean_weight = task.total_weight(task.train) / task.train.len() as f64;
        let weights = task.train.iter().map(|&row| task.weight(row) / mean_weight).collect();
        let fit = Fit::new(task.family, gather(task.target, task.train), weights);
        let dummies = Vec::from_iter(arms.into_iter().flat_map(Arms::dummies).map(|dummy| &dummy[..]));
        let Search { inputs, fit, .. } = Search::run(fit, task.train, &task.features.columns(), &dummies);
        let (level, members) = fit.finish();
        Self { inputs, family: task.family, level, members }
    }

    /// At most `count` terms, none weaker than `least`, each with its strength: its expected squared coefficient, over
    /// that coefficient's sampling variance.
    pub fn strongest(&self, count: usize, least: f64) -> Vec<(usize, f64)> {
        let mut terms: Vec<_> = self.members.iter().map(|member| member.strength).enumerate().collect();
        terms.retain(|&(_, strength)| strength > least);
        sort_by_number(&mut terms, |term| -term.1);
        terms.truncate(count);
        terms
    }

    /// The values of these terms at these rows, had they all been in `arm`.
    pub fn terms(&self, terms: &[usize], rows: &[u32], arm: usize) -> Vec<Vec<f64>> {
        let mut counts = vec![0; self.inputs.len()];
        for &(input, curve) in self.members.iter().flat_map(|member| &member.term) {
            counts[input] = counts[input].max(curve + 1);
        }
        let mut drawn = Vec::new();
        for (Input { source, curves }, count) in self.inputs.iter().zip(counts) {
            drawn.push(if count > 0 { curves.at(source.values(rows, Some(arm), &drawn), count) } else { Vec::new() });
        }
        terms.iter().map(|&term| product(&self.members[term].term, &drawn)).collect()
    }

    /// The predictions for these rows, had they all been in `arm`.
    pub fn predict(&self, rows: &[u32], arm: usize) -> Vec<f64> {
        let (mut predictions, all) = (vec![self.level; rows.len()], Vec::from_iter(0..self.members.len()));
        for (rows, totals) in rows.chunks(BLOCK_ROWS).zip(predictions.chunks_mut(BLOCK_ROWS)) {
            for (values, member) in self.terms(&all, rows, arm).iter().zip(&self.members) {
                add_scaled(totals, member.coefficient, values);
            }
        }
        self.family.unlink_all(&mut predictions);
        predictions
    }
}
