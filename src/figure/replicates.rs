//! Figures that the simulations of propensity scores share.

use super::chart::{Axis, Dot, Ink, Layer, Mark, Panel, Point};
use super::format::{counted, fixed, interval, number, percent};
use super::reliability::{self, CALIBRATED, RAW, TRUE};
use super::{Body, Figure, Name, Place};
use crate::numeric::summary::{quantile, sorted};
use crate::study::outcomes::{Means, Outcomes, Percentiles, Spreads};
use crate::study::replicates::{Curves, Shown};

const ICI: &str = "Calibration error (ICI)";
const ERROR: &str = "Effect error";
const IMBALANCE: &str = "Largest imbalance (SMD)";
/// How many times its usual length the axis of the estimates may grow, on either side.
const MOST_STRETCH: f64 = 8.0;
/// The most arrows that can be told apart in one panel.
const MOST_ARROWS: usize = 6;

pub const SUMMARIES: [Name; 5] = [
    ["arrows", "Calibration error and effect error"],
    ["balance", "Imbalance and effect error"],
    ["distributions", "The spread over replicates"],
    ["errors", "Mean errors"],
    ["slopes", "How effect error moves with ICI"],
];

/// A group of replicates: one γ or one learner.
pub struct Labelled<'a> {
    pub label: String,
    /// For an axis that names what the groups are.
    pub short_label: String,
    /// One of at most two, which get a panel each where there are many groups.
    pub family: &'static str,
    pub outcomes: &'a Outcomes,
}

/// The reliability diagram and the estimates of the one sample. `effects` is the least range of the estimates' axis.
pub fn top(shown: &Shown, effects: [f64; 2]) -> [Figure; 2] {
    let ideal = shown.ideal.as_ref();
    let series = reliability::series(
        ideal.map(|ideal| &ideal.reliabilities[0]),
        &shown.raw.reliabilities[0],
        &shown.calibrated.reliabilities[0],
    );
    let diagram =
        Figure::new("reliability", "Are the scores real probabilities?", reliability::panel(&series, Some(12.0)))
            .caption(reliability::CAPTION);

    let rows: Vec<_> = ideal
        .map(|ideal| (TRUE, ideal))
        .into_iter()
        .chain([(RAW, &shown.raw), (CALIBRATED, &shown.calibrated)])
        .collect();
    let mut layers = vec![Layer::new("True effect", Ink::Truth, Mark::VerticalRule(shown.true_effect))];
    for (row, &((label, ink), assessment)) in rows.iter().enumerate() {
        let effect = assessment.effect();
        let dot = Dot::at(effect.estimate, row as f64).interval(effect.ci).label(number(effect.estimate));
        layers.push(Layer::new(label, ink, Mark::Dots(vec![dot])).unlisted());
    }
    let names = Axis::bands("Scores used", rows.iter().map(|((label, _), _)| *label));
    // A wild estimate goes off the scale before it squeezes the others into a point.
    let reach = MOST_STRETCH * (effects[1] - effects[0]);
    let ends = rows.iter().flat_map(|(_, assessment)| assessment.effect().ci).filter(|end| end.is_finite());
    let x = Axis::linear("Estimated effect", effects[0], effects[1])
        .holding(ends.map(|end| end.clamp(effects[0] - reach, effects[1] + reach)));
    let estimates = Panel::new(x, names, layers);
    let estimates = Figure::new("estimates", "What effect do they give?", estimates.tall())
        .caption("The estimate from each set of scores in this one sample, with its 95% interval.");
    [diagram, estimates].map(|figure| figure.place(Place::Top))
}

