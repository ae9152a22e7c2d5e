//! Reads the store's entries and objects, and trusts none of them.

use std::fmt;

use super::{Digest, HistoryEntry, KeptFile, Occasion, VERSION};
use crate::base::host::{DiskError, FileError, Host};
use crate::base::order;
use crate::base::path;
use crate::world::machine::{Machine, Target, store_directory};

/// The most that is read of an entry or a list.
const MAX_JSON_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub struct Store<'a> {
    pub host: &'a dyn Host,
    pub directory: String,
}

/// The store's subdirectories.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shelf {
    /// By number.
    Entries,
    /// Content, by its hash.
    Objects,
    /// By the number of the stop.
    Yeses,
    /// Marks of work that is not over, such as a question that a person has yet to answer.
    Waiting,
    /// Files that are being written.
    Unfinished,
    /// Objects that are about to be deleted, unless an entry turns out to need them.
    Trash,
}

/// Why the store cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StoreFault {
    NoHome,
    Newer(u64),
    Unreadable,
    Unwritable(DiskError),
    NoSuchEntry(u64),
    NotACopy(u64),
    Damaged(u64),
}

/// Where a person stands who asks about "this project".
pub struct Viewpoint {
    cwd: String,
    root: String,
    /// Then an agent that was started in one of its subdirectories worked on the same project.
    is_repository: bool,
}

impl<'a> Store<'a> {
    pub fn locate(host: &'a dyn Host, home: Option<&str>) -> Result<Self, StoreFault> {
        Ok(Self { host, directory: store_directory(host, home).ok_or(StoreFault::NoHome)? })
    }

    pub fn of(machine: &Machine<'a>) -> Result<Self, StoreFault> {
        Self::locate(machine.host, machine.location.home.as_deref())
    }

    pub fn file(&self, name: &str) -> String {
        format!("{}/{name}", self.directory)
    }

    pub fn shelf(&self, shelf: Shelf) -> String {
        self.file(shelf.name())
    }

    pub fn on(&self, shelf: Shelf, name: impl fmt::Display) -> String {
        format!("{}/{}/{name}", self.directory, shelf.name())
    }

    /// The names on a shelf, in no order.
    pub fn names(&self, shelf: Shelf) -> Result<Vec<String>, StoreFault> {
        match self.host.list(&self.shelf(shelf)) {
            Ok(entries) => Ok(entries.into_iter().map(|entry| entry.name).collect()),
            Err(FileError::Missing) => Ok(Vec::new()),
            Err(_) => Err(StoreFault::Unreadable),
        }
    }

    /// Whether the store says that it is of this version. One that says nothing is new, or damaged.
    pub fn is_marked(&self) -> Result<bool, StoreFault> {
        let written = self.host.read(&self.file("version"), 0, 32).unwrap_or_default();
        match str::from_utf8(&written).ok().and_then(|text| text.trim().parse().ok()) {
            Some(version) if version > VERSION => Err(StoreFault::Newer(version)),
            version => Ok(version == Some(VERSION)),
        }
    }

    /// The entries' numbers, newest first.
    pub fn numbers(&self) -> Result<Vec<u64>, StoreFault> {
        self.is_marked()?;
        let mut numbers: Vec<u64> = self.names(Shelf::Entries)?.iter().filter_map(|name| name.parse().ok()).collect();
        order::sort_by(&mut numbers, |one, other| other.cmp(one));
        Ok(numbers)
    }

    pub fn entry(&self, number: u64) -> Result<HistoryEntry, StoreFault> {
        match self.host.read(&self.on(Shelf::Entries, number), 0, MAX_JSON_BYTES) {
            // An entry is made and then written, so an empty one is not there yet, or never will be.
            Ok(json) if json.is_empty() => Err(StoreFault::NoSuchEntry(number)),
            Ok(json) => match str::from_utf8(&json).map(serde_json::from_str) {
                Ok(Ok(entry)) => Ok(HistoryEntry { number, ..entry }),
                _ => Err(StoreFault::Damaged(number)),
            },
            Err(FileError::Missing) => Err(StoreFault::NoSuchEntry(number)),
            Err(FileError::NotAFile) => Err(StoreFault::Damaged(number)),
            Err(FileError::Unreadable) => Err(StoreFault::Unreadable),
        }
    }

