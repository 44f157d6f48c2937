use super::{Calibration, Calibrator, Target};

pub const NONE: Calibrator = Calibrator {
    name: "none",
    label: "No calibration",
    help: "The score itself.",
    prose: "no method",
    citation: None,
    tilts: false,
    fit: |_, _| Box::new(Identity),
};

struct Identity;

impl Calibration for Identity {
    fn apply(&self, scores: &[f64]) -> Vec<f64> {
        scores.to_vec()
    }

    fn allow_for_fit(&self, _: &mut [f64], _: &mut [f64], _: &[f64], _: Target) {}
}
