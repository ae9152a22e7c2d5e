//! The parts of a process. Each keeps its own fields private, and none knows the process that holds it.

pub mod budget;
pub mod choices;
pub mod control;
pub mod dirs;
pub mod disk;
pub mod excerpt;
pub mod frame;
pub mod holes;
pub mod listings;
pub mod recorder;
pub mod repositories;
pub mod scope;
pub mod streams;
pub mod value;
pub mod whereabouts;
