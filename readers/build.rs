//! Caps the module's memory, so that a size which a damaged file states is refused instead of granted.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|name| name == "wasm32") {
        println!("cargo::rustc-link-arg-cdylib=--max-memory={}", 2u64 << 30);
    }
}
