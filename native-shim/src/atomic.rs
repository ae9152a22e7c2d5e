//! Writes a file whole or not at all.

use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const MAX_LINKS: usize = 40;
/// How the name of a file that is being written begins.
const UNFINISHED: &str = ".bashguard-unfinished-";

/// Who may read and write the new file.
#[derive(Clone, Copy)]
pub enum Access<'a> {
    /// As the user's umask says.
    Usual,
    Mode(u32),
    /// With the mode and owner of this file.
    Like(&'a Metadata),
}

/// Where a chain of symlinks ends, whether or not anything is there yet.
pub fn link_target(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default()
}

pub fn write(path: &Path, content: &[u8], access: Access<'_>) -> io::Result<()> {
    let directory = path.parent().unwrap_or(path);
    fs::create_dir_all(directory)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if let Access::Usual = access {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    remove_abandoned(directory);
    #[cfg(unix)]
    let _held = HeldSignals::new();
    let mut file = builder.prefix(UNFINISHED).tempfile_in(directory)?;
    // The lock only tells others that the file is not abandoned, and some disks have no locks.
    let _ = file.as_file().try_lock();
    file.write_all(content)?;
    match access {
        Access::Usual => {}
        Access::Mode(mode) => set_mode(file.path(), mode)?,
        Access::Like(like) => {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root can give a file away, and only root needs to.
                let _ = fchown(file.as_file(), Some(like.uid()), Some(like.gid()));
            }
            file.as_file().set_permissions(like.permissions())?;
        }
    }
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// Removes what a writer left that was killed outright.
pub fn remove_abandoned(directory: &Path) {
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        let is_unfinished = entry.file_name().to_string_lossy().starts_with(UNFINISHED)
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_unfinished && fs::File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// While it lives, a signal such as that of Ctrl-C waits.
#[cfg(unix)]
struct HeldSignals(libc::sigset_t);

#[cfg(unix)]
impl HeldSignals {
    fn new() -> Self {
        // SAFETY: a set of signals is plain data, and both sets outlive the calls.
        unsafe {
            let (mut all, mut before) = (std::mem::zeroed(), std::mem::zeroed());
            libc::sigfillset(&raw mut all);
            libc::pthread_sigmask(libc::SIG_BLOCK, &raw const all, &raw mut before);
            Self(before)
        }
    }
}

#[cfg(unix)]
impl Drop for HeldSignals {
    fn drop(&mut self) {
        // SAFETY: the set is the one that `new` was given.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &raw const self.0, std::ptr::null_mut()) };
    }
}

#[cfg(unix)]
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

/// A file inherits its directory's access list, which `auth status` checks.
#[cfg(not(unix))]
pub fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}
