//! Decides: the built-in rules, policies, the config, the model, and the guard that weighs them.

pub mod config;
pub mod guard;
pub mod model;
pub mod policy;
pub mod rules;
