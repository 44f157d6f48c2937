//! Whether calibration helped, and whether another method would agree.

use crate::diagnose::verdict::{Change, Verdict};
use crate::figure::chart::Dot;
use crate::figure::format::{fixed, significant};
use crate::figure::reliability::{CALIBRATED, RAW};
use crate::figure::sample::{dodged, effect_dot, forest};
use crate::figure::{Body, Figure};
use crate::study::ate::{Compared, Comparisons, Findings};

pub fn verdict_title(verdict: Option<Verdict>) -> &'static str {
    match verdict {
        Some(Verdict::Helped) => "Calibration helped",
        Some(Verdict::NoDifference) => "Calibration made no difference",
        Some(Verdict::Hurt) => "Calibration hurt",
        Some(Verdict::Unchecked) => "Calibration cannot be checked",
        None => "The scores were not calibrated",
    }
}

pub fn verdict(findings: &Findings) -> Figure {
    let evidence = &findings.evidence;
    let row = |name: &str, change: Change, decimals| {
        let reading = match change.verdict {
            _ if change.calibrated.is_nan() || findings.verdict.is_none() => "–",
            Verdict::Helped => "better",
            Verdict::Hurt => "worse",
            _ => "within noise",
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
         sample size is what the smallest arm's weighted rows are worth.",
    )
}

fn dot(compared: &Compared, row: f64) -> Dot {
    let note = compared.max_smd.is_finite().then(|| format!("largest imbalance {}", significant(compared.max_smd, 2)));
    effect_dot(compared.effect, row).note(note.unwrap_or_default())
}

pub const AWAITED: [crate::figure::Name; 2] =
    [["calibrators", "Does the calibrator matter?"], ["estimators", "Does the estimator matter?"]];

pub fn comparisons(Comparisons { calibrators, estimators }: &Comparisons, axis: &str) -> [Figure; 2] {
    let dots: Vec<Dot> = calibrators.iter().enumerate().map(|(row, each)| dot(each, row as f64)).collect();
    let (raw, calibrated) = dots.split_at(dots.len().min(1));
    let names = calibrators.iter().map(|each| each.label.clone()).collect();
    let by_calibrator = forest(axis, names, vec![(RAW, raw.into()), (CALIBRATED, calibrated.into())]);
    let side = |side: usize| {
        estimators.iter().enumerate().map(|(row, each)| dot(each.both()[side], dodged(row, side, 2))).collect()
    };
    let by_estimator = forest(
        axis,
        estimators.iter().map(|each| each.raw.label.clone()).collect(),
        vec![(RAW, side(0)), (CALIBRATED, side(1))],
    );
    [
        Figure::named(AWAITED[0], by_calibrator)
            .caption("The same analysis with each calibrator. Report the one that you chose beforehand, not the one you like best."),
        Figure::named(AWAITED[1], by_estimator)
            .caption("The same scores with each estimator. If they disagree, the arms overlap poorly or a model is wrong."),
    ]
}
