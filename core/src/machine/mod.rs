//! The machine as one verdict sees it: where the workspace is, and what a path means there.

mod workspace;

pub use workspace::{Additions, DefaultWorkspace, Workspace};

use crate::effects::Target;
use crate::host::Host;
use crate::path;

/// Where a command runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Location {
    pub cwd: String,
    /// The project root.
    pub root: String,
    pub home: Option<String>,
}

impl Location {
    /// The root is `root`, else the caller's first root, `BASHGUARD_ROOT`, `project` (the agent's project
    /// directory), the git top level, or `cwd`.
    pub fn find(
        host: &dyn Host,
        _workspace: &dyn Workspace,
        cwd: &str,
        root: Option<&str>,
        project: Option<&str>,
    ) -> Self {
        Self {
            cwd: path::from_host(cwd),
            root: path::from_host(root.or(project).unwrap_or(cwd)),
            home: host.var("HOME"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Workspace,
    Scratch,
    /// `/dev/null` and its like.
    HarmlessDevice,
    Outside,
    /// Not even its directory is known.
    Unknown,
}

pub struct Machine<'a> {
    pub host: &'a dyn Host,
    pub workspace: &'a dyn Workspace,
    pub location: &'a Location,
    pub additions: &'a Additions,
}

impl<'a> Machine<'a> {
    pub fn new(
        host: &'a dyn Host,
        workspace: &'a dyn Workspace,
        location: &'a Location,
        additions: &'a Additions,
    ) -> Self {
        Self { host, workspace, location, additions }
    }

    pub fn zone(&self, target: &Target) -> Zone {
        if path::is_within(&target.path, &self.location.root) { Zone::Workspace } else { Zone::Outside }
    }

    pub fn is_secret(&self, target: &Target) -> bool {
        path::name(&target.path) == ".env"
    }
}
