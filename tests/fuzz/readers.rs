//! The one fuzz target. An input's first byte picks the reader.

#![no_main]

mod invariants;
mod seeds;
#[expect(dead_code, unused_imports, reason = "it serves all of core's tests")]
#[path = "../../core/tests/support/mod.rs"]
mod support;

use std::fs;

libfuzzer_sys::fuzz_target!(init: prepare(), |input: &[u8]| invariants::check(input));

/// Fills the corpus when it is empty.
fn prepare() {
    let corpus = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/readers");
    fs::create_dir_all(corpus).unwrap();
    if fs::read_dir(corpus).unwrap().next().is_none() {
        for (index, seed) in seeds::all(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).iter().enumerate() {
            fs::write(format!("{corpus}/seed-{index}"), seed).unwrap();
        }
    }
}
