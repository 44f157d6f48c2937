//! Data-generating processes. Each gives an [`Observed`] sample and, apart from it, the truth.

pub mod acic;
pub mod confounder;
pub mod effects;
pub mod scores;
pub mod simple;

use crate::sample::Observed;

#[derive(Clone, Debug)]
pub struct Simulated {
    pub observed: std::rc::Rc<Observed>,
    pub truth: Truth,
}

/// What only the simulation knows.
#[derive(Clone, Debug)]
pub struct Truth {
    /// Each row's chance of treatment. Some official ACIC files do not give it.
    pub propensity: Option<Vec<f64>>,
    /// Each row's `y1 - y0`.
    pub effects: Vec<f64>,
}
