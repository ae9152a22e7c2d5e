//! Refs, loose and packed, and their logs.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::files::read_text;
use super::id::Id;
use super::layout::Layout;
use crate::base::host::{FileKind, Host};
use crate::base::{path, text};

/// As many symbolic refs as git follows.
const MAX_HOPS: usize = 5;

/// One move of a ref.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogEntry {
    /// Where it went.
    pub id: Id,
    pub message: String,
}

#[derive(Debug)]
pub struct Refs {
    layout: Layout,
    head: OnceCell<Option<String>>,
    packed: OnceCell<String>,
}

impl Refs {
    pub(super) fn new(layout: Layout) -> Self {
        Self { layout, head: OnceCell::new(), packed: OnceCell::new() }
    }

    /// The branch that is checked out, whether or not it has a commit yet.
    pub fn branch(&self, host: &dyn Host) -> Option<String> {
        let branch = self.head(host)?.strip_prefix("ref:")?.trim().strip_prefix("refs/heads/")?;
        // A reftable repository keeps its real HEAD elsewhere.
        (branch != ".invalid").then(|| branch.into())
    }

    /// The object that `HEAD` or a full name such as `refs/heads/main` points at.
    pub fn resolve(&self, host: &dyn Host, name: &str) -> Option<Id> {
        let mut name = name.to_owned();
        for _ in 0..MAX_HOPS {
            let loose = match name.as_str() {
                "HEAD" => self.head(host).map(String::from),
                _ if name.contains("..") || !text::is_known(&name) => return None,
                _ if name.starts_with("refs/") => read_text(host, &path::join(self.layout.common_dir(), &name)),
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

    /// The refs in a directory such as `refs/heads/`, by their names within it.
    pub fn under(&self, host: &dyn Host, prefix: &str) -> BTreeMap<String, Id> {
        let packed = self.packed(host).filter_map(|(id, name)| Some((name.strip_prefix(prefix)?, Id::from_hex(id)?)));
        let mut refs: BTreeMap<String, Id> = packed.map(|(name, id)| (name.into(), id)).collect();
        let mut directories = vec![String::new()];
        while let Some(directory) = directories.pop() {
            for entry in host.list(&format!("{}/{prefix}{directory}", self.layout.common_dir())).unwrap_or_default() {
                let name = format!("{directory}{}", entry.name);
                if entry.kind == FileKind::Directory {
                    directories.push(name + "/");
                } else if let Some(id) = self.resolve(host, &format!("{prefix}{name}")) {
                    refs.insert(name, id);
                }
            }
        }
        refs
    }

    /// The log of `HEAD` or of a full name, the newest entry first.
    pub fn log(&self, host: &dyn Host, name: &str) -> Vec<LogEntry> {
        let directory = if name == "HEAD" { self.layout.git_dir() } else { self.layout.common_dir() };
        let log = read_text(host, &format!("{directory}/logs/{name}")).unwrap_or_default();
        let entry = |line: &str| {
            let message = line.split_once('\t').map_or("", |(_, message)| message);
            Some(LogEntry { id: Id::from_hex(line.split(' ').nth(1)?)?, message: message.into() })
        };
        log.lines().rev().filter_map(entry).collect()
    }

    fn head(&self, host: &dyn Host) -> Option<&str> {
        self.head.get_or_init(|| read_text(host, &path::join(self.layout.git_dir(), "HEAD"))).as_deref()
    }

    /// Each packed ref's object and name.
    fn packed(&self, host: &dyn Host) -> impl Iterator<Item = (&str, &str)> {
        let read = || read_text(host, &path::join(self.layout.common_dir(), "packed-refs")).unwrap_or_default();
        self.packed.get_or_init(read).lines().filter_map(|line| line.split_once(' '))
    }
}
