//! A planned change to one file, and how it is made without losing anything.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::Result;
use crate::atomic::{self, Access};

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
        let access = old.as_ref().map_or(Access::Usual, Access::Like);
        if self.back_up && old.is_some() {
            let (backup, content) = (backup(&self.path), fs::read(&self.path)?);
            // An earlier backup may be the user's own.
            if fs::read(&backup).is_ok_and(|earlier| earlier != content) {
                let mut free = (1..).map(|n| backup.with_added_extension(n.to_string())).filter(|name| !name.exists());
                fs::rename(&backup, free.next().unwrap_or_default())?;
            }
            atomic::write(&backup, &content, access)?;
        }
        match &self.content {
            Some(content) => atomic::write(&atomic::link_target(&self.path), content, access),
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
