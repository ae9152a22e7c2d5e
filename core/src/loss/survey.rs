//! Which unsaved files each kind of step takes with it.

use std::rc::Rc;

use super::lost::{Gap, Loss, LostFile, State};
use super::timeline::{Inquiry, Timeline};
use super::unsaved::{FileState, Look, OLDER_STASH, Unsaved};
use crate::base::{path, text};
use crate::world::git::{Clean, Id, Ignore, Integration, Overwrite, Pathspec, Repository, Unreadable};
use crate::world::machine::Machine;

/// How many submodules within submodules are looked into.
const MAX_NESTING: usize = 16;

/// Works out one loss.
pub(super) struct Survey<'s, 'a> {
    pub machine: &'a Machine<'a>,
    pub timeline: &'s Timeline<'a>,
    pub command: usize,
    /// See [`Inquiry::deleted`].
    pub deleted: Option<&'s str>,
    pub loss: Loss,
}

impl Survey<'_, '_> {
    fn unsaved(&mut self, repository: &Repository, paths: &Pathspec, look: Look) -> Unsaved {
        let inquiry = Inquiry { command: self.command, repository, paths, look, deleted: self.deleted };
        self.loss.unless_unreadable(self.timeline.unsaved(&inquiry))
    }

    fn add(&mut self, repository: &Repository, path: &str, state: State) {
        if path == OLDER_STASH {
            self.loss.popped_stash = true;
        } else {
            self.loss.files.push(LostFile {
                path: repository.absolute(path),
                state,
                is_directory: path.ends_with('/'),
            });
        }
    }

    fn add_file(&mut self, repository: &Repository, path: &str, file: FileState) {
        if file.unread && !file.staged {
            self.loss.gap = Some(Gap::Unreadable(Unreadable::LargeFile));
        } else {
            self.add(repository, path, file.state());
        }
    }

    fn submodules(&mut self, repository: &Repository, paths: &Pathspec, depth: usize) -> Vec<Rc<Repository>> {
        let machine = self.machine;
        let found = self.loss.unless_unreadable(repository.submodules(machine.host, paths));
        if depth >= MAX_NESTING && !found.is_empty() {
            self.loss.gap = Some(Gap::Unreadable(Unreadable::TooMuch));
            return Vec::new();
        }
        found.into_iter().map(|layout| machine.repositories.open(layout)).collect()
    }

    pub fn removal(&mut self, repository: &Repository, paths: &Pathspec, look: Look, depth: usize) {
        for (path, file) in self.unsaved(repository, paths, look).files {
            self.loss.amid_conflict |= file.conflicted;
            if file.staged || file.edited || (file.untracked && look == Look::Everything) {
                self.add_file(repository, &path, file);
            }
        }
        self.remove_submodules(repository, paths, depth);
    }

    pub fn remove_submodules(&mut self, repository: &Repository, paths: &Pathspec, depth: usize) {
        for submodule in self.submodules(repository, paths, depth) {
            self.removal(&submodule, &Pathspec::everything(), Look::Everything, depth + 1);
        }
    }

    pub fn remove_worktree(&mut self, repository: &Repository, named: &str) {
        let machine = self.machine;
        for worktree in repository.worktrees(machine.host) {
            // Git also takes the last part of a worktree's path.
            let is_named = text::pattern::matches(named, &worktree) || path::name(&worktree) == path::name(named);
            let is_meant = worktree == named || (is_named && worktree != repository.work_tree());
            if is_meant && let Some(worktree) = machine.repositories.at(machine.host, &worktree) {
                self.removal(&worktree, &Pathspec::everything(), Look::Everything, 0);
            }
        }
    }

    pub fn overwrite(&mut self, repository: &Repository, paths: &Pathspec, how: &Overwrite, depth: usize) {
        let host = self.machine.host;
        // Another commit may have a file where there is an untracked one now.
        let source = how.source.as_deref().and_then(|source| repository.revision(host, source));
        let other = source.filter(|source| Some(source.id) != repository.refs.resolve(host, "HEAD"));
        let look = if other.is_some() { Look::Everything } else { Look::Tracked };
        for (path, file) in self.unsaved(repository, paths, look).files {
            self.loss.amid_conflict |= file.conflicted;
            if (file.edited && !file.skipped) || (file.staged && how.index) {
                self.add_file(repository, &path, file);
            } else if let Some(other) = other.as_ref().filter(|_| file.untracked) {
                self.displace(repository, &path, file, other.tree);
            }
        }
        self.clear_the_way(repository, paths);
        if how.submodules || repository.config(host).is_on("submodule.recurse") == Some(true) {
            self.reset_submodules(repository, paths, depth);
        }
    }

