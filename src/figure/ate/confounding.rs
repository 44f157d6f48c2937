//! The confounders that would remove the effect, beside the measured covariates.

use crate::diagnose::confounding::{Benchmark, benchmarks};
use crate::figure::Figure;
use crate::figure::chart::{Axis, Dot, Ink, Layer, Mark, Panel};
use crate::figure::format::significant;
use crate::numeric::rank::sort_by_number;
use crate::study::ate::Findings;

/// Each costs two fits, so only the least balanced covariates are tried.
const TRIED: usize = 8;
const SHOWN: usize = 3;
const CURVE_POINTS: u32 = 60;

fn strongest(findings: &Findings) -> Vec<Benchmark> {
    let gap = |name: &str| {
        let lines = findings.table_one.iter().filter(|line| line.variable == name);
        lines.map(|line| line.before.smd.abs()).fold(0.0, f64::max)
    };
    let mut variables = Vec::from_iter(&findings.analysis.selection.observed.covariates.variables);
    sort_by_number(&mut variables, |variable| -gap(&variable.name));
    variables.truncate(TRIED);
    let mut found = benchmarks(&findings.analysis.adjusted(), &variables);
    sort_by_number(&mut found, |each| -each.of_outcome * each.of_weights);
    found.truncate(SHOWN);
    found
}

pub fn figure(findings: &Findings) -> Option<Figure> {
    let (bounds, measured) = (findings.bounds.filter(|bounds| bounds.robustness < 1.0)?, strongest(findings));
    let reach = |share: fn(&Benchmark) -> f64| {
        let most = measured.iter().map(share).fold(0.0, f64::max);
        (100.0 * (2.5 * bounds.robustness).max(1.25 * most)).clamp(0.1, 100.0)
    };
    let [width, height] = [reach(|each| each.of_weights), reach(|each| each.of_outcome)];
    // The confounders that could bias the estimate as much as one that explains this share of both.
    let curve = |share: f64| {
        let product = share * share / (1.0 - share);
        let start = product / (product + height / 100.0);
        let at =
            |step: u32| start + (width / 100.0 - start) * libm::pow(f64::from(step) / f64::from(CURVE_POINTS), 3.0);
        Mark::Line((0..=CURVE_POINTS).map(at).map(|d| [100.0 * d, 100.0 * product * (1.0 - d) / d]).collect())
    };
    let curves = [
        ("Removes the effect", Ink::Calibrated, bounds.robustness),
        ("Brings its interval to 0", Ink::Linear, bounds.robustness_of_interval),
    ];
    let drawn = curves.into_iter().filter(|(.., share)| *share > 1e-9);
    let mut layers = Vec::from_iter(drawn.map(|(label, ink, share)| Layer::new(label, ink, curve(share))));
    let dot = |each: &Benchmark| Dot::at(100.0 * each.of_weights, 100.0 * each.of_outcome).label(&each.label);
    layers.push(Layer::new("As strong as", Ink::Guide, Mark::Dots(measured.iter().map(dot).collect())));
    let panel = Panel::new(
        Axis::linear("% of the weights' variance explained", 0.0, width),
        Axis::linear("% of the outcome's explained", 0.0, height),
        layers,
    );
    Some(Figure::new("confounding", "What if a confounder is missing?", panel).caption(format!(
        "To remove the effect, it would have to lie on or above the curve: for example, to explain {}% of the variance that \
         the covariates leave in both the outcome and the weights. The points show the strongest measured covariates, by \
         linear and logistic models.",
        significant(100.0 * bounds.robustness, 2)
    )))
}
