//! Why wrong scores give a wrong effect: the two arms along a confounder, with each row sized by its weight.

use super::chart::{Axis, Ink, Layer, Mark, Panel};
use super::format::fixed;
use super::reliability::{CALIBRATED, RAW};
use super::{Figure, Place};
use crate::study::population::{Population, WeightedArm};

/// In bands: how far an arm's lane lies from the middle, and how far its rows are scattered about the lane.
const LANE: f64 = 0.2;
const SCATTER: f64 = 0.2;
/// Multiples of it, less their whole parts, fill a lane evenly.
const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;

pub fn figure(population: &Population) -> Figure {
    let bands =
        [("Unweighted", &population.unweighted), (RAW.0, &population.raw), (CALIBRATED.0, &population.calibrated)];
    let (mut rows, mut gaps) = (Vec::new(), Vec::new());
    for (band, (_, weighted)) in bands.iter().enumerate() {
        let lanes = [
            ("Treated", Ink::Treated, &weighted.treated, band as f64 - LANE),
            ("Control", Ink::Control, &weighted.control, band as f64 + LANE),
        ];
        rows.extend(lanes.map(|(label, ink, arm, lane)| Layer::new(label, ink, bubbles(arm, lane))));
        let means = lanes.map(|(.., arm, lane)| [arm.mean, lane]);
        let gap = Mark::Gap(means, fixed(weighted.gap, 1));
        gaps.push(Layer::new("Means", Ink::Stepped, gap));
    }
    let drawn = [&population.unweighted.control, &population.unweighted.treated].map(|arm| &arm.rows);
    let x = Axis::linear(format!("Confounder {}", population.confounder), -8.0, 8.0)
        .holding(drawn.into_iter().flatten().map(|&[value, _]| value));
    let panel = Panel::new(x, Axis::bands("", bands.map(|(name, _)| name)), [rows, gaps].concat());
    Figure::new("mechanism", "Are the arms in line?", panel.tall())
        .caption(
            "Each disc is a row, sized by its weight; only a sample of them is drawn. The dark line joins the arms' \
             weighted means over all rows, and a step in it makes a weighted comparison unfair.",
        )
        .place(Place::Top)
}

fn bubbles(arm: &WeightedArm, lane: f64) -> Mark {
    let height = |row: usize| lane + SCATTER * ((row as f64 * GOLDEN_RATIO).fract() - 0.5);
    Mark::Bubbles(arm.rows.iter().enumerate().map(|(row, &[value, weight])| [value, height(row), weight]).collect())
}
