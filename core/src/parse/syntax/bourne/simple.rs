//! Simple commands: assignments, words and redirections.

use super::reader::{BourneReader, Grammar};
use crate::parse::syntax::assemble::{push_bare, push_quoted};
use crate::parse::syntax::error::Parsed;
use crate::parse::syntax::tree::{Assignment, Descriptor, Part, Redirect, RedirectKind, Simple, Word};

impl BourneReader<'_> {
    pub fn simple(&mut self) -> Parsed<Simple> {
        let mut simple = Simple::default();
        let (start, mut end) = (self.at, self.at);
        loop {
            self.skip_blanks();
            if self.grammar == Grammar::Zsh && self.sees_keyword("}") {
                break;
            }
            if !self.redirect(&mut simple.redirects)? {
                if simple.words.is_empty() && !self.is_word_end(self.at) {
                    self.assignment_or_program(&mut simple)?;
                } else if let Some(word) = self.next_word()? {
                    simple.words.push(word);
                } else {
                    break;
                }
            }
            end = self.at;
        }
        if end == start {
            return Err(self.expected("a command"));
        }
        self.lower_command_words(&mut simple.words);
        self.join_outputs_for_pipe(&mut simple.redirects);
        // The tree of a long script is most of the memory that judging it takes.
        simple.words.shrink_to_fit();
        simple.assignments.shrink_to_fit();
        simple.redirects.shrink_to_fit();
        simple.span = self.span(start, end);
        Ok(simple)
    }

    fn assignment_or_program(&mut self, simple: &mut Simple) -> Parsed<()> {
        let start = self.at;
        let name = self.name();
        let has_index = !name.is_empty() && self.grammar != Grammar::Posix && self.eat("[");
        let index = if has_index { Some(self.subscript()?) } else { None };
        if !name.is_empty()
            && let Some(operator) = self.eat_any(&["=", "+="])
        {
            let value_start = self.at;
            let parts = if self.eat("(") { vec![Part::Array(self.array()?)] } else { Vec::new() };
            let value = self.finish_word(parts, value_start)?;
            simple.assignments.push(Assignment { name, index, append: operator == "+=", value });
            return Ok(());
        }
        let mut parts = if name.is_empty() { Vec::new() } else { vec![Part::Bare(name)] };
        if let Some(index) = index {
            push_bare(&mut parts, "[");
            for part in index.parts {
                if let Part::Bare(text) = &part { push_bare(&mut parts, text) } else { parts.push(part) }
            }
            push_bare(&mut parts, "]");
        }
        simple.words.push(self.finish_word(parts, start)?);
        Ok(())
    }

    pub fn trailing_redirects(&mut self) -> Parsed<Vec<Redirect>> {
        let mut redirects = Vec::new();
        self.skip_blanks();
        while self.redirect(&mut redirects)? {
            self.skip_blanks();
        }
        self.join_outputs_for_pipe(&mut redirects);
        Ok(redirects)
    }

    /// `a |& b` is `a 2>&1 | b`.
    fn join_outputs_for_pipe(&self, redirects: &mut Vec<Redirect>) {
        if let Some(end) = self.end_of("|&") {
            let word = Word { parts: vec![Part::Bare("1".into())], span: self.span(self.at, end) };
            redirects.push(Redirect { descriptor: Descriptor::Number(2), kind: RedirectKind::Duplicate, word });
        }
    }

    /// zsh's `>!` and `>>|` write even where `noclobber` is set. To bash `>! a` writes a file named `!`, which nobody means.
    fn skip_clobber_mark(&mut self) {
        let is_mark = match self.grammar {
            Grammar::Zsh => matches!(self.peek(), Some(b'!' | b'|')),
            Grammar::Bash => self.sees("! ") && !self.is_word_end(self.at + 2),
            Grammar::Posix => false,
        };
        self.at += usize::from(is_mark);
    }

    fn descriptor(&mut self) -> Option<Descriptor> {
        if !self.eat("{") {
            return self.take_while(|byte| byte.is_ascii_digit()).parse().ok().map(Descriptor::Number);
        }
        let name = self.name();
        (!name.is_empty() && self.eat("}")).then_some(Descriptor::Named(name))
    }

    /// Adds the redirection that starts here, if one does.
    fn redirect(&mut self, redirects: &mut Vec<Redirect>) -> Parsed<bool> {
        let start = self.at;
        let descriptor = match self.peek() {
            Some(b'<' | b'>') => None,
            Some(b'&') if self.grammar != Grammar::Posix && self.sees("&>") && self.eat("&") => {
                Some(Descriptor::BothOutputs)
            }
            Some(b'0'..=b'9' | b'{') => match self.descriptor() {
                Some(descriptor) => Some(descriptor),
                None => {
                    self.at = start;
                    return Ok(false);
                }
            },
            _ => return Ok(false),
        };
        let is_process = descriptor != Some(Descriptor::BothOutputs) && !self.is_word_end(self.at);
        let operators = ["<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">"];
        let Some(operator) = self.eat_any(&operators).filter(|_| !is_process) else {
            self.at = start;
            return Ok(false);
        };
        let is_zsh = self.grammar == Grammar::Zsh;
        let descriptor =
            if is_zsh && operator == ">>" && self.eat("&") { Some(Descriptor::BothOutputs) } else { descriptor };
        if operator.starts_with('>') {
            self.skip_clobber_mark();
        }
        let kind = match operator {
            "<" => RedirectKind::Read,
            ">" | ">|" => RedirectKind::Write,
            ">>" => RedirectKind::Append,
            "<>" => RedirectKind::ReadWrite,
            "<&" | ">&" => RedirectKind::Duplicate,
            _ => RedirectKind::Text,
        };
        self.skip_blanks();
        let word_start = self.at;
        let mut word = if kind == RedirectKind::Duplicate && self.eat("-") {
            Word { parts: vec![Part::Bare("-".into())], span: self.span_from(word_start) }
        } else {
            self.required_word()?
        };
        match (operator, &mut word.parts[..]) {
            ("<<<", _) => push_quoted(&mut word.parts, "\n"),
            ("<<" | "<<-", _) => {
                self.await_heredoc(word_start, operator);
                word.parts = vec![Part::Quoted(String::new())];
            }
            // `3>&1-` also closes the original, which loses nothing.
            ("<&" | ">&", [Part::Bare(text)]) if text.strip_suffix('-').is_some_and(|n| n.parse::<u32>().is_ok()) => {
                text.pop();
            }
            _ => {}
        }
        let descriptor = descriptor.unwrap_or(Descriptor::Number(operator.starts_with('>').into()));
        redirects.push(Redirect { descriptor, kind, word });
        Ok(true)
    }
}
