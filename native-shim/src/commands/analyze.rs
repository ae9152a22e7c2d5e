use bashguard_core::api::Analyze;
use clap::ArgGroup;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::batch;
use super::options::{Setting, lossy};
use crate::engine::Engine;
use crate::terminal::{printable, say, say_json};
use crate::{Code, Result};

/// State what a command would do, without judging it
#[derive(clap::Args)]
#[command(group(ArgGroup::new("subject").required(true)))]
pub struct Arguments {
    /// The command to analyze. It is never run
    #[arg(long, group = "subject", value_name = "TEXT", allow_hyphen_values = true, value_parser = lossy())]
    command: Option<String>,
    /// Read one {"command", "cwd"?, "root"?, "shell"?} object a line, and write one analysis a line
    #[arg(long, group = "subject")]
    batch: bool,
    #[command(flatten)]
    setting: Setting,
    /// Print the whole analysis as JSON
    #[arg(long)]
    json: bool,
}

/// The part of an analysis that is printed for a person.
#[derive(Deserialize)]
struct Outline {
    summary: String,
    reasons: Vec<String>,
}

pub fn run(Arguments { command, setting, json, .. }: Arguments) -> Result<Code> {
    let scope = setting.scope()?;
    let Some(command) = command else {
        return batch::run(&scope, setting.shell, |engine, scope, command, shell| {
            engine.ask::<Box<RawValue>>(scope, Analyze { command, shell })
        });
    };
    let analysis: Box<RawValue> = Engine::new()?.ask(&scope, Analyze { command, shell: setting.shell })?;
    if json {
        say_json(&analysis)?;
    } else {
        let Outline { summary, reasons } = serde_json::from_str(analysis.get())?;
        say(printable(summary))?;
        reasons.iter().try_for_each(|reason| say(format_args!("- {}", printable(reason))))?;
    }
    Ok(0)
}
