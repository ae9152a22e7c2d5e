//! A command's words, in each of the ways that they may come out.

use super::{Mode, combine};
use crate::eval::process::MAX_ALTERNATIVES;
use crate::eval::shells::bourne::state::Bourne;
use crate::parse::syntax::{Part, Span, Word};

/// Past this many words, alternatives are merged once the budget is spent.
const LONG_LIST: usize = 64;

/// One way that a list of words may come out.
#[derive(Clone, Default)]
pub struct Words {
    pub argv: Vec<String>,
    pub spans: Vec<Span>,
    /// There are too many other ways for all to be tried.
    pub is_sample: bool,
}

impl Words {
    /// Whether the program and the flags are the same, and in the same places.
    fn is_like(&self, other: &Self) -> bool {
        let is_operand = |word: &String| !word.starts_with('-');
        self.argv.len() == other.argv.len()
            && self.argv.first() == other.argv.first()
            && self
                .argv
                .iter()
                .zip(&other.argv)
                .all(|(one, other)| one == other || (is_operand(one) && is_operand(other)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Splitting {
    Fields,
    /// The word stays one field, as an argument of `export` does.
    None,
}

/// The text of a word in which no shell expands anything, as most words are.
fn literal(word: &Word) -> Option<&str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.' | b'/' | b':' | b',');
    match word.parts.as_slice() {
        [Part::Quoted(text)] => Some(text),
        [Part::Bare(text)] if text.bytes().all(is_plain) => Some(text),
        _ => None,
    }
}

impl Bourne<'_, '_> {
    pub(in crate::eval::shells::bourne) fn expand_words(&mut self, words: &[Word]) -> Vec<Words> {
        let mut lists = vec![Words::default()];
        for word in words {
            self.extend_words(&mut lists, word, Splitting::Fields);
        }
        lists
    }

    /// Adds one word to each list.
    pub(in crate::eval::shells::bourne) fn extend_words(
        &mut self,
        lists: &mut Vec<Words>,
        word: &Word,
        splitting: Splitting,
    ) {
        let span = self.process.frame.place_span(word.span);
        if let Some(text) = literal(word) {
            for list in lists.iter_mut() {
                list.argv.push(text.into());
                list.spans.push(span);
            }
            return self.afford_lists(lists);
        }
        let choices =
            if splitting == Splitting::None { self.expand_as(word, Mode::Text) } else { self.expand_word(word) };
        self.process.budget.spend(choices.len().saturating_sub(lists.len()));
        let is_sample = lists.len() > 1 && choices.len() > 1 && lists.len() * choices.len() > MAX_ALTERNATIVES;
        combine(lists, &choices, |list, fields| {
            list.is_sample |= is_sample;
            list.argv.extend_from_slice(fields);
            list.spans.resize(list.argv.len(), span);
        });
        self.afford_lists(lists);
    }

    /// Pays for one more word in each list. With no budget left, long lists that differ only in operands become one.
    fn afford_lists(&mut self, lists: &mut Vec<Words>) {
        self.process.budget.spend(lists.len().saturating_sub(1));
        let is_due =
            lists.first().is_some_and(|first| first.argv.len() >= LONG_LIST && first.argv.len().is_power_of_two());
        if lists.len() < 2 || !is_due || !self.process.budget.is_spent() {
            return;
        }
        let mut alike: Vec<Vec<Words>> = Vec::new();
        for list in std::mem::take(lists) {
            match alike.iter_mut().find(|group| group.first().is_some_and(|first| first.is_like(&list))) {
                Some(group) => group.push(list),
                None => alike.push(vec![list]),
            }
        }
        for mut group in alike {
            let Some(mut merged) = group.pop() else { continue };
            for (index, word) in merged.argv.iter_mut().enumerate() {
                let others = group.iter().filter_map(|other| other.argv.get(index));
                if others.clone().any(|other| other != word) {
                    *word = self.process.holes.one_of(others.chain([&*word]).cloned().collect());
                }
            }
            lists.push(merged);
        }
    }
}
