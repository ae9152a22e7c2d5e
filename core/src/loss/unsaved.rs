//! The unsaved files of a work tree, and what git's verbs do to them.

use std::collections::BTreeMap;

use super::lost::State;
use crate::base::host::Host;
use crate::world::effort::Cost;
use crate::world::git::{Change, Pathspec, Reach, Repository, Unreadable};

/// By path in the work tree. That of a directory ends in `/`.
pub(super) type Files = BTreeMap<String, FileState>;

/// Stands in [`Files`] for the files of a stash that we have not seen.
pub(super) const OLDER_STASH: &str = "";

/// Whether a step has run. One that only may have leaves each file at risk in the way that it was before, too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ran {
    Surely,
    Perhaps,
}

/// Whether untracked files, which take a walk to find, are wanted beside the tracked ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Look {
    Tracked,
    Everything,
}

/// See [`Change`] and [`crate::world::git::Untracked`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FileState {
    pub staged: bool,
    pub edited: bool,
    pub unread: bool,
    pub conflicted: bool,
    pub skipped: bool,
    pub hidden: bool,
    pub untracked: bool,
    pub ignored: bool,
    pub in_new_directory: bool,
}

impl FileState {
    pub fn state(self) -> State {
        match self {
            Self { ignored: true, staged: false, .. } => State::Ignored,
            Self { untracked: true, .. } => State::Untracked,
            Self { edited: true, conflicted: true, .. } => State::Resolved,
            Self { edited: true, .. } => State::Edited,
            _ => State::Staged,
        }
    }

