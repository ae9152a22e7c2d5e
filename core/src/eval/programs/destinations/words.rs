//! A program's words, read for flags and subcommands that its entry may or may not list.

use crate::catalog::destinations::Pointer;
use crate::catalog::table::{Argument, Invocation, Role};

pub struct GivenWords<'a> {
    pub argv: &'a [String],
    pub invocation: &'a Invocation<'a>,
}

impl GivenWords<'_> {
    /// A flag's values, in the order typed. Where the entry does not list it, it is found as it is spelt.
    pub fn values(&self, flag: &str) -> Vec<&str> {
        if self.invocation.has(flag) {
            return self.invocation.values(flag).map(|value| value.value.as_str()).collect();
        }
        if flag.is_empty() || self.invocation.unlisted.is_none() {
            return Vec::new();
        }
        let own = self.own();
        let next = own.iter().zip(own.iter().skip(1)).filter(|(word, _)| *word == flag).map(|(_, next)| next.as_str());
        next.chain(own.iter().filter_map(|word| word.strip_prefix(flag)?.strip_prefix('='))).collect()
    }

    /// The last value of the first of these flags that is given.
    pub fn value(&self, flags: &[&str]) -> Option<&str> {
        flags.iter().find_map(|flag| self.values(flag).pop())
    }

    /// The program's name as it was typed, its subcommands and its operands.
    pub fn positional(&self) -> impl Iterator<Item = &str> {
        let operands = self.invocation.operands().filter(|operand| !is_code(operand));
        self.invocation.prefix.iter().map(String::as_str).chain(operands.map(|operand| operand.value.as_str()))
    }

    /// What follows these words, where the program is given them first.
    pub fn after(&self, words: &str) -> Option<Vec<&str>> {
        let mut given = self.positional();
        let is_next = |wanted: &str| given.next().is_some_and(|word| word.trim_end_matches(".exe") == wanted);
        words.split(' ').all(is_next).then(|| given.collect())
    }

    pub fn is_offline(&self, pointer: &Pointer) -> bool {
        let starts_with = |wanted: &&str| {
            let mut given = self.positional().skip(1).skip_while(|word| pointer.programs.contains(word));
            wanted.split(' ').all(|wanted| {
                let fits =
                    |word: &str| wanted.strip_suffix('*').map_or(word == wanted, |start| word.starts_with(start));
                given.next().is_some_and(fits)
            })
        };
        pointer.offline.iter().any(starts_with)
    }

    pub fn asks_for_help(&self) -> bool {
        let is_own = self.own().len() == self.argv.len() && !self.invocation.arguments.iter().any(is_code);
        is_own && self.argv.last().is_some_and(|last| last == "--help" || last == "--version")
    }

    pub fn runs_command(&self) -> bool {
        self.invocation.arguments.iter().any(|argument| argument.role.is_command())
    }

    /// The words that are the program's own, and not those of a command that it runs.
    fn own(&self) -> &[String] {
        let command = self.invocation.arguments.iter().find(|argument| argument.role.is_command()).map(|it| it.word);
        let end = self.argv.iter().position(|word| word == "--").into_iter().chain(command).min();
        self.argv.get(..end.unwrap_or(self.argv.len())).unwrap_or_default()
    }
}

fn is_code(argument: &Argument) -> bool {
    argument.role.is_command() || matches!(argument.role, Role::Shell | Role::Source(_))
}
