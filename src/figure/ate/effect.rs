//! The estimate, and its other measures.

use crate::figure::chart::Ink;
use crate::figure::format::{count, interval, number, with_error};
use crate::figure::reliability::{CALIBRATED, RAW};
use crate::figure::sample::{dodged, effect_dot, effect_title, forest};
use crate::figure::{Body, Figure};
use crate::infer::{Effect, Ratio};
use crate::study::ate::Findings;
use crate::study::results::Contrast;

pub const UNADJUSTED: (&str, Ink) = ("Unadjusted", Ink::Guide);

pub fn estimates(findings: &Findings) -> Figure {
    let (selection, results) = (&findings.analysis.selection, findings.reported.map(|side| &side.assessment.results));
    let labelled = |effect: Effect, row: f64| effect_dot(effect, row).label(with_error(effect.estimate, effect.se));
    let source =
        if findings.resamples > 0 { format!(" from {} resamples", count(findings.resamples)) } else { String::new() };
    let (used, arms) = (count(findings.rows.used), &selection.observed.arms);
    let (panel, caption) = if arms.count() == 2 {
        let rows = [
            (UNADJUSTED, findings.analysis.crude),
            (RAW, results.raw.first.effect),
            (CALIBRATED, results.calibrated.first.effect),
        ];
        let series = rows.iter().enumerate().map(|(row, &(name, effect))| (name, vec![labelled(effect, row as f64)]));
        let caption = format!(
            "From {used} rows, {} of them treated. Bars are 95% intervals{source}. Unadjusted compares the arms as they are.",
            count(findings.rows.treated)
        );
        (
            forest(
                effect_title(selection),
                rows.iter().map(|((label, _), _)| (*label).into()).collect(),
                series.collect(),
            ),
            caption,
        )
    } else {
        let side = |(side, name): (usize, _)| {
            let contrasts = results.both()[side].contrasts.iter().enumerate();
            let dot = |effect, row| if side == 0 { effect_dot(effect, row) } else { labelled(effect, row) };
            (name, contrasts.map(|(row, each)| dot(each.contrast.effect, dodged(row, side, 2))).collect())
        };
        let title = format!("{} against {}", effect_title(selection), arms.labels[0]);
        let caption = format!("From {used} rows. Bars are 95% intervals{source}, each for its own contrast.");
        (
            forest(&title, arms.labels[1..].to_vec(), [RAW, CALIBRATED].into_iter().enumerate().map(side).collect()),
            caption,
        )
    };
    Figure::new("estimates", "The estimate", panel).caption(caption)
}

pub fn measures(findings: &Findings) -> Figure {
    let (reported, selection) = (&findings.reported.calibrated, &findings.analysis.selection);
    let (results, is_event) = (&reported.assessment.results, selection.observed.response.is_event());
    let line = |name: String, Effect { estimate, se, ci }| [name, with_error(estimate, se), interval(ci)];
    let mean = |own: &crate::study::results::ArmMean| {
        let name =
            format!("{} if {} = {}", if is_event { "Risk" } else { "Mean" }, selection.labels.treatment, own.arm);
        line(name, Effect { estimate: own.mean, se: own.se, ci: own.ci })
    };
    let mut rows: Vec<[String; 3]> = results.arms.iter().rev().map(mean).collect();
    for each in &results.contrasts {
        let named = |measure: &str| {
            if results.contrasts.len() > 1 { format!("{measure}, {}", each.arm) } else { measure.into() }
        };
        let ratio = |measure, ratio: Option<Ratio>| {
            ratio.map(|ratio| [named(measure), number(ratio.estimate), ratio.ci.map(number).join(" to ")])
        };
        let Contrast { effect, ratios, over_time } = each.contrast;
        rows.push(line(named(if is_event { "Risk difference" } else { "Difference" }), effect));
        rows.extend(ratio("Risk ratio", ratios.and_then(|own| own.risk_ratio)));
        match over_time {
            Some(own) => rows.extend(
                [line(named("Event-free time gained"), own.restricted_mean)]
                    .into_iter()
                    .chain(ratio("Hazard ratio", own.hazard_ratio)),
            ),
            None => rows.extend(ratio("Odds ratio", ratios.and_then(|own| own.odds_ratio))),
        }
    }
    let of_first = if results.contrasts.len() > 1 { format!(", {}", results.contrasts[0].arm) } else { String::new() };
    rows.extend(reported.e_value.map(|own| {
        [format!("E-value{of_first}"), number(own.estimate), format!("{} for its nearer end", number(own.interval))]
    }));
    let times = findings.horizon.map(|horizon| {
        format!(
            "Risks and event-free time are up to {}, and the hazard ratio is over all of follow-up. ",
            crate::table::format_number(horizon)
        )
    });
    Figure::new("measures", "How large, and how robust?", Body::table(["Measure", "Estimate", "95% interval"], rows)).caption(format!(
        "{}To explain the effect away, a confounder that you did not measure would have to multiply the chances of both \
         treatment and outcome by at least the E-value.{}",
        times.unwrap_or_default(),
        if is_event { "" } else { " For an amount this is approximate." }
    ))
}
