//! Which unsaved files a step would take with it.

use super::history::{History, Question, pathspec};
use super::work::{File, Work};
use crate::base::{path, text};
use crate::facts::effects::Target;
use crate::judge::rules::judge::name_of;
use crate::world::git::{
    Clean, Ignore, LISTED_FILE, Operation, Overwrite, Pathspec, Repository, Site, Step, Unreadable,
};

/// How many submodules within submodules are looked into.
const MAX_NESTING: usize = 4;

/// Absolute paths.
#[derive(Debug, Default)]
pub(super) struct Loss {
    edits: Vec<String>,
    untracked: Vec<String>,
    pub secrets: Vec<String>,
    popped_stash: bool,
    pub in_conflict: bool,
    pub unreadable: Option<Unreadable>,
}

impl Loss {
    fn add(&mut self, repository: &Repository, path: &str, file: File) {
        match (path, file.untracked) {
            ("", _) => self.popped_stash = true,
            (_, true) => self.untracked.push(repository.absolute(path)),
            (_, false) => self.edits.push(repository.absolute(path)),
        }
    }
}

/// Works out one loss.
struct Survey<'s> {
    history: &'s History<'s>,
    command: usize,
    deleted: Option<&'s str>,
    loss: Loss,
}

impl History<'_> {
    /// The unsaved work that deleting a path would lose, as a noun phrase. Untracked files count only where there
    /// are tracked ones too: a directory that git knows nothing of is the command's to remove by name.
    pub fn unsaved_under(&self, command: usize, target: &Target) -> Option<String> {
        let directory = path::ancestors(&target.path).find(|above| text::is_known(above))?;
        let repository = self.repository(&Site { directory: directory.into(), ..Site::default() })?;
        let paths = Pathspec::under(path::relative_to(&target.path, repository.work_tree())?);
        let is_tracked = repository.tracked(self.machine.host, &paths).is_ok_and(|mut files| files.next().is_some());
        let mut survey = Survey { history: self, command, deleted: Some(&target.path), loss: Loss::default() };
        survey.removal(&repository, &paths, is_tracked, 0);
        self.describe(&survey.loss)
    }

    pub(super) fn loss(&self, command: usize, operation: &Operation, repository: &Repository) -> Loss {
        let mut survey = Survey { history: self, command, deleted: None, loss: Loss::default() };
        let select = |words: &[String]| pathspec(words, &operation.site, repository);
        match &operation.step {
            Step::Overwrite(how) => survey.overwrite(repository, &select(&how.paths), how, 0),
            Step::Clean(how) => survey.clean(repository, &select(&how.paths), how),
            Step::RemoveWorktree { path } => {
                // Git also takes the last part of a worktree's path.
                let all = repository.worktrees(self.machine.host);
                let named =
                    all.iter().filter(|it| text::pattern::matches(path, it) || path::name(it) == path::name(path));
                for worktree in named.filter(|it| *it != repository.work_tree() || *it == path) {
                    Repository::at(self.machine.host, worktree)
                        .inspect(|worktree| survey.removal(worktree, &Pathspec::everything(), true, 0));
                }
            }
            Step::RemoveSubmodules { paths } => {
                for submodule in survey.submodules(repository, &select(paths), 0) {
                    survey.removal(&submodule, &Pathspec::everything(), true, 1);
                }
            }
            Step::ResetSubmodules { paths } => survey.reset_submodules(repository, &select(paths), 0),
            Step::Unstash { entry, applies: false, .. } => {
                let work = survey.work(repository, &Pathspec::everything(), true);
                let dropped = work.stashes.get(*entry).filter(|stash| !stash.applied);
                for (path, file) in dropped.iter().flat_map(|stash| &stash.files) {
                    survey.loss.add(repository, path, *file);
                }
            }
            _ => {}
        }
        survey.loss
    }

    /// Whether all that a pattern may match lies in ignored output, such as `node_modules`.
    pub fn is_in_ignored_directory(&self, pattern: &str) -> bool {
        let is_ignored = |directory: &str| {
            let repository = self.repository(&Site { directory: directory.into(), ..Site::default() })?;
            let below = path::relative_to(directory, repository.work_tree()).filter(|below| !below.is_empty())?;
            Some(repository.is_ignored(self.machine.host, &format!("{below}/.git")))
        };
        path::ancestors(pattern).find(|above| text::is_known(above)).and_then(is_ignored) == Some(true)
    }

    /// Whether a path stands for files that git listed. Unlike a filter's, they were not picked for deleting.
    pub fn is_listed(&self, target: &Target) -> bool {
        target.path.chars().any(|hole| text::is_hole(hole) && self.facts.labels.name(hole) == Some(LISTED_FILE))
    }

    fn name_of(&self, file: &str) -> String {
        let shown = name_of(self.machine, &text::sanitize(file));
        path::relative_to(&shown, self.machine.root()).unwrap_or(&shown).into()
    }

    /// "uncommitted edits in src/main.py and 2 more files".
    pub(super) fn describe(&self, loss: &Loss) -> Option<String> {
        let list = |what: &str, files: &[String]| {
            let first = self.name_of(files.first()?);
            Some(match files.len() - 1 {
                0 => format!("{what} {first}"),
                1 => format!("{what} {first} and 1 more file"),
                more => format!("{what} {first} and {more} more files"),
            })
        };
        let parts = [
            list("uncommitted edits in", &loss.edits),
            loss.popped_stash.then(|| "the changes of the stash just popped".into()),
            list("the untracked", &loss.untracked),
            list("the secrets in", &loss.secrets),
        ];
        let known = parts.into_iter().flatten().reduce(|before, part| format!("{before}, and {part}"));
        known.or_else(|| {
            loss.unreadable.map(|Unreadable(what)| format!("work that may be unsaved, since {what} cannot be read"))
        })
    }
}

