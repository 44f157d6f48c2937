//! The runtime: work as jobs that any worker can do, and what a worker keeps between requests.
//!
//! A job is a value that holds every option that its work reads, and it cannot see the settings. Its key is that value,
//! serialised and hashed. So outputs can be shared and kept by key, and a change redoes only what it touches.

mod desk;
mod key;
mod plan;

pub use desk::{Desk, Workspace};
pub use key::Key;
pub use plan::{Job, Output, Outputs, Plan, Planned};
