//! The command line. Each subcommand is a file with its `Arguments` and a `run`, named here.

mod analyze;
mod batch;
mod check;
pub mod hook;
mod options;
#[cfg(test)]
mod reference;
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
    Version(version::Arguments),
}

pub fn run() -> Result<Code> {
    match Cli::parse().command {
        Command::Check(arguments) => check::run(arguments),
        Command::Analyze(arguments) => analyze::run(arguments),
        Command::Hook(arguments) => hook::run(arguments),
        Command::Version(arguments) => version::run(arguments),
    }
}
