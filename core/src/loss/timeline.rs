//! What is unsaved when a command is reached: the repository as it is on the disk, after the steps before it.
//!
//! A step that saves work counts only where it surely ran. One that exposes work counts wherever it may have run.
//! What the command itself writes is not work that could be lost, since running it again brings that back.

use std::cell::{Cell, LazyCell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::unsaved::{FileState, Look, OLDER_STASH, Ran, Unsaved};
use crate::base::order;
use crate::base::{path, text};
use crate::facts::effects::{Action, Command, CopyForm, Deleting, Facts, Place, Premise};
use crate::world::effort::{Cost, Exhausted};
use crate::world::git::{Check, Operation, Pathspec, Repository, Site, Step, Unreadable};
use crate::world::machine::Machine;

/// After this many steps the whole work tree is followed, so that one replay serves questions about any path.
const MANY_STEPS: usize = 64;
/// Replaying an effect at all takes about as long as trying it on this many files.
const STEP_AS_FILES: usize = 8;

pub(super) struct Timeline<'a> {
    machine: &'a Machine<'a>,
    facts: &'a Facts,
    relevant: OnceCell<Relevant>,
    on_disk: RefCell<BTreeMap<Selection, Result<Unsaved, Unreadable>>>,
    last_replay: Cell<Option<Replay>>,
}

/// A question about one work tree, as a command finds it.
pub(super) struct Inquiry<'q> {
    pub command: usize,
    pub repository: &'q Repository,
    pub paths: &'q Pathspec,
    pub look: Look,
    /// Moves of this path, or of a directory above it, are not followed: what was moved is deleted all the same.
    pub deleted: Option<&'q str>,
}

/// What is read from the disk.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Selection {
    work_tree: String,
    paths: Pathspec,
    look: Look,
}

/// All that a replay depends on, but for how far it goes.
#[derive(PartialEq)]
struct Start {
    selection: Selection,
    deleted: Option<String>,
    /// The looks for unsaved work that found none.
    checks: Vec<Rc<Check>>,
    failed: Vec<usize>,
}

/// A work tree after some steps. The next inquiry goes on from there if it can.
struct Replay {
    start: Start,
    steps: usize,
    /// The commands to which each of those steps is as sure as it was taken to be.
    holds_for: Range<usize>,
    unsaved: Unsaved,
}

struct Relevant {
    /// The commands that use git, or delete, move or copy.
    commands: Vec<usize>,
    /// The first that brings in files from other paths, and the first that brings in ones that were untracked.
    first_move: usize,
    first_stage: usize,
}

impl<'a> Timeline<'a> {
    pub fn new(machine: &'a Machine<'a>, facts: &'a Facts) -> Self {
        Self { machine, facts, relevant: OnceCell::new(), on_disk: RefCell::default(), last_replay: Cell::new(None) }
    }

    pub fn unsaved(&self, inquiry: &Inquiry<'_>) -> Result<Unsaved, Unreadable> {
        let steps = self.steps_before(inquiry.command);
        let start = self.start(inquiry, steps.len());
        let (mut replay, mut checks) = match self.last_replay.take() {
            Some(last) if last.start == start && last.holds_for.contains(&inquiry.command) => (last, Vec::new()),
            _ => {
                let (unsaved, checks) = (self.on_disk(inquiry.repository, &start.selection)?, start.checks.clone());
                (Replay { start, steps: 0, holds_for: 0..usize::MAX, unsaved }, checks)
            }
        };
        let mut rule_out = |unsaved: &mut Unsaved, before: usize| {
            for check in checks.extract_if(.., |check| check.command < before) {
                unsaved.rule_out(&check.site.select(&check.paths, inquiry.repository), check.reach);
            }
        };
        for &index in steps.get(replay.steps..).unwrap_or_default() {
            rule_out(&mut replay.unsaved, index);
            let Some(command) = self.facts.commands.get(index) else { continue };
            self.afford_replaying(command, replay.unsaved.files.len())?;
            let sure_until = self.sure_until(command, &replay.unsaved, inquiry.repository);
            let is_sure = sure_until > inquiry.command && !replay.start.failed.contains(&index);
            if is_sure {
                replay.holds_for.end = replay.holds_for.end.min(sure_until);
            }
            let ran = if is_sure { Ran::Surely } else { Ran::Perhaps };
            self.replay(&mut replay.unsaved, command, inquiry, ran);
        }
        rule_out(&mut replay.unsaved, inquiry.command);
        (replay.steps, replay.holds_for.start) = (steps.len(), inquiry.command);

        self.machine.effort.spend(replay.unsaved.cost_of_copy())?;
        self.machine.effort.spend(inquiry.paths.cost_of_testing(replay.unsaved.files.len()))?;
        let selected = replay.unsaved.files.iter().filter(|(path, _)| inquiry.paths.matches(path));
        let files = order::tree(selected.map(|(path, file)| (path.clone(), *file)));
        let unsaved = Unsaved { files, stashes: replay.unsaved.stashes.clone() };
        self.last_replay.set(Some(replay));
        Ok(unsaved)
    }

