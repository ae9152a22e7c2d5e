//! Splits SQL into tokens, leaving out comments.

use crate::parse::languages::cursor::{Cursor, is_word};

/// The dialects disagree on where strings and comments end.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// PostgreSQL and SQLite.
    Standard,
    MySql,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    /// A quoted identifier.
    Name(&'a str),
    Text(&'a str),
    Sign(char),
    /// A command of the client, such as `\copy` or `.output`, and the rest of its line.
    Meta(&'a str, &'a str),
}

impl Token<'_> {
    /// Whether it is one of the space-separated keywords.
    pub fn is(&self, keywords: &str) -> bool {
        matches!(self, Self::Word(word) if keywords.split_ascii_whitespace().any(|key| key.eq_ignore_ascii_case(word)))
    }

    pub fn is_in(&self, names: &[&str]) -> bool {
        matches!(self, Self::Word(word) if names.iter().any(|name| name.eq_ignore_ascii_case(word)))
    }
}

/// The tokens, and whether every string and comment was closed.
pub fn tokenize(source: &str, dialect: Dialect) -> (Vec<Token<'_>>, bool) {
    let mut tokens = Vec::new();
    let complete = read(&mut Cursor::new(source), dialect, &mut tokens).is_some();
    (tokens, complete)
}

fn read<'a>(cursor: &mut Cursor<'a>, dialect: Dialect, tokens: &mut Vec<Token<'a>>) -> Option<()> {
    let mysql = dialect == Dialect::MySql;
    loop {
        cursor.skip_space();
        let start = *cursor;
        let Some(first) = cursor.bump() else { return Some(()) };
        let begins = matches!(tokens.last(), None | Some(Token::Sign(';') | Token::Meta(..)));
        let token = match first {
            '-' if cursor.eat(if mysql { "- " } else { "-" }) => {
                cursor.line();
                continue;
            }
            '#' if mysql || begins => {
                cursor.line();
                continue;
            }
            // MySQL runs what stands in `/*! … */`.
            '/' if cursor.eat("*!") => {
                cursor.take_while(|digit| digit.is_ascii_digit());
                continue;
            }
            '*' if cursor.eat("/") => continue,
            '/' if cursor.eat("*") => {
                cursor.until("*/")?;
                continue;
            }
            '\'' | '"' if mysql => Token::Text(cursor.quoted(first)?),
            '\'' if tokens.last().is_some_and(|last| last.is("e")) => Token::Text(cursor.quoted(first)?),
            '\'' => {
                while cursor.until("'").is_some() && cursor.eat("'") {}
                Token::Text(cursor.since(start).strip_prefix('\'')?.strip_suffix('\'')?)
            }
            '"' | '`' => Token::Name(cursor.until(cursor.since(start))?),
            '$' if !mysql && !cursor.peek().is_some_and(|digit| digit.is_ascii_digit()) => {
                cursor.word();
                if cursor.eat("$") { Token::Text(cursor.until(cursor.since(start))?) } else { Token::Sign('$') }
            }
            '\\' | '.' if first == '\\' || begins => {
                if !cursor.eat("!") && !cursor.eat(".") {
                    cursor.word();
                }
                let name = cursor.since(start);
                let whole_line = first == '.' || matches!(name, "\\!" | "\\copy");
                // SQL may follow on the same line, after `;` or `\\`.
                let rest = cursor.take_while(|next| next != '\n' && (whole_line || !matches!(next, '\\' | ';')));
                Token::Meta(name, rest.trim())
            }
            _ if is_word(first) => {
                cursor.word();
                let word = Token::Word(cursor.since(start));
                if begins && word.is("system source tee pager delimiter") {
                    Token::Meta(cursor.since(start), cursor.line().trim().trim_end_matches(';'))
                } else {
                    word
                }
            }
            _ => Token::Sign(first),
        };
        tokens.push(token);
    }
}
