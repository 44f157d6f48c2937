//! Pseudo-outcomes: noisy but unbiased readings of each row's effect.

use super::Map;
use crate::numeric::random::Seed;
use crate::numeric::rank::Ranking;
use crate::numeric::summary::mean;
use crate::numeric::vector::{choose, gather, map_lanes};
use crate::sample::Observed;

/// Predictions that differ by less than this share of their size differ by rounding alone.
const ROUNDING: f64 = 1e-12;

/// Each row's chance of treatment, and its expected outcome under control and under treatment.
#[derive(Clone, Copy)]
pub struct Nuisance<'a> {
    pub propensity: &'a [f64],
    pub outcome_models: [&'a [f64]; 2],
}

impl Nuisance<'_> {
    /// The doubly robust pseudo-outcomes. A row is divided only by the chance of its own arm.
    pub fn pseudo_outcomes(&self, observed: &Observed) -> Vec<f64> {
        let [control, treated] = self.outcome_models;
        map_lanes([&observed.treatment, &observed.outcome, self.propensity, control, treated], |[a, y, p, mu0, mu1]| {
            mu1 - mu0 + (y - choose(a, [mu0, mu1])) / choose(a, [p - 1.0, p])
        })
    }
}

/// Predictions in ascending order, each with a reading of its row's effect. There is at least one.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub predictions: Vec<f64>,
    pub effects: Vec<f64>,
}

impl Evidence {
    /// `ranking` is that of the predictions.
    pub fn new(predictions: &[f64], effects: &[f64], ranking: &Ranking) -> Self {
        Self { predictions: ranking.arrange(predictions).into_owned(), effects: ranking.arrange(effects).into_owned() }
    }

    /// The same rows, with their predictions calibrated.
    pub fn mapped(&self, map: &Map) -> Self {
        let calibrated = map.apply(&self.predictions);
        Self::new(&calibrated, &self.effects, &Ranking::of(&calibrated))
    }

    pub fn row_count(&self) -> usize {
        self.predictions.len()
    }

    /// The least and the greatest prediction.
    pub fn ends(&self) -> [f64; 2] {
        [self.predictions[0], self.predictions[self.row_count() - 1]]
    }

    pub fn is_constant(&self) -> bool {
        let [low, high] = self.ends();
        high - low <= ROUNDING * low.abs().max(high.abs()) || !((high - low) * (high - low)).is_normal()
    }

    pub fn mean_effect(&self) -> f64 {
        mean(&self.effects)
    }

    /// The number of rows whose prediction is at most `x`.
    pub fn rows_up_to(&self, x: f64) -> usize {
        self.predictions.partition_point(|&prediction| prediction <= x)
    }

    /// Two random halves. Rows 0 and 1 are parted by a coin, then rows 2 and 3, and so on,
    /// so a row stays in its half when the predictions change or rows are added.
    pub fn halves(&self, ranking: &Ranking, seed: Seed) -> [Self; 2] {
        let mut coins = seed.stream("halves");
        let flips: Vec<bool> = (0..self.row_count().div_ceil(2)).map(|_| coins.uniform() < 0.5).collect();
        // Each rank is written to both lists and kept in one, which needs no branch.
        let ([mut first, mut second], mut seconds) = ([(); 2].map(|()| vec![0; flips.len() + 1]), 0);
        for rank in 0..self.row_count() {
            let row = ranking.row(rank);
            (first[rank - seconds], second[seconds]) = (rank as u32, rank as u32);
            seconds += (row % 2) ^ usize::from(flips[row / 2]);
        }
        [&first[..self.row_count() - seconds], &second[..seconds]]
            .map(|ranks| Self { predictions: gather(&self.predictions, ranks), effects: gather(&self.effects, ranks) })
    }
}
