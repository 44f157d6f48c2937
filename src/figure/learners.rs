//! The lab on learned scores.

use super::chart::{Axis, Dot, Ink, Layer, Mark, Panel};
use super::format::{count, counted, fixed, percent, trimmed};
use super::reliability::{CALIBRATED, RAW};
use super::replicates::{self, Labelled};
use super::{Body, Figure, Name, View, in_sentence};
use crate::learn::{Setting, Trial};
use crate::parameter::Settings;
use crate::study::fitting::{LEARNER, LEARNERS};
use crate::study::learners::process::{CONFOUNDERS, is_simple};
use crate::study::learners::{Findings, Group};
use crate::study::outcomes::Outcomes;
use crate::study::pipeline::CALIBRATOR;
use crate::study::replicates::Shown;

/// A row whose weight is this share of the whole sample's size can move the estimate alone.
const HEAVY_SHARE: f64 = 0.05;

const CURVES: Name = ["curves", "Reliability of each learner"];
const BROKEN: Name = ["broken", "When a confounder is missing or noisy"];

pub fn awaited(settings: &Settings) -> Vec<Name> {
    replicates::SUMMARIES.into_iter().chain([CURVES]).chain(is_simple(settings).then_some(BROKEN)).collect()
}

pub fn view(findings: &Findings, settings: &Settings) -> View {
    let learner = learner_phrase(settings);
    let outcome = replicates::outcome_sentence(&findings.sample, &settings.label(&CALIBRATOR));
    let sentence = format!("Scores from {learner} {outcome}{}", weight_sentence(&findings.sample));
    let centre = findings.sample.true_effect.round();
    let [reliability, mut estimates] = replicates::top(&findings.sample, [centre - 2.0, centre + 2.0]);
    estimates.caption +=
        " A learner's weights can leave the arms unlike, and then the interval widens to allow for it.";
    let mut figures = vec![reliability, estimates];

    let groups: Vec<Labelled> =
        findings.groups.iter().filter(|group| group.outcomes.replicates > 0).map(labelled).collect();
    let panels = findings.groups.iter().filter_map(|group| Some((labelled(group).label, group.curves.as_ref()?)));
    figures.extend(replicates::summaries(&groups, "Learner", findings.replicates, replicates::curves(CURVES, panels)));
    figures.extend((!findings.tuning.is_empty()).then(|| tuning(&findings.tuning, &learner)));
    figures.extend((!findings.members.is_empty()).then(|| members(&findings.members)));
    if findings.broken.iter().flatten().all(|outcomes| outcomes.replicates > 0) {
        figures.push(broken(&findings.broken, &settings.label(&LEARNER)));
    }
    View { headline: None, sentence, figures }
}

fn learner_phrase(settings: &Settings) -> String {
    match settings.text(&LEARNER) {
        "forest" => "a random forest".into(),
        "lasso" => "the lasso".into(),
        "ridge" => "ridge regression".into(),
        "auto" => "the auto learner".into(),
        _ => in_sentence(&settings.label(&LEARNER)),
    }
}

fn weight_sentence(shown: &Shown) -> String {
    let rows: usize = shown.raw.reliabilities[0].bins.iter().map(|bin| bin.count).sum();
    match shown.raw.max_weight {
        f64::INFINITY => " One raw score gives its row an infinite weight.".into(),
        weight if weight > (HEAVY_SHARE * rows as f64).max(100.0) => {
            format!(" One raw score gives its row a weight of {}, in a sample of {}.", fixed(weight, 0), count(rows))
        }
        _ => String::new(),
    }
}

fn labelled(group: &Group) -> Labelled<'_> {
    let place = LEARNERS.iter().position(|(_, choice)| choice.name == group.learner).unwrap_or(0);
    Labelled {
        label: LEARNERS[place].1.label.into(),
        short_label: group.learner.clone(),
        family: "",
        outcomes: &group.outcomes,
    }
}

