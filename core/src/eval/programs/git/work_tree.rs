//! Verbs that move content between the work tree, the index and commits.

use super::Git;
use super::steps::hard_reset;
use crate::base::text::{self, Hole};
use crate::eval::Evaluator;
use crate::eval::disk::Made;
use crate::eval::paths::Follow;
use crate::facts::effects::{Action, Deleting, Secret, Sink, Target, Writing};
use crate::world::git::{Clean, Ignore, Overwrite, Pathspec, Reach, Repository, Step, Untracked};

/// What a walk through the work tree takes from the budget.
const WALK_STEPS: usize = 1024;

impl Evaluator<'_> {
    /// The operands from this one on, and the paths that are listed in a file or piped in.
    pub(super) fn pathspecs(&mut self, git: &Git<'_>, first: usize) -> Vec<String> {
        let mut paths = git.operands_from(first);
        if let Some(list) = git.value("--pathspec-from-file").or_else(|| git.has("--stdin").then(|| "-".into())) {
            let list = self.read_content(&list).replace(Hole::Perhaps.char(), "");
            paths.extend(list.split(['\n', '\0']).filter(|line| !line.is_empty()).map(String::from));
        }
        paths
    }

    pub(super) fn add(&mut self, git: &Git<'_>) {
        let paths = self.pathspecs(git, 0);
        let reach = match (git.has("--update"), git.has("--force")) {
            (true, _) => Reach::Tracked,
            (_, true) => Reach::Ignored,
            _ => Reach::Untracked,
        };
        let is_partial = git.has("--patch|--interactive|--edit|--intent-to-add");
        if is_partial || paths.is_empty() && !git.has("--all|--update") {
            self.record_step(git, Step::Other);
        } else {
            self.record_step(git, Step::Stage { paths: paths.clone(), reach });
            if reach > Reach::Tracked {
                self.add_untracked_secrets(git, &paths, reach);
            }
        }
        self.add_named_secrets(&paths);
    }

    pub(super) fn add_named_secrets(&mut self, paths: &[String]) {
        for word in paths.iter().filter(|word| text::is_known(word) && !word.starts_with(':')) {
            self.add_if_secret(&self.target(word, Follow::No));
        }
    }

    fn add_if_secret(&mut self, file: &Target) {
        if self.machine.is_secret(file) && !self.is_directory(&file.path) {
            self.record(Action::Reveal(Secret::File(file.path.clone()), Sink::Repository));
        }
    }

    fn add_file_if_secret(&mut self, repository: &Repository, file: &str) {
        let path = text::sanitize(&repository.absolute(file)).into_owned();
        if !self.disk.is_gone(&path) {
            self.add_if_secret(&Target { named: path.clone(), path, ..Target::default() });
        }
    }

    pub(super) fn walk_untracked(&mut self, repository: &Repository, paths: &Pathspec) -> Option<Vec<Untracked>> {
        self.spend(WALK_STEPS);
        repository.untracked(self.machine.host, paths).ok()
    }

    /// The secrets that `git add .` would sweep up.
    fn add_untracked_secrets(&mut self, git: &Git<'_>, paths: &[String], reach: Reach) {
        let is_plain_file = |word: &String| {
            text::is_known(word)
                && !word.contains(['*', ':'])
                && !self.is_directory(&self.target(word, Follow::No).path)
        };
        if !paths.is_empty() && paths.iter().all(is_plain_file) || self.is_spent() {
            return;
        }
        let Some(repository) = self.git_repository(&git.site) else { return };
        // The command may have added to `.gitignore`, replaced it or removed it.
        let (mut added, mut keeps_old) = (Ignore::default(), true);
        match self.disk.get(&repository.absolute(".gitignore")) {
            Some(Made::File(content)) => {
                added.add("", &content.replace(Hole::Perhaps.char(), ""));
                keeps_old = text::has_opaque(content);
            }
            Some(Made::Gone(_)) => keeps_old = false,
            _ => {}
        }
        let paths = Pathspec::parse(paths, &git.site.directory, repository.work_tree());
        for file in self.walk_untracked(&repository, &paths).unwrap_or_default() {
            let is_ignored = added.verdict(&file.path).unwrap_or(file.ignored && keeps_old);
            if (reach == Reach::Ignored || !is_ignored) && paths.surely_matches(&file.path) {
                self.add_file_if_secret(&repository, &file.path);
            }
        }
    }

    pub(super) fn commit(&mut self, git: &Git<'_>) {
        let paths = self.pathspecs(git, 0);
        self.add_named_secrets(&paths);
        git.call.invocation.values("--message").for_each(|message| self.reveal(&message.value, &Sink::Repository));
        if git.has("--all") || !paths.is_empty() {
            self.record_step(git, Step::Stage { paths, reach: Reach::Tracked });
        }
        self.record_step(git, Step::Commit);
        let is_stale = std::mem::replace(&mut self.git.unstaged, true);
        if let Some(repository) = self.git_repository(&git.site).filter(|_| !is_stale) {
            let (host, everything) = (self.machine.host, Pathspec::everything());
            for file in repository.staged(host, &everything).unwrap_or_default() {
                // One that is committed already is there by the project's choice.
                let path = repository.absolute(file);
                let is_secret = self.machine.is_secret(&Target { named: path.clone(), path, ..Target::default() });
                if is_secret && repository.revision_has(host, "HEAD", file) != Some(true) {
                    self.add_file_if_secret(&repository, file);
                }
            }
        }
    }

    /// Splits `[REVISION] [--] [PATH…]`.
    fn revision_and_paths(&mut self, git: &Git<'_>) -> (Option<String>, Vec<String>) {
        let has_revision = match (git.before_dashes, git.operand(0)) {
            (Some(before), _) => before > 0,
            (None, None) => false,
            (None, Some(first)) => !self.is_path(git, first),
        };
        (git.operand(0).filter(|_| has_revision).map(String::from), self.pathspecs(git, usize::from(has_revision)))
    }

    fn is_path(&mut self, git: &Git<'_>, word: &str) -> bool {
        // No ref is spelled like this.
        if word.starts_with(['.', ':', '/']) || word.contains('*') || text::has_wildcard(word) {
            return true;
        }
        if self.git.piped_status && word.starts_with(|first| Hole::of(first) == Some(Hole::Unknown)) {
            return true;
        }
        let is_there = text::is_known(word) && self.exists(&self.target(word, Follow::No).path);
        is_there && !self.git_repository(&git.site).is_some_and(|it| it.is_revision(self.machine.host, word))
    }

    pub(super) fn reset(&mut self, git: &Git<'_>) {
        let (revision, paths) = self.revision_and_paths(git);
        if revision.as_ref().is_some_and(|revision| revision != "HEAD") && paths.is_empty() {
            self.record_step(git, Step::Advance);
        }
        let step = if git.has("--hard") {
            hard_reset(git, revision.as_deref())
        } else if git.has("--soft|--keep|--merge|--patch") {
            Step::Other
        } else {
            self.unstage(paths)
        };
        self.record_step(git, step);
    }

    fn unstage(&mut self, paths: Vec<String>) -> Step {
        self.git.unstaged = true;
        Step::Unstage { paths }
    }

    pub(super) fn checkout(&mut self, git: &Git<'_>) {
        let made = git.value("-b|-B|--orphan");
        let (source, paths) = if made.is_some() { (None, Vec::new()) } else { self.revision_and_paths(git) };
        if paths.is_empty() && !git.has("--patch") {
            return self.switch(git, made);
        }
        let (index, submodules) = (source.is_some(), git.has("--recurse-submodules"));
        self.overwrite(git, Overwrite { paths, source, index, submodules });
    }

    /// Also a `git checkout` of a branch. `made` is a new branch.
    pub(super) fn switch(&mut self, git: &Git<'_>, made: Option<String>) {
        self.record_step(git, made.clone().map_or(Step::Other, |made| Step::SetBranches(vec![made])));
        let named = match git.operand(0) {
            Some("-" | "@{-1}") => Some(self.previous_branch(&git.site).unwrap_or_else(|| Hole::Unknown.char().into())),
            named => named.map(String::from),
        };
        if git.has("--force") {
            self.record_step(git, hard_reset(git, named.as_deref()));
        }
        let branch = match (made, named) {
            (Some(made), _) => made,
            _ if git.has("--detach") => String::new(),
            (_, Some(remote)) if git.has("--track") => {
                remote.split_once('/').map_or(&*remote, |(_, branch)| branch).into()
            }
            (_, Some(named)) if named != "HEAD" => named,
            _ => return,
        };
        self.note_switch(&git.site, &branch);
    }

    pub(super) fn restore_files(&mut self, git: &Git<'_>) {
        let paths = self.pathspecs(git, 0);
        let (index, submodules) = (git.has("--staged"), git.has("--recurse-submodules"));
        if paths.is_empty() && !git.has("--patch") {
            self.record_step(git, Step::Other);
        } else if index && !git.has("--worktree") {
            let step = self.unstage(paths);
            self.record_step(git, step);
        } else {
            self.overwrite(git, Overwrite { paths, source: git.value("--source"), index, submodules });
        }
    }

    fn overwrite(&mut self, git: &Git<'_>, how: Overwrite) {
        // With nobody to answer its questions, `--patch` changes nothing.
        if git.has("--patch") && self.streams.input.as_deref().is_none_or(str::is_empty) {
            return self.record_step(git, Step::Other);
        }
        let files = self.named_files(&how.paths);
        self.record_step(git, Step::Overwrite(how));
        for file in files {
            self.write(&file, Writing::Edit);
        }
    }

    /// The pathspecs that are plainly one file each, for the rules about particular files.
    fn named_files(&self, paths: &[String]) -> Vec<String> {
        let is_plain = |word: &&String| text::is_known(word) && !word.starts_with(':') && !word.contains('*');
        paths
            .iter()
            .filter(is_plain)
            .filter(|word| !self.is_directory(&self.target(word, Follow::No).path))
            .cloned()
            .collect()
    }

    pub(super) fn remove_files(&mut self, git: &Git<'_>) {
        let paths = self.pathspecs(git, 0);
        self.git.unstaged = true;
        if git.has("--cached") && !paths.is_empty() {
            return self.record_step(git, Step::Untrack { paths });
        }
        let files = self.named_files(&paths);
        // Without force, git keeps a file that has changes.
        if git.has("--force") && !paths.is_empty() {
            self.record_step(git, Step::Overwrite(Overwrite { paths, source: None, index: true, submodules: true }));
        } else {
            self.record_step(git, Step::Other);
        }
        files.iter().for_each(|file| self.delete(file, &Deleting::File));
    }

    pub(super) fn move_files(&mut self, git: &Git<'_>) {
        self.record_step(git, Step::Other);
        let Some((destination, sources)) = git.operands.split_last() else { return };
        for source in sources {
            let landing = self.landing(source, destination, sources.len() > 1);
            if git.has("--force") {
                self.record_step(
                    git,
                    Step::Overwrite(Overwrite { paths: vec![landing.clone()], index: true, ..Overwrite::default() }),
                );
            }
            self.rename(source, &landing, self.cause);
        }
    }

    pub(super) fn clean(&mut self, git: &Git<'_>) -> Step {
        let is_answered = git.has("--interactive") && self.streams.input.is_some();
        if !git.has("--force") && !is_answered && self.git_config(git).is_on("clean.requireforce") != Some(false) {
            return Step::Other;
        }
        let forces = |word: &String| match word.strip_prefix('-') {
            Some(long) if long.starts_with('-') => usize::from(long.starts_with("-f")),
            short => short.and_then(|flags| flags.split('e').next()).map_or(0, |flags| flags.matches('f').count()),
        };
        Step::Clean(Clean {
            paths: if git.operands.is_empty() { vec![".".into()] } else { git.operands.clone() },
            directories: git.has("-d") || !git.operands.is_empty(),
            ignored: git.has("-x|-X"),
            unignored: !git.has("-X"),
            repositories: git.call.argv.iter().map(forces).sum::<usize>() > 1,
            spared: git.call.invocation.values("--exclude").map(|pattern| pattern.value.clone()).collect(),
        })
    }
}
