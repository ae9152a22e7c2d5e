//! How a caller or a policy shapes the workspace.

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

/// What policy files add. Paths are absolute; a glob's `*` crosses `/`, and one with no slash matches a name.
#[derive(Clone, Debug, Default)]
pub struct Additions {
    pub roots: Vec<String>,
    pub scratch: Vec<String>,
    /// Globs.
    pub secrets: Vec<String>,
    /// Globs.
    pub protected: Vec<String>,
    /// Globs, beside `main`, `master` and `release/*`.
    pub protected_branches: Vec<String>,
    /// Names or URLs, beside `origin`.
    pub remotes: Vec<String>,
    /// The policy, config, key and log files in use, wherever they are.
    pub guard_files: Vec<String>,
    pub programs: Table,
}
