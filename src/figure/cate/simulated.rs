//! Figures that show the truth.

use super::observed::{self, Curve};
use super::{EFFECT, diagonal, ink, line, simulated_axis};
use crate::calibrate::effect::blp::BLP;
use crate::calibrate::effect::{CALIBRATORS, Readings};
use crate::figure::chart::{Axis, Ink, Layer, Mark, Panel, Point};
use crate::figure::format::{counted, fixed, significant};
use crate::figure::reliability::{RAW, TRUE};
use crate::figure::{Body, Figure, Name, Place};
use crate::numeric::rank::Ranking;
use crate::numeric::summary::extent;
use crate::sample::Sampling;
use crate::study::cate::{Replicates, Shown};

const ERRORS: Name = ["errors", "Error over replicates"];
const MEANS: Name = ["means", "Means of the replicates"];
pub const AWAITED: [Name; 2] = [ERRORS, MEANS];

const MOST_SPECKS: usize = 2000;
/// Curves are worked out over this many intervals. Every `STRIDE`th point is drawn, and those beside a jump.
const INTERVALS: usize = 800;
const STRIDE: usize = 16;
const JUMP: f64 = 0.003;
const CLIPPED: &str = "Isotonic, clipped by the truth";

pub fn curves(shown: &Shown, clips: bool) -> Vec<Curve> {
    let mut curves = observed::curves(&shown.analysis);
    for curve in curves.iter_mut().filter(|curve| clips && curve.ink == Ink::Stepped) {
        (curve.label, curve.map) = (CLIPPED, curve.map.bounded(extent(&shown.sample.simulated.truth.effects)));
    }
    curves
}

/// The rows are in random order, so the first are a fair sample.
fn some_rows(values: &[f64]) -> &[f64] {
    &values[..values.len().min(MOST_SPECKS)]
}

fn specks(x: &[f64], y: &[f64]) -> Mark {
    Mark::Specks(some_rows(x).iter().zip(y).map(|(&x, &y)| [x, y]).collect())
}

fn covariate_panel(shown: &Shown, curves: &[Curve], mut layers: Vec<Layer>) -> Panel {
    let grid: Vec<f64> = (0..=INTERVALS).map(|k| 2.0 * k as f64 / INTERVALS as f64 - 1.0).collect();
    let raw = shown.predictor.curve(&grid);
    let y = simulated_axis(EFFECT).holding([raw[0], raw[INTERVALS]]);
    let mut draw = |(label, ink): (&str, Ink), values: &[f64]| {
        let jumps = |k: usize| (values[k + 1] - values[k]).abs() > JUMP;
        let kept = (0..=INTERVALS).filter(|&k| k % STRIDE == 0 || jumps(k - 1) || jumps(k));
        layers.extend(line(label, ink, kept.map(|k| [grid[k], values[k]]).collect(), &y));
    };
    draw(TRUE, &shown.shape.effects(&grid));
    draw(RAW, &raw);
    curves.iter().for_each(|curve| draw((curve.label, curve.ink), &curve.map.apply(&raw)));
    Panel::new(Axis::linear("Covariate W", -1.0, 1.0), y, layers)
}

pub fn against_covariate(shown: &Shown, curves: &[Curve]) -> Figure {
    let is_noisy = shown.predictor.noise > 0.0;
    let rows = is_noisy.then(|| Layer::new(RAW.0, RAW.1, specks(shown.sample.covariate(), &shown.predictions)));
    let panel = covariate_panel(shown, curves, rows.map(Layer::unlisted).into_iter().collect());
    Figure::new("effects", "Who gains how much?", panel).caption(
        "The true effect, its raw prediction, and three calibrations fitted without the truth: BLP (the best line), \
         isotonic (rising steps) and smooth (a rising curve). With noise, each line is the median row's.",
    )
}

