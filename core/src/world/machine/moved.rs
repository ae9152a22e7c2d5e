//! Directories that a variable, such as `CLAUDE_CONFIG_DIR`, has moved out of their usual place.

use super::Machine;
use crate::base::path;
use crate::catalog::agents::{AGENTS, AgentPlaces};

const CACHE: (&str, &str) = ("XDG_CACHE_HOME", ".cache");

#[derive(Clone)]
pub struct Moved {
    /// With symlinks resolved.
    now: String,
    /// Under the home directory.
    usual: &'static str,
}

impl Machine<'_> {
    fn moved(&self) -> &[Moved] {
        self.moved.get_or_init(|| {
            let moved = |&(variable, usual): &(&str, &'static str)| {
                let value = self.host.var(variable).filter(|value| !value.is_empty())?;
                let now = self.real(&self.location.absolute(&value));
                let holds_home = self.home().is_some_and(|home| path::is_within(home, &now));
                (usual != CACHE.1 || !holds_home).then_some(Moved { now, usual })
            };
            AGENTS.iter().flat_map(|agent| agent.moved_by).chain([&CACHE]).filter_map(moved).collect()
        })
    }

    /// For a path in a moved directory, where under the home directory it would otherwise lie.
    pub(super) fn usual_places<'m>(&'m self, at: &'m str) -> impl Iterator<Item = String> + 'm {
        self.moved().iter().filter_map(move |moved| {
            Some(path::normalize(&format!("{}/{}", moved.usual, path::relative_to(at, &moved.now)?)))
        })
    }

    /// The settings files in moved directories that lie at or under this one.
    pub(super) fn moved_settings_within(&self, directory: &str) -> Vec<String> {
        let inside = self.moved().iter().filter(|moved| path::is_within(&moved.now, directory));
        let settings = |moved: &'_ Moved| {
            let (now, usual) = (moved.now.clone(), moved.usual);
            AGENTS.iter().flat_map(|agent| agent.settings).filter_map(move |file| {
                Some(path::join(&now, if usual == "." { file } else { path::relative_to(file, usual)? }))
            })
        };
        inside.flat_map(settings).collect()
    }

    /// Where one of an agent's files under the home directory really is.
    pub fn agent_file(&self, agent: &AgentPlaces, in_home: &str) -> Option<String> {
        Some(agent.locate(self.host, self.home()?, in_home))
    }
}
