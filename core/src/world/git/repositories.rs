//! The repositories that one call touches, each opened once.

use std::cell::RefCell;
use std::rc::Rc;

use super::layout::Layout;
use super::operation::Site;
use super::repository::Repository;
use crate::base::hash::HashMap;
use crate::base::host::Host;
use crate::base::path;
use crate::world::effort::Effort;

#[derive(Debug, Default)]
pub struct Repositories {
    effort: Rc<Effort>,
    opened: RefCell<HashMap<Layout, Rc<Repository>>>,
    /// By the directory that was asked for a `.git`.
    tops: RefCell<HashMap<String, Option<Rc<Repository>>>>,
}

impl Repositories {
    pub fn new(effort: Rc<Effort>) -> Self {
        Self { effort, ..Self::default() }
    }

    pub fn open(&self, layout: Layout) -> Rc<Repository> {
        let open = |layout: &Layout| Rc::new(Repository::new(layout.clone(), self.effort.clone()));
        self.opened.borrow_mut().entry(layout).or_insert_with_key(open).clone()
    }

    /// The one whose work tree starts exactly here.
    pub fn at(&self, host: &dyn Host, directory: &str) -> Option<Rc<Repository>> {
        if let Some(known) = self.tops.borrow().get(directory) {
            return known.clone();
        }
        let found = Layout::at(host, directory).map(|layout| self.open(layout));
        self.tops.borrow_mut().insert(directory.into(), found.clone());
        found
    }

    /// The one that git would find from `directory`.
    pub fn around(&self, host: &dyn Host, directory: &str) -> Option<Rc<Repository>> {
        path::ancestors(directory).find_map(|above| self.at(host, above))
    }

    /// The one that git works on at a site, as it is on the disk now.
    pub fn of(&self, host: &dyn Host, site: &Site) -> Option<Rc<Repository>> {
        if !path::is_absolute(&site.directory) {
            return None;
        }
        let found = match (&site.git_dir, &site.initialised) {
            (Some(git_dir), _) => self.open(Layout::open(host, &site.directory, git_dir)?),
            (None, Some(top)) if site.work_tree.is_none() => return Some(self.open(Layout::empty(top))),
            (None, _) => self.around(host, &site.directory)?,
        };
        let work_tree = site.work_tree.clone().or_else(|| configured_work_tree(host, &found));
        Some(work_tree.map(|work_tree| self.open(found.with_work_tree(&work_tree))).unwrap_or(found))
    }
}

/// `core.worktree`, which says nothing of a linked worktree.
fn configured_work_tree(host: &dyn Host, repository: &Repository) -> Option<String> {
    if repository.git_dir() != repository.common_dir() {
        return None;
    }
    let configured = repository.config(host).get("core.worktree")?;
    Some(path::join(repository.git_dir(), &path::from_host(configured)))
}
