//! A path as a command names it, and where that really leads.

use crate::base::path;
use crate::base::text::{self, Hole};

/// A path that is acted on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Target {
    /// Absolute, with symlinks resolved as far as it is known. It starts with a hole where not even its
    /// directory is known, and holds wildcards where it stands for several files.
    pub path: String,
    /// The same before symlinks were resolved.
    pub named: String,
    /// It left the workspace by `..` or a symlink.
    pub climbed: bool,
    /// An earlier step of the same command made it.
    pub fresh: bool,
}

impl Target {
    /// A path that is already absolute and resolved.
    pub fn at(path: &str) -> Self {
        Self { path: path.into(), named: path.into(), ..Self::default() }
    }

    /// The directory of which this names everything, as `dir/*`, `dir/.*` and `find dir` do.
    pub fn everything_under(&self) -> Option<&str> {
        if text::is_known(&self.path) {
            return None;
        }
        let is_wild = |character: char| Hole::of(character).is_some_and(Hole::is_wildcard);
        let names_all = |name: &str| {
            let is_dotted = name.starts_with('.') && name.contains("!.]") && name.ends_with(is_wild);
            is_dotted
                || name.contains([Hole::Star.char(), Hole::AnyDepth.char()])
                    && name.chars().all(|c| is_wild(c) || c == '.')
        };
        path::ancestors(&self.path).find(|at| !names_all(path::name(at))).filter(|at| at.len() < self.path.len())
    }

    /// The path, or where it has holes, the deepest directory that is known.
    pub fn known_part(&self) -> &str {
        path::ancestors(&self.path).find(|at| text::is_known(at)).unwrap_or_default()
    }
}
