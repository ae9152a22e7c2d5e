//! bash, zsh and POSIX `sh`.

mod builtins;
mod expand;
mod flow;
mod functions;
mod jobs;
mod loops;
mod redirects;
mod simple;
mod state;
mod zsh;

use crate::eval::process::Outcome;
use crate::eval::programs::Interpreter;
use crate::parse::syntax::{self, Shell};
pub use state::Bourne;

impl<'m> Interpreter<'m> for Bourne<'_, 'm> {
    fn language(&self) -> Shell {
        self.dialect
    }

    fn interpret(&mut self, code: &str) -> Outcome {
        self.reads_last_word |= self.dialect != Shell::Sh && (code.contains("$_") || code.contains("${_"));
        self.run_script(&match self.dialect {
            Shell::Sh => syntax::parse_sh(code),
            Shell::Zsh => syntax::parse_zsh(code),
            _ => syntax::parse_bash(code),
        })
    }
}

impl Bourne<'_, '_> {
    /// Runs what is left when the shell ends.
    pub fn finish(mut self, outcome: &Outcome) {
        self.run_uncalled_functions();
        self.run_traps(outcome);
    }
}
