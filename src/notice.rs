//! Remarks that travel with a result, and refusals that take its place.

use serde::{Deserialize, Serialize};

/// Something the reader should know about a result. Programs match on `code`; people read `message`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub code: String,
    pub message: String,
}

impl Notice {
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into() }
    }
}

/// Input that will not be analysed. Its text gives the cause and the remedy; the page also places it and offers buttons.
pub trait Refusal: std::error::Error {
    /// The parameter beside whose control it belongs.
    fn parameter(&self) -> Option<&'static str> {
        None
    }

    fn remedies(&self) -> Vec<Remedy> {
        Vec::new()
    }
}

/// A change of one parameter that answers a refusal.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Remedy {
    pub label: String,
    pub parameter: &'static str,
    pub change: Edit,
    pub value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Edit {
    /// Empty text restores the default.
    Set,
    /// To a list.
    Add,
    /// From a list.
    Remove,
}

impl Remedy {
    pub fn new(label: impl Into<String>, parameter: &'static str, change: Edit, value: impl Into<String>) -> Self {
        Self { label: label.into(), parameter, change, value: value.into() }
    }

    pub fn set(label: impl Into<String>, parameter: &'static str, value: impl Into<String>) -> Self {
        Self::new(label, parameter, Edit::Set, value)
    }
}
