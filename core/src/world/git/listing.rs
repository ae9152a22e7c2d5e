//! One directory of the work tree, less the files that git tracks.

use std::rc::Rc;

use super::files::Unreadable;
use super::ignore::Ignore;
use super::index::{Entry, Index, starting_with};
use super::layout::Layout;
use crate::base::host::{FileError, FileKind, Host};
use crate::base::order;
use crate::world::effort::{Cost, Effort};

/// A file that git does not track, or a directory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Untracked {
    /// That of a directory ends in `/`.
    pub path: String,
    pub kind: UntrackedKind,
    pub ignored: bool,
    /// It is, or lies in, a directory that holds nothing tracked, which `git clean` leaves alone without `-d`.
    pub in_new_directory: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UntrackedKind {
    #[default]
    File,
    /// It was not looked into.
    Directory,
    EmptyDirectory,
    UnreadableDirectory,
    /// Another repository's work tree.
    Repository,
}

#[derive(Debug)]
pub(super) struct Listing {
    /// What the directory turned out to be, where it has no children to go on to.
    pub dead_end: Option<UntrackedKind>,
    /// Sorted by path.
    children: Vec<Untracked>,
    pub ignore: Rc<Ignore>,
}

/// What it takes to list a repository's directories.
pub(super) struct Lister<'a> {
    pub host: &'a dyn Host,
    pub layout: &'a Layout,
    pub index: &'a Index,
    pub effort: &'a Effort,
}

impl Lister<'_> {
    /// `above` are the patterns in force in the directory's parent.
    pub fn list(&self, directory: &Untracked, above: Rc<Ignore>) -> Result<Listing, Unreadable> {
        let dead_end = |kind| Ok(Listing { dead_end: Some(kind), children: Vec::new(), ignore: above.clone() });
        let entries = match self.host.list(&self.layout.absolute(&directory.path)) {
            Ok(entries) => entries,
            Err(FileError::Missing) => Vec::new(),
            Err(_) => return dead_end(UntrackedKind::UnreadableDirectory),
        };
        self.effort.spend(Cost::List(entries.len()))?;
        let kind_of = |name: &str| entries.iter().find(|entry| entry.name == name).map(|entry| entry.kind);
        if entries.is_empty() {
            return dead_end(UntrackedKind::EmptyDirectory);
        }
        if directory.in_new_directory && kind_of(".git").is_some() {
            return dead_end(UntrackedKind::Repository);
        }
        let ignore = match kind_of(".gitignore") {
            Some(_) => Rc::new(Ignore::below(above, self.host, self.layout, &directory.path)),
            None => above,
        };

        let tracked = self.index.starting_with(&directory.path);
        let mut children = Vec::new();
        for entry in entries.iter().filter(|entry| entry.name != ".git" && entry.kind != FileKind::Special) {
            let is_directory = entry.kind == FileKind::Directory;
            // A directory in the place of a tracked file is new.
            if find(tracked, directory, &entry.name).is_some_and(|it| !is_directory || it.is_submodule()) {
                continue;
            }
            let mut path = [directory.path.as_str(), &entry.name].concat();
            let ignored = directory.ignored || ignore.names(self.effort, &path, is_directory);
            let (mut kind, mut in_new_directory) = (UntrackedKind::File, directory.in_new_directory);
            if is_directory {
                path.push('/');
                kind = UntrackedKind::Directory;
                in_new_directory |= starting_with(tracked, &path).is_empty();
            }
            children.push(Untracked { path, kind, ignored, in_new_directory });
        }
        if !self.effort.has_room() {
            return Err(Unreadable::TooMuch);
        }
        order::sort_by(&mut children, |one, other| one.path.cmp(&other.path));
        Ok(Listing { dead_end: None, children, ignore })
    }
}

/// Among the entries under a directory, the one of this name.
fn find<'a>(tracked: &'a [Entry], directory: &Untracked, name: &str) -> Option<&'a Entry> {
    let compare =
        |entry: &Entry| entry.path.as_bytes().get(directory.path.len()..).unwrap_or_default().cmp(name.as_bytes());
    tracked.get(tracked.binary_search_by(compare).ok()?)
}

impl Listing {
    /// The children of `directory` that a path which starts with `prefix` may be, or lie in.
    pub fn towards(&self, directory: &str, prefix: &str) -> &[Untracked] {
        let name = prefix.strip_prefix(directory).and_then(|rest| rest.split_inclusive('/').next());
        let start = prefix.get(..name.map_or(0, |name| directory.len() + name.len())).unwrap_or_default();
        let from = self.children.get(self.children.partition_point(|child| *child.path < *start)..).unwrap_or_default();
        from.get(..from.partition_point(|child| child.path.starts_with(start))).unwrap_or_default()
    }
}
