//! What is unsaved when a command is reached: the repository as it is on the disk, after the steps before it.
//!
//! A step that saves work counts only where it surely ran. One that exposes work counts wherever it may have run.
//! What the command itself writes is not work that could be lost, since running it again brings that back.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::work::{File, Work};
use crate::base::path;
use crate::base::text;
use crate::facts::effects::{Action, Command, Deleting, Facts, Place, Premise, Purpose};
use crate::world::git::{Check, Operation, Pathspec, Reach, Repository, Site, Step, Unreadable};
use crate::world::machine::Machine;

/// Bounds the files looked at and the steps replayed for one verdict.
const BUDGET: usize = 2_000_000;
/// After this many steps the whole work tree is followed, so that one replay serves questions about any path.
const MANY_STEPS: usize = 64;
const TOO_LONG: Unreadable = Unreadable("the state after so many steps");

/// A work tree, paths in it, and whether untracked files are looked for.
type Selection = (String, Pathspec, bool);

pub struct History<'a> {
    pub(super) machine: &'a Machine<'a>,
    pub(super) facts: &'a Facts,
    relevant: OnceCell<Relevant>,
    repositories: RefCell<BTreeMap<Site, Option<Rc<Repository>>>>,
    on_disk: RefCell<BTreeMap<Selection, Result<Work, Unreadable>>>,
    last_replay: Cell<Option<Replay>>,
    spent: Cell<usize>,
}

struct Relevant {
    /// The commands that use git, or delete, move or copy.
    commands: Vec<usize>,
    /// The first that brings in files from other paths, and the first that brings in ones that were untracked.
    first_move: usize,
    first_stage: usize,
}

/// A work tree after some steps. The next question goes on from there if it can.
struct Replay {
    /// What was selected, the question's `deleted` where there are moves, and the looks that found nothing.
    subject: (Selection, Option<String>, Vec<Rc<Check>>),
    steps: usize,
    /// The commands to which each of those steps is as sure as it was taken to be.
    holds_for: Range<usize>,
    work: Work,
}

/// A question about one work tree, as a command finds it.
pub(super) struct Question<'q> {
    pub command: usize,
    pub repository: &'q Repository,
    pub paths: &'q Pathspec,
    pub untracked: bool,
    /// Moves of this path, or of a directory above it, are not followed: what was moved is deleted all the same.
    pub deleted: Option<&'q str>,
}

impl<'a> History<'a> {
    pub fn new(machine: &'a Machine<'a>, facts: &'a Facts) -> Self {
        let (repositories, on_disk, last_replay) = Default::default();
        Self { machine, facts, relevant: OnceCell::new(), repositories, on_disk, last_replay, spent: Cell::new(0) }
    }

    /// Where the directory cannot be seen, it may well be the project's.
    pub(super) fn repository(&self, site: &Site) -> Option<Rc<Repository>> {
        let open = || match path::is_absolute(&site.directory) {
            true => site.repository(self.machine.host).map(Rc::new),
            false => Repository::discover(self.machine.host, self.machine.root()).map(Rc::new),
        };
        self.repositories.borrow_mut().entry(site.clone()).or_insert_with(open).clone()
    }

