//! A repository's state, read through the host's file calls. No `git` process is ever started.
//!
//! Everything is read on first use and only as far as the question needs. The formats are those of git's
//! `gitformat-index`, `gitformat-pack`, `gitrepository-layout`, `gitignore` and `git-config` manuals.

mod bytes;
mod config;
mod glob;
mod ignore;
mod index;
mod objects;
mod operation;
mod pack;
mod pathspec;
mod push;
mod refs;
mod repository;
mod status;
mod untracked;

pub use config::Config;
pub use ignore::Ignore;
pub use operation::{Check, Clean, Operation, Overwrite, Reach, Site, Step};
pub use pathspec::Pathspec;
pub use push::{Push, PushRequest, Update, UpdateKind, is_same_remote, split_url};
pub use repository::Repository;
pub use status::{Change, Unreadable};
pub use untracked::Untracked;

use crate::base::host::Host;

/// The label of the hole that stands for a name in a list of files that git prints.
pub const LISTED_FILE: &str = "$(git …)";

/// The most that is read of one file or object.
const MAX_BYTES: usize = 64 << 20;

fn read_text(host: &dyn Host, file: &str) -> Option<String> {
    host.read(file, 0, MAX_BYTES).ok().map(|bytes| crate::base::text::decode(&bytes))
}
