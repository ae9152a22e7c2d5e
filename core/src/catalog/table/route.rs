//! Finds the subcommands that a command names.

use std::cmp::Reverse;

use super::flags::{Found, Scope};
use super::format::blob::Record;
use super::format::grammar::fits;
use crate::base::text;
use crate::base::text::scan::{cut, pieces};

/// How many words that are not flags may go into one subcommand's name.
const LOOKAHEAD: usize = 8;

/// The way from a program down to the entry that judges a command.
#[derive(Clone, Debug)]
pub struct Route<'t> {
    /// The program's, then each subcommand's.
    pub records: Vec<Record<'t>>,
    pub verb: Vec<&'t str>,
    /// Each word of a subcommand's name: its index in argv, and how many records are in force after it.
    pub words: Vec<(usize, usize)>,
    /// A word that we cannot see stands where a subcommand may.
    pub is_hidden: bool,
    /// Words of the names that are more than a bare `*`.
    telling_words: usize,
    /// Words passed over, by `**` or as the value of an unlisted flag.
    passed_over: usize,
    letters: usize,
}

#[derive(Clone, Copy)]
struct Candidate<'w> {
    index: usize,
    word: &'w str,
    /// It follows an unlisted flag.
    may_be_value: bool,
}

impl<'t> Route<'t> {
    pub fn find(program: Record<'t>, argv: &[String]) -> Self {
        let (verb, words) = (Vec::new(), Vec::new());
        Self { records: vec![program], verb, words, is_hidden: false, telling_words: 0, passed_over: 0, letters: 0 }
            .extend(argv)
    }

    /// The index just past the last subcommand.
    pub fn end(&self) -> usize {
        self.words.last().map_or(1, |(index, _)| index + 1)
    }

    /// The most specific route that starts as this one.
    fn extend(mut self, argv: &[String]) -> Self {
        let Some(parent) = self.records.last().copied().filter(Record::has_subcommands) else { return self };
        let scope = Scope::new(&self.records, self.records.len());
        let candidates = candidates(&scope, argv, self.end());
        let Some(first) = candidates.first() else { return self };
        let matcher = Matcher { ignores_case: scope.syntax.ignores_case() };
        let mut best: Option<Self> = None;
        let mut starts_a_name = false;
        for (name, record) in parent.subcommands(first.initial()) {
            for spelling in pieces(name, b'|').filter(|spelling| first.may_start(spelling)) {
                let mut taken = Vec::new();
                if let Some(passed_over) = matcher.take(spelling, &candidates, &mut taken) {
                    let route = self.with(name, spelling, record(), &taken, passed_over).extend(argv);
                    best = best.filter(|best| best.rank() >= route.rank()).or(Some(route));
                }
                starts_a_name |= cut(spelling, b' ').is_some_and(|(start, _)| fits(start, first.word));
            }
        }
        best.unwrap_or_else(|| {
            self.is_hidden |= candidates.iter().take(1 + usize::from(starts_a_name)).any(Candidate::is_hidden);
            self
        })
    }

    fn with(&self, name: &'t str, spelling: &str, record: Record<'t>, taken: &[Candidate<'_>], passed: usize) -> Self {
        let mut route = self.clone();
        route.records.push(record);
        route.verb.extend(pieces(name, b'|').next());
        route.words.extend(taken.iter().map(|candidate| (candidate.index, self.records.len())));
        if let Some((_, depth)) = route.words.last_mut() {
            *depth = route.records.len();
        }
        route.is_hidden |= taken.last().is_some_and(Candidate::is_hidden);
        route.telling_words += pieces(spelling, b' ').filter(|word| !matches!(*word, "*" | "**")).count();
        route.passed_over += passed;
        route.letters += spelling.bytes().filter(|byte| !matches!(byte, b'*' | b' ')).count();
        route
    }

    fn rank(&self) -> impl Ord {
        let is_complete = !self.records.last().is_some_and(Record::has_subcommands);
        (self.telling_words, is_complete, Reverse(self.passed_over), self.letters, self.words.len())
    }
}

impl Candidate<'_> {
    /// What a subcommand's name must start with, unless this word may be passed over.
    fn initial(&self) -> Option<u8> {
        (!self.may_be_value).then(|| self.word.bytes().next().unwrap_or_default())
    }

    /// A quick test that rules out most of the others.
    fn may_start(&self, spelling: &str) -> bool {
        let plain = spelling.bytes().take_while(|byte| !matches!(byte, b' ' | b'*'));
        self.may_be_value || plain.zip(self.word.bytes()).all(|(wanted, own)| wanted | 0x20 == own | 0x20)
    }

    fn is_hidden(&self) -> bool {
        text::has_opaque(self.word)
    }
}

/// The first few words from `start` that are neither flags nor surely their values.
fn candidates<'w>(scope: &Scope<'_>, argv: &'w [String], start: usize) -> Vec<Candidate<'w>> {
    let mut candidates = Vec::new();
    let mut index = start;
    let mut may_be_value = false;
    while let Some(word) = argv.get(index).filter(|word| *word != "--" && candidates.len() < LOOKAHEAD) {
        let last_flag = scope.read(word).pop();
        if last_flag.is_none() {
            candidates.push(Candidate { index, word, may_be_value });
        }
        may_be_value = matches!(last_flag, Some(Found::Unlisted)) && !word.contains('=');
        index += 1 + last_flag.map_or(0, Found::words_wanted);
    }
    candidates
}

struct Matcher {
    ignores_case: bool,
}

impl Matcher {
    /// Adds the candidates that spell the name to `taken`, and says how many it passed over.
    fn take<'w>(&self, name: &str, candidates: &[Candidate<'w>], taken: &mut Vec<Candidate<'w>>) -> Option<usize> {
        if name.is_empty() {
            return Some(0);
        }
        let (part, rest) = cut(name, b' ').unwrap_or((name, ""));
        if part == "**"
            && let Some(passed_over) = self.take(rest, candidates, taken)
        {
            return Some(passed_over);
        }
        let (candidate, later) = candidates.split_first()?;
        if fits(part, candidate.word) || self.ignores_case && part.eq_ignore_ascii_case(candidate.word) {
            taken.push(*candidate);
            match self.take(if part == "**" { name } else { rest }, later, taken) {
                Some(passed_over) => return Some(passed_over + usize::from(part == "**")),
                None => taken.pop(),
            };
        }
        if candidate.may_be_value { Some(self.take(name, later, taken)? + 1) } else { None }
    }
}
