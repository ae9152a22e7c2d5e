//! awk programs. They reach outside only by redirections, pipes, `getline`, `system` and `ENVIRON`.

mod plain;

pub use plain::{Piece, Test, plain_program};

use super::cursor::{Cursor, is_word, unescape};
use super::{CodeEffect, Surroundings, hidden, is_among};
use crate::base::hash::HashMap;
use crate::base::text::{self, Hole};

#[derive(PartialEq)]
enum Token<'a> {
    Word(&'a str),
    Text(String),
    Regex(&'a str),
    Sign(&'a str),
}

use Token::{Regex, Sign, Text, Word};

/// How many tokens of one expression are looked at.
const REACH: usize = 64;
const LONGEST_VALUE: usize = 4096;

pub fn effects(source: &str, surroundings: &Surroundings<'_>) -> Vec<CodeEffect> {
    let Some(tokens) = tokenize(source) else {
        return vec![CodeEffect::unknown("an awk program that could not be read")];
    };
    let mut reader = Reader { surroundings, variables: HashMap::default(), effects: Vec::new() };
    reader.learn_variables(&tokens);
    reader.read(&tokens);
    reader.effects
}

fn tokenize(source: &str) -> Option<Vec<Token<'_>>> {
    let mut cursor = Cursor::new(source);
    let mut tokens = Vec::new();
    // For each open parenthesis, whether a statement follows its end.
    let mut conditions = Vec::new();
    let mut after_value = false;
    loop {
        cursor.skip_blanks();
        let Some(first) = cursor.peek() else { return Some(tokens) };
        let continues = matches!(tokens.last(), Some(Sign("," | "&&" | "||" | "?" | ":")));
        if cursor.eat("\\\n") || cursor.eat("\\\r\n") || (continues && cursor.eat("\n")) {
            continue;
        }
        let token = if first == '#' {
            cursor.line();
            continue;
        } else if cursor.eat("\"") {
            Text(unescape(cursor.quoted('"')?))
        } else if !after_value && cursor.eat("/") {
            Regex(cursor.regex('/')?)
        } else if is_word(first) {
            Word(cursor.word())
        } else {
            let is_pair =
                [">>", ">=", "<=", "==", "!=", "||", "&&", "|&", "++", "--"].iter().any(|sign| cursor.at(sign));
            Sign(cursor.take(if is_pair { 2 } else { first.len_utf8() }))
        };
        if token == Sign("(") {
            conditions.push(matches!(tokens.last(), Some(Word("if" | "while" | "for"))));
        }
        after_value = match token {
            Word(word) => !is_among(word, "print printf return case do else in"),
            Sign(")") => conditions.pop() != Some(true),
            Sign(sign) => matches!(sign, "]" | "++" | "--"),
            Text(_) | Regex(_) => true,
        };
        tokens.push(token);
    }
}

struct Reader<'a> {
    surroundings: &'a Surroundings<'a>,
    variables: HashMap<&'a str, String>,
    effects: Vec<CodeEffect>,
}