/// "put the effect at 2.8; the truth is 5. After Platt scaling it is 4.9."
pub fn outcome_sentence(shown: &Shown, calibrator: &str) -> String {
    let [raw, calibrated] = [&shown.raw, &shown.calibrated].map(|side| side.effect().estimate);
    let before =
        if raw.is_finite() { format!("put the effect at {}", legible(raw, 1)) } else { "give no estimate".into() };
    let truth = fixed(shown.true_effect, 1);
    let after =
        if calibrated.is_finite() { format!("it is {}", legible(calibrated, 1)) } else { "there is none".into() };
    let after = match super::in_sentence(calibrator) {
        name if name == "no calibration" => String::new(),
        name => format!(" After {name} {after}."),
    };
    format!("{before}; the truth is {}.{after}", truth.trim_end_matches(".0"))
}

/// With these decimals, unless huge weights have made them pointless.
fn legible(value: f64, decimals: usize) -> String {
    if value.abs() < 1000.0 { fixed(value, decimals) } else { number(value) }
}

/// `None` until there are panels.
pub fn curves<'a>(name: Name, panels: impl Iterator<Item = (String, &'a Curves)>) -> Option<Figure> {
    let panels = Vec::from_iter(panels.map(|(title, curves)| {
        reliability::panel(&reliability::series(curves.ideal.as_ref(), &curves.raw, &curves.calibrated), Some(20.0))
            .titled(title)
    }));
    let caption = format!("The first replicate. {}", reliability::CAPTION);
    (!panels.is_empty()).then(|| Figure::named(name, Body::panels(panels, 140.0)).caption(caption).place(Place::Wide))
}

/// The figures that summarise the groups, with `curves` among them. `what` names the groups, as in "γ" or "Learner".
pub fn summaries(groups: &[Labelled], what: &str, replicates: usize, curves: Option<Figure>) -> Vec<Figure> {
    if replicates == 0 || groups.is_empty() {
        return curves.into_iter().collect();
    }
    let means =
        format!("Means of {}; each arrow leads from raw scores to calibrated ones.", counted(replicates, "replicate"));
    let (first, others) =
        groups.iter().partition(|group| groups.len() <= MOST_ARROWS || group.family == groups[0].family);
    let families: Vec<Vec<&Labelled>> =
        [first, others].into_iter().filter(|family: &Vec<_>| !family.is_empty()).collect();
    let place = if families.len() > 1 { Place::Wide } else { Place::Half };
    let [by_ici, by_balance, spread, mean_errors, slope] = SUMMARIES;
    let mut figures = vec![
        Figure::named(by_ici, arrows(&families, ICI, |means| means.ici))
            .caption(format!(
                "{means} ICI is the average distance of the reliability curve from the diagonal; effect error is the \
                 distance of the estimate from the truth."
            ))
            .place(place),
        Figure::named(by_balance, arrows(&families, IMBALANCE, |means| means.max_smd))
            .caption(format!(
                "{means} SMD is the gap between the weighted arms on a covariate, in standard deviations."
            ))
            .place(place),
        Figure::named(spread, distributions(groups, what))
            .caption("Boxes hold the middle half of the replicates, and whiskers the middle 90%.")
            .place(Place::Wide),
        Figure::named(mean_errors, errors(groups, what)).caption(format!(
            "The mean absolute error of the effect, and the mean ICI, with raw and with calibrated scores.{}",
            wild_sentence(groups)
        )),
        Figure::named(slope, slopes(groups, what)).caption(
            "The change in effect error over the change in ICI, which is positive when both fall, and also when both \
             rise. It is unstable where ICI barely changes, so read the median beside the last column.",
        ),
    ];
    figures.splice(2..2, curves);
    figures
}

/// Why a mean error is absurd, if one is.
fn wild_sentence(groups: &[Labelled]) -> String {
    let wild = groups.iter().filter(|group| group.outcomes.raw.is_wild || group.outcomes.calibrated.is_wild);
    let names = Vec::from_iter(wild.map(|group| group.label.as_str())).join(", ");
    let why = "some scores are almost 0 or 1 for a row in the other arm. Dividing by one gives that row a vast weight, \
               which swamps the estimate and the mean.";
    if names.is_empty() { names } else { format!(" The huge error is real ({names}): {why}") }
}

