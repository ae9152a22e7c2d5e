//! Refs, loose and packed.

use std::collections::BTreeSet;

use super::objects::Id;
use super::{Repository, read_text};
use crate::base::host::{FileKind, Host};
use crate::base::path;

/// As many symbolic refs as git follows.
const MAX_HOPS: usize = 5;
/// How far back `HEAD~N` is followed.
const MAX_GENERATIONS: usize = 100;

impl Repository {
    /// The branch that is checked out, whether or not it has a commit yet.
    pub fn branch(&self, host: &dyn Host) -> Option<String> {
        let branch = self.head(host)?.strip_prefix("ref:")?.trim().strip_prefix("refs/heads/")?;
        // A reftable repository keeps its real HEAD elsewhere.
        (branch != ".invalid").then(|| branch.into())
    }

    fn head(&self, host: &dyn Host) -> Option<&str> {
        self.head.get_or_init(|| read_text(host, &path::join(self.git_dir(), "HEAD"))).as_deref()
    }

    /// The object that `HEAD` or a full name such as `refs/heads/main` points at.
    pub(super) fn resolve(&self, host: &dyn Host, name: &str) -> Option<Id> {
        let mut name = name.to_owned();
        for _ in 0..MAX_HOPS {
            let loose = match name.as_str() {
                "HEAD" => self.head(host).map(String::from),
                _ if name.contains("..") || !crate::base::text::is_known(&name) => return None,
                _ if name.starts_with("refs/") => read_text(host, &path::join(self.common_dir(), &name)),
                _ => return None,
            };
            let Some(loose) = loose else {
                return self.packed(host).find(|&(_, found)| found == name).and_then(|(id, _)| Id::from_hex(id));
            };
            match loose.strip_prefix("ref:") {
                Some(target) => name = target.trim().into(),
                None => return Id::from_hex(loose.trim()),
            }
        }
        None
    }

    pub fn has_ref(&self, host: &dyn Host, full_name: &str) -> bool {
        self.resolve(host, full_name).is_some()
    }

    /// The commit that a ref's short name or a whole hash stands for, followed by `~N` or `^` or not.
    pub(super) fn revision(&self, host: &dyn Host, revision: &str) -> Option<Id> {
        let (name, back) = revision.split_at_checked(revision.find(['~', '^']).unwrap_or(revision.len()))?;
        let name = if name == "@" { "HEAD" } else { name };
        let mut full_names = ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"].iter();
        let named =
            Id::from_hex(name).or_else(|| full_names.find_map(|at| self.resolve(host, &format!("{at}{name}"))))?;
        let commit = self.header(host, named, "object").unwrap_or(named);
        let generations = match back.strip_prefix('~').and_then(|count| count.parse().ok()) {
            Some(count) => count,
            None => back.chars().all(|mark| matches!(mark, '~' | '^')).then_some(back.len())?,
        };
        let generations = (generations <= MAX_GENERATIONS).then_some(0..generations);
        generations?.try_fold(commit, |commit, _| self.header(host, commit, "parent"))
    }

    pub fn is_revision(&self, host: &dyn Host, name: &str) -> bool {
        self.revision(host, name).is_some()
    }

    /// Whether the revision is known, and is not what is checked out.
    pub fn is_other_commit(&self, host: &dyn Host, revision: &str) -> bool {
        self.revision(host, revision).is_some_and(|commit| Some(commit) != self.resolve(host, "HEAD"))
    }

    /// The names of the local branches.
    pub fn branches(&self, host: &dyn Host) -> BTreeSet<String> {
        let packed = self.packed(host).filter_map(|(_, name)| name.strip_prefix("refs/heads/"));
        let (mut branches, mut directories) = (BTreeSet::from_iter(packed.map(String::from)), vec![String::new()]);
        while let Some(directory) = directories.pop() {
            for entry in host.list(&format!("{}/refs/heads/{directory}", self.common_dir())).unwrap_or_default() {
                match entry.kind {
                    FileKind::Directory => directories.push(format!("{directory}{}/", entry.name)),
                    _ => _ = branches.insert(format!("{directory}{}", entry.name)),
                }
            }
        }
        branches
    }

    /// The branch that `git switch -` would go back to.
    pub fn previous_branch(&self, host: &dyn Host) -> Option<String> {
        let log = read_text(host, &path::join(self.git_dir(), "logs/HEAD"))?;
        Some(log.rsplit_once("\tcheckout: moving from ")?.1.split(' ').next()?.into())
    }

    pub fn stash_count(&self, host: &dyn Host) -> usize {
        read_text(host, &path::join(self.common_dir(), "logs/refs/stash")).map_or(0, |log| log.lines().count())
    }

    /// Each packed ref's object and name.
    fn packed(&self, host: &dyn Host) -> impl Iterator<Item = (&str, &str)> {
        let read = || read_text(host, &path::join(self.common_dir(), "packed-refs")).unwrap_or_default();
        self.packed_refs.get_or_init(read).lines().filter_map(|line| line.split_once(' '))
    }
}
