//! A program, with the words that it is given.

use crate::catalog::table::{Argument, DeclaredEffect, Invocation, Role};
use crate::parse::syntax::Span;
use crate::world::machine::Machine;

/// A program's words, as its entry understands them. A handler may change that before it applies the entry.
pub struct ProgramCall<'c> {
    pub argv: &'c [String],
    /// For each word, or none at all.
    pub spans: &'c [Span],
    pub whole: Span,
    pub invocation: Invocation<'c>,
}

impl ProgramCall<'_> {
    pub fn span(&self, word: usize) -> Span {
        self.spans.get(word).copied().unwrap_or(self.whole)
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Argument> {
        self.invocation.arguments.iter().filter(move |argument| argument.role == role)
    }

    pub fn first(&self, role: Role) -> Option<&str> {
        self.with_role(role).next().map(|argument| argument.value.as_str())
    }

    pub fn operands(&self) -> Vec<Argument> {
        self.invocation.operands().cloned().collect()
    }

    /// Gives a role to something that a handler found in the word at this index.
    pub fn add(&mut self, role: Role, value: &str, word: usize) {
        self.invocation.arguments.push(Argument { role, value: value.into(), word, is_operand: false });
    }

    /// The same call with other words, for a program whose own spelling the table cannot read.
    pub fn respelled<'r>(&self, machine: &'r Machine<'r>, argv: &'r [String]) -> Option<ProgramCall<'r>> {
        Some(ProgramCall {
            argv,
            spans: &[],
            whole: self.whole,
            invocation: machine.additions.programs.invocation(argv)?,
        })
    }

    /// The words from this one on.
    pub fn tail(&self, word: usize) -> (&[String], &[Span]) {
        (self.argv.get(word..).unwrap_or_default(), self.spans.get(word..).unwrap_or_default())
    }

    pub fn declares(&self, effect: DeclaredEffect) -> bool {
        self.invocation.effects.contains(&effect)
    }
}
