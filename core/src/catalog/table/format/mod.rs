//! The table's format, from TOML entries to the compiled form. `build.rs` includes this module too.

pub mod blob;
pub mod compile;
pub mod entry;
pub mod grammar;
pub mod handler;
pub mod vocabulary;
