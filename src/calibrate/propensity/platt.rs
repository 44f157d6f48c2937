use super::Calibrator;
use super::logistic::{LogisticMap, Term};
use crate::citation::Citation;

pub const PLATT: Calibrator = Calibrator {
    name: "platt",
    label: "Platt scaling",
    help: "Logistic regression of the treatment on the score.",
    prose: "Platt scaling, a logistic regression on the score",
    citation: Some(Citation::new(
        "Platt 1999",
        "Platt J. Probabilistic outputs for support vector machines and comparisons to regularized likelihood methods. Advances in Large Margin Classifiers 1999:61-74.",
    )),
    tilts: false,
    fit: |scores, target| Box::new(LogisticMap::fit(&[SCORE], &scores.values, target, scores.is_learned)),
};

const SCORE: Term = Term { values: |scores| scores, derivative: |_| 1.0, needs_interior: false };
