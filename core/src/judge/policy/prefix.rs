//! A rule's `prefix`: the words that a command starts with, and the flags that it is given.

use super::budget::{RuleBudget, Trial};
use super::written;
use crate::base::order;
use crate::base::text::{self, pattern};
use crate::catalog::table::{DeclaredEffect, Invocation, Role, Table};

/// A program's name, and then its operands and flags.
pub struct Prefix {
    pub words: Vec<String>,
}

/// A flag that a prefix names, with the value that it is to have.
struct WantedFlag<'a> {
    name: &'a str,
    value: Option<&'a str>,
    /// The table knows it, and so its other spellings.
    is_declared: bool,
}

/// A command's words, and what the table makes of them.
struct Spelling<'a> {
    argv: &'a [String],
    invocation: Option<Invocation<'a>>,
}

impl Prefix {
    /// The prefixes that one string stands for.
    pub fn from_text(written: &str) -> Result<Vec<Self>, String> {
        let split = |text: &String| Self::new(text.split_whitespace().map(String::from).collect());
        let joined = written.split_whitespace().collect::<Vec<_>>().join(" ");
        written::alternatives(written::plain(&joined)?)?.iter().map(split).collect()
    }

    /// A list holds the words of one prefix, unless its first item is several words: then each item is a prefix.
    pub fn from_list(items: Vec<String>) -> Result<Vec<Self>, String> {
        if items.first().is_some_and(|first| first.trim().contains(' ') && !first.contains(['/', '\\'])) {
            let each: Result<Vec<_>, _> = items.iter().map(|item| Self::from_text(item)).collect();
            return Ok(each?.into_iter().flatten().collect());
        }
        if is_list_of_programs(&items) {
            let (choice, words) = (items.join(","), items.join(" "));
            return Err(format!(
                "a list holds the words of one command, so this matches only `{words}`; write \"{{{choice}}}\" for any \
                 of them, or \"{words}\" if that is meant"
            ));
        }
        Ok(vec![Self::new(items)?])
    }

    fn new(mut words: Vec<String>) -> Result<Self, String> {
        if let Some(operator) = words.iter().find(|word| matches!(word.as_str(), "|" | "||" | "&&" | ">" | ">>")) {
            return Err(format!("`prefix` sees the words of one command, never a `{operator}`; use `match` for that"));
        }
        if words.first().is_none_or(|first| first.contains('=') || first.starts_with('-')) {
            return Err("`prefix` starts with a program's name; use `contains` for other text".into());
        }
        // Agents' own rules end in ` *`, for "and whatever follows". In `rm *` it is the shell's.
        if words.len() > 1 && words.last().is_some_and(|last| last == "*") && !ends_in_path(&words) {
            words.pop();
        }
        Ok(Self { words })
    }

    /// Looks past flags and their values, so that `git push` finds `git -C x push`. A flag may stand anywhere.
    pub fn may_start(&self, table: &Table, argv: &[String], budget: &RuleBudget) -> bool {
        let (Some(program), Some(wanted)) = (argv.first(), self.words.first()) else { return false };
        let is_program =
            || fits(&program_name(wanted).to_ascii_lowercase(), &program_name(program).to_ascii_lowercase());
        if !budget.affords(Trial::Names(1)) || !is_program() || !budget.affords(Trial::Reading(argv.len())) {
            return false;
        }
        let (wanted, given) = (Spelling::new(table, &self.words), Spelling::new(table, argv));
        given.may_have_operands(&wanted) && wanted.flags().iter().all(|flag| given.may_have_flag(flag))
    }

    /// The words as they are written, or the same words with their declared flags spelt or placed otherwise.
    pub fn surely_starts(&self, table: &Table, argv: &[String], budget: &RuleBudget) -> bool {
        if !budget.affords(Trial::Names(1)) || argv.first() != self.words.first() {
            return false;
        }
        let is_as_written = argv.len() >= self.words.len()
            && self.words.iter().zip(argv).all(|(wanted, word)| wanted == word || surely_fits(wanted, word));
        if !self.words.iter().any(|word| is_flag(word)) || !budget.affords(Trial::Reading(argv.len())) {
            return is_as_written;
        }
        let (wanted, given) = (Spelling::new(table, &self.words), Spelling::new(table, argv));
        let flags = wanted.flags();
        let mut declared = flags.iter().filter(|flag| flag.is_declared);
        let is_respelt = || flags.iter().all(|flag| flag.is_declared) && given.surely_has_operands(&wanted, &flags);
        (is_as_written || is_respelt()) && declared.all(|flag| given.surely_has_flag(flag))
    }
}

