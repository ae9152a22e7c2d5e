//! Content of tracked files that no commit holds.
//!
//! A deleted file or a changed mode is no such content, so unlike `git status` this does not list them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::content::Blobs;
use super::files::{MAX_DEPTH, Unreadable};
use super::id::Id;
use super::ignore::directories;
use super::index::{Entry, Index, OnDisk};
use super::layout::Layout;
use super::pathspec::Pathspec;
use super::repository::Repository;
use crate::base::host::{FileError, FileKind, Host, Metadata, name};
use crate::base::path;
use crate::world::effort::{Cost, Exhausted};

/// How many files the host is asked about in one call.
const FILES_AT_ONCE: usize = 16_384;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Change {
    /// The index differs from the last commit.
    pub staged: bool,
    /// What is staged is just what the merge or rebase in progress put there.
    pub merged: bool,
    /// The file differs from the index. For one in conflict: from each side, and from what git wrote there.
    pub edited: bool,
    /// It only counts as edited, because it is too large to compare.
    pub unread: bool,
    pub conflicted: bool,
    /// Marked `skip-worktree`: git neither shows nor overwrites the edit.
    pub skipped: bool,
    /// Marked `assume-unchanged`: git neither shows nor saves the edit, but does overwrite it.
    pub hidden: bool,
}

impl Repository {
    /// The entries that may be selected.
    fn entries(&self, host: &dyn Host, paths: &Pathspec) -> Result<&[Entry], Unreadable> {
        let entries = self.index(host)?.starting_with(paths.prefix());
        self.effort.spend(paths.cost_of_testing(entries.len()))?;
        Ok(entries)
    }

    pub fn tracks(&self, host: &dyn Host, file: &str) -> Result<bool, Unreadable> {
        Ok(self.index(host)?.has_file(file))
    }

    /// Whether any tracked path is selected.
    pub fn tracks_any(&self, host: &dyn Host, paths: &Pathspec) -> Result<bool, Unreadable> {
        Ok(self.entries(host, paths)?.iter().any(|entry| paths.matches(&entry.path)))
    }

    /// The selected submodules that are checked out.
    pub fn submodules(&self, host: &dyn Host, paths: &Pathspec) -> Result<Vec<Layout>, Unreadable> {
        let mut reached = self.submodules_reached(host, paths)?;
        reached.retain(|it| path::relative_to(it.work_tree(), self.work_tree()).is_some_and(|it| paths.matches(it)));
        Ok(reached)
    }

    /// Those, and the ones in which a wildcard may select something.
    pub fn submodules_reached(&self, host: &dyn Host, paths: &Pathspec) -> Result<Vec<Layout>, Unreadable> {
        let entries = self.entries(host, paths)?.iter();
        let reached = entries.filter(|entry| entry.is_submodule() && paths.reaches(&format!("{}/", entry.path)));
        Ok(reached.filter_map(|entry| Layout::at(host, &self.absolute(&entry.path))).collect())
    }

