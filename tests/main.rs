//! The tests of the statistics and the studies. Each folder tests the module of its name.
#![cfg(not(target_arch = "wasm32"))]

mod calibrate;
mod diagnose;
mod estimate;
mod infer;
mod numeric;
mod simulate;
mod study;
mod support;
