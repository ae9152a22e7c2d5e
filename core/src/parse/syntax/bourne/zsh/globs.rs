//! What zsh adds to the words that name files.

use crate::parse::syntax::assemble::push_bare;
use crate::parse::syntax::bourne::reader::{BourneReader, Grammar};
use crate::parse::syntax::error::Parsed;
use crate::parse::syntax::modifiers::Qualifiers;
use crate::parse::syntax::tree::{Part, Word};

fn bare_text(part: &Part) -> &str {
    if let Part::Bare(text) = part { text } else { "" }
}

fn program_after_equals(word: &Word) -> Option<String> {
    let [Part::Bare(text)] = &word.parts[..] else { return None };
    text.strip_prefix('=').filter(|name| name.starts_with(char::is_alphabetic)).map(String::from)
}

impl BourneReader<'_> {
    /// Adds what stood in parentheses after `parts`: an extended glob, zsh's alternatives, or its qualifiers.
    pub fn add_group(&mut self, parts: &mut Vec<Part>, inside: Word) -> Parsed<()> {
        let is_zsh = self.grammar == Grammar::Zsh;
        let before = parts.last().map_or("", bare_text);
        let has_alternatives = inside.parts.iter().any(|part| bare_text(part).contains('|'));
        if !has_alternatives && self.is_word_end(self.at) && self.are_qualifiers(parts, &inside) {
            parts.push(Part::Qualifiers(inside));
            return Ok(());
        }
        let is_extended = before.ends_with(['+', '@', '!']) || (!is_zsh && before.ends_with(['?', '*']));
        if !is_extended && !has_alternatives {
            return Err(self.error_at("these parentheses hold no pattern and no glob qualifiers", inside.span));
        }
        // zsh's `(a|b)` is bash's `@(a|b)`.
        push_bare(parts, if is_extended { "(" } else { "@(" });
        for part in inside.parts {
            if let Part::Bare(text) = &part { push_bare(parts, text) } else { parts.push(part) }
        }
        push_bare(parts, ")");
        Ok(())
    }

    fn are_qualifiers(&self, before: &[Part], inside: &Word) -> bool {
        let text = inside.literal();
        let is_valid = inside.is_literal() && Qualifiers::read(&text).is_some();
        match self.grammar {
            Grammar::Zsh => {
                let is_glob = before.iter().any(|part| bare_text(part).contains(['*', '?', '[', '|']));
                (is_valid || !inside.is_literal()) && (is_glob || text.starts_with(['N', ':', '/', '.', '@', '-']))
            }
            // To bash, `*(D)` is a syntax error, or with `extglob` any number of Ds. Nobody means that.
            Grammar::Bash => is_valid && before.last().is_some_and(|last| bare_text(last).ends_with('*')),
            Grammar::Posix => false,
        }
    }

    /// Where the `<1-20>` that starts at `at` ends, if one does.
    pub fn number_range_end(&self, at: usize) -> Option<usize> {
        if self.grammar != Grammar::Zsh {
            return None;
        }
        let is_digit = |digit: char| digit.is_ascii_digit();
        let rest = self.slice(at, self.text.len()).strip_prefix('<')?.trim_start_matches(is_digit);
        Some(self.text.len() - rest.strip_prefix('-')?.trim_start_matches(is_digit).strip_prefix('>')?.len())
    }

    /// zsh lets the `}` that closes a group touch the word before it.
    pub fn give_back_brace(&mut self, parts: &mut Vec<Part>, start: usize) {
        let count = |brace: char| parts.iter().map(|part| bare_text(part).matches(brace).count()).sum::<usize>();
        let is_unpaired = self.at > start + 1 && self.byte(self.at - 1) == Some(b'}') && count('}') > count('{');
        if is_unpaired
            && let Some(Part::Bare(last)) = parts.last_mut()
            && last.ends_with('}')
        {
            last.pop();
            self.at -= 1;
            parts.retain(|part| *part != Part::Bare(String::new()));
        }
    }

    /// Works out zsh's forms in the words that name a program and its files.
    pub fn lower_command_words(&self, words: &mut [Word]) {
        // No program's name starts with `=`, so zsh's meaning is the only one.
        if let Some(first) = words.first_mut().filter(|_| self.grammar != Grammar::Posix)
            && let Some(name) = program_after_equals(first)
        {
            first.parts = vec![Part::Bare(name)];
        }
        for word in words {
            self.lower_file_word(word);
        }
    }

    /// Works out `=name`, and spells `*.(c|h)` as `*.{c,h}`, each of which the evaluator follows.
    pub fn lower_file_word(&self, word: &mut Word) {
        if self.grammar != Grammar::Zsh {
            return;
        }
        if let Some(name) = program_after_equals(word) {
            word.parts = vec![Part::Program(name)];
        }
        for part in &mut word.parts {
            if let Part::Bare(text) = part
                && let Some((before, group)) = text.split_once("@(")
                && let Some((inside, after)) = group.split_once(')')
                && inside.contains('|')
                && !inside.contains(['(', ',', '{'])
            {
                *text = format!("{before}{{{}}}{after}", inside.replace('|', ","));
            }
        }
    }
}