/// Loss against the penalty or the number of trees, with a line for each depth and a panel for each learning rate.
fn tuning(trials: &[Trial], learner: &str) -> Figure {
    let position = |setting: &Setting| setting.penalty.unwrap_or(setting.trees.unwrap_or(1) as f64);
    let title = if trials[0].setting.penalty.is_some() { "Penalty" } else { "Trees" };
    let x = Axis::log_around(title, trials.iter().map(|trial| position(&trial.setting)));
    let y = Axis::around("Brier score", trials.iter().map(|trial| trial.loss));
    let dot = |trial: &Trial| Dot::at(position(&trial.setting), trial.loss);
    let mut rates: Vec<Option<f64>> = Vec::new();
    for rate in trials.iter().map(|trial| trial.setting.learning_rate) {
        if !rates.contains(&rate) {
            rates.push(rate);
        }
    }
    let panel = |&rate: &Option<f64>| {
        let own: Vec<&Trial> = trials.iter().filter(|trial| trial.setting.learning_rate == rate).collect();
        let mut layers = Vec::new();
        for (index, line) in own.chunk_by(|left, right| left.setting.depth == right.setting.depth).enumerate() {
            let label = line[0].setting.depth.map_or("Held-out loss".into(), |depth| format!("Depth {depth}"));
            let dots: Vec<Dot> = line.iter().map(|trial| dot(trial)).collect();
            let mark =
                if dots.len() > 1 { Mark::Line(dots.iter().map(|dot| dot.at).collect()) } else { Mark::Dots(dots) };
            layers.push(Layer::new(label, Ink::Nominal(index), mark));
        }
        let chosen = own.iter().filter(|trial| trial.chosen > 0.0);
        let chosen = chosen.map(|trial| dot(trial).note(format!("chosen in {} of the folds", percent(trial.chosen))));
        layers.push(Layer::new("Chosen", Ink::Truth, Mark::Dots(chosen.collect())));
        let title = rate.filter(|_| rates.len() > 1).map_or(String::new(), |rate| format!("Rate {}", trimmed(rate)));
        Panel::new(x.clone(), y.clone(), layers).titled(title)
    };
    Figure::new("tuning", format!("Tuning {learner}"), Body::panels(rates.iter().map(panel), 160.0)).caption(
        "The Brier score is the mean squared gap between score and treatment, here on the inner folds of the first \
         sample. Each outer fold takes the setting with the least.",
    )
}

fn members(members: &[(String, f64)]) -> Figure {
    let rows = members.iter().map(|(name, weight)| [name.clone(), percent(*weight)]);
    Figure::new("members", "What the auto learner chose", Body::table(["Member", "Weight"], rows)).caption(
        "Its score is this average of its members, which had the least held-out Brier score in the first sample.",
    )
}

fn broken(learners: &[[Outcomes; CONFOUNDERS.len()]], shown_label: &str) -> Figure {
    let dots = |variants: &[Outcomes], side: usize| -> Vec<Dot> {
        let dot = |(row, outcomes): (usize, &Outcomes)| {
            let (means, height) = ([outcomes.raw, outcomes.calibrated][side], row as f64 + 0.3 * side as f64 - 0.15);
            Dot::at(means.bias, height).interval(means.bias_ci).note(counted(outcomes.replicates, "replicate"))
        };
        variants.iter().enumerate().map(dot).collect()
    };
    let sides: Vec<_> = learners.iter().map(|variants| [dots(variants, 0), dots(variants, 1)]).collect();
    let ends = sides.iter().flatten().flatten().flat_map(|dot| dot.interval.into_iter().flatten().chain([dot.at[0]]));
    let x = Axis::around("Bias", ends.chain([0.0]));
    let y = Axis::bands("Confounder X1", CONFOUNDERS.map(|(_, choice)| choice.label));
    let panel = |(sides, title): ([Vec<Dot>; 2], &str)| {
        let mut layers = vec![Layer::new("No bias", Ink::Truth, Mark::VerticalRule(0.0)).unlisted()];
        for ((label, ink), dots) in [RAW, CALIBRATED].into_iter().zip(sides) {
            layers.push(Layer::new(label, ink, Mark::Dots(dots)));
        }
        Panel::new(x.clone(), y.clone(), layers).titled(title)
    };
    let panels = sides.into_iter().zip(["Logistic regression", shown_label]).map(panel);
    Figure::named(BROKEN, Body::panels(panels, 180.0)).caption(
        "The mean error and its 95% interval when X1 is left out, or measured as X1 + N(0, 1) or X1 + N(2, 1). \
         Calibration cannot restore what the learner never saw. A shift alone changes nothing. Logistic regression \
         suits this process, so its bias is the confounder's alone.",
    )
}
