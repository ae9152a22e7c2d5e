//! Strings, here-strings and bare words, and the variables in them.

use super::reader::{PowerShellReader, is_name_character, is_separator};
use super::tree::PsNode;
use crate::base::text;
use crate::parse::syntax::error::Parsed;

#[derive(Default)]
struct Pieces(Vec<PsNode>);

impl Pieces {
    fn push(&mut self, character: Option<char>) {
        match self.0.last_mut() {
            Some(PsNode::Text(text)) => text.extend(character),
            _ => self.0.push(PsNode::Text(character.into_iter().collect())),
        }
    }

    fn finish(mut self) -> PsNode {
        match &self.0[..] {
            [] | [PsNode::Text(_)] => self.0.pop().unwrap_or(PsNode::Text(String::new())),
            _ => PsNode::Template(self.0),
        }
    }
}

impl PowerShellReader<'_> {
    /// `$name`, `$drive:name` or `${any text}`. Takes nothing where the `$` stands for itself.
    pub fn variable(&mut self) -> Option<PsNode> {
        if self.eat("${") {
            let name = self.take_while(|next| next != '}' && next != '{').into();
            self.eat("}");
            return Some(PsNode::Variable(name));
        }
        if !self.ahead(1).is_some_and(|first| is_name_character(first) || "$^?".contains(first)) || !self.eat("$") {
            return None;
        }
        let start = self.at;
        if self.eat_any(&["$", "^", "?"]).is_none() {
            self.take_while(is_name_character);
            if self.ahead(1).is_some_and(is_name_character) && self.eat(":") {
                self.take_while(is_name_character);
            }
        }
        Some(PsNode::Variable(self.since(start).into()))
    }

    pub fn string(&mut self) -> Parsed<PsNode> {
        let mut pieces = Pieces::default();
        self.quoted(&mut pieces).map(|()| pieces.finish())
    }

    fn quoted(&mut self, pieces: &mut Pieces) -> Parsed<()> {
        let quote = if self.sees("'") { "'" } else { "\"" };
        self.take();
        while self.peek().is_some() {
            if self.eat(quote) {
                // A doubled quote stands for one.
                if !self.sees(quote) {
                    return Ok(());
                }
                pieces.push(self.take());
            } else {
                self.piece(pieces, quote == "\"")?;
            }
        }
        Err(self.invalid(&format!("expected `{quote}`")))
    }

    /// After `@"` or `@'`.
    pub fn here_string(&mut self, expands: bool) -> Parsed<PsNode> {
        let closer = if expands { "\"@" } else { "'@" };
        let line_end = |reader: &mut Self| {
            reader.at += usize::from(reader.rest().starts_with("\r\n"));
            reader.eat("\n")
        };
        self.take_while(|next| next == ' ' || next == '\t');
        if !line_end(self) {
            return Err(self.invalid("a here-string starts on the next line"));
        }
        let mut pieces = Pieces::default();
        let mut is_closed = self.eat(closer);
        while !is_closed && self.peek().is_some() {
            is_closed = self.attempt(|reader| line_end(reader) && reader.eat(closer));
            if !is_closed {
                self.piece(&mut pieces, expands)?;
            }
        }
        if is_closed {
            Ok(pieces.finish())
        } else {
            Err(self.invalid(&format!("expected `{closer}` at the start of a line")))
        }
    }

    pub fn bare_word(&mut self) -> Parsed<PsNode> {
        let (start, mut pieces) = (self.at, Pieces::default());
        while let Some(next) = self.peek().filter(|&next| !is_separator(next) && !self.sees("`\n")) {
            if next == '"' || next == '\'' { self.quoted(&mut pieces)? } else { self.piece(&mut pieces, true)? }
        }
        if self.at == start { Err(self.invalid("expected a word")) } else { Ok(pieces.finish()) }
    }

    /// One character, escape, variable or subexpression.
    fn piece(&mut self, pieces: &mut Pieces, expands: bool) -> Parsed<()> {
        match self.peek().filter(|_| expands) {
            Some('`') => pieces.push(self.escape()),
            Some('$') if self.eat("$(") => {
                pieces.0.push(PsNode::Group { body: self.statements_until(")")?, is_array: false })
            }
            Some('$') => match self.variable() {
                Some(variable) => pieces.0.push(variable),
                None => pieces.push(self.take()),
            },
            _ => pieces.push(self.take()),
        }
        Ok(())
    }

    fn escape(&mut self) -> Option<char> {
        self.take();
        if self.eat("u{") {
            let code = u32::from_str_radix(self.take_while(|digit| digit.is_ascii_hexdigit()), 16).ok();
            self.eat("}");
            return code.and_then(char::from_u32).filter(|&character| !text::is_hole(character));
        }
        Some(match self.take()? {
            '0' => '\0',
            'a' => '\x07',
            'b' => '\x08',
            'e' => '\x1B',
            'f' => '\x0C',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0B',
            other => other,
        })
    }
}
