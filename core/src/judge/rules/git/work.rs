//! The unsaved files of a work tree, and what git's verbs do to them.

use std::collections::BTreeMap;

use crate::base::host::Host;
use crate::world::git::{Pathspec, Reach, Repository, Unreadable};

/// By path in the work tree. The empty path stands for the files of a stash that we have not seen.
pub(super) type Files = BTreeMap<String, File>;

/// See [`crate::world::git::Change`] and [`crate::world::git::Untracked`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct File {
    pub staged: bool,
    pub edited: bool,
    pub conflicted: bool,
    pub skipped: bool,
    pub untracked: bool,
    pub ignored: bool,
    pub in_new_directory: bool,
}

impl File {
    fn is_within(self, reach: Reach) -> bool {
        match reach {
            Reach::Staged => self.staged,
            Reach::Tracked => !self.untracked && !self.skipped,
            Reach::Untracked => !self.ignored && !self.skipped,
            Reach::Ignored => !self.skipped,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Work {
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

/// A step that is not `sure` to have run leaves each file at risk in the way that it was before, too.
impl Work {
    pub fn read(
        host: &dyn Host,
        repository: &Repository,
        paths: &Pathspec,
        untracked: bool,
    ) -> Result<Self, Unreadable> {
        let mut files = Files::new();
        for (path, change) in repository.changes(host, paths)? {
            let crate::world::git::Change { staged, edited, conflicted, skipped } = change;
            files.insert(path, File { staged, edited, conflicted, skipped, ..File::default() });
        }
        for found in if untracked { repository.untracked(host, paths)? } else { Vec::new() } {
            let (ignored, in_new_directory) = (found.ignored, found.in_new_directory);
            files.insert(found.path, File { untracked: true, ignored, in_new_directory, ..File::default() });
        }
        Ok(Self { files, stashes: Vec::new() })
    }

    /// Gives the files that a step keeps somewhere else, and forgets them.
    pub fn take(&mut self, paths: &Pathspec, reach: Reach, sure: bool) -> Files {
        let mut taken = Files::new();
        self.files.retain(|path, file| {
            if !file.is_within(reach) || !paths.matches(path) {
                return true;
            }
            taken.insert(path.clone(), *file);
            if !sure || !paths.surely_matches(path) {
                return true;
            }
            file.staged = false;
            reach == Reach::Staged && (file.edited || file.untracked)
        });
        taken
    }

    /// Forgets the work that a look would have found, since it found none.
    pub fn rule_out(&mut self, paths: &Pathspec, reach: Option<Reach>) {
        match reach {
            Some(reach) => _ = self.take(paths, reach, true),
            None => self.files.retain(|path, file| {
                let is_seen = file.is_within(Reach::Tracked) && paths.surely_matches(path);
                file.edited &= !is_seen;
                !is_seen || file.staged
            }),
        }
    }

    pub fn stage(&mut self, paths: &Pathspec, reach: Reach, sure: bool) {
        for (_, file) in self.files.iter_mut().filter(|(path, file)| file.is_within(reach) && paths.matches(path)) {
            let before = if sure { File::default() } else { *file };
            *file = File { staged: true, ..before };
        }
    }

    pub fn unstage(&mut self, paths: &Pathspec, is_new: impl Fn(&str) -> bool) {
        for (path, file) in self.files.iter_mut().filter(|(path, file)| !file.untracked && paths.matches(path)) {
            let is_new = is_new(path);
            *file = File { edited: file.edited || !is_new, untracked: is_new, ..File::default() };
        }
    }

    pub fn stash(&mut self, paths: &Pathspec, reach: Reach, sure: bool) {
        let files = self.take(paths, reach, sure);
        // With nothing to save, git makes no stash.
        if !files.is_empty() {
            self.stashes.insert(0, Stash { files, applied: false });
        }
    }

    pub fn unstash(&mut self, entry: usize, applies: bool, drops: bool, sure: bool) {
        let Some(stash) = self.stashes.get_mut(entry) else { return };
        let is_back = stash.applied || applies;
        stash.applied |= applies && sure;
        if drops && is_back {
            // What was staged comes back as a plain edit.
            let restored = |(path, file): (&String, &File)| (path.clone(), File { edited: !file.untracked, ..*file });
            self.files.extend(stash.files.iter().map(restored));
        }
        if drops && sure {
            self.stashes.remove(entry);
        }
    }

    pub fn pop_older_stash(&mut self) {
        self.files.insert(String::new(), File { edited: true, ..File::default() });
    }

    /// The index keeps what was staged.
    pub fn delete(&mut self, path: &str, sure: bool) {
        let paths = Pathspec::under(path);
        self.files.retain(|found, file| {
            file.ignored &= path != ".gitignore" || found.ends_with('/');
            let is_gone = sure && paths.surely_matches(found);
            file.edited &= !is_gone;
            !is_gone || file.staged
        });
    }
}
