use super::{Calibration, Calibrator};
use crate::citation::Citation;
use crate::numeric::isotonic::{self, Step};

pub const ISOTONIC: Calibrator = Calibrator {
    name: "isotonic",
    label: "Isotonic regression",
    help: "The increasing step function that best fits the treatment.",
    prose: "isotonic regression",
    citation: Some(Citation::new(
        "Zadrozny and Elkan 2002",
        "Zadrozny B, Elkan C. Transforming classifier scores into accurate multiclass probability estimates. KDD 2002:694-699.",
    )),
    tilts: false,
    fit: |scores, target| {
        let [values, weights] = target.by_rank(scores);
        Box::new(Steps(isotonic::fit(&scores.ascending(), &values, &weights)))
    },
};

struct Steps(Vec<Step>);

impl Calibration for Steps {
    fn apply(&self, scores: &[f64]) -> Vec<f64> {
        scores.iter().map(|&score| isotonic::value_at(&self.0, score)).collect()
    }
}
