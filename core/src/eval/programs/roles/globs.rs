//! The globs by which searches and archivers choose files: `--include`, `--exclude`, `-g`.

use crate::base::text::{braces, pattern};

/// How many characters the braces of one glob may make.
const MAX_EXPANDED: usize = 4096;

#[derive(Clone, Default)]
pub struct Globs(Vec<String>);

impl Globs {
    pub fn new<'g>(written: impl IntoIterator<Item = &'g str>) -> Self {
        let mut patterns = Vec::new();
        for glob in written {
            for one in braces::expand_text(glob, MAX_EXPANDED).unwrap_or_else(|| vec![glob.into()]) {
                let bare = one.trim_start_matches("./").trim_start_matches("**/").trim_matches('/');
                patterns.extend([pattern::from_glob(bare), pattern::from_glob(&bare.replace("/**/", "/"))]);
            }
        }
        patterns.dedup();
        Self(patterns)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn patterns(&self) -> &[String] {
        &self.0
    }

    /// Whether one names the file, by its name or by the end of its path.
    pub fn names(&self, file: &str) -> bool {
        let name = file.rsplit('/').next().unwrap_or(file);
        let tails = || std::iter::successors(Some(file), |rest| Some(rest.split_once('/')?.1));
        self.0.iter().any(|wanted| match wanted.contains('/') {
            true => tails().any(|tail| pattern::matches(wanted, tail)),
            false => pattern::matches(wanted, name),
        })
    }

    /// Whether one names the file, or a directory on the way to it.
    pub fn covers(&self, file: &str) -> bool {
        let mut heads = std::iter::successors(Some(file), |rest| Some(rest.rsplit_once('/')?.0));
        heads.any(|head| !matches!(head, "." | "..") && self.names(head))
    }
}
