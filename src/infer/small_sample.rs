//! What an interval must allow for when few rows, few clusters or few events carry an arm.

use crate::numeric::summary::extent;
use crate::numeric::vector::{dot, sum, times};
use crate::sample::{Observed, Sampling};

/// Fewer events than this in an arm say too little about its variance.
const FEW_EVENTS: usize = 5;
/// The largest share of its arm that one unit is taken to have, so that the interval stays finite.
pub const MOST_SHARE: f64 = 0.9;
/// With fewer, one large value would widen an interval twice over: by its variance, and by up to six times more.
pub const LEAST_TAIL_FREEDOM: f64 = 3.0;

/// The jackknife's enlargement of weighted residuals: each unit pulled its arm's mean towards itself, and together they
/// pulled the outcome models.
pub struct Widening<'a> {
    sampling: &'a Sampling,
    /// Each unit's share of each arm.
    by_unit: Vec<Vec<f64>>,
    leverage: f64,
    /// Satterthwaite's, from the effective numbers of units in the reference and in the arm that has fewest.
    pub freedom: f64,
}

impl<'a> Widening<'a> {
    pub fn new(Observed { arms, sampling, .. }: &'a Observed, weights: &[f64], leverage: f64) -> Self {
        let shares = arms.shares(weights);
        let of_units = |arm| sampling.unit_totals(0, &times(arms.indicator(arm), &shares)).into_owned();
        let by_unit: Vec<Vec<f64>> = arms.all().map(of_units).collect();
        let variances: Vec<f64> = by_unit.iter().map(|shares| dot(shares, shares)).collect();
        let uncertainty = |variance: f64| variance * variance / (1.0 / variance - 1.0).max(1.0);
        let freedom = |&other: &f64| {
            (variances[0] + other) * (variances[0] + other) / (uncertainty(variances[0]) + uncertainty(other))
        };
        let freedom = variances[1..].iter().map(freedom).fold(f64::INFINITY, f64::min);
        Self { sampling, by_unit, leverage, freedom }
    }

    /// For each row's influence on this arm's mean.
    pub fn factors(&self, arm: usize) -> Vec<f64> {
        let factor = |row: usize| {
            let unit = self.sampling.units().map_or(row, |units| units.of_row[row] as usize);
            1.0 / ((1.0 - self.by_unit[arm][unit].min(MOST_SHARE)) * (1.0 - self.leverage).sqrt())
        };
        (0..self.sampling.weights().len()).map(factor).collect()
    }
}

/// The effective number of rows behind a contrast's variance, in the contrast that has fewest. Where a few large values
/// make up that variance, larger ones may not have been drawn.
pub fn tail_freedom(influences: &[Vec<f64>]) -> f64 {
    let of_contrast = |own: &Vec<f64>| {
        let sizes: Vec<f64> = own.iter().zip(&influences[0]).map(|(own, reference)| (own - reference).abs()).collect();
        let largest = extent(&sizes).1;
        let squares: Vec<f64> = sizes.iter().map(|size| (size / largest) * (size / largest)).collect();
        sum(&squares) * sum(&squares) / dot(&squares, &squares)
    };
    influences[1..].iter().map(of_contrast).fold(f64::INFINITY, f64::min).max(LEAST_TAIL_FREEDOM)
}

/// The rows of one arm that carry weight.
#[derive(Clone, Copy, Default)]
pub struct EventCount {
    /// Those with an event, by `end` where there are follow-up times.
    pub events: usize,
    pub others: usize,
}

impl EventCount {
    /// For each arm. Empty unless the outcome is an event.
    pub fn of(Observed { arms, response, .. }: &Observed, weights: &[f64], end: Option<f64>) -> Vec<Self> {
        let mut counts = vec![Self::default(); if response.is_event() { arms.count() } else { 0 }];
        for row in (0..weights.len()).filter(|&row| response.is_event() && weights[row] > 0.0) {
            let is_in_time = response.follow_up.as_ref().is_none_or(|own| own.times[row] <= end.unwrap_or(own.horizon));
            let count = &mut counts[arms.of(row)];
            *(if response.values[row] == 1.0 && is_in_time { &mut count.events } else { &mut count.others }) += 1;
        }
        counts
    }

    pub fn is_few(&self) -> bool {
        self.events.min(self.others) < FEW_EVENTS
    }
}

/// The variance of half an event more in each arm that has few. Without it, an arm with none would seem certain.
pub fn unseen_variances(observed: &Observed, weights: &[f64], end: Option<f64>) -> Vec<f64> {
    let counts = EventCount::of(observed, weights, end);
    if !counts.iter().any(EventCount::is_few) {
        return vec![0.0; observed.arms.count()];
    }
    let sizes = observed.arms.effective_sizes(weights);
    counts.iter().zip(sizes).map(|(count, size)| if count.is_few() { 0.5 / (size * size) } else { 0.0 }).collect()
}
