//! What the readers of git's files share.

use crate::base::host::Host;
use crate::base::text;
use crate::world::effort::Exhausted;

/// The most that is read of one file or object at once.
pub(super) const MAX_BYTES: usize = 64 << 20;

/// Bounds the recursion over directories.
pub(super) const MAX_DEPTH: usize = 200;

/// Why a repository's state is not known: a part is missing, corrupt or in a form that is not supported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Index,
    LastCommit,
    History,
    Directory,
    /// A file whose metadata has changed is too large to compare.
    LargeFile,
    /// It is more work than one call is given.
    TooMuch,
}

impl From<Exhausted> for Unreadable {
    fn from(_: Exhausted) -> Self {
        Self::TooMuch
    }
}

pub(super) fn read_text(host: &dyn Host, file: &str) -> Option<String> {
    host.read(file, 0, MAX_BYTES).ok().map(|bytes| text::decode(&bytes))
}