impl<'a> Reader<'a> {
    /// A variable is known where it is assigned once, and nothing else may change it.
    fn learn_variables(&mut self, tokens: &[Token<'a>]) {
        for at in 0..tokens.len() {
            let (name, value) = match tokens.get(at..).unwrap_or_default() {
                [Word(name), Sign("="), rest @ ..] if !self.variables.contains_key(name) => (name, self.value(rest)),
                [Word(name), Sign("=") | Word("in"), ..]
                | [Word("getline"), Word(name), ..]
                | [Sign(","), Word(name), Sign(")"), ..] => (name, hidden()),
                _ => continue,
            };
            self.variables.insert(name, value);
        }
    }

    fn read(&mut self, tokens: &[Token<'a>]) {
        let mut depth = 0usize;
        // The depth of the `print` that we are in: only there does `>` redirect.
        let mut printing = None;
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (tokens.get(..at).unwrap_or_default(), tokens.get(at + 1..).unwrap_or_default());
            match (token, after) {
                (Sign("(" | "["), _) => depth += 1,
                (Sign(")" | "]"), _) => depth = depth.saturating_sub(1),
                (Sign(";" | "\n" | "}"), _) => printing = None,
                (Word("print" | "printf"), _) => printing = Some(depth),
                (Sign(">"), _) if printing == Some(depth) => self.file(after, CodeEffect::Write),
                (Sign(">>"), _) => self.file(after, CodeEffect::Append),
                (Sign("|" | "|&"), [Word("getline"), ..]) => self.run(self.value(operand_ending(before))),
                (Sign("|" | "|&"), _) => self.pipe_into(self.value(after)),
                (Word("system"), [Sign("("), rest @ ..]) => self.run(self.value(rest)),
                (Word("getline"), _) => self.getline(after),
                (Word("ENVIRON"), [Sign("["), Text(name), Sign("]"), ..]) => {
                    self.effects.push(CodeEffect::ShowVariable(name.clone()));
                }
                (Word("ENVIRON"), _) if !matches!(before, [.., Text(_), Word("in")]) => {
                    self.effects.push(CodeEffect::ShowEnvironment);
                }
                (Word("ARGV"), [Sign("["), ..]) if after.iter().take(6).any(|token| *token == Sign("=")) => {
                    self.effects.push(CodeEffect::unknown("the files that an awk program adds to `ARGV`"));
                }
                (Sign("@"), [Word(_), ..]) => self.effects.push(CodeEffect::unknown("code that an awk program loads")),
                _ => {}
            }
        }
    }

    fn getline(&mut self, after: &[Token<'a>]) {
        let mut ahead = after.iter().take(REACH);
        let end = ahead.position(|token| matches!(token, Sign("<" | ">" | ";" | "\n" | ")" | "}" | "&&" | "||")));
        if let Some([Sign("<"), rest @ ..]) = end.and_then(|end| after.get(end..)) {
            self.file(rest, CodeEffect::Read);
        }
    }

    fn file(&mut self, tokens: &[Token<'a>], effect: fn(String) -> CodeEffect) {
        let path = self.value(tokens);
        if path.starts_with("/inet") {
            self.effects.push(CodeEffect::Connect(path.split('/').nth(4).unwrap_or_default().into()));
        } else if !is_among(&path, "- /dev/stdin /dev/stdout /dev/stderr") {
            self.effects.push(effect(path));
        }
    }

    fn run(&mut self, command: String) {
        if text::has_opaque(&command) {
            self.effects.push(CodeEffect::unknown("a command that an awk program builds"));
        }
        self.effects.push(CodeEffect::Shell(command));
    }

    fn pipe_into(&mut self, command: String) {
        if is_among(crate::base::path::name(command.trim()), "sh bash dash zsh ksh") {
            self.effects.push(CodeEffect::unknown("the commands that an awk program prints to a shell"));
        }
        self.run(command);
    }

    /// The concatenation that starts here.
    fn value(&self, mut tokens: &[Token<'a>]) -> String {
        let mut value = String::new();
        let mut depth = 0usize;
        for _ in 0..REACH {
            let (piece, used) = match tokens {
                [Sign(")" | ","), ..] if depth == 0 => return value,
                [] | [Sign(";" | "\n" | "}" | ">" | "|"), ..] => return value,
                [Text(text), ..] => (Some(text.clone()), 1),
                [Word("ENVIRON"), Sign("["), Text(name), Sign("]"), ..] => {
                    (Some((self.surroundings.variable)(name)), 4)
                }
                [Word("sprintf"), Sign("("), Text(format), ..] => return value + &formatted(format),
                [Word("NR" | "FNR" | "NF"), ..] => (Some(Hole::Name.char().into()), 1),
                [Word(number), ..] if number.parse::<u32>().is_ok() => (Some((*number).into()), 1),
                [Word(_), Sign("["), ..] => break,
                [Word(name), ..] => (self.variables.get(name).cloned(), 1),
                [Sign("$"), Word(_), ..] => (None, 2),
                [Sign(sign @ ("(" | ")")), ..] => {
                    depth = if *sign == "(" { depth + 1 } else { depth - 1 };
                    (Some(String::new()), 1)
                }
                _ => break,
            };
            value += &piece
                .filter(|piece| value.is_empty() || value.len() + piece.len() < LONGEST_VALUE)
                .unwrap_or_else(hidden);
            tokens = tokens.get(used..).unwrap_or_default();
        }
        value + &hidden()
    }
}

/// The concatenation, or the parenthesis, that `tokens` end with.
fn operand_ending<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let mut depth = 0usize;
    let belongs = |token: &&Token<'_>| match token {
        Sign(")") => {
            depth += 1;
            true
        }
        Sign("(") if depth == 0 => false,
        Sign("(") => {
            depth -= 1;
            true
        }
        Sign(sign) => depth > 0 || matches!(*sign, "$" | "[" | "]"),
        _ => true,
    };
    let length = tokens.iter().rev().take(REACH).take_while(belongs).count();
    tokens.get(tokens.len() - length..).unwrap_or_default()
}

fn formatted(format: &str) -> String {
    let format = format.replace("%s", &hidden()).replace("%d", &Hole::Name.char().to_string());
    format.replace('%', &hidden())
}
