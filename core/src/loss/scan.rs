//! Lists, one by one, the files on the disk that git could not bring back.

use std::collections::VecDeque;
use std::rc::Rc;

use super::lost::{Gap, Loss, LostFile, State};
use crate::base::host::{FileError, FileKind};
use crate::base::order;
use crate::base::{path, text};
use crate::world::effort::Cost;
use crate::world::git::{Pathspec, Repository, Unreadable, Untracked, UntrackedKind};
use crate::world::machine::Machine;

/// What a scan takes in. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    /// Edited, staged and untracked files, and all that is in no repository.
    Work,
    Ignored,
    /// The files of each `.git` that holds commits which exist nowhere else.
    History,
}

#[derive(Clone, Copy)]
pub struct Scan<'a> {
    pub extent: Extent,
    /// Whether to leave out a directory, given in full. It is asked only about those that hold nothing tracked.
    pub prune: &'a dyn Fn(&str) -> bool,
    /// The most files that are listed.
    pub cap: usize,
    /// The most ignored files among them. Past that the scan goes on with the others.
    pub ignored_cap: usize,
}

impl Scan<'_> {
    /// The unsaved files at or under an absolute path, which may hold holes. Submodules and other repositories in it
    /// answer for their own files. A repository's work comes before what it ignores, and that level by level.
    pub fn at(&self, machine: &Machine<'_>, pattern: &str) -> Loss {
        let known = path::ancestors(pattern).find(|above| text::is_known(above)).unwrap_or_default();
        if !path::is_absolute(known) || machine.kind(known).is_none() {
            return Loss::default();
        }
        let in_git_directory = path::ancestors(known).find(|above| path::name(above) == ".git");
        // A link is an entry of the directory that it lies in, wherever it leads.
        let directory =
            if machine.kind(known) == Some(FileKind::Directory) { Some(known) } else { path::parent(known) };
        let repository = directory.and_then(|directory| machine.repositories.around(machine.host, directory));
        let base = repository.as_ref().map_or(path::split_root(known).0, |repository| repository.work_tree());
        let paths = Pathspec::under(path::relative_to(pattern, base).unwrap_or_default());
        let mut walk =
            Walk { scan: self, machine, known, base, paths, queue: VecDeque::new(), ignored: 0, loss: Loss::default() };
        match (&repository, in_git_directory) {
            (_, Some(git_directory)) => walk.enter(git_directory, State::History),
            (Some(repository), None) => walk.queue.push_back(Job::Repository(repository.clone())),
            (None, None) => walk.enter(machine.root_of(known).unwrap_or(known), State::Unversioned),
        }
        walk.finish()
    }

    /// The same loss, with the files of each directory that goes whole in place of that directory.
    pub fn spell_out(&self, machine: &Machine<'_>, mut loss: Loss) -> Loss {
        let mut files = Vec::new();
        for file in std::mem::take(&mut loss.files) {
            if file.is_directory {
                let inside = Self { cap: self.cap.saturating_sub(files.len()), ..*self }.at(machine, &file.path);
                loss.gap = loss.gap.or(inside.gap);
                files.extend(inside.files);
            } else if files.len() >= self.cap {
                loss.gap = Some(Gap::Cap);
            } else if file.state != State::Ignored || self.extent >= Extent::Ignored {
                files.push(file);
            }
        }
        Loss { files, ..loss }
    }
}

enum Job {
    Repository(Rc<Repository>),
    /// One in which every file is in this state.
    Directory(String, State),
}

struct Walk<'a> {
    scan: &'a Scan<'a>,
    machine: &'a Machine<'a>,
    /// The part of the pattern that has no holes.
    known: &'a str,
    /// What `paths` is relative to.
    base: &'a str,
    paths: Pathspec,
    queue: VecDeque<Job>,
    /// How many ignored files have been found.
    ignored: usize,
    loss: Loss,
}

