//! The lab on deformed scores.

use super::chart::{Axis, Dot, Layer, Mark, Panel};
use super::format::trimmed;
use super::reliability::{CALIBRATED, RAW};
use super::replicates::{self, Labelled};
use super::{Body, Figure, Name, Place, View, mechanism};
use crate::numeric::rank::Ranking;
use crate::parameter::Settings;
use crate::study::deformation::{ComparedEstimator, Findings, GAMMA, Group, NOISE, SHIFT};
use crate::study::pipeline::CALIBRATOR;

const CURVES: Name = ["curves", "Reliability at each γ"];
const ESTIMATORS: Name = ["estimators", "Which estimators need calibration?"];

pub fn awaited() -> Vec<Name> {
    [&replicates::SUMMARIES[..], &[CURVES, ESTIMATORS]].concat()
}

pub fn view(findings: &Findings, settings: &Settings) -> View {
    let outcome = replicates::outcome_sentence(&findings.sample, &settings.label(&CALIBRATOR));
    let sentence = format!("{} scores {outcome}", faults(settings));
    let [reliability, estimates] = replicates::top(&findings.sample, [0.0, 8.0]);
    let mut figures = vec![reliability, mechanism::figure(&findings.population), estimates];
    let groups: Vec<Labelled> = findings.groups.iter().map(labelled).collect();
    let panels = groups.iter().map(|group| group.label.clone()).zip(&findings.curves);
    figures.extend(replicates::summaries(&groups, "γ", findings.replicates, replicates::curves(CURVES, panels)));
    figures.extend((!findings.estimators.is_empty()).then(|| estimators(findings)));
    View { headline: None, sentence, figures }
}

/// What is wrong with the scores, as in "Overconfident, noisy".
fn faults(settings: &Settings) -> String {
    let [gamma, shift, noise] = [GAMMA, SHIFT, NOISE].map(|parameter| settings.number(&parameter));
    let faults = [
        (gamma < 0.995, "underconfident"),
        (gamma >= 1.005, "overconfident"),
        (shift != 0.0, "shifted"),
        (noise > 0.0, "noisy"),
    ];
    let words = Vec::from_iter(faults.into_iter().filter_map(|(holds, word)| holds.then_some(word))).join(", ");
    if words.is_empty() { "Undeformed".into() } else { words[..1].to_uppercase() + &words[1..] }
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
    Figure::named(ESTIMATORS, Body::panels(findings.estimators.iter().map(panel), 140.0))
        .caption(
            "Mean error over up to 50 replicates. Weights divide by the scores, so their values matter. Matching and \
         quantile strata use little but their order, which calibration keeps, so their lines coincide. Matching 1:1 \
         uses no control twice, so it takes nearly all of them and adjusts for almost nothing.",
        )
        .place(Place::Wide)
}
