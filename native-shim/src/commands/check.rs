use std::time::Instant;

use bashguard_core::api::{Agent, Approval, Check, CheckPath, Request, Scope};
use bashguard_core::guard::{Decision, Verdict};
use clap::ArgGroup;

use super::options::{Setting, lossy};
use super::{batch, hook};
use crate::engine::Engine;
use crate::terminal::{printable, say, say_json};
use crate::{Code, Result};

/// Judge a command or a file access
///
/// Exits 0 for allow, 1 for deny, 3 for ask, and 2 for a usage or configuration error.
#[derive(clap::Args)]
#[command(group(ArgGroup::new("subject").required(true)))]
pub struct Arguments {
    /// The command to judge. It is never run
    #[arg(long, group = "subject", value_name = "TEXT", allow_hyphen_values = true, value_parser = lossy())]
    command: Option<String>,
    /// A file that is about to be written
    #[arg(long, group = "subject", value_name = "FILE", value_parser = lossy())]
    path: Option<String>,
    /// The file is only read
    #[arg(long, conflicts_with_all = ["command", "batch", "claude_hook"])]
    read: bool,
    /// Read one {"command", "cwd"?, "root"?, "shell"?} object a line, and write one verdict a line
    #[arg(long, group = "subject")]
    batch: bool,
    /// Answer a Claude Code PreToolUse payload on the standard input
    #[arg(long, group = "subject", conflicts_with_all = ["cwd", "shell"])]
    claude_hook: bool,
    /// You will run it if it passes: keep a copy of what it would destroy, record a stop, and honour `allow`
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    setting: Setting,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<Code> {
    let Arguments { command, path, read, claude_hook, save, setting, json, .. } = arguments;
    let scope = Scope { online: true, save, ..setting.scope()? };
    let request: Request = match (command, path) {
        (Some(command), _) => Check { command, shell: setting.shell }.into(),
        (_, Some(path)) => CheckPath { path, read }.into(),
        _ if claude_hook => return hook::answer_in(&scope, Agent::Claude),
        _ => {
            return batch::run(&scope, setting.shell, |engine, scope, command, shell| {
                timed(engine, scope, Check { command, shell }.into())
            });
        }
    };
    let verdict = timed(&mut Engine::new()?, &scope, request)?;
    if json {
        say_json(&verdict)?;
    } else {
        say(format_args!(
            "{} ({}): {}",
            verdict.decision.as_str(),
            verdict.source.as_str(),
            printable(&verdict.reason)
        ))?;
        verdict.hint.iter().try_for_each(|hint| say(printable(hint)))?;
        verdict.approval.iter().try_for_each(|approval| say(describe_approval(approval)))?;
        if let Some(entry) = verdict.entry {
            let what = if verdict.decision == Decision::Allow { "copy" } else { "stop" };
            say(format_args!("This is {what} {entry} in `bashguard history`."))?;
        }
    }
    Ok(code(verdict.decision))
}

pub fn describe_approval(approval: &Approval) -> String {
    format!("{}: {}", if approval.approved { "approved" } else { "not approved" }, printable(&approval.reason))
}

fn code(decision: Decision) -> Code {
    match decision {
        Decision::Allow => 0,
        Decision::Deny => 1,
        Decision::Ask => 3,
    }
}

fn timed(engine: &mut Engine, scope: &Scope, request: Request) -> Result<Verdict> {
    let start = Instant::now();
    let verdict: Verdict = engine.ask(scope, request)?;
    Ok(Verdict { latency_ms: start.elapsed().as_millis().try_into()?, ..verdict })
}
