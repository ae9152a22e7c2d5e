use std::io;

use bashguard_core::api::{Allow, AllowReport, Allowed, ListedYes, Revoke};

use super::entries;
use crate::engine::{self, Engine};
use crate::terminal::{BOLD, can_ask, confirm, printable, say, say_json};
use crate::{Code, Result};

/// Let this project's latest stop through
///
/// The call that was stopped may run once. Where the stop was about a place, such as another repository, that place is
/// open for the rest of the agent's conversation. Both end after a day. On a terminal it asks first.
#[derive(clap::Args)]
pub struct Arguments {
    /// An earlier stop, by its number in `bashguard history`
    number: Option<u64>,
    /// Let only that call through, and open no place
    #[arg(long, group = "what")]
    once: bool,
    /// Add the narrowest rule that lets it through to your policy, for this project only
    #[arg(long, group = "what")]
    always: bool,
    /// Name the rule that stopped it, as a rule of the floor requires
    #[arg(long = "rule", value_name = "ID", conflicts_with_all = ["list", "revoke"])]
    rules: Vec<String>,
    /// List the yeses that stand in this project
    #[arg(long, group = "what", conflicts_with = "number")]
    list: bool,
    /// With --list, those of every project
    #[arg(long, requires = "list")]
    all: bool,
    /// Take back the yes to that stop or, with no number, all that stand in this project
    #[arg(long, group = "what")]
    revoke: bool,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { number, once, always, rules, list, all, revoke, json }: Arguments) -> Result<Code> {
    let (mut engine, here) = (Engine::new()?, engine::here());
    if list || revoke {
        let yeses: Vec<ListedYes> =
            if list { engine.ask(&here, Allowed { all })? } else { engine.ask(&here, Revoke { number })? };
        if json {
            say_json(&yeses)?
        } else {
            list_yeses(&yeses, if list { "Allowed" } else { "No longer allowed" })?
        }
        return Ok(0);
    }
    let mut request = Allow { number, once, always, rules, dry_run: false };
    let asks = can_ask() && !json;
    if asks {
        let plan: AllowReport = engine.ask(&here, Allow { dry_run: true, ..request.clone() })?;
        show_stop(&plan)?;
        show_grant(&plan, "This would allow", "This would add")?;
        if !confirm("Go ahead?")? {
            return Ok(1);
        }
        // The agent may have been stopped again while the person read.
        request.number = Some(plan.stop.number);
    }
    let report: AllowReport = engine.ask(&here, request)?;
    if json {
        say_json(&report)?;
        return Ok(0);
    }
    if !asks {
        show_stop(&report)?;
        show_grant(&report, "Allowed", "Added")?;
    }
    say(format_args!("{}The agent can now try again.", if asks { "Done. " } else { "" }))?;
    Ok(0)
}

fn show_stop(AllowReport { stop: entry, .. }: &AllowReport) -> io::Result<()> {
    let Some(stop) = &entry.stop else { return Ok(()) };
    let (number, rule, age) = (entry.number, printable(&stop.rule), entries::age(&entry.time));
    say(format_args!("{BOLD}Stop {number}{BOLD:#} ({rule}), {age}: {}", printable(&stop.reason)))
}

fn show_grant(report: &AllowReport, allows: &str, adds: &str) -> io::Result<()> {
    if let Some(yes) = &report.yes {
        say(format_args!("{allows}, until {}:", entries::moment(&yes.until)))?;
        show_yes(yes)?;
    }
    if let Some(policy) = &report.policy {
        say(format_args!("{adds} to {}:", printable(&policy.file)))?;
        policy.text.trim().lines().try_for_each(|line| say(format!("  {}", printable(line)).trim_end()))?;
    }
    Ok(())
}

fn show_yes(yes: &ListedYes) -> io::Result<()> {
    if let Some(call) = &yes.call {
        say(format_args!("  once: {}", call.lines().map(printable).collect::<Vec<_>>().join("\n        ")))?;
    }
    let scope = if yes.conversation.is_some() { "in that conversation" } else { "in this project" };
    yes.places.iter().try_for_each(|place| say(format_args!("  {scope}: {}", printable(place))))
}

fn list_yeses(yeses: &[ListedYes], lead: &str) -> io::Result<()> {
    if yeses.is_empty() {
        return say("No yes stands. `bashguard policy show` lists what was allowed for always.");
    }
    for yes in yeses {
        let (number, project, until) = (yes.number, printable(&yes.project), entries::moment(&yes.until));
        say(format_args!("{lead} after {BOLD}stop {number}{BOLD:#} in {project}, until {until}:"))?;
        show_yes(yes)?;
    }
    Ok(())
}
