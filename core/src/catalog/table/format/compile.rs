//! Checks entries and compiles them: the built-in ones at build time, a policy's when it is loaded.

use std::collections::{BTreeMap, BTreeSet};

use super::blob::{Blob, Compiled, Writer, tidy};
use super::entry::Entry;
use super::grammar::{Flag, NO_OPERANDS, OPERAND, SEVERAL_OPERANDS, Slot, Term};
use super::handler::Handler;
use super::vocabulary::{DeclaredEffect, Output, Role, Syntax, inherited_syntax};

/// How deep subcommands may nest, and how long a chain of `like` may be.
const MAX_DEPTH: usize = 8;
/// How many entries and subcommands there may be, with `like` worked out.
const MAX_ENTRIES: usize = 50_000;

/// A mistake in an entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryError {
    /// The program's name as its entry spells it, then those of the subcommands down to the mistake.
    pub path: Vec<String>,
    pub message: String,
}

impl std::fmt::Display for EntryError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "in the entry for `{}`: {}", self.path.join(" ").escape_debug(), self.message)
    }
}

impl std::error::Error for EntryError {}

/// Compiles programs, or lists every mistake in them. A policy's programs come with the `built_in` ones, which they
/// may be `like`.
pub fn compile(programs: &[(&str, &Entry)], built_in: Option<Blob<'_>>) -> Result<Compiled, Vec<EntryError>> {
    let mut compiler = Compiler { built_in, ..Compiler::default() };
    for &(name, entry) in programs {
        compiler.path = vec![name.into()];
        for spelling in name.split('|') {
            if spelling.is_empty() || spelling.contains(|c: char| c.is_whitespace() || "/\\".contains(c)) {
                compiler.fail("a program's name is one word, without a directory".into());
            } else if compiler.programs.insert(spelling, entry).is_some() {
                compiler.fail(format!("`{spelling}` has another entry"));
            }
        }
        compiler.check(name, entry);
    }
    for &(name, entry) in programs {
        compiler.path = vec![name.into()];
        if let Err(message) = compiler.store(name, entry.clone(), &Entry::default()) {
            compiler.fail(message);
        }
    }
    if compiler.errors.is_empty() { Ok(compiler.writer.finish()) } else { Err(compiler.errors) }
}

#[derive(Default)]
struct Compiler<'e> {
    programs: BTreeMap<&'e str, &'e Entry>,
    built_in: Option<Blob<'e>>,
    writer: Writer,
    stored: usize,
    path: Vec<String>,
    errors: Vec<EntryError>,
}

