//! Holds what has been read of a repository.

use std::cell::{OnceCell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use super::config::Config;
use super::files::Unreadable;
use super::id::Id;
use super::ignore::Ignore;
use super::index::Index;
use super::layout::Layout;
use super::listing::Listing;
use super::objects::Objects;
use super::refs::Refs;
use crate::base::hash::HashMap;
use crate::base::host::Host;
use crate::world::effort::Effort;

/// One work tree and its repository. What it reads is kept, so it should not outlive a call.
#[derive(Debug)]
pub struct Repository {
    layout: Layout,
    pub refs: Refs,
    pub objects: Objects,
    config: OnceCell<Config>,
    index: OnceCell<Option<Index>>,
    pub(super) head_tree: OnceCell<Result<Option<Id>, Unreadable>>,
    pub(super) is_merging: OnceCell<bool>,
    pub(super) merged_tree: OnceCell<Option<Id>>,
    /// By directory: `""`, `"src/"`.
    pub(super) listings: RefCell<HashMap<String, Rc<Listing>>>,
    pub(super) ignores: RefCell<HashMap<String, Rc<Ignore>>>,
    pub(super) effort: Rc<Effort>,
}

impl Deref for Repository {
    type Target = Layout;

    fn deref(&self) -> &Layout {
        &self.layout
    }
}

impl Repository {
    pub fn new(layout: Layout, effort: Rc<Effort>) -> Self {
        Self {
            refs: Refs::new(layout.clone(), effort.clone()),
            objects: Objects::new(layout.common_dir(), effort.clone()),
            config: OnceCell::new(),
            index: OnceCell::new(),
            head_tree: OnceCell::new(),
            is_merging: OnceCell::new(),
            merged_tree: OnceCell::new(),
            listings: RefCell::default(),
            ignores: RefCell::default(),
            layout,
            effort,
        }
    }

    pub fn config(&self, host: &dyn Host) -> &Config {
        self.config.get_or_init(|| Config::load(host, Some(&self.layout)))
    }

    pub fn remote_url(&self, host: &dyn Host, name: &str) -> Option<String> {
        self.config(host).remote_url(name)
    }

    pub(super) fn index(&self, host: &dyn Host) -> Result<&Index, Unreadable> {
        self.index.get_or_init(|| self.read_index(host)).as_ref().ok_or(Unreadable::Index)
    }

    fn read_index(&self, host: &dyn Host) -> Option<Index> {
        let id_len = if self.config(host).get("extensions.objectformat") == Some("sha256") { 32 } else { 20 };
        let mut index = Index::read(host, self.git_dir(), id_len)?;
        // A directory outside the sparse checkout that is on the disk after all may hold edits.
        for directory in index.take_directories(|directory| host.stat(&self.absolute(directory)).is_ok()) {
            index.add_skipped(self.objects.files(host, directory.id, &directory.path)?);
        }
        Some(index)
    }
}