impl<'a> Spelling<'a> {
    fn new(table: &'a Table, argv: &'a [String]) -> Self {
        Self { argv, invocation: table.invocation(argv) }
    }

    fn has(&self, flag: &str) -> bool {
        self.invocation.as_ref().is_some_and(|invocation| invocation.has(flag))
    }

    /// The values of a declared flag, each with its index in `argv`.
    fn values(&self, flag: &str) -> Vec<(usize, &str)> {
        let values = self.invocation.iter().flat_map(|invocation| invocation.values(flag));
        values.map(|value| (value.word, value.value.as_str())).collect()
    }

    /// The words after the program that are not the values of declared flags, each with its index.
    fn free_words(&self) -> Vec<(usize, &'a str)> {
        let arguments = self.invocation.iter().flat_map(|invocation| &invocation.arguments);
        let mut taken: Vec<usize> = arguments.filter(|it| !it.is_operand).map(|value| value.word).collect();
        order::sort(&mut taken);
        let words = self.argv.iter().map(String::as_str).enumerate().skip(1);
        words.filter(|&(index, word)| is_flag(word) || taken.binary_search(&index).is_err()).collect()
    }

    fn operands(&self) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        self.free_words().into_iter().filter(|(_, word)| !is_flag(word))
    }

    fn flags(&self) -> Vec<WantedFlag<'_>> {
        let flags = self.free_words().into_iter().filter(|(_, word)| is_flag(word));
        flags
            .map(|(index, word)| {
                let (name, attached) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
                let next = self.values(name).into_iter().find(|(at, _)| *at == index + 1).map(|(_, value)| value);
                WantedFlag { name, value: attached.or(next), is_declared: self.has(name) }
            })
            .collect()
    }

    fn may_have_operands(&self, wanted: &Spelling<'_>) -> bool {
        // In `acme --env prod`, where the table does not know the flag, `prod` may be its value.
        let is_given_as_value = |index: usize, word: &str| {
            let flag = wanted.argv.get(index - 1).filter(|flag| is_flag(flag) && !wanted.has(flag));
            flag.is_some_and(|flag| self.may_have_value(flag, word))
        };
        let operands = wanted.operands().filter(|&(index, word)| !is_given_as_value(index, word));
        let mut operands = operands.map(|(_, word)| word).peekable();
        let mut previous_flag = None;
        for (index, word) in self.free_words() {
            let is_wanted = operands.next_if(|wanted| may_fit(wanted, word)).is_some();
            if !is_wanted && !is_flag(word) && previous_flag != Some(index - 1) {
                break;
            }
            previous_flag = (is_flag(word) && !word.contains('=')).then_some(index);
        }
        operands.peek().is_none()
    }

    fn may_have_flag(&self, flag: &WantedFlag<'_>) -> bool {
        let free = self.free_words();
        if free.iter().any(|(_, word)| text::has_opaque(word) && pattern::matches(word, flag.name)) {
            return true;
        }
        if let Some(wanted) = flag.value {
            return self.may_have_value(flag.name, wanted);
        }
        let letters = bundled_letters(flag.name).filter(|_| !flag.is_declared);
        let has_letter = |letter: char| self.has(&format!("-{letter}"));
        self.has(flag.name)
            || letters.is_some_and(|letters| letters.chars().all(has_letter))
            || self.argv.iter().skip(1).any(|word| spells_flag(word, flag.name))
    }

    /// By the table, or else as the flag is spelt: with the value after it, or after its `=`.
    fn may_have_value(&self, flag: &str, wanted: &str) -> bool {
        let next = self.argv.iter().zip(self.argv.iter().skip(1)).filter(|(word, _)| *word == flag);
        let attached = self.argv.iter().filter_map(|word| word.strip_prefix(flag)?.strip_prefix('='));
        let declared = self.values(flag).into_iter().map(|(_, value)| value);
        declared.chain(next.map(|(_, value)| value.as_str())).chain(attached).any(|value| may_fit(wanted, value))
    }

    /// No other flag may come before them, since it could change what they mean: `git -c … push`.
    fn surely_has_operands(&self, wanted: &Spelling<'_>, flags: &[WantedFlag<'_>]) -> bool {
        let is_named = |index: usize| {
            flags.iter().any(|flag| self.values(flag.name).iter().any(|(at, _)| (index..=index + 1).contains(at)))
        };
        let mut given = self.free_words().into_iter().filter(|&(index, word)| !(is_flag(word) && is_named(index)));
        let is_read_whole = self.invocation.as_ref().is_some_and(|invocation| invocation.unlisted.is_none());
        is_read_whole
            && wanted.operands().all(|(_, wanted)| given.next().is_some_and(|(_, word)| surely_fits(wanted, word)))
    }

    /// A later word could give the flag another value, so every word must be known.
    fn surely_has_flag(&self, flag: &WantedFlag<'_>) -> bool {
        let Some(wanted) = flag.value else { return self.has(flag.name) };
        let values = self.values(flag.name);
        let is_wanted = |(_, value): &(usize, &str)| wanted == *value || surely_fits(wanted, value);
        self.has(flag.name) && values.iter().all(is_wanted) && !self.argv.iter().any(|word| text::has_opaque(word))
    }
}

