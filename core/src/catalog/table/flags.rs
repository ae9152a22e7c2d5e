//! Reads one word as flags, in each of the syntaxes.

use super::format::blob::Record;
use super::format::grammar::Flag;
use super::format::vocabulary::Syntax;
use crate::base::text::scan;

/// One flag found in a word.
#[derive(Clone, Copy, Debug)]
pub enum Found<'t, 'w> {
    Listed { flag: Flag<'t>, attached: Option<&'w str> },
    Unlisted,
}

impl Found<'_, '_> {
    /// How many of the following words are its values.
    pub fn words_wanted(self) -> usize {
        match self {
            Self::Listed { flag, attached } if !flag.only_attached => {
                flag.role_words().count().saturating_sub(usize::from(attached.is_some()))
            }
            _ => 0,
        }
    }
}

/// The flags in force at some point of a command.
#[derive(Clone, Debug)]
pub struct Scope<'t> {
    pub syntax: Syntax,
    /// Where a spelling is in several, the first list has it.
    lists: Vec<&'t str>,
}

impl<'t> Scope<'t> {
    /// Just after the first `depth` records of a program and its subcommands. A later subcommand's flags count too,
    /// last of all: many programs take them early.
    pub fn new(records: &[Record<'t>], depth: usize) -> Self {
        let (reached, later) = records.split_at(depth.min(records.len()));
        Self {
            syntax: reached.last().and_then(|record| Syntax::from_word(record.syntax)).unwrap_or_default(),
            lists: reached.iter().rev().chain(later).map(|record| record.meaning.flags).collect(),
        }
    }

    /// The flags in a word. There are none in an operand.
    pub fn read<'w>(&self, word: &'w str) -> Vec<Found<'t, 'w>> {
        match (self.syntax, word.as_bytes()) {
            (Syntax::None, _) => Vec::new(),
            (Syntax::Windows, [b'/' | b'-', _, ..]) => self.read_windows(word),
            (Syntax::PowerShell, [b'-', b'0'..=b'9', ..]) => Vec::new(),
            (Syntax::PowerShell, [b'-', _, ..]) => {
                let (name, attached) = split_value(word, b":");
                let flag = self.named(name).or_else(|| self.abbreviated(name).map(|(flag, _)| flag));
                vec![found(flag, attached.filter(|value| !value.is_empty()))]
            }
            (Syntax::Go | Syntax::GoOrdered, [b'-', _, ..]) => vec![self.read_go(word)],
            (_, [b'-', b'-', ..]) => {
                let (name, attached) = split_value(word, b"=");
                self.read_long(name, attached)
            }
            (_, [b'-', _, ..]) => self.read_bundle(word),
            (_, [b'+', _, ..]) => Vec::from_iter(self.named(word).map(|flag| found(Some(flag), None))),
            _ => Vec::new(),
        }
    }

