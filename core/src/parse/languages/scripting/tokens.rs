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
    /// For an opening bracket, the index of its partner.
    pub closer: Option<usize>,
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
    let mut openers: Vec<usize> = Vec::new();
    loop {
        let start = strings.cursor;
        let column = skip_space(&mut strings).or(tokens.is_empty().then_some(0));
        if language == Perl
            && tokens.iter().rev().take(2).any(|token| token.text == "sub")
            && skip_prototype(&mut strings.cursor)
        {
            continue;
        }
        let Some(first) = strings.cursor.peek() else { return tokens };
        let is_spaced = strings.cursor.rest.len() < start.rest.len();
        let indent = column.filter(|_| language != Perl && (language != Python || openers.is_empty()));
        let last = tokens.last().filter(|_| indent.is_none() || language == JavaScript);
        let wants_value = last.is_none_or(|last| expects_value(language, last, is_spaced, strings.cursor));
        let is_member =
            last.is_some_and(|last| if language == Perl { last.text == "->" } else { last.text.ends_with('.') });

        let start = strings.cursor;
        let is_size_test = language == Perl && start.at("s ") && last.is_some_and(|last| last.text == "-");
        let literal = if is_member || is_size_test { None } else { strings.literal(wants_value) };
        let mut token = Token { text: "", literal, is_spaced, indent, closer: None };
        if token.literal.is_none() {
            strings.cursor = start;
            token.literal = plain(language, &mut strings.cursor, first, wants_value);
            token.text = if token.literal.is_none() { strings.cursor.since(start) } else { "" };
        }
        if matches!(token.text, "(" | "[" | "{") {
            openers.push(tokens.len());
        } else if let Some(&last) = openers.last() {
            let at = tokens.len();
            let is_partner =
                |opener: &&mut Token<'_>| matches!((opener.text, token.text), ("(", ")") | ("[", "]") | ("{", "}"));
            if let Some(opener) = tokens.get_mut(last).filter(is_partner) {
                opener.closer = Some(at);
                openers.pop();
            }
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
            skip_documentation(*language, cursor);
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

/// Skips the `($$;@)` of a Perl function, whose signs would read as variables.
fn skip_prototype(cursor: &mut Cursor<'_>) -> bool {
    let mut ahead = *cursor;
    let is_prototype =
        ahead.eat("(") && !ahead.take_while(|sign| "$@%&*;_+\\[] ".contains(sign)).is_empty() && ahead.eat(")");
    if is_prototype {
        *cursor = ahead;
    }
    is_prototype
}

/// At the start of a line of Perl or Ruby, skips a manual or the data after the program.
fn skip_documentation(language: Language, cursor: &mut Cursor<'_>) {
    let starts_pod = cursor.rest.strip_prefix('=').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let ends_program = |name: &&str| cursor.rest.strip_prefix(name).is_some_and(|rest| rest.starts_with(['\r', '\n']));
    match language {
        Perl if ["__END__", "__DATA__"].iter().any(ends_program) => cursor.rest = "",
        Ruby if ends_program(&"__END__") => cursor.rest = "",
        Perl if starts_pod => {
            cursor.until("\n=cut");
            cursor.line();
        }
        Ruby if cursor.at("=begin") => {
            cursor.until("\n=end");
            cursor.line();
        }
        _ => {}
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
    let is_in_name = |character| is_word(character) || (language == JavaScript && matches!(character, '$' | '#'));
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
