//! Python, JavaScript (mongosh's too), Ruby and Perl.
//!
//! One lenient parser lowers all four to the same small tree, and one abstract interpreter runs it. What each library
//! call does is data. A program can reach the outside only through a name that it did not define, so the reader is
//! sound as long as every such name is either in the library or reported as unknown.
//!
//! PHP, Lua, R, Julia and Elixir are read by the nearest of those grammars. That finds their common calls, and proves
//! nothing.

mod library;
mod parse;
mod run;
#[cfg(test)]
mod tests;
mod tree;

use super::{Deed, Language, Surroundings};

pub fn deeds(language: Language, source: &str, surroundings: &Surroundings<'_>) -> Vec<Deed> {
    let roughly = |grammar| {
        let unsure = Deed::unknown("code that is only searched for common calls");
        [vec![unsure], run::deeds(grammar, language, source, surroundings)].concat()
    };
    match language {
        Language::Mongo => run::deeds(Language::JavaScript, language, &without_helpers(source), surroundings),
        Language::Php => roughly(Language::Perl),
        Language::Lua => roughly(Language::JavaScript),
        Language::R | Language::Julia => roughly(Language::Python),
        Language::Elixir => roughly(Language::Ruby),
        _ => run::deeds(language, language, source, surroundings),
    }
}

/// Leaves out the lines of mongosh that are not JavaScript.
fn without_helpers(source: &str) -> String {
    let is_helper = |line: &str| match line.split_whitespace().collect::<Vec<_>>().as_slice() {
        ["use" | "show", name] => !name.contains('('),
        words => matches!(words, ["exit" | "quit" | "it"]),
    };
    source.split_inclusive(['\n', ';']).filter(|line| !is_helper(line.trim_end_matches(';'))).collect()
}
