//! A settings file's text: reading it, pointing into it, and parsing it once for many calls.

use std::cell::OnceCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::base::host::{FileError, FileKind, Host};
use crate::base::path;
use crate::base::text::{encoding, printable};

const MAX_FILE_BYTES: usize = 1 << 20;
const MAX_CACHED_FILES: usize = 32;

/// A mistake in a config or policy file. It is for the user's eyes, never an agent's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Mistake {
    /// The file, or else the variable.
    pub file: String,
    /// From 1, or 0 where the mistake has no place.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub message: String,
}

impl Mistake {
    pub(crate) fn new(file: &str, message: impl Into<String>) -> Self {
        Self { file: file.into(), line: 0, column: 0, message: message.into() }
    }
}

impl std::fmt::Display for Mistake {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (file, message) = (printable::line(&self.file), printable::line(&self.message));
        match self.line {
            0 => write!(f, "{file}: {message}"),
            line => write!(f, "{file}:{line}:{}: {message}", self.column),
        }
    }
}

impl std::error::Error for Mistake {}

pub(crate) struct SettingsText {
    pub path: String,
    pub text: String,
    line_ends: OnceCell<Vec<usize>>,
}

impl SettingsText {
    /// `None` where there is no such file.
    pub fn read(host: &dyn Host, path: &str) -> Result<Option<Self>, Mistake> {
        let Some(bytes) = bytes_at(host, path).map_err(|cause| Mistake::new(path, cause))? else { return Ok(None) };
        if bytes.len() > MAX_FILE_BYTES {
            return Err(Mistake::new(path, "it is larger than the limit of 1 MiB"));
        }
        if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, 1..=127, 0, ..] | [1..=127, 0, _, 0, ..] = bytes.as_slice() {
            return Err(Mistake::new(path, "it is saved as UTF-16; save it as UTF-8"));
        }
        let source = |text: &str| Self {
            path: path.into(),
            text: encoding::without_mark(text).into(),
            line_ends: OnceCell::new(),
        };
        match str::from_utf8(&bytes) {
            Ok(text) => Ok(Some(source(text))),
            Err(_) => {
                let valid = source(bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
                Err(valid.mistake(valid.text.len(), "this is not UTF-8; save the file as UTF-8"))
            }
        }
    }

    pub fn line(&self, at: usize) -> usize {
        let ends = self.line_ends.get_or_init(|| self.text.match_indices('\n').map(|(end, _)| end).collect());
        1 + ends.partition_point(|&end| end < at)
    }

    pub fn mistake(&self, at: usize, message: impl Into<String>) -> Mistake {
        let before = self.text.get(..at).unwrap_or(&self.text);
        let column = 1 + before.chars().rev().take_while(|&character| character != '\n').count();
        Mistake { file: self.path.clone(), line: self.line(at), column, message: message.into() }
    }
}

/// `None` only where the file is surely not there. One that may have been meant is a fault, and not an absence.
fn bytes_at(host: &dyn Host, file: &str) -> Result<Option<Vec<u8>>, String> {
    let folder = path::parent(file).unwrap_or(file);
    // Most machines have none of our folders, which one look tells.
    if path::name(folder).trim_start_matches('.').eq_ignore_ascii_case("bashguard") {
        match host.stat(folder) {
            Err(FileError::Missing) => return Ok(None),
            // Somebody else's home, as in a container that runs as another user, shows no sign of a policy.
            Err(_) if path::name(folder).starts_with('.') => return Ok(None),
            _ => {}
        }
    }
    let error = match host.read(file, 0, MAX_FILE_BYTES + 1) {
        Ok(bytes) => return Ok(Some(bytes)),
        Err(error) => error,
    };
    let nearest = path::ancestors(file).find_map(|at| Some((at, host.stat(at).ok()?.kind)));
    match (error, nearest) {
        (FileError::Missing, Some((at, FileKind::Symlink))) if at == file => Err("it is a link to nothing".into()),
        (FileError::Missing, Some((at, FileKind::Symlink))) if host.list(at) == Err(FileError::Missing) => {
            Err(format!("its folder {at} is a link to nothing"))
        }
        (FileError::Missing, _) => Ok(None),
        (FileError::Unreadable, Some((at, _))) if at != file => Err(format!("its folder {at} cannot be entered")),
        _ => Err(error.to_string()),
    }
}

/// Parsed files by their text, so that an edit is noticed however soon it follows the last.
pub(crate) struct Cache<T> {
    entries: Vec<(Rc<SettingsText>, Rc<T>)>,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<T> Cache<T> {
    pub fn parsed(
        &mut self,
        source: SettingsText,
        parse: fn(&Rc<SettingsText>) -> Result<T, Mistake>,
    ) -> Result<Rc<T>, Mistake> {
        if let Some((_, parsed)) =
            self.entries.iter().find(|(known, _)| known.path == source.path && known.text == source.text)
        {
            return Ok(Rc::clone(parsed));
        }
        let source = Rc::new(source);
        let parsed = Rc::new(parse(&source)?);
        self.entries.retain(|(known, _)| known.path != source.path);
        self.entries.truncate(MAX_CACHED_FILES - 1);
        self.entries.insert(0, (source, Rc::clone(&parsed)));
        Ok(parsed)
    }
}

/// A variable's value, unless it is blank.
pub(crate) fn variable(host: &dyn Host, name: &str) -> Option<String> {
    host.var(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

pub(crate) fn is_switched_on(host: &dyn Host, name: &str) -> bool {
    variable(host, name).is_some_and(|value| ["1", "true", "yes"].iter().any(|on| value.eq_ignore_ascii_case(on)))
}

/// A path as a user writes it: absolute, under `~`, or else under `base`. `None` for a `~` with no home.
pub(crate) fn locate(written: &str, base: &str, home: Option<&str>) -> Option<String> {
    let on_windows = path::looks_windows(base) || path::looks_windows(written);
    let written = if on_windows { path::from_windows(written) } else { written.into() };
    match written.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
        Some(rest) => Some(path::join(home?, rest.trim_start_matches('/'))),
        None => Some(path::join(base, &written)),
    }
}
