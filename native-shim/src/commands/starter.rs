//! Writes the files that `policy init`, `config init` and `auth set` make.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::path::Path;

use crate::terminal::{printable, say, warn};
use crate::{Code, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Readers {
    Everyone,
    Owner,
}

/// Says so where a file is in the way.
pub fn is_in_the_way(path: &str, force: bool) -> bool {
    let is_in_the_way = !force && Path::new(path).exists();
    if is_in_the_way {
        warn(format_args!("{path} already exists; add --force to replace it"));
    }
    is_in_the_way
}

pub fn create(path: &str, content: &str, readers: Readers, force: bool) -> Result<Code> {
    if is_in_the_way(path, force) {
        return Ok(1);
    }
    write(Path::new(path), content, readers).map_err(|error| format!("cannot write {path}: {error}"))?;
    say(format_args!("wrote {}", printable(path)))?;
    Ok(0)
}

/// Whole or not at all, and through a symlink rather than over it.
fn write(path: &Path, content: &str, readers: Readers) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let directory = path.parent().unwrap_or(Path::new("."));
    // A directory that the user chose, and that others may rely on, keeps its mode.
    let is_ours = !directory.exists() || directory.ends_with(".bashguard");
    DirBuilder::new().recursive(true).create(directory)?;
    if is_ours && readers == Readers::Owner {
        set_mode(directory, 0o700)?;
    }
    let mut file = tempfile::NamedTempFile::new_in(directory)?;
    set_mode(file.path(), if readers == Readers::Owner { 0o600 } else { 0o644 })?;
    file.write_all(content.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

/// A file inherits its directory's access list, which `auth status` checks.
#[cfg(not(unix))]
fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}
