//! Judges past calls again. Nothing is run.

pub mod report;
mod tally;

use std::time::SystemTime;

use bashguard_core::api::{Agent, Review, Reviewed, Scope};
use bashguard_core::host::SystemHost;
use indicatif::{ProgressBar, ProgressStyle};

use super::health::own;
use super::history::{History, PastCall, Stream};
use crate::Result;
use crate::engine::{self, Engine};
use crate::terminal::warn;
use tally::{Groups, Origin, Tally};

/// `trial` is a policy file to compare with today's. Each group keeps up to `examples` calls. A call whose history
/// gives no time is judged whatever `since` is.
pub fn run(
    histories: &[History],
    since: Option<SystemTime>,
    trial: Option<String>,
    examples: Option<usize>,
) -> Result<Tally> {
    let mut engine = Engine::with_host(switched_on())?;
    let today = engine::here();
    let trial = trial.map(|policy| Scope { policy: Some(policy), ..engine::here() });
    trial.iter().chain([&today]).try_for_each(|scope| own::require_sound_policy(&mut engine, scope))?;

    let mut tally = Tally { changed: trial.as_ref().map(|_| Groups::default()), ..Tally::default() };
    let mut count = |agent, call: &PastCall<'_>| {
        if let Some(reviewed) = review(&mut engine, &today, agent, call)? {
            let tried = trial.as_ref().map(|scope| review(&mut engine, scope, agent, call)).transpose()?;
            tally.add(Origin { agent, time: call.time }, &reviewed, tried.flatten().as_ref(), examples);
        }
        Ok(())
    };
    let mut outcome: Result<()> = Ok(());
    let mut take = |agent, call: &PastCall<'_>| {
        let is_recent = since.zip(call.time).is_none_or(|(since, time)| time >= since);
        if outcome.is_ok() && is_recent {
            outcome = count(agent, call);
        }
    };

    let style = ProgressStyle::with_template("Replaying {wide_bar} {bytes}/{total_bytes}, {eta} left")?;
    let progress = ProgressBar::new(histories.iter().map(|history| history.bytes).sum()).with_style(style);
    let (mut stream, mut unreadable_files) = (Stream::new(&progress, &mut take), 0);
    for history in histories {
        if let Err(error) = stream.read(history) {
            progress.suspend(|| warn(format_args!("skipped {}: {error}", history.path.display())));
            unreadable_files += 1;
        }
    }
    progress.finish_and_clear();
    let broken_lines = stream.broken_lines;
    tally.sort();
    outcome.map(|()| Tally { files: histories.len(), broken_lines, unreadable_files, ..tally })
}

/// This machine, but the question is what the guard would have done had it been on.
fn switched_on() -> SystemHost {
    let variables = std::env::vars_os().filter(|(name, _)| name != "BASHGUARD_DISABLE");
    SystemHost::with_vars(variables.map(|(name, value)| (name.display().to_string(), value.display().to_string())))
}

fn review(engine: &mut Engine, scope: &Scope, agent: Agent, call: &PastCall<'_>) -> Result<Option<Reviewed>> {
    let cwd = bashguard_core::api::path::from_host(if call.start.is_empty() { &scope.cwd } else { call.start });
    engine.ask_with_body(&Scope { cwd, ..scope.clone() }, Review { agent }, &serde_json::to_vec(call)?)
}
