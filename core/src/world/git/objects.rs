//! The object store: commits, trees and blobs, loose or packed.

use std::collections::BTreeMap;
use std::fmt::Write;

use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::bytes::Bytes;
use super::pack::Pack;
use super::{MAX_BYTES, Repository, read_text};
use crate::base::host::Host;
use crate::base::path;

const MAX_ALTERNATES: usize = 8;

/// The name of an object: 20 bytes of SHA-1, or 32 of SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Id {
    bytes: [u8; 32],
    len: u8,
}

impl Id {
    pub fn new(raw: &[u8]) -> Option<Self> {
        let mut bytes = [0; 32];
        bytes.get_mut(..raw.len())?.copy_from_slice(raw);
        matches!(raw.len(), 20 | 32).then_some(Self { bytes, len: raw.len() as u8 })
    }

    pub fn from_hex(hex: &str) -> Option<Self> {
        let pairs = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok());
        Self::new(&pairs.collect::<Option<Vec<_>>>()?)
    }

    pub fn raw(&self) -> &[u8] {
        self.bytes.get(..self.len.into()).unwrap_or_default()
    }

    /// Where a loose object lies: `ab/cdef…`.
    fn file(&self) -> String {
        let mut file = String::new();
        for (at, byte) in self.raw().iter().enumerate() {
            _ = write!(file, "{byte:02x}{}", if at == 0 { "/" } else { "" });
        }
        file
    }
}

/// A directory of a commit, by name.
pub(super) type Tree = BTreeMap<String, Id>;

impl Repository {
    /// An object's content.
    pub(super) fn object(&self, host: &dyn Host, id: Id) -> Option<Vec<u8>> {
        let stores = self.stores.get_or_init(|| self.find_stores(host));
        if let Some(loose) = stores.iter().find_map(|at| host.read(&format!("{at}/{}", id.file()), 0, MAX_BYTES).ok()) {
            let whole = decompress_to_vec_zlib_with_limit(&loose, MAX_BYTES).ok()?;
            let mut content = Bytes(&whole);
            return content.until(0).map(|_| content.0.to_vec());
        }
        let packs = self.packs.get_or_init(|| stores.iter().flat_map(|store| Pack::all(host, store)).collect());
        packs.iter().find_map(|pack| pack.object(host, id))
    }

    /// Its own store, then those that it borrows from.
    fn find_stores(&self, host: &dyn Host) -> Vec<String> {
        let mut stores = vec![path::join(self.common_dir(), "objects")];
        for at in 0..MAX_ALTERNATES {
            let Some(store) = stores.get(at).cloned() else { break };
            let listed = read_text(host, &format!("{store}/info/alternates")).unwrap_or_default();
            stores.extend(listed.lines().take(MAX_ALTERNATES).map(|line| path::join(&store, &path::from_host(line))));
        }
        stores
    }

    /// The object in a header line of a commit or tag: `tree`, `parent` or `object`.
    pub(super) fn header(&self, host: &dyn Host, object: Id, name: &str) -> Option<Id> {
        let content = self.object(host, object)?;
        let text = String::from_utf8_lossy(&content);
        let mut headers = text.lines().take_while(|line| !line.is_empty());
        Id::from_hex(headers.find_map(|line| line.strip_prefix(name)?.strip_prefix(' '))?)
    }

    /// A directory's entries. The name of a directory in it ends in `/`.
    pub(super) fn tree(&self, host: &dyn Host, id: Id) -> Option<Tree> {
        let content = self.object(host, id)?;
        let (mut rest, mut tree) = (Bytes(&content), Tree::new());
        while !rest.0.is_empty() {
            let slash = if rest.until(b' ')? == b"40000" { "/" } else { "" };
            let name = String::from_utf8_lossy(rest.until(0)?).into_owned() + slash;
            tree.insert(name, Id::new(rest.take(id.raw().len())?)?);
        }
        Some(tree)
    }

    /// Whether `content` is what the blob holds.
    pub(super) fn is_blob(&self, host: &dyn Host, id: Id, content: &[u8]) -> bool {
        if id.raw().len() != sha1_smol::DIGEST_LENGTH {
            return self.object(host, id).is_some_and(|stored| stored == content);
        }
        let mut hash = sha1_smol::Sha1::from(format!("blob {}\0", content.len()));
        hash.update(content);
        hash.digest().bytes() == id.raw()
    }
}
