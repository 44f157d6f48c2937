//! The effect in each group of `by`, and the test that they are equal.

use super::results::{ArmContrast, Contrast};
use crate::diagnose::balance::Balance;
use crate::diagnose::verdict::BALANCED_SMD;
use crate::infer::{Adjusted, Effect, Estimates, Test};
use crate::notice::Notice;
use crate::numeric::vector::sum;
use crate::sample::{Groups, Observed};
use crate::words::listed;
use serde::Serialize;

#[derive(Clone, Serialize)]
pub struct ByGroup {
    pub column: String,
    pub groups: Vec<Group>,
    #[serde(flatten)]
    pub test: Test,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Group {
    pub level: String,
    pub n: usize,
    #[serde(flatten)]
    pub effect: Effect,
    pub contrasts: Vec<ArmContrast>,
    pub max_smd: f64,
}

/// What a bootstrap may still change the uncertainty of.
#[derive(Clone)]
pub struct GroupEstimates {
    /// Each contrast, group after group.
    pub estimates: Estimates,
    column: String,
    groups: Vec<Measured>,
}

#[derive(Clone)]
struct Measured {
    level: String,
    n: usize,
    freedom: f64,
    max_smd: f64,
    /// The standard error that chance gives an imbalance.
    smd_noise: f64,
}

impl GroupEstimates {
    pub fn new(adjusted: &Adjusted, groups: &Groups, balance: &Balance) -> Self {
        let (input, (influences, freedoms)) = (adjusted.input, adjusted.by_group(groups));
        let mut estimates = influences.estimates(&input.observed().sampling);
        estimates.freedom = estimates.freedom.min(freedoms.iter().filter(|freedom| !freedom.is_nan()).sum());
        let measure = |(group, level): (usize, &String)| {
            let members = groups.indicator(group);
            let weights = adjusted.weighting.within(&members).weights;
            let smd_noise = input.arms().effective_sizes(&weights).iter().map(|size| size.recip()).sum::<f64>().sqrt();
            let n = sum(&input.method.policy.trimmed(&input.propensity.arm, members)) as usize;
            Measured {
                level: level.clone(),
                n,
                freedom: freedoms[group],
                max_smd: balance.largest(&weights),
                smd_noise,
            }
        };
        Self { estimates, column: groups.name.clone(), groups: groups.labels.iter().enumerate().map(measure).collect() }
    }

    pub fn report(&self, Observed { arms, response, .. }: &Observed) -> ByGroup {
        let per_group = arms.count() - 1;
        let group = |(at, own): (usize, &Measured)| {
            let mut estimates = self.estimates.clone();
            estimates.freedom = estimates.freedom.min(own.freedom);
            let contrast = |arm: usize| {
                let effect = estimates.one(at * per_group + arm - 1).within(response.effect_range());
                ArmContrast {
                    arm: arms.labels[arm].clone(),
                    contrast: Contrast { effect, ratios: None, over_time: None },
                }
            };
            let contrasts: Vec<ArmContrast> = arms.all().skip(1).map(contrast).collect();
            Group {
                level: own.level.clone(),
                n: own.n,
                effect: contrasts[0].contrast.effect,
                contrasts,
                max_smd: own.max_smd,
            }
        };
        let groups: Vec<Group> = self.groups.iter().enumerate().map(group).collect();
        let starts: Vec<usize> =
            (0..groups.len()).filter(|&at| groups[at].effect.se.is_finite()).map(|at| at * per_group).collect();
        let pairs = starts.iter().skip(1).flat_map(|start| (0..per_group).map(|arm| [*start + arm, starts[0] + arm]));
        ByGroup { column: self.column.clone(), test: self.estimates.test_equal(&pairs.collect::<Vec<_>>()), groups }
    }

    pub fn notices(&self) -> impl Iterator<Item = Notice> {
        let per_group = self.estimates.values.len() / self.groups.len();
        let named = |test: &dyn Fn(usize, &Measured) -> bool| {
            let levels: Vec<&String> =
                self.groups.iter().enumerate().filter(|(at, own)| test(*at, own)).map(|(_, own)| &own.level).collect();
            (!levels.is_empty()).then(|| format!("Where {} is {}", self.column, listed(&levels)))
        };
        let empty = named(&|at, _| self.estimates.values[at * per_group].is_nan()).map(|place| {
            Notice::new(
                "empty-group",
                format!("{place}, an arm has fewer than two rows. There is no estimate, and the test leaves it out."),
            )
        });
        let unbalanced = named(&|_, own| own.max_smd > BALANCED_SMD + 3.0 * own.smd_noise).map(|place| {
            let message = format!("{place}, the weighted arms differ by more than chance. Add \"interactions\" with it, or analyse it alone with \"where\".");
            Notice::new("group-imbalance", message)
        });
        empty.into_iter().chain(unbalanced)
    }
}
