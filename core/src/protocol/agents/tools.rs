//! From a tool's arguments to the work that it would do.

use std::borrow::Cow;

use super::payload::Object;
use super::work::Work;
use super::{Agent, patch, search};
use crate::base::path;
use crate::catalog::agents::Tool;
use crate::eval::FileAccess;
use crate::parse::syntax::Shell;

// What the agents call the arguments. No tool uses one of these names for something else.
const COMMAND: &[&str] = &["command"];
pub const WORKDIR: &[&str] = &["workdir", "dir_path", "working_directory", "directory", "cwd"];
const FILE: &[&str] = &["file_path", "filePath", "notebook_path", "path"];
const PATCH: &[&str] = &["command", "patchText", "patch", "input"];

pub fn work(agent: Agent, tool: Tool, input: &Object<'_>, native: Shell) -> Option<Work> {
    let text = |keys| input.text(keys).map(Cow::into_owned);
    Some(Work::Files(match tool {
        Tool::Bash => return Some(Work::Command(text(COMMAND)?, Shell::Bash)),
        Tool::PowerShell => return Some(Work::Command(text(COMMAND)?, Shell::PowerShell)),
        Tool::NativeShell => return Some(Work::Command(text(COMMAND)?, native)),
        Tool::Read => vec![FileAccess::Read(text(FILE)?)],
        Tool::ReadMany => input.texts("include").iter().map(|glob| read_matching(glob)).collect(),
        Tool::Write => vec![FileAccess::Write(text(FILE)?)],
        Tool::Edit if let Some(file) = text(FILE) => vec![FileAccess::Edit(file)],
        Tool::Edit if input.has("replacements") => {
            let files = input.objects("replacements").into_iter().filter_map(|replacement| replacement.text(FILE));
            files.map(|file| FileAccess::Edit(file.into_owned())).collect()
        }
        // To a hook in Claude Code's settings, Copilot CLI calls a patch an edit.
        Tool::Edit | Tool::Patch => patch::accesses(input.text(PATCH).as_deref().or(input.string.as_deref())?),
        Tool::Editor => vec![match text(COMMAND)?.as_str() {
            "view" => FileAccess::Read(text(FILE)?),
            "create" => FileAccess::Write(text(FILE)?),
            _ => FileAccess::Edit(text(FILE)?),
        }],
        Tool::Rewrite => vec![FileAccess::Patch(text(FILE)?)],
        Tool::Delete => vec![FileAccess::Delete(text(FILE)?)],
        Tool::Search => search::accesses(agent, input),
        Tool::List => search::paths(input).into_iter().map(FileAccess::List).collect(),
        Tool::LeaveWorktree => return None,
    }))
}

/// What Claude Code's `ExitWorktree` does, as commands. Without `discard_changes` it refuses to lose anything.
pub fn leave_worktree(input: &Object<'_>, worktree: &str) -> Option<Work> {
    let discards = input.text(&["action"])? == "remove" && input.is_true("discard_changes");
    let quoted = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
    let branch = quoted(&format!("worktree-{}", path::name(worktree)));
    let command = format!("git branch -D {branch}; git worktree remove --force {}", quoted(worktree));
    discards.then_some(Work::Command(command, Shell::Bash))
}

fn read_matching(glob: &str) -> FileAccess {
    if glob.contains(['*', '?', '[', '{']) {
        FileAccess::Search { path: ".".into(), glob: Some(glob.into()), pattern: None }
    } else {
        FileAccess::Read(glob.into())
    }
}
