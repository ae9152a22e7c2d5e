//! The calls by which the module has its host change files, in a binary form.
//!
//! A call is an [`Operation`], a path, some bytes and a number. Its answer is a number: one that is negative is the
//! complement of a [`DiskError`]'s code. [`RemoteDisk`] is the module's end and [`serve`] the binary's;
//! `node-pkg/src/node-disk.js` is JavaScript's.

use crate::base::host::{Disk, DiskError};

/// The methods of [`Disk`]. The bytes are the content or the second path, and the number is the mode or percentage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Now,
    Random,
    MakeDirectory,
    Create,
    Append,
    Copy,
    Symlink,
    Rename,
    Remove,
    SetMode,
    Progress,
}

// On the wire, each of these is its index.
const OPERATIONS: [Operation; 11] = {
    use Operation::*;
    [Now, Random, MakeDirectory, Create, Append, Copy, Symlink, Rename, Remove, SetMode, Progress]
};
const ERRORS: [DiskError; 5] =
    [DiskError::Missing, DiskError::Exists, DiskError::Full, DiskError::Forbidden, DiskError::Other];

/// JavaScript's numbers hold no more than this exactly.
const EXACT: u64 = (1 << 53) - 1;

pub fn serve(disk: &dyn Disk, operation: u32, path: &str, bytes: &[u8], number: u32) -> i64 {
    let other_path = || str::from_utf8(bytes).map_err(|_| DiskError::Other);
    let done = match OPERATIONS.get(operation as usize) {
        Some(Operation::Now) => return disk.now().cast_signed(),
        Some(Operation::Random) => return (disk.random() & EXACT).cast_signed(),
        Some(Operation::MakeDirectory) => disk.make_directory(path, number),
        Some(Operation::Create) => disk.create(path, bytes),
        Some(Operation::Append) => disk.append(path, bytes),
        Some(Operation::Copy) => other_path().and_then(|to| disk.copy(path, to)),
        Some(Operation::Symlink) => other_path().and_then(|target| disk.symlink(path, target)),
        Some(Operation::Rename) => other_path().and_then(|to| disk.rename(path, to)),
        Some(Operation::Remove) => disk.remove(path),
        Some(Operation::SetMode) => disk.set_mode(path, number),
        Some(Operation::Progress) => {
            disk.progress(number as u8);
            Ok(())
        }
        None => Err(DiskError::Other),
    };
    done.map_or_else(|error| !(error as i64), |()| 0)
}

/// A [`Disk`] at the far end of a function that carries calls.
pub struct RemoteDisk<F>(pub F);

impl<F: Fn(u32, &str, &[u8], u32) -> i64> RemoteDisk<F> {
    fn ask(&self, operation: Operation) -> u64 {
        self.0(operation as u32, "", &[], 0).try_into().unwrap_or_default()
    }

    fn change(&self, operation: Operation, path: &str, bytes: &[u8], number: u32) -> Result<(), DiskError> {
        match self.0(operation as u32, path, bytes, number) {
            0.. => Ok(()),
            code => Err(ERRORS.get(!code as usize).copied().unwrap_or(DiskError::Other)),
        }
    }
}

impl<F: Fn(u32, &str, &[u8], u32) -> i64> Disk for RemoteDisk<F> {
    fn now(&self) -> u64 {
        self.ask(Operation::Now)
    }

    fn random(&self) -> u64 {
        self.ask(Operation::Random)
    }

    fn make_directory(&self, path: &str, mode: u32) -> Result<(), DiskError> {
        self.change(Operation::MakeDirectory, path, &[], mode)
    }

    fn create(&self, path: &str, content: &[u8]) -> Result<(), DiskError> {
        self.change(Operation::Create, path, content, 0)
    }

    fn append(&self, path: &str, content: &[u8]) -> Result<(), DiskError> {
        self.change(Operation::Append, path, content, 0)
    }

    fn copy(&self, from: &str, to: &str) -> Result<(), DiskError> {
        self.change(Operation::Copy, from, to.as_bytes(), 0)
    }

    fn symlink(&self, path: &str, target: &str) -> Result<(), DiskError> {
        self.change(Operation::Symlink, path, target.as_bytes(), 0)
    }

    fn rename(&self, from: &str, to: &str) -> Result<(), DiskError> {
        self.change(Operation::Rename, from, to.as_bytes(), 0)
    }

    fn remove(&self, path: &str) -> Result<(), DiskError> {
        self.change(Operation::Remove, path, &[], 0)
    }

    fn set_mode(&self, path: &str, mode: u32) -> Result<(), DiskError> {
        self.change(Operation::SetMode, path, &[], mode)
    }

    fn progress(&self, percent: u8) {
        self.0(Operation::Progress as u32, "", &[], percent.into());
    }
}
