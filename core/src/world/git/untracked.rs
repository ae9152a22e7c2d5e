//! Files of the work tree that git does not track.

use std::rc::Rc;

use super::files::{MAX_DEPTH, Unreadable};
use super::ignore::{Ignore, directories};
use super::listing::{Lister, Listing, Untracked, UntrackedKind};
use super::pathspec::Pathspec;
use super::repository::Repository;
use crate::base::host::Host;

impl Repository {
    /// The selected untracked files, ignored ones too. Ignored directories and other repositories are not looked into.
    pub fn untracked(&self, host: &dyn Host, paths: &Pathspec) -> Result<Vec<Untracked>, Unreadable> {
        // A wildcard alone is not worth a walk through `node_modules`.
        let is_closed =
            |found: &Untracked| found.ignored && (paths.matches(&found.path) || !paths.leads_into(&found.path));
        let mut found = self.untracked_outline(host, paths, &is_closed)?;
        if found.iter().any(|found| found.kind == UntrackedKind::UnreadableDirectory) {
            return Err(Unreadable::Directory);
        }
        found.retain(|found| found.kind != UntrackedKind::EmptyDirectory && paths.matches(&found.path));
        Ok(found)
    }

    /// The selected untracked files, and each directory at which the walk ends, if anything in it may be selected.
    /// `is_closed` is asked about the directories that hold nothing tracked.
    pub fn untracked_outline(
        &self,
        host: &dyn Host,
        paths: &Pathspec,
        is_closed: &dyn Fn(&Untracked) -> bool,
    ) -> Result<Vec<Untracked>, Unreadable> {
        let lister = Lister { host, layout: self, index: self.index(host)?, effort: &self.effort };
        let mut walk = Walk { repository: self, lister, paths, is_closed, found: Vec::new() };
        walk.visit(&Untracked::default(), None, 0)?;
        Ok(walk.found)
    }

    /// Whether git would overlook a file at this path, were it untracked.
    pub fn is_ignored(&self, host: &dyn Host, file: &str) -> bool {
        let mut ignore = self.ignore_in(host, "", || Rc::new(self.excludes(host)));
        for directory in directories(file).take(MAX_DEPTH) {
            if ignore.names(&self.effort, directory, true) {
                return true;
            }
            ignore = self.ignore_in(host, &format!("{directory}/"), || ignore);
        }
        ignore.names(&self.effort, file, false)
    }

    /// The patterns in force in a directory (`""`, `"src/"`).
    fn ignore_in(&self, host: &dyn Host, directory: &str, above: impl FnOnce() -> Rc<Ignore>) -> Rc<Ignore> {
        let read = || Rc::new(Ignore::below(above(), host, self, directory));
        self.ignores.borrow_mut().entry(directory.into()).or_insert_with(read).clone()
    }

    /// What is ignored before any `.gitignore` is read.
    pub fn excludes(&self, host: &dyn Host) -> Ignore {
        Ignore::global(host, self, self.config(host))
    }
}

struct Walk<'a> {
    repository: &'a Repository,
    lister: Lister<'a>,
    paths: &'a Pathspec,
    is_closed: &'a dyn Fn(&Untracked) -> bool,
    found: Vec<Untracked>,
}

impl Walk<'_> {
    fn visit(&mut self, directory: &Untracked, parent: Option<&Listing>, depth: usize) -> Result<(), Unreadable> {
        let listing = self.listing(directory, parent)?;
        let dead_end = if depth < MAX_DEPTH { listing.dead_end } else { Some(UntrackedKind::UnreadableDirectory) };
        if let Some(kind) = dead_end {
            self.found.push(Untracked { kind, ..directory.clone() });
            return Ok(());
        }
        let children = listing.towards(&directory.path, self.paths.prefix());
        self.lister.effort.spend(self.paths.cost_of_walking(children.len()))?;
        for child in children {
            let is_selected = match child.kind {
                UntrackedKind::File => self.paths.matches(&child.path),
                _ => self.paths.reaches(&child.path),
            };
            if !is_selected {
                continue;
            }
            if child.kind == UntrackedKind::File || (child.in_new_directory && (self.is_closed)(child)) {
                self.found.push(child.clone());
            } else {
                self.visit(child, Some(&listing), depth + 1)?;
            }
        }
        Ok(())
    }

    fn listing(&self, directory: &Untracked, parent: Option<&Listing>) -> Result<Rc<Listing>, Unreadable> {
        let (repository, host) = (self.repository, self.lister.host);
        if let Some(known) = repository.listings.borrow().get(&directory.path) {
            return Ok(known.clone());
        }
        let above = match parent {
            Some(parent) => parent.ignore.clone(),
            None => Rc::new(Ignore::global(host, repository, repository.config(host))),
        };
        let listing = Rc::new(self.lister.list(directory, above)?);
        repository.listings.borrow_mut().insert(directory.path.clone(), listing.clone());
        Ok(listing)
    }
}
