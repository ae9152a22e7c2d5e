//! Finds the files that a pattern matches, for code that is about to be read from them.

use std::collections::{BTreeSet, VecDeque};

use super::Process;
use super::paths::Follow;
use crate::base::host::FileKind;
use crate::base::path;
use crate::base::text::{self, Hole, pattern};
use crate::world::effort::{Cost, Exhausted};

/// Which directories `**` goes into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Descent {
    Everywhere,
    /// Not into installed packages or hidden directories.
    OwnFiles,
}

impl Process<'_> {
    /// The paths that a word with wildcards names, in order, with those that the command has made. Says so if there
    /// may be more.
    pub fn matching_paths(&mut self, word: &str, descent: Descent) -> Vec<String> {
        let glob = self.target(word, Follow::No).path;
        if !self.place.is_local() || !path::is_absolute(&glob) || !text::holes(&glob).all(Hole::is_wildcard) {
            return Vec::new();
        }
        let wanted: Vec<&str> = path::components(&glob).collect();
        let mut pending = VecDeque::from([(path::split_root(&glob).0.to_owned(), 0)]);
        let mut found = BTreeSet::new();
        while let Some((at, depth)) = pending.pop_front() {
            match wanted.get(depth) {
                None if self.exists(&at) => _ = found.insert(at),
                None => {}
                Some(name) if text::is_known(name) => pending.push_front((path::join(&at, name), depth + 1)),
                Some(name) => {
                    let Ok(steps) = self.next_steps(&at, name, descent) else {
                        self.unfollowed(&format!("the files that {glob} stands for"));
                        break;
                    };
                    pending.extend(steps.into_iter().map(|(next, by)| (next, depth + by)));
                }
            }
        }
        found.into_iter().collect()
    }

    /// Where one component of a pattern leads from a directory, each with how many components that uses up.
    fn next_steps(
        &mut self,
        directory: &str,
        wanted: &str,
        descent: Descent,
    ) -> Result<Vec<(String, usize)>, Exhausted> {
        let entries = self.entries(directory)?;
        self.machine.effort.spend(Cost::List(entries.len()))?;
        let inside = |name: &str| path::join(directory, &text::sanitize(name));
        if Hole::AnyDepth.is_in(wanted) {
            let is_entered =
                |name: &str| descent == Descent::Everywhere || !(name.starts_with('.') || name == "node_modules");
            let below = entries.iter().filter(|entry| entry.kind == FileKind::Directory && is_entered(&entry.name));
            return Ok(below.map(|entry| (inside(&entry.name), 0)).chain([(directory.into(), 1)]).collect());
        }
        let names = entries.iter().map(|entry| entry.name.as_str()).chain(self.disk.names_in(directory));
        Ok(names.filter(|name| pattern::matches_name(wanted, name)).map(|name| (inside(name), 1)).collect())
    }
}