    /// The file that is there while the `undo` that began at this time is at work.
    pub fn undo_marker(&self, time: u64) -> String {
        self.on(Shelf::Waiting, format_args!("undo-{time}"))
    }

    pub fn is_unfinished_undo(&self, entry: &HistoryEntry) -> bool {
        entry.kept().is_some_and(|kept| kept.occasion == Occasion::Undo)
            && self.host.stat(&self.undo_marker(entry.time)).is_ok()
    }

    /// An object's content, if it is whole and within the limit.
    pub fn object(&self, hash: &Digest, limit: usize) -> Option<Vec<u8>> {
        let content = self.host.read(&self.on(Shelf::Objects, hash), 0, limit).ok()?;
        (Digest::of(&content) == *hash).then_some(content)
    }

    /// The files in one list, unless it is damaged.
    pub fn list(&self, hash: &Digest) -> Option<Vec<KeptFile>> {
        let files: Vec<KeptFile> =
            serde_json::from_str(str::from_utf8(&self.object(hash, MAX_JSON_BYTES)?).ok()?).ok()?;
        files.iter().all(|file| path::is_absolute(&file.path)).then_some(files)
    }
}

impl Shelf {
    pub const ALL: [Self; 6] =
        [Self::Entries, Self::Objects, Self::Yeses, Self::Waiting, Self::Unfinished, Self::Trash];

    fn name(self) -> &'static str {
        match self {
            Self::Entries => "entries",
            Self::Objects => "objects",
            Self::Yeses => "yeses",
            Self::Waiting => "waiting",
            Self::Unfinished => "unfinished",
            Self::Trash => "trash",
        }
    }
}

impl Viewpoint {
    pub fn of(machine: &Machine<'_>) -> Self {
        Self::at(machine, &machine.real(&machine.location.cwd), machine.root())
    }

    /// From a directory, in a project that has this root.
    pub fn at(machine: &Machine<'_>, cwd: &str, root: &str) -> Self {
        let is_repository = machine.kind(&path::join(root, ".git")).is_some() && machine.home() != Some(root);
        Self { cwd: cwd.into(), root: root.into(), is_repository }
    }

    /// Whether an agent's project is the one in view.
    pub fn sees_project(&self, project: &str) -> bool {
        path::is_same(project, &self.root)
            || (self.is_repository && path::is_within(project, &self.root))
            || (!self.is_repository && path::is_within(&self.cwd, project))
    }

    /// Why `history` does not show a kept file's content, if it does not.
    pub fn why_withheld(&self, machine: &Machine<'_>, entry: &HistoryEntry, file: &str) -> Option<&'static str> {
        if machine.is_secret(&Target { path: file.into(), named: file.into(), ..Target::default() }) {
            return Some("it may hold secrets, so it is not shown");
        }
        // That project's policy may name more secrets.
        (!self.sees(entry)).then_some("its diff is shown only from its own project")
    }

    pub fn sees(&self, entry: &HistoryEntry) -> bool {
        let other_roots = entry.kept().into_iter().flat_map(|kept| &kept.roots);
        other_roots.chain([&entry.project]).any(|project| self.sees_project(project))
    }
}

impl From<DiskError> for StoreFault {
    fn from(error: DiskError) -> Self {
        Self::Unwritable(error)
    }
}

impl std::error::Error for StoreFault {}

impl fmt::Display for StoreFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoHome => write!(f, "there is no home directory for the store of copies"),
            Self::Newer(version) => {
                write!(f, "the store of copies was made by a newer bashguard (its format is version {version})")
            }
            Self::Unreadable => write!(f, "the store of copies cannot be read"),
            Self::Unwritable(error) => write!(f, "the store of copies cannot be written, because {error}"),
            Self::NoSuchEntry(number) => write!(f, "the history has no entry {number}"),
            Self::NotACopy(number) => {
                write!(f, "entry {number} is a stop, so nothing was changed and nothing was kept")
            }
            Self::Damaged(number) => write!(f, "entry {number} is damaged"),
        }
    }
}
