use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::terminal::say;
use crate::{Code, Result};

/// Print a script that completes bashguard's arguments in a shell
#[derive(clap::Args)]
pub struct Arguments {
    /// The shell to write it for
    shell: Shell,
}

pub fn run(arguments: Arguments) -> Result<Code> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "bashguard", &mut script);
    say(String::from_utf8(script)?.trim_end())?;
    Ok(0)
}