    /// Adds what a tree that is checked out takes of an untracked file or directory.
    fn displace(&mut self, repository: &Repository, path: &str, file: FileState, tree: Id) {
        let machine = self.machine;
        let directory = repository.objects.entry(machine.host, tree, path).flatten().filter(|_| path.ends_with('/'));
        if let Some(directory) = directory {
            for (inside, _) in repository.objects.files(machine.host, directory.id, path).unwrap_or_default() {
                if machine.kind(&repository.absolute(&inside)).is_some() {
                    self.add_file(repository, &inside, file);
                }
            }
        } else if repository.tree_displaces(machine.host, tree, path) {
            self.add_file(repository, path, file);
        }
    }

    /// Adds the untracked files that are in the way of tracked ones.
    pub fn clear_the_way(&mut self, repository: &Repository, paths: &Pathspec) {
        // Where git's state cannot be read, a stash fails or saves the edits, and other steps have asked about those.
        for obstacle in repository.obstacles(self.machine.host, paths).unwrap_or_default() {
            let whole = repository.absolute(&obstacle);
            self.loss.files.retain(|file| !path::is_within(&file.path, &whole) || file.state < State::Untracked);
            for (path, file) in self.unsaved(repository, &Pathspec::under(&obstacle), Look::Everything).files {
                if file.untracked {
                    self.add_file(repository, &path, file);
                }
            }
        }
    }

    /// Backing out takes what is staged or in conflict. Out of a rebase, it takes every other edit too.
    pub fn abort(&mut self, repository: &Repository, integration: Option<Integration>) {
        let files = self.unsaved(repository, &Pathspec::everything(), Look::Tracked).files;
        self.loss.amid_conflict = files.values().any(|file| file.conflicted);
        let is_halfway = self.loss.amid_conflict || repository.is_amid_any(self.machine.host);
        for (path, file) in files {
            if file.staged || (file.conflicted && file.edited) {
                self.add(repository, &path, if is_halfway { State::Resolved } else { State::Staged });
            } else if file.edited && !file.skipped && integration == Some(Integration::Rebase) {
                self.add_file(repository, &path, file);
            }
        }
    }

    pub fn reset_submodules(&mut self, repository: &Repository, paths: &Pathspec, depth: usize) {
        let how = Overwrite { index: true, submodules: true, ..Overwrite::default() };
        for submodule in self.submodules(repository, paths, depth) {
            self.overwrite(&submodule, &Pathspec::everything(), &how, depth + 1);
        }
    }

    pub fn clean(&mut self, repository: &Repository, paths: &Pathspec, how: &Clean) {
        let machine = self.machine;
        let mut spared = Ignore::default();
        for line in how.spared.iter().filter(|line| text::is_known(line)) {
            spared.add("", line);
        }
        for (path, file) in self.unsaved(repository, paths, Look::Everything).files {
            if !is_cleaned(file, spared.verdict(&machine.effort, &path), how) {
                continue;
            }
            let is_repository =
                path.ends_with('/') && machine.repositories.at(machine.host, &repository.absolute(&path)).is_some();
            if !is_repository {
                self.add_file(repository, &path, file);
            } else if how.repositories {
                // A repository is no output, even where it is ignored.
                self.add(repository, &path, State::Untracked);
            }
        }
    }

    /// A stash that the command itself made holds files that are on the disk now.
    pub fn drop_own_stash(&mut self, repository: &Repository, entry: usize) {
        let unsaved = self.unsaved(repository, &Pathspec::everything(), Look::Everything);
        for (path, file) in unsaved.stashes.get(entry).iter().filter(|it| !it.applied).flat_map(|it| &it.files) {
            // Whoever stashed an ignored file meant to keep it.
            self.add(repository, path, FileState { ignored: false, ..*file }.state());
        }
    }
}

/// `spared` is what the patterns of `-e` say of the file. They add to what is ignored, so that under `-X` they widen
/// the clean, and `!` there narrows it.
fn is_cleaned(file: FileState, spared: Option<bool>, how: &Clean) -> bool {
    let is_taken =
        if how.ignored && how.unignored { spared != Some(true) } else { spared.unwrap_or(file.ignored) == how.ignored };
    file.untracked && is_taken && (how.directories || !file.in_new_directory)
}
