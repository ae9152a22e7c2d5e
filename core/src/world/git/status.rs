//! Content of tracked files that no commit holds.
//!
//! A deleted file or a changed mode is no such content, so unlike `git status` this does not list them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::files::{MAX_BYTES, MAX_DEPTH, Unreadable};
use super::id::Id;
use super::index::{Entry, Index};
use super::layout::Layout;
use super::pathspec::Pathspec;
use super::repository::Repository;
use crate::base::host::{FileError, FileKind, Host, name};
use crate::base::path;
use crate::world::effort::Cost;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Change {
    /// The index differs from the last commit.
    pub staged: bool,
    /// The file differs from the index. For one in conflict: it has been resolved to something new.
    pub edited: bool,
    pub conflicted: bool,
    /// Marked `skip-worktree`: git neither shows nor overwrites the edit.
    pub skipped: bool,
}

impl Repository {
    /// The entries that may be selected.
    fn entries(&self, host: &dyn Host, paths: &Pathspec) -> Result<&[Entry], Unreadable> {
        let entries = self.index(host)?.starting_with(paths.prefix());
        self.effort.spend(Cost::Paths(entries.len()))?;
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
        let (mut changes, mut path) = (BTreeMap::new(), self.absolute(""));
        let top = path.len();
        for sides in entries.chunk_by(|one, other| one.path == other.path) {
            let Some(entry) = sides.first().filter(|entry| !entry.is_submodule() && paths.matches(&entry.path)) else {
                continue;
            };
            if entry.is_edited.get().is_none() {
                path.truncate(top);
                path.push_str(&entry.path);
                entry.is_edited.set(Some(self.is_edited(host, &path, entry, sides)?));
            }
            let change = Change {
                staged: staged.contains(entry.path.as_str()),
                edited: entry.is_edited.get() == Some(true),
                conflicted: entry.is_conflicted(),
                skipped: entry.skips_work_tree(),
            };
            if change.staged || change.edited || change.conflicted {
                changes.insert(entry.path.clone(), change);
            }
        }
        Ok(changes)
    }

    /// `None` before the first commit.
    fn head_tree(&self, host: &dyn Host) -> Result<Option<Id>, Unreadable> {
        match self.refs.resolve(host, "HEAD") {
            Some(commit) => {
                self.objects.commit(host, commit).map(|commit| Some(commit.tree)).ok_or(Unreadable::LastCommit)
            }
            None => self.branch(host).map(|_| None).ok_or(Unreadable::LastCommit),
        }
    }

    /// `sides` are all the entries for the file at `path`.
    fn is_edited(&self, host: &dyn Host, path: &str, entry: &Entry, sides: &[Entry]) -> Result<bool, Unreadable> {
        self.effort.spend(Cost::Stat)?;
        let file = match host.stat(path) {
            Ok(file) => file,
            Err(error) => return Ok(error != FileError::Missing),
        };
        let content = match file.kind {
            _ if self.index(host)?.vouches_for(entry, &file) => return Ok(false),
            FileKind::Directory | FileKind::Special => return Ok(false),
            FileKind::Symlink => host.read_link(path).map(|target| name::to_bytes(&target).into_owned()),
            FileKind::File if entry.size != 0 && entry.size != file.size as u32 => return Ok(true),
            FileKind::File => host.read(path, 0, MAX_BYTES),
        };
        let Ok(content) = content else { return Ok(true) };
        self.effort.spend(Cost::Read(content.len() as u64))?;
        let is_stored = |content: &[u8]| sides.iter().any(|side| self.is_blob(host, side.id, content));
        let has_markers = || content.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"<<<<<<< "));
        let is_unresolved = entry.is_conflicted() && has_markers();
        Ok(!(is_unresolved || is_stored(&content) || is_stored(&with_unix_line_ends(&content))))
    }

    /// Whether `content` is what the blob holds.
    fn is_blob(&self, host: &dyn Host, id: Id, content: &[u8]) -> bool {
        if id.raw().len() != sha1_smol::DIGEST_LENGTH {
            return self.objects.read(host, id).is_some_and(|stored| stored.content == content);
        }
        let mut hash = sha1_smol::Sha1::from(format!("blob {}\0", content.len()));
        hash.update(content);
        hash.digest().bytes() == id.raw()
    }
}

/// As git stores text under `core.autocrlf` or a `text` attribute.
fn with_unix_line_ends(content: &[u8]) -> Vec<u8> {
    let mut converted = Vec::with_capacity(content.len());
    for &byte in content {
        converted.pop_if(|last| (*last, byte) == (b'\r', b'\n'));
        converted.push(byte);
    }
    converted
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
