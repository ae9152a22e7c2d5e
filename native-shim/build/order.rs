//! Sorts the module's functions before they are compiled, so that a hook call touches few pages of native code.
//!
//! `docs/building.md` says what that saves.

#[path = "../../wasm/bindgen/reorder.rs"]
mod reorder;

use crate::{Result, trace};

/// The same module, with the functions that typical calls run before the rest.
pub fn by_use(wasm: &[u8]) -> Result<Vec<u8>> {
    let first_runs: Vec<usize> = trace::first_runs(wasm)?.into_iter().map(|call| call.unwrap_or(usize::MAX)).collect();
    Ok(reorder::sorted(wasm, &first_runs)?)
}
