//! Content of tracked files that no commit holds.
//!
//! A deleted file or a changed mode is no such content, so unlike `git status` this does not list them.

use std::collections::{BTreeMap, BTreeSet};

use super::index::{Entry, Index};
use super::objects::{Id, Tree};
use super::{MAX_BYTES, Pathspec, Repository};
use crate::base::host::{FileError, FileKind, Host};

/// Bounds the recursion over directories.
pub(super) const MAX_DEPTH: usize = 200;

/// The part of a repository that is missing, corrupt or in a form that is not supported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unreadable(pub &'static str);

const INDEX: Unreadable = Unreadable("git's index");
const LAST_COMMIT: Unreadable = Unreadable("the last commit");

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
    pub(super) fn index(&self, host: &dyn Host) -> Result<&Index, Unreadable> {
        let id_len = || if self.config(host).get("extensions.objectformat") == Some("sha256") { 32 } else { 20 };
        self.index.get_or_init(|| Index::read(host, self.git_dir(), id_len())).as_ref().ok_or(INDEX)
    }

    /// The tracked paths that are selected.
    pub fn tracked<'a>(
        &'a self,
        host: &dyn Host,
        paths: &'a Pathspec,
    ) -> Result<impl Iterator<Item = &'a str> + use<'a>, Unreadable> {
        let entries = self.index(host)?.starting_with(paths.prefix());
        Ok(entries.iter().map(|entry| entry.path.as_str()).filter(|path| paths.matches(path)))
    }

    /// The selected submodules that are checked out.
    pub fn submodules(&self, host: &dyn Host, paths: &Pathspec) -> Result<Vec<Self>, Unreadable> {
        let entries = self.index(host)?.starting_with(paths.prefix()).iter();
        let selected = entries.filter(|entry| entry.is_submodule() && paths.matches(&entry.path));
        Ok(selected.filter_map(|entry| Self::at(host, &self.absolute(&entry.path))).collect())
    }

    /// How many tracked files a question about these paths has to look at.
    pub fn cost(&self, host: &dyn Host, paths: &Pathspec) -> Result<usize, Unreadable> {
        Ok(self.index(host)?.starting_with(paths.prefix()).len())
    }

    /// The selected files that the index holds in another form than the last commit.
    pub fn staged<'a>(&'a self, host: &'a dyn Host, paths: &'a Pathspec) -> Result<BTreeSet<&'a str>, Unreadable> {
        let index = self.index(host)?;
        let entries = index.starting_with(paths.prefix());
        let mut staged = Staged { repository: self, host, index, paths, found: BTreeSet::new() };
        if !entries.is_empty() {
            staged.compare("", entries, self.head_tree(host)?, 0).ok_or(LAST_COMMIT)?;
        }
        staged.found.retain(|file| paths.matches(file));
        Ok(staged.found)
    }

    /// The selected files that are staged, edited or in conflict. What lies in a submodule is its own.
    pub fn changes(&self, host: &dyn Host, paths: &Pathspec) -> Result<BTreeMap<String, Change>, Unreadable> {
        let (index, staged) = (self.index(host)?, self.staged(host, paths)?);
        let entries = index.starting_with(paths.prefix());
        let (mut changes, mut path) = (BTreeMap::new(), self.absolute(""));
        let top = path.len();
        for sides in entries.chunk_by(|one, other| one.path == other.path) {
            let Some(entry) = sides.first().filter(|entry| !entry.is_submodule() && paths.matches(&entry.path)) else {
                continue;
            };
            path.truncate(top);
            path.push_str(&entry.path);
            let change = Change {
                staged: staged.contains(entry.path.as_str()),
                edited: self.is_edited(host, index, &path, entry, sides),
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
        match self.resolve(host, "HEAD") {
            Some(commit) => self.header(host, commit, "tree").map(Some).ok_or(LAST_COMMIT),
            None => self.branch(host).map(|_| None).ok_or(LAST_COMMIT),
        }
    }

    /// Whether a revision has a file at this path, where that can be told.
    pub fn revision_has(&self, host: &dyn Host, revision: &str, file: &str) -> Option<bool> {
        let mut id = self.header(host, self.revision(host, revision)?, "tree")?;
        for name in file.split_inclusive('/') {
            let Some(&inner) = self.tree(host, id)?.get(name) else { return Some(false) };
            id = inner;
        }
        Some(true)
    }

    fn is_edited(&self, host: &dyn Host, index: &Index, path: &str, entry: &Entry, sides: &[Entry]) -> bool {
        let file = match host.stat(path) {
            Ok(file) => file,
            // A name that is not UTF-8 cannot be asked for.
            Err(error) => return error != FileError::Missing || entry.path.contains(char::REPLACEMENT_CHARACTER),
        };
        let content = match file.kind {
            _ if index.vouches_for(entry, &file) => return false,
            FileKind::Directory | FileKind::Special => return false,
            FileKind::Symlink => host.read_link(path).map(String::into_bytes),
            FileKind::File if entry.size != 0 && entry.size != file.size as u32 => return true,
            FileKind::File => host.read(path, 0, MAX_BYTES),
        };
        let Ok(content) = content else { return true };
        let is_stored = |content: &[u8]| sides.iter().any(|side| self.is_blob(host, side.id, content));
        let is_unresolved = || content.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"<<<<<<< "));
        !(is_stored(&content) || is_stored(&with_unix_line_ends(&content)) || entry.is_conflicted() && is_unresolved())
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
        let tree = committed.map_or(Some(Tree::new()), |id| self.repository.tree(self.host, id))?;
        for group in entries.chunk_by(|one, other| name_in(directory, one) == name_in(directory, other)) {
            let entry = group.first()?;
            let name = name_in(directory, entry)?;
            let (path, committed) = ([directory, name].concat(), tree.get(name).copied());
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
