//! Calibration of propensity scores and treatment-effect predictors.
//!
//! Each module uses only those declared above it.

pub mod words;

pub mod notice;

pub mod citation;

pub mod numeric;

pub mod parameter;

pub mod table;

pub mod sample;

pub mod simulate;

pub mod learn;

pub mod calibrate;

pub mod weigh;

pub mod estimate;

pub mod infer;

pub mod diagnose;

pub mod jobs;

pub mod study;

pub mod figure;

pub mod plot;

pub mod export;

#[cfg(target_arch = "wasm32")]
pub mod web;