impl Compiler<'_> {
    fn fail(&mut self, message: String) {
        self.errors.push(EntryError { path: self.path.clone(), message });
    }

    fn expect(&mut self, is_valid: bool, kind: &str, word: &str) {
        if !is_valid {
            self.fail(format!("`{}` is not {kind}", word.escape_debug()));
        }
    }

    /// Checks what is written in an entry, without regard to any other.
    fn check(&mut self, name: &str, entry: &Entry) {
        self.expect(!name.contains(char::is_control), "a valid name", name);
        if let Some(syntax) = &entry.syntax {
            self.expect(Syntax::from_word(syntax).is_some(), "a syntax", syntax);
        }
        if entry.handler.is_some() && self.built_in.is_some() {
            self.fail("only built-in entries can have a `handler`".into());
        } else if let Some(handler) = &entry.handler {
            self.expect(Handler::from_word(handler).is_some(), "a handler", handler);
        }
        self.check_flags(&entry.flags);
        self.check_meaning(&entry.operands, &entry.effects, &entry.output);
        for (_, then) in &entry.when {
            self.check_flags(&then.flags);
            self.check_meaning(&then.operands, &then.effects, &then.output);
        }
        let mut spellings = BTreeSet::new();
        for (name, sub) in &entry.sub {
            self.path.push(name.clone());
            for spelling in name.split('|') {
                self.expect(!spelling.is_empty() && tidy(spelling) == spelling, "a valid name", spelling);
                if !spellings.insert(spelling) {
                    self.fail(format!("`{}` has another entry", spelling.escape_debug()));
                }
            }
            self.check(name, sub);
            self.path.pop();
        }
    }

    fn check_flags(&mut self, flags: &str) {
        let mut spellings = BTreeSet::new();
        for token in flags.split_whitespace() {
            let flag = Flag::parse(token);
            let is_flag = |spelling: &str| spelling.len() > 1 && spelling.starts_with(['-', '/', '+']);
            self.expect(flag.spellings().all(is_flag) && !token.ends_with('='), "a flag", token);
            for spelling in flag.spellings().filter(|spelling| !spellings.insert(*spelling)) {
                self.fail(format!("the flag `{}` is listed twice", spelling.escape_debug()));
            }
            for role in flag.role_words() {
                self.expect(Role::from_word(role).is_some(), "a role", role);
            }
        }
    }

    fn check_meaning(&mut self, operands: &Option<String>, effects: &Option<String>, output: &Option<String>) {
        for slot in operands.iter().flat_map(|operands| operands.split_whitespace()) {
            self.expect(Slot::parse(slot).is_some(), "a role", slot);
        }
        for effect in effects.iter().flat_map(|effects| effects.split_whitespace()) {
            self.expect(DeclaredEffect::from_word(effect).is_some(), "an effect", effect);
        }
        if let Some(output) = output {
            self.expect(Output::from_word(output).is_some(), "a kind of output", output);
        }
    }

    /// Stores an entry and its subcommands. `parent` holds what they inherit.
    fn store(&mut self, name: &str, entry: Entry, parent: &Entry) -> Result<usize, String> {
        self.stored += 1;
        if self.path.len() > MAX_DEPTH {
            return Err(format!("subcommands nest more than {MAX_DEPTH} deep"));
        } else if self.stored > MAX_ENTRIES {
            return Err(format!("there are more than {MAX_ENTRIES} entries"));
        }
        let mut entry = self.resolve(entry, 0)?;
        let flags = std::mem::take(&mut entry.flags);
        entry = inherit(entry, parent);
        let mut passed_on = Entry { syntax: entry.syntax.clone(), handler: entry.handler.clone(), ..Entry::default() };
        passed_on.flags = format!("{flags} {}", parent.flags);
        entry.flags = flags;
        for (test, then) in &entry.when {
            let test = tidy(test);
            let recast = then.flags.split_whitespace().flat_map(|token| Flag::parse(token).spellings());
            for flag in Term::all(&test).flat_map(Term::alternatives).map(|(flag, _)| flag).chain(recast) {
                let is_listed = passed_on.flags.split_whitespace().any(|token| Flag::parse(token).is_spelled(flag));
                let is_of_operands = [NO_OPERANDS, SEVERAL_OPERANDS, OPERAND].contains(&flag);
                self.expect(is_listed || is_of_operands, "among its flags, so `when` cannot name it", flag);
            }
        }
        let subs = std::mem::take(&mut entry.sub);
        let mut offsets = Vec::new();
        for (name, sub) in &subs {
            self.path.push(name.clone());
            offsets.push((name.as_str(), self.store("", sub.clone(), &passed_on)?));
            self.path.pop();
        }
        Ok(self.writer.add(name, &entry, &offsets))
    }

    /// The entry with its own `like` worked out, but not yet those of its subcommands.
    fn resolve(&self, mut entry: Entry, depth: usize) -> Result<Entry, String> {
        let Some(like) = entry.like.take() else { return Ok(entry) };
        if depth == MAX_DEPTH {
            return Err(format!("`like` goes round in a circle through `{}`", like.escape_debug()));
        }
        let missing = || format!("there is no entry `{}` to be like", like.escape_debug());
        let (program, mut rest) = like.split_once(' ').unwrap_or((&like, ""));
        let built_in = self.built_in.and_then(|table| Some(table.program(program)?.entry()));
        let found = built_in.or_else(|| self.programs.get(program).map(|&entry| entry.clone()));
        let mut base = self.resolve(found.ok_or_else(missing)?, depth + 1)?;
        while !rest.is_empty() {
            let spellings = base.sub.iter().flat_map(|(name, sub)| name.split('|').map(move |one| (one, sub)));
            let after = |spelling| rest.strip_prefix(spelling).filter(|rest| rest.is_empty() || rest.starts_with(' '));
            let found = spellings.filter_map(|(spelling, sub)| Some((after(spelling)?, sub)));
            let (after, sub) = found.min_by_key(|(after, _)| after.len()).ok_or_else(missing)?;
            base = inherit(self.resolve(sub.clone(), depth + 1)?, &base);
            rest = after.trim_start();
        }
        Ok(entry.over(base))
    }
}

/// A subcommand with what it takes from its parent.
fn inherit(sub: Entry, parent: &Entry) -> Entry {
    Entry {
        syntax: sub.syntax.or_else(|| parent.syntax.as_deref().map(|syntax| inherited_syntax(syntax).into())),
        handler: sub.handler.or_else(|| parent.handler.clone()),
        flags: format!("{} {}", sub.flags, parent.flags),
        ..sub
    }
}
