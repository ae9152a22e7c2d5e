//! Ignore files: the user's, the repository's, and one in any directory.

use std::rc::Rc;

use super::config::{self, Config};
use super::files::read_text;
use super::glob::{Case, Glob};
use super::layout::Layout;
use crate::base::host::{FileKind, Host};
use crate::base::path;
use crate::world::effort::{Cost, Effort};

/// The patterns in force in one directory. A later one beats an earlier one, and all those from above.
#[derive(Debug, Default)]
pub struct Ignore {
    patterns: Vec<Pattern>,
    above: Option<Rc<Ignore>>,
    case: Case,
}

#[derive(Debug)]
struct Pattern {
    glob: Glob,
    /// The length of the directory that it is anchored to. Without one it matches a name at any depth.
    anchor: Option<usize>,
    /// What a match must end in, where that is one plain character. It rules most paths out at once.
    last_byte: Option<u8>,
    directories_only: bool,
    negated: bool,
}

impl Ignore {
    /// What holds before any `.gitignore` is read.
    pub(super) fn global(host: &dyn Host, layout: &Layout, settings: &Config) -> Self {
        let user = match settings.get("core.excludesfile") {
            Some(file) => Some(config::expand_path(host, layout.work_tree(), file)),
            None => config::user_file(host, "ignore"),
        };
        let case = if settings.is_on("core.ignorecase") == Some(true) { Case::Ignored } else { Case::Exact };
        let mut ignore = Self { case, ..Self::default() };
        for file in user.into_iter().chain([path::join(layout.common_dir(), "info/exclude")]) {
            ignore.add("", &read_text(host, &file).unwrap_or_default());
        }
        ignore
    }

    /// What holds in a directory (`""`, `"src/"`), with its `.gitignore`.
    pub(super) fn below(above: Rc<Self>, host: &dyn Host, layout: &Layout, directory: &str) -> Self {
        let mut ignore = Self { patterns: Vec::new(), case: above.case, above: Some(above) };
        let file = layout.absolute(&format!("{directory}.gitignore"));
        // Git does not follow a link here.
        if host.stat(&file).is_ok_and(|found| found.kind == FileKind::File) {
            ignore.add(directory, &read_text(host, &file).unwrap_or_default());
        }
        ignore
    }

    /// Adds the lines of an ignore file in `directory`.
    pub fn add(&mut self, directory: &str, text: &str) {
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let trimmed = line.trim_end_matches(' ');
            let line = if trimmed.ends_with('\\') { line.get(..=trimmed.len()).unwrap_or(line) } else { trimmed };
            let (line, negated) = line.strip_prefix('!').map_or((line, false), |rest| (rest, true));
            let (line, directories_only) = line.strip_suffix('/').map_or((line, false), |rest| (rest, true));
            if !line.is_empty() {
                let glob = Glob::new(line.strip_prefix('/').unwrap_or(line), self.case);
                let anchor = line.contains('/').then_some(directory.len());
                let last_byte = line.bytes().last().filter(u8::is_ascii_alphanumeric);
                self.patterns.push(Pattern { glob, anchor, last_byte, directories_only, negated });
            }
        }
    }

    /// Whether a pattern names the path itself.
    pub(super) fn names(&self, effort: &Effort, file: &str, is_directory: bool) -> bool {
        self.last_word(effort, file, is_directory) == Some(true)
    }

    /// Whether the path is ignored, by itself or by a directory above it, where any pattern speaks of it. That of a
    /// directory ends in `/`.
    pub fn verdict(&self, effort: &Effort, file: &str) -> Option<bool> {
        let above = directories(file).filter_map(|directory| self.last_word(effort, directory, true)).max();
        above.max(self.last_word(effort, file, false))
    }

    /// What the last pattern that names the path itself says of it. Once the budget is spent, none speaks.
    pub fn last_word(&self, effort: &Effort, file: &str, is_directory: bool) -> Option<bool> {
        let (name, last_byte) = (path::name(file), file.as_bytes().last());
        let mut levels = std::iter::successors(Some(self), |level| level.above.as_deref());
        levels.find_map(|level| {
            if level.patterns.is_empty() || !effort.has_room() {
                return None;
            }
            let mut tried = level.patterns.len() / 32;
            let found = level.patterns.iter().rev().find(|pattern| {
                let ends_so =
                    pattern.last_byte.zip(last_byte).is_none_or(|(one, other)| one.eq_ignore_ascii_case(other));
                if !ends_so || (pattern.directories_only && !is_directory) {
                    return false;
                }
                tried += 1;
                pattern
                    .anchor
                    .map_or(Some(name), |anchor| file.get(anchor..))
                    .is_some_and(|it| pattern.glob.matches(it))
            });
            effort.note(Cost::Paths(tried));
            found.map(|pattern| !pattern.negated)
        })
    }
}

/// `a` and `a/b` for `a/b/c`.
pub(super) fn directories(file: &str) -> impl Iterator<Item = &str> {
    file.match_indices('/').filter_map(|(at, _)| file.get(..at))
}
