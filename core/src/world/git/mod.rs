//! A repository's state, read through the host's file calls. No `git` process is ever started.
//!
//! Everything is read on first use, only as far as the question needs, and once for a call. The formats are those of
//! git's `gitformat-index`, `gitformat-pack`, `reftable`, `gitrepository-layout`, `gitignore` and `git-config` manuals.
//!
//! Each format has a reader of its own. [`Repository`] holds what they have read, and `revisions`, `status`,
//! `untracked` and `ancestry` put the questions to it.

mod ancestry;
mod bytes;
mod config;
mod content;
mod conversions;
mod files;
mod glob;
mod id;
mod ignore;
mod index;
mod layout;
mod listing;
mod objects;
mod operation;
mod pack;
mod pathspec;
mod push;
mod refs;
mod reftable;
mod repositories;
mod repository;
mod revisions;
mod status;
mod untracked;

pub use config::Config;
pub use files::Unreadable;
pub use id::Id;
pub use ignore::Ignore;
pub use layout::Layout;
pub use listing::{Untracked, UntrackedKind};
pub use operation::{Check, Clean, Integration, Operation, Overwrite, Reach, Site, Step};
pub use pathspec::Pathspec;
pub use push::{Push, PushRequest, Update, UpdateKind, is_same_remote, split_url};
pub use repositories::Repositories;
pub use repository::Repository;
pub use status::Change;
