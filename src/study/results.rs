//! One estimator's estimates, as a report gives them: a mean for each arm, and its contrasts with the reference.

use crate::estimate::Quantity;
use crate::infer::small_sample::EventCount;
use crate::infer::{Adjusted, Effect, Estimates, Influences, Ratio, Scale};
use crate::sample::Observed;
use serde::{Deserialize, Serialize};

/// The arms' means, and with follow-up times their time lost and their log hazard ratios.
#[derive(Clone, Serialize, Deserialize)]
pub struct Measures<T> {
    pub means: T,
    pub time_lost: Option<T>,
    pub log_hazard_ratios: Option<T>,
}

impl<T> Measures<T> {
    fn new(adjusted: &Adjusted, measure: impl Fn(Quantity) -> T, convert: impl Fn(Influences) -> T) -> Self {
        let time_lost = adjusted.input.modelled.survival.as_ref().map(|_| measure(Quantity::TimeLost));
        Self { means: measure(Quantity::Mean), time_lost, log_hazard_ratios: adjusted.log_hazard_ratios().map(convert) }
    }
}

impl Measures<Vec<f64>> {
    pub fn values(adjusted: &Adjusted) -> Self {
        Self::new(adjusted, |quantity| adjusted.means(quantity), |influences| influences.values)
    }
}

impl Measures<Influences> {
    pub fn influences(adjusted: &Adjusted) -> Self {
        Self::new(adjusted, |quantity| adjusted.influences(quantity), |influences| influences)
    }

    pub fn estimates(&self, observed: &Observed) -> Measures<Estimates> {
        let joint = |influences: &Influences| influences.estimates(&observed.sampling);
        Measures {
            means: joint(&self.means),
            time_lost: self.time_lost.as_ref().map(joint),
            log_hazard_ratios: self.log_hazard_ratios.as_ref().map(joint),
        }
    }
}

impl Measures<Estimates> {
    pub fn resampled(&self, draws: &[&Measures<Vec<f64>>]) -> Self {
        let redo = |own: &Estimates, part: fn(&Measures<Vec<f64>>) -> Option<&Vec<f64>>| {
            own.resampled(&Vec::from_iter(draws.iter().filter_map(|draw| part(draw).map(Vec::as_slice))))
        };
        Self {
            means: redo(&self.means, |draw| Some(&draw.means)),
            time_lost: self.time_lost.as_ref().map(|own| redo(own, |draw| draw.time_lost.as_ref())),
            log_hazard_ratios: self
                .log_hazard_ratios
                .as_ref()
                .map(|own| redo(own, |draw| draw.log_hazard_ratios.as_ref())),
        }
    }
}

#[derive(Clone, Serialize)]
pub struct Results {
    /// The first contrast.
    #[serde(flatten)]
    pub first: Contrast,
    pub means: FirstTwo,
    pub arms: Vec<ArmMean>,
    pub contrasts: Vec<ArmContrast>,
}

/// Of the reference, and of the second arm.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct FirstTwo {
    pub control: f64,
    pub treated: f64,
}

#[derive(Clone, Serialize)]
pub struct ArmMean {
    pub arm: String,
    pub mean: f64,
    pub se: f64,
    pub ci: [f64; 2],
}

#[derive(Clone, Serialize)]
pub struct ArmContrast {
    pub arm: String,
    #[serde(flatten)]
    pub contrast: Contrast,
}

#[derive(Clone, Copy, Serialize)]
pub struct Contrast {
    #[serde(flatten)]
    pub effect: Effect,
    #[serde(flatten)]
    pub ratios: Option<Ratios>,
    #[serde(flatten)]
    pub over_time: Option<OverTime>,
}

/// For an event, whose estimate is the risk difference.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Ratios {
    pub risk_ratio: Option<Ratio>,
    pub odds_ratio: Option<Ratio>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OverTime {
    /// The difference in time free of the event, up to the horizon.
    pub restricted_mean: Effect,
    pub hazard_ratio: Option<Ratio>,
}

impl FirstTwo {
    pub fn of(values: &[f64]) -> Self {
        Self { control: values[0], treated: values[1] }
    }
}

impl Results {
    pub fn new(
        observed @ Observed { arms, response, .. }: &Observed,
        measures: &Measures<Estimates>,
        weights: &[f64],
    ) -> Self {
        let (means, counts) = (&measures.means, EventCount::of(observed, weights, None));
        let contrast = |arm: usize| {
            let both_have = |count: fn(&EventCount) -> usize| count(&counts[0]) > 0 && count(&counts[arm]) > 0;
            let ratios = response.is_event().then(|| Ratios {
                risk_ratio: means.contrast(arm, &Scale::LOG).ratio().filter(|_| both_have(|count| count.events)),
                odds_ratio: means
                    .contrast(arm, &Scale::LOG_ODDS)
                    .ratio()
                    .filter(|_| both_have(|count| count.events.min(count.others))),
            });
            let over_time =
                measures.time_lost.as_ref().zip(response.follow_up.as_ref()).map(|(lost, follow_up)| OverTime {
                    restricted_mean: lost.contrast(arm, &Scale::PLAIN).within((-1.0, 1.0)).times(-follow_up.horizon),
                    hazard_ratio: measures.log_hazard_ratios.as_ref().and_then(|logs| logs.one(arm - 1).ratio()),
                });
            let effect = means.contrast(arm, &Scale::PLAIN).within(response.effect_range());
            ArmContrast { arm: arms.labels[arm].clone(), contrast: Contrast { effect, ratios, over_time } }
        };
        let mean = |arm: usize| {
            let Effect { estimate, se, ci } = means.one(arm).within(response.mean_range());
            ArmMean { arm: arms.labels[arm].clone(), mean: estimate, se, ci }
        };
        let contrasts: Vec<ArmContrast> = arms.all().skip(1).map(contrast).collect();
        Self {
            first: contrasts[0].contrast,
            means: FirstTwo::of(&means.values),
            arms: arms.all().map(mean).collect(),
            contrasts,
        }
    }
}
