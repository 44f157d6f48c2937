//! Learners, and the folds and tuning that give their out-of-fold predictions.

mod auto;
pub mod boosting;
mod crossfit;
pub mod features;
mod fitting;
pub mod forest;
mod grid;
pub mod hazard;
mod model;
pub mod penalized;
mod problem;
mod prose;
mod series;
mod splines;
pub mod stack;
mod target;
mod tree;
mod tuning;

pub use auto::Refit;
pub use crossfit::{CrossFit, Fitted, Piece};
pub use fitting::{Fitting, LearnError, Learner, Preset};
pub use grid::Setting;
pub use model::{Goal, Model};
pub use tuning::Trial;
