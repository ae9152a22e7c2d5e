//! Each agent's tools, by the name that its payload gives.

use super::Agent;
use crate::parse::syntax::Shell;

/// What a tool does with its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Run(Shell),
    /// Runs a command in the platform's shell: PowerShell on Windows.
    RunNative,
    Read,
    /// Reads each file that a list of globs selects.
    ReadMany,
    Write,
    Edit,
    /// Replaces a part of a file that the call does not show, such as a notebook's cell.
    Rewrite,
    Delete,
    Patch,
    Search,
    List,
}

// What the agents call the arguments. No tool uses one of these names for something else.
pub const COMMAND: &[&str] = &["command"];
pub const WORKDIR: &[&str] = &["workdir", "dir_path", "working_directory"];
pub const FILE: &[&str] = &["file_path", "filePath", "notebook_path", "path"];
pub const DIRECTORY: &[&str] = &["path", "dir_path", "file_path"];
pub const GLOB: &[&str] = &["glob", "include", "include_pattern"];
pub const PATCH: &[&str] = &["command", "patchText", "patch", "input"];

impl Agent {
    /// `None` is a tool that is not judged.
    pub(super) fn tool(self, name: &str) -> Option<Tool> {
        use Agent::{Claude, Codex, Copilot, Cursor, Gemini, OpenCode};
        Some(match (self, name) {
            (Claude, "Bash" | "Monitor") | (Copilot, "bash") => Tool::Run(Shell::Bash),
            (Claude, "PowerShell") | (Copilot, "powershell") => Tool::Run(Shell::PowerShell),
            (Codex, "Bash") | (Gemini, "run_shell_command") | (OpenCode, "bash" | "shell") => Tool::RunNative,
            (Cursor, "Shell" | "beforeShellExecution") => Tool::RunNative,

            (Claude, "Read") | (Codex, "view_image") | (Gemini, "read_file") | (OpenCode, "read") => Tool::Read,
            (Cursor, "Read" | "beforeReadFile") | (Copilot, "view") => Tool::Read,
            (Gemini, "read_many_files") => Tool::ReadMany,

            (Claude | Cursor, "Write") | (Gemini, "write_file") | (OpenCode, "write") => Tool::Write,
            (Copilot, "create") => Tool::Write,
            (Claude, "Edit" | "MultiEdit") | (Gemini, "replace") => Tool::Edit,
            (OpenCode, "edit" | "multiedit") | (Cursor, "Edit" | "StrReplace") | (Copilot, "edit") => Tool::Edit,
            (Claude, "NotebookEdit") => Tool::Rewrite,
            (Cursor, "Delete") => Tool::Delete,
            (Codex | OpenCode | Copilot, "apply_patch") | (OpenCode, "patch") | (Cursor, "ApplyPatch") => Tool::Patch,

            (Claude | Cursor, "Grep") | (OpenCode | Copilot, "grep") | (Copilot, "rg") => Tool::Search,
            (Gemini, "grep_search" | "search_file_content") => Tool::Search,
            (Claude, "Glob") | (Gemini | OpenCode | Copilot, "glob") | (Gemini, "list_directory") => Tool::List,
            _ => return None,
        })
    }

    /// The events that follow a tool, where there is anything to do then.
    pub(super) fn is_after_tool(self, event: &str) -> bool {
        matches!((self, event), (Self::Claude, "PostToolUse" | "PostToolUseFailure") | (Self::Gemini, "AfterTool"))
    }

    /// Whether a payload of this event comes before the tool runs.
    pub(super) fn is_before_tool(self, event: &str) -> bool {
        match self {
            Self::Claude | Self::Codex => event == "PreToolUse",
            Self::Gemini => event == "BeforeTool",
            Self::Cursor => {
                matches!(event, "preToolUse" | "beforeShellExecution" | "beforeReadFile" | "beforeMCPExecution")
            }
            Self::Copilot | Self::OpenCode => event == "preToolUse",
        }
    }
}
