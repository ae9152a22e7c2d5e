//! Words: quotes, escapes and the expansions in them.

use super::reader::{BourneReader, Grammar, InnerText};
use crate::base::text;
use crate::parse::syntax::assemble::{push_bare, push_quoted};
use crate::parse::syntax::error::{Parsed, SyntaxError};
use crate::parse::syntax::tree::{Part, Word};

/// How a stretch of text is read.
#[derive(Clone, Copy)]
pub struct Stretch {
    /// What ends it, outside `brackets`.
    pub stops: &'static [u8],
    /// A pair that nests within it.
    pub brackets: Option<(u8, u8)>,
    pub quoting: Quoting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    None,
    /// As `None`, except that single quotes do not hide a command: bash expands a subscript twice.
    Subscript,
    /// Single quotes stand for themselves: in arithmetic, and in `"${a:-…}"`.
    Operand,
    Double,
    Heredoc,
}

pub const HEREDOC: Stretch = Stretch { stops: b"", brackets: None, quoting: Quoting::Heredoc };
const DOUBLE_QUOTES: Stretch = Stretch { stops: b"\"", brackets: None, quoting: Quoting::Double };
const WORD: Stretch = Stretch { stops: b" \t\n\r;&|()<>", brackets: None, quoting: Quoting::None };
const GROUP: Stretch = Stretch { stops: b")", brackets: Some((b'(', b')')), quoting: Quoting::None };
const REGEX: Stretch = Stretch { stops: b" \t\n;&<>)", ..GROUP };
const ARITHMETIC: Stretch = Stretch { quoting: Quoting::Operand, ..GROUP };
const SUBSCRIPT: Stretch = Stretch { stops: b"]", brackets: Some((b'[', b']')), quoting: Quoting::Subscript };

/// Whether the byte means nothing in any context.
fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || matches!(byte, b'-' | b'_' | b'.' | b'=' | b',')
}

impl Quoting {
    pub fn is_quoted(self) -> bool {
        !matches!(self, Self::None | Self::Subscript)
    }

    pub fn push(self, parts: &mut Vec<Part>, text: &str) {
        if matches!(self, Self::Double | Self::Heredoc) { push_quoted(parts, text) } else { push_bare(parts, text) }
    }

    fn escapes(self, character: &str) -> bool {
        match character {
            "$" | "`" | "\\" => true,
            "\"" => self != Self::Heredoc,
            "}" => !matches!(self, Self::Double | Self::Heredoc),
            _ => !self.is_quoted() && !character.is_empty(),
        }
    }
}

