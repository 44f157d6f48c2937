//! The result in plain words.

use crate::figure::format::{counted, fixed, number, p_value, significant};
use crate::study::cate::{Analysis, Finding, Shown};

pub fn simulated(shown: &Shown) -> String {
    let [raw, blp, isotonic, smooth] =
        ["raw", "blp", "isotonic", "smooth"].map(|method| fixed(shown.judged.mse.of(method).sqrt(), 3));
    format!(
        "Raw predictions typically miss the true effect by {raw}; calibrated ones by {blp} (BLP), {isotonic} (isotonic) \
         or {smooth} (smooth). {}",
        groups(&shown.analysis, shown.judged.false_cuts > 0) + &false_cuts(shown)
    )
}

/// What only a simulation can know: that the check has let a cut through by chance.
fn false_cuts(shown: &Shown) -> String {
    let effects = &shown.judged.subgroup_effects;
    match shown.judged.false_cuts {
        0 => String::new(),
        cuts if cuts + 1 == effects.len() => {
            " They are false: the true effect does not rise between them, and this sample passed the check by chance."
                .into()
        }
        cuts => format!(" The true effect does not rise at {cuts} of the cuts, which passed the check by chance."),
    }
}

pub fn observed(analysis: &Analysis) -> String {
    match (analysis.finding, analysis.blp.slope, analysis.blp.p_value) {
        (Finding::Heterogeneity, Some(slope), Some(p)) => format!(
            "Effects rise with the prediction, by {} for each unit of it (p-value {}). {}",
            significant(slope, 2),
            p_value(p),
            groups(analysis, false)
        ),
        _ => groups(analysis, false),
    }
}

fn groups(analysis: &Analysis, are_false: bool) -> String {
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
            "Of {steps}, {} subgroups {}, with effects from {} to {}.",
            analysis.subgroups.len(),
            if are_false { "were found" } else { "hold up" },
            significant(first.group.estimate, 2),
            significant(last.group.estimate, 2)
        ),
        _ => format!(
            "No cut between the {steps} holds up on fresh rows, so there is one group, with effect {}.",
            number(analysis.average.estimate)
        ),
    }
}
