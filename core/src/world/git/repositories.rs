//! The repositories that one call touches, each opened once.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::layout::Layout;
use super::operation::Site;
use super::repository::Repository;
use crate::base::host::Host;
use crate::base::path;
use crate::world::effort::Effort;

#[derive(Debug, Default)]
pub struct Repositories {
    effort: Rc<Effort>,
    opened: RefCell<BTreeMap<Layout, Rc<Repository>>>,
    /// By the directory that was asked for a `.git`.
    tops: RefCell<BTreeMap<String, Option<Rc<Repository>>>>,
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
        let layout = match (&site.git_dir, &site.work_tree) {
            (None, None) if let Some(top) = &site.initialised => Layout::empty(top),
            (None, None) => return self.around(host, &site.directory),
            (Some(git_dir), work_tree) => Layout::open(host, work_tree.as_ref().unwrap_or(&site.directory), git_dir)?,
            (None, Some(work_tree)) => {
                Layout::open(host, work_tree, &self.around(host, &site.directory)?.absolute(".git"))?
            }
        };
        Some(self.open(layout))
    }
}
