//! The lab on the user's data.

use super::chart::{Axis, Dot, Ink, Layer, Mark, Panel};
use super::format::{count, fixed, interval, number, significant, with_error};
use super::reliability::{self, CALIBRATED, RAW};
use super::{Body, Figure, Place, Section, View};
use crate::diagnose::reliability::Reliability;
use crate::diagnose::verdict::{BALANCED_SMD, Change, Verdict};
use crate::diagnose::weights;
use crate::estimate::Estimand;
use crate::estimate::ratio::Ratio;
use crate::numeric::rank::Ranking;
use crate::numeric::summary::{quantile, sorted};
use crate::parameter::Settings;
use crate::study::assessment::Effect;
use crate::study::ate::{Analysis, Compared, Findings};
use crate::study::source::{OUTCOME, TREATMENT};

const MOST_COVARIATES: usize = 24;

pub fn view(findings: &Findings, settings: &Settings) -> View {
    let analysis = &findings.analysis;
    let Effect { estimate, se, ci } = findings.calibrated.assessment.effect;
    let headline = [with_error(estimate, se), format!("95% interval {}", interval(ci))];
    let [raw, calibrated] = [&findings.raw, &findings.calibrated].map(|side| &side.assessment.reliability);
    let diagram = reliability::panel(&reliability::series(None, raw, calibrated), None);
    let mut figures = vec![
        estimates(findings).place(Place::Top),
        verdict(findings).place(Place::Top),
        Figure::new("reliability", "Are the scores real probabilities?", diagram)
            .caption(reliability::CAPTION)
            .section(Section::Comparability),
    ];
    figures.extend(balance(analysis).map(|figure| figure.section(Section::Comparability)));
    figures.extend([
        overlap(analysis).section(Section::Comparability),
        weight_spread(analysis).section(Section::Comparability),
        calibrators(analysis).section(Section::Methods),
        estimators(analysis).section(Section::Methods),
        measures(findings),
    ]);
    View { headline: Some(headline), sentence: sentence(findings, settings), figures }
}

fn sentence(findings: &Findings, settings: &Settings) -> String {
    let Effect { estimate, se, ci } = findings.calibrated.assessment.effect;
    if !estimate.is_finite() {
        return "These scores give no estimate. The notices say why.".into();
    }
    let selection = &findings.analysis.selection;
    let among = match findings.analysis.pipeline.method.policy.estimand {
        Estimand::Ate => "on average",
        Estimand::Att => "among the treated",
        Estimand::Ato => "among rows that could have gone either way",
    };
    format!(
        "Having {} = {} rather than {} {} {}{} by {} {among}{}, if no confounder is missing. {}.",
        settings.text(&TREATMENT),
        selection.treated_label,
        selection.control_label,
        if estimate < 0.0 { "lowers" } else { "raises" },
        if findings.calibrated.ratios.is_some() { "the chance of " } else { "" },
        settings.text(&OUTCOME),
        with_error(estimate.abs(), se),
        if ci[0] <= 0.0 && 0.0 <= ci[1] { " (the interval includes no effect)" } else { "" },
        verdict_title(findings.verdict),
    )
}

fn verdict_title(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Helped => "Calibration helped",
        Verdict::NoDifference => "Calibration made no difference",
        Verdict::Hurt => "Calibration hurt",
    }
}

/// Effects with their intervals, on the named rows.
fn forest(names: Vec<&str>, series: Vec<((&str, Ink), Vec<Dot>)>) -> Panel {
    let dots = || series.iter().flat_map(|(_, dots)| dots);
    // One wild interval must not squeeze the others, so the axis follows those of ordinary length.
    let length = |dot: &Dot| dot.interval.map_or(f64::NAN, |[low, high]| high - low);
    let typical = quantile(&sorted(dots().map(length).filter(|length| length.is_finite()).collect()), 0.5);
    let x = Axis::around(
        "Estimated effect",
        dots().filter(|dot| length(dot) <= 5.0 * typical).flat_map(|dot| dot.interval).flatten(),
    );
    let is_single = series.iter().all(|(_, dots)| dots.len() == 1);
    let mut layers = vec![Layer::new("No effect", Ink::Guide, Mark::VerticalRule(0.0)).unlisted()];
    layers.extend(
        series
            .into_iter()
            .map(|((label, ink), dots)| Layer { in_legend: !is_single, ..Layer::new(label, ink, Mark::Dots(dots)) }),
    );
    Panel::new(x, Axis::bands("", names), layers)
}

fn effect_dot(effect: Effect, row: f64) -> Dot {
    Dot::at(effect.estimate, row).interval(effect.ci)
}

