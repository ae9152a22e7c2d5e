//! A settings file's text: reading it, pointing into it, and parsing it once for many calls.

use std::cell::OnceCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::base::host::{FileError, Host};
use crate::base::path;
use crate::base::text::encoding;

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
        match self.line {
            0 => write!(f, "{}: {}", self.file, self.message),
            line => write!(f, "{}:{line}:{}: {}", self.file, self.column, self.message),
        }
    }
}

impl std::error::Error for Mistake {}

pub(crate) struct Source {
    pub path: String,
    pub text: String,
    line_ends: OnceCell<Vec<usize>>,
}

impl Source {
    /// `None` where there is no such file.
    pub fn read(host: &dyn Host, path: &str) -> Result<Option<Self>, Mistake> {
        let bytes = match host.read(path, 0, MAX_FILE_BYTES + 1) {
            Ok(bytes) => bytes,
            Err(FileError::Missing) => return Ok(None),
            Err(error) => return Err(Mistake::new(path, error.to_string())),
        };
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

    /// Like [`Self::read`], for a file that is only looked for: a directory that we may not enter holds none.
    pub fn look_for(host: &dyn Host, path: &str) -> Result<Option<Self>, Mistake> {
        Self::read(host, path).or_else(|mistake| if host.stat(path).is_ok() { Err(mistake) } else { Ok(None) })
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

/// Parsed files by their text, so that an edit is noticed however soon it follows the last.
pub(crate) struct Cache<T> {
    entries: Vec<(Rc<Source>, Rc<T>)>,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<T> Cache<T> {
    pub fn parsed(&mut self, source: Source, parse: fn(&Rc<Source>) -> Result<T, Mistake>) -> Result<Rc<T>, Mistake> {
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
    let on_windows = path::is_on_drive(base) || path::looks_windows(written);
    let written = if on_windows { path::from_windows(written) } else { written.into() };
    match written.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
        Some(rest) => Some(path::join(home?, rest.trim_start_matches('/'))),
        None => Some(path::join(base, &written)),
    }
}
