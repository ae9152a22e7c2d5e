//! Files of the work tree that git does not track.

use super::index::Index;
use super::status::MAX_DEPTH;
use super::{Ignore, Pathspec, Repository, Unreadable};
use crate::base::host::{FileError, FileKind, Host};

const DIRECTORY: Unreadable = Unreadable("a directory of the work tree");

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Untracked {
    /// Ends in `/` for an ignored directory or another repository, neither of which is looked into.
    pub path: String,
    pub ignored: bool,
    /// It is, or lies in, a directory that holds nothing tracked, which `git clean` leaves alone without `-d`.
    pub in_new_directory: bool,
}

impl Repository {
    /// The selected untracked files, ignored ones too, in no order.
    pub fn untracked(&self, host: &dyn Host, paths: &Pathspec) -> Result<Vec<Untracked>, Unreadable> {
        let mut walk = Walk { repository: self, host, index: self.index(host)?, paths, found: Vec::new() };
        walk.visit(&Untracked::default(), &mut Ignore::global(host, self), 0)?;
        Ok(walk.found)
    }
}

struct Walk<'a> {
    repository: &'a Repository,
    host: &'a dyn Host,
    index: &'a Index,
    paths: &'a Pathspec,
    found: Vec<Untracked>,
}

impl Walk<'_> {
    fn visit(&mut self, directory: &Untracked, ignore: &mut Ignore, depth: usize) -> Result<(), Unreadable> {
        let entries = match self.host.list(&self.repository.absolute(&directory.path)) {
            Ok(entries) if depth < MAX_DEPTH => entries,
            Err(FileError::Missing) => return Ok(()),
            _ => return Err(DIRECTORY),
        };
        let holds = |name: &str| entries.iter().any(|entry| entry.name == name);
        if directory.in_new_directory && holds(".git") {
            self.report(directory.clone());
            return Ok(());
        }
        if holds(".gitignore") {
            ignore.enter(self.host, self.repository, &directory.path);
        }
        for entry in entries.iter().filter(|entry| entry.name != ".git" && entry.kind != FileKind::Special) {
            let path = [directory.path.as_str(), &entry.name].concat();
            if self.index.has_file(&path) {
                continue;
            }
            let is_directory = entry.kind == FileKind::Directory;
            let found = Untracked {
                ignored: directory.ignored || ignore.names(&path, is_directory),
                in_new_directory: directory.in_new_directory || is_directory && !self.index.has_directory(&path),
                path: if is_directory { path + "/" } else { path },
            };
            if !is_directory || found.ignored && found.in_new_directory && self.paths.matches(&found.path) {
                self.report(found);
            } else if self.paths.reaches(&found.path) && !(found.ignored && self.is_only_searched(&found)) {
                ignore.scoped(|ignore| self.visit(&found, ignore, depth + 1))?;
            }
        }
        Ok(())
    }

    /// Whether nothing but a wildcard leads into it. That is not worth a walk through `node_modules`.
    fn is_only_searched(&self, directory: &Untracked) -> bool {
        directory.in_new_directory && !self.paths.leads_into(&directory.path)
    }

    fn report(&mut self, found: Untracked) {
        if self.paths.matches(&found.path) {
            self.found.push(found);
        }
    }
}
