//! Predictions beside noisy but unbiased readings of each row's effect.

use super::Map;
use crate::numeric::rank::Ranking;
use crate::numeric::vector::gather;
use crate::sample::Sampling;

/// Predictions that differ by less than this share of their size differ by rounding alone.
const ROUNDING: f64 = 1e-12;

/// Rows in ascending order of prediction. There is at least one.
#[derive(Clone, Debug)]
pub struct Readings {
    pub predictions: Vec<f64>,
    pub effects: Vec<f64>,
    pub sampling: Sampling,
}

impl Readings {
    /// `ranking` is that of the predictions.
    pub fn new(predictions: &[f64], effects: &[f64], sampling: &Sampling, ranking: &Ranking) -> Self {
        let [predictions, effects] = [predictions, effects].map(|column| ranking.arrange(column).into_owned());
        let is_plain = sampling.units().is_none() && sampling.unequal_weights().is_none();
        let sampling = if is_plain { sampling.clone() } else { sampling.take(&ranking.rows(effects.len())) };
        Self { predictions, effects, sampling }
    }

    /// The same rows, with their predictions calibrated.
    pub fn mapped(&self, map: &Map) -> Self {
        let calibrated = map.apply(&self.predictions);
        Self::new(&calibrated, &self.effects, &self.sampling, &Ranking::of(&calibrated))
    }

    pub fn row_count(&self) -> usize {
        self.predictions.len()
    }

    pub fn weights(&self) -> &[f64] {
        self.sampling.weights()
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
        self.sampling.mean(&self.effects)
    }

    /// The number of rows whose prediction is at most `x`.
    pub fn rows_up_to(&self, x: f64) -> usize {
        self.predictions.partition_point(|&prediction| prediction <= x)
    }

    /// The rows at these ranks, which ascend.
    pub fn take(&self, ranks: &[u32]) -> Self {
        let [predictions, effects] = [&self.predictions, &self.effects].map(|column| gather(column, ranks));
        Self { predictions, effects, sampling: self.sampling.take(ranks) }
    }
}
