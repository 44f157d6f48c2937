//! The lab on the user's data.

mod comparability;
mod confounding;
mod effect;
mod methods;
mod sentence;
mod survival;
mod table_one;

pub use methods::AWAITED;

use super::{Place, Section, View, sample};
use crate::parameter::Settings;
use crate::study::ate::Findings;

pub fn view(findings: &Findings, settings: &Settings) -> View {
    let (selection, is_event) =
        (&findings.analysis.selection, findings.analysis.selection.observed.response.is_event());
    // Beside the estimate stands what a reader asks for next: the risks, or else whether calibration helped.
    let (lead, others) = match (survival::curves(findings), is_event || selection.observed.arms.count() > 2) {
        (Some(curves), _) => {
            ([curves, effect::measures(findings)], vec![effect::estimates(findings), methods::verdict(findings)])
        }
        (None, true) => ([effect::estimates(findings), effect::measures(findings)], vec![methods::verdict(findings)]),
        (None, false) => ([effect::estimates(findings), methods::verdict(findings)], vec![effect::measures(findings)]),
    };
    let mut figures = Vec::from(lead.map(|figure| figure.place(Place::Top)));
    figures.extend(findings.by.as_ref().map(|by| sample::by_group(by, selection)).into_iter().chain(others));
    figures.extend(confounding::figure(findings));
    let comparability = [
        table_one::table_one(findings),
        comparability::balance(findings),
        comparability::distribution(findings, settings),
        Some(comparability::overlap(findings)),
        Some(comparability::reliability(findings)),
        Some(comparability::weight_spread(findings)),
        sample::flow(&findings.rows),
    ];
    figures.extend(comparability.into_iter().flatten().map(|figure| figure.section(Section::Comparability)));
    let axis = match &selection.observed.arms.labels[..] {
        [reference, first, _, ..] => format!("{first} against {reference}"),
        _ => sample::effect_title(selection).into(),
    };
    let comparisons = findings.comparisons.iter().flat_map(|each| methods::comparisons(each, &axis));
    figures.extend(comparisons.map(|figure| figure.section(Section::Methods)));
    View { headline: Some(sentence::headline(findings)), sentence: sentence::sentence(findings), figures }
}
