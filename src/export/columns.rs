//! The columns that go back to the user beside their rows. An estimate and its interval are computed from these alone.

use crate::estimate::{Quantity, aipw};
use crate::infer::Route;
use crate::jobs::Key;
use crate::sample::Observed;
use crate::study::ate::Findings;
use crate::study::cate::Studied;
use crate::weigh::Chances;
use std::borrow::Cow;

pub type Added<'a> = (String, Cow<'a, [f64]>);

fn added<'a>(name: &str, values: impl Into<Cow<'a, [f64]>>) -> Added<'a> {
    (name.into(), values.into())
}

/// The same in every row of one analysis, and almost never that of another.
pub fn stamp(findings: &Findings) -> u32 {
    let (adjusted, effect) = (findings.analysis.adjusted(), findings.analysis.assessed.calibrated.assessment.effect());
    Key::of(&(adjusted.input.method, effect, &findings.analysis.selection.used_rows)).digits()
}

/// With two arms the one score has the plain name.
pub fn score_name(stage: &str, chances: &Chances, arm: usize) -> String {
    if chances.scores.len() == 1 { format!("{stage}_score") } else { format!("{stage}_score_{arm}") }
}

pub fn arm_name(observed: &Observed) -> &'static str {
    if observed.arms.count() == 2 { "postcal_treated" } else { "postcal_arm" }
}

fn of_sample(observed @ Observed { arms, response, sampling, .. }: &Observed) -> Vec<Added<'_>> {
    let if_seen = |values: &[f64]| {
        Vec::from_iter((0..values.len()).map(|row| if response.is_seen(row) { values[row] } else { f64::NAN }))
    };
    let numbers = |codes: &mut dyn Iterator<Item = usize>| Vec::from_iter(codes.map(|code| code as f64));
    let mut columns = vec![
        added(arm_name(observed), numbers(&mut arms.codes().iter().map(|&arm| arm.into()))),
        added("postcal_outcome", if_seen(&response.values)),
    ];
    columns.extend(response.follow_up.as_ref().map(|follow_up| added("postcal_time", &follow_up.times[..])));
    columns.extend(response.seen.as_ref().map(|seen| added("postcal_seen", &seen[..])));
    columns.extend(sampling.unequal_weights().map(|weights| added("postcal_sampling_weight", &weights[..])));
    if let Some(units) = sampling.units() {
        let (members, strata) =
            (units.by_stratum(), units.of_row.iter().map(|&unit| units.strata[unit as usize] as usize));
        columns.push(added("postcal_unit", numbers(&mut units.of_row.iter().map(|&unit| unit as usize))));
        columns.push(added("postcal_stratum", numbers(&mut strata.clone())));
        columns.push(added("postcal_stratum_units", numbers(&mut strata.map(|stratum| members[stratum].len()))));
    }
    columns
}

pub fn of_estimate(findings: &Findings) -> Vec<Added<'_>> {
    let adjusted = findings.analysis.adjusted();
    let (input, weighting, outcome) = (&adjusted.input, adjusted.weighting, adjusted.outcome(Quantity::Mean));
    let (observed, estimator, mut columns) = (input.observed(), input.method.estimator, of_sample(input.observed()));
    for (stage, side) in ["raw", "calibrated"].into_iter().zip(findings.analysis.assessed.both()) {
        let chances = &*side.propensity.arm;
        columns.extend(observed.arms.scored().map(|arm| added(&score_name(stage, chances, arm), chances.of(arm))));
    }
    columns.extend(input.propensity.seen.as_ref().map(|seen| added("chance_seen", seen.of(1))));
    columns.push(added("weight", &weighting.weights[..]));
    let mut own = (estimator.columns)(input, weighting, &outcome);
    if adjusted.route() == Route::Imbalance {
        own.extend(aipw::model_columns(&input.modelled.linear(&outcome)));
    }
    columns.extend(own.into_iter().map(|(name, values)| (name, values.into())));
    if !estimator.inverts_scores && !weighting.population.is_empty() {
        columns.push(added("population_share", &weighting.population[..]));
    }
    if observed.response.follow_up.is_some() && estimator.needs_outcome_models {
        columns.push(added("pseudo_outcome", outcome.values.to_vec()));
    }
    if adjusted.route() == Route::Stacked {
        let parts = (estimator.linearise)(input, weighting, &outcome);
        columns.extend(
            parts
                .iter()
                .enumerate()
                .map(|(arm, parts)| added(&format!("fit_influence_{arm}"), adjusted.indirect(&outcome, arm, parts))),
        );
    }
    columns.push(added("postcal_analysis", vec![f64::from(stamp(findings)); observed.row_count()]));
    columns
}

pub fn of_effects(studied: &Studied) -> Vec<Added<'_>> {
    let (calibrated, scores) = (&studied.analysis.calibrated, &studied.scores);
    let predictions = &calibrated.readings.predictions;
    let in_rows = |ascending: Vec<f64>| calibrated.ranking.restore(ascending);
    let effects = |calibrator| in_rows(calibrated.map(calibrator).apply(predictions));
    let groups = calibrated.subgroups.iter().zip(1..).flat_map(|(group, number)| vec![f64::from(number); group.n]);
    let (smooth, models) =
        (effects("smooth"), scores.adjusted(&studied.method).outcome(Quantity::Mean).into_owned().models);
    // Without evidence that effects differ, any curve is mostly noise, and heavy tails can make it wild.
    let (differ, average) = (calibrated.blp.finds_heterogeneity(), studied.analysis.average.estimate);
    let mut columns = vec![
        added("raw_effect", in_rows(predictions.clone())),
        added("calibrated_effect", if differ { smooth.clone() } else { vec![average; predictions.len()] }),
        added("subgroup", in_rows(groups.collect())),
        added("blp_effect", effects("blp")),
        added("isotonic_effect", effects("isotonic")),
        added("smooth_effect", smooth),
        added("pseudo_outcome", &scores.pseudo_outcomes[..]),
        added("postcal_score", scores.propensity.arm.of(1)),
    ];
    columns.extend(["postcal_mu0", "postcal_mu1"].into_iter().zip(models).map(|(name, values)| added(name, values)));
    columns.extend(scores.propensity.seen.as_ref().map(|seen| added("chance_seen", seen.of(1))));
    // The arm and the outcome are the user's own columns.
    columns.extend(of_sample(&studied.selection.observed).into_iter().skip(2));
    columns
}
