//! How a kept file differs from what is on the disk today.

use std::fmt;

use super::{Content, Digest, KeptFile};
use crate::base::hash::HashMap;
use crate::base::host::{FileError, FileKind, Host, Metadata, name};
use crate::base::path;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Difference {
    Same,
    Missing,
    Changed,
    /// It differs, and cannot be put back without deleting something or following a link.
    Blocked(Obstacle),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    path: String,
    /// `None` where it cannot be looked at.
    kind: Option<FileKind>,
}

/// Remembers what it has read, since many entries hold the same files.
pub struct Comparison<'a> {
    host: &'a dyn Host,
    digests: HashMap<String, Option<Digest>>,
    /// What is in the way of each directory.
    ways: HashMap<String, Option<Obstacle>>,
}

impl<'a> Comparison<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self { host, digests: HashMap::default(), ways: HashMap::default() }
    }

    /// Compares a file, which was kept at the time `taken`, with what is at `at`.
    pub fn difference(&mut self, kept: &KeptFile, taken: u64, at: &str) -> Difference {
        if let Some(obstacle) = path::parent(at).and_then(|parent| self.obstacle_to(parent)) {
            return Difference::Blocked(obstacle);
        }
        let blocked = |kind| Difference::Blocked(Obstacle { path: at.into(), kind });
        let found = match self.host.stat(at) {
            Ok(found) => found,
            Err(FileError::Missing) => return Difference::Missing,
            Err(_) => return blocked(None),
        };
        let is_same = match (&kept.content, found.kind) {
            (Content::Directory, FileKind::Directory) => true,
            (Content::Directory, kind) | (_, kind @ (FileKind::Directory | FileKind::Special)) => {
                return blocked(Some(kind));
            }
            (Content::Symlink(target), FileKind::Symlink) => self.host.read_link(at).as_ref() == Ok(target),
            (Content::File { .. }, FileKind::File) if at == kept.path && kept.vouches_for(&found, taken) => true,
            (Content::File { hash, size }, FileKind::File) => {
                found.size == *size && has_mode(&found, kept.mode) && self.digest(at) == Some(hash)
            }
            _ => false,
        };
        if is_same { Difference::Same } else { Difference::Changed }
    }

    /// The first thing on the way to a directory that is not itself a directory.
    fn obstacle_to(&mut self, directory: &str) -> Option<Obstacle> {
        let unseen: Vec<&str> = path::ancestors(directory).take_while(|at| !self.ways.contains_key(*at)).collect();
        for at in unseen.into_iter().rev() {
            let above = path::parent(at).and_then(|parent| self.ways.get(parent)?.clone());
            let obstacle = above.or_else(|| match self.host.stat(at).map(|found| found.kind) {
                Ok(FileKind::Directory) | Err(FileError::Missing) => None,
                kind => Some(Obstacle { path: at.into(), kind: kind.ok() }),
            });
            self.ways.insert(at.into(), obstacle);
        }
        self.ways.get(directory)?.clone()
    }

    fn digest(&mut self, at: &str) -> Option<&Digest> {
        let host = self.host;
        self.digests.entry(at.into()).or_insert_with(|| Some(Digest::of_file(host, at).ok()?.0)).as_ref()
    }
}

fn has_mode(found: &Metadata, mode: Option<u32>) -> bool {
    mode.is_none() || found.mode.is_none() || found.mode == mode
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            Some(FileKind::Symlink) => "is now a symlink",
            Some(FileKind::Directory) => "is now a directory",
            Some(FileKind::File) => "is now a file",
            Some(FileKind::Special) => "is now a device, pipe or socket",
            None => "cannot be looked at",
        };
        write!(f, "{} {what}", name::shown(&self.path))
    }
}
