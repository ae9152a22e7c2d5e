use std::path::PathBuf;

use bashguard_core::agents::{Agent, Reviewed};
use bashguard_core::api::{Review, Scope};
use bashguard_core::host::SystemHost;
use indicatif::{ProgressBar, ProgressStyle};

use super::options::absolute;
use super::selection::Agents;
use crate::agents::health::own;
use crate::agents::history::{self, PastCall, Stream};
use crate::agents::places::Places;
use crate::agents::replay::{Groups, Tally, report};
use crate::engine::{self, Engine};
use crate::terminal::{say_json, warn};
use crate::{Code, Result};

const EXAMPLES: usize = 3;

/// Show what the guard would have stopped in the agents' own histories. Nothing is run
#[derive(clap::Args)]
pub struct Arguments {
    /// Also show which verdicts this policy file would change, in place of the user's and the project's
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

/// The module, with one policy loaded.
struct Judge {
    engine: Engine,
    scope: Scope,
}

pub fn run(arguments: Arguments) -> Result<Code> {
    let mut today = Judge::new(None)?;
    let mut trial = arguments.policy.as_deref().map(|file| Judge::new(Some(absolute(file)?))).transpose()?;
    let (places, named) = (Places::find()?, arguments.agents.named());
    let agents = Agent::ALL.into_iter().filter(|agent| named.is_empty() || named.contains(agent));
    if named.iter().any(|agent| matches!(agent, Agent::Cursor | Agent::Copilot)) {
        return Err("the histories of Cursor and Copilot CLI cannot be replayed".into());
    }
    let histories: Vec<_> = agents.flat_map(|agent| history::find(&places, agent)).collect();

    let mut tally =
        Tally { files: histories.len(), changed: trial.as_ref().map(|_| Groups::default()), ..Tally::default() };
    let mut failure = None;
    let mut take = |agent, call: &PastCall<'_>| {
        let mut count = || {
            let payload = serde_json::to_vec(call)?;
            if let Some(reviewed) = today.review(agent, call.start, &payload)? {
                let tried = trial.as_mut().map(|trial| trial.review(agent, call.start, &payload)).transpose()?;
                tally.add(agent, &reviewed, tried.flatten().as_ref(), (!arguments.all).then_some(EXAMPLES));
            }
            Result::Ok(())
        };
        failure = failure.take().or_else(|| count().err());
    };
    let style = ProgressStyle::with_template("Replaying {wide_bar} {bytes}/{total_bytes}, {eta} left")?;
    let progress = ProgressBar::new(histories.iter().map(|history| history.bytes).sum()).with_style(style);
    let mut stream = Stream::new(&progress, &mut take);
    let mut unreadable_files = 0;
    for history in &histories {
        if let Err(error) = stream.read(history) {
            progress.suspend(|| warn(format_args!("skipped {}: {error}", history.path.display())));
            unreadable_files += 1;
        }
    }
    progress.finish_and_clear();
    let broken_lines = stream.broken_lines;
    failure.map_or(Ok(()), Err)?;

    let mut tally = Tally { broken_lines, unreadable_files, ..tally };
    tally.sort();
    if arguments.json { say_json(&tally) } else { report::print(&tally, arguments.all) }?;
    Ok(0)
}

impl Judge {
    fn new(policy: Option<String>) -> Result<Self> {
        // The question is what the guard would have done, had it been on.
        let variables =
            std::env::vars_os().filter(|(name, _)| name != "BASHGUARD_DISABLE" && name != "BASHGUARD_DEBUG");
        let variables = variables.map(|(name, value)| (name.display().to_string(), value.display().to_string()));
        let mut engine = Engine::with_host(SystemHost::with_vars(variables))?;
        let scope = Scope { policy, ..engine::here() };
        own::require_sound_policy(&mut engine, &scope)?;
        Ok(Self { engine, scope })
    }

    fn review(&mut self, agent: Agent, start: &str, payload: &[u8]) -> Result<Option<Reviewed>> {
        let cwd = if start.is_empty() { self.scope.cwd.clone() } else { bashguard_core::path::from_host(start) };
        self.engine.ask_with_body(&Scope { cwd, ..self.scope.clone() }, Review { agent }, payload)
    }
}
