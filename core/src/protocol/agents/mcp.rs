//! How each agent names an MCP tool.

use super::Agent;
use super::payload::Object;
use crate::catalog::mcp::{McpCall, plain_name};

pub const CURSOR_EVENT: &str = "beforeMCPExecution";

/// `None` where the name is not that of an MCP tool. The agent's own tools have been looked for first.
pub fn call(agent: Agent, name: &str, payload: &Object<'_>, input: &Object<'_>) -> Option<McpCall> {
    let named = |server: &str, tool: &str| vec![(plain_name(server), plain_name(tool))];
    let readings = match agent {
        _ if let Some(rest) = name.strip_prefix("mcp__") => McpCall::readings_of(rest, "__"),
        Agent::Gemini => {
            let context = payload.object("mcp_context").unwrap_or_default();
            match context.text(&["server_name"]).zip(context.text(&["tool_name"])) {
                Some((server, tool)) => named(&server, &tool),
                None => McpCall::readings_of(name.strip_prefix("mcp_")?, "_"),
            }
        }
        Agent::Cursor if payload.text(&["hook_event_name"]).is_some_and(|event| event == CURSOR_EVENT) => {
            // Older versions give only the command or the URL of the server, which mostly holds its name.
            named(&payload.text(&["mcp_server_name", "url", "command"]).unwrap_or_default(), name)
        }
        Agent::Copilot => McpCall::readings_of(name, "-"),
        Agent::OpenCode => McpCall::readings_of(name, "_"),
        Agent::VsCode => McpCall::readings_of(name.strip_prefix("mcp_")?, "_"),
        _ => return None,
    };
    // Some servers take all their arguments inside one.
    let nested = input.object("params").unwrap_or_default();
    let arguments = input.plain_values().chain(nested.plain_values()).collect();
    (!readings.is_empty()).then(|| McpCall { name: name.into(), readings, arguments })
}
