//! What a host does for the store of copies: a few plain changes to files, and the time.
//!
//! No verdict needs any of this. Only keeping a copy, recording a stop or a yes, and `undo` do.

/// The outside world, where it may be changed. Paths are as for [`super::Host`].
pub trait Disk {
    /// Milliseconds since 1970.
    fn now(&self) -> u64;

    /// For names that no other process will choose.
    fn random(&self) -> u64;

    /// Makes one directory. The process's umask applies to `mode`.
    fn make_directory(&self, path: &str, mode: u32) -> Result<(), DiskError>;

    /// Makes a file that only the user can read. It fails if anything is there, even a dangling symlink.
    fn create(&self, path: &str, content: &[u8]) -> Result<(), DiskError>;

    /// Adds to the end of a file in one write, and makes the file if it is missing.
    fn append(&self, path: &str, content: &[u8]) -> Result<(), DiskError>;

    /// Copies a regular file to a name that is free, as a clone where the filesystem can.
    fn copy(&self, from: &str, to: &str) -> Result<(), DiskError>;

    fn symlink(&self, path: &str, target: &str) -> Result<(), DiskError>;

    /// Replaces whatever file or symlink is at `to`, in one step.
    fn rename(&self, from: &str, to: &str) -> Result<(), DiskError>;

    /// Removes a file or a symlink.
    fn remove(&self, path: &str) -> Result<(), DiskError>;

    fn set_mode(&self, path: &str, mode: u32) -> Result<(), DiskError>;

    /// Says how far long work has come, for a host that can show it.
    fn progress(&self, _percent: u8) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiskError {
    Missing,
    Exists,
    Full,
    Forbidden,
    Other,
}

impl std::fmt::Display for DiskError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Missing => "a directory on the way to it does not exist",
            Self::Exists => "something else is in its place",
            Self::Full => "the disk is full",
            Self::Forbidden => "writing there is not permitted",
            Self::Other => "the system refused to write it",
        })
    }
}
