//! Windows' paths and its environment.

use super::Process;
use super::paths::Follow;
use super::state::scope::Export;
use super::state::value::scalar;
use crate::base::path;
use crate::base::text::{self, Hole};

/// Where Windows puts things, for when the guard's own environment does not say. `~` is the home directory.
const USUAL_VARIABLES: [(&str, &str); 13] = [
    ("USERPROFILE", "~"),
    ("HOMEPATH", "~"),
    ("HOMEDRIVE", ""),
    ("APPDATA", "~/AppData/Roaming"),
    ("LOCALAPPDATA", "~/AppData/Local"),
    ("SYSTEMDRIVE", "C:"),
    ("SYSTEMROOT", r"C:\Windows"),
    ("WINDIR", r"C:\Windows"),
    ("COMSPEC", r"C:\Windows\System32\cmd.exe"),
    ("PROGRAMFILES", r"C:\Program Files"),
    ("PROGRAMFILES(X86)", r"C:\Program Files (x86)"),
    ("PROGRAMDATA", r"C:\ProgramData"),
    ("PUBLIC", r"C:\Users\Public"),
];

/// Makes `*` and `?` wildcards. On Windows `*.*` matches every name.
pub fn wildcards(word: &str) -> String {
    let word = word.strip_suffix("*.*").map_or_else(|| word.into(), |before| format!("{before}*"));
    let wild = |character| match character {
        '*' => Hole::Star.char(),
        '?' => Hole::AnyChar.char(),
        plain => plain,
    };
    word.chars().map(wild).collect()
}

/// The directory that a path lies in, as far as its text says, and its last name.
pub fn split_last(word: &str) -> (&str, &str) {
    let word = if path::is_root(word) { word } else { word.trim_end_matches('/') };
    match word.rsplit_once('/') {
        Some((_, name)) => (path::parent(word).unwrap_or(word), name),
        None => (".", word),
    }
}

/// What `name` matches in a directory, or at any depth under it.
pub fn under(directory: &str, name: &str, recursive: bool) -> String {
    let mut joined = directory.to_owned();
    if recursive {
        path::push(&mut joined, &String::from(Hole::AnyDepth.char()));
    }
    path::push(&mut joined, name);
    joined
}

impl Process<'_> {
    /// A path as Windows spells it, as a word that [`Self::target`] understands.
    pub fn windows_path(&self, word: &str) -> String {
        let word = path::from_windows(word);
        if ["nul", "nul:", "con", "//./nul"].iter().any(|device| device.eq_ignore_ascii_case(&word)) {
            return if word.eq_ignore_ascii_case("con") { "/dev/tty" } else { "/dev/null" }.into();
        }
        let drive = path::split_root(self.cwd()).0.strip_suffix('/').filter(|_| path::is_windows(self.cwd()));
        match drive {
            Some(drive) if word.starts_with('/') && !word.starts_with("//") => format!("{drive}{word}"),
            _ => word,
        }
    }

    pub fn windows_glob(&self, word: &str) -> String {
        wildcards(&self.windows_path(word))
    }

    /// Whether a word names a directory, or else nothing that we can find and so perhaps one.
    pub fn may_be_directory(&self, word: &str) -> bool {
        let found = self.target(word, Follow::Yes).path;
        let name = split_last(word).1;
        self.is_directory(&found)
            || (!text::has_wildcard(name) && !self.exists(&found) && name.rfind('.').is_none_or(|dot| dot == 0))
    }

    /// The directory that listing a path looks in, and the names that it looks for.
    pub fn listed<'p>(&self, path: &'p str) -> (&'p str, String) {
        if self.may_be_directory(path) {
            (path, Hole::Star.char().into())
        } else {
            (split_last(path).0, split_last(path).1.into())
        }
    }

    /// Notes that the command has asked whether a file exists, so that a write which depends on it loses nothing.
    pub fn note_tested(&mut self, word: &str) {
        let tested = self.target(&self.windows_path(word), Follow::Yes).path;
        self.disk.note_tested(tested);
    }

    /// An environment variable, whose name has no letter case. `None` where it is set nowhere that we can see.
    pub fn windows_variable(&self, name: &str) -> Option<Vec<String>> {
        let upper = name.to_ascii_uppercase();
        if let Some(values) = self.lookup(&upper).or_else(|| self.lookup(name)) {
            return Some(values.iter().map(|value| value.join(" ")).collect());
        }
        let value = match upper.as_str() {
            "TEMP" | "TMP" => self.variable("TMPDIR"),
            "COMPUTERNAME" | "USERDOMAIN" | "OS" | "PROCESSOR_ARCHITECTURE" => self.holes.labelled(Hole::Name, name),
            _ => {
                let (_, usual) = USUAL_VARIABLES.iter().find(|(known, _)| *known == upper)?;
                usual.strip_prefix('~').map_or_else(|| (*usual).into(), |rest| self.variable("HOME") + rest)
            }
        };
        Some(vec![value])
    }

    pub fn set_windows_variable(&mut self, name: &str, values: Vec<String>) {
        let values: Vec<_> = values.into_iter().map(scalar).collect();
        self.note_assignment(name, &values);
        if name.contains(|letter: char| letter.is_ascii_lowercase()) {
            self.bind(name, values.clone(), Export::Yes);
        }
        self.bind(&name.to_ascii_uppercase(), values, Export::Yes);
    }
}
