//! What a host supplies: its environment variables and a few read-only file calls.
//!
//! Paths are absolute and `/`-separated; a Windows path is written `C:/Users/dev`, or `\\server\share/dev`.

mod disk;
mod memory;
pub mod name;
#[cfg(not(target_arch = "wasm32"))]
mod system;
#[cfg(not(target_arch = "wasm32"))]
mod system_disk;

pub use disk::{Disk, DiskError};
pub use memory::MemoryHost;
#[cfg(not(target_arch = "wasm32"))]
pub use system::SystemHost;
#[cfg(not(target_arch = "wasm32"))]
pub use system_disk::SystemDisk;

use super::text::scan;

/// The outside world, read-only.
pub trait Host {
    fn var(&self, name: &str) -> Option<String>;

    /// In any order. A host that gives none has its environment judged by the names that a command asks for.
    fn variable_names(&self) -> Vec<String> {
        Vec::new()
    }

    /// Describes the entry itself: a final symlink is not followed.
    fn stat(&self, path: &str) -> Result<Metadata, FileError>;

    /// The same for many paths, each of which ends in a NUL. A host may look at several at once.
    fn stat_each(&self, paths: &str) -> Vec<Result<Metadata, FileError>> {
        scan::pieces(paths, 0).map(|path| self.stat(path)).collect()
    }

    fn read_link(&self, path: &str) -> Result<String, FileError>;

    /// Up to `limit` bytes from `offset`, following symlinks. Anything but a regular file is
    /// [`FileError::NotAFile`], so that a FIFO or a device can never block a verdict.
    fn read(&self, path: &str, offset: u64, limit: usize) -> Result<Vec<u8>, FileError>;

    /// A directory's entries, in any order. [`name`] says how one that is not UTF-8 is spelt.
    fn list(&self, path: &str) -> Result<Vec<Entry>, FileError>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Directory,
    Symlink,
    /// A device, FIFO or socket.
    Special,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metadata {
    pub kind: FileKind,
    pub size: u64,
    /// POSIX permission bits, where the platform has them.
    pub mode: Option<u32>,
    pub modified: Timestamp,
    /// When the inode last changed, where the platform says.
    pub changed: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp {
    pub seconds: i64,
    pub nanoseconds: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub kind: FileKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileError {
    /// No such entry, or a parent that is not a directory.
    Missing,
    NotAFile,
    /// It may well exist: no permission, a symlink loop, an I/O error.
    Unreadable,
}

impl std::fmt::Display for FileError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Missing => "it does not exist",
            Self::NotAFile => "it is not a regular file",
            Self::Unreadable => "it cannot be read",
        })
    }
}
