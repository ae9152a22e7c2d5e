//! A machine that exists only in memory.

use std::collections::BTreeMap;

use super::{Entry, FileError, FileKind, Host, Metadata, Timestamp};
use crate::base::path;

const MAX_LINKS: usize = 40;

#[derive(Clone, Debug)]
enum Node {
    File(Vec<u8>),
    Directory,
    Symlink(String),
}

/// A [`Host`] built up entry by entry. Parent directories are made as needed.
#[derive(Clone, Debug, Default)]
pub struct MemoryHost {
    vars: BTreeMap<String, String>,
    nodes: BTreeMap<String, Node>,
}

impl MemoryHost {
    pub fn with_var(mut self, name: &str, value: &str) -> Self {
        self.vars.insert(name.into(), value.into());
        self
    }

    pub fn with_file(self, path: &str, content: impl Into<Vec<u8>>) -> Self {
        self.with(path, Node::File(content.into()))
    }

    pub fn with_directory(self, path: &str) -> Self {
        self.with(path, Node::Directory)
    }

    pub fn with_symlink(self, path: &str, target: &str) -> Self {
        self.with(path, Node::Symlink(target.into()))
    }

    fn with(mut self, path: &str, node: Node) -> Self {
        for parent in path::ancestors(path).skip(1) {
            self.nodes.entry(parent.into()).or_insert(Node::Directory);
        }
        self.nodes.insert(path.into(), node);
        self
    }

    fn find(&self, wanted: &str, follow_last: bool) -> Result<(String, &Node), FileError> {
        let mut wanted = path::normalize(wanted);
        for _ in 0..MAX_LINKS {
            let link =
                path::ancestors(&wanted).skip(usize::from(!follow_last)).find_map(|at| match self.nodes.get(at) {
                    Some(Node::Symlink(target)) => Some((at, target)),
                    _ => None,
                });
            let Some((at, target)) = link else {
                return self.nodes.get(&wanted).map(|node| (wanted, node)).ok_or(FileError::Missing);
            };
            let rest = path::relative_to(&wanted, at).unwrap_or_default();
            wanted = path::join(&path::join(path::parent(at).unwrap_or(at), target), rest);
        }
        Err(FileError::Unreadable)
    }
}

impl Node {
    fn kind(&self) -> FileKind {
        match self {
            Self::File(_) => FileKind::File,
            Self::Directory => FileKind::Directory,
            Self::Symlink(_) => FileKind::Symlink,
        }
    }
}

impl Host for MemoryHost {
    fn var(&self, name: &str) -> Option<String> {
        self.vars.get(name).cloned()
    }

    fn variable_names(&self) -> Vec<String> {
        self.vars.keys().cloned().collect()
    }

    fn stat(&self, path: &str) -> Result<Metadata, FileError> {
        let (_, node) = self.find(path, false)?;
        let size = if let Node::File(content) = node { content.len() as u64 } else { 0 };
        Ok(Metadata { kind: node.kind(), size, mode: None, modified: Timestamp::default(), changed: None })
    }

    fn read_link(&self, path: &str) -> Result<String, FileError> {
        match self.find(path, false)? {
            (_, Node::Symlink(target)) => Ok(target.clone()),
            _ => Err(FileError::Unreadable),
        }
    }

    fn read(&self, path: &str, offset: u64, limit: usize) -> Result<Vec<u8>, FileError> {
        let (_, Node::File(content)) = self.find(path, true)? else { return Err(FileError::NotAFile) };
        Ok(content.iter().skip(usize::try_from(offset).unwrap_or(usize::MAX)).take(limit).copied().collect())
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>, FileError> {
        let (directory, Node::Directory) = self.find(path, true)? else { return Err(FileError::Missing) };
        let children = self.nodes.iter().filter(|(child, _)| path::parent(child) == Some(&directory));
        Ok(children.map(|(child, node)| Entry { name: path::name(child).into(), kind: node.kind() }).collect())
    }
}
