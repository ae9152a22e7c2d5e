//! Finds a repository's directories.

use super::files::read_text;
use crate::base::host::{FileKind, Host};
use crate::base::path;

/// Where one work tree and its repository lie.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Layout {
    work_tree: String,
    git_dir: String,
    common_dir: String,
}

impl Layout {
    /// The repository that git would find from `directory`.
    pub fn discover(host: &dyn Host, directory: &str) -> Option<Self> {
        path::ancestors(directory).find_map(|work_tree| Self::at(host, work_tree))
    }

    /// The repository whose work tree starts exactly here.
    pub fn at(host: &dyn Host, work_tree: &str) -> Option<Self> {
        Self::open(host, work_tree, &path::join(work_tree, ".git"))
    }

    /// As with `--work-tree` and `--git-dir`. The latter may be a file that points at the real directory.
    pub fn open(host: &dyn Host, work_tree: &str, git_dir: &str) -> Option<Self> {
        let (git_dir, common_dir) = if host.stat(git_dir).ok()?.kind == FileKind::Directory {
            (git_dir.to_owned(), None)
        } else {
            let git_dir = follow(host, git_dir, "gitdir:").unwrap_or_else(|| git_dir.into());
            let common_dir = follow(host, &path::join(&git_dir, "commondir"), "");
            (git_dir, common_dir)
        };
        let common_dir = common_dir.unwrap_or_else(|| git_dir.clone());
        Some(Self { work_tree: work_tree.into(), git_dir, common_dir })
    }

    /// The repository whose own files lie right in this directory. That stands for its work tree too.
    pub fn bare(host: &dyn Host, directory: &str) -> Option<Self> {
        let has = |name: &str, kind| host.stat(&path::join(directory, name)).is_ok_and(|found| found.kind == kind);
        let is_one =
            has("HEAD", FileKind::File) && has("objects", FileKind::Directory) && has("refs", FileKind::Directory);
        is_one.then(|| Self { work_tree: directory.into(), git_dir: directory.into(), common_dir: directory.into() })
    }

    /// The same repository over other files.
    pub fn with_work_tree(&self, work_tree: &str) -> Self {
        Self { work_tree: work_tree.into(), ..self.clone() }
    }

    /// As `git init` would leave a directory.
    pub fn empty(work_tree: &str) -> Self {
        let git_dir = path::join(work_tree, ".git");
        Self { work_tree: work_tree.into(), common_dir: git_dir.clone(), git_dir }
    }

    pub fn work_tree(&self) -> &str {
        &self.work_tree
    }

    /// Holds this work tree's own `HEAD` and index.
    pub fn git_dir(&self) -> &str {
        &self.git_dir
    }

    /// Holds what all work trees share: objects, refs, config and hooks.
    pub fn common_dir(&self) -> &str {
        &self.common_dir
    }

    /// A path of the work tree, in full.
    pub fn absolute(&self, relative: &str) -> String {
        [self.work_tree.trim_end_matches('/'), "/", relative.trim_end_matches('/')].concat()
    }

    /// Every work tree of the repository, the main one first.
    pub fn worktrees(&self, host: &dyn Host) -> Vec<String> {
        let main = if self.git_dir == self.common_dir {
            Some(self.work_tree.as_str())
        } else {
            path::parent(&self.common_dir).filter(|_| path::name(&self.common_dir) == ".git")
        };
        let records = path::join(&self.common_dir, "worktrees");
        let linked = host.list(&records).unwrap_or_default().into_iter().filter_map(|record| {
            let dot_git = follow(host, &format!("{records}/{}/gitdir", record.name), "")?;
            path::parent(&dot_git).map(String::from)
        });
        main.map(String::from).into_iter().chain(linked).collect()
    }
}

/// The path that a one-line file holds after `label`.
fn follow(host: &dyn Host, file: &str, label: &str) -> Option<String> {
    let text = read_text(host, file)?;
    Some(path::join(path::parent(file)?, &path::from_host(text.strip_prefix(label)?.trim())))
}
