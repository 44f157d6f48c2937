use super::Calibrator;
use super::logistic::{LogisticMap, Term};
use crate::numeric::math::ln_lanes;
use crate::numeric::vector::map_lanes;

pub const PLATT_LOGIT: Calibrator = Calibrator {
    name: "platt-logit",
    label: "Platt scaling on the logit",
    help: "Logistic regression of the treatment on the score's log odds.",
    prose: "Platt scaling on the logit, a logistic regression on the score's log odds",
    citation: super::platt::PLATT.citation,
    tilts: false,
    fit: |scores, target| Box::new(LogisticMap::fit(&[LOG_ODDS], &scores.values, target, scores.is_learned)),
};

const LOG_ODDS: Term = Term {
    values: |scores| map_lanes([&scores], |[p]| ln_lanes(p / (1.0 - p))),
    derivative: |p| 1.0 / (p * (1.0 - p)),
    needs_interior: true,
};
