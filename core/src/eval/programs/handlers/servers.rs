//! An agent's listing of its MCP servers, which shows their arguments, and in full their variables and headers.

use serde_json::Value;

use crate::base::credential::looks_generated;
use crate::base::path;
use crate::base::text::line::Line;
use crate::catalog::agents::AGENTS;
use crate::eval::process::Process;
use crate::eval::programs::call::ProgramCall;
use crate::world::machine::Machine;
use crate::world::{documents, secrets};

pub fn list(process: &mut Process<'_>, call: &mut ProgramCall<'_>) -> Option<String> {
    let (machine, invocation) = (process.machine, &call.invocation);
    let agent = AGENTS.iter().find(|agent| invocation.prefix.first().is_some_and(|typed| typed == agent.program))?;
    let wanted = invocation.operands().next().map(|name| name.value.as_str());
    // Codex masks the variables, unless it is asked for JSON.
    let is_in_full = invocation.has("--json") || wanted.is_some() && agent.id != "codex";
    let of_user = agent.server_files.iter().filter_map(|file| machine.agent_file(agent, file));
    let of_project = agent.project_server_files.iter().map(|file| path::join(machine.root(), file));
    let is_local = process.place.is_local();
    of_user.chain(of_project).filter(|_| is_local).find_map(|file| {
        process.pay(machine.host.stat(&file).map_or(0, |found| (found.size / 32) as usize));
        let document = documents::read(machine.host, &file)?;
        let here = document.get("projects").and_then(|projects| projects.get(&machine.location.root));
        let tables = [Some(&document), here].into_iter().flatten();
        let servers =
            tables.flat_map(|table| ["mcpServers", "mcp_servers", "mcp"].map(|key| table.get(key)?.as_object()));
        let listed = servers.flatten().flatten().filter(|(name, _)| wanted.is_none_or(|wanted| wanted == *name));
        process
            .printed_from(&file, listed.flat_map(|(name, server)| lines(machine, name, server, is_in_full)).collect())
    })
}

fn lines(machine: &Machine<'_>, name: &str, server: &Value, is_in_full: bool) -> Vec<Line> {
    let words = ["command", "args", "url", "httpUrl"].into_iter().flat_map(|key| documents::strings(server.get(key)));
    let words: Vec<&str> = words.collect();
    let mut text = format!("{name}: {}", words.join(" "));
    // Some services put the key in the address itself.
    if words.iter().any(|word| word.contains("://") && looks_generated(word)) {
        return vec![Line::new(&text, Some(name.len() + 2..text.len()))];
    }
    let tables = ["env", "environment", "headers", "http_headers"].map(|key| server.get(key)?.as_object());
    for (key, value) in tables.into_iter().flatten().flatten().filter(|_| is_in_full) {
        text += &format!("\n{key}={}", value.as_str().unwrap_or_default());
    }
    secrets::document_lines(machine, &text)
}
