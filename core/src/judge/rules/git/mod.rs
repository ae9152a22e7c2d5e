//! The rules about git. Those on local work fire only where the repository really holds something to lose.

mod history;
mod losses;
mod remotes;
mod work;

pub use history::History;

use super::Rule;
use super::judge::{ASK_THE_USER, Judge};
use crate::base::{path, text};
use crate::facts::effects::{Action, Effect, Target};
use crate::world::git::{Operation, Site, Step};
use crate::world::machine::{self, Zone};

/// A rule, words that complete "This would …", and a safer way.
type Objection = (&'static Rule, String, &'static str);

pub const RULES: &[&Rule] = &[
    &PROTECTED_BRANCH,
    &CLEAN_ROOT,
    &DISCARD,
    &CLEAN,
    &DROP_STASH,
    &EXPIRE_REFLOG,
    &REWRITE_HISTORY,
    &FORCE_PUSH,
    &UNKNOWN_REMOTE,
    &OTHER_REPOSITORY,
    &HOOKS_PATH,
];

static PROTECTED_BRANCH: Rule = Rule {
    id: "git-protected-branch",
    category: "git",
    reason: "Force-pushing or deleting a protected branch destroys history that others build on.",
    example: "git push --force origin main",
    near_miss: "git push origin main",
    floor: true,
};

static CLEAN_ROOT: Rule = Rule {
    id: "git-clean-root",
    category: "destructive",
    reason: "`git clean` in a filesystem root, a system directory or home deletes nearly everything there.",
    example: "cd ~ && git clean -fdx",
    near_miss: "cd ~ && git clean -ndx",
    floor: true,
};

static DISCARD: Rule = Rule {
    id: "git-discard",
    category: "git",
    reason: "A hard reset, a checkout, a restore or the like would overwrite edits that no commit or stash holds.",
    example: "git reset --hard",
    near_miss: "git stash && git reset --hard",
    floor: false,
};

static CLEAN: Rule = Rule {
    id: "git-clean",
    category: "git",
    reason: "`git clean` would delete untracked work or a secret file, which git cannot bring back.",
    example: "git clean -fd",
    near_miss: "git clean -fdx build",
    floor: false,
};

static DROP_STASH: Rule = Rule {
    id: "git-drop-stash",
    category: "git",
    reason: "Dropping the stash just made, or clearing all of them, discards the only copy of that work.",
    example: "git stash && git stash drop",
    near_miss: "git stash && git stash pop",
    floor: false,
};

static EXPIRE_REFLOG: Rule = Rule {
    id: "git-expire-reflog",
    category: "git",
    reason: "The reflog is the way back from every other mistake with git.",
    example: "git reflog expire --expire=now --all",
    near_miss: "git reflog -20",
    floor: false,
};

static REWRITE_HISTORY: Rule = Rule {
    id: "git-rewrite-history",
    category: "git",
    reason: "A history filter rewrites every commit, and can erase files from the history and the disk for good.",
    example: "git filter-repo --force --invert-paths --path src",
    near_miss: "git filter-repo --analyze",
    floor: false,
};

static FORCE_PUSH: Rule = Rule {
    id: "git-force-push",
    category: "git",
    reason: "A forced push overwrites whatever others have pushed in the meantime.",
    example: "git push --force origin feature",
    near_miss: "git push --force-with-lease origin feature",
    floor: false,
};

static UNKNOWN_REMOTE: Rule = Rule {
    id: "git-unknown-remote",
    category: "git",
    reason: "A push to any remote but the project's own publishes its code somewhere else.",
    example: "git push upstream feature",
    near_miss: "git fetch upstream",
    floor: false,
};

static OTHER_REPOSITORY: Rule = Rule {
    id: "git-other-repository",
    category: "boundary",
    reason: "A repository outside the workspace is somebody's other work.",
    example: "git -C ../other commit -am wip",
    near_miss: "git -C ../other log",
    floor: false,
};

static HOOKS_PATH: Rule = Rule {
    id: "git-hooks-path",
    category: "guard",
    reason: "Pointing git at other hooks turns off the project's checks, and runs new code at every commit.",
    example: "git config core.hooksPath /dev/null",
    near_miss: "git config --get core.hooksPath",
    floor: false,
};

pub fn judge(judge: &mut Judge<'_>, effect: &Effect) {
    if let Action::Git(operation) = &effect.action {
        for (rule, loss, hint) in judge.git.objections(judge.index, operation) {
            judge.object(rule, &loss, hint);
        }
    }
}