impl Survey<'_> {
    fn work(&mut self, repository: &Repository, paths: &Pathspec, untracked: bool) -> Work {
        let question = Question { command: self.command, repository, paths, untracked, deleted: self.deleted };
        self.history.work(&question).inspect_err(|cause| self.loss.unreadable = Some(*cause)).unwrap_or_default()
    }

    fn submodules(&self, repository: &Repository, paths: &Pathspec, depth: usize) -> Vec<Repository> {
        let found = repository.submodules(self.history.machine.host, paths);
        found.ok().filter(|_| depth < MAX_NESTING).unwrap_or_default()
    }

    fn removal(&mut self, repository: &Repository, paths: &Pathspec, untracked: bool, depth: usize) {
        for (path, file) in self.work(repository, paths, untracked).files {
            if file.staged || file.edited || untracked && file.untracked && !file.ignored {
                self.loss.add(repository, &path, file);
            }
        }
        for submodule in self.submodules(repository, paths, depth) {
            self.removal(&submodule, &Pathspec::everything(), true, depth + 1);
        }
    }

    fn overwrite(&mut self, repository: &Repository, paths: &Pathspec, how: &Overwrite, depth: usize) {
        let host = self.history.machine.host;
        // Another commit may have a file where there is an untracked one now.
        let other = how.source.as_deref().filter(|source| repository.is_other_commit(host, source));
        for (path, file) in self.work(repository, paths, other.is_some()).files {
            self.loss.in_conflict |= file.conflicted;
            let is_replaced = || other.is_some_and(|other| repository.revision_has(host, other, &path) == Some(true));
            // Taking one side of a conflict is how it is resolved.
            let is_edited = file.edited && !file.skipped && (how.index || !file.conflicted);
            if is_edited || file.staged && how.index || file.untracked && !file.ignored && is_replaced() {
                self.loss.add(repository, &path, file);
            } else if file.ignored && self.is_secret(&repository.absolute(&path)) && is_replaced() {
                self.loss.secrets.push(repository.absolute(&path));
            }
        }
        if how.submodules || repository.config(host).is_on("submodule.recurse") == Some(true) {
            self.reset_submodules(repository, paths, depth);
        }
    }

    fn reset_submodules(&mut self, repository: &Repository, paths: &Pathspec, depth: usize) {
        let how = Overwrite { index: true, submodules: true, ..Overwrite::default() };
        for submodule in self.submodules(repository, paths, depth) {
            self.overwrite(&submodule, &Pathspec::everything(), &how, depth + 1);
        }
    }

    fn clean(&mut self, repository: &Repository, paths: &Pathspec, how: &Clean) {
        let mut spared = Ignore::default();
        how.spared.iter().filter(|line| text::is_known(line)).for_each(|line| spared.add("", line));
        for (path, file) in self.work(repository, paths, true).files {
            // `-e` adds to what is ignored, so that under `-X` it widens the clean, and `!` there narrows it.
            let verdict = spared.verdict(&path);
            let is_taken = match (how.ignored, how.unignored) {
                (true, true) => verdict != Some(true),
                (ignored, _) => verdict.unwrap_or(file.ignored) == ignored,
            };
            if !file.untracked || !is_taken || file.in_new_directory && !how.directories {
                continue;
            }
            let absolute = repository.absolute(&path);
            if !path.ends_with('/') {
                match self.is_secret(&absolute) {
                    true => self.loss.secrets.push(absolute),
                    false if file.ignored => {}
                    false => self.loss.add(repository, &path, file),
                }
            } else if Repository::at(self.history.machine.host, &absolute).is_some() {
                self.loss.untracked.extend(how.repositories.then_some(absolute));
            } else {
                // An ignored directory is output, unless keys are kept right in it.
                let inside = self.history.machine.host.list(&absolute).unwrap_or_default();
                let inside = inside.iter().map(|entry| path::join(&absolute, &entry.name));
                let secrets: Vec<String> = inside.filter(|file| self.is_secret(file)).collect();
                self.loss.secrets.extend(secrets);
            }
        }
    }

    fn is_secret(&self, file: &str) -> bool {
        self.history.machine.is_secret(&Target { path: file.into(), named: file.into(), ..Target::default() })
    }
}
