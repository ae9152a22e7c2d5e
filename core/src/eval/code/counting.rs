//! Which effects count.
//!
//! In typed code all do. A script is full of paths and commands that are computed from what we cannot see, and to
//! fear the worst of each would stop most scripts. So only what is known of an effect counts there, and the caller
//! records that code ran whose every effect is not known.

use super::interpreter::Interpreter;
use super::texts::with_plain_holes;
use super::value::Origins;
use crate::base::{path, text};
use crate::parse::languages::CodeEffect;

/// Behind more conditions than this that could not be decided, only what may destroy something counts.
const MOST_GUESSES: u8 = 1;

/// The words after which a command names the directory that it works in.
const DIRECTORY_WORDS: [&str; 6] = ["cd", "pushd", "-C", "--cwd", "--git-dir", "--work-tree"];

impl Interpreter<'_> {
    pub fn record(&mut self, effect: CodeEffect) {
        if let CodeEffect::ChangeDirectory(directory) = &effect
            && self.flow.left.is_none()
            && !self.is_typed()
        {
            let is_known = self.known_path(directory.clone()).is_some_and(|path| text::is_known(&path));
            self.state.has_lost_directory = !is_known || self.flow.doubted.is_some();
        }
        if let Some(effect) = self.counted(effect) {
            self.recorder.record(effect);
        }
    }

    /// A value with these origins reaches the output.
    pub fn show(&mut self, origins: Origins) {
        for effect in self.recorder.effects_of_showing(origins) {
            if let Some(effect) = self.counted(effect) {
                self.recorder.reveal(effect);
            }
        }
    }

    /// It is handed to a host or a program. A variable is there to be sent, as a token is. A file's content is not.
    pub fn send(&mut self, origins: Origins) {
        for effect in self.recorder.effects_of_showing(origins) {
            if let Some(read @ CodeEffect::Read(_)) = self.counted(effect) {
                self.recorder.reveal(read);
            }
        }
    }

    /// The origin of a value that, once it is shown, has this effect.
    pub fn origin(&mut self, effect: CodeEffect) -> Origins {
        let origin = self.recorder.origin(Some(&effect));
        if origin == 0 && self.is_typed() {
            self.record(effect);
        }
        origin
    }

    fn counted(&self, effect: CodeEffect) -> Option<CodeEffect> {
        if self.is_typed() {
            return Some(effect);
        }
        let guesses = self.flow.guesses.saturating_add(u8::from(has_computed_file(&effect)));
        let is_remote = guesses > MOST_GUESSES && !self.may_destroy(&effect);
        if self.flow.left.is_some() || self.flow.doubted.is_some() || is_remote {
            return None;
        }
        let path = |path| self.known_path(path);
        Some(match effect {
            CodeEffect::Unknown(_) => return None,
            CodeEffect::Read(file) => CodeEffect::Read(path(file)?),
            CodeEffect::Load(file) => CodeEffect::Load(path(file)?),
            CodeEffect::List(file) => CodeEffect::List(path(file)?),
            CodeEffect::Write(file) => CodeEffect::Write(path(file)?),
            CodeEffect::Append(file) => CodeEffect::Append(path(file)?),
            CodeEffect::Edit(file) => CodeEffect::Edit(path(file)?),
            CodeEffect::WriteInto(directory) => CodeEffect::WriteInto(path(directory)?),
            CodeEffect::MakeDirectory(directory) => CodeEffect::MakeDirectory(path(directory)?),
            CodeEffect::Delete { path: file, recursive } => CodeEffect::Delete { path: path(file)?, recursive },
            CodeEffect::ChangeMode(file) => CodeEffect::ChangeMode(path(file)?),
            CodeEffect::ChangeDirectory(directory) => CodeEffect::ChangeDirectory(path(directory)?),
            CodeEffect::Copy { from, to } => match (path(from), path(to)?) {
                (Some(from), to) => CodeEffect::Copy { from, to },
                (None, to) => CodeEffect::WriteInto(to),
            },
            CodeEffect::Move { from, to } => match (path(from), path(to)?) {
                (Some(from), to) => CodeEffect::Move { from, to },
                (None, to) => CodeEffect::WriteInto(to),
            },
            CodeEffect::Link { target, link } => {
                CodeEffect::Link { target: with_plain_holes(&target), link: path(link)? }
            }
            CodeEffect::Shell(script) if self.is_known_command(script.split_whitespace()) => {
                CodeEffect::Shell(with_plain_holes(&script))
            }
            CodeEffect::Spawn(words) if self.is_known_command(words.iter().map(String::as_str)) => {
                CodeEffect::Spawn(words.iter().map(|word| with_plain_holes(word)).collect())
            }
            CodeEffect::Shell(_) | CodeEffect::Spawn(_) => return None,
            CodeEffect::Connect(address) if address.starts_with(text::is_hole) => return None,
            other => other,
        })
    }

    /// A path whose directory is known. What is computed below that is taken to stay below it.
    fn known_path(&self, path: String) -> Option<String> {
        let directory = text::known_prefix(&path).rsplit_once('/').map_or("", |(directory, _)| directory);
        let is_lost = self.state.has_lost_directory && !path::is_absolute(&path);
        if is_lost || path.is_empty() {
            return None;
        }
        if text::has_opaque(&path) { (!directory.is_empty()).then(|| with_plain_holes(&path)) } else { Some(path) }
    }

    /// Whether we know which program it starts, and where. Running what was downloaded is a harm of its own.
    fn is_known_command<'w>(&self, words: impl Iterator<Item = &'w str>) -> bool {
        let words: Vec<&str> = words.map(|word| word.trim_start_matches(['"', '\''])).collect();
        let is_computed = |word: &str| word.starts_with(text::is_hole);
        match words.as_slice() {
            [only] if text::has_opaque(&with_plain_holes(only)) => true,
            [] => false,
            [program, ..] => {
                let moves = |pair: &[&str]| matches!(pair, [word, place] if DIRECTORY_WORDS.contains(word) && is_computed(place));
                !is_computed(program) && !self.state.has_lost_directory && !words.windows(2).any(moves)
            }
        }
    }

    fn may_destroy(&self, effect: &CodeEffect) -> bool {
        match effect {
            CodeEffect::Write(file) | CodeEffect::Edit(file) | CodeEffect::Copy { to: file, .. } => {
                text::has_wildcard(file) || self.is_there(file) == Some(true)
            }
            CodeEffect::Delete { .. } | CodeEffect::Move { .. } => !has_computed_file(effect),
            CodeEffect::Read(_) | CodeEffect::ShowVariable(_) | CodeEffect::ShowEnvironment => false,
            CodeEffect::Append(_)
            | CodeEffect::WriteInto(_)
            | CodeEffect::MakeDirectory(_)
            | CodeEffect::Link { .. } => false,
            _ => true,
        }
    }
}

/// Whether it is about one file whose name is computed. That is one more guess, and is most often the script's own file.
fn has_computed_file(effect: &CodeEffect) -> bool {
    match effect {
        CodeEffect::Write(file)
        | CodeEffect::Append(file)
        | CodeEffect::WriteInto(file)
        | CodeEffect::Delete { path: file, recursive: false }
        | CodeEffect::Copy { to: file, .. } => text::has_opaque(file),
        CodeEffect::Move { from, to } => text::has_opaque(from) && text::has_opaque(to),
        _ => false,
    }
}
