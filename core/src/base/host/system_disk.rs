//! Changes to the files of the machine that this program runs on.

use std::fs::{self, File, OpenOptions};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Write};
use std::time::{SystemTime, UNIX_EPOCH};

use super::system::native;
use super::{Disk, DiskError};

/// Real files, and the real clock.
#[derive(Clone, Copy, Debug, Default)]
pub struct SystemDisk {
    /// Told how far long work has come, as a percentage.
    pub on_progress: Option<fn(u8)>,
}

impl Disk for SystemDisk {
    fn now(&self) -> u64 {
        SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
    }

    fn random(&self) -> u64 {
        RandomState::new().hash_one(())
    }

    fn make_directory(&self, path: &str, mode: u32) -> Result<(), DiskError> {
        Ok(platform::make_directory(&native(path), mode)?)
    }

    fn create(&self, path: &str, content: &[u8]) -> Result<(), DiskError> {
        Ok(open(path, File::options().write(true).create_new(true))?.write_all(content)?)
    }

    fn append(&self, path: &str, content: &[u8]) -> Result<(), DiskError> {
        require_no_special_file(path)?;
        Ok(open(path, File::options().append(true).create(true))?.write_all(content)?)
    }

    fn copy(&self, from: &str, to: &str) -> Result<(), DiskError> {
        require_no_special_file(from)?;
        fs::copy(native(from), native(to))?;
        Ok(())
    }

    fn symlink(&self, path: &str, target: &str) -> Result<(), DiskError> {
        Ok(platform::symlink(native(target), native(path))?)
    }

    fn rename(&self, from: &str, to: &str) -> Result<(), DiskError> {
        Ok(fs::rename(native(from), native(to))?)
    }

    fn remove(&self, path: &str) -> Result<(), DiskError> {
        Ok(fs::remove_file(native(path))?)
    }

    fn set_mode(&self, path: &str, mode: u32) -> Result<(), DiskError> {
        Ok(platform::set_mode(&native(path), mode)?)
    }

    fn progress(&self, percent: u8) {
        if let Some(tell) = self.on_progress {
            tell(percent);
        }
    }
}

fn open(path: &str, options: &mut OpenOptions) -> io::Result<File> {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    options.open(native(path))
}

/// Opening a FIFO would wait for its other end.
fn require_no_special_file(path: &str) -> Result<(), DiskError> {
    match fs::metadata(native(path)) {
        Ok(found) if !found.is_file() => Err(DiskError::Exists),
        _ => Ok(()),
    }
}

impl From<io::Error> for DiskError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Self::Missing,
            ErrorKind::AlreadyExists | ErrorKind::IsADirectory => Self::Exists,
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => Self::Full,
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => Self::Forbidden,
            _ => Self::Other,
        }
    }
}

#[cfg(unix)]
mod platform {
    pub use std::os::unix::fs::symlink;
    use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
    use std::path::Path;
    use std::{fs, io};

    pub fn make_directory(path: &Path, mode: u32) -> io::Result<()> {
        fs::DirBuilder::new().mode(mode).create(path)
    }

    pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
        fs::set_permissions(path, fs::Permissions::from_mode(mode))
    }
}

/// Windows has no modes. What lies in the user's profile is the user's alone.
#[cfg(windows)]
mod platform {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    use std::path::Path;
    use std::{fs, io};

    pub fn make_directory(path: &Path, _: u32) -> io::Result<()> {
        fs::create_dir(path)
    }

    pub fn set_mode(_: &Path, _: u32) -> io::Result<()> {
        Ok(())
    }

    pub fn symlink(target: impl AsRef<Path>, path: impl AsRef<Path>) -> io::Result<()> {
        let (target, path) = (target.as_ref(), path.as_ref());
        let leads_to_directory = path.parent().is_some_and(|parent| parent.join(target).is_dir());
        if leads_to_directory { symlink_dir(target, path) } else { symlink_file(target, path) }
    }
}
