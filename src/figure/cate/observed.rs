//! Figures that need no truth.

use super::{diagonal, ink, line};
use crate::calibrate::effect::{CALIBRATORS, Map};
use crate::diagnose::effect::Bin;
use crate::figure::chart::{Axis, Dot, Ink, Layer, Mark, Panel, Point};
use crate::figure::format::{counted, interval, number, p_value, significant};
use crate::figure::reliability::RAW;
use crate::figure::{Body, Figure, Place};
use crate::infer::effects::subgroups::Subgroup;
use crate::study::cate::Analysis;

/// A line with more corners is thinned, since no screen could tell them apart.
const MOST_CORNERS: usize = 1000;

/// A calibrator's map, as it is drawn.
pub struct Curve {
    pub label: &'static str,
    pub ink: Ink,
    pub map: Map,
}

pub fn curves(analysis: &Analysis) -> Vec<Curve> {
    let curves = CALIBRATORS.iter().zip(&analysis.calibrated.maps);
    curves.map(|(calibrator, map)| Curve { label: calibrator.label, ink: ink(calibrator), map: map.clone() }).collect()
}

pub struct Plots<'a> {
    pub analysis: &'a Analysis,
    pub curves: Vec<Curve>,
    pub predictions: Axis,
    pub effects: Axis,
    /// For the predictions after calibration.
    pub calibrated: Axis,
}