pub fn oracle(shown: &Shown) -> Figure {
    let curves = [
        Curve { label: BLP.label, ink: ink(&BLP), map: shown.analysis.calibrated.map(BLP.name).clone() },
        Curve { label: "Oracle BLP", ink: Ink::Nominal(0), map: shown.oracle.clone() },
    ];
    Figure::new("oracle", "The best that a line can do", covariate_panel(shown, &curves, Vec::new())).caption(
        "The oracle BLP shifts and stretches the prediction to fit the true effects. The BLP tends to it as the \
         sample grows, and the gap that remains is one that no line can close.",
    )
}

pub fn against_truth(shown: &Shown, curves: &[Curve]) -> Figure {
    let (raw, truth) = (some_rows(&shown.predictions), some_rows(&shown.sample.simulated.truth.effects));
    let (x, ranking) = (Axis::linear("True effect", -0.05, 0.35), Ranking::of(raw));
    let y = simulated_axis("Predicted effect").holding(shown.predictor.curve(&[-1.0, 1.0]));
    let rows = Readings::new(raw, truth, &Sampling::independent(raw.len()), &ranking);
    let panel = |(label, ink): (&str, Ink), rows: Readings| {
        let fit: Vec<Point> =
            (BLP.fit)(&rows).corners.iter().map(|&[prediction, effect]| [effect, prediction]).collect();
        let layers = vec![
            diagonal(&x),
            Layer::new(label, ink, specks(&rows.effects, &rows.predictions)).unlisted(),
            Layer::new("Best line from prediction to truth", Ink::Truth, Mark::Hairline(fit)),
        ];
        Panel::new(x.clone(), y.clone(), layers).titled(label)
    };
    let after = curves.iter().map(|curve| panel((curve.label, curve.ink), rows.mapped(&curve.map)));
    let panels = [panel(RAW, rows.clone())].into_iter().chain(after);
    Figure::new("calibration", "Predictions against the truth, before and after", Body::panels(panels, 160.0))
        .caption(format!(
            "A point for each of {}; a perfect prediction lies on the grey diagonal. BLP brings the best line towards \
             it, but cannot straighten the cloud.",
            counted(raw.len(), "row")
        ))
        .place(Place::Wide)
}

pub fn errors(replicates: &Replicates) -> Figure {
    let calibrators = CALIBRATORS.iter().map(|calibrator| (calibrator.label, ink(calibrator)));
    let methods: Vec<_> = [RAW].into_iter().chain(calibrators).collect();
    let layer = |(at, (&(label, ink), &percentiles)): (usize, (&(&str, Ink), &[f64; 5]))| {
        Layer::new(label, ink, Mark::Boxes(vec![(at as f64, percentiles)])).unlisted()
    };
    let layers = methods.iter().zip(&replicates.errors).enumerate().map(layer).collect();
    let x = Axis::bands("", methods.iter().map(|&(label, _)| label));
    Figure::named(ERRORS, Panel::new(x, Axis::log("Mean squared error", 5e-5, 0.2), layers)).caption(
        "The squared distance from the true effect. Boxes hold the middle half of the replicates, and whiskers \
             the middle 90%.",
    )
}

pub fn rates(replicates: &Replicates) -> Figure {
    let labels = [RAW.0].into_iter().chain(CALIBRATORS.iter().map(|calibrator| calibrator.label)).chain([CLIPPED]);
    let error = |(label, &(_, error))| [format!("Squared error: {label}"), significant(error, 2)];
    let (rates, percent) = (&replicates.over_replicates, |share: f64| format!("{}%", fixed(100.0 * share, 1)));
    let rows = labels.zip(&replicates.mse.0).map(error).chain([
        ["Isotonic steps".into(), fixed(rates.mean_steps, 1)],
        ["Subgroups".into(), fixed(rates.mean_subgroups, 1)],
        ["Runs with one subgroup".into(), percent(rates.one_subgroup)],
        ["Intervals that hold the truth".into(), percent(rates.coverage)],
    ]);
    let title = format!("Means of {}", counted(replicates.replicates - replicates.failed, "replicate"));
    Figure::new(MEANS[0], title, Body::table(["Measure", "Mean"], rows))
        .caption("Each replicate is a fresh sample with the same settings.")
}
