//! What both studies of a table show: the flow of rows, the effect by group, and whom an effect is for.

use super::chart::{Axis, Dot, Ink, Layer, Mark, Panel};
use super::format::{count, counted, interval, p_value, significant, with_error};
use super::{Body, Figure, Section};
use crate::infer::Effect;
use crate::numeric::summary::{quantile, sorted};
use crate::sample::Selection;
use crate::study::groups::{ByGroup, Group};
use crate::study::source::Rows;
use crate::table::format_number;

/// An interval this many times the median length does not set the axis.
const WILD: f64 = 5.0;

/// Effects with their intervals, on the named rows.
pub fn forest(title: &str, names: Vec<String>, series: Vec<((&str, Ink), Vec<Dot>)>) -> Panel {
    let dots = || series.iter().flat_map(|(_, dots)| dots);
    let length = |dot: &Dot| dot.interval.map_or(f64::NAN, |[low, high]| high - low);
    let typical = quantile(&sorted(dots().map(length).filter(|length| length.is_finite()).collect()), 0.5);
    let x =
        Axis::around(title, dots().filter(|dot| length(dot) <= WILD * typical).flat_map(|dot| dot.interval).flatten());
    let is_keyed = series.len() > 1 && series.iter().any(|(_, dots)| dots.len() > 1);
    let mut layers = vec![Layer::new("No effect", Ink::Guide, Mark::VerticalRule(0.0)).unlisted()];
    layers.extend(
        series
            .into_iter()
            .map(|((label, ink), dots)| Layer { in_legend: is_keyed, ..Layer::new(label, ink, Mark::Dots(dots)) }),
    );
    Panel::new(x, Axis::bands("", names), layers)
}

pub fn effect_dot(effect: Effect, row: f64) -> Dot {
    Dot::at(effect.estimate, row).interval(effect.ci)
}

/// Where one of `count` series stands in its row.
pub fn dodged(row: usize, series: usize, count: usize) -> f64 {
    row as f64 + (series as f64 - (count - 1) as f64 / 2.0) * 0.6 / count as f64
}

pub fn effect_title(selection: &Selection) -> &'static str {
    if selection.observed.response.is_event() { "Risk difference" } else { "Estimated effect" }
}

/// What the treatment raises or lowers.
pub fn outcome_in_words(Selection { observed, labels, .. }: &Selection) -> String {
    match (&observed.response.follow_up, &labels.time) {
        (Some(follow_up), Some(time)) => {
            format!("the risk of {} by {time} = {}", labels.outcome, format_number(follow_up.horizon))
        }
        _ if observed.response.is_event() => format!("the chance of {}", labels.outcome),
        _ => labels.outcome.clone(),
    }
}

/// Ends a headline, where some kinds of row had no counterpart.
pub fn for_whom(rows: &Rows) -> String {
    let kinds: Vec<&str> = rows.restricted.iter().map(|region| region.conditions.as_str()).collect();
    if kinds.is_empty() {
        String::new()
    } else {
        format!(", for {}, leaving out {}", counted(rows.used, "row"), kinds.join(" or "))
    }
}

/// `None` where every row was analysed and has an outcome.
pub fn flow(rows: &Rows) -> Option<Figure> {
    let mut lines = vec![["Read".into(), String::new(), count(rows.read)]];
    let mut left = rows.read;
    for step in &rows.excluded {
        left -= step.rows;
        lines.push([format!("Rows {}", step.reason), count(step.rows), count(left)]);
    }
    lines.push(["Analysed".into(), String::new(), count(rows.used)]);
    lines.extend(
        (rows.lost > 0).then(|| ["Of those, with an outcome".into(), String::new(), count(rows.used - rows.lost)]),
    );
    let figure =
        Figure::new("flow", "From rows read to rows analysed", Body::table(["Step", "Left out", "Rows"], lines));
    (rows.used < rows.read || rows.lost > 0).then(|| figure.section(Section::Comparability))
}

pub fn by_group(by: &ByGroup, selection: &Selection) -> Figure {
    let labels = &selection.observed.arms.labels;
    let names: Vec<String> = labels[1..].iter().map(|arm| format!("{arm} against {}", labels[0])).collect();
    let series = |(arm, name): (usize, &'_ String)| {
        let dot = |(row, group): (usize, &Group)| {
            let effect = group.contrasts[arm].contrast.effect;
            let dot = effect_dot(effect, dodged(row, arm, names.len()))
                .note(format!("largest imbalance {}", significant(group.max_smd, 2)));
            if names.len() == 1 {
                dot.label(format!("{} ({})", with_error(effect.estimate, effect.se), interval(effect.ci)))
            } else {
                dot
            }
        };
        let ink = if names.len() == 1 { Ink::Calibrated } else { Ink::Nominal(arm + 1) };
        (name.clone(), ink, by.groups.iter().enumerate().map(dot).collect::<Vec<_>>())
    };
    let series: Vec<_> = names.iter().enumerate().map(series).collect();
    let rows = by.groups.iter().map(|group| format!("{} (n = {})", group.level, count(group.n))).collect();
    let panel = forest(
        effect_title(selection),
        rows,
        series.iter().map(|(name, ink, dots)| ((name.as_str(), *ink), dots.clone())).collect(),
    );
    Figure::new("by", format!("The effect by {}", by.column), panel).caption(format!(
        "Bars are 95% intervals. The test that the effects are equal has the p-value {}. Judge by that, and not by which \
         intervals leave out 0.",
        p_value(by.test.p_value)
    ))
}
