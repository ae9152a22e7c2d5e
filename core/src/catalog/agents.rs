//! Where each agent keeps its files, and what it calls its events and tools.

use crate::base::host::Host;
use crate::base::path;

knowledge!("agents");

/// One description of an agent, for both the installer and the guard. A `*` in a path stands for part of one name.
#[derive(Debug)]
pub struct AgentPlaces {
    /// As the command line spells it.
    pub id: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// What starts it.
    pub program: &'static str,
    /// The variables that choose the shell for its commands, the first that is set. With none, it always runs bash.
    pub shell_variables: &'static [&'static str],
    /// Its directory under the home directory.
    pub user_directory: &'static str,
    /// Its directory in a project. Empty where it takes no hook from one.
    pub project_directory: &'static str,
    /// The file, in either directory, that tells it about the guard.
    pub hook_file: &'static str,
    /// Further files in the project's directory that may do so.
    pub local_hook_files: &'static [&'static str],
    /// Where it keeps conversations, under the home directory. Empty where bashguard does not read them.
    pub conversations: &'static str,
    /// Variables, each with the directory under the home directory that it moves. `.` is the home directory itself.
    pub moved_by: &'static [(&'static str, &'static str)],
    /// The files, under the home directory and in a project, that may give it more directories to work in.
    pub user_settings: &'static [&'static str],
    pub project_settings: &'static [&'static str],
    /// The keys, joined by dots, that lead to those directories in such a file, and in a record of its transcript.
    pub given_key: &'static str,
    pub transcript_key: &'static str,
    /// Where it lists MCP servers, under the home directory and in a project.
    pub server_files: &'static [&'static str],
    pub project_server_files: &'static [&'static str],
    /// Where it reads hooks, plugins and permissions, in a project or in the home directory.
    pub settings: &'static [&'static str],
    /// Where it reads an administrator's settings.
    pub managed_settings: &'static [&'static str],
    /// Where it keeps plans and memory, under the home directory.
    pub notes: &'static [&'static str],
    /// Where it keeps its login, under the home directory.
    pub credentials: &'static [&'static str],
    /// The file of the npm package that it loads, where it takes a plugin and no hook.
    pub plugin: &'static str,
    /// The events that come before a tool runs, first that of a shell command.
    pub before_tool: &'static [&'static str],
    /// The events that follow a tool, where there is anything to do then.
    pub after_tool: &'static [&'static str],
    /// The events at which it can put a question to its user.
    pub asks_at: &'static [&'static str],
    /// It skips its own prompt if told to.
    pub can_approve: bool,
    /// It can type into a running program, and shows that text to no hook.
    pub hides_typing: bool,
    /// How the names of its MCP tools begin, where they have a mark.
    pub mcp_prefix: &'static str,
    /// The tools that are judged, first its shell.
    pub tools: &'static [Tools],
}

/// An agent's tools of one kind, by the names that its payloads give.
#[derive(Debug)]
pub struct Tools {
    pub kind: Tool,
    pub names: &'static [&'static str],
}

impl Tools {
    const EMPTY: Self = Self { kind: Tool::List, names: &[] };
}

/// What a tool does with its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Bash,
    PowerShell,
    /// Runs a command in the platform's shell: PowerShell on Windows.
    NativeShell,
    Read,
    /// Reads each file that a list of globs selects.
    ReadMany,
    Write,
    Edit,
    /// Views, creates or edits, as its `command` says.
    Editor,
    /// Replaces a part of a file that the call does not show, such as a notebook's cell.
    Rewrite,
    Delete,
    Patch,
    Search,
    List,
    /// Leaves the worktree that the agent is in, and may remove it with its branch.
    LeaveWorktree,
}

impl AgentPlaces {
    const EMPTY: Self = Self {
        id: "",
        title: "",
        program: "",
        shell_variables: &[],
        user_directory: "",
        project_directory: "",
        hook_file: "",
        local_hook_files: &[],
        conversations: "",
        moved_by: &[],
        user_settings: &[],
        project_settings: &[],
        given_key: "",
        transcript_key: "",
        server_files: &[],
        project_server_files: &[],
        settings: &[],
        managed_settings: &[],
        notes: &[],
        credentials: &[],
        plugin: "",
        before_tool: &[],
        after_tool: &[],
        asks_at: &[],
        can_approve: false,
        hides_typing: false,
        mcp_prefix: "",
        tools: &[],
    };

    /// `None` is a tool that is not judged.
    pub(crate) fn tool(&self, name: &str) -> Option<Tool> {
        self.tools.iter().find(|tools| tools.names.contains(&name)).map(|tools| tools.kind)
    }

    pub(crate) fn of(id: &str) -> &'static Self {
        AGENTS.iter().find(|agent| agent.id == id).unwrap_or(&Self::EMPTY)
    }

    /// Where a path under the home directory really is.
    pub(crate) fn locate(&self, host: &dyn Host, home: &str, in_home: &str) -> String {
        let moved = |(variable, rest)| Some((host.var(variable).filter(|value| !value.is_empty())?, rest));
        let (directory, rest) = self.movers(in_home).find_map(moved).unwrap_or_else(|| (home.into(), in_home));
        path::join(&path::from_host(&directory), rest)
    }

    /// The variables that move a path under the home directory, each with where that path then lies under its value.
    pub fn movers<'p>(&self, in_home: &'p str) -> impl Iterator<Item = (&'static str, &'p str)> {
        self.moved_by.iter().filter_map(move |&(variable, directory)| {
            Some((variable, if directory == "." { in_home } else { path::relative_to(in_home, directory)? }))
        })
    }
}

/// Every agent's paths of one kind.
pub fn all(kind: fn(&AgentPlaces) -> &'static [&'static str]) -> impl Iterator<Item = &'static str> {
    AGENTS.iter().flat_map(kind).copied()
}
