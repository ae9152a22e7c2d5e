//! sed scripts, as GNU and BSD sed read them. Only `w`, `r`, `e` and their kin do anything but print.

use super::CodeEffect;
use super::cursor::Cursor;
use crate::base::text::is_hole;

pub fn effects(source: &str) -> Vec<CodeEffect> {
    let mut cursor = Cursor::new(source);
    let mut effects = Vec::new();
    loop {
        cursor.take_while(|character| character.is_ascii_whitespace() || character == ';');
        if cursor.rest.is_empty() {
            return effects;
        }
        if addresses(&mut cursor).and_then(|()| command(&mut cursor, &mut effects)).is_none() {
            effects.push(CodeEffect::unknown("a sed script that could not be read"));
            return effects;
        }
    }
}

/// A command of a script that treats each line by itself.
pub struct Step<'a> {
    /// With none, it applies to every line.
    pub address: Option<Pattern<'a>>,
    pub is_negated: bool,
    pub command: Command<'a>,
}

#[derive(Clone, Copy)]
pub struct Pattern<'a> {
    pub regex: &'a str,
    pub ignores_case: bool,
}

pub enum Command<'a> {
    Print,
    Delete,
    Substitute { pattern: Pattern<'a>, replacement: &'a str, is_global: bool, prints: bool },
}

/// `None` for a script that does more than print, delete and substitute, or that picks lines by number.
pub fn steps(source: &str) -> Option<Vec<Step<'_>>> {
    let mut cursor = Cursor::new(source);
    let mut steps = Vec::new();
    loop {
        cursor.take_while(|character| character.is_ascii_whitespace() || character == ';');
        if cursor.rest.is_empty() {
            return Some(steps);
        }
        let mut address = None;
        if cursor.eat("/") {
            address = Some(Pattern { regex: plain_regex(&mut cursor, '/')?, ignores_case: cursor.eat("I") });
        }
        cursor.skip_blanks();
        let is_negated = cursor.eat("!");
        let command = match cursor.bump()? {
            'p' => Command::Print,
            'd' => Command::Delete,
            's' => plain_substitution(&mut cursor)?,
            _ => return None,
        };
        cursor.skip_blanks();
        if !matches!(cursor.peek(), None | Some(';' | '\n')) {
            return None;
        }
        steps.push(Step { address, is_negated, command });
    }
}

fn plain_substitution<'a>(cursor: &mut Cursor<'a>) -> Option<Command<'a>> {
    let delimiter = cursor.bump()?;
    let regex = plain_regex(cursor, delimiter)?;
    let replacement = cursor.quoted(delimiter)?;
    let flags = cursor.take_while(|flag| "gpiI".contains(flag));
    let pattern = Pattern { regex, ignores_case: flags.contains(['i', 'I']) };
    Some(Command::Substitute { pattern, replacement, is_global: flags.contains('g'), prints: flags.contains('p') })
}

/// An empty one stands for the one before it, and seds differ on what `\|` is between bars.
fn plain_regex<'a>(cursor: &mut Cursor<'a>, delimiter: char) -> Option<&'a str> {
    let start = *cursor;
    regex(cursor, delimiter)?;
    let written = cursor.since(start).strip_suffix(delimiter)?;
    (!written.is_empty() && (delimiter != '|' || !written.contains(r"\|"))).then_some(written)
}

fn addresses(cursor: &mut Cursor<'_>) -> Option<()> {
    loop {
        cursor.take_while(|character| matches!(character, '0'..='9' | '$' | ',' | '~' | '+' | '!' | ' ' | '\t'));
        if cursor.peek().is_some_and(is_hole) {
            cursor.bump();
        } else if cursor.eat("\\") || cursor.at("/") {
            let delimiter = cursor.bump()?;
            regex(cursor, delimiter)?;
            cursor.take_while(|flag| matches!(flag, 'I' | 'M'));
        } else {
            return Some(());
        }
    }
}

fn command(cursor: &mut Cursor<'_>, effects: &mut Vec<CodeEffect>) -> Option<()> {
    match cursor.bump()? {
        '{' | '}' | '=' | 'd' | 'D' | 'F' | 'g' | 'G' | 'h' | 'H' | 'n' | 'N' | 'p' | 'P' | 'x' | 'z' => {}
        'l' | 'L' | 'q' | 'Q' => {
            _ = cursor.take_while(|digit| digit == ' ' || digit.is_ascii_digit() || is_hole(digit))
        }
        '#' => _ = cursor.line(),
        // GNU ends a label sooner than BSD, and so finds more commands.
        ':' | 'b' | 't' | 'T' | 'v' => {
            cursor.skip_blanks();
            cursor.take_while(|character| character != ';' && !character.is_ascii_whitespace());
        }
        'a' | 'i' | 'c' => _ = cursor.quoted('\n'),
        'r' | 'R' => effects.extend(file(cursor).map(CodeEffect::Read)),
        'w' | 'W' => effects.extend(file(cursor).map(CodeEffect::Write)),
        'e' => effects.push(match cursor.line().trim() {
            "" => runs_input(),
            text => CodeEffect::Shell(text.into()),
        }),
        'y' => {
            let delimiter = cursor.bump()?;
            cursor.quoted(delimiter)?;
            cursor.quoted(delimiter)?;
        }
        's' => substitution(cursor, effects)?,
        _ => return None,
    }
    Some(())
}

fn substitution(cursor: &mut Cursor<'_>, effects: &mut Vec<CodeEffect>) -> Option<()> {
    let delimiter = cursor.bump()?;
    regex(cursor, delimiter)?;
    let replacement = cursor.quoted(delimiter)?;
    let flags = cursor.take_while(|flag| flag.is_ascii_digit() || "gpiImMe \t".contains(flag));
    if flags.contains('e') {
        effects.extend([CodeEffect::Shell(replacement.replace('&', &super::hidden())), runs_input()]);
    }
    if cursor.eat("w") {
        effects.extend(file(cursor).map(CodeEffect::Write));
    }
    Some(())
}

/// Inside `[…]` the delimiter and the backslash are plain characters.
fn regex(cursor: &mut Cursor<'_>, delimiter: char) -> Option<()> {
    loop {
        match cursor.bump()? {
            next if next == delimiter => return Some(()),
            '\\' => _ = cursor.bump(),
            '[' => {
                cursor.eat("^");
                cursor.eat("]");
                while !cursor.eat("]") {
                    if cursor.eat("[:") {
                        cursor.until(":]")?;
                    } else {
                        cursor.bump()?;
                    }
                }
            }
            _ => {}
        }
    }
}

fn file(cursor: &mut Cursor<'_>) -> Option<String> {
    let path = cursor.line().trim_start();
    (!matches!(path, "" | "/dev/stdin" | "/dev/stdout" | "/dev/stderr")).then(|| path.into())
}

fn runs_input() -> CodeEffect {
    CodeEffect::unknown("the lines that sed runs as commands")
}
