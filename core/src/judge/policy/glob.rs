//! A policy's globs against paths and names that may be only partly known.

use std::cell::RefCell;
use std::collections::BTreeSet;

use crate::base::host::{FileError, FileKind, Host};
use crate::base::path;
use crate::base::text::{self, Hole, pattern};
use crate::facts::effects::Target;
use crate::judge::config::locate;

/// How many entries are looked through before a directory is taken to hold a match.
const MAX_ENTRIES: usize = 20_000;

/// A glob whose `*` crosses `/`.
pub struct Glob {
    steps: Vec<Step>,
}

enum Step {
    Plain(char),
    /// `?` or a set, as a pattern.
    One(String),
    Run,
    /// The slash of `/**/`, which lets the two steps after it be skipped.
    SlashBeforeDepth,
}

impl Glob {
    pub fn new(glob: &str) -> Self {
        let any_depth = format!("/{0}{0}/", Hole::Star.char());
        let wanted = pattern::from_glob(glob);
        let (mut steps, mut rest) = (Vec::new(), wanted.as_str());
        while let Some(first) = rest.chars().next() {
            let set_end = || rest.char_indices().skip(2).find(|&(_, character)| character == ']').map(|(at, _)| at + 1);
            let length = if Hole::of(first) == Some(Hole::Set) { set_end() } else { None };
            let (read, after) = rest.split_at(length.unwrap_or(first.len_utf8()));
            match Hole::of(first) {
                None if rest.starts_with(&any_depth) => steps.push(Step::SlashBeforeDepth),
                None => steps.push(Step::Plain(first)),
                Some(Hole::Star) if matches!(steps.last(), Some(Step::Run)) => {}
                Some(Hole::Star) => steps.push(Step::Run),
                Some(_) => steps.push(Step::One(read.into())),
            }
            rest = after;
        }
        Self { steps }
    }

    /// Whether it matches for some value of the text's holes.
    pub fn may_match(&self, text: &str) -> bool {
        self.positions(text, false).last() == Some(&true)
    }

    /// Whether it matches for every value of them.
    pub fn surely_matches(&self, text: &str) -> bool {
        !text::has_opaque(text) && self.positions(text, true).last() == Some(&true)
    }

    fn may_start_with(&self, text: &str) -> bool {
        self.positions(text, false).contains(&true)
    }

    /// For each count of steps, whether that many can stand for the text.
    fn positions(&self, text: &str, surely: bool) -> Vec<bool> {
        let mut reached = vec![false; self.steps.len() + 1];
        reached.iter_mut().take(1).for_each(|start| *start = true);
        self.spread(&mut reached, |_| false);
        let mut characters = text.chars();
        while let Some(character) = characters.next() {
            let hole = Hole::of(character);
            if hole == Some(Hole::Set) {
                characters.find(|&inside| inside == ']');
            }
            match hole {
                Some(Hole::Perhaps) => {}
                // It stands for no directory too, so the slash after it may be missing.
                Some(Hole::AnyDepth) if !surely => {
                    characters = characters.as_str().strip_prefix('/').unwrap_or(characters.as_str()).chars();
                    self.spread(&mut reached, |_| true);
                }
                Some(hole) if !surely => self.spread(&mut reached, |step| hole.is_opaque() || !step.takes_only_slash()),
                _ => self.advance(&mut reached, character),
            }
        }
        reached
    }

    fn advance(&self, reached: &mut [bool], character: char) {
        let (mut arrives, mut skips) = (false, [false; 3]);
        for (here, step) in reached.iter_mut().zip(self.steps.iter().map(Some).chain([None])) {
            let (stays, leaves) = match step.filter(|_| *here) {
                Some(Step::Run) => (true, false),
                Some(step) => (false, step.takes(character)),
                None => (false, false),
            };
            *here = arrives || stays || skips[0];
            skips = [skips[1], skips[2], leaves && matches!(step, Some(Step::SlashBeforeDepth))];
            arrives = leaves || *here && matches!(step, Some(Step::Run));
        }
    }

    /// Moves on over empty runs, and over the steps that a hole could fill.
    fn spread(&self, reached: &mut [bool], fills: impl Fn(&Step) -> bool) {
        let mut arrives = false;
        for (here, step) in reached.iter_mut().zip(self.steps.iter().map(Some).chain([None])) {
            *here |= arrives;
            arrives = *here && step.is_some_and(|step| matches!(step, Step::Run) || fills(step));
        }
    }
}

impl Step {
    fn takes(&self, character: char) -> bool {
        match self {
            Self::Plain(wanted) => *wanted == character,
            Self::One(set) => !text::is_hole(character) && pattern::matches(set, character.encode_utf8(&mut [0; 4])),
            Self::Run => true,
            Self::SlashBeforeDepth => character == '/',
        }
    }

    fn takes_only_slash(&self) -> bool {
        matches!(self, Self::Plain('/') | Self::SlashBeforeDepth)
    }
}

/// What a file's relative paths and `~` stand for.
#[derive(Clone, Copy)]
pub struct Anchor<'a> {
    pub base: &'a str,
    pub home: Option<&'a str>,
}

impl Anchor<'_> {
    pub fn path(self, written: &str) -> Option<String> {
        locate(written, self.base, self.home)
    }

    /// An absolute glob, or else one that starts with `*` or is a bare name.
    pub fn glob(self, written: &str) -> Option<String> {
        let is_name = !written.contains(['/', '\\']) && !matches!(written, "~" | "." | "..");
        if is_name || written.starts_with('*') {
            return Some(written.trim_end_matches('/').into());
        }
        locate(written, &escape(self.base), self.home.map(escape).as_deref())
    }
}

