//! Solvers and arithmetic that know nothing of causal inference.

pub mod cholesky;
pub mod conjugate;
pub mod distribution;
pub mod isotonic;
pub mod math;
pub mod random;
pub mod rank;
pub mod regression;
pub mod smoother;
pub mod summary;
pub mod vector;
