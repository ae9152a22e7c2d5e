//! Which commits, and which objects, only some refs keep alive.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::files::{Unreadable, read_text};
use super::id::Id;
use super::objects::{Commit, Objects};
use super::repository::Repository;
use crate::base::host::Host;
use crate::base::order;
use crate::base::path;

/// More than one, so that a clock that was wrong for a few commits does not make them look unpushed.
const ENOUGH_TO_TELL: usize = 256;

impl Repository {
    /// The commits that `tips` lead to and `others` do not, as `git rev-list TIPS --not OTHERS` gives them.
    pub fn commits_only_in(&self, host: &dyn Host, tips: &[Id], others: &[Id]) -> Result<Vec<Commit>, Unreadable> {
        self.newest_only_in(host, tips, others, usize::MAX)
    }

    /// The same, until `enough` are found.
    fn newest_only_in(
        &self,
        host: &dyn Host,
        tips: &[Id],
        others: &[Id],
        enough: usize,
    ) -> Result<Vec<Commit>, Unreadable> {
        let others: BTreeSet<Id> = order::tree(others.iter().copied());
        let mut ancestry = Ancestry { host, objects: &self.objects, seen: BTreeMap::new(), queue: BinaryHeap::new() };
        for &tip in tips.iter().filter(|tip| !others.contains(tip)) {
            ancestry.reach(tip, Side::Tips).ok_or(Unreadable::History)?;
        }
        if !ancestry.seen.is_empty() {
            for other in others {
                // A ref to something that is no commit keeps none alive.
                ancestry.reach(other, Side::Others);
            }
        }
        ancestry.walk(&self.listed_commits(host, "shallow"), enough).ok_or(Unreadable::History)
    }

    /// Whether its branches, stashes or `HEAD` may have commits that it has neither pushed nor fetched.
    pub fn has_commits_nowhere_else(&self, host: &dyn Host) -> bool {
        let mut own: Vec<Id> = self.refs.under(host, "refs/heads/").into_values().collect();
        own.extend(self.stashes(host).iter().map(|stash| stash.id));
        let mut elsewhere: Vec<Id> = self.refs.under(host, "refs/remotes/").into_values().collect();
        elsewhere.extend(self.listed_commits(host, "FETCH_HEAD"));
        elsewhere.extend(self.listed_commits(host, "shallow"));
        let log = self.refs.log(host, "HEAD");
        elsewhere.extend(log.iter().filter(|entry| entry.message.starts_with("clone: ")).map(|entry| entry.id));
        // A commit that was only checked out, as a tag or a submodule's is, came from somewhere else.
        let was_checked_out = log.first().is_some_and(|entry| entry.message.starts_with("checkout: "));
        own.extend(self.refs.resolve(host, "HEAD").filter(|_| !was_checked_out));
        !self.newest_only_in(host, &own, &elsewhere, ENOUGH_TO_TELL).is_ok_and(|commits| commits.is_empty())
    }

    /// These commits, with each tree and blob of theirs that no parent has in the same place.
    pub fn objects_added_by(&self, host: &dyn Host, commits: &[Commit]) -> Result<BTreeSet<Id>, Unreadable> {
        let mut added = BTreeSet::new();
        // The oldest first, so that a tree is never passed over for having been compared with a later one.
        for commit in commits.iter().rev() {
            added.insert(commit.id);
            let parents = commit.parents.iter().filter_map(|&parent| self.objects.commit(host, parent));
            let mut trees = vec![(commit.tree, parents.map(|parent| parent.tree).collect::<Vec<_>>())];
            while let Some((id, older)) = trees.pop() {
                if older.contains(&id) || !added.insert(id) {
                    continue;
                }
                let older: Vec<_> = older.iter().filter_map(|&id| self.objects.tree(host, id)).collect();
                for (name, entry) in self.objects.tree(host, id).ok_or(Unreadable::History)?.iter() {
                    let before: Vec<Id> = older.iter().filter_map(|tree| Some(tree.get(name)?.id)).collect();
                    if name.ends_with('/') {
                        trees.push((entry.id, before));
                    } else if !before.contains(&entry.id) && !entry.is_submodule() {
                        added.insert(entry.id);
                    }
                }
            }
        }
        Ok(added)
    }

    /// The commit that starts each line of one of git's files.
    fn listed_commits(&self, host: &dyn Host, name: &str) -> BTreeSet<Id> {
        let list = read_text(host, &path::join(self.common_dir(), name)).unwrap_or_default();
        order::tree(list.lines().filter_map(|line| Id::from_hex(line.split('\t').next()?)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Tips,
    /// The others lead to it, whether or not the tips do.
    Others,
}

/// Goes back through history from both sides, the newest commit first, until only the others' commits are left.
struct Ancestry<'a> {
    host: &'a dyn Host,
    objects: &'a Objects,
    seen: BTreeMap<Id, (Commit, Side)>,
    queue: BinaryHeap<(i64, Side, Id)>,
}

impl Ancestry<'_> {
    fn reach(&mut self, id: Id, side: Side) -> Option<()> {
        let commit = match self.seen.get(&id) {
            Some((_, known)) if *known >= side => return Some(()),
            Some(_) => self.seen.remove(&id)?.0,
            None => self.objects.commit(self.host, id)?,
        };
        let side = self.seen.get(&commit.id).map_or(side, |(_, known)| side.max(*known));
        self.queue.push((commit.time, side, commit.id));
        self.seen.insert(commit.id, (commit, side));
        Some(())
    }

    /// `shallow` are the commits whose parents the repository lacks.
    fn walk(mut self, shallow: &BTreeSet<Id>, enough: usize) -> Option<Vec<Commit>> {
        let mut waiting: BTreeSet<Id> =
            order::tree(self.seen.iter().filter(|(_, (_, side))| *side == Side::Tips).map(|(id, _)| *id));
        let (mut found, mut oldest) = (Vec::new(), i64::MAX);
        while let Some((time, _, id)) = self.queue.pop() {
            // Commits of the same second may still turn out to lead to one that was found.
            if (waiting.is_empty() || found.len() >= enough) && time < oldest {
                break;
            }
            let (commit, side) = self.seen.get(&id)?;
            let (parents, side) = (if shallow.contains(&id) { Vec::new() } else { commit.parents.clone() }, *side);
            if waiting.remove(&id) && side == Side::Tips {
                found.push(id);
                oldest = oldest.min(time);
            }
            for parent in parents {
                if side == Side::Others {
                    waiting.remove(&parent);
                    self.reach(parent, side);
                } else if !self.seen.contains_key(&parent) {
                    waiting.insert(parent);
                    self.reach(parent, side)?;
                }
            }
        }
        let found = found.iter().filter_map(|id| self.seen.remove(id));
        Some(found.filter(|(_, side)| *side == Side::Tips).map(|(commit, _)| commit).collect())
    }
}
