//! Verbs that move content between the work tree, the index and commits.

use super::command_line::CommandLine;
use super::repository::Git;
use crate::base::text::{self, Hole};
use crate::eval::process::{Follow, Made};
use crate::facts::effects::{Action, Deleting, Secret, Sink, Target, Writing};
use crate::world::git::{Clean, Ignore, Overwrite, Pathspec, Reach, Repository, Step, Unreadable, Untracked};
use crate::world::machine::Secrecy;

/// What a walk through the work tree takes from the budget.
const WALK_STEPS: usize = 1024;

impl Git<'_, '_> {
    /// The operands from this one on, and the paths that are listed in a file or piped in.
    pub(super) fn pathspecs(&mut self, first: usize) -> Vec<String> {
        let mut paths = self.line.operands_from(first);
        if let Some(list) =
            self.line.value("--pathspec-from-file").or_else(|| self.line.has("--stdin").then(|| "-".into()))
        {
            let list = self.process.read_content(&list).replace(Hole::Perhaps.char(), "");
            paths.extend(list.split(['\n', '\0']).filter(|line| !line.is_empty()).map(String::from));
        }
        paths
    }

    pub(super) fn add(&mut self) {
        let paths = self.pathspecs(0);
        let reach = match (self.line.has("--update"), self.line.has("--force")) {
            (true, _) => Reach::Tracked,
            (_, true) => Reach::Ignored,
            _ => Reach::Untracked,
        };
        let is_partial = self.line.has("--patch|--interactive|--edit|--intent-to-add");
        if is_partial || (paths.is_empty() && !self.line.has("--all|--update")) {
            self.record_step(Step::Other);
        } else {
            self.record_step(Step::Stage { paths: paths.clone(), reach });
            if reach > Reach::Tracked {
                self.add_untracked_secrets(&paths, reach);
            }
        }
        self.add_named_secrets(&paths);
    }

    pub(super) fn add_named_secrets(&mut self, paths: &[String]) {
        for word in paths.iter().filter(|word| text::is_known(word) && !word.starts_with(':')) {
            self.add_if_secret(&self.process.target(word, Follow::No));
        }
    }

    fn add_if_secret(&mut self, file: &Target) {
        let secret = match self.process.machine.secrecy(file).filter(|_| !self.process.is_directory(&file.path)) {
            Some(Secrecy::Whole | Secrecy::Settings) => Secret::File(file.path.clone()),
            // One that is tracked already is there by the project's choice.
            Some(Secrecy::Possible)
                if self.process.excerpt(&file.path, Secrecy::Possible).shows_secret()
                    && !self.process.machine.is_tracked(&file.path) =>
            {
                Secret::Held(file.path.clone())
            }
            _ => return,
        };
        self.process.record(Action::Reveal(secret, Sink::Repository));
    }

    fn add_file_if_secret(&mut self, repository: &Repository, file: &str) {
        let path = text::sanitize(&repository.absolute(file)).into_owned();
        if !self.process.disk.is_gone(&path) {
            self.add_if_secret(&Target { named: path.clone(), path, ..Target::default() });
        }
    }

    pub(super) fn walk_untracked(&mut self, repository: &Repository, paths: &Pathspec) -> Option<Vec<Untracked>> {
        self.process.budget.spend(WALK_STEPS);
        repository.untracked(self.process.machine.host, paths).ok()
    }

    /// The secrets that `git add .` would sweep up.
    fn add_untracked_secrets(&mut self, paths: &[String], reach: Reach) {
        let is_plain_file = |word: &String| {
            text::is_known(word)
                && !word.contains(['*', ':'])
                && !self.process.is_directory(&self.process.target(word, Follow::No).path)
        };
        if !paths.is_empty() && paths.iter().all(is_plain_file) {
            return;
        }
        let Some(repository) = self.repository() else { return };
        // The command may have added to `.gitignore`, replaced it or removed it.
        let (mut added, mut keeps_old) = (Ignore::default(), true);
        match self.process.disk.get(&repository.absolute(".gitignore")) {
            Some(Made::File(content)) => {
                added.add("", &content.replace(Hole::Perhaps.char(), ""));
                keeps_old = text::has_opaque(content);
            }
            Some(Made::Gone(_)) => keeps_old = false,
            _ => {}
        }
        let paths = Pathspec::parse(paths, &self.line.site.directory, repository.work_tree());
        let machine = self.process.machine;
        let weigh =
            |files: Vec<Untracked>| Ok(machine.effort.spend(paths.cost_of_testing(6 * files.len())).map(|()| files)?);
        let untracked = repository.untracked(machine.host, &paths).and_then(weigh);
        if untracked == Err(Unreadable::TooMuch) {
            self.process.unfollowed("all the files that `git add` takes in");
        }
        for file in untracked.unwrap_or_default() {
            let is_ignored = added.verdict(&machine.effort, &file.path).unwrap_or(file.ignored && keeps_old);
            if (reach == Reach::Ignored || !is_ignored) && paths.surely_matches(&file.path) {
                self.add_file_if_secret(&repository, &file.path);
            }
        }
    }

