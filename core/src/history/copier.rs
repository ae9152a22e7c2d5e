//! Copies one file after another into the store.

use std::collections::BTreeMap;

use super::writer::{Writer, json};
use crate::base::host::{DiskError, FileError, FileKind, Metadata};
use crate::base::order;
use crate::world::store::{Content, Digest, HistoryEntry, KeptFile, Shelf, Stamp};

/// Up to this size a file passes through memory, which takes fewer calls. A larger one may be cloned.
const SMALL: u64 = 256 << 10;
const TRIES: usize = 4;

/// A list ends after about one file in this many, chosen by its path, so that one more file changes one list.
const FILES_PER_LIST: u32 = 128;
const MOST_FILES_PER_LIST: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CopyFault {
    Unreadable,
    KeepsChanging,
    Store(DiskError),
}

impl From<DiskError> for CopyFault {
    fn from(error: DiskError) -> Self {
        Self::Store(error)
    }
}

/// `None` where nothing that can be kept is there any more. `found` is what was there a moment ago.
pub fn copy(writer: &mut Writer<'_>, path: &str, mut found: Metadata) -> Result<Option<KeptFile>, CopyFault> {
    let host = writer.store.host;
    for tries_left in (0..TRIES).rev() {
        let content = read_into_store(writer, path, &found);
        let after = match host.stat(path) {
            Ok(after) => after,
            Err(FileError::Missing) => return Ok(None),
            Err(_) => return Err(CopyFault::Unreadable),
        };
        // A log may never hold still, but what it held when it was read is all there.
        let only_grows = tries_left == 0 && after.size > found.size;
        if after == found || only_grows || (found.kind, after.kind) == (FileKind::Directory, FileKind::Directory) {
            let stamp = if found.kind == FileKind::File { Stamp::of(&found) } else { Stamp::default() };
            return Ok(content?.map(|content| KeptFile { path: path.into(), content, mode: found.mode, stamp }));
        }
        found = after;
    }
    Err(CopyFault::KeepsChanging)
}

fn read_into_store(writer: &mut Writer<'_>, path: &str, found: &Metadata) -> Result<Option<Content>, CopyFault> {
    let host = writer.store.host;
    let read = |limit: u64| host.read(path, 0, limit as usize).map_err(|_| CopyFault::Unreadable);
    Ok(Some(match found.kind {
        FileKind::Special => return Ok(None),
        FileKind::Directory => Content::Directory,
        FileKind::Symlink => Content::Symlink(host.read_link(path).map_err(|_| CopyFault::Unreadable)?),
        FileKind::File if found.size <= SMALL => {
            let content = read(found.size)?;
            Content::File { hash: writer.put(&content)?, size: content.len() as u64 }
        }
        FileKind::File => {
            // Otherwise a file that cannot be read would look like a fault of the store.
            read(1)?;
            let (hash, size) = writer.put_copy_of(path)?;
            Content::File { hash, size }
        }
    }))
}

/// Stores files, which are in the order of their paths, as lists.
pub fn put_lists(writer: &mut Writer<'_>, files: &[KeptFile]) -> Result<Vec<Digest>, DiskError> {
    let ends_list = |file: &KeptFile| {
        let mixed = file.path.bytes().fold(0_u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
        mixed % FILES_PER_LIST == 0
    };
    let lists = files.split_inclusive(ends_list).flat_map(|list| list.chunks(MOST_FILES_PER_LIST));
    lists.map(|list| writer.put(&json(&list))).collect()
}

/// An earlier copy of the same directories, which spares reading the files that have not changed since.
pub struct Earlier {
    pub entry: HistoryEntry,
    written: Metadata,
    files: BTreeMap<String, KeptFile>,
}

impl Earlier {
    pub fn read(writer: &Writer<'_>, number: u64) -> Option<Self> {
        let store = &writer.store;
        let (entry, written) = (store.entry(number).ok()?, store.host.stat(&store.on(Shelf::Entries, number)).ok()?);
        let files = entry.kept()?.lists.iter().filter_map(|list| store.list(list)).flatten();
        let files = order::tree(files.map(|file| (file.path.clone(), file)));
        Some(Self { entry, written, files })
    }

    /// Its record of the file, where neither the file nor the stored content has been touched since.
    pub fn take_unchanged(&mut self, writer: &Writer<'_>, path: &str, found: &Metadata) -> Option<KeptFile> {
        let file = self.files.remove(path).filter(|file| file.vouches_for(found, self.entry.time))?;
        let Content::File { hash, size } = &file.content else { return None };
        let stored = writer.store.host.stat(&writer.store.on(Shelf::Objects, hash)).ok()?;
        (stored.size == *size && stored.modified <= self.written.modified && file.mode == found.mode).then_some(file)
    }
}
