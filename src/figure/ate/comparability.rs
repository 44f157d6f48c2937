//! Whether the arms can be compared: balance, overlap, calibration and weights.

use super::effect::UNADJUSTED;
use crate::diagnose::distribution::cumulative;
use crate::diagnose::table_one::Line;
use crate::diagnose::verdict::BALANCED_SMD;
use crate::diagnose::weights;
use crate::figure::chart::{Axis, Dot, Ink, Layer, Mark, Panel};
use crate::figure::format::{count, fixed};
use crate::figure::reliability::{self, CALIBRATED, RAW};
use crate::figure::sample::dodged;
use crate::figure::{Body, Figure, Place, Table};
use crate::numeric::rank::Ranking;
use crate::parameter::Settings;
use crate::study::ate::Findings;
use crate::study::source::DISTRIBUTION;
use crate::table::fold;

const MOST_ROWS: usize = 24;
const PANEL_WIDTH: f64 = 260.0;

/// A panel for each arm that has a score of its own.
fn by_score(findings: &Findings, id: &str, title: &str, panel: impl Fn(usize, usize) -> Panel) -> Figure {
    let (arms, treatment) = (&findings.analysis.selection.observed.arms, &findings.analysis.selection.labels.treatment);
    if arms.count() == 2 {
        return Figure::new(id, title, panel(0, 1));
    }
    let panels = arms.all().map(|arm| panel(arm, arm).titled(format!("Chance of {treatment} = {}", arms.labels[arm])));
    Figure::new(id, title, Body::panels(panels, PANEL_WIDTH)).place(Place::Wide)
}

pub fn reliability(findings: &Findings) -> Figure {
    let panel = |score: usize, _| {
        let [raw, calibrated] = findings.reported.both().map(|side| &side.assessment.reliabilities[score]);
        let mut panel = reliability::panel(&reliability::series(None, raw, calibrated), None);
        if findings.analysis.selection.observed.arms.count() > 2 {
            panel.y.title = "Share in the arm".into();
        }
        panel
    };
    by_score(findings, "reliability", "Are the scores real probabilities?", panel).caption(reliability::CAPTION)
}

pub fn overlap(findings: &Findings) -> Figure {
    let arms = &findings.analysis.selection.observed.arms;
    let panel = |score: usize, arm: usize| {
        let (own, mut tallest) = (&findings.reported.calibrated.assessment.reliabilities[score], 0.0_f64);
        let sides = match arms.count() {
            2 if arms.treated == 1 => [("Treated", Ink::Treated), ("Control", Ink::Control)],
            2 => [(arms.labels[1].as_str(), Ink::Treated), (arms.labels[0].as_str(), Ink::Control)],
            _ => [(arms.labels[arm].as_str(), Ink::Nominal(arm)), ("Other arms", Ink::Guide)],
        };
        let layers = [1, 0].into_iter().zip(sides).map(|(side, (label, ink))| {
            let counts = own.histogram.iter().map(|bar| bar[side]);
            let total: f64 = counts.clone().sum();
            tallest = tallest.max(100.0 * counts.clone().fold(0.0, f64::max) / total);
            Layer::new(label, ink, reliability::score_bars(own.bars, counts, total))
        });
        let layers = layers.collect();
        Panel::new(
            Axis::linear("Calibrated score", own.bars.span[0], own.bars.span[1]),
            Axis::around("% of the arm", [0.0, tallest]),
            layers,
        )
    };
    by_score(findings, "overlap", "Do the arms overlap?", panel).caption(
        "Where one arm has rows and another has none, the effect rests on a few large weights or on a model's guess.",
    )
}

pub fn balance(findings: &Findings) -> Option<Figure> {
    let (names, unadjusted) =
        (Vec::from_iter(findings.analysis.prepared.balance.names()), findings.analysis.prepared.balance.unadjusted());
    let [raw, calibrated] = findings.reported.both().map(|side| &side.assessment.smds[..]);
    let worst = |term: usize| unadjusted[term].max(calibrated[term]);
    let ranking = Ranking::of(&Vec::from_iter((0..names.len()).map(|term| -worst(term))));
    let order: Vec<usize> = (0..names.len().min(MOST_ROWS)).map(|rank| ranking.row(rank)).collect();
    let series = [(UNADJUSTED, &unadjusted[..]), (RAW, raw), (CALIBRATED, calibrated)];
    let mut layers = vec![Layer::new("Usual limit", Ink::Guide, Mark::VerticalRule(BALANCED_SMD)).unlisted()];
    for ((label, ink), smds) in series {
        layers.push(Layer::new(
            label,
            ink,
            Mark::Dots(order.iter().enumerate().map(|(row, &term)| Dot::at(smds[term], row as f64)).collect()),
        ));
    }
    let x = Axis::around(
        "Imbalance (SMD)",
        order.iter().flat_map(|&term| [worst(term), raw[term].min(2.0)]).chain([0.0, 0.1]),
    );
    let shown = if names.len() > order.len() {
        format!(" These are the {} worst of {}; the figure's table has all.", order.len(), count(names.len()))
    } else {
        String::new()
    };
    let line = |term: usize| {
        [names[term].to_owned()].into_iter().chain(series.map(|(_, smds)| fixed(smds[term], 6))).collect()
    };
    let header = ["Covariate"].into_iter().chain(series.map(|((label, _), _)| label)).map(String::from).collect();
    let figure = Figure::new("balance", "Are the arms alike after weighting?", Panel::new(x, Axis::bands("", order.iter().map(|&term| names[term])), layers))
        .caption(format!("The gap between the arms on each covariate, in standard deviations. Under 0.1 is usually called balanced.{shown}"));
    (!names.is_empty())
        .then(|| Figure { values: Some(Table { header, rows: (0..names.len()).map(line).collect() }), ..figure })
}

