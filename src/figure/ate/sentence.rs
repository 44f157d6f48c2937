//! The result in plain words.

use super::methods::verdict_title;
use crate::diagnose::verdict::Verdict;
use crate::figure::format::{interval, number, percent_of_risk, with_error};
use crate::figure::sample::{for_whom, outcome_in_words};
use crate::infer::Effect;
use crate::study::ate::Findings;
use crate::study::results::ArmContrast;
use crate::weigh::Estimand;
use crate::words::joined;

pub fn headline(findings: &Findings) -> [String; 2] {
    let (Effect { estimate, se, ci }, observed) =
        (findings.reported.calibrated.assessment.effect(), &findings.analysis.selection.observed);
    let labels = &observed.arms.labels;
    let arms = if labels.len() > 2 { format!("{} against {}, ", labels[1], labels[0]) } else { String::new() };
    let measure = if observed.response.is_event() { "risk difference, " } else { "" };
    [with_error(estimate, se), format!("{arms}{measure}95% interval {}{}", interval(ci), for_whom(&findings.rows))]
}

pub fn sentence(findings: &Findings) -> String {
    let (selection, results) = (&findings.analysis.selection, &findings.reported.calibrated.assessment.results);
    if !results.first.effect.estimate.is_finite() {
        return "These scores give no estimate. The notices say why.".into();
    }
    let (arms, outcome) = (&selection.observed.arms, outcome_in_words(selection));
    let among = match findings.analysis.setup.pipeline.method.policy.estimand {
        Estimand::Ate => "on average".into(),
        Estimand::Att if arms.count() == 2 && arms.treated == 1 => "among the treated".into(),
        Estimand::Att => format!("among those who had {}", arms.labels[arms.treated]),
        Estimand::Ato => "among rows that could have gone either way".into(),
    };
    let change = |(at, ArmContrast { arm, contrast }): (usize, &ArmContrast)| {
        let Effect { estimate, se, ci } = contrast.effect;
        let (verb, size) = (if estimate < 0.0 { "lowers" } else { "raises" }, with_error(estimate.abs(), se));
        let doubt = if ci[0] <= 0.0 && 0.0 <= ci[1] { " (the interval includes no effect)" } else { "" };
        match at {
            0 => format!("{arm} rather than {} {verb} {outcome} by {size} {among}{doubt}", arms.labels[0]),
            _ => format!("{arm} {verb} it by {size}{doubt}"),
        }
    };
    let changes = joined(results.contrasts.iter().enumerate().map(change));
    let mut sentences =
        vec![format!("Having {} = {changes}, if no confounder is missing.", selection.labels.treatment)];
    if let Some(ratios) = results.first.ratios.filter(|_| arms.count() == 2) {
        let [reference, own] = [0, 1].map(|arm| percent_of_risk(results.arms[arm].mean));
        let ratio = ratios
            .risk_ratio
            .map(|ratio| format!(", a ratio of {} ({})", number(ratio.estimate), ratio.ci.map(number).join(" to ")));
        sentences.push(format!("The risks are {own} and {reference}{}.", ratio.unwrap_or_default()));
    }
    sentences.extend(selection.restriction());
    sentences.extend(findings.verdict.map(|verdict| match verdict {
        Verdict::Unchecked => {
            let [before, after] = findings.reported.both().map(|side| with_error(side.assessment.effect().estimate, results.first.effect.se));
            format!("Calibration moved the estimate from {before} to {after}. Add the covariates to check which scores balance them.")
        }
        _ => format!("{}.", verdict_title(Some(verdict))),
    }));
    sentences.join(" ")
}
