use super::{Estimator, FROM_INFLUENCE, Input, Outcome, Prose, Step};
use crate::numeric::vector::{dot, map_lanes};
use crate::sample::Arms;
use crate::weigh::{Linearised, Weighting};

pub const HAJEK: Estimator = Estimator {
    name: "hajek",
    label: "Hájek weighting",
    help: "The difference of the arms' weighted means.",
    inverts_scores: true,
    needs_outcome_models: false,
    lacks: &[],
    options: &[],
    weigh: |input| input.inverse_weights(),
    means,
    linearise,
    prose: |input| {
        let means = if input.modelled.survival.is_some() { "Kaplan-Meier curves" } else { "means" };
        let estimate = format!(
            "inverse probability weighting, as the difference of the arms' weighted {means} (the Hájek estimator)"
        );
        Prose { estimate, error: FROM_INFLUENCE, citation: None }
    },
    script: |_| SCRIPT.into(),
    columns: |_, _, _| Vec::new(),
};

pub(super) const SCRIPT: [Step; 3] =
    [("mean", "sum(a * w * y) / sum(a * w)"), ("weighted", "a * w * (y - mean) / sum(a * w)"), ("population", "0")];

pub(super) fn means(input: &Input, weighting: &Weighting, outcome: &Outcome) -> Vec<f64> {
    weighted_means(input.arms(), &weighting.weights, &outcome.values)
}

pub(super) fn linearise(input: &Input, weighting: &Weighting, outcome: &Outcome) -> Vec<Linearised> {
    linearise_means(input.arms(), &weighting.weights, &outcome.values)
}

pub fn weighted_means(arms: &Arms, weights: &[f64], values: &[f64]) -> Vec<f64> {
    arms.weighted_totals(weights, values).iter().zip(arms.totals(weights)).map(|(sum, total)| sum / total).collect()
}

pub fn linearise_means(arms: &Arms, weights: &[f64], values: &[f64]) -> Vec<Linearised> {
    let of_arm = |(arm, mean): (usize, f64)| {
        let total = dot(arms.indicator(arm), weights);
        let weighted = map_lanes([arms.indicator(arm), weights, values], |[a, w, y]| a * w / total * (y - mean));
        Linearised { weighted, ..Linearised::default() }
    };
    weighted_means(arms, weights, values).into_iter().enumerate().map(of_arm).collect()
}