impl Walk<'_> {
    fn finish(mut self) -> Loss {
        while self.loss.gap != Some(Gap::Cap)
            && let Some(job) = self.queue.pop_front()
        {
            let done = match job {
                Job::Repository(repository) => self.repository(&repository),
                Job::Directory(_, State::Ignored) if self.ignored > self.scan.ignored_cap => Ok(()),
                Job::Directory(directory, state) => self.directory(&directory, state),
            };
            if let Err(cause) = done {
                self.loss.gap = self.loss.gap.or(Some(Gap::Unreadable(cause)));
            }
        }
        self.loss
    }

    fn repository(&mut self, repository: &Repository) -> Result<(), Unreadable> {
        let host = self.machine.host;
        let paths = if repository.work_tree() == self.base { self.paths.clone() } else { Pathspec::everything() };
        let changes = match repository.changes(host, &paths) {
            Ok(changes) => changes,
            Err(Unreadable::TooMuch) => return Err(Unreadable::TooMuch),
            // What git cannot vouch for is all unsaved.
            Err(_) => {
                self.enter(repository.work_tree(), State::Unversioned);
                return Ok(());
            }
        };
        for (file, change) in changes.iter().filter(|(_, change)| change.edited || (change.staged && !change.merged)) {
            let file = repository.absolute(file);
            // What is staged may have been deleted since.
            if change.edited || self.machine.kind(&file).is_some_and(|kind| kind != FileKind::Directory) {
                self.add_file(file, if change.edited { State::Edited } else { State::Staged });
            }
        }
        let named = path::relative_to(self.known, repository.work_tree()).unwrap_or_default();
        if self.machine.kind(self.known) != Some(FileKind::Directory) && repository.tracks(host, named)? {
            return Ok(());
        }
        for submodule in repository.submodules_reached(host, &paths)? {
            self.queue.push_back(Job::Repository(self.machine.repositories.open(submodule)));
        }
        self.untracked(repository, &paths)?;
        self.history(repository);
        Ok(())
    }

    fn untracked(&mut self, repository: &Repository, paths: &Pathspec) -> Result<(), Unreadable> {
        let prune = self.scan.prune;
        let is_closed = |found: &Untracked| found.ignored || prune(&repository.absolute(&found.path));
        let mut outline = repository.untracked_outline(self.machine.host, paths, &is_closed)?;
        outline.retain(|found| !found.ignored || self.scan.extent >= Extent::Ignored);
        order::sort_by_key(&mut outline, |found| found.ignored);
        for found in outline {
            let state = if found.ignored { State::Ignored } else { State::Untracked };
            let path = repository.absolute(&found.path);
            match found.kind {
                UntrackedKind::File => self.add_file(path, state),
                UntrackedKind::EmptyDirectory if !found.in_new_directory => {}
                _ if prune(&path) => {}
                _ => self.enter(&path, state),
            }
        }
        Ok(())
    }

    fn history(&mut self, repository: &Repository) {
        let git_directory = repository.absolute(".git");
        let is_taken = self.scan.extent == Extent::History && repository.common_dir() == git_directory;
        if is_taken && self.selects(&git_directory) && repository.has_commits_nowhere_else(self.machine.host) {
            self.queue.push_back(Job::Directory(git_directory, State::History));
        }
    }

    /// Goes on into a directory, or straight to the known path where that lies in it.
    fn enter(&mut self, directory: &str, state: State) {
        let start = if path::is_within(self.known, directory) { self.known } else { directory };
        let is_directory = self.machine.kind(start) == Some(FileKind::Directory);
        let on_the_way = path::ancestors(start).skip(usize::from(!is_directory));
        if on_the_way.take_while(|at| at.len() > directory.len()).any(self.scan.prune) {
            return;
        }
        if is_directory {
            self.queue.push_back(Job::Directory(start.into(), state));
        } else if self.machine.kind(start) != Some(FileKind::Special) {
            self.add_file(start.into(), state);
        }
    }

    fn directory(&mut self, directory: &str, state: State) -> Result<(), Unreadable> {
        let machine = self.machine;
        let mut entries = match machine.host.list(directory) {
            Err(FileError::Missing) => return Ok(()),
            listed => listed.map_err(|_| Unreadable::Directory)?,
        };
        machine.effort.spend(Cost::List(entries.len()))?;
        let holds_git = state != State::History && entries.iter().any(|entry| entry.name == ".git");
        if holds_git
            && let Some(repository) = machine.repositories.at(machine.host, directory)
            && repository.changes(machine.host, &Pathspec::everything()).is_ok()
        {
            self.queue.push_back(Job::Repository(repository));
            return Ok(());
        }
        if entries.is_empty() && self.selects(directory) {
            self.add(LostFile { path: directory.into(), state, is_directory: true });
        }
        order::sort_by(&mut entries, |one, other| one.name.cmp(&other.name));
        for entry in entries {
            let mut path = directory.to_owned();
            path::push(&mut path, &entry.name);
            let is_history = holds_git && entry.name == ".git";
            match entry.kind {
                _ if is_history && self.scan.extent < Extent::History => {}
                FileKind::Special => {}
                FileKind::File | FileKind::Symlink => self.add_file(path, state),
                FileKind::Directory if !self.reaches(&path) => {}
                FileKind::Directory if is_history || state == State::History => {
                    self.queue.push_back(Job::Directory(path, State::History));
                }
                FileKind::Directory if (self.scan.prune)(&path) => {}
                FileKind::Directory => self.queue.push_back(Job::Directory(path, state)),
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: String, state: State) {
        // Bringing back one of git's locks would only block it.
        let is_lock = state == State::History && path.ends_with(".lock");
        if !is_lock && self.selects(&path) {
            self.add(LostFile { path, state, is_directory: false });
        }
    }

    fn add(&mut self, file: LostFile) {
        self.ignored += usize::from(file.state == State::Ignored);
        if file.state == State::Ignored && self.ignored > self.scan.ignored_cap {
            self.loss.gap = self.loss.gap.or(Some(Gap::IgnoredCap));
        } else if self.loss.files.len() < self.scan.cap {
            self.loss.files.push(file);
        } else {
            self.loss.gap = Some(Gap::Cap);
        }
    }

    fn selects(&self, absolute: &str) -> bool {
        path::relative_to(absolute, self.base).is_some_and(|inside| self.paths.matches(inside))
    }

    fn reaches(&self, directory: &str) -> bool {
        path::relative_to(directory, self.base).is_some_and(|inside| self.paths.reaches(&format!("{inside}/")))
    }
}
