use super::Calibrator;
use super::logistic::{LogisticMap, Term};
use crate::citation::Citation;
use crate::numeric::math::ln_lanes;
use crate::numeric::vector::map_lanes;

pub const BETA: Calibrator = Calibrator {
    name: "beta",
    label: "Beta calibration",
    help: "Logistic regression of the treatment on ln p and -ln(1 - p), kept increasing.",
    prose: "beta calibration",
    citation: Some(Citation::new(
        "Kull et al. 2017",
        "Kull M, Silva Filho T, Flach P. Beta calibration. AISTATS 2017, PMLR 54:623-631.",
    )),
    tilts: false,
    fit: |scores, target| Box::new(LogisticMap::fit(&[LOWER_TAIL, UPPER_TAIL], &scores.values, target, true)),
};

const LOWER_TAIL: Term =
    Term { values: |scores| map_lanes([&scores], |[p]| ln_lanes(p)), derivative: |p| 1.0 / p, needs_interior: true };
const UPPER_TAIL: Term = Term {
    // The second term puts back what 1 - p rounds away from a tiny score.
    values: |scores| map_lanes([&scores], |[p]| (p - (1.0 - (1.0 - p))) / (1.0 - p) - ln_lanes(1.0 - p)),
    derivative: |p| 1.0 / (1.0 - p),
    needs_interior: true,
};
