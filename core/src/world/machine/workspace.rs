//! How a caller or a policy shapes the workspace.

use super::PathGlob;
use crate::base::path;
use crate::base::text::glob::TextGlob;
use crate::catalog::mcp::TaughtTools;
use crate::catalog::table::Table;

/// Lets a caller answer the workspace questions itself. `None` leaves a question to bashguard.
pub trait Workspace {
    /// The real location of an absolute path.
    fn resolve(&self, _path: &str) -> Option<String> {
        None
    }

    fn is_secret(&self, _path: &str) -> Option<bool> {
        None
    }

    /// Whether changing the path is denied.
    fn is_protected(&self, _path: &str) -> Option<bool> {
        None
    }

    /// Whether version control could bring the path back.
    fn is_tracked(&self, _path: &str) -> Option<bool> {
        None
    }

    fn home(&self) -> Option<String> {
        None
    }

    /// The first is the project root.
    fn roots(&self) -> Option<Vec<String>> {
        None
    }

    fn protected_branches(&self) -> Option<Vec<String>> {
        None
    }
}

/// Leaves every question to bashguard.
pub struct DefaultWorkspace;

impl Workspace for DefaultWorkspace {}

/// What policy files add. Paths are absolute.
#[derive(Clone, Debug, Default)]
pub struct Additions {
    pub roots: Vec<String>,
    pub scratch: Vec<String>,
    /// The first that matches decides.
    pub secrets: Vec<SecretName<PathGlob>>,
    /// The same, in capitals.
    pub secret_variables: Vec<SecretName<TextGlob>>,
    /// The model's key, which nothing takes out of the secrets.
    pub key_file: Option<String>,
    pub protected: Vec<PathGlob>,
    /// Globs, beside `main`, `master` and `release/*`.
    pub protected_branches: Vec<String>,
    /// Names or URLs, beside `origin`.
    pub remotes: Vec<String>,
    /// The policy, config, key and log files in use, wherever they are.
    pub guard_files: Vec<String>,
    pub programs: Table,
    pub tools: TaughtTools,
}

/// A name that a policy adds to the secrets, or takes out of them.
#[derive(Clone, Debug)]
pub struct SecretName<G> {
    pub glob: G,
    pub is_secret: bool,
}

impl Additions {
    /// `None` where no policy speaks of the file.
    pub(super) fn is_secret_file(&self, at: &str) -> Option<bool> {
        if self.key_file.as_ref().is_some_and(|key| path::is_same(at, key)) {
            return Some(true);
        }
        let applies = |name: &&SecretName<PathGlob>| {
            if name.is_secret { name.glob.matches(at) } else { name.glob.surely_matches(at) }
        };
        self.secrets.iter().find(applies).map(|name| name.is_secret)
    }

    /// `None` where no policy speaks of the variable.
    pub(super) fn is_secret_variable(&self, name: &str) -> Option<bool> {
        let listed = self.secret_variables.iter().find(|listed| listed.glob.matches(&name.to_ascii_uppercase()));
        listed.map(|listed| listed.is_secret)
    }
}
