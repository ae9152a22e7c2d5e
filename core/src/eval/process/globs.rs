//! The files that one word stands for: the matches of its wildcards, or the values of a list that was too long to try.

use std::rc::Rc;

use super::Process;
use super::paths::Follow;
use super::state::holes::Origin;
use super::state::scope::ShellOption;
use crate::base::host::{Entry, FileKind};
use crate::base::order;
use crate::base::path;
use crate::base::text::{self, Hole, pattern};
use crate::facts::effects::Target;
use crate::world::effort::{Cost, Exhausted};
use crate::world::machine::{MAX_PATH_BYTES, Zone};

/// Resolving a path takes as long as going through this many, and judging an effect on it as this many more.
const RESOLVING: Cost = Cost::Paths(16);
const JUDGING: Cost = Cost::Paths(64);

impl Process<'_> {
    /// The path that a word names, and then the files that it stands for. An empty word names nothing.
    pub fn targets(&mut self, word: &str, follow: Follow) -> Vec<Target> {
        if word.chars().all(|character| character == Hole::Perhaps.char()) || self.is_cut_short() {
            return Vec::new();
        }
        let target = self.target(word, follow);
        self.budget.spend(target.path.len() / 16);
        let mut targets = vec![target.clone()];
        if !text::is_known(&target.path) && self.add_members(word, &target, follow, &mut targets).is_err() {
            self.unfollowed(&format!("the files that {} stands for", target.named));
        }
        targets
    }

    /// A directory's entries by name, which are read from the disk once.
    pub fn entries(&mut self, directory: &str) -> Result<Rc<[Entry]>, Exhausted> {
        self.disk.entries(self.machine.host, &self.machine.effort, directory)
    }

    fn add_members(
        &mut self,
        word: &str,
        whole: &Target,
        follow: Follow,
        targets: &mut Vec<Target>,
    ) -> Result<(), Exhausted> {
        let follow = if word.ends_with('/') { Follow::Yes } else { follow };
        self.add_matches(whole, follow, targets)?;
        let mut words = self.spelled_out(word)?;
        while let Some(word) = words.pop() {
            let more = self.spelled_out(&word)?;
            if more.is_empty() && !word.is_empty() {
                let member = self.target(&word, follow);
                self.add_matches(&member, follow, targets)?;
                self.add_member(member, whole, targets)?;
            }
            words.extend(more);
        }
        Ok(())
    }

    /// The word with each value that its one list may give, the last first. Several lists would multiply.
    fn spelled_out(&self, word: &str) -> Result<Vec<String>, Exhausted> {
        let list =
            |hole| if let Origin::OneOf(values) = self.holes.origin(hole)? { Some((hole, values)) } else { None };
        let mut lists = word.chars().filter(|&character| Hole::of(character) == Some(Hole::Unknown)).filter_map(list);
        let Some((hole, values)) = lists.next() else { return Ok(Vec::new()) };
        if lists.any(|(other, _)| other != hole) {
            return Ok(Vec::new());
        }
        let spell = |value: &String| {
            let bytes = word.len().saturating_add(word.matches(hole).count().saturating_mul(value.len()));
            self.machine.effort.spend(Cost::Paths(16 + bytes / 8)).map(|()| word.replace(hole, value))
        };
        values.iter().rev().map(spell).collect()
    }

    fn add_matches(&mut self, glob: &Target, follow: Follow, targets: &mut Vec<Target>) -> Result<(), Exhausted> {
        let is_plain_glob = text::has_wildcard(&glob.path)
            && text::holes(&glob.path).all(|hole| hole.is_wildcard() && hole != Hole::AnyDepth);
        if !is_plain_glob
            || !self.place.is_local()
            || !path::is_absolute(&glob.path)
            || glob.path.len() > MAX_PATH_BYTES
        {
            return Ok(());
        }
        for found in self.matches(&glob.path)? {
            self.machine.effort.spend(RESOLVING)?;
            let found = self.target(&found, follow);
            self.add_member(Target { climbed: glob.climbed || found.climbed, ..found }, glob, targets)?;
        }
        Ok(())
    }

    /// Past the number of files that are named one by one, `whole` stands for those that are like it.
    fn add_member(&mut self, member: Target, whole: &Target, targets: &mut Vec<Target>) -> Result<(), Exhausted> {
        let machine = self.machine;
        let stands_out = || {
            let zone = machine.zone(&member);
            (zone == Zone::Outside && zone != machine.zone(whole))
                || machine.is_secret(&member)
                || machine.guarded(&member).is_some()
        };
        if self.budget.names_one_more_file() || stands_out() {
            machine.effort.spend(JUDGING)?;
            targets.push(member);
        }
        Ok(())
    }

    fn matches(&mut self, glob: &str) -> Result<Vec<String>, Exhausted> {
        let mut found = vec![path::split_root(glob).0.to_owned()];
        let fits = if self.is_on(ShellOption::DotGlob) { pattern::matches } else { pattern::matches_name };
        let mut components = path::components(glob).peekable();
        while let Some(wanted) = components.next() {
            self.machine.effort.spend(Cost::Paths(found.len()))?;
            if text::is_known(wanted) {
                found.iter_mut().for_each(|directory| path::push(directory, wanted));
                continue;
            }
            let is_last = components.peek().is_none();
            for directory in std::mem::take(&mut found) {
                let entries = self.entries(&directory)?;
                self.machine.effort.spend(Cost::Paths(entries.len() * (1 + wanted.len() / 32)))?;
                let candidates = entries.iter().filter(|entry| is_last || entry.kind != FileKind::File);
                let names = candidates.map(|entry| text::sanitize(&entry.name)).filter(|name| fits(wanted, name));
                found.extend(names.map(|name| path::join(&directory, &name)));
            }
        }
        order::sort(&mut found);
        if text::is_known(path::name(glob)) {
            self.machine.effort.spend(Cost::Paths(16 * found.len()))?;
            found.retain(|at| self.exists(&self.machine.real(at)));
        }
        Ok(found)
    }
}
