//! The lab on deformed scores.

use super::chart::{Axis, Dot, Layer, Mark, Panel};
use super::format::trimmed;
use super::reliability::{CALIBRATED, RAW};
use super::replicates::{self, Labelled};
use super::{Body, Figure, Place, View};
use crate::numeric::rank::Ranking;
use crate::parameter::Settings;
use crate::study::deformation::{ComparedEstimator, Findings, GAMMA, Group};
use crate::study::pipeline::CALIBRATOR;

pub fn view(findings: &Findings, settings: &Settings) -> View {
    let scores = match settings.number(&GAMMA) {
        ..0.995 => "Underconfident scores",
        1.005.. => "Overconfident scores",
        _ => "Undeformed scores",
    };
    let sentence = format!("{scores} {}", replicates::outcome_sentence(&findings.sample, &settings.label(&CALIBRATOR)));
    let mut figures = Vec::from(replicates::top(&findings.sample, [0.0, 8.0]));
    if findings.replicates > 0 {
        let groups: Vec<Labelled> = findings.groups.iter().map(labelled).collect();
        figures.extend(replicates::summaries(&groups, "γ", findings.replicates));
        if !findings.curves.is_empty() {
            let panels = groups.iter().map(|group| group.label.clone()).zip(&findings.curves);
            figures.insert(4, replicates::curves("Reliability at each γ", panels));
        }
        figures.extend((!findings.estimators.is_empty()).then(|| estimators(findings)));
    }
    View { headline: None, sentence, figures }
}

fn labelled(Group { gamma, outcomes }: &Group) -> Labelled<'_> {
    let family = if *gamma < 1.0 { "γ below 1: underconfident" } else { "γ from 1 up: overconfident" };
    Labelled { label: format!("γ = {}", trimmed(*gamma)), short_label: trimmed(*gamma), family, outcomes }
}

fn estimators(findings: &Findings) -> Figure {
    let gammas = findings.groups.iter().map(|group| group.gamma);
    let x = Axis::log_around("γ", gammas.clone());
    let y = Axis::log_around("Effect error", findings.estimators.iter().flat_map(|each| each.errors.concat()));
    let panel = |estimator: &ComparedEstimator| {
        let layers = [RAW, CALIBRATED].into_iter().enumerate().flat_map(|(side, (label, ink))| {
            let points: Vec<_> =
                gammas.clone().zip(&estimator.errors).map(|(gamma, errors)| [gamma, errors[side]]).collect();
            let ranking = Ranking::of(&Vec::from_iter(points.iter().map(|&[gamma, _]| gamma)));
            let points: Vec<_> = (0..points.len()).map(|rank| points[ranking.row(rank)]).collect();
            let dots = points.iter().map(|&[x, y]| Dot::at(x, y)).collect();
            [Layer::new(label, ink, Mark::Line(points)), Layer::new(label, ink, Mark::Dots(dots))]
        });
        Panel::new(x.clone(), y.clone(), layers.collect()).titled(&estimator.label)
    };
    Figure::new(
        "estimators",
        "Which estimators need calibration?",
        Body::panels(findings.estimators.iter().map(panel), 140.0),
    )
    .caption(
        "Mean error over up to 50 replicates. Weights divide by the scores, so their values matter. Matching and \
         quantile strata use little but their order, which calibration keeps, so their lines coincide. Matching 1:1 \
         uses no control twice, so it takes nearly all of them and adjusts for almost nothing.",
    )
    .place(Place::Wide)
}
