//! What earlier steps of the command have done to git repositories: branches, settings and new work trees.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::base::hash::HashMap;
use crate::base::path;
use crate::facts::effects::Place;
use crate::world::git::{Config, Repository, Site};
use crate::world::machine::Machine;

#[derive(Default)]
pub struct GitNotes {
    /// By the repository's common directory.
    configs: HashMap<String, Rc<Config>>,
    /// By work tree: each command that switched, and to which branch. That is empty for a detached `HEAD`.
    switches: HashMap<String, Vec<(usize, String)>>,
    settings_changed: usize,
    /// New work trees. One that belongs to a repository has the site from which it was added.
    made: BTreeMap<String, Option<Site>>,
    /// Directories that had files of their own when they were made repositories.
    initialised: BTreeSet<String>,
    status_was_piped: bool,
    index_is_stale: bool,
    stored_credential: String,
}

impl GitNotes {
    /// The repository as it is on the disk.
    pub fn open(&self, machine: &Machine<'_>, site: &Site) -> Option<Rc<Repository>> {
        if site.is_new { None } else { machine.repositories.of(machine.host, site) }
    }

    /// The repository's settings by now. Changing them lasts for the rest of the command.
    pub fn config(&mut self, machine: &Machine<'_>, site: &Site, place: &Place) -> &mut Rc<Config> {
        let made = self.made_at(&site.directory).filter(|_| site.is_new);
        let (top, owner) = made.map_or((String::new(), None), |(top, owner)| (top.to_owned(), owner.cloned()));
        let repository = self.open(machine, owner.as_ref().unwrap_or(site));
        let key = repository.as_ref().map_or(top, |repository| repository.common_dir().into());
        let load = || match repository {
            _ if *place != Place::Local => Config::default(),
            Some(repository) => repository.config(machine.host).clone(),
            None => Config::load(machine.host, None),
        };
        self.configs.entry(key).or_insert_with(|| Rc::new(load()))
    }

    /// Counts one more change to a setting, and says how many that makes.
    pub fn count_setting(&mut self) -> usize {
        self.settings_changed += 1;
        self.settings_changed
    }

    pub fn note_made(&mut self, top: &str, owner: Option<Site>) {
        self.made.insert(top.into(), owner);
    }

    /// The new work tree that a directory lies in.
    pub fn made_at(&self, directory: &str) -> Option<(&str, Option<&Site>)> {
        let (top, owner) = path::ancestors(directory).find_map(|above| self.made.get_key_value(above))?;
        Some((top, owner.as_ref()))
    }

    pub fn note_initialised(&mut self, top: String) {
        self.initialised.insert(top);
    }

    pub fn initialised_at(&self, directory: &str) -> Option<String> {
        path::ancestors(directory).find_map(|above| self.initialised.get(above)).cloned()
    }

    pub fn note_switch(&mut self, top: String, command: usize, branch: &str) {
        self.switches.entry(top).or_default().push((command, branch.into()));
    }

    pub fn has_switches(&self) -> bool {
        !self.switches.is_empty()
    }

    pub fn switches(&self, top: &str) -> &[(usize, String)] {
        self.switches.get(top).map(Vec::as_slice).unwrap_or_default()
    }

    /// The state of the work tree was piped somewhere, so that unseen words may be its files.
    pub fn note_piped_status(&mut self) {
        self.status_was_piped = true;
    }

    pub fn status_was_piped(&self) -> bool {
        self.status_was_piped
    }

    /// Something was taken out of the index, so that the one on the disk is out of date.
    pub fn note_unstaged(&mut self) {
        self.index_is_stale = true;
    }

    pub fn index_is_stale(&self) -> bool {
        self.index_is_stale
    }

    pub fn store_credential(&mut self, credential: &str) {
        self.stored_credential = credential.into();
    }

    /// What was last handed to a credential helper to store.
    pub fn stored_credential(&self) -> &str {
        &self.stored_credential
    }
}
