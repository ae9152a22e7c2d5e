//! Heredocs, whose bodies follow the line that names them.

use super::reader::{Excerpt, Reader, Result};
use super::words::HEREDOC;
use crate::parse::syntax::{Part, Script, SyntaxError, Word};

pub struct Heredoc {
    delimiter: String,
    quoted: bool,
    strips_tabs: bool,
    /// The leaf whose redirection it is, and which of them.
    owner: (usize, usize),
}

impl Reader<'_> {
    /// Notes a heredoc of the command being read, whose delimiter runs from `start` to here.
    pub fn await_heredoc(&mut self, start: usize, strips_tabs: bool, position: usize) {
        let (delimiter, quoted) = unquote(self.slice(start, self.at));
        let owner = (self.line.leaves.next_index(), position);
        self.line.heredocs.push(Heredoc { delimiter, quoted, strips_tabs, owner });
    }

    pub fn heredoc_bodies(&mut self) -> Result<()> {
        for heredoc in std::mem::take(&mut self.line.heredocs) {
            let start = self.at;
            let (body, end) = self.heredoc_text(&heredoc);
            let part = if heredoc.quoted { Part::Quoted(body.text) } else { self.reread(&body, expansions)? };
            let word = Word { parts: vec![part], span: self.span(start, end) };
            if let Some(redirect) = self.line.leaves.redirect(heredoc.owner.0, heredoc.owner.1) {
                redirect.word = word;
            }
        }
        Ok(())
    }

    /// The body, and where it ends.
    fn heredoc_text(&mut self, heredoc: &Heredoc) -> (Excerpt, usize) {
        let mut body = Excerpt::starting_at(self.at);
        while self.peek().is_some() {
            let (line_start, kept) = (self.at, body.text.len());
            if heredoc.strips_tabs {
                body.leave_out(self.take_while(|byte| byte == b'\t').len());
            }
            let text_start = self.at;
            loop {
                let line = self.take_while(|byte| byte != b'\n');
                let has_newline = !self.take_char().is_empty();
                let is_escaped = line.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
                body.text.push_str(line);
                if heredoc.quoted || !has_newline || !is_escaped {
                    break;
                }
                body.text.pop();
                body.leave_out(2);
            }
            let after = body.text.get(kept..).and_then(|line| line.strip_prefix(&heredoc.delimiter));
            // Bash lets the `)` of a substitution follow the delimiter on its line.
            let closes = self.line.closer == ")" && after.is_some_and(|after| after.contains(')'));
            if closes && self.slice(text_start, self.at).starts_with(&heredoc.delimiter) {
                self.at = text_start + heredoc.delimiter.len();
            } else if !matches!(after, Some("" | "\r")) {
                body.text.push('\n');
                continue;
            }
            body.text.truncate(kept);
            return (body, line_start);
        }
        (body, self.at)
    }
}

/// A mistake in a body fails only its own command, so it is kept as a substitution that cannot be read.
fn expansions(body: &mut Reader) -> Result<Part> {
    let mut parts = Vec::new();
    match body.parts(HEREDOC, &mut parts) {
        Err(SyntaxError::TooDeep) => return Err(SyntaxError::TooDeep),
        Err(error) => parts.push(Part::Command(Script { body: Vec::new(), error: Some(error) }.into())),
        Ok(()) => {}
    }
    Ok(Part::DoubleQuoted(parts))
}

/// A delimiter without its quotes, and whether it had any.
fn unquote(word: &str) -> (String, bool) {
    let (mut delimiter, mut quoted, mut open) = (String::new(), false, None);
    let mut characters = word.chars().peekable();
    while let Some(character) = characters.next() {
        let next = characters.peek().copied();
        match (character, open) {
            ('\\', None | Some('"')) if next == Some('\n') => _ = characters.next(),
            ('\\', None | Some('"')) if open.is_none() || matches!(next, Some('"' | '\\' | '$' | '`')) => {
                quoted = true;
                delimiter.extend(characters.next());
            }
            ('$', None) if matches!(next, Some('\'' | '"')) => {}
            ('\'' | '"', None) => (quoted, open) = (true, Some(character)),
            _ if open == Some(character) => open = None,
            _ => delimiter.push(character),
        }
    }
    (delimiter, quoted)
}
