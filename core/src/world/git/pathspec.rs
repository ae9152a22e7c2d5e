//! Which paths of a work tree a question is about.

use std::collections::BTreeSet;
use std::ops::Bound;

use super::glob::Glob;
use crate::base::path;
use crate::base::text::{self, Hole, pattern, scan};
use crate::world::effort::Cost;

/// Paths and patterns relative to the work tree. Each selects what it matches and everything under that.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pathspec {
    known: BTreeSet<String>,
    /// Their wildcards cross slashes, as git's do.
    patterns: Vec<String>,
    excluded: Vec<String>,
    /// Narrows the patterns to what a shell would match.
    shell_glob: Option<Glob>,
    /// Its holes are all wildcards, so the patterns take nothing away from what it matches.
    is_all_glob: bool,
}

impl Pathspec {
    pub fn everything() -> Self {
        Self::under("")
    }

    /// One path as a shell means it. It may hold holes.
    pub fn under(path: &str) -> Self {
        let shell_glob = text::has_wildcard(path).then(|| Glob::from_holes(path));
        let mut spec = Self { shell_glob, is_all_glob: is_exact(path), ..Self::default() };
        spec.include(path);
        spec
    }

    /// As git reads the words when run in `directory`. Without any, they mean the whole work tree.
    pub fn parse(words: &[String], directory: &str, work_tree: &str) -> Self {
        let (mut spec, mut includes) = (Self::default(), false);
        for word in words {
            let (magic, word) = split_magic(word);
            let has = |long: &str, short: &[char]| magic.contains(long) || magic.contains(short);
            let word = if has("glob", &[]) { word.replace("**/", "*") } else { word.into() };
            // A word that starts unseen may be absolute, or climb.
            let is_rooted = has("top", &['/']) || word.chars().next().and_then(Hole::of).is_some_and(Hole::is_opaque);
            let whole = path::join(if is_rooted { work_tree } else { directory }, &word);
            let relative = path::relative_to(&whole, work_tree);
            // Git tries a word as a plain name too, which matters for `[id].tsx`.
            let as_glob = relative.filter(|_| !has("literal", &[])).map(pattern::from_glob);
            let readings = relative.into_iter().chain(as_glob.as_deref());
            if has("exclude", &['!', '^']) {
                spec.excluded.extend(readings.filter(|excluded| is_exact(excluded)).map(String::from));
                continue;
            }
            includes = true;
            for reading in readings {
                spec.include(reading);
            }
            if has("icase", &[]) {
                spec.patterns.push(Hole::Unknown.char().into());
            }
        }
        if !includes {
            spec.include("");
        }
        spec
    }

    /// A name that `mktemp` has just made selects nothing.
    fn include(&mut self, path: &str) {
        if text::is_known(path) {
            self.known.insert(path.into());
        } else if !Hole::Fresh.is_in(path) {
            // "Any directories" may be none, and a star crosses slashes anyway.
            let pattern = path.replace(&format!("{}/", Hole::AnyDepth.char()), &Hole::Star.char().to_string());
            if self.patterns.last() != Some(&pattern) {
                self.patterns.push(pattern);
            }
        }
    }

    /// Whether it may select the path. That of a directory may end in `/`.
    pub fn matches(&self, file: &str) -> bool {
        self.selects(file, |_| true)
    }

    pub fn surely_matches(&self, file: &str) -> bool {
        self.selects(file, is_exact)
    }

    fn selects(&self, file: &str, counts: fn(&str) -> bool) -> bool {
        match &self.shell_glob {
            Some(glob) if !glob.covers(file) => return false,
            Some(_) if self.is_all_glob => return true,
            _ => {}
        }
        let fits = |pattern: &String| lineage(file).any(|part| pattern::matches(pattern, part));
        let is_included = self.known.first().is_some_and(|first| match self.known.len() {
            _ if first.is_empty() => true,
            1 => file.strip_prefix(first.as_str()).is_some_and(|rest| matches!(rest.as_bytes(), [] | [b'/', ..])),
            _ => lineage(file).any(|part| self.known.contains(part)),
        }) || self.patterns.iter().any(|pattern| counts(pattern) && fits(pattern));
        is_included && !self.excluded.iter().any(fits)
    }

