//! An abstract interpreter of shells: it finds every command that could run, and what each would do.
//!
//! It walks the syntax tree once, as a shell would, with values that may be partly known (see [`crate::base::text`]) or
//! one of a few. Where it cannot tell which way a branch goes it takes both and merges what they leave.
//!
//! Each layer imports only from those before it. `code` works out what Python, SQL and their like would do.
//! `process` is the state that any running code has, `programs` is what a program's words do to that state, and
//! `shells` is the languages that start programs.

mod code;
mod search_tool;

mod process;

mod programs;

mod shells;

mod mcp;
mod tools;

use crate::base::text;
use crate::facts::effects::{Facts, Limit, MAX_COMMAND_BYTES};
use crate::parse::syntax::Shell;
use crate::world::machine::Machine;
pub use mcp::evaluate_mcp;
use process::Process;
use programs::Launcher;
pub use search_tool::SearchPattern;
pub use tools::{FileAccess, evaluate_accesses};

pub fn evaluate(machine: &Machine<'_>, command: &str, shell: Shell) -> Facts {
    if command.len() > MAX_COMMAND_BYTES {
        return Facts { exceeded: Some(Limit::CommandSize), ..Facts::default() };
    }
    let text = text::sanitize(command);
    let mut process = Process::new(machine, &text, shell);
    shells::Everything.start_shell(&mut process, shell, &mut |shell| shell.interpret(&text));
    let mut facts = process.finish();
    programs::mark_wrapped(&mut facts);
    facts
}
