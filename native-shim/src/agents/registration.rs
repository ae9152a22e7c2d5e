//! How each agent's settings name a hook: what is written, and how it is recognised again.

use std::path::Path;

use bashguard_core::api::Agent;
use jsonc_parser::cst::CstInputValue;
use jsonc_parser::json;
use serde_json::Value;

use super::places::is_same_file;

/// Ends the command line where the agent would take a missing binary for no objection.
const OR_BLOCK: &str = " || exit 2";

/// The binary to register.
pub struct Hook<'a> {
    pub agent: Agent,
    pub program: &'a str,
    pub timeout_s: u64,
}

/// What one of our hooks says, in whichever format.
pub struct Registration {
    pub event: String,
    pub matcher: String,
    pub program: String,
}

/// One element of the list under `hooks.<event>`.
pub struct Entry {
    pub event: &'static str,
    pub value: CstInputValue,
}

impl Hook<'_> {
    pub fn entries(&self) -> Vec<Entry> {
        let Self { agent, program, timeout_s: timeout } = *self;
        let (line, matcher) = (self.command_line(), matcher(agent));
        let (line, matcher) = (line.as_str(), matcher.as_str());
        let group = |event, handler| vec![Entry { event, value: json!({ "matcher": matcher, "hooks": [handler] }) }];
        // What follows a tool learns of a person's yes in Claude Code, and passes a line to the model in Gemini CLI.
        let around = |before: CstInputValue, after: CstInputValue| {
            let before = agent.places().before_tool.iter().flat_map(|event| group(*event, before.clone()));
            let after = agent.places().after_tool.iter().flat_map(|event| group(*event, after.clone()));
            before.chain(after).collect::<Vec<_>>()
        };
        match agent {
            // With `args` no shell is started. Versions before 2.1.139 hand `command` to a shell all the same.
            Agent::Claude if cfg!(windows) || is_plain(program) => {
                let (args, same) = (arguments(agent).to_vec(), arguments(agent).to_vec());
                let before = json!({ "type": "command", "command": program, "args": args, "timeout": timeout, "onFailure": "block" });
                around(before, json!({ "type": "command", "command": program, "args": same, "timeout": timeout }))
            }
            Agent::Claude => around(
                json!({ "type": "command", "command": line, "timeout": timeout, "onFailure": "block" }),
                json!({ "type": "command", "command": line, "timeout": timeout }),
            ),
            Agent::Codex => group(
                "PreToolUse",
                json!({ "type": "command", "command": line, "timeout": timeout, "onFailure": "block" }),
            ),
            Agent::Gemini | Agent::Qwen => {
                let timeout = timeout.saturating_mul(1000);
                let handler = json!({ "type": "command", "name": "bashguard", "command": line, "timeout": timeout });
                around(handler.clone(), handler)
            }
            Agent::Cursor => {
                let plain =
                    |event| Entry { event, value: json!({ "command": line, "timeout": timeout, "failClosed": true }) };
                let value = json!({ "command": line, "matcher": matcher, "timeout": timeout, "failClosed": true });
                // `beforeReadFile` carries the file's content, and with a large one Cursor cannot start the hook.
                let events = ["beforeShellExecution", "beforeMCPExecution"];
                events.map(plain).into_iter().chain([Entry { event: "preToolUse", value }]).collect()
            }
            Agent::Copilot if cfg!(windows) => {
                vec![Entry {
                    event: "preToolUse",
                    value: json!({ "type": "command", "powershell": line, "timeoutSec": timeout }),
                }]
            }
            Agent::Copilot => {
                vec![Entry {
                    event: "preToolUse",
                    value: json!({ "type": "command", "bash": line, "timeoutSec": timeout }),
                }]
            }
            Agent::OpenCode | Agent::Kimi | Agent::Pi | Agent::VsCode => Vec::new(),
        }
    }

    pub fn command_line(&self) -> String {
        let program = match self.program {
            program if is_plain(program) => program.to_owned(),
            // Kimi Code hands the line to cmd.
            program if cfg!(windows) && self.agent == Agent::Kimi => format!("\"{program}\""),
            // Cursor writes the call operator itself.
            program if cfg!(windows) && self.agent == Agent::Cursor => format!("'{}'", program.replace('\'', "''")),
            program if cfg!(windows) => format!("& '{}'", program.replace('\'', "''")),
            program => format!("'{}'", program.replace('\'', r"'\''")),
        };
        let fails_open = self.agent == Agent::Kimi || (self.agent == Agent::Qwen && !cfg!(windows));
        format!("{program} {}{}", arguments(self.agent).join(" "), if fails_open { OR_BLOCK } else { "" })
    }
}

