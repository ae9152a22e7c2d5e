//! The shells. Each is an [`Interpreter`] with its own functions, control flow and built-in commands.

mod bourne;
mod cmd;
mod errors;
mod powershell;
mod windows;

use crate::eval::process::{Outcome, Process};
use crate::eval::programs::{Interpreter, Launcher, Runner, find_and_run};
use crate::parse::syntax::{Shell, Span};

/// The launcher that knows every shell and program.
pub struct Everything;

impl Launcher for Everything {
    fn start_shell<'m>(
        &self,
        process: &mut Process<'m>,
        language: Shell,
        run: &mut dyn FnMut(&mut dyn Interpreter<'m>) -> Outcome,
    ) {
        match language {
            Shell::Bash | Shell::Sh | Shell::Zsh => {
                let mut shell = bourne::Bourne::new(process, &Self, language);
                let outcome = run(&mut shell);
                shell.finish(&outcome);
            }
            Shell::PowerShell => drop(run(&mut powershell::PowerShell::new(process, &Self))),
            Shell::Cmd => drop(run(&mut cmd::Cmd::new(process, &Self))),
        }
    }

    fn start_program(&self, process: &mut Process<'_>, argv: &[String], spans: &[Span]) -> Outcome {
        find_and_run(&mut Runner { process, launcher: &Self }, argv, spans)
    }
}
