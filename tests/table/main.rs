#![cfg(not(target_arch = "wasm32"))]

mod limits;
mod mutation;
mod select;
mod support;
mod text;
mod workbook;
mod write;