pub fn distribution(findings: &Findings, settings: &Settings) -> Option<Figure> {
    let (selection, wanted) = (&findings.analysis.selection, fold(settings.text(&DISTRIBUTION)));
    let observed = &selection.observed;
    // Table 1 already says all that there is to say of a share.
    let rank =
        |line: &Line| (fold(&line.variable) == wanted, !line.is_binary, line.before.smd.abs().max(0.0).to_bits());
    let chosen = findings.table_one.iter().rev().max_by_key(|line| rank(line))?;
    let lines: Vec<&Line> =
        findings.table_one.iter().filter(|line| line.variable == chosen.variable).take(MOST_ROWS).collect();
    let layer = |arm: usize, mark| {
        Layer::new(format!("{} = {}", selection.labels.treatment, observed.arms.labels[arm]), Ink::Nominal(arm), mark)
    };
    let panel = |(stage, weights): (usize, &[f64])| {
        if chosen.is_binary {
            let share = |line: &Line, arm: usize| 100.0 * [&line.before, &line.after][stage].means[arm];
            let dots = |arm| {
                lines
                    .iter()
                    .enumerate()
                    .map(|(row, line)| Dot::at(share(line, arm), dodged(row, arm, observed.arms.count())))
                    .collect()
            };
            let all = lines
                .iter()
                .flat_map(|line| line.before.means.iter().chain(&line.after.means))
                .map(|share| 100.0 * share);
            let levels = Axis::bands("", lines.iter().map(|line| line.level.as_deref().unwrap_or("1")));
            return Some(Panel::new(
                Axis::around("% of the arm", all.chain([0.0])),
                levels,
                observed.arms.all().map(|arm| layer(arm, Mark::Dots(dots(arm)))).collect(),
            ));
        }
        let variable = observed.covariates.variables.iter().find(|variable| variable.name == chosen.variable)?;
        let curves = cumulative(&observed.covariates.measures_of(variable).next()?, &observed.arms, weights);
        let x = Axis::around(&chosen.label, curves[0].iter().map(|point| point[0]));
        let steps = |curve: &[[f64; 2]]| {
            curve
                .iter()
                .zip([[0.0; 2]].iter().chain(curve))
                .flat_map(|(&point, before)| [[point[0], before[1]], point])
                .collect()
        };
        let layers = curves.iter().enumerate().map(|(arm, curve)| layer(arm, Mark::Line(steps(curve)))).collect();
        Some(Panel::new(x, Axis::linear("Share at or below", 0.0, 1.0), layers))
    };
    let stages = [&observed.sampling.weights()[..], &findings.analysis.assessed.calibrated.weighting.weights]
        .into_iter()
        .enumerate();
    let panels = stages.filter_map(panel).zip(["Before weighting", "After"]).map(|(panel, title)| panel.titled(title));
    let figure = Figure::new("distribution", format!("{} in each arm", chosen.label), Body::panels(panels, 220.0));
    Some(figure.caption("Equal means are not enough: after weighting, the arms should agree over the whole range."))
}

pub fn weight_spread(findings: &Findings) -> Figure {
    let bars = findings.analysis.assessed.both().map(|side| weights::histogram(&side.weighting.weights));
    let x = Axis::log_around("Weight", bars.iter().flatten().flat_map(|&[from, to, _]| [from, to]));
    let y = Axis::log_around("Rows", bars.iter().flatten().map(|bar| bar[2]).chain([1.0]));
    let layers = [RAW, CALIBRATED]
        .into_iter()
        .zip(bars)
        .map(|((label, ink), bars)| Layer::new(label, ink, Mark::Histogram(bars)));
    Figure::new("weights", "How uneven are the weights?", Panel::new(x, y, layers.collect()))
        .caption("A row of weight 10 stands for ten. A few very large weights make the estimate unsteady.")
}
