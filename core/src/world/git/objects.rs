//! The object store: commits, trees and blobs, loose or packed.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::bytes::Bytes;
use super::files::{MAX_BYTES, read_text};
use super::id::Id;
use super::pack::Pack;
use crate::base::hash::HashMap;
use crate::base::host::{Host, name};
use crate::base::path;
use crate::world::effort::{Cost, Effort};

const MAX_ALTERNATES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    Commit,
    Tree,
    Blob,
    Tag,
}

impl ObjectKind {
    /// In the order of their numbers in a pack, which start at 1.
    const ALL: [Self; 4] = [Self::Commit, Self::Tree, Self::Blob, Self::Tag];

    /// As a loose object's header spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Commit => "commit",
            Self::Tree => "tree",
            Self::Blob => "blob",
            Self::Tag => "tag",
        }
    }
}

#[derive(Debug)]
pub struct Object {
    pub kind: ObjectKind,
    pub content: Vec<u8>,
}

#[derive(Debug)]
pub struct Commit {
    pub id: Id,
    pub tree: Id,
    pub parents: Vec<Id>,
    /// When it was committed, in seconds.
    pub time: i64,
}

/// A directory of a commit, by name. The name of a directory in it ends in `/`.
pub type Tree = BTreeMap<String, TreeEntry>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TreeEntry {
    pub id: Id,
    pub mode: u32,
}

impl TreeEntry {
    const DIRECTORY: u32 = 0o040_000;
    const SUBMODULE: u32 = 0o160_000;

    /// Its id is then that of a commit in another repository.
    pub fn is_submodule(self) -> bool {
        self.mode == Self::SUBMODULE
    }
}

#[derive(Debug)]
pub struct Objects {
    directory: String,
    effort: Rc<Effort>,
    stores: OnceCell<Vec<String>>,
    packs: OnceCell<Vec<Pack>>,
    trees: RefCell<HashMap<Id, Rc<Tree>>>,
}

impl Objects {
    pub(super) fn new(common_dir: &str, effort: Rc<Effort>) -> Self {
        let directory = path::join(common_dir, "objects");
        Self { directory, effort, stores: OnceCell::new(), packs: OnceCell::new(), trees: RefCell::default() }
    }

    /// `None` for one that is missing, corrupt, over 64 MiB, or past the call's budget.
    pub fn read(&self, host: &dyn Host, id: Id) -> Option<Object> {
        self.read_within(host, id, MAX_BYTES)
    }

    /// The same for one of about this size at most. A larger one is not inflated.
    pub(super) fn read_within(&self, host: &dyn Host, id: Id, size: usize) -> Option<Object> {
        // A loose object has a header, and a packed one may be a chain of deltas.
        let limit = size.saturating_mul(16).min(MAX_BYTES);
        let stores = self.stores.get_or_init(|| self.find_stores(host));
        let object = self.loose(host, stores, id, limit).or_else(|| self.packed(host, stores, id, limit))?;
        // Inflating is several times slower than hashing.
        self.effort.spend(Cost::Read(4 * object.content.len() as u64)).ok()?;
        Some(object)
    }

    /// The commit itself, or the one that a tag leads to.
    pub fn commit(&self, host: &dyn Host, mut id: Id) -> Option<Commit> {
        loop {
            let object = self.read(host, id)?;
            let text = String::from_utf8_lossy(&object.content);
            match object.kind {
                ObjectKind::Tag => id = Id::from_hex(headers(&text, "object").next()?)?,
                ObjectKind::Commit => return parse_commit(id, &text),
                ObjectKind::Tree | ObjectKind::Blob => return None,
            }
        }
    }

