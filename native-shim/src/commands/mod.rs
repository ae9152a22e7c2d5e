//! The command line. Each subcommand is a file with its `Arguments` and a `run`, named here.

mod allow;
mod analyze;
mod auth;
mod batch;
mod check;
mod completions;
mod config;
mod doctor;
mod entries;
mod explain;
mod history;
pub mod hook;
mod install;
mod options;
mod policy;
#[cfg(test)]
mod reference;
mod replay;
mod rules;
mod selection;
mod selftest;
mod starter;
mod undo;
mod version;

use clap::{Parser, Subcommand};

use crate::{Code, Result};

/// Judges a coding agent's shell commands by what would be lost
#[derive(Parser)]
#[command(name = "bashguard", version, arg_required_else_help = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Arguments),
    Analyze(analyze::Arguments),
    Explain(explain::Arguments),
    History(history::Arguments),
    Undo(undo::Arguments),
    Allow(allow::Arguments),
    Rules(rules::Arguments),
    Hook(hook::Arguments),
    Policy(policy::Arguments),
    Config(config::Arguments),
    Auth(auth::Arguments),
    /// Register the guard with coding agents
    Install(install::Arguments),
    /// Remove the guard from the agents' settings
    Uninstall(install::Arguments),
    Doctor(doctor::Arguments),
    Selftest(selftest::Arguments),
    Replay(replay::Arguments),
    Completions(completions::Arguments),
    Version(version::Arguments),
}

pub fn run() -> Result<Code> {
    match Cli::parse().command {
        Command::Check(arguments) => check::run(arguments),
        Command::Analyze(arguments) => analyze::run(arguments),
        Command::Explain(arguments) => explain::run(arguments),
        Command::History(arguments) => history::run(arguments),
        Command::Undo(arguments) => undo::run(arguments),
        Command::Allow(arguments) => allow::run(arguments),
        Command::Rules(arguments) => rules::run(arguments),
        Command::Hook(arguments) => hook::run(arguments),
        Command::Policy(arguments) => policy::run(arguments),
        Command::Config(arguments) => config::run(arguments),
        Command::Auth(arguments) => auth::run(arguments),
        Command::Install(arguments) => install::install(arguments),
        Command::Uninstall(arguments) => install::uninstall(arguments),
        Command::Doctor(arguments) => doctor::run(arguments),
        Command::Selftest(arguments) => selftest::run(arguments),
        Command::Replay(arguments) => replay::run(arguments),
        Command::Completions(arguments) => completions::run(arguments),
        Command::Version(arguments) => version::run(arguments),
    }
}
