//! Keeps the guard off the network on Windows, where merely looking at `\\server\share` signs in to that server.

use crate::base::host::{Entry, FileError, Host, Metadata};
use crate::base::path;
use crate::base::text::scan;

/// A host on which every share is empty, but WSL's and those that the user already works on.
pub struct KnownShares<'a> {
    pub host: &'a dyn Host,
    /// A path on each of those.
    pub known: Vec<&'a str>,
}

impl KnownShares<'_> {
    fn reach(&self, at: &str) -> Result<&dyn Host, FileError> {
        let is_remote = matches!(at.as_bytes(), [b'\\', b'\\', ..] | [b'/', b'/', ..]);
        let is_known = |known: &&str| path::is_on_share(known) && path::is_within(at, path::split_root(known).0);
        let may_look = !is_remote || path::is_in_wsl(at) || self.known.iter().any(is_known);
        if may_look { Ok(self.host) } else { Err(FileError::Missing) }
    }
}

impl Host for KnownShares<'_> {
    fn var(&self, name: &str) -> Option<String> {
        self.host.var(name)
    }

    fn variable_names(&self) -> Vec<String> {
        self.host.variable_names()
    }

    fn stat(&self, path: &str) -> Result<Metadata, FileError> {
        self.reach(path)?.stat(path)
    }

    fn stat_each(&self, paths: &str) -> Vec<Result<Metadata, FileError>> {
        if scan::pieces(paths, 0).all(|path| self.reach(path).is_ok()) {
            return self.host.stat_each(paths);
        }
        scan::pieces(paths, 0).map(|path| self.stat(path)).collect()
    }

    fn read_link(&self, path: &str) -> Result<String, FileError> {
        self.reach(path)?.read_link(path)
    }

    fn read(&self, path: &str, offset: u64, limit: usize) -> Result<Vec<u8>, FileError> {
        self.reach(path)?.read(path, offset, limit)
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>, FileError> {
        self.reach(path)?.list(path)
    }
}
