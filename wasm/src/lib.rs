//! The one WebAssembly module that every host runs: two doors onto [`bashguard_core::api::respond`].

mod js;
mod native;