impl Plots<'_> {
    fn panel(&self, layers: Vec<Layer>) -> Panel {
        Panel::new(self.predictions.clone(), self.effects.clone(), layers)
    }

    /// The part of a map that is on the axis and has rows. That of a constant prediction spans the axis, to be seen.
    fn corners(&self, map: &Map) -> Vec<Point> {
        let (readings, Axis { from, to, .. }) = (&self.analysis.calibrated.readings, &self.predictions);
        let ends = if readings.is_constant() { [*from, *to] } else { readings.ends() };
        let ends =
            if ends[0] < *to && *from < ends[1] { ends.map(|end| end.clamp(*from, *to)) } else { return Vec::new() };
        let thinned = map.corners.iter().step_by(map.corners.len().div_ceil(MOST_CORNERS));
        let inner = thinned.filter(|corner| ends[0] < corner[0] && corner[0] <= ends[1]);
        let values = map.apply(&ends);
        let mut corners: Vec<Point> =
            [[ends[0], values[0]]].into_iter().chain(inner.copied()).chain([[ends[1], values[1]]]).collect();
        corners.dedup();
        corners
    }

    pub fn maps(&self) -> Figure {
        let mut layers =
            vec![diagonal(&self.predictions), bin_dots("Tenths of the rows", Ink::Raw, &self.analysis.bins)];
        layers.extend(
            self.curves.iter().flat_map(|curve| line(curve.label, curve.ink, self.corners(&curve.map), &self.effects)),
        );
        Figure::new("maps", "What each calibrator does to a prediction", self.panel(layers)).caption(
            "Calibrated against raw prediction; on the grey diagonal nothing changes. BLP, the best linear predictor, \
             only shifts and stretches. Isotonic makes rising steps, and smooth a rising curve. The squares are the \
             effects estimated in each tenth of the rows, with 95% intervals.",
        )
    }

    /// `true_effects` is empty where they are unknown.
    pub fn subgroups(&self, true_effects: &[f64]) -> Figure {
        let Analysis { isotonic, calibrated, .. } = self.analysis;
        let subgroups = &calibrated.subgroups;
        // Of the part on the axis, and always within the subgroup's own range.
        let middle = |group: &Subgroup| {
            let [from, to] = [self.predictions.from, self.predictions.to].map(|end| end.max(group.from).min(group.to));
            from.midpoint(to)
        };
        let band = |group: &Subgroup| {
            let edges = [group.from, group.to].map(|x| [x, group.ci[0], group.ci[1]]);
            Layer::new("Subgroup's range", Ink::Calibrated, Mark::Band(edges.into())).unlisted()
        };
        let dot = |group: &Subgroup| {
            let note =
                format!("{}, predictions {} to {}", counted(group.n, "row"), number(group.from), number(group.to));
            Dot::at(middle(group), group.estimate).interval(group.ci).note(note)
        };
        let mut layers: Vec<Layer> = subgroups.iter().map(band).collect();
        layers.push(Layer::new(
            "Isotonic steps",
            Ink::Stepped,
            Mark::Hairline(self.corners(calibrated.map("isotonic"))),
        ));
        let truth = |(group, &effect): (&Subgroup, &f64)| {
            Layer::new("True effect", Ink::Truth, Mark::Line(vec![[group.from, effect], [group.to, effect]]))
        };
        layers.extend(subgroups.iter().zip(true_effects).map(truth));
        layers.push(Layer::new("Subgroup", Ink::Calibrated, Mark::Dots(subgroups.iter().map(dot).collect())));
        let title = format!("{}, {}", counted(isotonic.steps.len(), "step"), counted(subgroups.len(), "subgroup"));
        Figure::new("subgroups", title, self.panel(layers)).caption(
            "Even pure noise makes steps. So a random half of the rows proposes cuts, and a cut stays only if the \
             other half confirms it. That half also gives each subgroup's effect and 95% interval.",
        )
    }

    pub fn bins(&self) -> Figure {
        let y = Axis { title: "Estimated effect".into(), ..self.effects.clone() };
        let panel = |(label, ink): (&str, Ink), bins: &[Bin], x: &Axis| {
            let x = Axis { title: "Predicted effect".into(), ..x.clone() };
            let layers = vec![diagonal(&x), bin_dots(label, ink, bins).unlisted()];
            Panel::new(x, y.clone(), layers).titled(label)
        };
        let panels = [
            panel(RAW, &self.analysis.bins, &self.predictions),
            panel(("Smooth", Ink::Calibrated), &self.analysis.smooth_bins, &self.calibrated),
        ];
        Figure::new("bins", "Calibration, checked without the truth", Body::panels(panels, 300.0))
            .caption(
                "A pseudo-outcome is a noisy but unbiased reading of one row's effect. Each point is its mean in a \
                 tenth of the rows, with a 95% interval; calibrated predictions lie on the diagonal. The smooth \
                 calibrator was fitted to these same rows, which flatters it.",
            )
            .place(Place::Wide)
    }

    pub fn line(&self) -> Figure {
        let Analysis { blp, calibration_error, .. } = self.analysis;
        let [slope, p] = [blp.slope, blp.p_value].map(|value| value.unwrap_or(f64::NAN));
        let tests = [
            ["BLP intercept".into(), number(blp.intercept)],
            ["BLP slope".into(), number(slope)],
            ["Its 95% interval".into(), interval(blp.slope_ci.unwrap_or([f64::NAN; 2]))],
            ["p-value for a slope above 0".into(), p_value(p)],
        ];
        let labels = [RAW.0].into_iter().chain(CALIBRATORS.iter().map(|calibrator| calibrator.label));
        let error = |(label, &(_, error))| [format!("Calibration error: {label}"), significant(error, 2)];
        let rows = tests.into_iter().chain(labels.zip(&calibration_error.0).map(error));
        Figure::new("tests", "Do the predictions hold up?", Body::table(["Measure", "Value"], rows)).caption(
            "Calibrated predictions have intercept 0 and slope 1. Calibration error estimates the mean squared gap \
             between a prediction and the effect that goes with it; noise can make it negative. For this, each \
             calibrator is fitted to half of the rows and judged on the rest.",
        )
    }
}

fn bin_dots(label: &str, ink: Ink, bins: &[Bin]) -> Layer {
    let dot = |bin: &Bin| Dot::at(bin.prediction, bin.estimate).interval(bin.ci).note(counted(bin.n, "row"));
    Layer::new(label, ink, Mark::Dots(bins.iter().map(dot).collect()))
}
