//! Works out what a shell command would do, and judges what would be lost.
//!
//! The layers are listed in the order of the pipeline, and each imports only from those above it.
//! Nothing here touches a file, the clock or the environment except through a [`host::Host`].

/// Declares the statics that `core/knowledge/NAME.toml` compiles to. See `core/knowledge/README.md`.
macro_rules! knowledge {
    ($name:literal) => {
        include!(concat!(env!("OUT_DIR"), "/knowledge/", $name, ".rs"));
    };
}

mod base;

mod parse;

mod catalog;

mod world;

mod facts;

pub mod eval;

pub mod loss;

mod judge;

mod protocol;

pub use base::{host, mask, path, text};
pub use catalog::table;
pub use facts::{describe, effects, notation};
pub use judge::{config, guard, model, policy, rules};
pub use parse::{languages, syntax};
pub use protocol::{agents, analysis, api, explain};
pub use world::{git, machine};