    /// What git may have done to a repository before a command.
    pub fn operations_before(&self, command: usize, repository: &Repository) -> Result<Vec<&'a Operation>, Unreadable> {
        let (facts, steps) = (self.facts, self.steps_before(command));
        self.machine.effort.spend(Cost::Paths(4 * steps.len()))?;
        let commands = steps.iter().filter_map(|&index| facts.commands.get(index));
        Ok(commands.flat_map(operations).filter(|operation| self.is_in(&operation.site, repository)).collect())
    }

    /// Whether a step before the command has surely copied all of a directory to somewhere outside `deleted`.
    pub fn is_copied(&self, command: usize, directory: &str, deleted: &str) -> bool {
        if self.machine.effort.spend(Cost::Paths(self.steps_before(command).len())).is_err() {
            return false;
        }
        let failed = self.failures(command);
        let earlier = self.steps_before(command).iter().filter(|index| !failed.contains(index));
        let sure = earlier.filter_map(|&index| self.facts.commands.get(index)).filter(|it| it.sure_until > command);
        sure.flat_map(local_actions).any(|action| match action {
            Action::Copy { from, to, form } => {
                path::is_within(directory, &from.path)
                    && !form.leaves_out(directory)
                    && !path::is_within(&to.path, deleted)
            }
            _ => false,
        })
    }

    /// Where the directory cannot be seen, it may well be the project's.
    pub fn repository(&self, site: &Site) -> Option<Rc<Repository>> {
        let Machine { host, repositories, .. } = self.machine;
        if path::is_absolute(&site.directory) {
            repositories.of(*host, site)
        } else {
            repositories.around(*host, self.machine.root())
        }
    }

    /// Each effect goes through the files once, and so does each of git's patterns.
    fn afford_replaying(&self, command: &Command, files: usize) -> Result<(), Exhausted> {
        let effort = &self.machine.effort;
        effort
            .spend(Cost::Paths((STEP_AS_FILES + files).saturating_mul(command.effects.len()) + command.argv.len()))?;
        if operations(command).next().is_none() {
            return Ok(());
        }
        let is_pattern = |word: &&String| word.contains(['*', '?', '[', ':']) || !text::is_known(word);
        effort.spend(Cost::Paths(files.saturating_mul(command.argv.iter().filter(is_pattern).count())))
    }

    fn relevant(&self) -> &Relevant {
        self.relevant.get_or_init(|| Relevant::new(&self.facts.commands))
    }

    fn steps_before(&self, command: usize) -> &[usize] {
        let all = &self.relevant().commands;
        all.get(..all.partition_point(|&index| index < command)).unwrap_or_default()
    }

    fn start(&self, inquiry: &Inquiry<'_>, steps: usize) -> Start {
        let has_moves = self.relevant().first_move < inquiry.command;
        let is_whole = has_moves || steps > MANY_STEPS;
        let selection = Selection {
            work_tree: inquiry.repository.work_tree().into(),
            paths: if is_whole { Pathspec::everything() } else { inquiry.paths.clone() },
            look: if is_whole || self.relevant().first_stage < inquiry.command {
                Look::Everything
            } else {
                inquiry.look
            },
        };
        Start {
            selection,
            deleted: inquiry.deleted.filter(|_| has_moves).map(String::from),
            failed: self.failures(inquiry.command),
            checks: self.checks(inquiry),
        }
    }

    /// The looks at this work tree that must have found nothing for the command to be reached.
    fn checks(&self, inquiry: &Inquiry<'_>) -> Vec<Rc<Check>> {
        let premises = self.facts.commands.get(inquiry.command).into_iter().flat_map(|it| it.premises.iter());
        let checks = premises.filter_map(|it| if let Premise::Clean(check) = it { Some(check) } else { None });
        checks.filter(|check| self.is_in(&check.site, inquiry.repository)).cloned().collect()
    }

    /// The commands that must have failed for this one to be reached, as the stash in `git stash || git reset --hard`.
    fn failures(&self, command: usize) -> Vec<usize> {
        let premises = self.facts.commands.get(command).into_iter().flat_map(|it| it.premises.iter());
        premises.filter_map(|it| if let Premise::Failed(index) = it { Some(*index) } else { None }).collect()
    }

    /// The stash in `git diff --quiet || git stash` is as sure as the look before it, where that will find something.
    fn sure_until(&self, command: &Command, unsaved: &Unsaved, repository: &Repository) -> usize {
        let finds_work = |check: &Rc<Check>| {
            self.is_in(&check.site, repository)
                && unsaved.shows(&check.site.select(&check.paths, repository), check.reach)
        };
        let checks = &command.skipped_if_clean;
        let first = checks.first().and_then(|check| self.facts.commands.get(check.command));
        first.filter(|_| checks.iter().any(finds_work)).unwrap_or(command).sure_until
    }

    fn on_disk(&self, repository: &Repository, selection: &Selection) -> Result<Unsaved, Unreadable> {
        let read = || Unsaved::read(self.machine.host, repository, &selection.paths, selection.look);
        let mut known = self.on_disk.borrow_mut();
        let unsaved = known.entry(selection.clone()).or_insert_with(read).as_ref().map_err(|cause| *cause)?;
        self.machine.effort.spend(unsaved.cost_of_copy())?;
        Ok(unsaved.clone())
    }

    fn replay(&self, unsaved: &mut Unsaved, command: &Command, inquiry: &Inquiry<'_>, ran: Ran) {
        let repository = inquiry.repository;
        let by_git = operations(command).next().is_some();
        let arrival = if by_git { Arrival::Staged } else { Arrival::Untracked };
        let relocate = |unsaved: &mut Unsaved, from: &str, to: &str, form: &CopyForm| {
            // What is copied may hold the whole work tree.
            let is_copied = |file: &str| {
                let whole = repository.absolute(file);
                file != OLDER_STASH && path::is_within(&whole, from) && !form.leaves_out(&whole)
            };
            for file in unsaved.take_copied(is_copied, ran) {
                let whole = repository.absolute(&file);
                let below = path::relative_to(&whole, from).filter(|_| !form.is_packed).unwrap_or_default();
                self.arrive(unsaved, repository, &path::join(to, below), arrival);
            }
        };
        for action in local_actions(command) {
            match action {
                Action::Git(operation) if self.is_in(&operation.site, repository) => {
                    self.replay_git(unsaved, operation, repository, ran);
                }
                Action::Copy { from, to, form } => relocate(unsaved, &from.path, &to.path, form),
                Action::Delete(from, Deleting::Move { to }) => {
                    if !inquiry.deleted.is_some_and(|deleted| path::is_within(deleted, &from.path)) {
                        relocate(unsaved, &from.path, to, &CopyForm::default());
                    }
                }
                Action::Delete(target, Deleting::File | Deleting::Tree) => {
                    // Git's own deletes take no unsaved work, but one of `.gitignore` exposes files.
                    let counts = !by_git || path::name(&target.path) == ".gitignore";
                    if counts && let Some(inside) = path::relative_to(&target.path, repository.work_tree()) {
                        unsaved.delete(inside, ran);
                    }
                }
                _ => {}
            }
        }
    }

    fn replay_git(&self, unsaved: &mut Unsaved, operation: &Operation, repository: &Repository, ran: Ran) {
        let host = self.machine.host;
        let select = |words: &[String]| operation.site.select(words, repository);
        match &operation.step {
            Step::Stage { paths, reach } => unsaved.stage(&select(paths), *reach, ran),
            Step::Unstage { paths } => {
                let head = LazyCell::new(|| repository.revision(host, "HEAD"));
                let is_committed = |file: &str| repository.tree_has(host, head.as_ref()?.tree, file);
                unsaved.unstage(&select(paths), |file| is_committed(file) != Some(true));
            }
            Step::Untrack { paths } => unsaved.unstage(&select(paths), |_| true),
            Step::Commit => unsaved.commit(ran),
            Step::Stash { paths, reach } => unsaved.stash(&select(paths), *reach, ran),
            Step::Export { paths, reach, file } => {
                if !unsaved.take(&select(paths), *reach, ran).is_empty() {
                    self.arrive(unsaved, repository, file, Arrival::Untracked);
                }
            }
            Step::Unstash { entry, applies: true, drops: true } if *entry >= unsaved.stashes.len() => {
                if ran == Ran::Surely && !repository.stashes(host).is_empty() {
                    unsaved.pop_older_stash();
                }
            }
            Step::Unstash { entry, applies: true, drops: true } => unsaved.pop_stash(*entry, ran),
            Step::Unstash { entry, applies: true, drops: false } => unsaved.apply_stash(*entry, ran),
            Step::Unstash { entry, applies: false, .. } => unsaved.drop_stash(*entry, ran),
            Step::Overwrite(_) | Step::Clean(_) | Step::Abort(_) | Step::ResetMerge => unsaved.overwrite(),
            _ => {}
        }
    }

    /// Notes that work now lies in this file, if that is in the work tree.
    fn arrive(&self, unsaved: &mut Unsaved, repository: &Repository, file: &str, arrival: Arrival) {
        let Some(file) = path::relative_to(file, repository.work_tree()) else { return };
        let state = match arrival {
            Arrival::Staged => FileState { staged: true, ..FileState::default() },
            Arrival::Untracked => FileState {
                untracked: true,
                ignored: repository.is_ignored(self.machine.host, file),
                ..FileState::default()
            },
        };
        unsaved.files.insert(file.into(), state);
    }

    fn is_in(&self, site: &Site, repository: &Repository) -> bool {
        let is_same = |found: Rc<Repository>| found.work_tree() == repository.work_tree();
        !site.is_new && self.repository(site).is_some_and(is_same)
    }
}

/// How git sees a file that work was moved to.
#[derive(Clone, Copy)]
enum Arrival {
    Staged,
    Untracked,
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
