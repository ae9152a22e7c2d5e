//! A repository's state, read through the host's file calls. No `git` process is ever started.
//!
//! Everything is read on first use and only as far as the question needs. The formats are those of git's
//! `gitformat-index`, `gitformat-pack`, `gitrepository-layout`, `gitignore` and `git-config` manuals.

mod config;
mod glob;
mod operation;
mod refs;
mod repository;

pub use config::Config;
pub use operation::Operation;
pub use repository::Repository;

use crate::host::Host;

/// The most that is read of a file that holds settings, patterns or refs.
const MAX_TEXT_BYTES: usize = 64 << 20;

fn read_text(host: &dyn Host, file: &str) -> Option<String> {
    host.read(file, 0, MAX_TEXT_BYTES).ok().map(|bytes| crate::text::decode(&bytes))
}
