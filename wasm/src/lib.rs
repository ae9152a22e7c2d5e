//! The one WebAssembly module that every host runs: two doors onto [`bashguard_core::api::respond`].

#[cfg(target_arch = "wasm32")]
mod allocator;
mod js;
mod native;
