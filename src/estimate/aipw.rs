//! The doubly robust score: an outcome model, plus the weighted residual of the row's own arm.

use super::{Estimator, FROM_INFLUENCE, Input, Outcome, Prose, Step, hajek, refitted};
use crate::citation::Citation;
use crate::numeric::summary::weighted_mean;
use crate::numeric::vector::{map_lanes, sum, times};
use crate::weigh::{Estimand, Linearised, Origin, Weighting};
use std::rc::Rc;

pub const AIPW: Estimator = Estimator {
    name: "aipw",
    label: "Doubly robust (AIPW)",
    help: "Outcome models, corrected by their weighted residuals.",
    inverts_scores: true,
    needs_outcome_models: true,
    lacks: &[],
    options: &[],
    weigh: |input| with_realised_population(input, input.inverse_weights()),
    means,
    linearise,
    prose: |_| Prose {
        estimate: "augmented inverse probability weighting with normalised weights, which is doubly robust".into(),
        error: FROM_INFLUENCE,
        citation: Some(Citation::new(
            "Bang and Robins 2005",
            "Bang H, Robins JM. Doubly robust estimation in missing data and causal inference models. Biometrics 2005;61:962-973.",
        )),
    },
    script,
    columns: |input, weighting, outcome| {
        [model_columns(outcome), refitted::columns(input, weighting, outcome)].concat()
    },
};

pub const SCRIPT: [Step; 7] = [
    ("mu", "column(\"mu{arm}\")"),
    ("modelled", "sum(h * mu) / sum(h)"),
    ("correction", "sum(a * w * (y - mu)) / sum(a * w)"),
    ("mean", "modelled + correction"),
    ("residual", "y - mu - correction"),
    ("weighted", "a * w * residual / sum(a * w)"),
    ("population", "h * (mu - modelled) / sum(h)"),
];

fn script(input: &Input) -> Vec<Step> {
    let before = if refitted::limits_weights(input) { &refitted::LIMITING[..] } else { &[] };
    [before, &SCRIPT, if input.modelled.is_refitted() { &refitted::INFLUENCE } else { &[] }].concat()
}

pub fn model_columns(outcome: &Outcome) -> Vec<(String, Vec<f64>)> {
    outcome.models.iter().enumerate().map(|(arm, model)| (format!("mu{arm}"), model.clone())).collect()
}

/// Where the population depends on chances that were estimated, each row's arm corrects its part to first order:
/// `h(p) + h'(p) (a - p)`. For the treated that is `a`, and for the overlap the square of the row's weight.
pub fn with_realised_population(input: &Input, weighting: Weighting) -> Weighting {
    let (policy, chances, arms) = (input.method.policy, &*input.propensity.arm, input.arms());
    let parts = match (policy.estimand, &chances.origin) {
        (Estimand::Att, _) => policy.trimmed(chances, arms.indicator(arms.treated).to_vec()),
        (Estimand::Ato, Origin::Learned) => policy.ratios(chances).iter().map(|ratio| ratio * ratio).collect(),
        _ => return weighting,
    };
    let population = Rc::new(times(&parts, input.observed().sampling.weights()));
    Weighting { population, population_follows_scores: false, ..weighting }
}

pub fn means(input: &Input, weighting: &Weighting, outcome: &Outcome) -> Vec<f64> {
    let weights = refitted::limited(input, &weighting.weights);
    let corrections = hajek::weighted_means(input.arms(), &weights, &outcome.residuals(input.observed()));
    outcome
        .models
        .iter()
        .zip(corrections)
        .map(|(model, correction)| weighted_mean(model, &weighting.population) + correction)
        .collect()
}

pub fn linearise(input: &Input, weighting: &Weighting, outcome: &Outcome) -> Vec<Linearised> {
    let mut parts = hajek::linearise_means(input.arms(), &weighting.weights, &outcome.residuals(input.observed()));
    outcome.refitted.iter().for_each(|own| refitted::linearise(input, weighting, own, &mut parts));
    let size = sum(&weighting.population);
    for (part, model) in parts.iter_mut().zip(&outcome.models) {
        let mean = weighted_mean(model, &weighting.population);
        part.population = map_lanes([&weighting.population, model], |[h, mu]| h / size * (mu - mean));
    }
    parts
}

/// Each row's score under the second arm less that under the first: a noisy but unbiased reading of its effect. With
/// `normalised`, each arm's weights add up to the population, so that the readings' mean is the estimate of [`means`].
pub fn pseudo_outcomes(input: &Input, weighting: &Weighting, outcome: &Outcome, normalised: bool) -> Vec<f64> {
    let (arms, size) = (input.arms(), sum(&weighting.population));
    let weights = refitted::limited(input, &weighting.weights);
    let totals = arms.totals(&weights);
    let [first, second] = [0, 1].map(|arm| if normalised { size / totals[arm] } else { 1.0 });
    let columns =
        [arms.indicator(1), &weights, &weighting.population, &outcome.values, &outcome.models[0], &outcome.models[1]];
    map_lanes(columns, |[a, w, h, y, mu0, mu1]| {
        mu1 - mu0 + w / h * (a * second * (y - mu1) - (1.0 - a) * first * (y - mu0))
    })
}
