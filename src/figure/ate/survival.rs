//! Adjusted survival curves.

use crate::figure::Figure;
use crate::figure::chart::{Axis, Ink, Layer, Mark, Panel};
use crate::study::ate::{CurvePoint, Findings};

pub fn curves(findings: &Findings) -> Option<Figure> {
    let (adjusted, labels) = (findings.analysis.adjusted(), &findings.analysis.selection.labels);
    let (survival, curves) = (adjusted.input.modelled.survival.as_ref()?, &findings.reported.calibrated.curves);
    let name = |arm: &str| format!("{} = {arm}", labels.treatment);
    let start = CurvePoint { time: 0.0, survival: 1.0, ci: [1.0; 2], at_risk: 0 };
    let (mut bands, mut lines) = (Vec::new(), Vec::new());
    for (arm, curve) in curves.iter().enumerate() {
        let mut points = vec![start];
        for &point in &curve.points {
            points.extend(survival.is_exact.then(|| CurvePoint { time: point.time, ..points[points.len() - 1] }));
            points.push(point);
        }
        let band = points.iter().map(|point| [point.time, point.ci[0], point.ci[1]]).collect();
        bands.push(
            Layer::new(format!("{}, 95% band", name(&curve.arm)), Ink::Nominal(arm), Mark::Band(band)).unlisted(),
        );
        lines.push(Layer::new(
            name(&curve.arm),
            Ink::Nominal(arm),
            Mark::Line(points.iter().map(|point| [point.time, point.survival]).collect()),
        ));
    }
    let x = Axis::linear(labels.time.clone().unwrap_or_default(), 0.0, survival.horizon());
    let lowest = curves.iter().flat_map(|curve| &curve.points).map(|point| point.ci[0]).fold(1.0, f64::min);
    let y = Axis { to: 1.0, ..Axis::around(format!("Share free of {}", labels.outcome), [lowest, 1.0]) };
    let times = x.round_values();
    let counts = adjusted.at_risk(&times).into_iter().zip(curves).enumerate().map(|(arm, (counts, curve))| {
        (
            curve.arm.clone(),
            Ink::Nominal(arm),
            times.iter().zip(counts).map(|(&time, count)| [time, count as f64]).collect(),
        )
    });
    let panel = Panel::new(x.clone(), Axis { from: y.from.max(0.0), ..y }, [bands, lines].concat())
        .with_counts("Rows at risk", counts);
    let method =
        if adjusted.input.method.estimator.needs_outcome_models { "Doubly robust" } else { "Weighted Kaplan-Meier" };
    let caption = format!(
        "{method} curves, as if the same rows had been in each arm, with pointwise 95% bands. The rows at risk are not weighted."
    );
    Some(Figure::new("survival", "Adjusted survival", panel).caption(caption))
}
