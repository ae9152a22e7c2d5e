//! From a payload to the call that it describes.

use std::borrow::Cow;

use super::payload::{self, Object};
use super::work::Work;
use super::{Agent, borrowed, mcp, patch, tools};
use crate::base::host::Host;
use crate::base::path;
use crate::base::text::encoding;
use crate::catalog::agents::Tool;
use crate::catalog::approval::SANDBOX_EXITS;
use crate::judge::guard::{Caller, Context};
use crate::parse::syntax::Shell;

/// How much of a Codex transcript is read to find where its session began.
const TRANSCRIPT_HEAD: usize = 4096;

/// One tool call that an agent is about to make.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolCall {
    /// Who sent it. Some agents also run the hooks of another.
    pub agent: Agent,
    /// The agent's own id for the conversation.
    pub conversation: Option<String>,
    /// Its id for the person's last message, and for this one use of the tool.
    pub turn: Option<String>,
    pub id: Option<String>,
    pub event: &'static str,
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

impl ToolCall {
    /// `None` for a blank, malformed or foreign payload, and for a tool that is not judged. `cwd` stands in where
    /// the payload names no directory.
    pub fn read(host: &dyn Host, agent: Agent, payload: &[u8], cwd: &str) -> Option<Self> {
        let payload = encoding::to_text(payload);
        let payload = Object::parse(&payload)?;
        let (registered, agent) = (agent, borrowed::sender(agent, &payload));
        let (places, named) = (agent.places(), payload.text(&["hook_event_name"]));
        let mut events = places.before_tool.iter().chain(places.after_tool).copied();
        let event = events.find(|event| named.as_deref().is_none_or(|named| named == *event))?;
        let moment = if places.after_tool.contains(&event) { Moment::After } else { Moment::Before };
        // Cursor's shell and read events name no tool, and hold the arguments themselves.
        let name = payload.text(&["tool_name", "toolName", "hook_event_name"])?;
        // Cursor gives an MCP tool's name bare, so it may be that of one of its own.
        let tool = places.tool(&name).filter(|_| event != mcp::CURSOR_EVENT);
        let given = payload.input.as_deref().unwrap_or(&payload);
        let decoded = given.string.as_deref().and_then(Object::parse);
        let input = decoded.as_ref().unwrap_or(given);

        let roots = payload.texts("workspace_roots");
        let session = payload.text(&["cwd"]).or_else(|| roots.first().cloned());
        let session = directory(host, &path::from_host(cwd), session.as_deref());
        let project = || project_around(host, &session);
        // VS Code may or may not have loaded the other hook.
        if registered == Agent::Claude
            && agent != Agent::VsCode
            && borrowed::is_left_to_own_hook(host, &payload, &project)
        {
            return None;
        }
        let work = match tool {
            Some(Tool::LeaveWorktree) => tools::leave_worktree(input, &project())?,
            Some(tool) => tools::work(agent, tool, input, native_shell(host, agent, &session))?,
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
            event,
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
                _ => None,
            }
            .filter(|project| !project.is_empty()),
            open_folders: roots.iter().map(|root| directory(host, &session, Some(root))).collect(),
            transcript: payload.text(&["transcript_path"]).map(|file| path::from_host(&file)),
            can_ask: places.asks_at.contains(&event),
            can_approve: places.can_approve
                && places.asks_at.contains(&event)
                && matches!(tool, None | Some(Tool::Bash | Tool::PowerShell | Tool::NativeShell))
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
