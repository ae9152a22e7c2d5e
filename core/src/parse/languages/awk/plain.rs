//! The awk programs that only pick lines and print their fields.

use super::Token::{self, Regex, Sign, Text, Word};
use super::tokenize;

/// Each `&&`, `||` or `!` nests a test in another.
const MAX_TOKENS: usize = 128;

#[derive(Default)]
pub struct Program<'a> {
    /// What `BEGIN` sets `FS` to.
    pub separator: Option<String>,
    pub rules: Vec<Rule<'a>>,
}

pub struct Rule<'a> {
    pub test: Test<'a>,
    pub prints: Vec<Piece>,
}

/// A number is that of a field, where 0 is the whole line.
pub enum Test<'a> {
    Always,
    /// At least so many.
    HasFields(usize),
    Equals(usize, String),
    Matches(usize, &'a str),
    Not(Box<Self>),
    And(Box<Self>, Box<Self>),
    Or(Box<Self>, Box<Self>),
}

pub enum Piece {
    Text(String),
    Field(usize),
    LastField,
    Length(usize),
}

type Tokens<'t, 'a> = &'t [Token<'a>];

/// `None` for a program that does anything more.
pub fn plain_program(source: &str) -> Option<Program<'_>> {
    let tokens = tokenize(source).filter(|tokens| tokens.len() <= MAX_TOKENS)?;
    let (mut program, mut rest) = (Program::default(), tokens.as_slice());
    loop {
        rest = match rest {
            [] => return Some(program),
            [Sign(";" | "\n"), after @ ..] => after,
            [Word("BEGIN"), Sign("{"), Word("FS"), Sign("="), Text(separator), Sign("}"), after @ ..] => {
                program.separator = Some(separator.clone());
                after
            }
            _ => {
                let (test, after) = if let [Sign("{"), ..] = rest { (Test::Always, rest) } else { test(rest)? };
                let (prints, after) = match after {
                    [Sign("{"), Word("print"), after @ ..] => pieces(after)?,
                    [] | [Sign(";" | "\n"), ..] => (vec![Piece::Field(0)], after),
                    _ => return None,
                };
                program.rules.push(Rule { test, prints });
                after
            }
        };
    }
}

fn test<'t, 'a>(tokens: Tokens<'t, 'a>) -> Option<(Test<'a>, Tokens<'t, 'a>)> {
    let (first, rest) = conjunction(tokens)?;
    let [Sign("||"), rest @ ..] = rest else { return Some((first, rest)) };
    test(rest).map(|(second, rest)| (Test::Or(first.into(), second.into()), rest))
}

fn conjunction<'t, 'a>(tokens: Tokens<'t, 'a>) -> Option<(Test<'a>, Tokens<'t, 'a>)> {
    let (first, rest) = comparison(tokens)?;
    let [Sign("&&"), rest @ ..] = rest else { return Some((first, rest)) };
    conjunction(rest).map(|(second, rest)| (Test::And(first.into(), second.into()), rest))
}

fn comparison<'t, 'a>(tokens: Tokens<'t, 'a>) -> Option<(Test<'a>, Tokens<'t, 'a>)> {
    let not = |test: Test<'a>| Test::Not(test.into());
    Some(match tokens {
        [Regex(regex), rest @ ..] => (Test::Matches(0, regex), rest),
        [Sign("!"), Regex(regex), rest @ ..] => (not(Test::Matches(0, regex)), rest),
        [Word("NF"), Sign(">"), Word(count), rest @ ..] => {
            (Test::HasFields(count.parse::<u8>().ok()? as usize + 1), rest)
        }
        [Word("NF"), Sign(">="), Word(count), rest @ ..] => (Test::HasFields(count.parse().ok()?), rest),
        [Word("NF"), rest @ ..] => (Test::HasFields(1), rest),
        [Sign("$"), Word(field), rest @ ..] => match (field.parse().ok()?, rest) {
            (field, [Sign("=="), Text(text), rest @ ..]) => (Test::Equals(field, text.clone()), rest),
            (field, [Sign("!="), Text(text), rest @ ..]) => (not(Test::Equals(field, text.clone())), rest),
            (field, [Sign("~"), Regex(regex), rest @ ..]) => (Test::Matches(field, regex), rest),
            (field, [Sign("!"), Sign("~"), Regex(regex), rest @ ..]) => (not(Test::Matches(field, regex)), rest),
            _ => return None,
        },
        _ => return None,
    })
}

/// What a `print` is given, up to the end of its block.
fn pieces<'t, 'a>(mut tokens: Tokens<'t, 'a>) -> Option<(Vec<Piece>, Tokens<'t, 'a>)> {
    let mut pieces = Vec::new();
    loop {
        let (piece, rest) = match tokens {
            [Sign("}"), rest @ ..] | [Sign(";"), Sign("}"), rest @ ..] => {
                return Some((if pieces.is_empty() { vec![Piece::Field(0)] } else { pieces }, rest));
            }
            [Sign(","), rest @ ..] => (Piece::Text(" ".into()), rest),
            [Text(text), rest @ ..] => (Piece::Text(text.clone()), rest),
            [Sign("$"), Word("NF"), rest @ ..] => (Piece::LastField, rest),
            [Sign("$"), Word(field), rest @ ..] => (Piece::Field(field.parse().ok()?), rest),
            [Word("length"), Sign("("), Sign("$"), Word(field), Sign(")"), rest @ ..] => {
                (Piece::Length(field.parse().ok()?), rest)
            }
            _ => return None,
        };
        pieces.push(piece);
        tokens = rest;
    }
}
