//! Which unsaved files a step would take with it.

use std::rc::Rc;

use super::dropped;
use super::lost::{Loss, LostFile, State};
use super::timeline::{Inquiry, Timeline};
use super::unsaved::{FileState, Look, OLDER_STASH, Unsaved};
use crate::base::{path, text};
use crate::facts::effects::{Facts, Target};
use crate::world::git::{Clean, Ignore, Operation, Overwrite, Pathspec, Repository, Site, Step};
use crate::world::machine::Machine;

/// How many submodules within submodules are looked into.
const MAX_NESTING: usize = 4;

/// Answers for the steps of one call. In each question, `command` is an index into [`Facts::commands`].
pub struct Losses<'a> {
    machine: &'a Machine<'a>,
    timeline: Timeline<'a>,
}

impl<'a> Losses<'a> {
    pub fn new(machine: &'a Machine<'a>, facts: &'a Facts) -> Self {
        Self { machine, timeline: Timeline::new(machine, facts) }
    }

    /// The repository that git works on at a site. Where the directory cannot be seen, it is the project's.
    pub fn repository(&self, site: &Site) -> Option<Rc<Repository>> {
        self.timeline.repository(site)
    }

    /// What a repository loses with a directory or a glob. Untracked files count only where there are tracked ones
    /// too: a directory that git knows nothing of is no part of the repository's work.
    pub fn by_deleting(&self, command: usize, target: &Target) -> Loss {
        let top = target.everything_under().unwrap_or(&target.path);
        let mut survey = Survey { losses: self, command, deleted: Some(&target.path), loss: Loss::default() };
        if let Some(is_tracked) = self.machine.workspace.is_tracked(top) {
            if !is_tracked {
                survey.loss.files.push(LostFile { path: top.into(), state: State::Unversioned, is_directory: true });
            }
        } else if let Some(repository) = self.repository(&Site::at(target.known_part()))
            && let Some(inside) = path::relative_to(&target.path, repository.work_tree())
        {
            let paths = Pathspec::under(inside);
            let is_tracked = repository.tracks_any(self.machine.host, &paths) == Ok(true);
            survey.removal(&repository, &paths, if is_tracked { Look::Everything } else { Look::Tracked }, 0);
        }
        survey.loss
    }

    /// The files that a git operation destroys, ignored ones too.
    pub fn by_operation(&self, command: usize, operation: &Operation) -> Loss {
        let mut survey = Survey { losses: self, command, deleted: None, loss: Loss::default() };
        let Some(repository) = self.destroys_in(operation) else { return survey.loss };
        let select = |words: &[String]| operation.site.select(words, &repository);
        match &operation.step {
            Step::Overwrite(how) => survey.overwrite(&repository, &select(&how.paths), how, 0),
            Step::Clean(how) => survey.clean(&repository, &select(&how.paths), how),
            Step::RemoveWorktree { path } => survey.remove_worktree(&repository, path),
            Step::RemoveSubmodules { paths } => survey.remove_submodules(&repository, &select(paths), 0),
            Step::ResetSubmodules { paths } => survey.reset_submodules(&repository, &select(paths), 0),
            Step::Unstash { entry, applies: false, .. } => survey.drop_own_stash(&repository, *entry),
            _ => {}
        }
        survey.loss
    }

    /// The stashes and unmerged branches that a git operation drops, of those that are there before the call.
    pub fn refs_dropped_by(&self, command: usize, operation: &Operation) -> Loss {
        let host = self.machine.host;
        let Some(repository) = self.destroys_in(operation) else { return Loss::default() };
        match &operation.step {
            Step::DeleteBranches { names, force: true } => {
                dropped::branches(host, &repository, names, &self.timeline.operations_before(command, &repository))
            }
            Step::Unstash { entry, applies: false, .. } => {
                dropped::stash(host, &repository, *entry, &self.timeline.operations_before(command, &repository))
            }
            Step::ClearStash => dropped::all_stashes(host, &repository),
            _ => Loss::default(),
        }
    }

    /// Whether all that a pattern may match lies in ignored output, such as `node_modules`.
    pub fn is_in_ignored_directory(&self, pattern: &str) -> bool {
        let is_ignored = |directory: &str| {
            let repository = self.repository(&Site::at(directory))?;
            let below = path::relative_to(directory, repository.work_tree()).filter(|below| !below.is_empty())?;
            Some(repository.is_ignored(self.machine.host, &format!("{below}/.git")))
        };
        path::ancestors(pattern).find(|above| text::is_known(above)).and_then(is_ignored) == Some(true)
    }

    /// The repository on the disk in which an operation may destroy something.
    fn destroys_in(&self, operation: &Operation) -> Option<Rc<Repository>> {
        let site = &operation.site;
        if site.is_new || !operation.is_destructive() {
            return None;
        }
        // Git fails in a directory that does not exist.
        let is_missing = text::is_known(&site.directory) && self.machine.kind(&site.directory).is_none();
        if is_missing && !site.fresh { None } else { self.repository(site) }
    }
}