fn compared_dot(compared: &Compared, row: f64) -> Dot {
    let note = compared.max_smd.is_finite().then(|| format!("largest imbalance {}", significant(compared.max_smd, 2)));
    effect_dot(compared.effect, row).note(note.unwrap_or_default())
}

fn estimates(findings: &Findings) -> Figure {
    let rows = [
        (("Unadjusted", Ink::Guide), findings.analysis.crude),
        (RAW, findings.raw.assessment.effect),
        (CALIBRATED, findings.calibrated.assessment.effect),
    ];
    let dot = |row: usize, effect: Effect| effect_dot(effect, row as f64).label(with_error(effect.estimate, effect.se));
    let series = rows.iter().enumerate().map(|(row, &(name, effect))| (name, vec![dot(row, effect)]));
    let source =
        if findings.resamples > 0 { format!(" from {} resamples", count(findings.resamples)) } else { String::new() };
    Figure::new("estimates", "The estimate", forest(rows.iter().map(|((label, _), _)| *label).collect(), series.collect())).caption(format!(
        "From {} rows, {} of them treated. Bars are 95% intervals{source}. Unadjusted is the plain difference of the arms' means.",
        count(findings.rows.used),
        count(findings.rows.treated)
    ))
}

fn verdict(findings: &Findings) -> Figure {
    let evidence = &findings.evidence;
    let row = |name: &str, change: Change, decimals| {
        let reading = match change.verdict {
            _ if change.calibrated.is_nan() => "–",
            Verdict::Helped => "better",
            Verdict::NoDifference => "within noise",
            Verdict::Hurt => "worse",
        };
        [name.into(), fixed(change.raw, decimals), fixed(change.calibrated, decimals), reading.into()]
    };
    let [raw_ici, ici] = evidence.held_out_ici.map(|ici| fixed(ici, 4));
    let rows = [
        row("Largest imbalance", evidence.max_smd, 3),
        row("Held-out Brier score", evidence.held_out_brier, 4),
        ["Held-out ICI".into(), raw_ici, ici, String::new()],
        row("Effective sample size", evidence.effective_size, 0),
    ];
    Figure::new(
        "verdict",
        verdict_title(findings.verdict),
        Body::table(["Evidence", "Raw", "Calibrated", "Change"], rows),
    )
    .caption(
        "The first measure that changes by more than its noise decides, but an imbalance that rises and ends above \
         0.1 rules out \"helped\". Imbalance is the gap between the weighted arms on a covariate, in standard \
         deviations. Brier score and ICI measure the scores' error on rows that the calibrator did not see. Effective \
         sample size is what the smaller arm's weighted rows are worth.",
    )
}

fn balance(analysis: &Analysis) -> Option<Figure> {
    let balance = &analysis.sample.balance;
    let names: Vec<&str> = balance.names().collect();
    let unweighted = balance.differences(&vec![1.0; analysis.sample.observed.row_count()]);
    let [raw, calibrated] = analysis.assessed.each_ref().map(|side| &side.assessment.smds);
    let worst = |term: usize| unweighted[term].max(calibrated[term]);
    let ranking = Ranking::of(&Vec::from_iter((0..names.len()).map(|term| -worst(term))));
    let order: Vec<usize> = (0..names.len().min(MOST_COVARIATES)).map(|rank| ranking.row(rank)).collect();
    let mut layers = vec![Layer::new("Usual limit", Ink::Guide, Mark::VerticalRule(BALANCED_SMD)).unlisted()];
    for ((label, ink), smds) in [(("Unadjusted", Ink::Guide), &unweighted), (RAW, raw), (CALIBRATED, calibrated)] {
        let dots = order.iter().enumerate().map(|(row, &term)| Dot::at(smds[term], row as f64));
        layers.push(Layer::new(label, ink, Mark::Dots(dots.collect())));
    }
    let x = Axis::around(
        "Imbalance (SMD)",
        order.iter().flat_map(|&term| [worst(term), raw[term].min(2.0)]).chain([0.0, 0.1]),
    );
    let shown = if names.len() > order.len() {
        format!(" These are the {} worst of {}.", order.len(), count(names.len()))
    } else {
        String::new()
    };
    let panel = Panel::new(x, Axis::bands("", order.iter().map(|&term| names[term])), layers);
    let figure = Figure::new("balance", "Are the arms alike after weighting?", panel)
        .caption(format!("The gap between the arms on each covariate, in standard deviations. Under 0.1 is usually called balanced.{shown}"));
    (!names.is_empty()).then_some(figure)
}

