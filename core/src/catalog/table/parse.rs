//! Reads a command's words by its entry.

use super::flags::{Found, Scope};
use super::format::blob::{Meaning, Record};
use super::format::grammar::{Flag, NO_OPERANDS, OPERAND, SEVERAL_OPERANDS, Term, fits};
use super::format::handler::Handler;
use super::format::vocabulary::{DeclaredEffect, Output, Role, Syntax};
use super::invocation::{Argument, Invocation};
use super::operands::{Slots, Tally};
use super::route::Route;
use crate::base::text::scan::{self, pieces};
use crate::base::text::{self, Hole};

/// After so many operands a flag no longer moves where the program's own words end. Working that out reads them all.
const MAX_OPERANDS_BEFORE_HANDOVER: usize = 64;

/// `typed` is the program's name without its directory.
pub fn parse<'t>(program: Record<'t>, typed: &str, argv: &[String]) -> Invocation<'t> {
    let route = Route::find(program, argv);
    let entry = route.records.last().copied().unwrap_or(program);
    let subcommands = route.words.iter().filter_map(|(index, _)| argv.get(*index).cloned());
    let mut call = Invocation {
        name: pieces(program.name, b'|').next().unwrap_or_default(),
        prefix: std::iter::once(typed.to_owned()).chain(subcommands).collect(),
        verb: route.verb.clone(),
        ..Invocation::default()
    };
    let scope = Scope::new(&route.records, route.records.len());
    let only_word = argv.get(route.end()).filter(|_| argv.len() == call.prefix.len() + 1 && !route.is_hidden);
    call.effects.extend(only_word.and_then(|word| help(word, &route, &scope, entry)));
    if !call.effects.is_empty() {
        return call;
    }
    call.handler = Handler::from_word(entry.handler);
    let tally = Tally::default();
    let mut parser = Parser { argv, entry, call, next: 1, tally, handover: None, slots: None, possible_flag: None };
    parser.read_up_to_subcommand(&route);
    parser.read_arguments(&scope);
    if parser.ends_in_help(&route) {
        let Invocation { name, prefix, verb, .. } = parser.call;
        return Invocation { name, prefix, verb, effects: vec![DeclaredEffect::Change], ..Invocation::default() };
    }
    parser.finish(&route, &scope)
}

/// What a call does whose only word asks for help. The short forms are usual but not sure, so they prove nothing.
fn help(word: &str, route: &Route<'_>, scope: &Scope<'_>, entry: Record<'_>) -> Option<DeclaredEffect> {
    let is_unlisted = || !scope.flags().any(|flag| flag.spellings().any(|spelling| spelling == word));
    let changes_system = || declares(entry, &[DeclaredEffect::SystemChange, DeclaredEffect::Disk]) && is_unlisted();
    match word {
        "--help" | "--version" => Some(DeclaredEffect::Inspect),
        "-h" | "-help" | "help" if !route.verb.is_empty() && destroys(entry) && is_unlisted() => {
            Some(DeclaredEffect::Change)
        }
        "-h" | "-help" | "-V" | "-version" | "-?" | "/?" if changes_system() => Some(DeclaredEffect::Change),
        // To a program without subcommands, such as `useradd`, these are names.
        "help" | "version" if entry.has_subcommands() && changes_system() => Some(DeclaredEffect::Change),
        _ => None,
    }
}

fn declares(entry: Record<'_>, wanted: &[DeclaredEffect]) -> bool {
    pieces(entry.meaning.effects, b' ').filter_map(DeclaredEffect::from_word).any(|effect| wanted.contains(&effect))
}

fn destroys(entry: Record<'_>) -> bool {
    declares(entry, &[DeclaredEffect::DestroyData, DeclaredEffect::DestroyResource, DeclaredEffect::RemoveVolume])
}

struct Parser<'t, 'w> {
    argv: &'w [String],
    entry: Record<'t>,
    call: Invocation<'t>,
    /// The index in argv of the next word to read.
    next: usize,
    tally: Tally,
    /// The index in `arguments` of the operand that starts what is run.
    handover: Option<usize>,
    /// The operands that the flags so far call for, where they have been worked out.
    slots: Option<Slots<'t>>,
    /// The index in argv of an operand that starts with hidden text, and so may really be a flag.
    possible_flag: Option<usize>,
}

impl<'t, 'w> Parser<'t, 'w> {
    /// The next word and its index, if it comes before `end`.
    fn advance(&mut self, end: usize) -> Option<(usize, &'w str)> {
        let word = self.argv.get(self.next).filter(|_| self.next < end)?;
        self.next += 1;
        Some((self.next - 1, word))
    }

