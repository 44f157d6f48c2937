use super::{Calibrator, Map, Readings};
use crate::numeric::isotonic::{self, Step};

pub const ISOTONIC: Calibrator =
    Calibrator { name: "isotonic", label: "Isotonic", fit: |readings| Map::of_steps(&readings.steps()) };

impl Readings {
    pub fn steps(&self) -> Vec<Step> {
        if self.is_constant() {
            let [from, to] = self.ends();
            return vec![Step { from, to, sum: self.mean_effect(), weight: 1.0 }];
        }
        isotonic::fit(&self.predictions, &self.effects, self.weights())
    }
}
