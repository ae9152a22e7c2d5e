//! Python, JavaScript (mongosh's too), Ruby and Perl.
//!
//! One lenient parser lowers all four to the same small tree, and one abstract interpreter runs it. What each library
//! call does is data. A program can reach the outside only through a name that it did not define, so the reader is
//! sound as long as every such name is either in the library or reported as unknown.

mod library;
mod parse;
mod run;
#[cfg(test)]
mod tests;
mod tree;

use super::{Deed, Language, Surroundings};

pub fn deeds(language: Language, source: &str, surroundings: &Surroundings<'_>) -> Vec<Deed> {
    if language != Language::Mongo {
        return run::deeds(language, false, source, surroundings);
    }
    let is_helper = |line: &str| match line.split_whitespace().collect::<Vec<_>>().as_slice() {
        ["use" | "show", name] => !name.contains('('),
        words => matches!(words, ["exit" | "quit" | "it"]),
    };
    let statements = source.split_inclusive(['\n', ';']).filter(|line| !is_helper(line.trim_end_matches(';')));
    run::deeds(Language::JavaScript, true, &statements.collect::<String>(), surroundings)
}
