//! A command as its entry understands it.

use super::format::grammar::Flag;
use super::format::handler::Handler;
use super::format::vocabulary::{DeclaredEffect, Output, Role};
use crate::base::order;
use crate::base::text::scan::pieces;

#[derive(Clone, Debug, Default)]
pub struct Invocation<'t> {
    /// The entry's first spelling.
    pub name: &'t str,
    /// The program's name without its directory, then the subcommand's words as typed.
    pub prefix: Vec<String>,
    /// The first spelling of each subcommand matched.
    pub verb: Vec<&'t str>,
    pub handler: Option<Handler>,
    /// Flags' values and operands, in the order typed. An assumed operand comes last.
    pub arguments: Vec<Argument>,
    /// Never empty. It holds [`DeclaredEffect::Change`] where a flag is unlisted.
    pub effects: Vec<DeclaredEffect>,
    pub output: Output,
    /// The index in argv of the first flag that the entry lacks, or of hidden text that may be a flag that matters.
    pub unlisted: Option<usize>,
    /// Each flag given, once, with its values.
    pub(super) flags: Vec<(Flag<'t>, Vec<Argument>)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    pub role: Role,
    pub value: String,
    /// Its index in argv, or 0 for an assumed operand. A command is `argv[word..]`.
    pub word: usize,
    pub is_operand: bool,
}

impl Invocation<'_> {
    /// Whether a flag was given, by any of its spellings. `-a|-b` asks for either.
    pub fn has(&self, flag: &str) -> bool {
        !self.flags.is_empty() && self.given(flag).next().is_some()
    }

    /// The flag's last value.
    pub fn value(&self, flag: &str) -> Option<&str> {
        Some(&self.given(flag).filter_map(<[Argument]>::last).max_by_key(|value| value.word)?.value)
    }

    /// The flag's values, in the order typed.
    pub fn values<'i>(&'i self, flag: &str) -> impl Iterator<Item = &'i Argument> + use<'i> {
        let mut values: Vec<_> = self.given(flag).flatten().collect();
        order::sort_by_key(&mut values, |value| value.word);
        values.into_iter()
    }

    pub fn operands(&self) -> impl Iterator<Item = &Argument> {
        self.arguments.iter().filter(|argument| argument.is_operand)
    }

    fn given(&self, wanted: &str) -> impl Iterator<Item = &[Argument]> {
        let matching = self.flags.iter().filter(|(flag, _)| pieces(wanted, b'|').any(|one| flag.is_spelled(one)));
        matching.map(|(_, values)| values.as_slice())
    }
}