/// Values far above the rest go off the scale, so that one group's huge weights do not flatten the others.
fn log_axis(title: &str, values: impl Iterator<Item = f64>) -> Axis {
    let values = sorted(values.filter(|value| value.is_finite()).collect());
    let limit = 200.0 * quantile(&values, 0.75);
    Axis::log_around(title, values.into_iter().filter(|&value| value <= limit))
}

fn arrows(families: &[Vec<&Labelled>], title: &str, measure: fn(&Means) -> f64) -> Body {
    let ends = |group: &Labelled| {
        [group.outcomes.raw, group.outcomes.calibrated].map(|means| [measure(&means), means.mean_abs_error])
    };
    let values = |axis: usize| families.iter().flatten().copied().flat_map(ends).map(move |point| point[axis]);
    let (x, y) = (log_axis(title, values(0)), log_axis(ERROR, values(1)));
    let panel = |groups: &Vec<&Labelled>| {
        let arrow = |[from, to]: [Point; 2]| Layer::new("Calibration", Ink::Guide, Mark::Arrow(from, to)).unlisted();
        let dot = |group: &Labelled, side: usize| Dot { at: ends(group)[side], ..Dot::default() }.note(&group.label);
        let raw = groups
            .iter()
            .map(|group| dot(group, 0).label(if families.len() > 1 { &group.short_label } else { &group.label }));
        let dots = [
            Layer::new(RAW.0, RAW.1, Mark::Dots(raw.collect())),
            Layer::new(CALIBRATED.0, CALIBRATED.1, Mark::Dots(groups.iter().map(|group| dot(group, 1)).collect())),
        ];
        Panel::new(x.clone(), y.clone(), groups.iter().copied().map(ends).map(arrow).chain(dots).collect())
            .titled(if families.len() > 1 { groups[0].family } else { "" })
    };
    Body::panels(families.iter().map(panel), 300.0)
}

fn distributions(groups: &[Labelled], what: &str) -> Body {
    let panel = |title: &str, measure: fn(&Spreads) -> Percentiles| {
        let boxes = [0, 1].map(|side| {
            let boxed = |(at, Labelled { outcomes, .. }): (usize, &Labelled)| {
                (at as f64 + 0.38 * side as f64 - 0.19, measure(&[outcomes.raw, outcomes.calibrated][side].spreads))
            };
            groups.iter().enumerate().map(boxed).collect::<Vec<_>>()
        });
        let y = log_axis(title, boxes.iter().flatten().flat_map(|(_, percentiles)| *percentiles));
        let layers = [RAW, CALIBRATED]
            .into_iter()
            .zip(boxes)
            .map(|((label, ink), boxes)| Layer::new(label, ink, Mark::Boxes(boxes)));
        Panel::new(Axis::bands(what, groups.iter().map(|group| &group.short_label)), y, layers.collect())
    };
    Body::panels([panel(ICI, |m| m.ici), panel(ERROR, |m| m.abs_error), panel(IMBALANCE, |m| m.max_smd)], 330.0)
}

fn errors(groups: &[Labelled], what: &str) -> Body {
    let row = |Labelled { short_label, outcomes: Outcomes { raw, calibrated, .. }, .. }: &Labelled| {
        [
            short_label.clone(),
            legible(raw.mean_abs_error, 3),
            legible(calibrated.mean_abs_error, 3),
            fixed(raw.ici, 4),
            fixed(calibrated.ici, 4),
        ]
    };
    Body::table([what, "Raw error", "Calibrated error", "Raw ICI", "Calibrated ICI"], groups.iter().map(row))
}

fn slopes(groups: &[Labelled], what: &str) -> Body {
    let row = |Labelled { short_label, outcomes: Outcomes { slope, .. }, .. }: &Labelled| {
        [
            short_label.clone(),
            number(slope.mean),
            number(slope.median),
            interval(slope.quartiles),
            percent(slope.both_fell),
        ]
    };
    Body::table([what, "Mean", "Median", "Quartiles", "Both fell"], groups.iter().map(row))
}