    /// The selected files that the index holds in another form than the last commit.
    pub fn staged<'a>(&'a self, host: &'a dyn Host, paths: &'a Pathspec) -> Result<BTreeSet<&'a str>, Unreadable> {
        let (index, entries) = (self.index(host)?, self.entries(host, paths)?);
        let mut staged = Staged { repository: self, host, index, paths, found: BTreeSet::new() };
        if !entries.is_empty() {
            staged.compare("", entries, self.head_tree(host)?, 0).ok_or(Unreadable::LastCommit)?;
        }
        staged.found.retain(|file| paths.matches(file));
        Ok(staged.found)
    }

    /// The selected files that are staged, edited or in conflict. What lies in a submodule is its own.
    pub fn changes(&self, host: &dyn Host, paths: &Pathspec) -> Result<BTreeMap<String, Change>, Unreadable> {
        let (entries, staged) = (self.entries(host, paths)?, self.staged(host, paths)?);
        let is_merging = !staged.is_empty() && *self.is_merging.get_or_init(|| self.is_amid_any(host));
        let files = entries.chunk_by(|one, other| one.is_conflicted() && one.path == other.path);
        let may_differ = |entry: &Entry| {
            entry.on_disk.get() != Some(OnDisk::Same) || entry.is_conflicted() || staged.contains(entry.path.as_str())
        };
        let is_wanted = |entry: &Entry| may_differ(entry) && !entry.is_submodule() && paths.matches(&entry.path);
        let files: Vec<&[Entry]> = files.filter(|sides| sides.first().is_some_and(is_wanted)).collect();
        files.chunks(FILES_AT_ONCE).try_for_each(|some| self.examine_each(host, some))?;
        let mut changes = BTreeMap::new();
        for entry in files.iter().filter_map(|sides| sides.first()) {
            let (is_staged, on_disk) = (staged.contains(entry.path.as_str()), entry.on_disk.get());
            let edited = matches!(on_disk, Some(OnDisk::Edited | OnDisk::Unread));
            if is_staged || edited || entry.is_conflicted() {
                let change = Change {
                    staged: is_staged,
                    merged: is_staged && is_merging && self.as_merged(host, &entry.path) == Some(entry.id),
                    edited,
                    unread: on_disk == Some(OnDisk::Unread),
                    conflicted: entry.is_conflicted(),
                    skipped: entry.skips_work_tree() && !self.tracks_what_is_present(host),
                    hidden: entry.is_assumed_unchanged(),
                };
                changes.insert(entry.path.clone(), change);
            }
        }
        Ok(changes)
    }

    /// What is in the way of the selected tracked files: a directory in the place of one, or a file in the place of
    /// its directory. Git removes these to put the files back.
    pub fn obstacles(&self, host: &dyn Host, paths: &Pathspec) -> Result<Vec<String>, Unreadable> {
        let entries = self.entries(host, paths)?;
        if entries.iter().any(|it| it.on_disk.get().is_none() && !it.is_conflicted() && !it.is_submodule()) {
            self.changes(host, paths)?;
        }
        let (mut obstacles, mut above_missing) = (Vec::new(), BTreeSet::new());
        for entry in entries.iter().filter(|entry| !entry.skips_work_tree()) {
            match entry.on_disk.get() {
                Some(OnDisk::Directory) if paths.matches(&entry.path) => obstacles.push(entry.path.clone()),
                Some(OnDisk::Missing) if paths.matches(&entry.path) => above_missing.extend(directories(&entry.path)),
                _ => {}
            }
        }
        for directory in above_missing {
            self.effort.spend(Cost::Stat)?;
            if host.stat(&self.absolute(directory)).is_ok_and(|found| found.kind != FileKind::Directory) {
                obstacles.push(directory.into());
            }
        }
        Ok(obstacles)
    }

    /// `None` before the first commit.
    fn head_tree(&self, host: &dyn Host) -> Result<Option<Id>, Unreadable> {
        *self.head_tree.get_or_init(|| match self.refs.resolve(host, "HEAD") {
            Some(commit) => {
                self.objects.commit(host, commit).map(|commit| Some(commit.tree)).ok_or(Unreadable::LastCommit)
            }
            None => self.branch(host).map(|_| None).ok_or(Unreadable::LastCommit),
        })
    }

    /// In a sparse checkout, git stops skipping a file that it finds on the disk.
    fn tracks_what_is_present(&self, host: &dyn Host) -> bool {
        let is_on = |key: &str| self.config(host).is_on(key) == Some(true);
        is_on("core.sparsecheckout") && !is_on("sparse.expectfilesoutsideofpatterns")
    }

    /// A file as the last merge wrote it, conflict markers and all. Git keeps that from version 2.34 on.
    fn as_merged(&self, host: &dyn Host, file: &str) -> Option<Id> {
        let tree = *self.merged_tree.get_or_init(|| self.refs.resolve(host, "AUTO_MERGE"));
        Some(self.objects.entry(host, tree?, file)??.id)
    }

    /// Notes what is on the disk for each file that has not been looked at. Each comes as all of its entries.
    fn examine_each(&self, host: &dyn Host, files: &[&[Entry]]) -> Result<(), Unreadable> {
        let (top, mut paths, mut unseen) = (self.absolute(""), String::new(), Vec::new());
        for &sides in files {
            if let Some(entry) = sides.first().filter(|entry| entry.on_disk.get().is_none()) {
                self.effort.spend(Cost::Stat)?;
                paths.extend([top.as_str(), &entry.path, "\0"]);
                unseen.push((entry, sides));
            }
        }
        let mut found = if unseen.is_empty() { Vec::new() } else { host.stat_each(&paths) }.into_iter();
        for (entry, sides) in unseen {
            let file = found.next().unwrap_or(Err(FileError::Unreadable));
            entry.on_disk.set(Some(self.examine(host, file, entry, sides)?));
        }
        Ok(())
    }

    fn examine(
        &self,
        host: &dyn Host,
        file: Result<Metadata, FileError>,
        entry: &Entry,
        sides: &[Entry],
    ) -> Result<OnDisk, Unreadable> {
        let file = match file {
            Ok(file) => file,
            Err(FileError::Missing) => return Ok(OnDisk::Missing),
            Err(_) => return Ok(OnDisk::Edited),
        };
        match file.kind {
            FileKind::Directory => return Ok(OnDisk::Directory),
            FileKind::Special => return Ok(OnDisk::Same),
            _ if self.index(host)?.vouches_for(entry, &file) => return Ok(OnDisk::Same),
            FileKind::File if entry.size != 0 && entry.size != file.size as u32 => return Ok(OnDisk::Edited),
            FileKind::File | FileKind::Symlink => {}
        }
        let path = &self.absolute(&entry.path);
        let merged = if entry.is_conflicted() { self.as_merged(host, &entry.path) } else { None };
        let ids: Vec<Id> = sides.iter().map(|side| side.id).chain(merged).collect();
        let blobs = Blobs { host, objects: &self.objects, effort: &self.effort, ids: &ids };
        let is_same = || -> Result<bool, Exhausted> {
            if file.kind == FileKind::Symlink {
                return Ok(host.read_link(path).is_ok_and(|target| blobs.hold(&name::to_bytes(&target))));
            }
            let lacks_record = entry.is_conflicted() && merged.is_none();
            Ok(blobs.hold_file(path, file.size)? || (lacks_record && blobs.are_in_conflict_in(path, file.size)?))
        };
        Ok(is_same().map_or(OnDisk::Unread, |is_same| if is_same { OnDisk::Same } else { OnDisk::Edited }))
    }
}

