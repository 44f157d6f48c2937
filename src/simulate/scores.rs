//! True propensities, spoilt on purpose.

use crate::numeric::math::expit_all;
use crate::numeric::random::Seed;
use crate::numeric::vector::add_scaled;

/// Changes to the log odds. Only the noise changes the order of the rows.
#[derive(Clone, Copy, Debug)]
pub struct Deformation {
    /// Multiplies them.
    pub gamma: f64,
    pub shift: f64,
    /// The standard deviation of an error that has nothing to do with the row.
    pub noise: f64,
}

impl Deformation {
    /// A row's error is the same draw for any γ and shift, and grows in step with the noise.
    pub fn scores(self, log_odds: &[f64], seed: Seed) -> Vec<f64> {
        let mut values: Vec<f64> = log_odds.iter().map(|log_odds| self.gamma * log_odds + self.shift).collect();
        if self.noise > 0.0 {
            add_scaled(&mut values, self.noise, &seed.stream("score noise").normals(log_odds.len(), 1.0));
        }
        expit_all(&mut values);
        values
    }
}
