//! Strings, regular expressions and the other quoted forms, with the code that is interpolated in them.

use super::parse;
use super::tree::{Node, Operator};
use crate::parse::languages::Language::{self, JavaScript, Perl, Python, Ruby};
use crate::parse::languages::cursor::{Cursor, is_word, unescape};
use crate::parse::languages::is_among;

/// Interpolated code is read twice, so it counts as this many levels of nesting.
const INTERPOLATION_DEPTH: usize = 16;

pub struct Strings<'a> {
    pub language: Language,
    pub cursor: Cursor<'a>,
    pub depth: usize,
    /// Where the code goes on after this line's heredocs.
    pub after_heredocs: Option<Cursor<'a>>,
}

impl<'a> Strings<'a> {
    /// The literal that starts here, if one does.
    pub fn literal(&mut self, wants_value: bool) -> Option<Node> {
        let prefix = self.cursor.word();
        let first = self.cursor.peek()?;
        let node = match (self.language, prefix, first) {
            (Python, _, '"' | '\'') if prefix.len() < 3 && prefix.chars().all(|flag| "rbfuRBFU".contains(flag)) => {
                self.python(&prefix.to_ascii_lowercase(), first)
            }
            (Perl, "q" | "qq" | "qw" | "qx" | "qr" | "m" | "s" | "tr" | "y", _) => {
                self.cursor.skip_blanks();
                let is_key = self.cursor.at("=>") || self.cursor.at("}") || self.cursor.at(")");
                if is_key {
                    return None;
                }
                self.quoted(prefix)
            }
            (JavaScript, "", '"' | '\'') => self.delimited().map(|raw| Node::Text(unescape(raw))),
            (JavaScript, "", '`') | (Perl | Ruby, "", '"') => self.quoted("qq"),
            (Perl | Ruby, "", '\'') => self.quoted("q"),
            (Perl | Ruby, "", '`') => self.quoted("qx"),
            (JavaScript, "", '/') if wants_value => {
                self.cursor.bump();
                let pattern = self.cursor.regex('/');
                self.cursor.word();
                pattern.map(|_| pattern_value(Node::NOTHING))
            }
            (Perl | Ruby, "", '/') if wants_value => self.quoted("m"),
            (Perl | Ruby, "", '<') if self.cursor.eat("<<") => return self.heredoc(),
            (Perl, "", '<') if wants_value => {
                self.cursor.bump();
                self.cursor.until(">").map(|inside| match inside {
                    "" | "ARGV" => Node::call("<>", Vec::new()),
                    _ if inside.trim_start_matches('$').chars().all(is_word) => Node::call("readline", Vec::new()),
                    _ => Node::call("glob", vec![self.interpolate(inside)]),
                })
            }
            (Ruby, "", '%') if wants_value => {
                self.cursor.bump();
                let kind = match self.cursor.word() {
                    "w" | "i" => "qw",
                    "q" | "s" => "q",
                    "x" => "qx",
                    "r" => "m",
                    _ => "qq",
                };
                self.quoted(kind)
            }
            (Ruby, "", ':') if wants_value && !self.cursor.at("::") => {
                self.cursor.bump();
                let name = self.cursor.take_while(|next| is_word(next) || "?!+*".contains(next));
                return (!name.is_empty()).then(|| Node::Text(name.into()));
            }
            _ => return None,
        };
        Some(node.unwrap_or(Node::UNREADABLE))
    }

    fn python(&mut self, prefix: &str, quote: char) -> Option<Node> {
        let triple = if quote == '"' { "\"\"\"" } else { "'''" };
        let raw = if self.cursor.eat(triple) {
            let start = self.cursor;
            while !self.cursor.at(triple) {
                if self.cursor.bump()? == '\\' {
                    self.cursor.bump();
                }
            }
            let raw = self.cursor.since(start);
            self.cursor.eat(triple);
            raw
        } else if prefix.contains('f') {
            self.interpolating()?
        } else {
            self.delimited()?
        };
        Some(match (prefix.contains('f'), prefix.contains('r')) {
            (true, _) => self.interpolate(raw),
            (false, true) => Node::Text(raw.into()),
            (false, false) => Node::Text(unescape(raw)),
        })
    }

    /// A quoted form, by Perl's name for it.
    fn quoted(&mut self, kind: &str) -> Option<Node> {
        let opening = self.cursor.peek()?;
        let raw =
            if matches!(kind, "q" | "qw") || self.language == Perl { self.delimited() } else { self.interpolating() }?;
        Some(match kind {
            "q" => Node::Text(raw.replace("\\\\", "\\").replace("\\'", "'")),
            "qw" => Node::list(raw.split_whitespace().map(|word| Node::Text(word.into())).collect()),
            "qq" => self.interpolate(raw),
            "qx" => Node::call("system", vec![self.interpolate(raw)]),
            "m" | "qr" => {
                self.cursor.word();
                self.pattern(raw)
            }
            _ => {
                let replacement = if closing(opening) == opening {
                    self.cursor.quoted(opening)?
                } else {
                    self.cursor.skip_space();
                    self.delimited()?
                };
                let replacement = match self.cursor.word().matches('e').count() {
                    _ if kind != "s" => Node::NOTHING,
                    0 => self.interpolate(replacement),
                    1 => self.code(replacement),
                    _ => Node::call("eval", vec![self.code(replacement)]),
                };
                Node::call("s///", vec![self.pattern(raw), replacement])
            }
        })
    }

