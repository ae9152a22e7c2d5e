use std::path::PathBuf;
use std::time::SystemTime;

use bashguard_core::api::Agent;

use super::options::{absolute, since};
use super::selection::Agents;
use crate::agents::history;
use crate::agents::places::Places;
use crate::agents::replay::{self, report};
use crate::terminal::say_json;
use crate::{Code, Result};

const EXAMPLES: usize = 3;

/// Show what the guard would have stopped in the agents' own histories. Nothing is run
#[derive(clap::Args)]
pub struct Arguments {
    /// Only the calls since then: a span such as 7d or 12h, or a date or time in UTC, such as 2026-12-01
    #[arg(long, value_name = "WHEN", value_parser = since)]
    since: Option<SystemTime>,
    /// Also show which verdicts this policy file would change, in place of those that would be found
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// List every call in full, not three for each rule
    #[arg(long)]
    all: bool,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    agents: Agents,
}

pub fn run(arguments: Arguments) -> Result<Code> {
    let (places, named) = (Places::find()?, arguments.agents.named());
    if let Some(agent) = named.iter().find(|agent| agent.places().conversations.is_empty()) {
        return Err(format!("the history of {} cannot be replayed", agent.places().title).into());
    }
    let trial = arguments.policy.as_deref().map(absolute).transpose()?;
    let agents = Agent::ALL.into_iter().filter(|agent| named.is_empty() || named.contains(agent));
    let histories: Vec<_> = agents.flat_map(|agent| history::find(&places, agent)).collect();
    let tally = replay::run(&histories, arguments.since, trial, (!arguments.all).then_some(EXAMPLES))?;
    if arguments.json { say_json(&tally) } else { report::print(&tally, arguments.all) }?;
    Ok(0)
}