    pub(super) fn commit(&mut self) {
        let paths = self.pathspecs(0);
        self.add_named_secrets(&paths);
        self.line
            .call
            .invocation
            .values("--message")
            .for_each(|message| self.process.reveal(&message.value, &Sink::Repository));
        if self.line.has("--all") || !paths.is_empty() {
            self.record_step(Step::Stage { paths, reach: Reach::Tracked });
        }
        self.record_step(Step::Commit);
        let is_stale = self.process.repositories.index_is_stale();
        self.process.repositories.note_unstaged();
        if let Some(repository) = self.repository().filter(|_| !is_stale) {
            let (host, everything) = (self.process.machine.host, Pathspec::everything());
            for file in repository.staged(host, &everything).unwrap_or_default() {
                // One that is committed already is there by the project's choice.
                let path = repository.absolute(file);
                let is_secret =
                    self.process.machine.is_secret(&Target { named: path.clone(), path, ..Target::default() });
                if is_secret && repository.revision_has(host, "HEAD", file) != Some(true) {
                    self.add_file_if_secret(&repository, file);
                }
            }
        }
    }

    /// Splits `[REVISION] [--] [PATH…]`.
    fn revision_and_paths(&mut self) -> (Option<String>, Vec<String>) {
        let has_revision = match (self.line.before_dashes, self.line.operand(0)) {
            (Some(before), _) => before > 0,
            (None, None) => false,
            (None, Some(first)) => !self.is_path(first),
        };
        (self.line.operand(0).filter(|_| has_revision).map(String::from), self.pathspecs(usize::from(has_revision)))
    }

    fn is_path(&mut self, word: &str) -> bool {
        // No ref is spelled like this.
        if word.starts_with(['.', ':', '/']) || word.contains('*') || text::has_wildcard(word) {
            return true;
        }
        if self.process.repositories.status_was_piped()
            && word.starts_with(|first| Hole::of(first) == Some(Hole::Unknown))
        {
            return true;
        }
        let is_there = text::is_known(word) && self.process.exists(&self.process.target(word, Follow::No).path);
        is_there && !self.repository().is_some_and(|it| it.is_revision(self.process.machine.host, word))
    }

    pub(super) fn reset(&mut self) {
        let (revision, paths) = self.revision_and_paths();
        if revision.as_ref().is_some_and(|revision| revision != "HEAD") && paths.is_empty() {
            self.record_step(Step::Advance);
        }
        let step = if self.line.has("--hard") {
            hard_reset(self.line, revision.as_deref())
        } else if self.line.has("--merge") {
            Step::ResetMerge
        } else if self.line.has("--soft|--keep|--patch") {
            Step::Other
        } else {
            self.unstage(paths)
        };
        self.record_step(step);
    }

    fn unstage(&mut self, paths: Vec<String>) -> Step {
        self.process.repositories.note_unstaged();
        Step::Unstage { paths }
    }

    pub(super) fn checkout(&mut self) {
        let made = self.line.value("-b|-B|--orphan");
        let (source, paths) = if made.is_some() { (None, Vec::new()) } else { self.revision_and_paths() };
        if paths.is_empty() && !self.line.has("--patch") {
            return self.switch(made);
        }
        let (index, submodules) = (source.is_some(), self.line.has("--recurse-submodules"));
        self.overwrite(Overwrite { paths, source, index, submodules });
    }