    pub(super) fn work(&self, question: &Question<'_>) -> Result<Work, Unreadable> {
        let relevant = self.relevant.get_or_init(|| Relevant::new(&self.facts.commands));
        let steps = relevant.commands.partition_point(|&index| index < question.command);
        let moves = relevant.first_move < question.command;
        let is_whole = moves || steps > MANY_STEPS;
        let paths = if is_whole { Pathspec::everything() } else { question.paths.clone() };
        let untracked = question.untracked || is_whole || relevant.first_stage < question.command;
        let selection = (question.repository.work_tree().to_owned(), paths, untracked);
        let subject = (selection, question.deleted.filter(|_| moves).map(String::from), self.checks(question));
        let mut checks = Vec::new();
        let mut replay = match self.last_replay.take() {
            Some(last) if last.subject == subject && last.holds_for.contains(&question.command) => last,
            _ => {
                let work = self.on_disk(question.repository, &subject.0)?;
                checks.clone_from(&subject.2);
                Replay { subject, steps: 0, holds_for: 0..usize::MAX, work }
            }
        };
        let mut rule_out = |work: &mut Work, before: usize| {
            for check in checks.extract_if(.., |check| check.command < before) {
                work.rule_out(&pathspec(&check.paths, &check.site, question.repository), check.reach);
            }
        };
        for &index in relevant.commands.get(replay.steps..steps).unwrap_or_default() {
            rule_out(&mut replay.work, index);
            let Some(command) = self.facts.commands.get(index) else { continue };
            self.spend(1 + replay.work.files.len() * command.effects.len())?;
            let is_reached = command.sure_until > question.command;
            if is_reached {
                replay.holds_for.end = replay.holds_for.end.min(command.sure_until);
            }
            self.replay(&mut replay.work, command, question, is_reached || self.is_stash_if_needed(index, command));
        }
        rule_out(&mut replay.work, question.command);
        (replay.steps, replay.holds_for.start) = (steps, question.command);
        let mut work = replay.work.clone();
        self.last_replay.set(Some(replay));
        self.spend(work.files.len() + work.stashes.len())?;
        work.files.retain(|file, _| question.paths.matches(file));
        Ok(work)
    }

    /// The looks at this work tree that must have found nothing for the command to be reached.
    fn checks(&self, question: &Question<'_>) -> Vec<Rc<Check>> {
        let premises = self.facts.commands.get(question.command).into_iter().flat_map(|it| it.premises.iter());
        let checks = premises.filter_map(|it| if let Premise::Clean(check) = it { Some(check) } else { None });
        checks.filter(|check| self.is_in(&check.site, question.repository)).cloned().collect()
    }

    /// `git diff --quiet || git stash` skips the stash only when there is nothing to save.
    fn is_stash_if_needed(&self, index: usize, command: &Command) -> bool {
        let mut before = self.facts.commands.get(index.saturating_sub(2)..index).unwrap_or_default().iter();
        let looks = |test: &Command| test.purpose == Some(Purpose::LookForChanges);
        operations(command).any(|it| matches!(it.step, Step::Stash { .. })) && before.any(looks)
    }

    fn on_disk(&self, repository: &Repository, selection: &Selection) -> Result<Work, Unreadable> {
        let (_, paths, untracked) = selection;
        let read = || {
            self.spend(repository.cost(self.machine.host, paths)?.min(BUDGET / 16))?;
            Work::read(self.machine.host, repository, paths, *untracked)
        };
        self.on_disk.borrow_mut().entry(selection.clone()).or_insert_with(read).clone()
    }

    fn spend(&self, cost: usize) -> Result<(), Unreadable> {
        self.spent.set(self.spent.get().saturating_add(cost));
        if self.spent.get() > BUDGET { Err(TOO_LONG) } else { Ok(()) }
    }

    fn replay(&self, work: &mut Work, command: &Command, question: &Question<'_>, sure: bool) {
        let repository = question.repository;
        let inside = |at: &str| path::relative_to(at, repository.work_tree()).map(String::from);
        let by_git = operations(command).next().is_some();
        let relocate = |work: &mut Work, from: &str, to: &str| {
            if let Some(from) = inside(from).filter(|from| text::is_known(from)) {
                let files = work.take(&Pathspec::under(&from), Reach::Untracked, sure);
                let moved = files.keys().map(|file| [to, file.strip_prefix(&from).unwrap_or_default()].concat());
                moved.for_each(|file| self.arrive(work, repository, &file, by_git));
            }
        };

        for action in local_actions(command) {
            match action {
                Action::Git(operation) if self.is_in(&operation.site, repository) => {
                    self.replay_git(work, operation, repository, sure);
                }
                Action::Delete(from, Deleting::Move { to }) => {
                    if !question.deleted.is_some_and(|deleted| path::is_within(deleted, &from.path)) {
                        relocate(work, &from.path, to);
                    }
                }
                Action::Delete(target, how)
                    if (!by_git || path::name(&target.path) == ".gitignore") && *how != Deleting::Mirror =>
                {
                    inside(&target.path).inspect(|at| work.delete(at, sure));
                }
                Action::Copy { from, to } => relocate(work, &from.path, &to.path),
                _ => {}
            }
        }
    }

