//! Each arm's chance of being free of the event, over time.

use crate::estimate::Quantity;
use crate::infer::Adjusted;
use serde::Serialize;

#[derive(Clone, Serialize)]
pub struct Curve {
    pub arm: String,
    pub points: Vec<CurvePoint>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CurvePoint {
    pub time: f64,
    pub survival: f64,
    pub ci: [f64; 2],
    pub at_risk: usize,
}

impl Adjusted<'_> {
    /// The rows of each arm that carry weight and were followed to each of these rising times.
    pub fn at_risk(&self, times: &[f64]) -> Vec<Vec<usize>> {
        let (observed, mut counts) = (self.input.observed(), vec![vec![0; times.len()]; self.input.arms().count()]);
        let followed = observed.response.follow_up.iter().flat_map(|follow_up| follow_up.times.iter().enumerate());
        for (row, time) in followed.filter(|&(row, _)| self.weighting.weights[row] > 0.0) {
            counts[observed.arms.of(row)][..times.partition_point(|point| point <= time)]
                .iter_mut()
                .for_each(|count| *count += 1);
        }
        counts
    }
}

/// Empty without follow-up times. The bands are pointwise, and come from influence functions.
pub fn curves(adjusted: &Adjusted) -> Vec<Curve> {
    let (observed, Some(survival)) = (adjusted.input.observed(), &adjusted.input.modelled.survival) else {
        return Vec::new();
    };
    let risks: Vec<_> = (0..survival.times.len())
        .map(|at| adjusted.influences(Quantity::RiskAt(at)).estimates(&observed.sampling))
        .collect();
    let at_risk = adjusted.at_risk(&survival.times);
    let curve = |arm: usize| {
        // A doubly robust risk can dip by chance. It is held between the one before and that at the horizon.
        let (last, mut reached) = (risks[risks.len() - 1].values[arm], 0.0);
        let point = |(at, &time): (usize, &f64)| {
            let risk = risks[at].one(arm).within((0.0, 1.0));
            reached = risk.estimate.max(reached).min(last);
            let (survival, ci) = (1.0 - reached, [1.0 - risk.ci[1].max(reached), 1.0 - risk.ci[0].min(reached)]);
            CurvePoint { time, survival: if last.is_nan() { last } else { survival }, ci, at_risk: at_risk[arm][at] }
        };
        Curve { arm: observed.arms.labels[arm].clone(), points: survival.times.iter().enumerate().map(point).collect() }
    };
    observed.arms.all().map(curve).collect()
}
