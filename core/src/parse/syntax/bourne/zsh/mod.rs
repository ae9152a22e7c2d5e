//! The syntax that only zsh has.

mod commands;
mod globs;
mod parameter;
