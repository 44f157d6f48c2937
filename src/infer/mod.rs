//! From influence values to intervals and tests.

mod adjusted;
pub mod effects;
mod estimates;
pub mod small_sample;

pub use adjusted::{Adjusted, Route, crude};
pub use estimates::{Effect, Estimates, Influences, Ratio, Scale, Test};
