//! How much more than the average the rows with the highest predictions gain (Yadlowsky and others, 2021).

use super::linearised_mean;
use crate::calibrate::effect::Readings;
use crate::infer::Effect;
use crate::numeric::vector::{add_scaled, sum};
use serde::Serialize;

const CURVE_POINTS: usize = 20;

#[derive(Clone, Serialize)]
pub struct Targeting {
    /// The area under the targeting operator characteristic.
    pub autoc: Effect,
    pub qini: Effect,
    pub curve: Vec<Targeted>,
}

/// The rows with the highest predictions.
#[derive(Clone, Copy, Serialize)]
pub struct Targeted {
    pub share: f64,
    /// Their mean effect less that of all.
    pub toc: Effect,
    /// The same times their share: what treating them gains over treating as many at random, per row of all.
    pub qini: Effect,
}

impl Targeting {
    pub fn new(readings: &Readings) -> Self {
        Self {
            autoc: area(readings, |_| (1.0, 0.0)),
            qini: area(readings, |share| (share, 1.0)),
            curve: curve(readings),
        }
    }
}

/// Each value as the weighted mean of those with its prediction.
fn tie_means(readings: &Readings, values: &[f64]) -> Vec<f64> {
    let (mut means, weights) = (Vec::with_capacity(values.len()), readings.weights());
    for tie in readings.predictions.chunk_by(|left, right| left == right) {
        let ranks = means.len()..means.len() + tie.len();
        let mean = ranks.clone().map(|rank| weights[rank] * values[rank]).sum::<f64>()
            / ranks.clone().map(|rank| weights[rank]).sum::<f64>();
        means.resize(ranks.end, mean);
    }
    means
}

/// The mean over the rows of the characteristic at each, times a function of the share targeted, which `emphasis` gives
/// with its derivative. A row's influence is the derivative with respect to its weight.
fn area(readings: &Readings, emphasis: fn(f64) -> (f64, f64)) -> Effect {
    let (total, mean) = (sum(readings.weights()), readings.mean_effect());
    let shares: Vec<f64> = readings.weights().iter().map(|weight| weight / total).collect();
    let gaps: Vec<f64> = readings.effects.iter().map(|effect| effect - mean).collect();
    let tied_gaps = tie_means(readings, &gaps);
    // The share and the characteristic of the rows from each rank up.
    let (mut tops, mut share, mut gain) = (vec![(0.0, 0.0); shares.len()], 0.0, 0.0);
    for rank in (0..shares.len()).rev() {
        (share, gain) = (share + shares[rank], gain + shares[rank] * tied_gaps[rank]);
        tops[rank] = (share, gain / share);
    }
    // A row is among the top at its own rank and at every one below.
    let (mut loads, mut shifts) = (Vec::new(), Vec::new());
    let (mut estimate, mut load, mut shift, mut all_loads) = (0.0, 0.0, 0.0, 0.0);
    for (&own, &(share, toc)) in shares.iter().zip(&tops) {
        let (height, slope) = emphasis(share);
        (estimate, all_loads) = (estimate + own * height * toc, all_loads + own * height);
        (load, shift) = (load + own * height / share, shift + own * toc * (slope - height / share));
        loads.push(load);
        shifts.push(height * toc + shift);
    }
    let [loads, shifts] = [loads, shifts].map(|values| tie_means(readings, &values));
    let mut influence: Vec<f64> =
        (0..shares.len()).map(|rank| shares[rank] * ((loads[rank] - all_loads) * gaps[rank] + shifts[rank])).collect();
    let centre = sum(&influence);
    add_scaled(&mut influence, -centre, &shares);
    Effect::of_influence(estimate, &readings.sampling, 0, &influence, 1)
}

/// Each interval is for the rule "target those predicted to gain at least this much".
fn curve(readings: &Readings) -> Vec<Targeted> {
    let (count, total) = (readings.row_count(), sum(readings.weights()));
    let (mean, of_all) = linearised_mean(readings, 0..count);
    let start_of_tie = |rank: usize| readings.predictions.partition_point(|&x| x < readings.predictions[rank]);
    let mut starts: Vec<usize> =
        (0..CURVE_POINTS).rev().map(|point| start_of_tie(point * count / CURVE_POINTS)).collect();
    starts.dedup();
    let targeted = |start: usize| {
        let (top_mean, of_top) = linearised_mean(readings, start..count);
        let mut influence: Vec<f64> = of_all.iter().map(|value| -value).collect();
        add_scaled(&mut influence[start..], 1.0, &of_top);
        let toc = Effect::of_influence(top_mean - mean, &readings.sampling, 0, &influence, 1);
        let share = sum(&readings.weights()[start..]) / total;
        Targeted { share, toc, qini: toc.times(share) }
    };
    starts.into_iter().filter(|&start| count - start > 1).map(targeted).collect()
}
