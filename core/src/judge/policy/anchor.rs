//! Places what a policy file writes: its relative paths, and `~`.

use crate::base::path;
use crate::base::text::glob::{TextGlob, escape};
use crate::judge::config::locate;
use crate::world::machine::{Machine, PathGlob};

/// What a file's relative paths and `~` stand for. Where there is no home, a path under `~` names nothing.
#[derive(Clone, Copy)]
pub struct Anchor<'a> {
    pub base: &'a str,
    pub home: Option<&'a str>,
}

/// Globs for directories. They ignore letter case, and `/srv/**` takes in `/srv` itself.
pub struct DirectoryGlobs(Vec<TextGlob>);

impl Anchor<'_> {
    pub fn path(self, written: &str) -> Option<String> {
        locate(written, self.base, self.home)
    }

    pub fn path_glob(self, written: &str) -> Option<PathGlob> {
        Some(PathGlob::new(&self.glob(written)?, self.base))
    }

    pub fn path_globs(self, written: &[String]) -> Vec<PathGlob> {
        written.iter().filter_map(|glob| self.path_glob(glob)).collect()
    }

    pub fn directories(self, written: &[String]) -> DirectoryGlobs {
        let compile = |glob: String| {
            let glob = if glob.contains('/') || glob.starts_with('*') { glob } else { format!("*/{glob}") };
            TextGlob::new(&glob.to_lowercase())
        };
        DirectoryGlobs(written.iter().filter_map(|glob| self.glob(&with_slashes(glob))).map(compile).collect())
    }

    /// Whether one of the globs names the project root, as it was given or with symlinks resolved.
    pub fn names_project(self, written: &[String], machine: &Machine<'_>) -> bool {
        let globs = self.directories(written);
        globs.surely_name(&machine.location.root) || globs.surely_name(machine.root())
    }

    /// An absolute glob, or else one that starts with `*` or is a bare name.
    fn glob(self, written: &str) -> Option<String> {
        let is_name = !written.contains(['/', '\\']) && !matches!(written, "~" | "." | "..");
        if is_name || written.starts_with('*') {
            return Some(written.trim_end_matches('/').into());
        }
        locate(written, &escape(self.base), self.home.map(escape).as_deref()).map(|it| path::with_slashed_root(&it))
    }
}

impl DirectoryGlobs {
    pub fn may_name(&self, directory: &str) -> bool {
        spellings(directory).iter().any(|at| self.0.iter().any(|glob| glob.may_match(at)))
    }

    pub fn surely_name(&self, directory: &str) -> bool {
        spellings(directory).iter().any(|at| self.0.iter().any(|glob| glob.surely_matches(at)))
    }
}

fn spellings(directory: &str) -> [String; 2] {
    let directory = path::with_slashed_root(directory).to_lowercase();
    [directory.clone(), directory + "/"]
}

/// Where a glob has no slash, its backslashes part directories. Beside slashes, one before a `[` is an escape.
fn with_slashes(glob: &str) -> String {
    let pieces: Vec<_> = glob.split(r"\[").map(|piece| piece.replace('\\', "/")).collect();
    pieces.join(if glob.contains('/') { r"\[" } else { "/[" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::Hole;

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
            let compiled = Anchor { base: "/[p]", home: Some("/home/dev") }.path_glob(glob).unwrap();
            assert_eq!((compiled.may_match(&at), compiled.surely_matches(&at)), (may, surely), "{glob} on {at}");
        }
    }

    #[test]
    fn windows_paths_match_in_any_case() {
        let glob = Anchor { base: "C:/app", home: None }.path_glob(r"c:\Data\**").unwrap();
        assert!(glob.surely_matches("C:/DATA/x") && !glob.may_match("C:/Database"));
    }
}
