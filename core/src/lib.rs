//! Works out what a shell command would do, and judges what would be lost.
//!
//! The modules are listed in the order of the pipeline, and each imports only from those above it.
//! Nothing here touches a file, the clock or the environment except through a [`host::Host`].

pub mod host;

pub mod text;

pub mod path;

pub mod syntax;

pub mod languages;

pub mod table;

pub mod git;

pub mod machine;

pub mod effects;

pub mod eval;

pub mod describe;

pub mod rules;

pub mod analysis;

pub mod mask;

pub mod config;

pub mod policy;

pub mod model;

pub mod guard;

pub mod explain;

pub mod agents;

pub mod api;