fn is_flag(word: &str) -> bool {
    word.starts_with('-')
}

/// A `*` in a longer word of a prefix stands for any text, and a final `:*` for none too.
fn fits(wanted: &str, word: &str) -> bool {
    let is_glob = wanted.len() > 1 && wanted.contains('*');
    wanted == word
        || wanted.strip_suffix(":*") == Some(word)
        || (is_glob && pattern::matches(&wanted.replace('*', &text::Hole::Star.char().to_string()), word))
}

fn may_fit(wanted: &str, word: &str) -> bool {
    fits(wanted, word) || pattern::matches(word, wanted)
}

fn surely_fits(wanted: &str, word: &str) -> bool {
    text::is_known(word) && !is_flag(word) && fits(wanted, word)
}

/// Whether a word gives a flag that the table does not know: alone, with a value, or among other letters.
fn spells_flag(word: &str, flag: &str) -> bool {
    let is_bundled = match (bundled_letters(flag), bundled_letters(word)) {
        (Some(wanted), Some(given)) => wanted.chars().all(|letter| given.contains(letter)),
        _ => false,
    };
    is_bundled || word.strip_prefix(flag).is_some_and(|rest| rest.is_empty() || rest.starts_with('='))
}

fn bundled_letters(word: &str) -> Option<&str> {
    word.strip_prefix('-').filter(|rest| !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

fn program_name(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    name.strip_suffix(".exe").unwrap_or(name)
}

/// Whether the table takes the last word for a file.
fn ends_in_path(words: &[String]) -> bool {
    let table = Table::default();
    let role = table.invocation(words).and_then(|call| Some(call.operands().last()?.role));
    role.is_some_and(Role::is_path)
}

/// Whether a list such as `["kubectl", "helm"]` names programs, of which the first makes no sense of the second.
fn is_list_of_programs(items: &[String]) -> bool {
    let name = |item: &String| item.split(' ').next().unwrap_or_default().to_owned();
    if items.len() < 2 || !items.iter().rev().all(|item| Table::is_built_in(&name(item))) {
        return false;
    }
    let (table, names) = (Table::default(), items.iter().take(2).map(name).collect::<Vec<_>>());
    let ([first, second], Some(together)) = (names.as_slice(), table.invocation(&names)) else { return false };
    let Some(alone) = table.invocation(std::slice::from_ref(second)) else { return false };
    let role = together.operands().next().map(|operand| operand.role);
    let is_run = role.is_some_and(|role| role.is_command() || matches!(role, Role::Task | Role::Shell));
    if !together.verb.is_empty() || is_run {
        return false;
    }
    // Programs such as `test` and `install` have the names of everyday subcommands and files.
    let is_tool = Table::has_subcommands(second)
        || alone.effects.iter().any(|it| matches!(it, DeclaredEffect::Network | DeclaredEffect::Query));
    if Table::has_subcommands(first) {
        return is_tool;
    }
    let takes_no_program = role.is_some_and(|role| !matches!(role, Role::Text | Role::Subject));
    takes_no_program && (is_tool || alone.effects != [DeclaredEffect::Inspect])
}
