//! Where the store of copies lies: in the platform's directory for a user's state.

use super::{Machine, Target};
use crate::base::host::Host;
use crate::base::path;
use crate::base::text::scan;

/// The variables that move it.
pub const STORE_VARIABLES: [&str; 4] = ["XDG_STATE_HOME", "HOME", "USERPROFILE", "LOCALAPPDATA"];

const NAME: &str = "bashguard";
const USUAL: &str = ".local/state/bashguard";
const ON_MACOS: &str = "Library/Application Support/bashguard";
const ON_WINDOWS: &str = "AppData/Local/bashguard";
const SIGN_OF_MACOS: &str = "/System/Library/CoreServices";

pub fn store_directory(host: &dyn Host, home: Option<&str>) -> Option<String> {
    if let Some(moved) = under_variable(host, "XDG_STATE_HOME") {
        return Some(moved);
    }
    let home = home?;
    if path::is_windows(home) {
        return under_variable(host, "LOCALAPPDATA").or_else(|| Some(path::join(home, ON_WINDOWS)));
    }
    Some(path::join(home, if host.stat(SIGN_OF_MACOS).is_ok() { ON_MACOS } else { USUAL }))
}

fn under_variable(host: &dyn Host, name: &str) -> Option<String> {
    let base = path::from_host(&host.var(name)?);
    path::is_absolute(&base).then(|| path::join(&base, NAME))
}

impl Machine<'_> {
    pub fn is_in_store(&self, at: &str) -> bool {
        // This spares nearly every path the look-up.
        let may_be = scan::pieces(at, b'/').any(|name| name.len() == NAME.len() && name.eq_ignore_ascii_case(NAME));
        may_be && self.stores().iter().any(|store| path::is_within(at, store))
    }

    pub(super) fn is_stored(&self, target: &Target) -> bool {
        self.is_in_store(&target.path) || self.is_in_store(&target.named)
    }

    /// Whether removing this directory would remove a store that exists.
    pub(super) fn holds_store(&self, directory: &str) -> bool {
        let is_inside_project =
            self.root_of(directory).is_some_and(|root| self.home().is_none_or(|home| !path::is_within(home, root)));
        (!is_inside_project || self.host.var("XDG_STATE_HOME").is_some())
            && self.stores().iter().any(|store| path::is_within(store, directory) && self.kind(store).is_some())
    }

    /// Wherever a hook with this home might keep it, whatever its variables. Each stands as it is named and as it really lies.
    fn stores(&self) -> &[String] {
        self.stores.get_or_init(|| {
            let in_home = self
                .location
                .home
                .iter()
                .flat_map(|home| [USUAL, ON_MACOS, ON_WINDOWS].map(|below| path::join(home, below)));
            let moved =
                ["XDG_STATE_HOME", "LOCALAPPDATA"].into_iter().filter_map(|name| under_variable(self.host, name));
            in_home.chain(moved).flat_map(|store| [self.real(&store), store]).collect()
        })
    }
}
