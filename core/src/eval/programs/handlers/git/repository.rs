//! One run of git, and its repository as earlier steps have left it.

use std::rc::Rc;

use super::command_line::CommandLine;
use crate::base::path;
use crate::eval::process::{HasProcess, Process};
use crate::eval::programs::runner::{Launcher, Runner};
use crate::facts::effects::Action;
use crate::world::git::{Config, Operation, Repository, Step};

/// How many switches back the branch is looked for.
const MAX_SWITCHES: usize = 16;

pub struct Git<'g, 'm> {
    pub process: &'g mut Process<'m>,
    pub launcher: &'static dyn Launcher,
    pub line: &'g CommandLine<'g>,
}

impl<'m> HasProcess<'m> for Git<'_, 'm> {
    fn process(&mut self) -> &mut Process<'m> {
        self.process
    }
}

impl<'m> Git<'_, 'm> {
    pub fn runner(&mut self) -> Runner<'_, 'm> {
        Runner { process: self.process, launcher: self.launcher }
    }

    pub fn record_step(&mut self, step: Step) {
        let switched_to = self.switched_to().0.into_iter().next();
        self.process.record(Action::Git(Box::new(Operation { site: self.line.site.clone(), step, switched_to })));
    }

    /// The repository as it is on the disk.
    pub fn repository(&mut self) -> Option<Rc<Repository>> {
        self.process.repositories.open(self.process.machine, &self.line.site)
    }

    /// The top of the work tree.
    pub fn top(&mut self) -> Option<String> {
        let made = self.process.repositories.made_at(&self.line.site.directory).map(|(top, _)| top.to_owned());
        let on_disk = || self.repository().map(|repository| repository.work_tree().to_owned());
        made.or_else(on_disk).filter(|top| path::is_absolute(top))
    }

    /// The repository's settings by now. Changing them lasts for the rest of the command.
    pub fn stored_config(&mut self) -> &mut Rc<Config> {
        self.process.repositories.config(self.process.machine, &self.line.site, self.process.place.get())
    }

    /// Those settings under the call's own.
    pub fn config(&mut self) -> Rc<Config> {
        let mut config = self.stored_config().clone();
        self.process.pay(config.entries().count() / 16);
        for (key, value) in &self.line.settings {
            Rc::make_mut(&mut config).add(key, value);
        }
        config
    }

    pub fn note_switch(&mut self, branch: &str) {
        let top = self.top().unwrap_or_default();
        self.process.repositories.note_switch(top, self.process.recorder.index(), branch);
    }

    /// The branches that earlier steps may have left checked out, the latest first, and whether one of them is.
    fn switched_to(&mut self) -> (Vec<String>, bool) {
        if !self.process.repositories.has_switches() {
            return (Vec::new(), false);
        }
        let top = self.top().unwrap_or_default();
        let mut branches = Vec::new();
        for (command, branch) in self.process.repositories.switches(&top).iter().rev().take(MAX_SWITCHES) {
            branches.push(branch.clone());
            if self.process.recorder.has_surely_run(*command) {
                return (branches, true);
            }
        }
        (branches, false)
    }

    /// The branches that may be checked out, the likeliest first.
    pub fn current_branches(&mut self) -> Vec<String> {
        let (mut branches, is_sure) = self.switched_to();
        if !is_sure {
            branches.extend(self.repository().and_then(|repository| repository.branch(self.process.machine.host)));
        }
        branches.retain(|branch| !branch.is_empty());
        branches
    }

    /// Where `git switch -` leads.
    pub fn previous_branch(&mut self) -> Option<String> {
        let (top, host) = (self.top().unwrap_or_default(), self.process.machine.host);
        match self.process.repositories.switches(&top) {
            [.., (_, before), _] => Some(before.clone()),
            [_] => self.repository()?.branch(host),
            [] => self.repository()?.previous_branch(host),
        }
    }
}
