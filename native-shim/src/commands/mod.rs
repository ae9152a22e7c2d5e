//! The command line. Each subcommand is a file with its `Arguments` and a `run`, named here.

mod analyze;
mod auth;
mod batch;
mod check;
mod config;
pub mod hook;
mod options;
mod policy;
#[cfg(test)]
mod reference;
mod starter;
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
    Hook(hook::Arguments),
    Policy(policy::Arguments),
    Config(config::Arguments),
    Auth(auth::Arguments),
    Version(version::Arguments),
}

pub fn run() -> Result<Code> {
    match Cli::parse().command {
        Command::Check(arguments) => check::run(arguments),
        Command::Analyze(arguments) => analyze::run(arguments),
        Command::Hook(arguments) => hook::run(arguments),
        Command::Policy(arguments) => policy::run(arguments),
        Command::Config(arguments) => config::run(arguments),
        Command::Auth(arguments) => auth::run(arguments),
        Command::Version(arguments) => version::run(arguments),
    }
}
