//! Cursor, Copilot CLI and VS Code also run the hooks that were registered for another agent.

use super::Agent;
use super::payload::Object;
use crate::base::host::Host;
use crate::base::path;
use crate::world::documents;

/// Who really sent a payload to the hook of `registered`.
pub fn sender(registered: Agent, payload: &Object<'_>) -> Agent {
    let is_of_vs_code = || {
        payload.text(&["tool_name"]).is_some_and(|name| {
            Agent::VsCode.places().tool(&name).is_some() || name.starts_with("mcp_") && !name.starts_with("mcp__")
        })
    };
    match registered {
        Agent::Claude if payload.has("cursor_version") => Agent::Cursor,
        Agent::Claude | Agent::Copilot if is_of_vs_code() => Agent::VsCode,
        _ => registered,
    }
}

/// Whether a call to Claude Code's hook also goes to the sender's own. Only that one may answer: it can ask where
/// this one cannot, and a person's yes serves for one answer.
pub fn is_left_to_own_hook(host: &dyn Host, payload: &Object<'_>, project: &dyn Fn() -> String) -> bool {
    let agent = if payload.has("cursor_version") {
        Agent::Cursor
    } else if payload.has("timestamp") && !payload.has("transcript_path") {
        Agent::Copilot
    } else {
        return false;
    };
    let (places, ending) = (agent.places(), format!(" hook {}", agent.id()));
    let home = host.var("HOME").or_else(|| host.var("USERPROFILE"));
    let of_user = home.map(|home| places.locate(host, &home, places.user_directory));
    let is_registered_in = |directory: String| {
        let settings = documents::read(host, &path::join(&directory, places.hook_file)).unwrap_or_default();
        let entries = documents::at(&settings, "hooks.preToolUse").and_then(|list| list.as_array());
        let keys = ["command", "bash", "powershell"];
        let mut lines = entries.into_iter().flatten().flat_map(|entry| keys.map(|key| entry.get(key)?.as_str()));
        lines.any(|line| line.is_some_and(|line| line.contains("bashguard") && line.ends_with(&ending)))
    };
    of_user.is_some_and(is_registered_in) || is_registered_in(path::join(&project(), places.project_directory))
}
