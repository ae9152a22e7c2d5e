//! Which paths of a work tree a question is about.

use crate::path;
use crate::text::{self, Hole, pattern};

/// Patterns relative to the work tree. Each selects what it matches and everything under that.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pathspec {
    include: Vec<String>,
    exclude: Vec<String>,
}

impl Pathspec {
    pub fn everything() -> Self {
        Self::under("")
    }

    /// One path, which may hold holes.
    pub fn under(path: &str) -> Self {
        Self { include: vec![loosen(path)], exclude: Vec::new() }
    }

    /// As git reads the words when run in `directory`. Without any, they mean the whole work tree.
    pub fn parse(words: &[String], directory: &str, work_tree: &str) -> Self {
        let (mut spec, mut includes) = (Self::default(), false);
        for word in words {
            let (magic, word) = split_magic(word);
            let has = |long: &str, short: &[char]| magic.contains(long) || magic.contains(short);
            let word = if has("glob", &[]) { word.replace("**/", "*") } else { word.into() };
            let word = if has("literal", &[]) { word } else { pattern::from_glob(&word) };
            // A word that starts unseen may be absolute, or climb.
            let is_rooted = has("top", &['/']) || word.chars().next().and_then(Hole::of).is_some_and(Hole::is_opaque);
            let whole = path::join(if is_rooted { work_tree } else { directory }, &word);
            let relative = path::relative_to(&whole, work_tree).map(loosen);
            if has("exclude", &['!', '^']) {
                spec.exclude.extend(relative.filter(|excluded| is_exact(excluded)));
            } else {
                includes = true;
                spec.include.extend(if has("icase", &[]) { Some(Hole::Unknown.char().into()) } else { relative });
            }
        }
        if !includes {
            spec.include.push(String::new());
        }
        spec
    }

    /// Whether it may select the path. That of a directory may end in `/`.
    pub fn matches(&self, file: &str) -> bool {
        let any = |patterns: &[String]| patterns.iter().any(|pattern| selects(pattern, file));
        any(&self.include) && !any(&self.exclude)
    }

    pub fn surely_matches(&self, file: &str) -> bool {
        self.matches(file) && self.include.iter().any(|pattern| is_exact(pattern) && selects(pattern, file))
    }

    /// Whether it names the path as it stands, and not by a wildcard or a directory above it.
    pub fn names(&self, file: &str) -> bool {
        self.include.iter().any(|pattern| pattern == file.trim_end_matches('/'))
    }

    /// Whether it may select something in a directory (`""`, `"src/"`).
    pub(super) fn reaches(&self, directory: &str) -> bool {
        let mut starts = self.include.iter().map(|pattern| text::known_prefix(pattern));
        starts.any(|start| start.starts_with(directory) || directory.starts_with(start))
    }

    /// Whether it spells out a path in the directory.
    pub(super) fn leads_into(&self, directory: &str) -> bool {
        self.include.iter().any(|pattern| pattern.starts_with(directory))
    }

    /// The text that every selected path starts with.
    pub(super) fn prefix(&self) -> &str {
        match self.include.as_slice() {
            [only] => text::known_prefix(only),
            _ => "",
        }
    }
}

/// `:(top,exclude)x` and `:/!x` as their magic and `x`.
fn split_magic(word: &str) -> (&str, &str) {
    let Some(rest) = word.strip_prefix(':') else { return ("", word) };
    rest.strip_prefix('(').and_then(|long| long.split_once(')')).unwrap_or_else(|| {
        let pattern = rest.trim_start_matches(['/', '!', '^']);
        (rest.strip_suffix(pattern).unwrap_or_default(), pattern.strip_prefix(':').unwrap_or(pattern))
    })
}

/// Lets "any directories" match none, since every other hole here crosses slashes anyway.
fn loosen(pattern: &str) -> String {
    pattern.replace(&format!("{}/", Hole::AnyDepth.char()), &Hole::Unknown.char().to_string())
}

/// Whether it stands for all that it matches, and not for some of that.
fn is_exact(pattern: &str) -> bool {
    text::holes(pattern).all(Hole::is_wildcard)
}

fn selects(pattern: &str, file: &str) -> bool {
    if text::is_known(pattern) {
        return pattern.is_empty()
            || file.strip_prefix(pattern).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    }
    let directories = file.match_indices('/').filter_map(|(at, _)| file.get(..at));
    directories.chain([file]).any(|part| pattern::matches(pattern, part))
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