impl BourneReader<'_> {
    pub fn next_word(&mut self) -> Parsed<Option<Word>> {
        self.skip_blanks();
        let starts_group = self.grammar == Grammar::Zsh && self.sees("(") && !self.sees("()") && !self.sees("( )");
        if self.is_word_end(self.at) && !starts_group {
            Ok(None)
        } else {
            self.finish_word(Vec::with_capacity(1), self.at).map(Some)
        }
    }

    pub fn required_word(&mut self) -> Parsed<Word> {
        self.next_word()?.ok_or_else(|| self.expected("a word"))
    }

    /// Reads the rest of a word that began at `start` with `parts`.
    pub fn finish_word(&mut self, mut parts: Vec<Part>, start: usize) -> Parsed<Word> {
        loop {
            self.parts(WORD, &mut parts)?;
            if !self.is_word_end(self.at) {
                push_bare(&mut parts, self.take_char());
            } else if !(self.sees("(") && self.parenthesis(&mut parts)?) {
                if self.grammar == Grammar::Zsh {
                    self.give_back_brace(&mut parts, start);
                }
                parts.shrink_to_fit();
                return Ok(Word { parts, span: self.span_from(start) });
            }
        }
    }

    /// Reads a `(` that belongs to the word before it, if it does.
    fn parenthesis(&mut self, parts: &mut Vec<Part>) -> Parsed<bool> {
        let last = if let Some(Part::Bare(last)) = parts.last() { last.as_str() } else { "" };
        let is_zsh = self.grammar == Grammar::Zsh;
        let is_named = matches!(parts.first(), Some(Part::Bare(first)) if !first.starts_with(['-', '=']));
        if is_named && last.ends_with('=') && self.eat("(") {
            parts.push(Part::Array(self.array()?));
        } else if is_zsh && last == "=" && self.eat("(") {
            parts.pop();
            parts.push(Part::Process { output: false, body: self.substitution(")")? });
        } else if self.sees("()") {
            return Ok(false);
        } else if (is_zsh || last.ends_with(['?', '*', '+', '@', '!'])) && self.eat("(") {
            let inside = self.word_in(GROUP)?;
            self.expect(")")?;
            self.add_group(parts, inside)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// The words of `(a b)`, after its opening bracket.
    pub fn array(&mut self) -> Parsed<Vec<Word>> {
        self.nested(|reader| {
            let mut words = Vec::new();
            loop {
                reader.skip_lines()?;
                match reader.next_word()? {
                    Some(mut word) => {
                        reader.lower_file_word(&mut word);
                        words.push(word);
                    }
                    None => return reader.expect(")").map(|()| words),
                }
            }
        })
    }

    pub fn word_in(&mut self, stretch: Stretch) -> Parsed<Word> {
        let (start, mut parts) = (self.at, Vec::new());
        self.parts(stretch, &mut parts)?;
        Ok(Word { parts, span: self.span_from(start) })
    }

    pub fn regex(&mut self) -> Parsed<Word> {
        self.word_in(REGEX)
    }

    /// The `i` of `[i]`, after its opening bracket.
    pub fn subscript(&mut self) -> Parsed<Word> {
        let index = self.word_in(SUBSCRIPT)?;
        self.expect("]").map(|()| index)
    }

    /// The inside of `((…))`, if that is what starts here, rather than a subshell within a subshell.
    pub fn arithmetic(&mut self) -> Parsed<Option<Vec<Part>>> {
        let start = self.at;
        if !self.eat("((") {
            return Ok(None);
        }
        let inside = self.word_in(ARITHMETIC)?;
        if self.eat("))") { Ok(Some(inside.parts)) } else { self.rewind(start).map(|()| None) }
    }

    pub fn parts(&mut self, stretch: Stretch, parts: &mut Vec<Part>) -> Parsed<()> {
        let Stretch { stops, brackets, quoting } = stretch;
        let is_text = matches!(quoting, Quoting::Double | Quoting::Heredoc);
        let (mut open_brackets, mut in_single_quotes) = (0_usize, false);
        while let Some(byte) = self.peek() {
            match byte {
                _ if is_plain(byte) => quoting.push(parts, self.take_while(is_plain)),
                b'<' if quoting == Quoting::None && self.number_range_end(self.at).is_some() => {
                    self.at = self.number_range_end(self.at).unwrap_or(self.at + 1);
                    push_bare(parts, "[0-9]*");
                }
                b'<' | b'>' if quoting == Quoting::None && !self.is_word_end(self.at) => {
                    self.at += 1;
                    self.eat("(");
                    parts.push(Part::Process { output: byte == b'>', body: self.substitution(")")? });
                }
                _ if open_brackets == 0 && !in_single_quotes && stops.contains(&byte) => break,
                b'\\' => self.escape(quoting, parts),
                b'$' => self.dollar(quoting, parts)?,
                b'`' => parts.push(self.backticks(quoting)?),
                b'"' if !is_text && !in_single_quotes => parts.push(self.double_quotes()?),
                b'\'' if !is_text && !in_single_quotes && self.single_quotes(quoting, parts)? => {}
                _ => {
                    match brackets {
                        _ if byte == b'\'' && !is_text => in_single_quotes ^= self.grammar != Grammar::Posix,
                        Some((open, _)) if byte == open && !in_single_quotes => open_brackets += 1,
                        Some((_, close)) if byte == close && !in_single_quotes => {
                            open_brackets = open_brackets.saturating_sub(1);
                        }
                        _ => {}
                    }
                    quoting.push(parts, self.take_char());
                }
            }
        }
        Ok(())
    }

    fn escape(&mut self, quoting: Quoting, parts: &mut Vec<Part>) {
        let start = self.at;
        self.at += 1;
        match self.take_char() {
            "\n" => {}
            character if quoting.escapes(character) => push_quoted(parts, character),
            _ => push_quoted(parts, self.slice(start, self.at)),
        }
    }

    /// Reads `'…'`, unless its quote marks stand for themselves here.
    fn single_quotes(&mut self, quoting: Quoting, parts: &mut Vec<Part>) -> Parsed<bool> {
        if quoting == Quoting::Operand {
            return Ok(false);
        }
        let start = self.at;
        self.at += 1;
        let inside = self.take_while(|byte| byte != b'\'');
        self.close_quote("'", start)?;
        if quoting == Quoting::Subscript && (inside.contains("$(") || inside.contains('`')) {
            return self.rewind(start).map(|()| false);
        }
        push_quoted(parts, inside);
        Ok(true)
    }

    pub fn double_quotes(&mut self) -> Parsed<Part> {
        let start = self.at;
        self.eat("\"");
        let inside = self.word_in(DOUBLE_QUOTES)?;
        self.close_quote("\"", start)?;
        Ok(Part::DoubleQuoted(inside.parts))
    }

    fn backticks(&mut self, quoting: Quoting) -> Parsed<Part> {
        let start = self.at;
        self.at += 1;
        let mut body = InnerText::starting_at(self.at);
        loop {
            body.text.push_str(self.take_while(|byte| byte != b'`' && byte != b'\\'));
            if self.peek() != Some(b'\\') {
                break;
            }
            self.at += 1;
            match self.peek() {
                Some(b'$' | b'`' | b'\\') => body.leave_out(1),
                Some(b'"') if quoting == Quoting::Double => body.leave_out(1),
                _ => body.text.push('\\'),
            }
            body.text.push_str(self.take_char());
        }
        self.close_quote("`", start)?;
        match self.nested(|reader| Ok(reader.reread(&body, |inner| inner.script())))? {
            script if script.error == Some(SyntaxError::TooDeep) => Err(SyntaxError::TooDeep),
            script => Ok(Part::Command(script.into())),
        }
    }

    pub fn dollar(&mut self, quoting: Quoting, parts: &mut Vec<Part>) -> Parsed<()> {
        self.at = self.joined(self.at + 1);
        let is_text = matches!(quoting, Quoting::Double | Quoting::Heredoc);
        let part = match self.peek() {
            Some(b'(') => match self.nested(Self::arithmetic)? {
                Some(inside) => Part::Arithmetic(inside),
                None => Part::Command(self.expect("(").and_then(|()| self.substitution(")"))?),
            },
            // Bash 5.3 runs `${ a; }` and `${| a; }` without a subshell.
            Some(b'{') if self.eat_any(&["{ ", "{\t", "{\n", "{|"]).is_some() => Part::Command(self.substitution("}")?),
            Some(b'{') if self.grammar == Grammar::Zsh || self.sees_zsh_parameter() => {
                self.nested(|reader| reader.braced_zsh_parameter(quoting))?
            }
            Some(b'{') => self.nested(|reader| reader.braced_parameter(quoting))?,
            Some(b'[') if self.grammar != Grammar::Posix && self.eat("[") => {
                Part::Arithmetic(self.nested(Self::subscript)?.parts)
            }
            Some(b'"') if !is_text => self.double_quotes()?,
            Some(b'\'') if !is_text => {
                push_quoted(parts, &self.c_string()?);
                return Ok(());
            }
            _ => match self.bare_parameter()? {
                Some(parameter) => parameter,
                None => {
                    quoting.push(parts, "$");
                    return Ok(());
                }
            },
        };
        parts.push(part);
        Ok(())
    }

    /// `$'…'`, from its opening quote.
    fn c_string(&mut self) -> Parsed<String> {
        let start = self.at;
        self.at += 1;
        let mut bytes = Vec::new();
        loop {
            bytes.extend(self.take_while(|byte| byte != b'\'' && byte != b'\\').bytes());
            if self.peek() != Some(b'\\') {
                break;
            }
            self.at += 1;
            self.c_escape(&mut bytes);
        }
        self.close_quote("'", start)?;
        let before_nul = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
        Ok(text::sanitize(&String::from_utf8_lossy(before_nul)).into_owned())
    }

    fn c_escape(&mut self, bytes: &mut Vec<u8>) {
        if let Some(code) = self.digits(8, 3) {
            return bytes.push(code as u8);
        }
        let letter = self.take_char();
        let byte = match letter {
            "a" => Some(7),
            "b" => Some(8),
            "e" | "E" => Some(27),
            "f" => Some(12),
            "n" => Some(b'\n'),
            "r" => Some(b'\r'),
            "t" => Some(b'\t'),
            "v" => Some(11),
            "\\" | "'" | "\"" | "?" => letter.bytes().next(),
            "x" => self.digits(16, 2).map(|code| code as u8),
            "c" if !matches!(self.peek(), Some(b'\'' | b'\\')) => self.take_char().bytes().next().map(|byte| byte & 31),
            "u" | "U" => match self.digits(16, if letter == "u" { 4 } else { 8 }).and_then(char::from_u32) {
                Some(character) => return bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
                None => None,
            },
            _ => None,
        };
        match byte {
            Some(byte) => bytes.push(byte),
            None => bytes.extend("\\".bytes().chain(letter.bytes())),
        }
    }

    fn digits(&mut self, radix: u32, most: usize) -> Option<u32> {
        let start = self.at;
        self.at += self.rest().chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        u32::from_str_radix(self.slice(start, self.at), radix).ok()
    }
}
