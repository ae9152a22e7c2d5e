//! From a payload to the call that it describes.

use std::borrow::Cow;

use super::payload::{self, Object};
use super::tools::{self, Tool};
use super::{Agent, mcp, patch, search};
use crate::base::host::Host;
use crate::base::mask::mask;
use crate::base::path;
use crate::base::text::encoding;
use crate::catalog::approval::SANDBOX_EXITS;
use crate::catalog::mcp::McpCall;
use crate::eval::FileAccess;
use crate::judge::guard::{Call, Caller, Context};
use crate::parse::syntax::Shell;

/// How much of a Codex transcript is read to find where its session began.
const TRANSCRIPT_HEAD: usize = 4096;

/// One tool call that an agent is about to make.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolCall {
    /// Who sent it. Cursor also runs the hooks in Claude Code's settings.
    pub agent: Agent,
    /// The agent's own id for the conversation.
    pub conversation: Option<String>,
    /// Its id for the person's last message, and for this one use of the tool.
    pub turn: Option<String>,
    pub id: Option<String>,
    pub moment: Moment,
    /// `doctor` made it up, so it leaves no trace.
    pub is_probe: bool,
    pub tool: String,
    pub work: Work,
    pub cwd: String,
    /// The agent's project directory, where it has one.
    pub project: Option<String>,
    /// The other folders that are open in the agent's window.
    pub open_folders: Vec<String>,
    pub transcript: Option<String>,
    /// The agent can put a question to its user.
    pub can_ask: bool,
    /// The agent would skip its prompt if told to, and the prompt is about nothing but the command.
    pub can_approve: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Before,
    /// The tool has run.
    After,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Work {
    Command(String, Shell),
    Files(Vec<FileAccess>),
    Mcp(McpCall),
}

impl ToolCall {
    /// `None` for a blank, malformed or foreign payload, and for a tool that is not judged. `cwd` stands in where
    /// the payload names no directory.
    pub fn read(host: &dyn Host, agent: Agent, payload: &[u8], cwd: &str) -> Option<Self> {
        let payload = encoding::to_text(payload);
        let payload = Object::parse(&payload)?;
        let agent = if agent == Agent::Claude && payload.has("cursor_version") { Agent::Cursor } else { agent };
        let moment = match payload.text(&["hook_event_name"]) {
            Some(event) if agent.is_after_tool(&event) => Moment::After,
            Some(event) if !agent.is_before_tool(&event) => return None,
            _ => Moment::Before,
        };
        // Cursor's shell and read events name no tool, and hold the arguments themselves.
        let name = payload.text(&["tool_name", "toolName", "hook_event_name"])?;
        // Cursor gives an MCP tool's name bare, so it may be that of one of its own.
        let is_mcp = payload.text(&["hook_event_name"]).is_some_and(|event| event == mcp::CURSOR_EVENT);
        let tool = agent.tool(&name).filter(|_| !is_mcp);
        let given = payload.input.as_deref().unwrap_or(&payload);
        let decoded = given.string.as_deref().and_then(Object::parse);
        let input = decoded.as_ref().unwrap_or(given);

        let roots = payload.texts("workspace_roots");
        let session = payload.text(&["cwd"]).or_else(|| roots.first().cloned());
        let session = directory(host, &path::from_host(cwd), session.as_deref());
        let work = match tool {
            Some(tool) => work(agent, tool, input, native_shell(host, agent, &session))?,
            None => Work::Mcp(mcp::call(agent, &name, &payload, input)?),
        };
        let mut call = Self {
            agent,
            conversation: payload.text(&["session_id", "sessionId", "conversation_id"]).map(Cow::into_owned),
            work: match work {
                Work::Command(command, Shell::Bash) if runs_zsh(host, agent) => Work::Command(command, Shell::Zsh),
                work => work,
            },
            turn: payload.text(&["prompt_id"]).map(Cow::into_owned),
            id: payload.text(&["tool_use_id"]).map(Cow::into_owned),
            moment,
            is_probe: payload.is_true("bashguard_probe"),
            cwd: session.clone(),
            project: match agent {
                Agent::Claude => host.var("CLAUDE_PROJECT_DIR"),
                Agent::Gemini => host.var("GEMINI_PROJECT_DIR"),
                Agent::Codex => codex_start(host, &payload).map(|start| project_around(host, &start)),
                Agent::Cursor => roots.iter().map(|root| directory(host, &session, Some(root))).min_by_key(|root| {
                    // The root that holds the directory, else the first.
                    !path::is_within(&session, root)
                }),
                Agent::Copilot | Agent::OpenCode => None,
            }
            .filter(|project| !project.is_empty()),
            open_folders: roots.iter().map(|root| directory(host, &session, Some(root))).collect(),
            transcript: payload.text(&["transcript_path"]).map(|file| path::from_host(&file)),
            can_ask: match agent {
                Agent::Claude | Agent::Copilot => true,
                Agent::Cursor => name == "beforeShellExecution" || is_mcp,
                // OpenCode V2 has a prompt, but under `--auto` it answers that itself, and a plugin cannot tell.
                Agent::Codex | Agent::Gemini | Agent::OpenCode => false,
            },
            can_approve: matches!(agent, Agent::Claude | Agent::Cursor | Agent::Copilot)
                && matches!(tool, None | Some(Tool::Run(_) | Tool::RunNative))
                && !SANDBOX_EXITS.iter().any(|field| input.is_set(field)),
            tool: name.into_owned(),
        };
        match (&call.work, agent) {
            (Work::Files(_) | Work::Mcp(_), _) | (_, Agent::Claude) => {}
            (Work::Command(command, _), Agent::Codex) => {
                if let Some((directory, patch)) = patch::in_command(command) {
                    let (directory, accesses) = (directory.map(str::to_owned), patch::accesses(patch));
                    call.work = Work::Files(accesses);
                    call.enter(host, directory.as_deref());
                }
            }
            (Work::Command(..), _) => call.enter(host, input.text(tools::WORKDIR).as_deref()),
        }
        Some(call)
    }