/// Works out one loss.
struct Survey<'s> {
    losses: &'s Losses<'s>,
    command: usize,
    deleted: Option<&'s str>,
    loss: Loss,
}

impl Survey<'_> {
    fn unsaved(&mut self, repository: &Repository, paths: &Pathspec, look: Look) -> Unsaved {
        let inquiry = Inquiry { command: self.command, repository, paths, look, deleted: self.deleted };
        self.loss.unless_unreadable(self.losses.timeline.unsaved(&inquiry))
    }

    fn add(&mut self, repository: &Repository, path: &str, state: State) {
        if path == OLDER_STASH {
            self.loss.popped_stash = true;
        } else {
            self.loss.files.push(LostFile {
                path: repository.absolute(path),
                state,
                is_directory: path.ends_with('/'),
            });
        }
    }

    fn submodules(&self, repository: &Repository, paths: &Pathspec, depth: usize) -> Vec<Rc<Repository>> {
        let machine = self.losses.machine;
        let found = repository.submodules(machine.host, paths).ok().filter(|_| depth < MAX_NESTING);
        found.into_iter().flatten().map(|layout| machine.repositories.open(layout)).collect()
    }

    fn removal(&mut self, repository: &Repository, paths: &Pathspec, look: Look, depth: usize) {
        for (path, file) in self.unsaved(repository, paths, look).files {
            if file.staged || file.edited || (file.untracked && look == Look::Everything) {
                self.add(repository, &path, file.state());
            }
        }
        self.remove_submodules(repository, paths, depth);
    }

    fn remove_submodules(&mut self, repository: &Repository, paths: &Pathspec, depth: usize) {
        for submodule in self.submodules(repository, paths, depth) {
            self.removal(&submodule, &Pathspec::everything(), Look::Everything, depth + 1);
        }
    }

    fn remove_worktree(&mut self, repository: &Repository, named: &str) {
        let machine = self.losses.machine;
        for worktree in repository.worktrees(machine.host) {
            // Git also takes the last part of a worktree's path.
            let is_named = text::pattern::matches(named, &worktree) || path::name(&worktree) == path::name(named);
            let is_meant = worktree == named || (is_named && worktree != repository.work_tree());
            if is_meant && let Some(worktree) = machine.repositories.at(machine.host, &worktree) {
                self.removal(&worktree, &Pathspec::everything(), Look::Everything, 0);
            }
        }
    }

    fn overwrite(&mut self, repository: &Repository, paths: &Pathspec, how: &Overwrite, depth: usize) {
        let host = self.losses.machine.host;
        // Another commit may have a file where there is an untracked one now.
        let source = how.source.as_deref().and_then(|source| repository.revision(host, source));
        let other = source.filter(|source| Some(source.id) != repository.refs.resolve(host, "HEAD"));
        let is_replaced =
            |path: &str| other.as_ref().and_then(|it| repository.tree_has(host, it.tree, path)) == Some(true);
        let look = if other.is_some() { Look::Everything } else { Look::Tracked };
        for (path, file) in self.unsaved(repository, paths, look).files {
            self.loss.amid_conflict |= file.conflicted;
            // Taking one side of a conflict is how it is resolved.
            let loses_edit = file.edited && !file.skipped && (how.index || !file.conflicted);
            let loses_staged = file.staged && how.index;
            let is_ignored_directory = file.ignored && path.ends_with('/');
            if loses_edit || loses_staged || (file.untracked && !is_ignored_directory && is_replaced(&path)) {
                self.add(repository, &path, file.state());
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
        let machine = self.losses.machine;
        let mut spared = Ignore::default();
        for line in how.spared.iter().filter(|line| text::is_known(line)) {
            spared.add("", line);
        }
        for (path, file) in self.unsaved(repository, paths, Look::Everything).files {
            if !is_cleaned(file, spared.verdict(&path), how) {
                continue;
            }
            let is_repository =
                path.ends_with('/') && machine.repositories.at(machine.host, &repository.absolute(&path)).is_some();
            if !is_repository {
                self.add(repository, &path, file.state());
            } else if how.repositories {
                // A repository is no output, even where it is ignored.
                self.add(repository, &path, State::Untracked);
            }
        }
    }

    /// A stash that the command itself made holds files that are on the disk now.
    fn drop_own_stash(&mut self, repository: &Repository, entry: usize) {
        let unsaved = self.unsaved(repository, &Pathspec::everything(), Look::Everything);
        for (path, file) in unsaved.stashes.get(entry).iter().filter(|it| !it.applied).flat_map(|it| &it.files) {
            // Whoever stashed an ignored file meant to keep it.
            self.add(repository, path, FileState { ignored: false, ..*file }.state());
        }
    }
}

/// `spared` is what the patterns of `-e` say of the file. They add to what is ignored, so that under `-X` they widen
/// the clean, and `!` there narrows it.
fn is_cleaned(file: FileState, spared: Option<bool>, how: &Clean) -> bool {
    let is_taken =
        if how.ignored && how.unignored { spared != Some(true) } else { spared.unwrap_or(file.ignored) == how.ignored };
    file.untracked && is_taken && (how.directories || !file.in_new_directory)
}
