//! Splits source text into tokens.

use super::strings::Strings;
use super::tree::Node;
use crate::base::text::{self, Hole};
use crate::parse::languages::Language::{self, JavaScript, Perl, Python, Ruby};
use crate::parse::languages::cursor::{Cursor, is_word};
use crate::parse::languages::is_among;

pub struct Token<'a> {
    /// Empty for a literal.
    pub text: &'a str,
    pub literal: Option<Node>,
    pub is_spaced: bool,
    /// Its column, where it starts a line and that matters.
    pub indent: Option<usize>,
}

/// Longer ones first.
const SIGNS: [&str; 38] = [
    "===", "!==", "**=", "<=>", "...", "||=", "&&=", "??=", "//=", "<<=", ">>=", "==", "!=", "<=", ">=", "&&", "||",
    "??", "?.", "&.", "=>", "->", "::", "..", "**", "//", "<<", ">>", "+=", "-=", "*=", "/=", "%=", "|=", ".=", "=~",
    "!~", ":=",
];
const BEFORE_VALUES: &str =
    "return typeof case in of and or not if elsif unless while until when then else do await yield void";

pub fn tokenize(language: Language, source: &str, depth: usize) -> Vec<Token<'_>> {
    let mut strings = Strings { language, cursor: Cursor::new(source), depth, after_heredocs: None };
    let mut tokens: Vec<Token<'_>> = Vec::new();
    let mut brackets = 0usize;
    loop {
        let start = strings.cursor;
        let column = skip_space(&mut strings).or(tokens.is_empty().then_some(0));
        let Some(first) = strings.cursor.peek() else { return tokens };
        let is_spaced = strings.cursor.rest.len() < start.rest.len();
        let indent = column.filter(|_| language != Perl && (language != Python || brackets == 0));
        let last = tokens.last().filter(|_| indent.is_none() || language == JavaScript);
        let wants_value = last.is_none_or(|last| expects_value(language, last, is_spaced, strings.cursor));
        let is_member = last.is_some_and(|last| last.text == "->" || (language != Perl && last.text.ends_with('.')));

        let start = strings.cursor;
        let is_size_test = language == Perl && start.at("s ") && last.is_some_and(|last| last.text == "-");
        let literal = if is_member || is_size_test { None } else { strings.literal(wants_value) };
        let mut token = Token { text: "", literal, is_spaced, indent };
        if token.literal.is_none() {
            strings.cursor = start;
            token.literal = plain(language, &mut strings.cursor, first, wants_value);
            token.text = if token.literal.is_none() { strings.cursor.since(start) } else { "" };
        }
        match token.text {
            "(" | "[" | "{" => brackets += 1,
            ")" | "]" | "}" => brackets = brackets.saturating_sub(1),
            _ => {}
        }
        tokens.push(token);
    }
}

/// Skips blanks and comments. Where that passes a line's end, gives the column reached.
fn skip_space(strings: &mut Strings<'_>) -> Option<usize> {
    let Strings { language, cursor, after_heredocs, .. } = strings;
    let mut column = None;
    loop {
        cursor.take_while(|blank| blank.is_whitespace() && blank != '\n');
        if cursor.eat("\n") {
            *cursor = after_heredocs.take().filter(|after| after.rest.len() < cursor.rest.len()).unwrap_or(*cursor);
            column = Some(cursor.take_while(|blank| matches!(blank, ' ' | '\t')).len());
        } else if cursor.at(if *language == JavaScript { "//" } else { "#" }) || cursor.at("#!") {
            cursor.take_while(|character| !matches!(character, '\n' | '\r' | '\u{2028}' | '\u{2029}'));
        } else if *language == JavaScript && cursor.eat("/*") {
            cursor.until("*/");
        } else if !cursor.eat("\\\n") && !cursor.eat("\\\r\n") {
            return column;
        }
    }
}

/// Whether a `/`, `%` or `<` here would open a literal.
fn expects_value(language: Language, last: &Token<'_>, is_spaced: bool, mut ahead: Cursor<'_>) -> bool {
    ahead.bump();
    match last.text.chars().next() {
        None | Some(')' | ']' | '}') => false,
        Some('$' | '@' | '%') if last.text.len() > 1 && last.text != "%=" => false,
        Some(first) if is_word(first) => {
            is_among(last.text, BEFORE_VALUES)
                || match language {
                    Perl => !is_among(last.text, "time length shift pop"),
                    Ruby => is_spaced && !ahead.at(" ") && !ahead.at("="),
                    _ => false,
                }
        }
        _ => !matches!(last.text, "++" | "--" | "$"),
    }
}

/// Consumes a word, a sign or a number.
fn plain(language: Language, cursor: &mut Cursor<'_>, first: char, wants_value: bool) -> Option<Node> {
    if first.is_ascii_digit() || Hole::of(first) == Some(Hole::Name) {
        let digits = cursor.word();
        if cursor.rest.strip_prefix('.').is_some_and(|rest| rest.starts_with(|digit: char| digit.is_ascii_digit())) {
            cursor.bump();
            cursor.word();
        }
        return Some(Node::Number(digits.parse().ok()));
    }
    if text::is_hole(first) {
        return Some(Node::call("eval", vec![Node::Text(cursor.word().into())]));
    }
    let is_in_name = |character| is_word(character) || (language == JavaScript && character == '$');
    if is_in_name(first) {
        cursor.take_while(is_in_name);
        while language == Perl && cursor.eat("::") {
            cursor.word();
        }
        if language == Ruby && !cursor.at("!=") && !cursor.at("!~") && !cursor.eat("?") {
            cursor.eat("!");
        }
    } else if matches!(language, Perl | Ruby) && (matches!(first, '$' | '@') || (first == '%' && wants_value)) {
        cursor.bump();
        variable_name(cursor, first);
    } else {
        let sign =
            SIGNS.iter().chain(if language == Python { &[][..] } else { &["++", "--"] }).find(|sign| cursor.at(sign));
        cursor.take(sign.map_or(1, |sign| sign.len()));
    }
    None
}

/// What follows a sigil. In `${…}` and `@$x` that is nothing.
fn variable_name(cursor: &mut Cursor<'_>, sigil: char) {
    let is_special = sigil == '$' && (cursor.eat("#") || cursor.eat("^"));
    if cursor.word().is_empty() && sigil == '$' && !is_special && !cursor.at("{") {
        let mut ahead = *cursor;
        if !ahead.eat("$") || ahead.word().is_empty() {
            cursor.bump();
        }
    }
    while cursor.eat("::") {
        cursor.word();
    }
}