    /// The host's context, moved to where this call is made.
    pub fn context<'a>(&'a self, host: &Context<'a>) -> Context<'a> {
        let caller = if self.agent == Agent::OpenCode { Caller::OpenCodePlugin } else { Caller::Hook };
        Context {
            caller,
            tool: Some(&self.tool),
            cwd: &self.cwd,
            project: host.project.or(self.project.as_deref()),
            ..*host
        }
    }

    /// Moves to a directory that the model chose, which must not move the project too.
    fn enter(&mut self, host: &dyn Host, chosen: Option<&str>) {
        if chosen.is_some() {
            self.project.get_or_insert_with(|| project_around(host, &self.cwd));
            self.cwd = directory(host, &self.cwd, chosen);
        }
    }
}

fn work(agent: Agent, tool: Tool, input: &Object<'_>, native: Shell) -> Option<Work> {
    let text = |keys| input.text(keys).map(Cow::into_owned);
    let directory = || text(tools::DIRECTORY).unwrap_or_else(|| ".".into());
    Some(Work::Files(match tool {
        Tool::Run(shell) => return Some(Work::Command(text(tools::COMMAND)?, shell)),
        Tool::RunNative => return Some(Work::Command(text(tools::COMMAND)?, native)),
        Tool::Read => vec![FileAccess::Read(text(tools::FILE)?)],
        Tool::ReadMany => input.texts("include").iter().map(|glob| read_matching(glob)).collect(),
        Tool::Write => vec![FileAccess::Write(text(tools::FILE)?)],
        Tool::Edit => vec![FileAccess::Edit(text(tools::FILE)?)],
        Tool::Rewrite => vec![FileAccess::Patch(text(tools::FILE)?)],
        Tool::Delete => vec![FileAccess::Delete(text(tools::FILE)?)],
        Tool::Patch => patch::accesses(input.text(tools::PATCH).as_deref().or(input.string.as_deref())?),
        Tool::Search => search::accesses(agent, input),
        Tool::List => vec![FileAccess::List(directory())],
    }))
}

fn read_matching(glob: &str) -> FileAccess {
    if glob.contains(['*', '?', '[', '{']) {
        FileAccess::Search { path: ".".into(), glob: Some(glob.into()), pattern: None }
    } else {
        FileAccess::Read(glob.into())
    }
}

/// Most agents run their commands in the user's own shell, whatever their tool is called.
fn runs_zsh(host: &dyn Host, agent: Agent) -> bool {
    let chosen = agent.places().shell_variables.iter().find_map(|name| host.var(name).filter(|it| !it.is_empty()));
    chosen.is_some_and(|shell| path::name(&shell).starts_with("zsh"))
}

fn native_shell(host: &dyn Host, agent: Agent, cwd: &str) -> Shell {
    let is_chosen = || agent == Agent::OpenCode && host.var("SHELL").is_some_and(|shell| shell.contains("bash"));
    if path::is_windows(cwd) && !is_chosen() { Shell::PowerShell } else { Shell::Bash }
}

/// A directory as an agent spells it, seen from `base`.
fn directory(host: &dyn Host, base: &str, given: Option<&str>) -> String {
    let given = given.unwrap_or(".");
    // Cursor writes a Windows root as `/c:/work`.
    let given = given.strip_prefix('/').filter(|rest| path::looks_windows(rest)).unwrap_or(given);
    let given =
        if path::looks_windows(given) || path::is_windows(base) { path::from_windows(given) } else { given.into() };
    let below_home = given.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/'));
    match below_home.and_then(|below| Some(host.var("HOME").or_else(|| host.var("USERPROFILE"))? + below)) {
        Some(expanded) => path::from_host(&expanded),
        None => path::join(
            base,
            &path::from_drive_relative(&given, base).filter(|_| path::is_windows(base)).unwrap_or(given),
        ),
    }
}

/// The git top level, or else the directory itself.
pub fn project_around(host: &dyn Host, directory: &str) -> String {
    path::ancestors(directory).find(|at| host.stat(&path::join(at, ".git")).is_ok()).unwrap_or(directory).into()
}

/// Where a Codex session began. Its payload's `cwd` is the model's choice, so only the transcript knows.
fn codex_start(host: &dyn Host, payload: &Object<'_>) -> Option<String> {
    let head = host.read(&path::from_host(&payload.text(&["transcript_path"])?), 0, TRANSCRIPT_HEAD).ok()?;
    let head = String::from_utf8_lossy(&head);
    payload::leading_text(head.split_once("\"cwd\":")?.1).map(|start| path::from_host(&start))
}

impl Work {
    pub(super) fn as_call(&self) -> Call<'_> {
        match self {
            Self::Command(text, shell) => Call::Command(text, *shell),
            Self::Files(accesses) => Call::Files(accesses),
            Self::Mcp(call) => Call::Mcp(call),
        }
    }

    /// The command, or what is done to which files, with secrets masked.
    pub(super) fn shown(&self) -> String {
        mask(&self.as_call().written())
    }
}
