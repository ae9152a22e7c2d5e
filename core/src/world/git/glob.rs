//! Git's path globs, in which `*` stops at a slash and `**` does not.

use crate::base::text::{self, Hole, pattern, scan};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Case {
    #[default]
    Exact,
    Ignored,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Glob {
    /// One pattern for each name. `None` is `**`.
    names: Vec<Option<String>>,
    case: Case,
}

impl Glob {
    pub fn new(glob: &str, case: Case) -> Self {
        let glob = if case == Case::Ignored { glob.to_ascii_lowercase() } else { glob.into() };
        let mut names: Vec<_> = glob.split('/').map(|name| (name != "**").then(|| pattern::from_glob(name))).collect();
        // A final `**` needs at least one name.
        if names.last() == Some(&None) {
            names.push(Some(pattern::from_glob("*")));
        }
        Self { names, case }
    }

    /// From a path whose wildcards are holes already.
    pub fn from_holes(path: &str) -> Self {
        let is_one_name = |name: &str| !Hole::AnyDepth.is_in(name) && !text::has_opaque(name);
        Self { names: path.split('/').map(|name| is_one_name(name).then(|| name.into())).collect(), case: Case::Exact }
    }

    pub fn matches(&self, path: &str) -> bool {
        self.fits(path, false)
    }

    /// Whether it matches the path, or a directory that the path lies in.
    pub fn covers(&self, path: &str) -> bool {
        self.fits(path, true)
    }

    fn fits(&self, path: &str, may_end_early: bool) -> bool {
        let lowered = (self.case == Case::Ignored).then(|| path.to_ascii_lowercase());
        let (mut wanted, mut names) = (self.names.iter(), scan::split(lowered.as_deref().unwrap_or(path), b'/'));
        // Only the latest `**` is ever retried, which keeps matching quadratic at worst.
        let mut retry = None;
        loop {
            let matched = match wanted.next() {
                None if may_end_early || names.next().is_none() => return true,
                None => false,
                Some(Some(one)) => names.next().is_some_and(|name| pattern::matches(one, name)),
                Some(None) => {
                    retry = Some((wanted.clone(), names.clone()));
                    true
                }
            };
            if !matched {
                let Some((after, from)) = &mut retry else { return false };
                if from.next().is_none() {
                    return false;
                }
                (wanted, names) = (after.clone(), from.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_double_star_crosses_directories() {
        for (glob, path, expected) in [
            ("a/*.o", "a/b.o", true),
            ("a/*.o", "a/b/c.o", false),
            ("a/**/c.o", "a/c.o", true),
            ("a/**/c.o", "a/b/b/c.o", true),
            ("**/b", "a/b/c", false),
            ("a/**", "a/b/c", true),
            ("a/**", "a", false),
            ("*", ".hidden", true),
        ] {
            assert_eq!(Glob::new(glob, Case::Exact).matches(path), expected, "{glob} against {path}");
        }
    }
}
