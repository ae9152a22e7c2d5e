//! Turns text into trees: the shells, and the languages that live inside arguments.

pub mod languages;
pub mod syntax;