    pub fn tree(&self, host: &dyn Host, id: Id) -> Option<Rc<Tree>> {
        if let Some(tree) = self.trees.borrow().get(&id) {
            return Some(tree.clone());
        }
        let object = self.read(host, id)?;
        let (mut rest, mut tree) = (Bytes(&object.content), Tree::new());
        while !rest.0.is_empty() {
            let mode = u32::from_str_radix(str::from_utf8(rest.until(b' ')?).ok()?, 8).ok()?;
            let slash = if mode == TreeEntry::DIRECTORY { "/" } else { "" };
            let name = name::from_bytes(rest.until(0)?).into_owned() + slash;
            tree.insert(name, TreeEntry { id: Id::new(rest.take(id.raw().len())?)?, mode });
        }
        let tree = Rc::new(tree);
        self.trees.borrow_mut().insert(id, tree.clone());
        Some(tree)
    }

    /// What a tree has at a path, where that can be told. The path of a directory ends in `/`.
    pub fn entry(&self, host: &dyn Host, tree: Id, path: &str) -> Option<Option<TreeEntry>> {
        let mut found = TreeEntry { id: tree, mode: TreeEntry::DIRECTORY };
        for name in path.split_inclusive('/') {
            let Some(&inner) = self.tree(host, found.id)?.get(name) else { return Some(None) };
            found = inner;
        }
        Some(Some(found))
    }

    /// All the files of the tree of a directory (`"src/"`), by their whole paths.
    pub fn files(&self, host: &dyn Host, tree: Id, directory: &str) -> Option<Vec<(String, TreeEntry)>> {
        let (mut files, mut trees) = (Vec::new(), vec![(directory.to_owned(), tree)]);
        while let Some((directory, id)) = trees.pop() {
            let tree = self.tree(host, id)?;
            self.effort.spend(Cost::List(tree.len())).ok()?;
            for (name, &entry) in tree.iter() {
                let path = [directory.as_str(), name].concat();
                if name.ends_with('/') {
                    trees.push((path, entry.id));
                } else {
                    files.push((path, entry));
                }
            }
        }
        Some(files)
    }

    fn loose(&self, host: &dyn Host, stores: &[String], id: Id, limit: usize) -> Option<Object> {
        let file = id.loose_file();
        let packed = stores.iter().find_map(|store| host.read(&format!("{store}/{file}"), 0, limit).ok())?;
        let whole = decompress_to_vec_zlib_with_limit(&packed, limit).ok()?;
        let mut rest = Bytes(&whole);
        let (name, _size) = (rest.until(b' ')?, rest.until(0)?);
        let kind = ObjectKind::ALL.into_iter().find(|kind| kind.name().as_bytes() == name)?;
        Some(Object { kind, content: rest.0.to_vec() })
    }

    fn packed(&self, host: &dyn Host, stores: &[String], id: Id, limit: usize) -> Option<Object> {
        let packs = self.packs.get_or_init(|| stores.iter().flat_map(|store| Pack::all(host, store)).collect());
        let (number, content) = packs.iter().find_map(|pack| pack.object(host, &self.effort, id, limit))?;
        Some(Object { kind: *ObjectKind::ALL.get(usize::from(number).checked_sub(1)?)?, content })
    }

    /// Its own store, then those that it borrows from.
    fn find_stores(&self, host: &dyn Host) -> Vec<String> {
        let mut stores = vec![self.directory.clone()];
        for at in 0..MAX_ALTERNATES {
            let Some(store) = stores.get(at).cloned() else { break };
            let listed = read_text(host, &format!("{store}/info/alternates")).unwrap_or_default();
            stores.extend(listed.lines().take(MAX_ALTERNATES).map(|line| path::join(&store, &path::from_host(line))));
        }
        stores
    }
}

/// The values of the header lines of this name in a commit or tag.
fn headers<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    let lines = text.lines().take_while(|line| !line.is_empty());
    lines.filter_map(move |line| line.strip_prefix(name)?.strip_prefix(' '))
}

fn parse_commit(id: Id, text: &str) -> Option<Commit> {
    let time = headers(text, "committer").next().and_then(|line| line.rsplit(' ').nth(1)?.parse().ok());
    Some(Commit {
        id,
        tree: Id::from_hex(headers(text, "tree").next()?)?,
        parents: headers(text, "parent").filter_map(Id::from_hex).collect(),
        time: time.unwrap_or_default(),
    })
}
