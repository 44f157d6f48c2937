//! The bindings, and the only code that knows wasm-bindgen. A refusal is thrown as plain data.

mod memory;
pub mod page;
mod readers;
mod worker;

use crate::notice::{Refusal, Remedy};
use crate::study::{Error, Request};
use serde::Serialize;
use wasm_bindgen::JsValue;

#[derive(Serialize)]
struct Refused {
    refusal: String,
    parameter: Option<&'static str>,
    remedies: Vec<Remedy>,
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        to_js(&Refused { refusal: error.to_string(), parameter: error.parameter(), remedies: error.remedies() })
    }
}

/// JSON and not a JavaScript object, so that a misspelt parameter is seen.
fn parse_request(json: &str) -> Result<Request, JsValue> {
    serde_json::from_str(json).map_err(|error| Error::UnreadableRequest(error.to_string()).into())
}

fn to_js(value: &impl Serialize) -> JsValue {
    let serializer = serde_wasm_bindgen::Serializer::json_compatible().serialize_bytes_as_arrays(false);
    value.serialize(&serializer).expect("bindings return plain data")
}

/// Bytes that become a `Uint8Array`.
struct Bytes(Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}
