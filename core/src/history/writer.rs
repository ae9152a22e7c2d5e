//! Puts objects and entries in the store.
//!
//! No lock is taken, so a process that is killed holds nobody up. An object is checked before it is relied on, and an
//! entry is one small write to a name that only one process can make. So an entry is whole, or it is not there.

use serde::Serialize;

use super::ledger::Ledger;
use crate::base::host::{Disk, DiskError, Host};
use crate::base::path;
use crate::world::store::{Digest, HistoryEntry, Shelf, Store, StoreFault, VERSION};

const PRIVATE_DIRECTORY: u32 = 0o700;
pub const PRIVATE_FILE: u32 = 0o600;

/// A file takes up whole blocks, which counts for much among small ones.
pub fn room_for(size: u64) -> u64 {
    size.max(1).next_multiple_of(4096)
}

pub struct Writer<'a> {
    pub store: Store<'a>,
    pub disk: &'a dyn Disk,
    /// The room that has been taken since the ledger was last told.
    added: u64,
}

impl<'a> Writer<'a> {
    /// Makes the store if it is not there.
    pub fn open(store: Store<'a>, disk: &'a dyn Disk) -> Result<Self, StoreFault> {
        let writer = Self { store, disk, added: 0 };
        if !writer.store.is_marked()? {
            make_directories(disk, &writer.store.directory, PRIVATE_DIRECTORY)?;
            disk.set_mode(&writer.store.directory, PRIVATE_DIRECTORY)?;
            writer.replace(&writer.store.file("version"), format!("{VERSION}\n").as_bytes())?;
        }
        Ok(writer)
    }

    /// Makes a change at a path of the store, and first its shelf if that is missing.
    pub fn on_shelf(&self, at: &str, change: impl Fn() -> Result<(), DiskError>) -> Result<(), DiskError> {
        match (change(), path::parent(at)) {
            (Err(DiskError::Missing), Some(shelf)) => {
                make_directories(self.disk, shelf, PRIVATE_DIRECTORY)?;
                change()
            }
            (result, _) => result,
        }
    }

    pub fn create(&self, at: &str, content: &[u8]) -> Result<(), DiskError> {
        self.on_shelf(at, || self.disk.create(at, content))
    }

    /// Readers see the old content or the new, and never a part.
    pub fn replace(&self, at: &str, content: &[u8]) -> Result<(), DiskError> {
        let unfinished = self.unfinished();
        let result = self.create(&unfinished, content).and_then(|()| self.move_to(&unfinished, at));
        result.inspect_err(|_| _ = self.disk.remove(&unfinished))
    }

    pub fn move_to(&self, from: &str, to: &str) -> Result<(), DiskError> {
        self.on_shelf(to, || self.disk.rename(from, to))
    }

    pub fn unfinished(&self) -> String {
        self.store.on(Shelf::Unfinished, self.disk.random())
    }

    pub fn put(&mut self, content: &[u8]) -> Result<Digest, DiskError> {
        let hash = Digest::of(content);
        let at = self.store.on(Shelf::Objects, &hash);
        match self.create(&at, content) {
            Ok(()) => self.added += room_for(content.len() as u64),
            Err(DiskError::Exists) if self.store.host.read(&at, 0, content.len() + 1).as_deref() == Ok(content) => {}
            // It was damaged, or its writer was killed or has not finished.
            Err(DiskError::Exists) => self.replace(&at, content)?,
            Err(error) => return Err(error),
        }
        Ok(hash)
    }

    /// Has the host copy a file, so that the filesystem can clone it, and names the copy by what it really holds.
    pub fn put_copy_of(&mut self, file: &str) -> Result<(Digest, u64), DiskError> {
        let unfinished = self.unfinished();
        self.copy_through(file, &unfinished).inspect_err(|_| _ = self.disk.remove(&unfinished))
    }

    fn copy_through(&mut self, file: &str, unfinished: &str) -> Result<(Digest, u64), DiskError> {
        self.on_shelf(unfinished, || self.disk.copy(file, unfinished))?;
        self.disk.set_mode(unfinished, PRIVATE_FILE)?;
        let (hash, size) = Digest::of_file(self.store.host, unfinished).map_err(|_| DiskError::Other)?;
        let at = self.store.on(Shelf::Objects, &hash);
        if hold_the_same(self.store.host, &at, unfinished, size) {
            self.disk.remove(unfinished)?;
        } else {
            self.move_to(unfinished, &at)?;
            self.added += room_for(size);
        }
        Ok((hash, size))
    }

    /// Gives the entry the next number. `key` lets [`Ledger::latest`] find it again.
    pub fn publish(
        &mut self,
        ledger: &mut Ledger,
        entry: &HistoryEntry,
        key: Option<&Digest>,
    ) -> Result<u64, DiskError> {
        let json = json(entry);
        let mut number = ledger.last_number().saturating_add(1);
        loop {
            let at = self.store.on(Shelf::Entries, number);
            match self.create(&at, &json) {
                Ok(()) => break,
                Err(DiskError::Exists) if self.store.host.stat(&at).is_ok() => {
                    number = number.checked_add(1).ok_or(DiskError::Other)?;
                }
                Err(error) => return Err(error).inspect_err(|_| _ = self.disk.remove(&at)),
            }
        }
        let added = std::mem::take(&mut self.added) + room_for(json.len() as u64);
        // The ledger only saves work, so an entry stands without its line.
        _ = self.disk.append(&self.store.file(Ledger::FILE), ledger.add(number, entry.time, added, key).as_bytes());
        Ok(number)
    }
}

pub fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).unwrap_or_default()
}

/// Makes a directory, and those above it that are missing.
pub fn make_directories(disk: &dyn Disk, directory: &str, mode: u32) -> Result<(), DiskError> {
    let mut missing = Vec::new();
    for at in path::ancestors(directory) {
        match disk.make_directory(at, mode) {
            Err(DiskError::Missing) => missing.push(at),
            Ok(()) | Err(DiskError::Exists) => break,
            Err(error) => return Err(error),
        }
    }
    missing.iter().rev().try_for_each(|at| match disk.make_directory(at, mode) {
        Err(DiskError::Exists) => Ok(()),
        result => result,
    })
}

/// Whether a stored object is still whole. Comparing is many times quicker than hashing it again.
fn hold_the_same(host: &dyn Host, stored: &str, copy: &str, size: u64) -> bool {
    const BLOCK: usize = 1 << 20;
    let is_same_at = |offset| {
        host.read(stored, offset, BLOCK).is_ok_and(|block| host.read(copy, offset, BLOCK).is_ok_and(|it| it == block))
    };
    (0..=size).step_by(BLOCK).all(is_same_at)
}
