//! Refs and their logs: loose, packed or in reftables.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::files::read_text;
use super::id::Id;
use super::layout::Layout;
use super::reftable::{RefValue, Stack};
use crate::base::host::{FileKind, Host};
use crate::base::order;
use crate::base::{path, text};
use crate::world::effort::{Cost, Effort};

/// As many symbolic refs as git follows.
const MAX_HOPS: usize = 5;
/// What the file `HEAD` holds where the real one is in a reftable.
const PLACEHOLDER: &str = "ref: refs/heads/.invalid";
/// These are files even there.
const ALWAYS_FILES: [&str; 2] = ["FETCH_HEAD", "MERGE_HEAD"];

/// One move of a ref.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogEntry {
    /// Where it went.
    pub id: Id,
    pub message: String,
}

/// Names are full ones, such as `refs/heads/main`, or those of a work tree's own refs, such as `HEAD`.
#[derive(Debug)]
pub struct Refs {
    layout: Layout,
    head: OnceCell<Option<String>>,
    effort: Rc<Effort>,
    packed: OnceCell<BTreeMap<String, Id>>,
    shared_tables: OnceCell<Option<Stack>>,
    /// A linked worktree's.
    own_tables: OnceCell<Option<Stack>>,
}

impl Refs {
    pub(super) fn new(layout: Layout, effort: Rc<Effort>) -> Self {
        let (head, packed, shared_tables, own_tables) = Default::default();
        Self { layout, head, effort, packed, shared_tables, own_tables }
    }

    /// Whether git keeps them in reftables, and overlooks any loose file.
    pub fn is_reftable(&self, host: &dyn Host) -> bool {
        self.head_file(host).is_some_and(|head| head.trim() == PLACEHOLDER)
    }

    /// The branch that is checked out, whether or not it has a commit yet.
    pub fn branch(&self, host: &dyn Host) -> Option<String> {
        let RefValue::Symbolic(target) = self.read(host, "HEAD")? else { return None };
        target.strip_prefix("refs/heads/").map(String::from)
    }

    /// The object that a ref leads to.
    pub fn resolve(&self, host: &dyn Host, name: &str) -> Option<Id> {
        let mut value = self.read(host, name)?;
        for _ in 0..MAX_HOPS {
            match value {
                RefValue::Object(id) => return Some(id),
                RefValue::Symbolic(target) => value = self.read(host, &target)?,
            }
        }
        None
    }

    /// The refs in a directory such as `refs/heads/`, by their names within it.
    pub fn under(&self, host: &dyn Host, prefix: &str) -> BTreeMap<String, Id> {
        let resolved = |name: &str| {
            self.effort.note(Cost::Read(0));
            Some((name.strip_prefix(prefix)?.to_owned(), self.resolve(host, name)?))
        };
        if self.is_reftable(host) {
            let names = self.tables(host, prefix).into_iter().flat_map(|stack| stack.refs.keys());
            return order::tree(names.filter_map(|name| resolved(name)));
        }
        let packed = self.packed(host).iter();
        self.effort.note(Cost::List(packed.len()));
        let mut refs: BTreeMap<String, Id> =
            order::tree(packed.filter_map(|(name, id)| Some((name.strip_prefix(prefix)?.into(), *id))));
        let mut directories = vec![prefix.to_owned()];
        while let Some(directory) = directories.pop() {
            for entry in host.list(&path::join(self.layout.common_dir(), &directory)).unwrap_or_default() {
                let name = format!("{directory}{}", entry.name);
                if entry.kind == FileKind::Directory {
                    directories.push(name + "/");
                } else {
                    refs.extend(resolved(&name));
                }
            }
        }
        refs
    }

    /// The newest entry first.
    pub fn log(&self, host: &dyn Host, name: &str) -> Vec<LogEntry> {
        if self.is_reftable(host) {
            let log = self.tables(host, name).and_then(|stack| stack.log(name)).unwrap_or_default();
            // An entry with no object only says that there is a log.
            let moves = log.into_iter().filter(|(id, _)| id.raw().iter().any(|&byte| byte != 0));
            return moves.map(|(id, message)| LogEntry { id, message }).collect();
        }
        let log = read_text(host, &format!("{}/logs/{name}", self.home_of(name))).unwrap_or_default();
        self.effort.note(Cost::Read(log.len() as u64));
        let entry = |line: &str| {
            let message = line.split_once('\t').map_or("", |(_, message)| message);
            Some(LogEntry { id: Id::from_hex(line.split(' ').nth(1)?)?, message: message.into() })
        };
        log.lines().rev().filter_map(entry).collect()
    }

    fn read(&self, host: &dyn Host, name: &str) -> Option<RefValue> {
        let is_own = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
        let is_shared = name.starts_with("refs/") && !name.contains("..") && text::is_known(name);
        if !is_own && !is_shared {
            return None;
        }
        if self.is_reftable(host) && !ALWAYS_FILES.contains(&name) {
            return self.tables(host, name)?.refs.get(name).cloned();
        }
        let loose = match name {
            "HEAD" => self.head_file(host).map(String::from),
            _ => read_text(host, &path::join(self.home_of(name), name)),
        };
        let hex = match &loose {
            Some(loose) if let Some(target) = loose.strip_prefix("ref:") => {
                return Some(RefValue::Symbolic(target.trim().into()));
            }
            Some(loose) => loose.split_whitespace().next()?,
            None if is_shared => return self.packed(host).get(name).copied().map(RefValue::Object),
            None => return None,
        };
        Id::from_hex(hex).map(RefValue::Object)
    }

    /// The directory that keeps a ref.
    fn home_of(&self, name: &str) -> &str {
        if name.starts_with("refs/") { self.layout.common_dir() } else { self.layout.git_dir() }
    }

    fn tables(&self, host: &dyn Host, name: &str) -> Option<&Stack> {
        let directory = self.home_of(name);
        let tables = if directory == self.layout.common_dir() { &self.shared_tables } else { &self.own_tables };
        tables.get_or_init(|| Stack::read(host, directory)).as_ref()
    }

    fn head_file(&self, host: &dyn Host) -> Option<&str> {
        self.head.get_or_init(|| read_text(host, &path::join(self.layout.git_dir(), "HEAD"))).as_deref()
    }

    fn packed(&self, host: &dyn Host) -> &BTreeMap<String, Id> {
        self.packed.get_or_init(|| {
            let text = read_text(host, &path::join(self.layout.common_dir(), "packed-refs")).unwrap_or_default();
            let lines = text.lines().filter_map(|line| line.split_once(' '));
            order::tree(lines.filter_map(|(id, name)| Some((name.into(), Id::from_hex(id)?))))
        })
    }
}
