//! Writes down the facts: commands, their effects, and how sure it is that they ran.

use std::rc::Rc;

use crate::base::hash::HashSet;
use crate::facts::cautions::Caution;
use crate::facts::effects::{Action, Command, Effect, Facts, Place, Purpose};
use crate::parse::syntax::Span;
use crate::world::git::Check;

/// How many assignments are kept for `explain`.
const MAX_EXPLAINED: usize = 200;

/// The command that effects are recorded on, and the word that they are put down to.
#[derive(Clone, Copy)]
pub struct Position {
    command: Option<usize>,
    cause: Span,
}

pub struct Recorder {
    facts: Facts,
    position: Position,
    directories: HashSet<Rc<str>>,
}

impl Recorder {
    pub fn new(cause: Span) -> Self {
        Self { facts: Facts::default(), position: Position { command: None, cause }, directories: HashSet::default() }
    }

    pub fn into_facts(self) -> Facts {
        self.facts
    }

    pub fn commands(&self) -> &[Command] {
        &self.facts.commands
    }

    /// The index of the current command, if one is begun.
    pub fn current(&self) -> Option<usize> {
        self.position.command
    }

    /// The index of the command that the next effect belongs to.
    pub fn index(&self) -> usize {
        self.position.command.unwrap_or(self.facts.commands.len())
    }

    pub fn command(&self) -> Option<&Command> {
        self.facts.commands.get(self.position.command?)
    }

    pub fn command_mut(&mut self) -> Option<&mut Command> {
        self.facts.commands.get_mut(self.position.command?)
    }

    pub fn cause(&self) -> Span {
        self.position.cause
    }

    /// Puts effects down to this word, for the rest of the enclosing scope.
    pub fn blame(&mut self, cause: Span) {
        self.position.cause = cause;
    }

    /// Until a command is begun, whatever happens belongs to no earlier one.
    pub fn leave_command(&mut self, cause: Span) {
        self.position = Position { command: None, cause };
    }

    pub fn position(&self) -> Position {
        self.position
    }

    pub fn resume(&mut self, position: Position) {
        self.position = position;
    }

    /// The one copy of a working directory that all its commands hold.
    pub(in crate::eval::process) fn shared(&mut self, directory: &str) -> Rc<str> {
        self.directories.get(directory).cloned().unwrap_or_else(|| {
            let shared = Rc::<str>::from(directory);
            self.directories.insert(shared.clone());
            shared
        })
    }

    pub(in crate::eval::process) fn begin(&mut self, command: Command) {
        self.position = Position { command: Some(self.facts.commands.len()), cause: command.span };
        self.facts.commands.push(command);
    }

    /// Adds an effect to the current command, unless it has just been added.
    pub(in crate::eval::process) fn add(&mut self, action: Action, place: Place) {
        let span = self.cause();
        if let Some(command) = self.command_mut()
            && !command.effects.iter().rev().take(4).any(|known| known.action == action && known.place == place)
        {
            // Most commands have one effect, and a long script has many commands.
            command.effects.reserve_exact(usize::from(command.effects.is_empty()));
            command.effects.push(Effect { action, place, span });
        }
    }

    /// Notes that the current command's program is this tail of its words.
    pub fn name_program(&mut self, argv: &[String], prefix: Vec<String>) {
        if let Some(command) = self.command_mut() {
            let start = command.argv.len().saturating_sub(argv.len());
            if command.starts.last() != Some(&start) {
                command.starts.push(start);
            }
            command.prefix = prefix;
        }
    }

    /// Notes that the current command's first word is this built-in command.
    pub fn name_builtin(&mut self, name: &str) {
        if let Some(command) = self.command_mut() {
            (command.starts, command.prefix) = (vec![0], vec![name.into()]);
        }
    }

    pub fn note_purpose(&mut self, purpose: Purpose) {
        if let Some(command) = self.command_mut() {
            command.purpose = Some(purpose);
        }
    }

    pub(in crate::eval::process) fn note_caution(&mut self, caution: Caution) {
        if self.facts.cautions.last() != Some(&caution) {
            self.facts.cautions.push(caution);
        }
    }

    pub fn note_worktree(&mut self, directory: &str) {
        self.facts.new_worktrees.insert(directory.into());
    }

    pub(in crate::eval::process) fn note_assignments(&mut self, assignments: impl Iterator<Item = (String, String)>) {
        let room = MAX_EXPLAINED.saturating_sub(self.facts.assignments.len());
        self.facts.assignments.extend(assignments.take(room));
    }

    /// Whether the current command is reached only by way of the one at this index.
    pub fn has_surely_run(&self, command: usize) -> bool {
        let both = self.facts.commands.get(command).zip(self.position.command);
        both.is_some_and(|(command, current)| command.sure_until > current)
    }

    /// The commands from `first` on that are sure so far are skipped only where these looks find nothing.
    pub(in crate::eval::process) fn note_skipped_if_clean(&mut self, first: usize, checks: &[Rc<Check>]) {
        for command in self.facts.commands.iter_mut().skip(first).filter(|command| command.sure_until == usize::MAX) {
            command.skipped_if_clean = checks.to_vec();
        }
    }

    /// From here on, the commands from `first` on may not have run.
    pub(in crate::eval::process) fn cast_doubt(&mut self, first: usize) {
        let end = self.facts.commands.len();
        for command in self.facts.commands.iter_mut().skip(first) {
            command.sure_until = command.sure_until.min(end);
        }
    }
}