/// Compares the index with the last commit.
struct Staged<'a> {
    repository: &'a Repository,
    host: &'a dyn Host,
    index: &'a Index,
    paths: &'a Pathspec,
    found: BTreeSet<&'a str>,
}

impl<'a> Staged<'a> {
    fn compare(&mut self, directory: &str, entries: &'a [Entry], committed: Option<Id>, depth: usize) -> Option<()> {
        let is_unchanged = committed.is_some() && self.index.trees.get(directory) == committed.as_ref();
        if is_unchanged || !self.paths.reaches(directory) {
            return Some(());
        }
        let tree = committed.map_or(Some(Rc::default()), |id| self.repository.objects.tree(self.host, id))?;
        for group in entries.chunk_by(|one, other| name_in(directory, one) == name_in(directory, other)) {
            let entry = group.first()?;
            let name = name_in(directory, entry)?;
            let (path, committed) = ([directory, name].concat(), tree.get(name).map(|entry| entry.id));
            if entry.path != path {
                self.compare(&path, group, committed, (depth < MAX_DEPTH).then_some(depth + 1)?)?;
            } else if committed != Some(entry.id) && !entry.is_conflicted() && !entry.is_only_intended() {
                self.found.insert(&entry.path);
            }
        }
        Some(())
    }
}

/// The file, or the subdirectory with its `/`, by which an entry lies in `directory`.
fn name_in<'a>(directory: &str, entry: &'a Entry) -> Option<&'a str> {
    entry.path.get(directory.len()..)?.split_inclusive('/').next()
}