pub fn arguments(agent: Agent) -> [&'static str; 2] {
    if agent == Agent::Claude { ["check", "--claude-hook"] } else { ["hook", agent.id()] }
}

/// The tools that are judged, so that no other call pays for a process.
pub fn matcher(agent: Agent) -> String {
    let places = agent.places();
    let mcp = Some(places.mcp_prefix).filter(|prefix| !prefix.is_empty()).map(|prefix| format!("{prefix}.*"));
    // Cursor's shell has an event of its own, and some of its events stand for their tool.
    let tools = places.tools.iter().skip(usize::from(agent == Agent::Cursor));
    let names = tools.flat_map(|tools| tools.names).copied().filter(|name| !places.before_tool.contains(name));
    names.chain(mcp.as_deref()).collect::<Vec<_>>().join("|")
}

/// The event and the tool name under which the agent announces a shell command.
pub fn shell_call(agent: Agent) -> (&'static str, &'static str) {
    (agent.places().before_tool[0], agent.places().tools[0].names[0])
}

/// The same for some MCP tool.
pub fn mcp_call(agent: Agent) -> (&'static str, &'static str) {
    let event = if agent == Agent::Cursor { "beforeMCPExecution" } else { agent.places().before_tool[0] };
    (event, "mcp__server__tool")
}

/// Whether the file must say `"version": 1`.
pub fn is_versioned(agent: Agent) -> bool {
    matches!(agent, Agent::Cursor | Agent::Copilot)
}

/// The program that a handler runs, if that is bashguard: by its name, or by being `known`. Other guards take the
/// same arguments.
pub fn our_program(agent: Agent, handler: &Value, known: &Path) -> Option<String> {
    let command = ["exec", "command", "bash", "powershell"].iter().find_map(|key| handler[key].as_str())?;
    let command = command.strip_suffix(OR_BLOCK).unwrap_or(command);
    let quoted = command.strip_prefix("& '").or_else(|| command.strip_prefix('\'').filter(|_| cfg!(windows)));
    let words = match handler["args"].as_array().filter(|_| matches!(agent, Agent::Claude | Agent::Copilot)) {
        Some(args) => [command].into_iter().chain(args.iter().filter_map(Value::as_str)).map(String::from).collect(),
        None => match quoted.and_then(|rest| rest.rsplit_once("' ")) {
            Some((program, rest)) => [program.replace("''", "'")].into_iter().chain(shlex::split(rest)?).collect(),
            None => shlex::split(command)?,
        },
    };
    let (program, rest): (&String, &[String]) = words.split_first()?;
    let is_hook =
        rest == arguments(agent) || rest == ["hook", agent.id()] || (rest.is_empty() && agent == Agent::Claude);
    let name = program.rsplit(['/', '\\']).next()?.to_lowercase();
    // A script such as bashguard-notify.sh, run with no arguments, is the user's own.
    let is_named = matches!(&*name, "bashguard" | "bashguard.exe") || (name.contains("bashguard") && !rest.is_empty());
    (is_hook && (is_named || is_same_file(Path::new(program), known))).then(|| program.clone())
}

/// Whether every shell takes it for one word.
fn is_plain(word: &str) -> bool {
    word.chars().all(|c| c.is_ascii_alphanumeric() || "/_-.:+".contains(c))
}
