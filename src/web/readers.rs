//! Connects a worker to the second module.

use crate::table::{self, Reply};
use js_sys::{Array, Float64Array, Function, Uint8Array};
use wasm_bindgen::prelude::*;

/// `read` takes a file and a request, and gives the parts of the reply as views of the other module's memory.
#[wasm_bindgen(js_name = setReaders)]
pub fn set_readers(read: Function) {
    table::set_readers(Box::new(move |file, request| {
        // SAFETY: `read` copies both before it returns, and does not call this module, whose memory so stays put.
        let [file, request] = [file, request].map(|bytes| unsafe { Uint8Array::view(bytes) });
        let parts: Array = read.call2(&JsValue::NULL, &file, &request).ok()?.unchecked_into();
        let message = parts.shift().unchecked_into::<Uint8Array>().to_vec();
        Some(Reply {
            message,
            values: parts.iter().map(|part| part.unchecked_into::<Float64Array>().to_vec()).collect(),
        })
    }));
}
