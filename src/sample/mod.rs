//! A table and the roles of its columns to a checked sample.

mod arms;
mod casting;
mod coding;
mod covariates;
mod error;
mod filter;
pub mod folds;
mod groups;
mod hints;
mod observed;
mod regions;
mod response;
pub mod roles;
mod sampling;
mod selection;
mod treatment;
mod units;

pub use crate::table::MIN_ARM_ROWS;
pub use arms::{Arms, MAX_ARMS};
pub use covariates::{Covariates, Measure, ModelColumn, Variable};
pub use error::SampleError;
pub use groups::Groups;
pub use hints::possible_clusters;
pub use observed::{FollowUp, Observed, Response};
pub use regions::{Counterparts, Region};
pub use roles::Roles;
pub use sampling::{Sampling, Units};
pub use selection::{Exclusion, Labels, Policy, Selection};
pub use units::UnitCounts;
