//! The simple process of Gutman, Karavani and Shimoni (2024): four normal confounders and a constant effect.

use super::{Simulated, Truth};
use crate::numeric::math::expit_all;
use crate::numeric::random::Seed;
use crate::numeric::rank::Ranking;
use crate::numeric::vector::add_scaled;
use crate::sample::{Covariates, ModelColumn, Observed};
use std::rc::Rc;

pub const EFFECT: f64 = 5.0;
const TREATMENT_SLOPES: [f64; 4] = [-0.1, 0.05, 0.2, -0.05];
/// The covariate that most decides the treatment: X3.
pub const STRONGEST: usize = 2;
const OUTCOME_SLOPES: [f64; 4] = [1.2, 3.6, 1.2, 1.2];
const COVARIATE_SD: f64 = 3.0;
const NOISE_SD: f64 = 0.5;

/// A sample, and the log odds of its true propensities.
///
/// Rows come in order of propensity, so no increasing function of it ever needs sorting.
pub fn generate(row_count: usize, seed: Seed) -> (Simulated, Vec<f64>) {
    separated(row_count, 1.0, seed)
}

/// As [`generate`], with the true log odds multiplied by `separation`, so that the arms overlap more or less.
pub fn separated(row_count: usize, separation: f64, seed: Seed) -> (Simulated, Vec<f64>) {
    let covariates = [0, 1, 2, 3].map(|j| seed.child("covariate", j).stream("values").normals(row_count, COVARIATE_SD));
    let noisy_sum = |purpose: &str, slopes: [f64; 4]| {
        let mut total = seed.stream(purpose).normals(row_count, NOISE_SD);
        covariates.iter().zip(slopes).for_each(|(column, slope)| add_scaled(&mut total, slope, column));
        total
    };
    let mut log_odds = noisy_sum("treatment noise", TREATMENT_SLOPES);
    log_odds.iter_mut().for_each(|log_odds| *log_odds *= separation);
    let mut outcome = noisy_sum("outcome noise", OUTCOME_SLOPES);
    let mut propensity = log_odds.clone();
    expit_all(&mut propensity);
    let treatment = seed.stream("treatment").bernoullis(&propensity);
    add_scaled(&mut outcome, EFFECT, &treatment);

    let ranking = Ranking::of(&log_odds);
    let arrange = |values: &[f64]| ranking.arrange(values).into_owned();
    let columns = covariates.iter().zip(1..).map(|(values, j)| ModelColumn::new(format!("X{j}"), arrange(values)));
    let covariates = Covariates::of_numbers(columns.collect());
    let observed = Rc::new(Observed::simple(&arrange(&treatment), arrange(&outcome), covariates));
    let truth = Truth { propensity: Some(arrange(&propensity)), effects: vec![EFFECT; row_count] };
    (Simulated { observed, truth }, arrange(&log_odds))
}
