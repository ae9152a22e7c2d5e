//! Where a command runs.

use super::Workspace;
use crate::base::host::Host;
use crate::base::{path, text};
use crate::world::git::Layout;

/// Directories as they were given, with symlinks left alone.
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
        workspace: &dyn Workspace,
        cwd: &str,
        root: Option<&str>,
        project: Option<&str>,
    ) -> Self {
        let cwd = path::from_host(&text::sanitize(cwd));
        let place = |given: String| (!given.is_empty()).then(|| absolute(&cwd, &text::sanitize(&given)));
        let root = (root.map(String::from).and_then(place))
            .or_else(|| workspace.roots()?.into_iter().next().and_then(place))
            .or_else(|| host.var("BASHGUARD_ROOT").and_then(place))
            .or_else(|| project.map(String::from).and_then(place))
            .or_else(|| Some(Layout::discover(host, &cwd)?.work_tree().into()))
            .unwrap_or_else(|| cwd.clone());
        let home = (workspace.home().and_then(place))
            .or_else(|| host.var("HOME").and_then(place))
            .or_else(|| host.var("USERPROFILE").and_then(place));
        Self { cwd, root, home }
    }

    pub fn is_windows(&self) -> bool {
        path::is_windows(&self.cwd)
    }

    /// A path from a variable or a setting, in the one form.
    pub fn absolute(&self, given: &str) -> String {
        absolute(&self.cwd, given)
    }
}

fn absolute(cwd: &str, given: &str) -> String {
    match path::from_mounted_drive(given) {
        Some(on_drive) if path::is_windows(cwd) => path::normalize(&on_drive),
        _ => path::join(cwd, &path::from_host(given)),
    }
}
