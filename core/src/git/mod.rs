//! A repository's state, read through the host's file calls. No `git` process is ever started.

mod operation;

pub use operation::Operation;
