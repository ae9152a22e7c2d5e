//! Looks through a directory that is acted on as a whole, for something that a glob names.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use super::budget::{RuleBudget, Trial};
use crate::base::host::{FileError, FileKind, Host};
use crate::base::{path, text};
use crate::world::machine::PathGlob;

/// How many entries are looked through before a directory is taken to hold a match.
const MAX_ENTRIES: usize = 20_000;

/// A glob, and what one call has looked through for it so far.
pub struct TreeSearch {
    pub glob: PathGlob,
    entries: Cell<usize>,
    without_match: RefCell<BTreeSet<String>>,
}

impl TreeSearch {
    pub fn new(glob: PathGlob) -> Self {
        Self { glob, entries: Cell::new(0), without_match: RefCell::default() }
    }

    /// Whether something that the glob names may lie under `top`.
    pub fn may_find_under(&self, host: &dyn Host, top: &str, budget: &RuleBudget) -> bool {
        if !self.glob.may_match_under(top) {
            return false;
        }
        if self.glob.lies_within(top) || !text::is_known(top) {
            return true;
        }
        let is_directory = || host.stat(top).is_ok_and(|found| found.kind == FileKind::Directory);
        if self.without_match.borrow().contains(top) || !is_directory() {
            return false;
        }
        let may_find = self.entries.get() > MAX_ENTRIES || self.walk(host, top, budget);
        if !may_find {
            self.without_match.borrow_mut().insert(top.into());
        }
        may_find
    }

    fn walk(&self, host: &dyn Host, top: &str, budget: &RuleBudget) -> bool {
        let mut pending = vec![top.to_owned()];
        while let Some(directory) = pending.pop() {
            let entries = match host.list(&directory) {
                Err(FileError::Unreadable) => return true,
                listed => listed.unwrap_or_default(),
            };
            if !budget.affords(Trial::Entries(entries.len())) {
                return true;
            }
            self.entries.set(self.entries.get() + entries.len());
            for entry in entries {
                let at = path::join(&directory, &entry.name);
                if self.entries.get() > MAX_ENTRIES || self.glob.matches(&at) {
                    return true;
                }
                if entry.kind == FileKind::Directory {
                    pending.push(at);
                }
            }
        }
        false
    }
}
