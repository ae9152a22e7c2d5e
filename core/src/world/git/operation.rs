//! What a git command would do to a repository. One command may do several such things.

use super::layout::Layout;
use super::pathspec::Pathspec;
use super::push::Push;
use crate::base::path;

#[derive(Clone, Debug, PartialEq)]
pub struct Operation {
    pub site: Site,
    pub step: Step,
    /// The branch that an earlier step of the same command switched to. It is empty for a detached `HEAD`.
    pub switched_to: Option<String>,
}

/// Where git runs. The paths have their symlinks resolved, and may hold holes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    /// After `-C`.
    pub directory: String,
    pub git_dir: Option<String>,
    pub work_tree: Option<String>,
    /// It was reached by leaving the workspace through `..` or a symlink.
    pub climbed: bool,
    /// An earlier step of the same command made the directory.
    pub fresh: bool,
    /// The top of the work tree, where an earlier step ran `git init` among files that were there before.
    pub initialised: Option<String>,
    /// The disk says nothing of this repository: an earlier step made it, or it is in another place.
    pub is_new: bool,
}

/// In each, `paths` are pathspecs as they were typed. None at all means the whole work tree.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Changes the repository, and loses nothing.
    Other,
    /// Checks out another commit. Git refuses to lose an edit by it, but replaces an ignored file without a word.
    Switch,
    /// Changes the repository, and loses nothing, by making, moving or renaming these branches.
    SetBranches(Vec<String>),
    /// Moves the branch that is checked out, by a merge, a rebase or a reset.
    Advance,
    DeleteBranches {
        names: Vec<String>,
        force: bool,
    },
    Stage {
        paths: Vec<String>,
        reach: Reach,
    },
    Unstage {
        paths: Vec<String>,
    },
    /// Stops tracking files that stay on the disk.
    Untrack {
        paths: Vec<String>,
    },
    Commit,
    Overwrite(Overwrite),
    Clean(Clean),
    /// Gives up a merge, a rebase or the like that has stopped halfway, or its current commit.
    Abort(Integration),
    /// `reset --merge`: takes back what is staged or in conflict, and keeps the other edits.
    ResetMerge,
    /// Without `force`, git keeps a worktree that holds anything unsaved but ignored files.
    RemoveWorktree {
        path: String,
        force: bool,
    },
    /// Deletes whole submodules, whatever they hold.
    RemoveSubmodules {
        paths: Vec<String>,
    },
    /// Overwrites the tracked files of submodules.
    ResetSubmodules {
        paths: Vec<String>,
    },
    Stash {
        paths: Vec<String>,
        reach: Reach,
    },
    /// `entry` counts from the newest.
    Unstash {
        entry: usize,
        applies: bool,
        drops: bool,
    },
    /// Saves edits as a patch in `file`.
    Export {
        paths: Vec<String>,
        reach: Reach,
        file: String,
    },
    ClearStash,
    ExpireReflog,
    RewriteHistory,
    Push(Push),
    /// Sets, or removes, one of the repository's own settings.
    Configure {
        key: String,
    },
}

/// What may stop halfway, for a conflict or an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integration {
    Merge,
    Rebase,
    /// `cherry-pick` and `revert`.
    Picks,
    /// `am`.
    Patches,
}

impl Integration {
    pub const ALL: [Self; 4] = [Self::Merge, Self::Rebase, Self::Picks, Self::Patches];
}

/// Which files a step takes in. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Staged,
    Tracked,
    Untracked,
    Ignored,
}

/// A look for unsaved work: `git diff --quiet`, `git status --porcelain`.
#[derive(Debug, PartialEq, Eq)]
pub struct Check {
    /// The index of the command that looked.
    pub command: usize,
    pub site: Site,
    pub paths: Vec<String>,
    /// `None` sees only edits that are not staged.
    pub reach: Option<Reach>,
}

/// Replaces or removes tracked files in the work tree.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overwrite {
    pub paths: Vec<String>,
    /// The revision that the files come from, and not the index.
    pub source: Option<String>,
    /// The index is overwritten too.
    pub index: bool,
    pub submodules: bool,
}

/// Deletes untracked files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clean {
    pub paths: Vec<String>,
    pub directories: bool,
    pub ignored: bool,
    pub unignored: bool,
    /// Other repositories in the work tree go too.
    pub repositories: bool,
    /// Patterns, as in an ignore file.
    pub spared: Vec<String>,
}

impl Site {
    /// Git run plainly in a directory.
    pub fn at(directory: &str) -> Self {
        Self { directory: directory.into(), ..Self::default() }
    }

    /// What pathspecs that are typed here select in a work tree.
    pub fn select(&self, words: &[String], layout: &Layout) -> Pathspec {
        let top = layout.work_tree();
        Pathspec::parse(words, if path::is_within(&self.directory, top) { &self.directory } else { top }, top)
    }
}

impl Operation {
    pub fn is_destructive(&self) -> bool {
        match &self.step {
            Step::Push(push) => push.updates.iter().any(|update| update.kind.is_destructive()),
            Step::Unstash { applies, .. } => !applies,
            Step::DeleteBranches { .. }
            | Step::Overwrite(_)
            | Step::Clean(_)
            | Step::Abort(_)
            | Step::ResetMerge
            | Step::RemoveWorktree { .. }
            | Step::RemoveSubmodules { .. }
            | Step::ResetSubmodules { .. }
            | Step::ClearStash
            | Step::ExpireReflog
            | Step::RewriteHistory => true,
            _ => false,
        }
    }

    /// The branches, local or remote, that it may change. A name may hold holes.
    /// `on_disk` gives the one that is checked out before the command.
    pub fn branches(&self, on_disk: impl FnOnce() -> Option<String>) -> Vec<String> {
        match &self.step {
            Step::SetBranches(names) | Step::DeleteBranches { names, .. } => names.clone(),
            Step::Push(push) => push.updates.iter().map(|update| update.branch.clone()).collect(),
            Step::Commit | Step::Advance | Step::RewriteHistory => {
                let current = self.switched_to.clone().or_else(on_disk);
                current.into_iter().filter(|branch| !branch.is_empty()).collect()
            }
            _ => Vec::new(),
        }
    }
}
