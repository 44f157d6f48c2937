//! Single steps of a study, exposed so that the benchmark can time each alone.
#![cfg(target_arch = "wasm32")]

mod fold;