fn overlap(analysis: &Analysis) -> Figure {
    let Reliability { histogram, bars, .. } = &analysis.assessed[1].assessment.reliability;
    let mut tallest = 0.0_f64;
    let layers = [(1, "Treated", Ink::Treated), (0, "Control", Ink::Control)].map(|(arm, label, ink)| {
        let counts = histogram.iter().map(|bar| bar[arm]);
        let total: f64 = counts.clone().sum();
        tallest = tallest.max(100.0 * counts.clone().fold(0.0, f64::max) / total);
        Layer::new(label, ink, reliability::score_bars(*bars, counts, total))
    });
    let panel = Panel::new(
        Axis::linear("Calibrated score", bars.span[0], bars.span[1]),
        Axis::around("% of the arm", [0.0, tallest]),
        layers.into(),
    );
    Figure::new("overlap", "Do the arms overlap?", panel).caption(
        "Where one arm has rows and the other has none, the effect rests on a few large weights or on a model's guess.",
    )
}

fn weight_spread(analysis: &Analysis) -> Figure {
    let bars = analysis.assessed.each_ref().map(|side| weights::histogram(&side.estimate.weighting.weights));
    let x = Axis::log_around("Weight", bars.iter().flatten().flat_map(|&[from, to, _]| [from, to]));
    let y = Axis::log_around("Rows", bars.iter().flatten().map(|bar| bar[2]).chain([1.0]));
    let layers = [RAW, CALIBRATED]
        .into_iter()
        .zip(bars)
        .map(|((label, ink), bars)| Layer::new(label, ink, Mark::Histogram(bars)));
    Figure::new("weights", "How uneven are the weights?", Panel::new(x, y, layers.collect()))
        .caption("A row of weight 10 stands for ten. A few very large weights make the estimate unsteady.")
}

fn calibrators(analysis: &Analysis) -> Figure {
    let dots: Vec<Dot> =
        analysis.calibrators.iter().enumerate().map(|(row, each)| compared_dot(each, row as f64)).collect();
    let (raw, calibrated) = dots.split_at(dots.len().min(1));
    let names = analysis.calibrators.iter().map(|each| each.label).collect();
    Figure::new(
        "calibrators",
        "Does the calibrator matter?",
        forest(names, vec![(RAW, raw.into()), (CALIBRATED, calibrated.into())]),
    )
    .caption(
        "The same analysis with each calibrator. Report the one that you chose beforehand, not the one you like best.",
    )
}

fn estimators(analysis: &Analysis) -> Figure {
    let dots = |side: usize| {
        let rows = analysis.estimators.iter().enumerate();
        rows.map(|(row, both)| compared_dot(&both[side], row as f64 + 0.3 * side as f64 - 0.15)).collect()
    };
    let names = analysis.estimators.iter().map(|both| both[0].label).collect();
    Figure::new("estimators", "Does the estimator matter?", forest(names, vec![(RAW, dots(0)), (CALIBRATED, dots(1))]))
        .caption("The same scores with each estimator. If they disagree, the arms overlap poorly or a model is wrong.")
}

fn measures(findings: &Findings) -> Figure {
    let reported = &findings.calibrated;
    let (Effect { estimate, se, ci }, means) = (reported.assessment.effect, reported.assessment.means);
    let (mean, difference) =
        if reported.ratios.is_some() { ("Risk", "Risk difference") } else { ("Mean outcome", "Difference") };
    let mut rows = vec![
        [format!("{mean} if treated"), with_error(means.treated, se), String::new()],
        [format!("{mean} if not"), with_error(means.control, se), String::new()],
        [difference.into(), with_error(estimate, se), interval(ci)],
    ];
    let ratio = |name: &str, ratio: Option<Ratio>| {
        ratio.map(|ratio| [name.into(), number(ratio.estimate), ratio.ci.map(number).join(" to ")])
    };
    rows.extend(
        reported
            .ratios
            .into_iter()
            .flat_map(|both| [ratio("Risk ratio", both.risk_ratio), ratio("Odds ratio", both.odds_ratio)])
            .flatten(),
    );
    rows.extend(reported.e_value.map(|e_value| {
        ["E-value".into(), number(e_value.estimate), format!("{} for its nearer end", number(e_value.interval))]
    }));
    Figure::new("measures", "How large, and how robust?", Body::table(["Measure", "Estimate", "95% interval"], rows)).caption(
        "To explain the effect away, a confounder that you did not measure would have to multiply the chances of both \
         treatment and outcome by at least the E-value. For a continuous outcome this is approximate.",
    )
}