    /// Whether the last word is the flag `--help`, where the program is sure to read it as one. After an operand, BSD's
    /// tools take it for a file, and a program that runs code hands it on.
    fn ends_in_help(&self, route: &Route<'t>) -> bool {
        let is_flag = self.call.unlisted.map_or_else(|| self.call.has("--help"), |word| word + 1 == self.argv.len());
        if self.argv.last().is_none_or(|word| word != "--help") || !is_flag || route.is_hidden {
            return false;
        }
        let has_only_switches = self.call.arguments.iter().all(|argument| argument.word < route.end());
        if route.verb.is_empty() {
            let harms = [DeclaredEffect::SystemChange, DeclaredEffect::Disk, DeclaredEffect::Power];
            return has_only_switches && declares(self.entry, &harms);
        }
        let is_git = self.call.name == "git" && has_only_switches && !self.call.has("-c|--config-env");
        self.handover.is_none() && (is_git || destroys(self.entry) || declares(self.entry, &[DeclaredEffect::Power]))
    }

    fn read_up_to_subcommand(&mut self, route: &Route<'t>) {
        let mut depth = 1;
        for &(end, depth_after) in &route.words {
            let scope = Scope::new(&route.records, depth);
            while let Some((index, word)) = self.advance(end) {
                let flags = scope.read(word);
                if flags.is_empty() {
                    self.call.unlisted.get_or_insert(index - 1);
                }
                flags.into_iter().for_each(|found| self.take_flag(found, index, end));
            }
            self.next = self.next.max(end + 1);
            depth = depth_after;
        }
    }

    fn read_arguments(&mut self, scope: &Scope<'t>) {
        let end = self.argv.len();
        let mut reads_flags = true;
        let mut after_dashes = false;
        while let Some((index, word)) = self.advance(end) {
            if word == "--" && !after_dashes && scope.syntax != Syntax::None {
                after_dashes = true;
                if std::mem::take(&mut reads_flags) || self.hands_over_at("", true).is_some() {
                    continue;
                }
            }
            let flags = if reads_flags { scope.read(word) } else { Vec::new() };
            if flags.is_empty() {
                if reads_flags && word.starts_with(|first| Hole::of(first).is_some_and(Hole::is_opaque)) {
                    self.possible_flag.get_or_insert(index);
                }
                self.take_operand(index, word, after_dashes);
                reads_flags &= !scope.syntax.is_ordered();
            }
            flags.into_iter().for_each(|found| self.take_flag(found, index, end));
        }
    }

    fn hands_over_at(&mut self, word: &str, after_dashes: bool) -> Option<Role> {
        if self.slots.is_none() {
            self.slots = Some(Slots::parse(self.clauses(false).fold(self.entry.meaning, Meaning::overlaid).operands));
        }
        self.slots.as_ref()?.hands_over_at(word, self.tally, after_dashes)
    }

    fn take_operand(&mut self, index: usize, word: &str, after_dashes: bool) {
        let handed_over = self.hands_over_at(word, after_dashes);
        self.tally.all += 1;
        self.tally.assignments += usize::from(scan::holds(word, b'='));
        self.push(Role::Text, word, index, true);
        let Some(role) = handed_over else { return };
        self.handover = Some(self.call.arguments.len() - 1);
        if role.is_command() {
            self.next = self.argv.len();
        } else if role == Role::Task && !after_dashes {
            self.skip_dashes();
        }
        while let Some((index, word)) = self.advance(usize::MAX) {
            self.push(Role::Text, word, index, true);
        }
    }

    /// Takes a flag of the word at `index`, and its values from the words before `end`.
    fn take_flag(&mut self, found: Found<'t, 'w>, index: usize, end: usize) {
        let Found::Listed { flag, mut attached } = found else {
            self.call.unlisted.get_or_insert(index);
            return;
        };
        if let ("", Some(value)) = (flag.roles, attached) {
            match value.trim_start_matches('$').to_ascii_lowercase().as_str() {
                "false" | "0" => return,
                "true" | "1" => {}
                _ => _ = self.call.unlisted.get_or_insert(index),
            }
        }
        let first_value = self.call.arguments.len();
        for role in flag.role_words().filter_map(Role::from_word) {
            match attached.take() {
                Some(program) if role.is_command() => self.take_attached_command(program, index),
                Some(value) => self.push(role, value, index, false),
                None if flag.only_attached => {}
                None => self.take_value(role, end),
            }
        }
        self.note(flag, first_value);
    }

    fn take_value(&mut self, role: Role, end: usize) {
        if role.is_command() {
            self.skip_dashes();
        }
        if let Some((index, value)) = self.advance(if role.is_command() { usize::MAX } else { end }) {
            self.push(role, value, index, false);
        }
        if role.is_command() {
            self.next = self.argv.len();
        }
    }

