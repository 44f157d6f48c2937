use super::{Estimator, FROM_INFLUENCE, Feature, Input, Outcome, Prose};
use crate::numeric::vector::{map_lanes, sum};
use crate::weigh::{Linearised, Weighting};

pub const HORVITZ_THOMPSON: Estimator = Estimator {
    name: "horvitz-thompson",
    label: "Horvitz-Thompson",
    help: "Weighted sums, not normalised, so shifting the outcome changes it.",
    inverts_scores: true,
    needs_outcome_models: false,
    lacks: &[Feature::Times],
    options: &[],
    weigh: |input| input.inverse_weights(),
    means,
    linearise,
    prose: |_| Prose {
        estimate:
            "inverse probability weighting with weights that were not normalised (the Horvitz-Thompson estimator)"
                .into(),
        error: FROM_INFLUENCE,
        citation: None,
    },
    script: |_| {
        vec![
            ("mean", "sum(a * w * y) / sum(h)"),
            ("weighted", "a * w * y / sum(h)"),
            ("population", "-h * mean / sum(h)"),
        ]
    },
    columns: |_, _, _| Vec::new(),
};

fn means(input: &Input, weighting: &Weighting, outcome: &Outcome) -> Vec<f64> {
    let size = sum(&weighting.population);
    input.arms().weighted_totals(&weighting.weights, &outcome.values).iter().map(|total| total / size).collect()
}

fn linearise(input: &Input, weighting: &Weighting, outcome: &Outcome) -> Vec<Linearised> {
    let size = sum(&weighting.population);
    let of_arm = |(arm, mean): (usize, f64)| Linearised {
        weighted: map_lanes([input.arms().indicator(arm), &weighting.weights, &outcome.values], |[a, w, y]| {
            a * w * y / size
        }),
        population: map_lanes([&weighting.population], |[h]| -h * mean / size),
        other_variance: 0.0,
    };
    means(input, weighting, outcome).into_iter().enumerate().map(of_arm).collect()
}
