//! A planned change to one file, and how it is made without losing anything.

use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::Result;

const MAX_LINKS: usize = 40;

pub struct Change {
    pub path: PathBuf,
    /// `None` removes the file.
    pub content: Option<Vec<u8>>,
    /// The file holds something of the user's, so what it was is kept beside it.
    pub back_up: bool,
}

impl Change {
    pub fn is_needed(&self) -> bool {
        fs::read(&self.path).ok() != self.content
    }

    pub fn apply(&self) -> Result<()> {
        self.make().map_err(|error| format!("{} cannot be changed: {error}", self.path.display()).into())
    }

    fn make(&self) -> io::Result<()> {
        let old = fs::metadata(&self.path).ok();
        if self.back_up && old.is_some() {
            let (backup, content) = (backup(&self.path), fs::read(&self.path)?);
            // An earlier backup may be the user's own.
            if fs::read(&backup).is_ok_and(|earlier| earlier != content) {
                let mut free = (1..).map(|n| backup.with_added_extension(n.to_string())).filter(|name| !name.exists());
                fs::rename(&backup, free.next().unwrap_or_default())?;
            }
            replace(&backup, &content, old.as_ref())?;
        }
        match &self.content {
            Some(content) => replace(&link_target(&self.path), content, old.as_ref()),
            None => fs::remove_file(&self.path),
        }
    }
}

pub fn backup(path: &Path) -> PathBuf {
    path.with_added_extension("bak")
}

/// `None` where the file is missing.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    let name = path.display();
    match fs::metadata(path).and_then(|found| found.is_file().then(|| fs::read(path)).transpose()) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(format!("{name} cannot be read: {error}").into()),
        Ok(None) => Err(format!("{name} is not a regular file").into()),
        Ok(Some(bytes)) => Ok(Some(String::from_utf8(bytes).map_err(|_| format!("{name} is not saved as UTF-8"))?)),
    }
}

/// Where a chain of symlinks ends, whether or not anything is there yet.
fn link_target(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default()
}

/// Writes atomically, with the mode and owner of `like`.
fn replace(path: &Path, content: &[u8], like: Option<&Metadata>) -> io::Result<()> {
    let directory = path.parent().unwrap_or(path);
    fs::create_dir_all(directory)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if like.is_none() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut file = builder.tempfile_in(directory)?;
    file.write_all(content)?;
    if let Some(like) = like {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root can give a file away, and only root needs to.
            let _ = fchown(file.as_file(), Some(like.uid()), Some(like.gid()));
        }
        file.as_file().set_permissions(like.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
