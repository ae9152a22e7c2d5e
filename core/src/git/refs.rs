//! Refs, loose and packed.

use super::{Repository, read_text};
use crate::host::Host;
use crate::path;

/// As many symbolic refs as git follows.
const MAX_HOPS: usize = 5;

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

    /// The object that `HEAD` or a full name such as `refs/heads/main` points at, in hexadecimal.
    pub fn resolve(&self, host: &dyn Host, name: &str) -> Option<String> {
        let mut name = name.to_owned();
        for _ in 0..MAX_HOPS {
            let loose = match name.as_str() {
                "HEAD" => self.head(host).map(String::from),
                _ if name.contains("..") || !crate::text::is_known(&name) => return None,
                _ if name.starts_with("refs/") => read_text(host, &path::join(self.common_dir(), &name)),
                _ => return None,
            };
            let Some(loose) = loose else {
                return self.packed(host).find(|&(_, found)| found == name).map(|(id, _)| id.into());
            };
            match loose.strip_prefix("ref:") {
                Some(target) => name = target.trim().into(),
                None => return Some(loose.trim().into()),
            }
        }
        None
    }

    /// Each packed ref's object and name.
    fn packed(&self, host: &dyn Host) -> impl Iterator<Item = (&str, &str)> {
        let read = || read_text(host, &path::join(self.common_dir(), "packed-refs")).unwrap_or_default();
        self.packed_refs.get_or_init(read).lines().filter_map(|line| line.split_once(' '))
    }
}
