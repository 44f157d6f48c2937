//! The result in plain words.

use crate::figure::format::{counted, fixed, number, p_value, significant};
use crate::study::cate::{Analysis, Finding, Shown};

pub fn simulated(shown: &Shown) -> String {
    let [raw, blp, isotonic, smooth] =
        ["raw", "blp", "isotonic", "smooth"].map(|method| fixed(shown.judged.mse.of(method).sqrt(), 3));
    format!(
        "Raw predictions typically miss the true effect by {raw}; calibrated ones by {blp} (BLP), {isotonic} (isotonic) \
         or {smooth} (smooth). {}",
        groups(&shown.analysis)
    )
}

pub fn observed(analysis: &Analysis) -> String {
    match (analysis.finding, analysis.blp.slope, analysis.blp.p_value) {
        (Finding::Heterogeneity, Some(slope), Some(p)) => format!(
            "Effects rise with the prediction, by {} for each unit of it (p-value {}). {}",
            significant(slope, 2),
            p_value(p),
            groups(analysis)
        ),
        _ => groups(analysis),
    }
}

fn groups(analysis: &Analysis) -> String {
    let steps = counted(analysis.isotonic.steps.len(), "isotonic step");
    match (analysis.finding, &analysis.subgroups[..]) {
        (Finding::Constant, _) => "A constant prediction tells no rows apart, so there is one group.".into(),
        (Finding::Backwards, _) => "The predictions run backwards: higher ones go with lower effects.".into(),
        (Finding::Nothing, _) => {
            format!(
                "A straight-line test finds no rise in effect with the prediction, so there is one group (and {steps})."
            )
        }
        (_, [first, .., last]) => format!(
            "Of {steps}, {} subgroups hold up, with effects from {} to {}.",
            analysis.subgroups.len(),
            significant(first.group.estimate, 2),
            significant(last.group.estimate, 2)
        ),
        _ => format!(
            "No cut between the {steps} holds up on fresh rows, so there is one group, with effect {}.",
            number(analysis.average.estimate)
        ),
    }
}
