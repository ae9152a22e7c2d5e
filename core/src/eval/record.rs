//! Writes down the facts: commands, their effects, and how sure it is that they ran.

use super::streams::perhaps;
use super::variables::INJECTED;
use super::{Evaluator, Origin};
use crate::base::text::Hole;
use crate::facts::effects::{Action, Command, Effect, Purpose, Secret};
use crate::parse::syntax::Span;

/// How far evaluation had come.
#[derive(Clone, Copy)]
pub struct Progress {
    commands: usize,
    /// How much the innermost pipe or substitution had been given.
    output: usize,
}

impl Evaluator<'_> {
    /// Starts a command, on which effects are recorded from now on. The span is in the text that was given.
    pub(super) fn begin_command(&mut self, argv: Vec<String>, span: Span) {
        self.spend(1 + argv.len() / 4 + self.cwd().len() / 64);
        (self.current, self.cause) = (self.facts.commands.len(), span);
        self.facts.commands.push(Command {
            argv,
            cwd: self.cwd().into(),
            place: self.frame.place.clone(),
            span,
            parent: self.frame.parent,
            file: self.frame.file.as_deref().map(String::from),
            sure_until: usize::MAX,
            premises: self.dirs.premises.clone(),
            ..Command::default()
        });
        self.check_injection();
    }

    pub(super) fn command(&mut self) -> Option<&mut Command> {
        self.facts.commands.get_mut(self.current)
    }

    pub(super) fn note_purpose(&mut self, purpose: Purpose) {
        if let Some(command) = self.command() {
            command.purpose = Some(purpose);
        }
    }

    pub(super) fn check_injection(&mut self) {
        let name = self.visible(INJECTED).and_then(|binding| binding.values.iter().find_map(|value| value.first()));
        if let Some(name) = name {
            self.unknown(&format!("what runs with `{name}` changed"));
        }
    }

    pub(super) fn record(&mut self, action: Action) {
        if self.command().is_none() {
            self.begin_command(Vec::new(), self.cause);
        }
        let span = self.cause;
        for (place, action) in self.locate(action) {
            if let Some(command) = self.command()
                && !command.effects.iter().rev().take(4).any(|known| known.action == action && known.place == place)
            {
                command.effects.push(Effect { action, place, span });
            }
        }
    }

    /// Records that we cannot see `what`, a noun phrase.
    pub(super) fn unknown(&mut self, what: &str) {
        self.record(Action::Unknown(what.into()));
    }

    /// A span of the text being run, as a span of the text that was given.
    pub(super) fn place_span(&self, span: Span) -> Span {
        match self.frame.origin {
            Origin::At(offset) => Span { start: span.start + offset, end: span.end + offset },
            Origin::From(word) => word,
        }
    }

    /// A hole that is shown to a person as `label`.
    pub(super) fn hole(&self, hole: Hole, label: &str) -> String {
        self.labels.borrow_mut().hole(hole, label).into()
    }

    /// Stands for a secret's value.
    pub(super) fn secret(&self, secret: Secret) -> String {
        let label = match &secret {
            Secret::File(file) => format!("$(< {file})"),
            Secret::Variable(name) => format!("${name}"),
            Secret::Credential(command) => format!("$({command})"),
            Secret::Environment => "$(env)".into(),
        };
        let hole = self.labels.borrow_mut().hole(Hole::Secret, &label);
        self.secrets.borrow_mut().insert(hole, secret);
        hole.into()
    }

    pub(super) fn progress(&self) -> Progress {
        Progress { commands: self.facts.commands.len(), output: self.buffers.last().map_or(0, String::len) }
    }

    /// Takes back what the innermost pipe or substitution was given since `start`.
    pub(super) fn take_output(&mut self, start: Progress) -> String {
        let buffer = self.buffers.last_mut().filter(|buffer| buffer.is_char_boundary(start.output));
        buffer.map(|buffer| buffer.split_off(start.output)).unwrap_or_default()
    }

    pub(super) fn begin_doubt(&mut self) -> Progress {
        self.doubts += 1;
        self.progress()
    }

    pub(super) fn end_doubt(&mut self, start: Progress) {
        self.doubts -= 1;
        self.cast_doubt(start);
    }

    /// Whether the current command is reached only by way of the one at this index.
    pub(super) fn has_surely_run(&self, command: usize) -> bool {
        self.facts.commands.get(command).is_some_and(|command| command.sure_until > self.current)
    }

    /// Runs code that the shell may skip.
    pub(super) fn uncertainly<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.begin_doubt();
        let result = run(self);
        self.end_doubt(start);
        result
    }

    /// From here on, what ran and was printed since `start` may not have been.
    pub(super) fn cast_doubt(&mut self, start: Progress) {
        let end = self.facts.commands.len();
        for command in self.facts.commands.iter_mut().skip(start.commands) {
            command.sure_until = command.sure_until.min(end);
        }
        if let Some(buffer) = self.buffers.last_mut()
            && let Some(printed) = buffer.get(start.output..).filter(|printed| !printed.is_empty()).map(perhaps)
        {
            buffer.replace_range(start.output.., &printed);
        }
    }
}
