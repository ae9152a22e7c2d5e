use std::path::PathBuf;

use bashguard_core::api::{Agent, ShowStore, StoreStatus};
use serde_json::{Value, json};

use super::selection::Selection;
use crate::agents::change::Change;
use crate::agents::health::own;
use crate::agents::places::{Places, Site, title};
use crate::agents::setup::{self, Build};
use crate::engine::{self, Engine};
use crate::terminal::{printable, say, say_json, warn};
use crate::{Code, FAILED, Result, atomic};

#[derive(clap::Args)]
pub struct Arguments {
    /// A local build to use in place of this one: a binary, a built npm package or a checkout
    #[arg(long, value_name = "PATH")]
    from: Option<PathBuf>,
    /// Print the result as JSON, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    selection: Selection,
}

pub fn install(arguments: Arguments) -> Result<Code> {
    let (places, build) = (Places::find()?, Build::find(arguments.from.as_deref())?);
    let sites = arguments.selection.sites(&places)?;
    if sites.is_empty() {
        return Err("no agent was found: name one, as in `bashguard install --claude`".into());
    }
    let timeout_s = own::hook_timeout_s(&mut Engine::new()?)?;
    let plan = |site: &Site| setup::install(&places, site, &build, timeout_s);
    let code = carry_out(&sites, arguments.dry_run, plan, |site, changes, changed| {
        let file = changes.last().map_or(&site.file, |change| &change.path).display();
        let mut line = format!("{} in {file}", if changed { "installed" } else { "already installed" });
        line.push_str(match site.agent {
            Agent::Codex if changed => ". Codex skips it until you trust it: type /hooks there",
            Agent::Gemini if changed => ". Gemini CLI runs it only in folders that you trust",
            Agent::Copilot | Agent::Pi if site.in_project => ". It runs only once you trust this folder",
            _ => "",
        });
        line
    })?;
    if code == 0 && !arguments.dry_run {
        if arguments.selection.project && sites.iter().any(|site| !site.agent.takes_plugin()) {
            say("The hook names this machine's binary. Committed, it would block whoever lacks that path.")?;
        }
        say("Restart any agent that is running. `bashguard doctor` checks that the guard is live.")?;
    }
    Ok(code)
}

pub fn uninstall(arguments: Arguments) -> Result<Code> {
    let (places, build) = (Places::find()?, Build::find(arguments.from.as_deref())?);
    let sites = arguments.selection.sites(&places)?;
    if sites.is_empty() && !arguments.dry_run {
        say("No agent was found, so there is nothing to remove.")?;
    }
    let plan = |site: &Site| setup::uninstall(&places, site, &build);
    let code = carry_out(&sites, arguments.dry_run, plan, |site, changes, changed| {
        if site.agent.takes_plugin() {
            setup::tidy(site);
        }
        let file = changes.iter().rfind(|change| change.content.is_some()).map_or(&site.file, |change| &change.path);
        format!("{} {}", if changed { "removed from" } else { "not installed in" }, file.display())
    })?;
    if !arguments.dry_run
        && let Ok(StoreStatus { exists: true, directory, .. }) = Engine::new()?.ask(&engine::here(), ShowStore {})
    {
        let directory = printable(directory);
        say(format_args!("Your copies and history stay in {directory}. `bashguard history --clear` deletes them."))?;
    }
    Ok(code)
}

/// Makes or prints each site's changes. One agent's broken settings do not hold up the others.
fn carry_out(
    sites: &[Site],
    dry_run: bool,
    plan: impl Fn(&Site) -> Result<Vec<Change>>,
    finish: impl Fn(&Site, &[Change], bool) -> String,
) -> Result<Code> {
    let (mut code, mut planned) = (0, Vec::new());
    for site in sites {
        let done = plan(site).map_err(|error| format!("{error}. It was left untouched.").into()).and_then(|changes| {
            if dry_run {
                planned.extend(changes.iter().map(|change| describe(site, change)));
                return Ok(());
            }
            site.file.parent().into_iter().for_each(atomic::remove_abandoned);
            let needed: Vec<_> = changes.iter().filter(|change| change.is_needed()).collect();
            needed.iter().try_for_each(|change| change.apply())?;
            let outcome = finish(site, &changes, !needed.is_empty());
            Result::Ok(say(format_args!("{}: {}", title(site.agent), printable(outcome)))?)
        });
        if let Err(error) = done {
            warn(format_args!("{}: {error}", title(site.agent)));
            code = FAILED;
        }
    }
    if dry_run {
        say_json(&json!({ "files": planned }))?;
    }
    Ok(code)
}

fn describe(site: &Site, change: &Change) -> Value {
    let action = match &change.content {
        _ if !change.is_needed() => "none",
        None => "remove",
        Some(_) if change.path.exists() => "update",
        Some(_) => "create",
    };
    let (path, settings) = (change.path.to_string_lossy(), setup::settings_after(site, change));
    json!({ "agent": site.agent, "path": path, "action": action, "settings": settings })
}
