//! The numbers behind a reliability diagram.

use crate::calibrate::propensity::{Scores, Target};
use crate::infer::Effect;
use crate::numeric::smoother::{self, Curve};
use crate::numeric::summary::quantile;
use crate::numeric::vector::{dot, map_lanes, sum};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Bars in the histogram under the diagram.
const HISTOGRAM_BARS: usize = 40;

/// Equal parts of a range of scores. The first and the last take any score beyond it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Binning {
    pub count: usize,
    pub span: [f64; 2],
}

impl Binning {
    pub fn full(count: usize) -> Self {
        Self { count, span: [0.0, 1.0] }
    }

    /// Closes in on 0 or 1 where nearly all the scores lie there, as they do when one arm is rare.
    pub fn around(count: usize, scores: &Scores) -> Self {
        let ascending = scores.ascending();
        let [low, high] = [0.01, 0.99].map(|share| quantile(&ascending, share));
        let mut spans = [0.02, 0.05, 0.1, 0.2].into_iter().flat_map(|width| [[0.0, width], [1.0 - width, 1.0]]);
        spans.find(|&[from, to]| from <= low && high <= to).map_or(Self::full(count), |span| Self { count, span })
    }

    pub fn edge(&self, index: usize) -> f64 {
        self.span[0] + (self.span[1] - self.span[0]) * index as f64 / self.count as f64
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reliability {
    /// The equal-width bins that hold any rows.
    pub bins: Vec<Bin>,
    pub smooth: Curve,
    pub ici: f64,
    /// The weight of the controls and of the treated rows in each bar.
    pub histogram: Vec<[f64; 2]>,
    pub bars: Binning,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bin {
    pub count: usize,
    pub mean_score: f64,
    pub treated_share: f64,
    /// Where the share would lie 95% of the time if the scores were calibrated.
    pub band: [f64; 2],
}

impl Reliability {
    pub fn new(scores: &Scores, target: Target, binning: Binning) -> Self {
        let (ascending, [values, weights]) = (scores.ascending(), target.by_rank(scores));
        let split = |parts: Binning| {
            let ascending = &ascending;
            // A score on an edge goes below it.
            let end = move |k: usize| {
                if k == 0 { 0 } else { ascending.partition_point(|&p| k == parts.count || p <= parts.edge(k)) }
            };
            (0..parts.count).map(move |k| end(k)..end(k + 1))
        };
        let totals =
            |ranks: &Range<usize>| (sum(&weights[ranks.clone()]), dot(&values[ranks.clone()], &weights[ranks.clone()]));
        // Rows of one unit that share an arm stray from the diagonal together.
        let together = target.sampling.units().map_or(1.0, |_| {
            let gaps = map_lanes([target.values, &scores.values, target.sampling.weights()], |[a, p, w]| w * (a - p));
            let deviations = target.sampling.deviations(0, &gaps);
            (dot(&deviations, &deviations) / dot(&gaps, &gaps)).max(1.0)
        });
        let bin = |ranks: Range<usize>| {
            let ((total, treated), own, weights) = (totals(&ranks), &ascending[ranks.clone()], &weights[ranks]);
            let mean_score = dot(own, weights) / total;
            let variance =
                together * own.iter().zip(weights).map(|(p, w)| w * w * p * (1.0 - p)).sum::<f64>() / (total * total);
            let band = Effect::new(mean_score, variance, 0.0, f64::INFINITY).within((0.0, 1.0)).ci;
            Bin { count: own.len(), mean_score, treated_share: treated / total, band }
        };
        let (bars, smooth) =
            (Binning { count: HISTOGRAM_BARS, ..binning }, smoother::fit(&ascending, &values, &weights));
        Self {
            bins: split(binning).filter(|ranks| !ranks.is_empty()).map(bin).collect(),
            ici: smooth.mean_distance_from_diagonal(&ascending, &weights),
            histogram: split(bars)
                .map(|ranks| totals(&ranks))
                .map(|(total, treated)| [total - treated, treated])
                .collect(),
            smooth,
            bars,
        }
    }
}