    /// In `--exec=rm x` the command is no tail of argv, so it is given as shell text.
    fn take_attached_command(&mut self, program: &str, index: usize) {
        let words = std::iter::once(program).chain(self.argv.iter().skip(self.next).map(String::as_str));
        self.push(Role::Shell, &words.map(text::quote).collect::<Vec<_>>().join(" "), index, false);
        self.next = self.argv.len();
    }

    fn skip_dashes(&mut self) {
        self.next += usize::from(self.argv.get(self.next).is_some_and(|word| word == "--"));
    }

    fn push(&mut self, role: Role, value: &str, word: usize, is_operand: bool) {
        self.call.arguments.push(Argument { role, value: value.into(), word, is_operand });
    }

    /// Records that a flag was given, with the arguments from `first_value` on.
    fn note(&mut self, flag: Flag<'t>, first_value: usize) {
        let values = self.call.arguments.get(first_value..).unwrap_or_default().iter().cloned();
        match self.call.flags.iter_mut().find(|(seen, _)| *seen == flag) {
            Some((_, earlier)) => earlier.extend(values),
            None => self.call.flags.push((flag, values.collect())),
        }
        if self.tally.all < MAX_OPERANDS_BEFORE_HANDOVER {
            self.slots = None;
        }
    }

    /// The entry's `when` clauses that hold. Those that test operands wait until the words are `all_read`.
    fn clauses(&self, all_read: bool) -> impl Iterator<Item = Meaning<'t>> {
        let is_met = move |(subject, wanted): (&str, Option<&str>)| {
            let is_wanted = |value: &str| wanted.is_none_or(|it| fits(it, value) || it.eq_ignore_ascii_case(value));
            match subject {
                NO_OPERANDS => self.tally.all == 0,
                SEVERAL_OPERANDS => self.tally.all > 1,
                OPERAND => self.call.operands().any(|operand| is_wanted(&operand.value)),
                flag if wanted.is_some() => self.call.value(flag).is_some_and(is_wanted),
                flag => self.call.has(flag),
            }
        };
        let holds = move |test| Term::all(test).all(|term| term.alternatives().any(is_met) != term.negated);
        self.entry
            .when()
            .filter(move |(test, _)| (all_read || !test.contains(OPERAND)) && holds(test))
            .map(|(_, then)| then)
    }

    /// Whether some flag would make the program do more than read.
    fn has_powerful_flag(&self, scope: &Scope<'t>) -> bool {
        let mut roles = scope.flags().flat_map(Flag::role_words).filter_map(Role::from_word);
        roles.any(|role| !role.only_reads()) || self.entry.when().any(|(_, then)| !then.only_reads())
    }

    fn finish(self, route: &Route<'t>, scope: &Scope<'t>) -> Invocation<'t> {
        let clauses: Vec<_> = self.clauses(true).collect();
        let meaning = clauses.iter().copied().fold(self.entry.meaning, Meaning::overlaid);
        let possible_flag = self.possible_flag.filter(|_| !route.is_hidden && self.has_powerful_flag(scope));
        let mut call = self.call;
        clauses.iter().flat_map(|then| pieces(then.flags, b' ')).for_each(|flag| call.recast(Flag::parse(flag)));
        Slots::parse(meaning.operands).assign(&mut call.arguments, self.handover);
        call.output = Output::from_word(meaning.output).unwrap_or_default();
        call.effects = pieces(meaning.effects, b' ').filter_map(DeclaredEffect::from_word).collect();
        let lacks_subcommand = self.entry.has_subcommands() && meaning.operands.is_empty() && self.tally.all > 0;
        let is_harmless = call.effects.iter().all(|effect| effect.is_harmless());
        if is_harmless && call.operands().all(|operand| operand.role.only_reads()) {
            call.unlisted = call.unlisted.or(possible_flag);
        }
        if route.is_hidden {
            call.add(DeclaredEffect::Unknown);
        } else if call.effects.is_empty() || lacks_subcommand && is_harmless {
            call.add(DeclaredEffect::Change);
        }
        if call.unlisted.is_some() && !call.effects.contains(&DeclaredEffect::Change) {
            call.effects.push(DeclaredEffect::Change);
        }
        call
    }
}

impl Invocation<'_> {
    /// Gives the values of a flag the role that it has here.
    fn recast(&mut self, flag: Flag<'_>) {
        let words: Vec<usize> = self.values(flag.spellings).map(|value| value.word).collect();
        for value in self.arguments.iter_mut().filter(|argument| words.binary_search(&argument.word).is_ok()) {
            value.role = Role::from_word(flag.roles).unwrap_or(value.role);
        }
    }

    fn add(&mut self, effect: DeclaredEffect) {
        self.effects.retain(|other| *other != DeclaredEffect::Inspect && *other != effect);
        self.effects.push(effect);
    }
}
