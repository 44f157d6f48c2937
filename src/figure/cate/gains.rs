//! Who gains: the subgroups in the table's own terms, and the worth of treating by prediction.

use crate::figure::chart::{Axis, Ink, Layer, Mark, Panel};
use crate::figure::format::{count, interval, with_error};
use crate::figure::{Body, Figure, Place};
use crate::infer::Effect;
use crate::infer::effects::targeting::{Targeted, Targeting};
use crate::study::cate::{Analysis, Described};

pub fn sentence(analysis: &Analysis) -> Option<String> {
    let top = analysis.subgroups.last().filter(|top| !top.traits.is_empty())?;
    Some(format!("The group with the highest effect has {}.", top.description.as_ref()?))
}

pub fn who(analysis: &Analysis) -> Option<Figure> {
    let line = |(at, Described { group, description, .. }): (usize, &Described)| {
        Some([
            format!("{}: {}", at + 1, description.as_ref()?),
            count(group.n),
            with_error(group.estimate, group.se),
            interval(group.ci),
        ])
    };
    let lines = analysis.subgroups.iter().enumerate().map(line).collect::<Option<Vec<_>>>()?;
    Some(Figure::new("who", "Who is in each subgroup?", Body::table(["Subgroup", "Rows", "Effect", "95% interval"], lines)).caption(
        "The covariates on which each subgroup differs most from the other rows. They describe it; they need not be what \
         changes the effect.",
    ))
}

pub fn targeting(Targeting { autoc, qini, curve }: &Targeting) -> Figure {
    let panel = |title: &str, y: &str, measure: fn(&Targeted) -> Effect, origin: &[[f64; 3]]| {
        let band: Vec<[f64; 3]> = origin
            .iter()
            .copied()
            .chain(curve.iter().map(|at| [100.0 * at.share, measure(at).ci[0], measure(at).ci[1]]))
            .collect();
        let line = origin
            .iter()
            .map(|_| [0.0; 2])
            .chain(curve.iter().map(|at| [100.0 * at.share, measure(at).estimate]))
            .collect();
        let y = Axis::around(y, band.iter().flat_map(|&[_, low, high]| [low, high]).chain([0.0]));
        let layers = [
            Layer::new("At random", Ink::Guide, Mark::Hairline(vec![[0.0, 0.0], [100.0, 0.0]])),
            Layer::new("95% band", Ink::Calibrated, Mark::Band(band)),
            Layer::new("By prediction", Ink::Calibrated, Mark::Line(line)),
        ];
        Panel::new(
            Axis::linear("% treated, highest predictions first", 0.0, 100.0),
            y,
            layers.map(Layer::unlisted).into(),
        )
        .titled(title)
    };
    let panels = [
        panel("Targeting curve", "Their effect less the average", |at| at.toc, &[]),
        panel("Qini curve", "Gain per row over treating at random", |at| at.qini, &[[0.0; 3]]),
    ];
    let area = |area: &Effect| format!("{} ({})", with_error(area.estimate, area.se), interval(area.ci));
    Figure::new("targeting", "Is it worth treating by prediction?", Body::panels(panels, 300.0)).place(Place::Wide).caption(format!(
        "Above 0, the rows with the highest predictions have larger effects than the average row. The areas under the curves \
         are {} and {}. Bands and brackets are 95% intervals.",
        area(autoc),
        area(qini)
    ))
}