    fn read_long<'w>(&self, name: &str, attached: Option<&'w str>) -> Vec<Found<'t, 'w>> {
        if let Some(flag) = self.named(name) {
            return vec![found(Some(flag), attached)];
        }
        // Whole words (`--force` of `--force-color`) may well be a flag that the entry lacks.
        match self.abbreviated(name) {
            Some((flag, rest)) if !rest.starts_with('-') || !matches!(flag.roles, "" | "text") => {
                vec![found(Some(flag), attached)]
            }
            Some((flag, _)) if attached.is_some() => vec![Found::Unlisted, found(Some(flag), attached)],
            _ => vec![Found::Unlisted],
        }
    }

    fn read_bundle<'w>(&self, word: &'w str) -> Vec<Found<'t, 'w>> {
        let (name, attached) = split_value(word, b"=");
        if name.len() > 2
            && let Some(flag) = self.named(name)
        {
            return vec![found(Some(flag), attached)];
        }
        let mut flags = Vec::new();
        let mut letters = word.get(1..).unwrap_or_default().chars();
        let mut tried = Vec::new();
        while let Some(letter) = letters.next() {
            // A letter counts once, and all that are not ASCII as one, which bounds the work on a long word.
            let letter = if letter.is_ascii() { letter } else { char::REPLACEMENT_CHARACTER };
            if tried.contains(&letter) {
                continue;
            }
            tried.push(letter);
            let flag = self.named(&String::from_iter(['-', letter]));
            let flag = flag.or_else(|| if letter.is_ascii_digit() { self.named("-NUM") } else { None });
            let rest = letters.as_str();
            let after_equals = rest.strip_prefix('=').filter(|value| !value.is_empty());
            if flag.is_some_and(|flag| !flag.roles.is_empty()) || after_equals.is_some() {
                flags.push(found(flag, after_equals.or(Some(rest)).filter(|value| !value.is_empty())));
                break;
            }
            flags.push(found(flag, None));
        }
        flags
    }

    fn read_go<'w>(&self, word: &'w str) -> Found<'t, 'w> {
        let (name, attached) = split_value(word, b"=");
        let bare = name.strip_prefix("--").or(name.strip_prefix('-')).unwrap_or(name);
        let is_number = bare.bytes().all(|byte| byte.is_ascii_digit());
        let flag = self.named(&format!("-{bare}")).or_else(|| self.named(&format!("--{bare}")));
        if let Some(flag) = flag.or_else(|| if is_number { self.named("-NUM") } else { None }) {
            return found(Some(flag), attached);
        }
        // Compilers join a value to its letter: `-O2`, `-I/usr/include`.
        let joined = word.split_at_checked(2).and_then(|(letter, value)| {
            let is_capital = letter.ends_with(|letter: char| letter.is_ascii_uppercase());
            let flag = self.named(letter).filter(|flag| flag.only_attached || is_capital && !flag.roles.is_empty())?;
            Some(found(Some(flag), Some(value)))
        });
        joined.unwrap_or(Found::Unlisted)
    }

    fn read_windows<'w>(&self, word: &'w str) -> Vec<Found<'t, 'w>> {
        // Git Bash needs the slash doubled.
        let (name, attached) = split_value(word.trim_start_matches(['/', '-']), b":=");
        let slashed = |name: &str| self.named(&format!("/{name}")).or_else(|| self.named(&format!("-{name}")));
        if !name.contains('/') {
            return vec![found(slashed(name), attached)];
        }
        // `/s/q` is two switches, and `/c/Users` a path.
        let switches = name.split('/').map(|name| slashed(name).map(|flag| found(Some(flag), None)));
        switches.collect::<Option<_>>().unwrap_or_default()
    }

    pub fn flags(&self) -> impl Iterator<Item = Flag<'t>> {
        self.lists.iter().flat_map(|list| scan::pieces(list, b' ')).map(Flag::parse)
    }

    fn starts_with(&self, text: &str, start: &str) -> bool {
        let fits = |head: &str| head == start || self.syntax.ignores_case() && head.eq_ignore_ascii_case(start);
        text.get(..start.len()).is_some_and(fits)
    }

    /// The flags that may hold this text. Searching the lists as plain text is far quicker than parsing each flag.
    fn holding<'s>(&'s self, text: &'s str) -> impl Iterator<Item = Flag<'t>> + 's {
        let text = if self.syntax.ignores_case() { "" } else { text };
        self.lists.iter().flat_map(move |&list| {
            let mut rest = list;
            std::iter::from_fn(move || {
                let before = rest.as_bytes().get(..scan::find(rest, text).filter(|_| !rest.is_empty())?)?;
                rest = rest.get(before.iter().rposition(|&byte| byte == b' ').map_or(0, |at| at + 1)..)?;
                Some(Flag::parse(scan::take(&mut rest, b' ')))
            })
        })
    }

    /// The flag with this spelling, or else with one like `--no-*` that covers it.
    fn named(&self, name: &str) -> Option<Flag<'t>> {
        let is_name = |spelling: &str| spelling.len() == name.len() && self.starts_with(spelling, name);
        let covers = |spelling: &str| spelling.strip_suffix('*').is_some_and(|start| self.starts_with(name, start));
        let exact = self.holding(name).find(|flag| flag.spellings().any(is_name));
        exact.or_else(|| self.holding("*").find(|flag| flag.spellings().any(covers)))
    }

    /// The one flag that starts so, and the rest of its spelling.
    fn abbreviated(&self, start: &str) -> Option<(Flag<'t>, &'t str)> {
        let mut candidates = self.holding(start).filter_map(|flag| {
            Some((flag, flag.spellings().find(|spelling| self.starts_with(spelling, start))?.get(start.len()..)?))
        });
        let (flag, rest) = candidates.next()?;
        candidates.all(|(other, other_rest)| other == flag || other_rest == rest).then_some((flag, rest))
    }
}

fn found<'t, 'w>(flag: Option<Flag<'t>>, attached: Option<&'w str>) -> Found<'t, 'w> {
    flag.map_or(Found::Unlisted, |flag| Found::Listed { flag, attached })
}

fn split_value<'w>(word: &'w str, separators: &[u8]) -> (&'w str, Option<&'w str>) {
    let cuts = separators.iter().filter_map(|&separator| scan::cut(word, separator));
    cuts.min_by_key(|(name, _)| name.len()).map_or((word, None), |(name, value)| (name, Some(value)))
}