    fn is_within(self, reach: Reach) -> bool {
        match reach {
            Reach::Staged => self.staged,
            _ if self.hidden => false,
            Reach::Tracked => !self.untracked && !self.skipped,
            Reach::Untracked => !self.ignored && !self.skipped,
            Reach::Ignored => !self.skipped,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Unsaved {
    pub files: Files,
    /// Those that the command itself made, the newest first.
    pub stashes: Vec<Stash>,
}

#[derive(Clone, Debug)]
pub(super) struct Stash {
    pub files: Files,
    /// Its files are in the work tree too.
    pub applied: bool,
}

impl Unsaved {
    pub fn read(host: &dyn Host, repository: &Repository, paths: &Pathspec, look: Look) -> Result<Self, Unreadable> {
        let mut files = Files::new();
        for (path, change) in repository.changes(host, paths)? {
            let Change { staged, merged, edited, unread, conflicted, skipped, hidden } = change;
            let staged = staged && !merged;
            if staged || edited || conflicted {
                files.insert(
                    path,
                    FileState { staged, edited, unread, conflicted, skipped, hidden, ..FileState::default() },
                );
            }
        }
        if look == Look::Everything {
            for found in repository.untracked(host, paths)? {
                let (ignored, in_new_directory) = (found.ignored, found.in_new_directory);
                files.insert(
                    found.path,
                    FileState { untracked: true, ignored, in_new_directory, ..FileState::default() },
                );
            }
        }
        Ok(Self { files, stashes: Vec::new() })
    }

    /// What it takes to copy it, and to weigh each file of the copy.
    pub fn cost_of_copy(&self) -> Cost {
        let stashed: usize = self.stashes.iter().map(|stash| 1 + stash.files.len()).sum();
        Cost::Paths(3 * (self.files.len() + stashed))
    }

    /// Gives the files that a step keeps somewhere else, and forgets them.
    pub fn take(&mut self, paths: &Pathspec, reach: Reach, ran: Ran) -> Files {
        let mut taken = Files::new();
        self.files.retain(|path, file| {
            if !file.is_within(reach) || !paths.matches(path) {
                return true;
            }
            taken.insert(path.clone(), *file);
            if ran == Ran::Perhaps || !paths.surely_matches(path) {
                return true;
            }
            file.staged = false;
            reach == Reach::Staged && (file.edited || file.untracked)
        });
        taken
    }

    /// Gives the files of which a copy is made, whatever git thinks of them, and forgets them.
    pub fn take_copied(&mut self, is_copied: impl Fn(&str) -> bool, ran: Ran) -> Vec<String> {
        let copied = self.files.iter().filter(|(path, file)| !file.ignored && is_copied(path));
        let copied: Vec<String> = copied.map(|(path, _)| path.clone()).collect();
        if ran == Ran::Surely {
            for path in &copied {
                self.files.remove(path);
            }
        }
        copied
    }

    /// Whether a look would surely find something. `None` sees only edits that are not staged.
    pub fn shows(&self, paths: &Pathspec, reach: Option<Reach>) -> bool {
        let is_seen = |file: &FileState| match reach {
            Some(reach) => file.is_within(reach),
            None => file.edited && file.is_within(Reach::Tracked),
        };
        self.files.iter().any(|(path, file)| is_seen(file) && !file.unread && paths.surely_matches(path))
    }

    /// Forgets the work that a look would have found, since it found none.
    pub fn rule_out(&mut self, paths: &Pathspec, reach: Option<Reach>) {
        if let Some(reach) = reach {
            self.take(paths, reach, Ran::Surely);
            return;
        }
        self.files.retain(|path, file| {
            let is_seen = file.is_within(Reach::Tracked) && paths.surely_matches(path);
            file.edited &= !is_seen;
            !is_seen || file.staged
        });
    }

    pub fn stage(&mut self, paths: &Pathspec, reach: Reach, ran: Ran) {
        for (_, file) in self.files.iter_mut().filter(|(path, file)| file.is_within(reach) && paths.matches(path)) {
            let before = if ran == Ran::Surely { FileState::default() } else { *file };
            *file = FileState { staged: true, ..before };
        }
    }

    pub fn commit(&mut self, ran: Ran) {
        self.take(&Pathspec::everything(), Reach::Staged, ran);
    }

    pub fn unstage(&mut self, paths: &Pathspec, is_new: impl Fn(&str) -> bool) {
        for (path, file) in self.files.iter_mut().filter(|(path, file)| !file.untracked && paths.matches(path)) {
            let is_new = is_new(path);
            *file = FileState { edited: file.edited || !is_new, untracked: is_new, ..FileState::default() };
        }
    }

    pub fn stash(&mut self, paths: &Pathspec, reach: Reach, ran: Ran) {
        let files = self.take(paths, reach, ran);
        // With nothing to save, git makes no stash.
        if !files.is_empty() {
            self.stashes.insert(0, Stash { files, applied: false });
        }
    }

    pub fn apply_stash(&mut self, entry: usize, ran: Ran) {
        if let Some(stash) = self.stashes.get_mut(entry) {
            stash.applied |= ran == Ran::Surely;
        }
    }

    pub fn pop_stash(&mut self, entry: usize, ran: Ran) {
        self.expose_stash(entry);
        self.apply_stash(entry, ran);
        self.drop_stash(entry, ran);
    }

    pub fn drop_stash(&mut self, entry: usize, ran: Ran) {
        let Some(stash) = self.stashes.get(entry) else { return };
        if stash.applied {
            self.expose_stash(entry);
        }
        if ran == Ran::Surely {
            self.stashes.remove(entry);
        }
    }

    /// The work tree now has the only copy of a stash's files. What was staged has come back as a plain edit.
    fn expose_stash(&mut self, entry: usize) {
        for (path, file) in self.stashes.get(entry).into_iter().flat_map(|stash| &stash.files) {
            self.files.insert(path.clone(), FileState { edited: !file.untracked, ..*file });
        }
    }

    pub fn pop_older_stash(&mut self) {
        self.files.insert(OLDER_STASH.into(), FileState { edited: true, ..FileState::default() });
    }

    /// The work tree may no longer hold what any stash does.
    pub fn overwrite(&mut self) {
        for stash in &mut self.stashes {
            stash.applied = false;
        }
    }

    /// The index keeps what was staged.
    pub fn delete(&mut self, path: &str, ran: Ran) {
        let paths = Pathspec::under(path);
        self.files.retain(|found, file| {
            file.ignored &= path != ".gitignore" || found.ends_with('/');
            let is_gone = ran == Ran::Surely && paths.surely_matches(found);
            file.edited &= !is_gone;
            !is_gone || file.staged
        });
    }
}
