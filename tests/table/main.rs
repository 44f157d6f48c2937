#![cfg(not(target_arch = "wasm32"))]

mod codes;
mod levels;
mod limits;
mod mutation;
mod select;
mod support;
mod text;
mod write;
