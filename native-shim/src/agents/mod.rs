//! What the binary does for agents beside answering them: installing, checking, and reading their histories.

pub mod change;
pub mod health;
pub mod history;
mod hook_tables;
pub mod log;
pub mod places;
mod plugin;
mod registration;
pub mod replay;
mod settings;
pub mod setup;