    fn pattern(&self, raw: &str) -> Node {
        let has_code = ["(?{", "(??{", "(*{"].iter().any(|opening| raw.contains(opening));
        pattern_value(if has_code { Node::Unknown("code in a regular expression") } else { self.interpolate(raw) })
    }

    fn delimited(&mut self) -> Option<&'a str> {
        let opening = self.cursor.bump()?;
        self.cursor.nested(opening, closing(opening))
    }

    /// Like [`Self::delimited`], where interpolated code may hold the delimiter.
    fn interpolating(&mut self) -> Option<&'a str> {
        if self.cursor.peek().is_some_and(|opening| closing(opening) != opening) {
            return self.delimited();
        }
        let end = self.cursor.bump()?;
        let start = self.cursor;
        while self.cursor.peek()? != end {
            if self.language == Python && self.cursor.eat("{{") {
            } else if self.cursor.eat(self.code_opening()) {
                self.cursor.nested('{', '}')?;
            } else if self.cursor.bump() == Some('\\') {
                self.cursor.bump();
            }
        }
        let raw = self.cursor.since(start);
        self.cursor.bump();
        Some(raw)
    }

    fn heredoc(&mut self) -> Option<Node> {
        self.cursor.take_while(|mark| matches!(mark, '~' | '-'));
        if self.language == Perl && (self.cursor.at(" '") || self.cursor.at(" \"")) {
            self.cursor.bump();
        }
        let quote = self.cursor.peek().filter(|next| matches!(next, '\'' | '"'));
        if quote.is_none() && !self.cursor.peek()?.is_ascii_uppercase() {
            return None;
        }
        let end = if quote.is_some() { self.delimited()? } else { self.cursor.word() };
        let mut body = self.after_heredocs.unwrap_or_else(|| {
            let mut next_line = self.cursor;
            next_line.until("\n");
            next_line
        });
        let start = body;
        let mut raw = None;
        while raw.is_none() && !body.rest.is_empty() {
            let before = body;
            raw = (body.line().trim() == end).then(|| before.since(start));
            body.bump();
        }
        self.after_heredocs = Some(body);
        Some(raw.map_or(Node::UNREADABLE, |raw| {
            if quote == Some('\'') { Node::Text(raw.into()) } else { self.interpolate(raw) }
        }))
    }

    fn code_opening(&self) -> &'static str {
        match self.language {
            Python => "{",
            Ruby => "#{",
            _ => "${",
        }
    }

    fn code(&self, source: &str) -> Node {
        parse(self.language, source, self.depth + INTERPOLATION_DEPTH)
    }

    fn interpolate(&self, raw: &str) -> Node {
        let mut cursor = Cursor::new(raw);
        let mut parts = Vec::new();
        let mut start = cursor;
        while !cursor.rest.is_empty() {
            let before = cursor;
            let part = if self.language == Python && (cursor.eat("{{") || cursor.eat("}}")) {
                Node::Text(before.rest.chars().take(1).collect())
            } else if let Some(variable) = (self.language == Perl).then(|| perl_variable(&mut cursor)).flatten() {
                self.code(variable)
            } else if self.language != Perl && cursor.eat(self.code_opening()) {
                cursor.nested('{', '}').map_or(Node::UNREADABLE, |inside| self.field(inside))
            } else {
                cursor = before;
                if cursor.bump() == Some('\\') && self.language != Python {
                    cursor.bump();
                }
                continue;
            };
            parts.extend([Node::Text(unescape(before.since(start))), part]);
            start = cursor;
        }
        parts.push(Node::Text(unescape(start.rest)));
        Node::Template(parts)
    }

    /// The code between braces. Python's may end in `=`, `!r` and a format, which has fields of its own.
    fn field(&self, inside: &str) -> Node {
        if self.language != Python {
            return self.code(inside);
        }
        let mut cursor = Cursor::new(inside);
        while let Some(next) = cursor.peek().filter(|&next| next != ':' && (next != '!' || cursor.at("!="))) {
            cursor.bump();
            if is_among(next.encode_utf8(&mut [0; 4]), "( [ { ' \"") {
                cursor.nested(next, closing(next));
            }
        }
        let value = self.code(cursor.since(Cursor::new(inside)).trim().trim_end_matches('='));
        let format = cursor.rest.split('{').skip(1).map(|field| self.code(field.split('}').next().unwrap_or_default()));
        if cursor.rest.is_empty() { value } else { value.binary(Operator::Other, Node::Block(format.collect())) }
    }
}

/// `$x`, `@{[ … ]}` or `$x->{a}[0]` in a string.
fn perl_variable<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    let start = *cursor;
    if cursor.take(1) != "$" && !start.at("@") {
        return None;
    }
    cursor.eat("$");
    if cursor.word().is_empty() && !cursor.at("{") {
        return None;
    }
    while cursor.rest.strip_prefix("::").is_some_and(|rest| rest.starts_with(is_word)) {
        cursor.eat("::");
        cursor.word();
    }
    loop {
        let mut ahead = *cursor;
        ahead.eat("->");
        let Some(opening @ ('[' | '{')) = ahead.bump() else { return Some(cursor.since(start)) };
        ahead.nested(opening, closing(opening));
        *cursor = ahead;
    }
}

/// A regular expression is no text that we know, but what is interpolated in it runs.
fn pattern_value(inside: Node) -> Node {
    inside.binary(Operator::Other, Node::Text(String::new()))
}

fn closing(opening: char) -> char {
    match opening {
        '(' => ')',
        '[' => ']',
        '{' => '}',
        '<' => '>',
        same => same,
    }
}
