//! The file calls of the machine that this program runs on, for Rust callers and the native binary.
//!
//! The binary's build leaves this crate unoptimised. What a large repository calls for each file is `#[inline]`, so
//! that it is compiled with the binary instead.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::thread;
use std::time::UNIX_EPOCH;

use super::{Entry, FileError, FileKind, Host, Metadata, Timestamp, name};

/// Fewer files than this are not worth a thread.
const FILES_PER_THREAD: usize = 1000;

/// Real files, with either the process's environment (the default) or a given one.
#[derive(Clone, Debug, Default)]
pub struct SystemHost {
    vars: Option<BTreeMap<String, String>>,
}

impl SystemHost {
    pub fn with_vars<N: Into<String>, V: Into<String>>(vars: impl IntoIterator<Item = (N, V)>) -> Self {
        Self { vars: Some(vars.into_iter().map(|(name, value)| (name.into(), value.into())).collect()) }
    }
}

impl Host for SystemHost {
    fn var(&self, name: &str) -> Option<String> {
        match &self.vars {
            Some(vars) => vars.get(name).cloned(),
            None => std::env::var_os(name).map(|value| value.to_string_lossy().into_owned()),
        }
    }

    fn variable_names(&self) -> Vec<String> {
        match &self.vars {
            Some(vars) => vars.keys().cloned().collect(),
            None => std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()).collect(),
        }
    }

    #[inline]
    fn stat(&self, path: &str) -> Result<Metadata, FileError> {
        let found = fs::symlink_metadata(native(path))?;
        let modified = found.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        let (mode, changed) = posix_details(&found);
        Ok(Metadata {
            kind: kind(found.file_type()),
            size: found.len(),
            mode,
            modified: Timestamp { seconds: modified.as_secs().cast_signed(), nanoseconds: modified.subsec_nanos() },
            changed,
        })
    }

    /// As git does, it shares them out among the processors.
    #[inline]
    fn stat_each(&self, paths: &str) -> Vec<Result<Metadata, FileError>> {
        let paths: Vec<&str> = paths.split_terminator('\0').collect();
        let stat = |share: &[&str]| share.iter().map(|path| self.stat(path)).collect::<Vec<_>>();
        if paths.len() < 2 * FILES_PER_THREAD {
            return stat(&paths);
        }
        let processors = thread::available_parallelism().map_or(1, usize::from);
        let shares = paths.chunks(paths.len().div_ceil(processors).max(FILES_PER_THREAD));
        thread::scope(|scope| {
            let start = |share| (share, thread::Builder::new().spawn_scoped(scope, move || stat(share)).ok());
            let started: Vec<_> = shares.map(start).collect();
            let finished = started.into_iter().map(|(share, thread)| (share, thread.and_then(|it| it.join().ok())));
            finished.flat_map(|(share, found)| found.unwrap_or_else(|| stat(share))).collect()
        })
    }

    fn read_link(&self, path: &str) -> Result<String, FileError> {
        Ok(spelt(fs::read_link(native(path))?.as_os_str()))
    }

    fn read(&self, path: &str, offset: u64, limit: usize) -> Result<Vec<u8>, FileError> {
        // Checked before opening, because opening a FIFO blocks.
        let path = native(path);
        let found = fs::metadata(&path)?;
        if !found.is_file() {
            return Err(FileError::NotAFile);
        }
        let mut file = fs::File::open(path)?;
        if offset > 0 {
            file.seek(SeekFrom::Start(offset))?;
        }
        let expected = usize::try_from(found.len().saturating_sub(offset)).map_or(limit, |left| left.min(limit));
        let mut bytes = Vec::with_capacity(expected);
        file.take(limit as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    #[inline]
    fn list(&self, path: &str) -> Result<Vec<Entry>, FileError> {
        let describe = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            Ok(Entry { name: spelt(&entry.file_name()), kind: kind(entry.file_type()?) })
        };
        fs::read_dir(native(path))?.map(describe).collect()
    }
}

#[inline]
fn spelt(native: &OsStr) -> String {
    name::from_bytes(native.as_encoded_bytes()).into_owned()
}

#[cfg(unix)]
#[inline]
pub(super) fn native(path: &str) -> Cow<'_, Path> {
    use std::os::unix::ffi::OsStrExt;
    match name::to_bytes(path) {
        Cow::Borrowed(_) => Cow::Borrowed(Path::new(path)),
        Cow::Owned(bytes) => Cow::Owned(OsStr::from_bytes(&bytes).into()),
    }
}

#[cfg(not(unix))]
pub(super) fn native(path: &str) -> Cow<'_, Path> {
    Cow::Owned(name::shown(path).into())
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            _ => Self::Unreadable,
        }
    }
}

#[inline]
fn kind(file_type: fs::FileType) -> FileKind {
    match file_type {
        found if found.is_symlink() => FileKind::Symlink,
        found if found.is_dir() => FileKind::Directory,
        found if found.is_file() => FileKind::File,
        _ => FileKind::Special,
    }
}

#[cfg(unix)]
#[inline]
fn posix_details(found: &fs::Metadata) -> (Option<u32>, Option<Timestamp>) {
    use std::os::unix::fs::MetadataExt;
    let nanoseconds = u32::try_from(found.ctime_nsec()).unwrap_or_default();
    (Some(found.mode() & 0o7777), Some(Timestamp { seconds: found.ctime(), nanoseconds }))
}

#[cfg(not(unix))]
fn posix_details(_: &fs::Metadata) -> (Option<u32>, Option<Timestamp>) {
    (None, None)
}
