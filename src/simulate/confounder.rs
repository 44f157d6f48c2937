//! Breaking the assumption that every confounder is measured.

use super::Simulated;
use crate::numeric::random::Seed;
use crate::sample::{Covariates, ModelColumn, Observed};
use std::rc::Rc;

/// What the analyst sees of the simple process's first confounder, X1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Confounder {
    Measured,
    Omitted,
    /// `X1 + N(0, 1)`.
    Noisy,
    /// `X1 + N(2, 1)`, with the same draws as [`Self::Noisy`].
    Shifted,
}

impl Confounder {
    /// The same rows of the simple process, with the same truth.
    pub fn apply(self, simulated: &Simulated, seed: Seed) -> Simulated {
        let mut observed = Observed::clone(&simulated.observed);
        let mut columns = observed.covariates.columns;
        match self {
            Self::Measured => {}
            Self::Omitted => drop(columns.remove(0)),
            Self::Noisy | Self::Shifted => {
                let shift = if self == Self::Shifted { 2.0 } else { 0.0 };
                let mut errors = seed.stream("measurement error");
                let values = columns[0].values.iter().map(|x| x + errors.normal() + shift).collect();
                columns[0] = ModelColumn::new(&columns[0].name, values);
            }
        }
        observed.covariates = Covariates::of_numbers(columns);
        Simulated { observed: Rc::new(observed), truth: simulated.truth.clone() }
    }
}

/// The same rows of the simple process, with one covariate hidden.
pub fn without(observed: &Observed, covariate: usize) -> Rc<Observed> {
    let mut columns = observed.covariates.columns.clone();
    columns.remove(covariate);
    Rc::new(Observed { covariates: Covariates::of_numbers(columns), ..observed.clone() })
}
