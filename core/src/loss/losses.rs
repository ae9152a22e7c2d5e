//! The questions about what a step of a call would take with it.

use std::rc::Rc;

use super::lost::{Gap, Loss, LostFile, State};
use super::survey::Survey;
use super::timeline::Timeline;
use super::unsaved::Look;
use super::{dropped, nested};
use crate::base::{path, text};
use crate::facts::effects::{Facts, Target};
use crate::world::git::{Operation, Pathspec, Reach, Repository, Site, Step};
use crate::world::machine::Machine;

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
        let mut survey = self.survey(command, Some(&target.path));
        if let Some(is_tracked) = self.machine.workspace.is_tracked(top) {
            if !is_tracked {
                survey.loss.files.push(LostFile { path: top.into(), state: State::Unversioned, is_directory: true });
            }
        } else if let Some(repository) = self.repository(&Site::at(target.known_part()))
            && let Some(inside) = path::relative_to(&target.path, repository.work_tree())
        {
            let paths = Pathspec::under(inside);
            let is_tracked = survey.loss.unless_unreadable(repository.tracks_any(self.machine.host, &paths));
            survey.removal(&repository, &paths, if is_tracked { Look::Everything } else { Look::Tracked }, 0);
        }
        survey.loss
    }

    /// The repositories with commits that exist nowhere else which go with a directory or a glob.
    pub fn repositories_deleted(&self, command: usize, target: &Target) -> Loss {
        let mut loss = Loss::default();
        for repository in loss.unless_unreadable(nested::repositories_at(self.machine, &target.path)) {
            let is_copied = self.timeline.is_copied(command, repository.common_dir(), target.known_part());
            if !is_copied && repository.has_commits_nowhere_else(self.machine.host) {
                loss.repositories.push(repository.work_tree().into());
            }
        }
        loss
    }

    /// The files that a git operation destroys, ignored ones too.
    pub fn by_operation(&self, command: usize, operation: &Operation) -> Loss {
        let mut survey = self.survey(command, None);
        let Some(repository) = self.destroys_in(operation) else { return survey.loss };
        let select = |words: &[String]| operation.site.select(words, &repository);
        match &operation.step {
            Step::Overwrite(how) => survey.overwrite(&repository, &select(&how.paths), how, 0),
            Step::Clean(how) => survey.clean(&repository, &select(&how.paths), how),
            Step::Abort(integration) if repository.is_amid(self.machine.host, *integration) => {
                survey.abort(&repository, Some(*integration));
            }
            Step::ResetMerge => survey.abort(&repository, None),
            Step::Stash { paths, reach: Reach::Tracked } => survey.clear_the_way(&repository, &select(paths)),
            Step::RemoveWorktree { path, force } => {
                survey.remove_worktree(&repository, path);
                if !force {
                    survey.loss.files.retain(|file| file.state == State::Ignored);
                    survey.loss.gap = None;
                }
            }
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
        let earlier = || self.timeline.operations_before(command, &repository);
        let dropped = match &operation.step {
            Step::DeleteBranches { names, force: true } => {
                earlier().and_then(|earlier| dropped::branches(self.machine, &repository, names, &earlier))
            }
            Step::Unstash { entry, applies: false, .. } => {
                earlier().map(|earlier| dropped::stash(host, &repository, *entry, &earlier))
            }
            Step::ClearStash => earlier().map(|_| dropped::all_stashes(host, &repository)),
            _ => Ok(Loss::default()),
        };
        dropped.unwrap_or_else(|cause| Loss { gap: Some(Gap::Unreadable(cause)), ..Loss::default() })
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

    fn survey<'s>(&'s self, command: usize, deleted: Option<&'s str>) -> Survey<'s, 'a> {
        Survey { machine: self.machine, timeline: &self.timeline, command, deleted, loss: Loss::default() }
    }

    /// The repository on the disk in which an operation may destroy something.
    fn destroys_in(&self, operation: &Operation) -> Option<Rc<Repository>> {
        let site = &operation.site;
        let may_destroy = operation.is_destructive() || matches!(operation.step, Step::Stash { .. });
        if site.is_new || !may_destroy {
            return None;
        }
        // Git fails in a directory that does not exist.
        let is_missing = text::is_known(&site.directory) && self.machine.kind(&site.directory).is_none();
        if is_missing && !site.fresh { None } else { self.repository(site) }
    }
}
