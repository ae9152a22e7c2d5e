//! Writes the files that `policy init`, `config init` and `auth set` make.

use std::path::Path;
use std::{fs, io};

use crate::atomic::{self, Access};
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

/// Through a symlink rather than over it.
fn write(path: &Path, content: &str, readers: Readers) -> io::Result<()> {
    let path = atomic::link_target(path);
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let directory = path.parent().unwrap_or(Path::new("."));
    // A directory that the user chose, and that others may rely on, keeps its mode.
    let is_ours = !directory.exists() || directory.ends_with(".bashguard");
    fs::create_dir_all(directory)?;
    if is_ours && readers == Readers::Owner {
        atomic::set_mode(directory, 0o700)?;
    }
    atomic::write(&path, content.as_bytes(), Access::Mode(if readers == Readers::Owner { 0o600 } else { 0o644 }))
}