    /// Whether it may select something in a directory (`""`, `"src/"`).
    pub fn reaches(&self, directory: &str) -> bool {
        self.leads_into(directory)
            || self.matches(directory)
            || self.patterns.iter().any(|pattern| directory.starts_with(text::known_prefix(pattern)))
    }

    /// Whether it spells out a path in the directory.
    pub(super) fn leads_into(&self, directory: &str) -> bool {
        let next = self.known.range::<str, _>((Bound::Included(directory), Bound::Unbounded)).next();
        next.into_iter().chain(&self.patterns).any(|path| path.starts_with(directory))
    }

    /// What it takes to ask whether a walk is to take in each of so many entries.
    pub(super) fn cost_of_walking(&self, entries: usize) -> Cost {
        Cost::Paths(entries.saturating_mul(1 + 2 * (self.patterns.len() + self.excluded.len())))
    }

    /// What it takes to ask whether it selects each of so many paths.
    pub fn cost_of_testing(&self, paths: usize) -> Cost {
        Cost::Paths(paths.saturating_mul((self.patterns.len() + self.excluded.len()).max(1)))
    }

    /// The text that every selected path starts with.
    pub(super) fn prefix(&self) -> &str {
        let ends = self.known.first().into_iter().chain(self.known.last().filter(|_| self.known.len() > 1));
        ends.chain(&self.patterns).map(|path| text::known_prefix(path)).reduce(common_start).unwrap_or_default()
    }
}

fn common_start<'a>(one: &'a str, other: &'a str) -> &'a str {
    let shared = one.chars().zip(other.chars()).take_while(|(one, other)| one == other);
    one.get(..shared.map(|(character, _)| character.len_utf8()).sum::<usize>()).unwrap_or_default()
}

/// `a`, `a/b` and `a/b/c` for `a/b/c`.
fn lineage(file: &str) -> impl Iterator<Item = &str> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let end = scan::position(file.as_bytes().get(from..)?, b'/').map_or(file.len(), |at| from + at);
        from = end + 1;
        file.get(..end)
    })
}

/// `:(top,exclude)x` and `:/!x` as their magic and `x`.
fn split_magic(word: &str) -> (&str, &str) {
    let Some(rest) = word.strip_prefix(':') else { return ("", word) };
    rest.strip_prefix('(').and_then(|long| long.split_once(')')).unwrap_or_else(|| {
        let pattern = rest.trim_start_matches(['/', '!', '^']);
        (rest.strip_suffix(pattern).unwrap_or_default(), pattern.strip_prefix(':').unwrap_or(pattern))
    })
}

/// Whether it stands for all that it matches, and not for some of that.
fn is_exact(pattern: &str) -> bool {
    text::holes(pattern).all(Hole::is_wildcard)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_select_as_in_git() {
        for (words, file, expected) in [
            (".", "src/a/b.py", true),
            (".", "docs/b.md", false),
            ("", "docs/b.md", true),
            ("a", "src/ab", false),
            ("*.py", "src/a/b.py", true),
            (":(literal)*.py", "src/b.py", false),
            (":(glob)**/b.py", "src/b.py", true),
            ("[id].py", "src/[id].py", true),
            (":/", "docs/b.md", true),
            (":(top)docs", "docs/b.md", true),
            ("../docs/", "docs/b.md", true),
            ("/app/docs", "docs/b.md", true),
            ("/elsewhere", "docs/b.md", false),
            (". :!a", "src/a/b.py", false),
            (":(exclude)a", "src/b.py", true),
        ] {
            let split: Vec<_> = words.split_whitespace().map(String::from).collect();
            assert_eq!(Pathspec::parse(&split, "/app/src", "/app").matches(file), expected, "{words} against {file}");
        }
    }
}