    fn replay_git(&self, work: &mut Work, operation: &Operation, repository: &Repository, sure: bool) {
        let host = self.machine.host;
        let select = |words: &[String]| pathspec(words, &operation.site, repository);
        match &operation.step {
            Step::Stage { paths, reach } => work.stage(&select(paths), *reach, sure),
            Step::Unstage { paths } => {
                work.unstage(&select(paths), |file| repository.revision_has(host, "HEAD", file) != Some(true));
            }
            Step::Untrack { paths } => work.unstage(&select(paths), |_| true),
            Step::Commit => _ = work.take(&Pathspec::everything(), Reach::Staged, sure),
            Step::Stash { paths, reach } => work.stash(&select(paths), *reach, sure),
            Step::Export { paths, reach, file } => {
                if !work.take(&select(paths), *reach, sure).is_empty() {
                    self.arrive(work, repository, file, false);
                }
            }
            Step::Unstash { entry, applies, drops } if *entry < work.stashes.len() => {
                work.unstash(*entry, *applies, *drops, sure);
            }
            Step::Unstash { applies: true, drops: true, .. } if sure && repository.stash_count(host) > 0 => {
                work.pop_older_stash();
            }
            Step::Overwrite(_) | Step::Clean(_) => work.stashes.iter_mut().for_each(|stash| stash.applied = false),
            _ => {}
        }
    }

    /// Notes that work now lies in this file, if that is in the work tree.
    fn arrive(&self, work: &mut Work, repository: &Repository, file: &str, staged: bool) {
        if let Some(file) = path::relative_to(file, repository.work_tree()) {
            let ignored = !staged && repository.is_ignored(self.machine.host, file);
            work.files.insert(file.into(), File { staged, untracked: !staged, ignored, ..File::default() });
        }
    }

    fn is_in(&self, site: &Site, repository: &Repository) -> bool {
        let is_same = |found: Rc<Repository>| found.work_tree() == repository.work_tree();
        !site.is_new && self.repository(site).is_some_and(is_same)
    }
}

impl Relevant {
    fn new(commands: &[Command]) -> Self {
        let first = |is_one: fn(&Command) -> bool| commands.iter().position(is_one).unwrap_or(usize::MAX);
        Self {
            commands: (0..).zip(commands).filter(|(_, command)| is_relevant(command)).map(|(index, _)| index).collect(),
            first_move: first(|command| local_actions(command).any(is_move)),
            first_stage: first(|command| operations(command).any(|it| matches!(it.step, Step::Stage { .. }))),
        }
    }
}

pub(super) fn pathspec(words: &[String], site: &Site, repository: &Repository) -> Pathspec {
    let is_inside = path::is_within(&site.directory, repository.work_tree());
    Pathspec::parse(words, if is_inside { &site.directory } else { repository.work_tree() }, repository.work_tree())
}

fn local_actions(command: &Command) -> impl Iterator<Item = &Action> {
    command.effects.iter().filter(|effect| effect.place == Place::Local).map(|effect| &effect.action)
}

fn operations(command: &Command) -> impl Iterator<Item = &Operation> {
    local_actions(command)
        .filter_map(|action| if let Action::Git(operation) = action { Some(&**operation) } else { None })
}

fn is_move(action: &Action) -> bool {
    match action {
        Action::Git(operation) => matches!(operation.step, Step::Export { .. }),
        _ => matches!(action, Action::Delete(_, Deleting::Move { .. }) | Action::Copy { .. }),
    }
}

fn is_relevant(command: &Command) -> bool {
    local_actions(command).any(|action| matches!(action, Action::Git(_) | Action::Delete(..) | Action::Copy { .. }))
}
