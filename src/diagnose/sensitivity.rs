//! The E-value of VanderWeele and Ding (2017).

use crate::infer::Ratio;
use crate::numeric::math::exp;
use serde::Serialize;

/// The least risk ratio that an unmeasured confounder would need, with both treatment and outcome, to explain away
/// the estimate, and to bring its interval to no effect.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct EValue {
    pub estimate: f64,
    pub interval: f64,
}

impl EValue {
    pub fn of_risk_ratio(Ratio { estimate, ci: [low, high] }: Ratio) -> Self {
        let strength = |ratio: f64| {
            let ratio = ratio.max(ratio.recip());
            ratio + (ratio * (ratio - 1.0)).sqrt()
        };
        Self { estimate: strength(estimate), interval: strength(low.max(high.min(1.0))) }
    }

    /// For a continuous outcome, through the approximate risk ratio `exp(0.91 d)` of a standardised difference `d`.
    pub fn of_difference(estimate: f64, ci: [f64; 2], outcome_sd: f64) -> Self {
        let as_ratio = |difference: f64| exp(0.91 * difference / outcome_sd);
        Self::of_risk_ratio(Ratio { estimate: as_ratio(estimate), ci: ci.map(as_ratio) })
    }
}
