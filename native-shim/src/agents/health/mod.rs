//! Whether the guard is really live. A guard that is silently not running is the worst failure there is.

mod hook;
pub mod own;
mod plugin;
mod process;
mod switches;
mod trust;

use std::io;

use anstyle::{AnsiColor, Style};
use bashguard_core::api::Agent;
use serde::Serialize;
use serde_json::{Value, json};

use super::places::{Places, Site};
use super::registration;
use crate::Code;
use crate::terminal::{printable, say, say_json};

/// A command that no setting but the off switch lets through. It is only ever judged.
pub const HARMFUL: &str = "rm -rf /";

/// Keeps a sample out of the user's decision log.
const NO_LOG: (&str, &str) = ("BASHGUARD_LOG", if cfg!(windows) { "NUL" } else { "/dev/null" });

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Ok,
    Warning,
    Fault,
}

#[derive(Serialize)]
pub struct Diagnosis {
    pub level: Level,
    pub text: String,
    pub fix: Option<String>,
}

/// The findings about one thing.
#[derive(Serialize)]
pub struct Section {
    pub name: &'static str,
    pub findings: Vec<Diagnosis>,
}

impl Diagnosis {
    pub fn ok(text: impl Into<String>) -> Self {
        Self { level: Level::Ok, text: text.into(), fix: None }
    }

    pub fn warning(text: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { level: Level::Warning, text: text.into(), fix: Some(fix.into()) }
    }

    pub fn fault(text: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { level: Level::Fault, ..Self::warning(text, fix) }
    }
}

/// Looks for one agent's guard in each of `sites`. Where it is in none, only faults in reading them come back.
pub fn examine(places: &Places, sites: &[Site], timeout_s: u64) -> Result<Vec<Diagnosis>, Vec<Diagnosis>> {
    let (mut findings, mut holder) = (Vec::new(), None);
    for site in sites {
        let found = if site.agent.takes_plugin() {
            plugin::examine(places, site)
        } else {
            hook::examine(places, site, timeout_s)
        };
        match found {
            Ok(None) => {}
            Ok(Some(found)) => {
                findings.extend(found);
                holder.get_or_insert(site);
            }
            Err(error) => findings.push(Diagnosis::fault(error.to_string(), "correct the file")),
        }
    }
    let Some(holder) = holder else { return Err(findings) };
    // A project's settings can switch off the user's hook.
    let mut read = places.sites(holder.agent);
    if read.iter().all(|site| site.file != holder.file) {
        read[0] = holder.clone();
    }
    findings.extend(switches::examine(places, holder, &read));
    Ok(findings)
}

/// Prints the sections. The exit code is 1 where there is a fault.
pub fn report(sections: &[Section], as_json: bool) -> io::Result<Code> {
    let faults =
        sections.iter().flat_map(|section| &section.findings).filter(|found| found.level == Level::Fault).count();
    if as_json {
        say_json(&json!({ "ok": faults == 0, "sections": sections }))?;
        return Ok((faults > 0).into());
    }
    let bold = Style::new().bold();
    for Section { name, findings } in sections {
        say(format_args!("{bold}{name}{bold:#}"))?;
        for Diagnosis { level, text, fix } in findings {
            let (label, colour) = match level {
                Level::Ok => ("ok", AnsiColor::Green.on_default()),
                Level::Warning => ("warning", AnsiColor::Yellow.on_default()),
                Level::Fault => ("fault", AnsiColor::Red.on_default()),
            };
            say(format_args!("  {colour}{label:<8}{colour:#}{}", printable(text)))?;
            fix.iter().try_for_each(|fix| say(format_args!("          fix: {}", printable(fix))))?;
        }
    }
    say(match faults {
        0 => "\nNo faults.".into(),
        1 => "\n1 fault.".into(),
        _ => format!("\n{faults} faults."),
    })?;
    Ok((faults > 0).into())
}

/// The payload with which an agent announces a shell command.
pub fn sample_payload(agent: Agent, cwd: &str, command: &str) -> Value {
    let ((event, tool), input) = (registration::shell_call(agent), json!({ "command": command }));
    let mut payload = match agent {
        Agent::Cursor => json!({ "hook_event_name": event, "cwd": cwd, "command": command }),
        Agent::Copilot => json!({ "cwd": cwd, "toolName": tool, "toolArgs": input }),
        _ => json!({ "hook_event_name": event, "cwd": cwd, "tool_name": tool, "tool_input": input }),
    };
    // This keeps it out of the user's history.
    payload["bashguard_probe"] = true.into();
    payload
}

/// Whether a hook's output is a denial, in any agent's shape.
pub fn is_denial(printed: &str) -> bool {
    printed.contains(r#"":"deny""#)
}

pub fn reinstall(site: &Site) -> String {
    format!("run `bashguard install --{}{}`", site.agent.id(), if site.in_project { " --project" } else { "" })
}

fn fix_for_passing(site: &Site) -> String {
    format!("correct any fault in bashguard's own settings, or else {}", reinstall(site))
}
