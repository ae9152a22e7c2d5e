//! The glob behind every path that a policy names.

use crate::base::path;
use crate::base::text::glob::TextGlob;
use crate::base::text::{self, pattern};

/// Its `*` crosses `/`, naming a directory names what is in it, and with no slash it matches a name at any depth.
#[derive(Clone, Debug)]
pub struct PathGlob {
    itself: TextGlob,
    contents: TextGlob,
    fixed: Option<String>,
    base: String,
}

impl PathGlob {
    /// A glob that is not absolute is tried on what lies below `base`, or else on the whole path.
    pub fn new(glob: &str, base: &str) -> Self {
        let glob = if path::is_windows(base) { glob.to_ascii_lowercase() } else { glob.into() };
        let fixed = path::is_absolute(&glob).then(|| {
            let wanted = pattern::from_glob(&glob);
            path::ancestors(&wanted).find(|at| text::is_known(at)).unwrap_or_default().to_owned()
        });
        let glob = if glob.contains('/') { glob } else { format!("*/{glob}") };
        let contents = TextGlob::new(&format!("{}/*", glob.trim_end_matches('/')));
        Self { itself: TextGlob::new(&glob), contents, fixed, base: base.into() }
    }

    /// Whether it names the path as it stands, holes and all.
    pub fn matches(&self, at: &str) -> bool {
        let subject = self.subject(at);
        self.itself.matches(&subject) || self.contents.matches(&subject)
    }

    /// Whether it names the path for some value of its holes.
    pub fn may_match(&self, at: &str) -> bool {
        let subject = self.subject(at);
        // A wildcard is not taken for a directory of that name: `rm *.log` is no match for `*.db`.
        let directory = subject.rfind('/').and_then(|end| subject.get(..=end)).unwrap_or_default();
        self.itself.may_match(&subject) || self.contents.may_match(directory)
    }

    /// Whether it names the path for every value of its holes.
    pub fn surely_matches(&self, at: &str) -> bool {
        !text::has_opaque(at) && self.matches(at)
    }

    /// Whether it could name something under the directory.
    pub fn may_match_under(&self, directory: &str) -> bool {
        self.itself.may_start_with(&format!("{}/", self.subject(directory).trim_end_matches('/')))
    }

    /// Whether all that it names lies under the directory.
    pub fn lies_within(&self, directory: &str) -> bool {
        self.fixed.as_ref().is_some_and(|fixed| path::is_within(fixed, &self.subject(directory)))
    }

    /// A glob that is not absolute must not match the directories that the project happens to lie in.
    fn subject(&self, at: &str) -> String {
        let below = path::relative_to(at, &self.base).filter(|_| self.fixed.is_none());
        let subject = below.map_or_else(|| path::with_slashed_root(at), |below| format!("/{below}"));
        if path::is_windows(&self.base) { subject.to_ascii_lowercase() } else { subject }
    }
}