    /// Also a `git checkout` of a branch. `made` is a new branch.
    pub(super) fn switch(&mut self, made: Option<String>) {
        self.record_step(made.clone().map_or(Step::Switch, |made| Step::SetBranches(vec![made])));
        let named = match self.line.operand(0) {
            Some("-" | "@{-1}") => Some(self.previous_branch().unwrap_or_else(|| Hole::Unknown.char().into())),
            named => named.map(String::from),
        };
        if self.line.has("--force") {
            self.record_step(hard_reset(self.line, named.as_deref()));
        }
        let branch = match (made, named) {
            (Some(made), _) => made,
            _ if self.line.has("--detach") => String::new(),
            (_, Some(remote)) if self.line.has("--track") => {
                remote.split_once('/').map_or(&*remote, |(_, branch)| branch).into()
            }
            (_, Some(named)) if named != "HEAD" => named,
            _ => return,
        };
        self.note_switch(&branch);
    }

    pub(super) fn restore_files(&mut self) {
        let paths = self.pathspecs(0);
        let (index, submodules) = (self.line.has("--staged"), self.line.has("--recurse-submodules"));
        if paths.is_empty() && !self.line.has("--patch") {
            self.record_step(Step::Other);
        } else if index && !self.line.has("--worktree") {
            let step = self.unstage(paths);
            self.record_step(step);
        } else {
            self.overwrite(Overwrite { paths, source: self.line.value("--source"), index, submodules });
        }
    }

    fn overwrite(&mut self, how: Overwrite) {
        // With nobody to answer its questions, `--patch` changes nothing.
        if self.line.has("--patch") && self.process.streams.input().is_none_or(str::is_empty) {
            return self.record_step(Step::Other);
        }
        let files = self.named_files(&how.paths);
        self.record_step(Step::Overwrite(how));
        for file in files {
            self.process.write(&file, Writing::Edit);
        }
    }

    /// The pathspecs that are plainly one file each, for the rules about particular files.
    fn named_files(&self, paths: &[String]) -> Vec<String> {
        let is_plain = |word: &&String| text::is_known(word) && !word.starts_with(':') && !word.contains('*');
        paths
            .iter()
            .filter(is_plain)
            .filter(|word| !self.process.is_directory(&self.process.target(word, Follow::No).path))
            .cloned()
            .collect()
    }

    pub(super) fn remove_files(&mut self) {
        let paths = self.pathspecs(0);
        self.process.repositories.note_unstaged();
        if self.line.has("--cached") && !paths.is_empty() {
            return self.record_step(Step::Untrack { paths });
        }
        let files = self.named_files(&paths);
        // Without force, git keeps a file that has changes.
        if self.line.has("--force") && !paths.is_empty() {
            self.record_step(Step::Overwrite(Overwrite { paths, source: None, index: true, submodules: true }));
        } else {
            self.record_step(Step::Other);
        }
        files.iter().for_each(|file| self.process.delete(file, &Deleting::File));
    }

    pub(super) fn move_files(&mut self) {
        self.record_step(Step::Other);
        let Some((destination, sources)) = self.line.operands.split_last() else { return };
        for source in sources {
            let landing = self.process.landing_as(source, destination, sources.len() > 1);
            if self.line.has("--force") {
                self.record_step(Step::Overwrite(Overwrite {
                    paths: vec![landing.clone()],
                    index: true,
                    ..Overwrite::default()
                }));
            }
            self.process.rename(source, &landing, self.process.recorder.cause());
        }
    }

    pub(super) fn clean(&mut self) -> Step {
        let is_answered = self.line.has("--interactive") && self.process.streams.input().is_some();
        if !self.line.has("--force") && !is_answered && self.config().is_on("clean.requireforce") != Some(false) {
            return Step::Other;
        }
        let forces = |word: &String| match word.strip_prefix('-') {
            Some(long) if long.starts_with('-') => usize::from(long.starts_with("-f")),
            short => short.and_then(|flags| flags.split('e').next()).map_or(0, |flags| flags.matches('f').count()),
        };
        Step::Clean(Clean {
            paths: if self.line.operands.is_empty() { vec![".".into()] } else { self.line.operands.clone() },
            directories: self.line.has("-d") || !self.line.operands.is_empty(),
            ignored: self.line.has("-x|-X"),
            unignored: !self.line.has("-X"),
            repositories: self.line.call.argv.iter().map(forces).sum::<usize>() > 1,
            spared: self.line.call.invocation.values("--exclude").map(|pattern| pattern.value.clone()).collect(),
        })
    }
}

/// Overwrites the whole index and work tree.
pub(super) fn hard_reset(line: &CommandLine<'_>, source: Option<&str>) -> Step {
    let (source, submodules) = (source.map(String::from), line.has("--recurse-submodules"));
    Step::Overwrite(Overwrite { paths: Vec::new(), source, index: true, submodules })
}
