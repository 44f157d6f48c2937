//! Single steps of a study, exposed so that the benchmark can time each alone.
#![cfg(target_arch = "wasm32")]

mod fold;

use postcal::numeric::summary::mean;
use postcal::table::{ReadOptions, Table};
use wasm_bindgen::prelude::wasm_bindgen;

/// Reads the whole table, and returns one column's mean.
#[wasm_bindgen]
pub fn read(bytes: &[u8], column: &str) -> Result<f64, String> {
    let values = Table::read(bytes, &ReadOptions::default(), &mut |_| {}).and_then(|table| table.numbers(column));
    values.map(|values| mean(&values)).map_err(|error| error.to_string())
}
