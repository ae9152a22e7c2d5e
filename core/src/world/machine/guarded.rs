//! The files that keep the guard in place, and those that a policy protects.

use super::zones::starts_with_glob;
use super::{Machine, Target, Zone};
use crate::base::path;
use crate::catalog::{agents, places};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guarded {
    /// bashguard's own files.
    Guard,
    AgentSettings,
    GitHooks,
    GitConfig,
    /// Named by a policy or by the caller.
    Protected,
}

impl Machine<'_> {
    /// Why a path may not be changed, if it may not.
    pub fn guarded(&self, target: &Target) -> Option<Guarded> {
        let is_own = |own: &str| path::is_within(&target.path, own) || path::is_within(&target.named, own);
        let mut managed = places::GUARD_DIRECTORIES.iter().copied().chain(agents::all(|agent| agent.managed_settings));
        if self.additions.guard_files.iter().any(|own| is_own(own)) || managed.any(is_own) || self.is_stored(target) {
            return Some(Guarded::Guard);
        }
        let is_settings =
            |usual: String| agents::all(|agent| agent.settings).any(|file| starts_with_glob(&usual, file));
        if self.usual_places(&target.path).any(is_settings) {
            return Some(Guarded::AgentSettings);
        }
        if is_installed_guard(&target.named) && self.zone(target) == Zone::Outside {
            return Some(Guarded::Guard);
        }
        let by_name = self.guarded_by_name(&target.path).or_else(|| self.guarded_by_name(&target.named));
        by_name.filter(|_| self.zone(target) != Zone::Scratch).or_else(|| {
            let is_listed = || self.additions.protected.iter().any(|glob| glob.matches(&target.path));
            self.workspace.is_protected(&target.path).unwrap_or_else(is_listed).then_some(Guarded::Protected)
        })
    }

    /// The same for what lies in a directory that is written into or removed as a whole, such as `.claude`.
    pub fn guarded_inside(&self, directory: &Target, is_removed: bool) -> Option<Guarded> {
        if is_removed && self.holds_store(&directory.path) {
            return Some(Guarded::Guard);
        }
        let name = path::name(&directory.path);
        let files =
            agents::all(|agent| agent.settings).filter_map(|settings| settings.strip_prefix(name)?.strip_prefix('/'));
        let files = files.map(|file| path::join(&directory.path, file));
        // The project's own agent directory counts even while it has no settings.
        let is_own = path::parent(&directory.path) == Some(self.root()) && name != ".github" && name != ".config";
        // Writing somewhere far above a moved directory is no more aimed at it than writing in home is at `.claude`.
        let is_reached = |file: &String| is_removed || path::parent(file) == Some(&directory.path);
        let moved = self.moved_settings_within(&directory.path).into_iter().filter(is_reached);
        let mut at_risk = files
            .filter(|file| is_own || self.kind(file).is_some())
            .chain(moved.filter(|file| self.kind(file).is_some()));
        let found =
            at_risk.find_map(|file| self.guarded(&Target { named: file.clone(), path: file, ..directory.clone() }));
        let holds_protected = || self.additions.protected.iter().any(|glob| glob.lies_within(&directory.path));
        found.or_else(|| (is_removed && holds_protected()).then_some(Guarded::Protected))
    }

    fn guarded_by_name(&self, at: &str) -> Option<Guarded> {
        // A project may itself lie under an agent's directory, so only what is below its root counts.
        let below = self.roots().iter().find_map(|root| path::relative_to(at, root)).unwrap_or(at);
        let tails = std::iter::successors(Some(below), |rest| Some(rest.split_once('/')?.1));
        tails.filter(|tail| tail.starts_with(['.', 'o', 'O'])).find_map(|tail| {
            let starts = |glob: &str| starts_with_glob(tail, glob);
            if places::GUARD_FILES.iter().copied().any(starts) {
                Some(Guarded::Guard)
            } else if starts(".git/hooks") || starts(".git/modules/*/hooks") {
                Some(Guarded::GitHooks)
            } else if starts(".git/config") || starts(".git/config.worktree") || starts(".git/modules/*/config") {
                Some(Guarded::GitConfig)
            } else {
                agents::all(|agent| agent.settings).any(starts).then_some(Guarded::AgentSettings)
            }
        })
    }
}

fn is_installed_guard(at: &str) -> bool {
    at.ends_with("/bin/bashguard") || at.ends_with("/bashguard.exe")
}
