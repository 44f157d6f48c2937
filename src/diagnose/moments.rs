//! A column's mean and spread in each arm.

use crate::numeric::vector::{dot, sum, sums_lanes, times};
use crate::sample::Arms;
use crate::weigh::Estimand;

/// For each arm, every row's share of its weight.
pub struct ArmShares {
    shares: Vec<Vec<f64>>,
    /// `1 - Σ w²`, by which a weighted variance is divided.
    divisors: Vec<f64>,
}

pub struct Moments {
    pub means: Vec<f64>,
    pub variances: Vec<f64>,
    /// The means less a value of the column, whose differences keep their digits.
    pub offsets: Vec<f64>,
}

impl ArmShares {
    pub fn new(arms: &Arms, weights: &[f64]) -> Self {
        let of_arm = |arm| {
            let mut own = times(arms.indicator(arm), weights);
            let per_total = sum(&own).recip();
            own.iter_mut().for_each(|weight| *weight *= per_total);
            own
        };
        let shares: Vec<Vec<f64>> = arms.all().map(of_arm).collect();
        Self { divisors: shares.iter().map(|own| 1.0 - dot(own, own)).collect(), shares }
    }

    /// A 0/1 column with mean `m` has variance `m (1 - m)`.
    pub fn moments(&self, values: &[f64], is_binary: bool) -> Moments {
        let centre = if is_binary { 0.0 } else { values[0] };
        let of_arm = |(shares, divisor): (&Vec<f64>, &f64)| {
            let [offset, square] =
                sums_lanes([shares, values], |[w, x]| [w * (x - centre), w * (x - centre) * (x - centre)]);
            let spread = square - offset * offset;
            (offset, if spread < 1e-13 * square { 0.0 } else { spread } / if is_binary { 1.0 } else { *divisor })
        };
        let (offsets, variances): (Vec<f64>, _) = self.shares.iter().zip(&self.divisors).map(of_arm).unzip();
        Moments { means: offsets.iter().map(|offset| centre + offset).collect(), variances, offsets }
    }
}

impl Moments {
    pub fn pooled_sd(&self) -> f64 {
        (sum(&self.variances) / self.variances.len() as f64).sqrt()
    }

    /// What differences are measured in: the pooled standard deviation, or for `att` that of the treated.
    pub fn unit(&self, arms: &Arms, estimand: Estimand) -> f64 {
        if estimand == Estimand::Att { self.variances[arms.treated].sqrt() } else { self.pooled_sd() }
    }
}
