//! A loss, as a type.

use std::rc::Rc;

use crate::base::host::Host;
use crate::world::git::{Id, Repository, Unreadable};
use crate::world::store::KeptRefName;

#[derive(Clone, Debug, Default)]
pub struct Loss {
    pub files: Vec<LostFile>,
    pub refs: Vec<LostRef>,
    /// The repositories that go whole, with commits that exist nowhere else.
    pub repositories: Vec<String>,
    /// It takes the files of a stash that the same command popped. They are not on the disk yet, and not listed.
    pub popped_stash: bool,
    /// Some of the paths concerned are in conflict.
    pub amid_conflict: bool,
    /// Why there may be more than is listed.
    pub gap: Option<Gap>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LostFile {
    /// Absolute.
    pub path: String,
    pub state: State,
    /// From a [`super::Scan`], an empty directory. From [`super::Losses`], one that goes whole and was not looked into.
    pub is_directory: bool,
}

/// Why git could not bring a file back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    /// It differs from the index.
    Edited,
    /// It is as the index has it, but no commit does.
    Staged,
    /// It was changed by hand to settle a merge, a rebase or the like.
    Resolved,
    Untracked,
    Ignored,
    /// It is in no repository.
    Unversioned,
    /// It is one of git's own files.
    History,
}

/// A stash, or a branch with commits that no other ref leads to.
#[derive(Clone, Debug)]
pub struct LostRef {
    pub repository: Rc<Repository>,
    pub name: RefName,
    pub commit: Id,
    /// The commits that stay alive, with all that they lead to.
    pub(super) kept: Rc<[Id]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RefName {
    Branch(String),
    /// `entry` counts from the newest, as the stashes stand before the call.
    Stash {
        entry: usize,
        message: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    Unreadable(Unreadable),
    /// The scan had found as many files as it was asked for.
    Cap,
    /// The same for ignored files alone.
    IgnoredCap,
}

impl RefName {
    pub fn as_kept(&self) -> KeptRefName {
        match self {
            Self::Branch(name) => KeptRefName::Branch(name.clone()),
            Self::Stash { message, .. } => KeptRefName::Stash(message.clone()),
        }
    }
}

impl Loss {
    pub fn is_complete(&self) -> bool {
        self.gap.is_none() && !self.popped_stash
    }

    /// Gives what was read, or notes that it could not be.
    pub(super) fn unless_unreadable<T: Default>(&mut self, read: Result<T, Unreadable>) -> T {
        read.unwrap_or_else(|cause| {
            self.gap = Some(Gap::Unreadable(cause));
            T::default()
        })
    }
}

impl LostRef {
    /// The commits, trees and blobs that git may prune once the ref is gone.
    pub fn objects(&self, host: &dyn Host) -> Result<Vec<Id>, Unreadable> {
        let commits = self.repository.commits_only_in(host, &[self.commit], &self.kept)?;
        Ok(self.repository.objects_added_by(host, &commits)?.into_iter().collect())
    }
}
