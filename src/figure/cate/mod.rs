//! The lab on effect predictors.

mod gains;
mod observed;
mod sentence;
mod simulated;

use super::chart::{Axis, Dot, Ink, Layer, Mark, Point};
use super::format::{interval, with_error};
use super::{Place, View, sample};
use crate::calibrate::effect::Calibrator;
use crate::numeric::summary::quantile;
use crate::parameter::Settings;
use crate::study::cate::{Analysis, CLIP, Findings};
use observed::Plots;
pub use simulated::AWAITED;

const PREDICTION: &str = "Raw prediction";
const EFFECT: &str = "Treatment effect";

pub fn view(findings: &Findings, settings: &Settings) -> View {
    match findings {
        Findings::Simulated { shown, replicates } => {
            let usual = Axis::linear(PREDICTION, -0.05, 0.55);
            let plots = Plots {
                analysis: &shown.analysis,
                curves: simulated::curves(shown, settings.flag(&CLIP)),
                predictions: usual.holding(bulk(&shown.analysis)),
                calibrated: usual.holding(shown.analysis.smooth_bins.iter().map(|bin| bin.prediction)),
                effects: Axis::linear(EFFECT, -0.2, 0.55),
            };
            let mut figures = vec![
                simulated::against_covariate(shown, &plots.curves).place(Place::Top),
                simulated::against_truth(shown, &plots.curves),
                plots.maps(),
                simulated::oracle(shown),
                plots.subgroups(&shown.judged.subgroup_effects),
                plots.line(),
                plots.bins(),
            ];
            if replicates.replicates > replicates.failed {
                figures.extend([simulated::errors(replicates), simulated::rates(replicates)]);
            }
            View { headline: None, sentence: sentence::simulated(shown), figures }
        }
        Findings::Table(studied) => {
            let (analysis, selection) = (&studied.analysis, &studied.selection);
            let plots = fitted_to(analysis);
            let mut figures = vec![plots.maps().place(Place::Top), plots.subgroups(&[])];
            figures.extend(gains::who(analysis).into_iter().chain([gains::targeting(&analysis.targeting)]));
            figures.extend(studied.by.as_ref().map(|by| sample::by_group(by, selection)));
            figures.extend([plots.line(), plots.bins()].into_iter().chain(sample::flow(&studied.rows)));
            let (average, whom) = (analysis.average, sample::for_whom(&studied.rows));
            let headline = [
                with_error(average.estimate, average.se),
                format!("average effect, 95% interval {}{whom}", interval(average.ci)),
            ];
            let sentences = [Some(sentence::observed(analysis)), gains::sentence(analysis), selection.restriction()];
            View {
                headline: Some(headline),
                sentence: sentences.into_iter().flatten().collect::<Vec<_>>().join(" "),
                figures,
            }
        }
    }
}

/// It holds the truth, and holds still while the sliders stay near their defaults.
fn simulated_axis(title: &str) -> Axis {
    Axis::linear(title, -0.1, 0.5)
}

/// The range of all but the outlying predictions.
fn bulk(analysis: &Analysis) -> [f64; 2] {
    [0.005, 0.995].map(|share| quantile(&analysis.calibrated.readings.predictions, share))
}

/// Axes that no outlying prediction or end step can stretch.
fn fitted_to(analysis: &Analysis) -> Plots<'_> {
    let ends = bulk(analysis);
    let intervals =
        analysis.bins.iter().map(|bin| bin.ci).chain(analysis.calibrated.subgroups.iter().map(|group| group.ci));
    let effects = intervals.flatten().chain(analysis.calibrated.map("smooth").apply(&ends));
    let effects = Axis::around(EFFECT, effects);
    Plots {
        analysis,
        curves: observed::curves(analysis),
        predictions: Axis::around(PREDICTION, ends),
        calibrated: effects.clone(),
        effects,
    }
}

fn ink(calibrator: &Calibrator) -> Ink {
    match calibrator.name {
        "blp" => Ink::Linear,
        "isotonic" => Ink::Stepped,
        "smooth" => Ink::Calibrated,
        name => Ink::Nominal(name.len()),
    }
}

/// A line, with an arrow at each end that leaves the scale.
fn line(label: &str, ink: Ink, points: Vec<Point>, y: &Axis) -> Vec<Layer> {
    let ends = [points.first(), points.last()].into_iter().flatten();
    let beyond: Vec<Dot> = ends.filter(|end| !(y.from..=y.to).contains(&end[1])).map(|&[x, y]| Dot::at(x, y)).collect();
    let arrows = (!beyond.is_empty()).then(|| Layer::new(format!("{label}, off the scale"), ink, Mark::Dots(beyond)));
    [Layer::new(label, ink, Mark::Line(points))].into_iter().chain(arrows.map(Layer::unlisted)).collect()
}

fn diagonal(x: &Axis) -> Layer {
    Layer::new("Diagonal", Ink::Guide, Mark::Hairline(vec![[x.from; 2], [x.to; 2]])).unlisted()
}
