//! What earlier steps of the command have done to the disk. It only grows: a step that may have run, has.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::base::hash::{HashMap, HashSet};
use crate::base::host::{Entry, Host};
use crate::base::order;
use crate::base::path;
use crate::world::effort::{Cost, Effort, Exhausted};
use crate::world::machine::Planned;

#[derive(Clone)]
pub enum Made {
    /// A directory, or something made empty.
    Entry,
    /// With its content, which has holes where it is not known.
    File(String),
    Link(String),
    /// By the command at this index.
    Gone(usize),
}

#[derive(Default)]
pub struct Disk {
    made: HashMap<String, Made>,
    /// By directory, the paths in it that have been given content.
    written: HashMap<String, Vec<String>>,
    has_links: bool,
    has_removals: bool,
    /// Paths that did not exist before the command.
    fresh: HashSet<String>,
    /// Where each moved thing came from.
    moved_from: BTreeMap<String, String>,
    /// Working directories that were reached by climbing out of the workspace.
    climbed_to: BTreeSet<String>,
    /// Paths whose existence the command has tested.
    tested: BTreeSet<String>,
    /// The directories that have been listed, as they were before the command.
    listings: HashMap<String, Rc<[Entry]>>,
    /// Saved plans that destroy infrastructure when they are applied.
    destroying_plans: BTreeSet<String>,
}

impl Disk {
    pub fn get(&self, at: &str) -> Option<&Made> {
        self.made.get(at)
    }

    /// The files that have been made directly in a directory.
    pub fn names_in(&self, directory: &str) -> impl Iterator<Item = &str> {
        let written = self.written.get(directory).into_iter().flatten();
        written.filter(|at| matches!(self.get(at), Some(Made::File(_)))).map(|at| path::name(at))
    }

    pub fn put(&mut self, at: &str, made: Made, is_fresh: bool) {
        if is_fresh {
            self.fresh.insert(at.into());
        }
        self.has_links |= matches!(made, Made::Link(_));
        self.has_removals |= matches!(made, Made::Gone(_));
        let is_file = matches!(made, Made::File(_));
        let was_file = matches!(self.made.insert(at.into(), made), Some(Made::File(_)));
        if is_file
            && !was_file
            && let Some(directory) = path::parent(at)
        {
            self.written.entry(directory.into()).or_default().push(at.into());
        }
    }

    pub fn put_file(&mut self, at: &str, content: String) {
        self.put(at, Made::File(content), false);
    }

    pub fn append(&mut self, at: &str, more: &str) {
        if let Some(Made::File(content)) = self.made.get_mut(at) {
            content.push_str(more);
        }
    }

    pub(in crate::eval::process) fn entries(
        &mut self,
        host: &dyn Host,
        effort: &Effort,
        directory: &str,
    ) -> Result<Rc<[Entry]>, Exhausted> {
        if let Some(entries) = self.listings.get(directory) {
            return Ok(entries.clone());
        }
        let mut entries = host.list(directory).unwrap_or_default();
        effort.spend(Cost::List(entries.len()))?;
        // Hosts list in any order, and the first file found is the one that a denial names.
        order::sort_by(&mut entries, |one, other| one.name.cmp(&other.name));
        Ok(self.listings.entry(directory.into()).or_insert(entries.into()).clone())
    }

    pub fn planned(&self, at: &str) -> Planned<'_> {
        match self.made.get(at) {
            Some(Made::Link(target)) => Planned::Link(target),
            // The removal may have failed, so a link on the disk is still followed.
            None | Some(Made::Gone(_)) => Planned::Nothing,
            Some(_) => Planned::NoLink,
        }
    }

    pub fn has_links(&self) -> bool {
        self.has_links
    }

    pub fn is_fresh(&self, at: &str) -> bool {
        !self.fresh.is_empty() && path::ancestors(at).any(|above| self.fresh.contains(above))
    }

    pub fn is_gone(&self, at: &str) -> bool {
        let nearest = || path::ancestors(at).find_map(|above| self.made.get(above));
        self.has_removals && matches!(nearest(), Some(Made::Gone(_)))
    }

    pub fn note_climb(&mut self, directory: String) {
        self.climbed_to.insert(directory);
    }

    pub fn was_climbed_to(&self, directory: &str) -> bool {
        self.climbed_to.contains(directory)
    }

    pub fn note_tested(&mut self, at: String) {
        self.tested.insert(at);
    }

    pub fn was_tested(&self, at: &str) -> bool {
        self.tested.contains(at)
    }

    pub fn note_destroying_plan(&mut self, at: String) {
        self.destroying_plans.insert(at);
    }

    pub fn is_destroying_plan(&self, at: &str) -> bool {
        self.destroying_plans.contains(at)
    }

    pub fn note_move(&mut self, from: &str, to: &str) {
        let origin = self.moved_from.remove(from).unwrap_or_else(|| from.into());
        self.moved_from.insert(to.into(), origin);
    }

    /// The old paths of what was moved to or under `directory`. Each is given once.
    pub fn take_moved_into(&mut self, directory: &str) -> Vec<String> {
        let later = self.moved_from.range(format!("{directory}/")..).map(|(to, _)| to);
        let mut inside: Vec<String> = later.take_while(|to| path::is_within(to, directory)).cloned().collect();
        inside.push(directory.into());
        inside.iter().filter_map(|to| self.moved_from.remove(to)).collect()
    }
}
