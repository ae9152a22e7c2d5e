//! Branches, stashes, and the commits that names stand for.

use std::collections::BTreeSet;

use super::id::Id;
use super::ignore::directories;
use super::objects::Commit;
use super::operation::Integration;
use super::refs::LogEntry;
use super::repository::Repository;
use crate::base::host::Host;
use crate::base::order;
use crate::base::path;

/// How far back `HEAD~N` is followed.
const MAX_GENERATIONS: usize = 100;

impl Repository {
    /// The branch that is checked out, whether or not it has a commit yet.
    pub fn branch(&self, host: &dyn Host) -> Option<String> {
        self.refs.branch(host)
    }

    /// The names of the local branches.
    pub fn branches(&self, host: &dyn Host) -> BTreeSet<String> {
        order::tree(self.refs.under(host, "refs/heads/").into_keys())
    }

    /// The branch that `git switch -` would go back to.
    pub fn previous_branch(&self, host: &dyn Host) -> Option<String> {
        let log = self.refs.log(host, "HEAD");
        let moved = log.iter().find_map(|entry| entry.message.strip_prefix("checkout: moving from "))?;
        moved.split(' ').next().map(String::from)
    }

    /// The newest first, as `git stash list` numbers them.
    pub fn stashes(&self, host: &dyn Host) -> Vec<LogEntry> {
        self.refs.log(host, "refs/stash")
    }

    pub fn has_ref(&self, host: &dyn Host, full_name: &str) -> bool {
        self.refs.resolve(host, full_name).is_some()
    }

    /// The commit that a ref's short name or a whole hash stands for, followed by `~N` or `^` or not.
    pub fn revision(&self, host: &dyn Host, revision: &str) -> Option<Commit> {
        let (name, back) = revision.split_at_checked(revision.find(['~', '^']).unwrap_or(revision.len()))?;
        let generations = match back.strip_prefix('~').and_then(|count| count.parse().ok()) {
            Some(count) => count,
            None if back.chars().all(|mark| matches!(mark, '~' | '^')) => back.len(),
            None => return None,
        };
        if generations > MAX_GENERATIONS {
            return None;
        }
        let mut commit = self.objects.commit(host, self.named(host, name)?)?;
        for _ in 0..generations {
            commit = self.objects.commit(host, *commit.parents.first()?)?;
        }
        Some(commit)
    }

    fn named(&self, host: &dyn Host, name: &str) -> Option<Id> {
        let name = if name == "@" { "HEAD" } else { name };
        let mut places = ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"].iter();
        Id::from_hex(name).or_else(|| places.find_map(|place| self.refs.resolve(host, &format!("{place}{name}"))))
    }

    pub fn is_revision(&self, host: &dyn Host, name: &str) -> bool {
        self.named(host, name).is_some() || self.revision(host, name).is_some()
    }

    /// Whether a revision has a file at this path, where that can be told.
    pub fn revision_has(&self, host: &dyn Host, revision: &str, file: &str) -> Option<bool> {
        self.tree_has(host, self.revision(host, revision)?.tree, file)
    }

    /// The same for a tree. The path of a directory ends in `/`.
    pub fn tree_has(&self, host: &dyn Host, tree: Id, file: &str) -> Option<bool> {
        Some(self.objects.entry(host, tree, file)?.is_some())
    }

    /// Whether checking a tree out needs the place of what is at this path, for a file or for a directory.
    pub fn tree_displaces(&self, host: &dyn Host, tree: Id, path: &str) -> bool {
        let path = path.trim_end_matches('/');
        let has = |path: &str| self.tree_has(host, tree, path) == Some(true);
        has(path) || has(&format!("{path}/")) || directories(path).any(has)
    }

    /// Whether git has stopped halfway through it.
    pub fn is_amid(&self, host: &dyn Host, integration: Integration) -> bool {
        let exists = |name: &str| host.stat(&path::join(self.git_dir(), name)).is_ok();
        match integration {
            Integration::Merge => self.has_ref(host, "MERGE_HEAD"),
            Integration::Rebase => exists("rebase-merge") || exists("rebase-apply/rebasing"),
            Integration::Patches => exists("rebase-apply/applying"),
            Integration::Picks => {
                exists("sequencer") || self.has_ref(host, "CHERRY_PICK_HEAD") || self.has_ref(host, "REVERT_HEAD")
            }
        }
    }

    pub fn is_amid_any(&self, host: &dyn Host) -> bool {
        Integration::ALL.into_iter().any(|integration| self.is_amid(host, integration))
    }
}
