//! What earlier calls of git in the same command have changed: branches, settings and new repositories.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::Git;
use super::output::Printed;
use crate::base::path;
use crate::eval::Evaluator;
use crate::facts::effects::Place;
use crate::world::git::{Check, Config, Repository, Site};

/// How many switches back the branch is looked for.
const MAX_SWITCHES: usize = 16;

#[derive(Default)]
pub(in crate::eval) struct Notes {
    repositories: BTreeMap<Site, Option<Rc<Repository>>>,
    /// By the repository's common directory.
    configs: BTreeMap<String, Rc<Config>>,
    /// By work tree: each command that switched, and to which branch. That is empty for a detached `HEAD`.
    switches: BTreeMap<String, Vec<(usize, String)>>,
    pub(super) settings_changed: usize,
    /// New work trees. One that belongs to a repository has the site from which it was added.
    pub(super) made: BTreeMap<String, Option<Site>>,
    /// Directories that had files of their own when they were made repositories.
    pub(super) initialised: BTreeSet<String>,
    /// The state of the work tree was piped somewhere, so that unseen words may be its files.
    pub(super) piped_status: bool,
    /// What the holes that stand for a patch or a committed file were printed by.
    pub(super) printed: BTreeMap<char, Printed>,
    /// What the holes that stand for a list of changes looked at.
    pub(super) listings: BTreeMap<char, Rc<Check>>,
    /// Something was taken out of the index, so that the one on the disk is out of date.
    pub(super) unstaged: bool,
    /// What was last handed to a credential helper to store.
    pub(super) stored_credential: String,
}

impl Notes {
    /// The new work tree that a directory lies in.
    pub(super) fn made_at(&self, directory: &str) -> Option<(&str, Option<&Site>)> {
        let (top, owner) = path::ancestors(directory).find_map(|above| self.made.get_key_value(above))?;
        Some((top, owner.as_ref()))
    }
}

impl Evaluator<'_> {
    /// The repository as it is on the disk.
    pub(super) fn git_repository(&mut self, site: &Site) -> Option<Rc<Repository>> {
        let open = || site.repository(self.machine.host).map(Rc::new);
        (!site.is_new).then(|| self.git.repositories.entry(site.clone()).or_insert_with(open).clone())?
    }

    /// The repository's settings by now. Changing them lasts for the rest of the command.
    pub(super) fn stored_config(&mut self, site: &Site) -> &mut Rc<Config> {
        let made = self.git.made_at(&site.directory).filter(|_| site.is_new);
        let (top, owner) = made.map_or(("", None), |(top, owner)| (top, owner.cloned()));
        let top = top.to_owned();
        let repository = self.git_repository(owner.as_ref().unwrap_or(site));
        let key = repository.as_ref().map_or(top, |repository| repository.common_dir().into());
        let (host, is_local) = (self.machine.host, self.frame.place == Place::Local);
        let load = || Rc::new(if is_local { Config::load(host, repository.as_deref()) } else { Config::default() });
        self.git.configs.entry(key).or_insert_with(load)
    }

    /// Those settings under the call's own.
    pub(super) fn git_config(&mut self, git: &Git<'_>) -> Rc<Config> {
        let mut config = self.stored_config(&git.site).clone();
        git.settings.iter().for_each(|(key, value)| Rc::make_mut(&mut config).add(key, value));
        config
    }

    pub(super) fn note_switch(&mut self, site: &Site, branch: &str) {
        let top = self.git_top(site).unwrap_or_default();
        self.git.switches.entry(top).or_default().push((self.current, branch.into()));
    }

    /// The branches that earlier steps may have left checked out, the latest first, and whether one of them is.
    pub(super) fn switched_to(&mut self, site: &Site) -> (Vec<String>, bool) {
        if self.git.switches.is_empty() {
            return (Vec::new(), false);
        }
        let top = self.git_top(site).unwrap_or_default();
        let mut branches = Vec::new();
        for (command, branch) in self.git.switches.get(&top).into_iter().flatten().rev().take(MAX_SWITCHES) {
            branches.push(branch.clone());
            if self.has_surely_run(*command) {
                return (branches, true);
            }
        }
        (branches, false)
    }

    /// The branches that may be checked out, the likeliest first.
    pub(super) fn current_branches(&mut self, site: &Site) -> Vec<String> {
        let (mut branches, is_sure) = self.switched_to(site);
        if !is_sure {
            branches.extend(self.git_repository(site).and_then(|repository| repository.branch(self.machine.host)));
        }
        branches.retain(|branch| !branch.is_empty());
        branches
    }

    /// Where `git switch -` leads.
    pub(super) fn previous_branch(&mut self, site: &Site) -> Option<String> {
        let top = self.git_top(site).unwrap_or_default();
        match self.git.switches.get(&top).map(Vec::as_slice).unwrap_or_default() {
            [.., (_, before), _] => Some(before.clone()),
            [_] => self.git_repository(site)?.branch(self.machine.host),
            [] => self.git_repository(site)?.previous_branch(self.machine.host),
        }
    }
}
