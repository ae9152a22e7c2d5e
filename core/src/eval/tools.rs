//! An agent's file tools, which have the same effects as the commands that they stand in for.

use super::Evaluator;
use super::streams::unknown_from;
use crate::base::path;
use crate::base::text::{self, pattern};
use crate::facts::effects::{Deleting, Facts, Reading, Writing};
use crate::parse::syntax::Span;
use crate::world::machine::Machine;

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

pub fn evaluate_accesses(machine: &Machine<'_>, accesses: &[FileAccess]) -> Facts {
    let mut evaluator = Evaluator::new(machine, "");
    for access in accesses {
        evaluator.begin_command(Vec::new(), Span::default());
        evaluator.access(access);
    }
    evaluator.finish()
}

impl Evaluator<'_> {
    fn access(&mut self, access: &FileAccess) {
        match access {
            FileAccess::Read(file) => self.show(&self.typed(file), Reading::Content),
            FileAccess::Search { path, glob } => {
                let top = self.typed(path);
                self.show(&top, Reading::Tree);
                if let Some(glob) = glob {
                    self.show(
                        &format!("{top}/{}", pattern::from_glob(path::name(&text::sanitize(glob)))),
                        Reading::Content,
                    );
                }
            }
            FileAccess::List(directory) => drop(self.read(&self.typed(directory), Reading::Names)),
            FileAccess::Write(file) => self.write_content(&self.typed(file), Writing::Replace, &unknown_from("")),
            FileAccess::Edit(file) => drop(self.write(&self.typed(file), Writing::Edit)),
            FileAccess::Delete(file) => self.delete(&self.typed(file), &Deleting::File),
            FileAccess::Move { from, to } => self.rename(&self.typed(from), &self.typed(to), self.cause),
        }
    }

    fn show(&mut self, file: &str, reading: Reading) {
        let content = self.read_as(file, reading);
        self.emit(&content);
    }

    /// Some agents expand `~` themselves, so it is taken to mean home.
    fn typed(&self, file: &str) -> String {
        let file = text::sanitize(file);
        match file.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\'])) {
            Some(rest) => self.real_home() + rest,
            None if file == "-" || file.is_empty() => format!("./{file}"),
            None => file.into_owned(),
        }
    }
}