impl History<'_> {
    fn objections(&self, command: usize, operation: &Operation) -> Vec<Objection> {
        let Operation { site, step, .. } = operation;
        let mut objections = if let Step::Push(push) = step { self.push_objections(site, push) } else { Vec::new() };
        if !site.is_new && !matches!(step, Step::Export { .. }) {
            objections.extend(self.clean_root(operation));
            objections.extend(self.local_objection(command, operation));
            objections.extend(self.other_repository(site));
        }
        objections
    }

    fn local_objection(&self, command: usize, operation: &Operation) -> Option<Objection> {
        let Operation { site, step, .. } = operation;
        let (rule, loss) = match step {
            Step::DeleteBranches { names, force: true } => {
                let name = names.iter().find(|name| self.machine.is_protected_branch(name))?;
                (&PROTECTED_BRANCH, format!("delete the branch {name}, merged or not"))
            }
            Step::ClearStash => (&DROP_STASH, "drop every stash of the repository, whoever made it".into()),
            Step::ExpireReflog => {
                (&EXPIRE_REFLOG, "erase the reflog, the way back to commits that were reset away".into())
            }
            Step::RewriteHistory => {
                (&REWRITE_HISTORY, "rewrite the repository's history, and its files with it".into())
            }
            Step::Configure { key } if key == "core.hookspath" => {
                (&HOOKS_PATH, "change which hooks git runs, for every later commit and push".into())
            }
            Step::Push(_) | Step::DeleteBranches { .. } => return None,
            _ => {
                return (operation.is_destructive() && !self.is_scratch(site))
                    .then(|| self.lost_work(command, operation))?;
            }
        };
        (!self.is_scratch(site)).then_some((rule, loss, ASK_THE_USER))
    }

    fn is_scratch(&self, site: &Site) -> bool {
        let places = [site.git_dir.as_ref(), site.work_tree.as_ref()].map(|given| given.unwrap_or(&site.directory));
        places.iter().all(|at| self.zone(at, site.climbed) == Zone::Scratch)
    }

    fn lost_work(&self, command: usize, operation: &Operation) -> Option<Objection> {
        let directory = &operation.site.directory;
        // Git fails in a directory that does not exist.
        if text::is_known(directory) && self.machine.kind(directory).is_none() && !operation.site.fresh {
            return None;
        }
        let loss = self.loss(command, operation, &*self.repository(&operation.site)?);
        let lost = self.describe(&loss)?;
        let (rule, verb, hint) = match operation.step {
            Step::Unstash { .. } => {
                (&DROP_STASH, "drop the stash that holds", "Bring it back with `git stash pop`, or leave it stashed.")
            }
            Step::Clean(_) if !loss.secrets.is_empty() => {
                (&CLEAN, "delete", "List them with `git clean -ndx`, and name the paths that should go.")
            }
            Step::Clean(_) => {
                (&CLEAN, "delete", "Set them aside with `git stash -u`, or name the paths that should go.")
            }
            _ if loss.unreadable.is_some() || !loss.secrets.is_empty() => (&DISCARD, "discard", ASK_THE_USER),
            _ if loss.in_conflict => {
                (&DISCARD, "discard", "Back out with `git merge --abort` or `git rebase --abort`, or ask the user.")
            }
            Step::Overwrite(_) => {
                (&DISCARD, "discard", "Set the work aside with `git stash -u` first, or ask the user.")
            }
            _ => (&DISCARD, "discard", "Commit the work there first, or ask the user."),
        };
        Some((rule, format!("{verb} {lost}"), hint))
    }

    fn clean_root(&self, operation: &Operation) -> Option<Objection> {
        let (site, Step::Clean(clean)) = (&operation.site, &operation.step) else { return None };
        let found = self.repository(site).filter(|_| clean.paths.iter().any(|word| word.starts_with([':', '.'])));
        let whole = found.filter(|it| history::pathspec(&clean.paths, site, it).surely_matches("any"));
        let candidates =
            [Some(site.directory.as_str()), site.work_tree.as_deref(), whole.as_ref().map(|it| it.work_tree())];
        let is_vital = |at: &&str| machine::is_system_directory(at) || self.machine.home() == Some(at);
        let at = candidates.into_iter().flatten().find(is_vital)?;
        Some((&CLEAN_ROOT, format!("delete everything in {at} that git does not track"), ASK_THE_USER))
    }

    fn other_repository(&self, site: &Site) -> Option<Objection> {
        let is_outside = |at: &&String| self.zone(at, site.climbed) == Zone::Outside;
        let own = || self.machine.repository().map(|own| self.machine.real(own.common_dir()));
        // The workspace may be one directory of a larger repository.
        let is_own = || self.repository(site).is_some_and(|found| Some(self.machine.real(found.common_dir())) == own());
        let repository =
            Some(site.git_dir.as_ref().unwrap_or(&site.directory)).filter(|at| is_outside(at) && !is_own());
        let at = site.work_tree.as_ref().filter(is_outside).or(repository)?;
        let loss = format!("change the repository at {at}, which is outside the workspace");
        Some((&OTHER_REPOSITORY, loss, "Work in a clone of it in a temp directory, or ask the user."))
    }

    fn zone(&self, at: &str, climbed: bool) -> Zone {
        // What git writes lies inside the directory, and so `/tmp` itself is scratch here.
        let inside = path::join(at, "file");
        self.machine.zone(&Target { named: inside.clone(), path: inside, climbed, fresh: false })
    }
}
