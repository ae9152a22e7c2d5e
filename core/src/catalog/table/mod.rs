//! What each program does with its arguments, as data.
//!
//! `core/programs/*.toml` is written in the [`format`] that `docs/program-table.md` describes, and compiled at build
//! time. A command is then read in three steps: its [`route`] of subcommands, its [`flags`], and its [`operands`].

mod flags;
mod format;
mod invocation;
mod operands;
mod parse;
mod route;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use format::blob::{Blob, Compiled, Record};
pub use format::compile::EntryError;
pub use format::entry::Entry;
pub use format::handler::Handler;
use format::vocabulary::Syntax;
pub use format::vocabulary::{DeclaredEffect, Output, Role};
pub use invocation::{Argument, Invocation};

use crate::base::text::scan;

const BUILT_IN: Blob<'static> = Blob { text: TEXT, index: INDEX };
static TEXT: &str = include_str!(concat!(env!("OUT_DIR"), "/programs.txt"));
static INDEX: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/programs.index"));

/// The built-in programs, and those that a policy teaches.
#[derive(Clone, Debug, Default)]
pub struct Table {
    taught: Compiled,
}

impl Table {
    /// Checks a policy's `[programs]`. An entry for a program that [is built in](Self::is_built_in) has no effect,
    /// so that a policy neither redefines `rm` nor stops loading when a release learns one of its programs.
    pub fn new(programs: &BTreeMap<String, Entry>) -> Result<Self, EntryError> {
        let programs: Vec<_> = programs.iter().map(|(name, entry)| (name.as_str(), entry)).collect();
        let taught = format::compile::compile(&programs, Some(BUILT_IN)).map_err(|mut errors| errors.swap_remove(0))?;
        Ok(Self { taught })
    }

    pub fn is_built_in(name: &str) -> bool {
        find(BUILT_IN, name).is_some()
    }

    /// Whether a built-in program has subcommands.
    pub fn has_subcommands(name: &str) -> bool {
        find(BUILT_IN, name).is_some_and(|record| record.has_subcommands())
    }

    /// `None` where the program is not in the table.
    pub fn invocation(&self, argv: &[String]) -> Option<Invocation<'_>> {
        let name = argv.first()?;
        let name = name.get(name.bytes().rposition(|byte| matches!(byte, b'/' | b'\\')).map_or(0, |at| at + 1)..)?;
        let program = find(BUILT_IN, name).or_else(|| find(self.taught.blob(), name))?;
        Some(parse::parse(program, name, argv))
    }
}

/// A program by the name typed, or by what that is a form of.
fn find<'t>(blob: Blob<'t>, typed: &str) -> Option<Record<'t>> {
    let (stem, ending) = scan::cut_last(typed, b'.').unwrap_or((typed, ""));
    let is_windows = ending.len() == 3 && ["exe", "cmd", "bat"].iter().any(|known| known.eq_ignore_ascii_case(ending));
    // `HEAD` and `test1` are other programs than `head` and `test`: a guess must not prove a command harmless.
    let can_be_guessed = |record: &Record<'_>| record.meaning.effects != "inspect" || !record.meaning.only_reads();
    let spelled = |name: &str| {
        let ignores_case = |record: &Record<'_>| Syntax::from_word(record.syntax).is_some_and(Syntax::ignores_case);
        blob.program(name).filter(|it| it.is_spelled(name) || is_windows || ignores_case(it) || can_be_guessed(it))
    };
    let name = if is_windows { stem } else { typed };
    let unversioned = || {
        let program = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let major = name.get(..program.len() + name.get(program.len()..)?.find('.').unwrap_or(0))?;
        let stems = [major, program.trim_end_matches('-')].into_iter().filter(|stem| stem.len() > 2 && *stem != name);
        stems.filter_map(|stem| blob.program(stem)).find(|record| name.contains(['.', '-']) || can_be_guessed(record))
    };
    let variant = || blob.program(&format!("{}.*", scan::cut(name, b'.')?.0));
    spelled(typed).or_else(|| is_windows.then(|| spelled(stem))?).or_else(unversioned).or_else(variant)
}
