//! The tests of the statistics and the studies. Each folder tests the module of its name.
#![cfg(not(target_arch = "wasm32"))]

mod calibrate;
mod diagnose;
mod estimate;
mod export;
mod infer;
mod jobs;
mod numeric;
mod sample;
mod simulate;
mod study;
mod support;
