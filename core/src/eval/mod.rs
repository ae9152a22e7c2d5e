//! An abstract interpreter of the shell: it finds every command that could run, and what each would do.

use crate::effects::{Action, Command, Effect, Facts, Place};
use crate::machine::Machine;
use crate::syntax::{Shell, Span};

/// The longest command that is judged, in bytes.
pub const MAX_COMMAND_BYTES: usize = 1 << 20;

/// What one of an agent's file tools does to a path, which is as the agent typed it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileAccess {
    Read(String),
    /// Shows matching lines of a file, or of the files under a directory that `glob` selects.
    Search {
        path: String,
        glob: Option<String>,
    },
    List(String),
    Write(String),
    Edit(String),
    Delete(String),
    Move {
        from: String,
        to: String,
    },
}

pub fn evaluate(_machine: &Machine<'_>, _text: &str, _shell: Shell) -> Facts {
    unknown()
}

pub fn evaluate_accesses(_machine: &Machine<'_>, _accesses: &[FileAccess]) -> Facts {
    unknown()
}

/// Variables that make a program load or run code of the setter's choosing.
pub fn injecting_variables() -> Vec<&'static str> {
    vec!["LD_PRELOAD"]
}

fn unknown() -> Facts {
    let effect = Effect { action: Action::Unknown("anything yet".into()), place: Place::Local, span: Span::default() };
    Facts { commands: vec![Command { effects: vec![effect], ..Command::default() }], ..Facts::default() }
}
