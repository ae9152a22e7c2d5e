//! PowerShell text.
//!
//! Pipelines carry [values](value) rather than text, so that `Get-ChildItem src | Remove-Item` knows what it deletes.
//! Cmdlets are [bound](binding) by their entries in the table, and programs run as they do from any other shell.

mod binding;
mod blocks;
mod cmdlets;
mod commands;
mod dotnet;
mod expressions;
mod flow;
mod members;
mod state;
mod value;
mod variables;

use super::errors;
use crate::eval::process::{Outcome, Scopes};
use crate::eval::programs::Interpreter;
use crate::parse::syntax::Shell;
pub use state::PowerShell;

use crate::parse::syntax::powershell;

impl<'m> Interpreter<'m> for PowerShell<'_, 'm> {
    fn language(&self) -> Shell {
        Shell::PowerShell
    }

    fn interpret(&mut self, code: &str) -> Outcome {
        let (script, error) = powershell::parse(code);
        let functions = self.uncalled.len();
        self.aside(|shell| {
            if let Some(arguments) = shell.arguments.take().or_else(|| shell.launch_arguments()) {
                shell.bind_parameters(&script.parameters, arguments);
            }
            shell.statements(&script.body, &mut |shell, result| shell.process.emit(&result.shown()));
            shell.run_uncalled(functions);
            if let Some(error) = &error {
                errors::report(shell.process, error);
            }
        });
        self.process.may_fail()
    }
}
