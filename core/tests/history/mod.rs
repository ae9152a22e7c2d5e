//! Copies, `undo` and a person's yes, on real files. Every script that runs here was written by the test itself.

mod copies;
mod faults;
mod project;
mod property;
mod tidying;
mod undo;
mod yeses;