/// A glob that matches this text alone.
pub fn escape(plain: &str) -> String {
    plain.replace('\\', r"\\").replace('[', r"\[").replace('*', r"\*").replace('?', r"\?")
}

/// A glob for files. Naming a directory names what is in it.
pub struct PathGlob<'a> {
    itself: Glob,
    contents: Glob,
    /// The directory before its first wildcard, where it is absolute.
    fixed: Option<String>,
    base: &'a str,
    search: RefCell<Search>,
}

/// What one call has looked through so far.
#[derive(Default)]
struct Search {
    entries: usize,
    without_match: BTreeSet<String>,
}

impl<'a> PathGlob<'a> {
    pub fn new(written: &str, anchor: Anchor<'a>) -> Option<Self> {
        let glob = anchor.glob(written)?;
        let glob = if path::is_on_drive(anchor.base) { glob.to_ascii_lowercase() } else { glob };
        let fixed = path::is_absolute(&glob).then(|| {
            let wanted = pattern::from_glob(&glob);
            path::ancestors(&wanted).find(|at| text::is_known(at)).unwrap_or_default().to_owned()
        });
        let glob = if glob.contains('/') { glob } else { format!("*/{glob}") };
        let contents = Glob::new(&format!("{}/*", glob.trim_end_matches('/')));
        Some(Self { itself: Glob::new(&glob), contents, fixed, base: anchor.base, search: RefCell::default() })
    }

    /// A glob that is not absolute must not match the directories that the project happens to lie in.
    fn subject(&self, at: &str) -> String {
        let below = path::relative_to(at, self.base).filter(|_| self.fixed.is_none());
        let subject = below.map_or_else(|| at.into(), |below| format!("/{below}"));
        if path::is_on_drive(self.base) { subject.to_ascii_lowercase() } else { subject }
    }

    pub fn may_match(&self, at: &str) -> bool {
        let subject = self.subject(at);
        // A wildcard is not taken for a directory of that name: `rm *.log` is no match for `*.db`.
        let directory = subject.rfind('/').and_then(|end| subject.get(..=end)).unwrap_or_default();
        self.itself.may_match(&subject) || self.contents.may_match(directory)
    }

    pub fn surely_matches(&self, at: &str) -> bool {
        let subject = self.subject(at);
        self.itself.surely_matches(&subject) || self.contents.surely_matches(&subject)
    }

    /// Whether something that it matches may lie under the target.
    pub fn may_lie_under(&self, host: &dyn Host, target: &Target) -> bool {
        let top = &target.path;
        if !self.itself.may_start_with(&format!("{}/", self.subject(top).trim_end_matches('/'))) {
            return false;
        }
        if self.fixed.as_ref().is_some_and(|fixed| path::is_within(fixed, &self.subject(top))) || !text::is_known(top) {
            return true;
        }
        let mut search = self.search.borrow_mut();
        if search.without_match.contains(top) || !host.stat(top).is_ok_and(|found| found.kind == FileKind::Directory) {
            return false;
        }
        if search.entries > MAX_ENTRIES {
            return true;
        }
        let mut pending = vec![top.clone()];
        while let Some(directory) = pending.pop() {
            let entries = match host.list(&directory) {
                Err(FileError::Unreadable) => return true,
                listed => listed.unwrap_or_default(),
            };
            search.entries += entries.len();
            for entry in entries {
                let at = path::join(&directory, &entry.name);
                if search.entries > MAX_ENTRIES || self.itself.may_match(&self.subject(&at)) {
                    return true;
                }
                pending.extend((entry.kind == FileKind::Directory).then_some(at));
            }
        }
        search.without_match.insert(top.clone());
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_tell_may_from_surely() {
        // In a path, `$` is unknown text and `%` a shell's `*`.
        for (glob, at, may, surely) in [
            ("/srv/**", "/srv/a/b", true, true),
            ("/srv/**", "/srv2/a", false, false),
            ("/srv", "/srv/a", true, true),
            ("/srv/**", "/srv/%", true, true),
            ("/srv/**", "/srv/$", true, false),
            ("/srv/**", "$/x", true, false),
            ("/srv/**", "/opt/%", false, false),
            ("/srv/a/b", "/srv/%", false, false),
            ("db/**/*.sql", "/[p]/db/1.sql", true, true),
            ("db/**/*.sql", "/[p]/db/a/b/1.sql", true, true),
            ("db/**/*.sql", "/p/db/1.sql", false, false),
            ("*.db", "/[p]/a/x.db", true, true),
            ("*.db", "/[p]/%.log", false, false),
            ("*.db", "/[p]/x.%", true, false),
            ("v[0-9]?", "/[p]/v1a/x", true, true),
            ("v[0-9]?", "/[p]/va1", false, false),
            ("*p*", "/[p]/x", false, false),
            ("~/notes/", "/home/dev/notes/a", true, true),
        ] {
            let at = at.replace('$', &Hole::Unknown.char().to_string()).replace('%', &Hole::Star.char().to_string());
            let compiled = PathGlob::new(glob, Anchor { base: "/[p]", home: Some("/home/dev") }).unwrap();
            assert_eq!((compiled.may_match(&at), compiled.surely_matches(&at)), (may, surely), "{glob} on {at}");
        }
    }

    #[test]
    fn windows_paths_match_in_any_case() {
        let glob = PathGlob::new(r"c:\Data\**", Anchor { base: "C:/app", home: None }).unwrap();
        assert!(glob.surely_matches("C:/DATA/x") && !glob.may_match("C:/Database"));
    }
}
