//! How each agent's settings name a hook: what is written, and how it is recognised again.

use std::path::Path;

use bashguard_core::api::Agent;
use jsonc_parser::cst::CstInputValue;
use jsonc_parser::json;
use serde_json::Value;

use super::places::is_same_file;

/// The binary to register.
pub struct Hook<'a> {
    pub agent: Agent,
    pub program: &'a str,
    pub timeout_s: u64,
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
        let line = line.as_str();
        let group = |event, handler| vec![Entry { event, value: json!({ "matcher": matcher, "hooks": [handler] }) }];
        // What follows a tool learns of a person's yes in Claude Code, and passes a line to the model in Gemini CLI.
        let around = |events: &[&'static str], before: CstInputValue, after: CstInputValue| {
            let handlers = [before].into_iter().chain(std::iter::repeat(after));
            events.iter().zip(handlers).flat_map(|(event, handler)| group(event, handler)).collect()
        };
        let claude_events = ["PreToolUse", "PostToolUse", "PostToolUseFailure"];
        match agent {
            // With `args` no shell is started. Versions before 2.1.139 hand `command` to a shell all the same.
            Agent::Claude if cfg!(windows) || is_plain(program) => {
                let (args, same) = (arguments(agent).to_vec(), arguments(agent).to_vec());
                let before = json!({ "type": "command", "command": program, "args": args, "timeout": timeout, "onFailure": "block" });
                around(
                    &claude_events,
                    before,
                    json!({ "type": "command", "command": program, "args": same, "timeout": timeout }),
                )
            }
            Agent::Claude => around(
                &claude_events,
                json!({ "type": "command", "command": line, "timeout": timeout, "onFailure": "block" }),
                json!({ "type": "command", "command": line, "timeout": timeout }),
            ),
            Agent::Codex => group(
                "PreToolUse",
                json!({ "type": "command", "command": line, "timeout": timeout, "onFailure": "block" }),
            ),
            Agent::Gemini => {
                let timeout = timeout.saturating_mul(1000);
                let handler = json!({ "type": "command", "name": "bashguard", "command": line, "timeout": timeout });
                around(&["BeforeTool", "AfterTool"], handler.clone(), handler)
            }
            Agent::Cursor => {
                let plain =
                    |event| Entry { event, value: json!({ "command": line, "timeout": timeout, "failClosed": true }) };
                let value = json!({ "command": line, "matcher": matcher, "timeout": timeout, "failClosed": true });
                let events = ["beforeShellExecution", "beforeReadFile", "beforeMCPExecution"];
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
            Agent::OpenCode => Vec::new(),
        }
    }

    fn command_line(&self) -> String {
        let program = match self.program {
            program if is_plain(program) => program.to_owned(),
            program if cfg!(windows) => format!("& '{}'", program.replace('\'', "''")),
            program => format!("'{}'", program.replace('\'', r"'\''")),
        };
        format!("{program} {}", arguments(self.agent).join(" "))
    }
}

pub fn arguments(agent: Agent) -> [&'static str; 2] {
    if agent == Agent::Claude { ["check", "--claude-hook"] } else { ["hook", agent.id()] }
}

/// The tools that are judged, so that no other call pays for a process.
fn matcher(agent: Agent) -> &'static str {
    match agent {
        Agent::Claude => "Bash|PowerShell|Monitor|Read|Write|Edit|MultiEdit|NotebookEdit|Grep|Glob|mcp__.*",
        Agent::Codex => "Bash|apply_patch|view_image|mcp__.*",
        Agent::Gemini => {
            "run_shell_command|read_file|read_many_files|write_file|replace|grep_search|search_file_content|glob|list_directory|mcp_.*"
        }
        Agent::Cursor => "Write|Edit|StrReplace|Delete|ApplyPatch|Grep",
        Agent::Copilot | Agent::OpenCode => "",
    }
}

/// The event and the tool name under which the agent announces a shell command.
pub fn shell_call(agent: Agent) -> (&'static str, &'static str) {
    match agent {
        Agent::Claude | Agent::Codex => ("PreToolUse", "Bash"),
        Agent::Gemini => ("BeforeTool", "run_shell_command"),
        Agent::Cursor => ("beforeShellExecution", "Shell"),
        Agent::Copilot | Agent::OpenCode => ("preToolUse", "bash"),
    }
}

/// The same for some MCP tool.
pub fn mcp_call(agent: Agent) -> (&'static str, &'static str) {
    match agent {
        Agent::Claude | Agent::Codex => ("PreToolUse", "mcp__server__tool"),
        Agent::Gemini => ("BeforeTool", "mcp_server_tool"),
        Agent::Cursor => ("beforeMCPExecution", "tool"),
        Agent::Copilot | Agent::OpenCode => ("preToolUse", "server-tool"),
    }
}

/// Whether the file must say `"version": 1`.
pub fn is_versioned(agent: Agent) -> bool {
    matches!(agent, Agent::Cursor | Agent::Copilot)
}

/// The program that a handler runs, if that is bashguard: by its name, or by being `known`. Other guards take the
/// same arguments.
pub fn our_program(agent: Agent, handler: &Value, known: &Path) -> Option<String> {
    let command = ["exec", "command", "bash", "powershell"].iter().find_map(|key| handler[key].as_str())?;
    let words = match handler["args"].as_array().filter(|_| matches!(agent, Agent::Claude | Agent::Copilot)) {
        Some(args) => [command].into_iter().chain(args.iter().filter_map(Value::as_str)).map(String::from).collect(),
        None => match command.strip_prefix("& '").and_then(|rest| rest.rsplit_once("' ")) {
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
