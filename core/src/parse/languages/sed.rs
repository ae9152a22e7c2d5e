//! sed scripts, as GNU and BSD sed read them. Only `w`, `r`, `e` and their kin do anything but print.

use super::Deed;
use super::cursor::Cursor;
use crate::base::text::is_hole;

pub fn deeds(source: &str) -> Vec<Deed> {
    let mut cursor = Cursor::new(source);
    let mut deeds = Vec::new();
    loop {
        cursor.take_while(|character| character.is_ascii_whitespace() || character == ';');
        if cursor.rest.is_empty() {
            return deeds;
        }
        if addresses(&mut cursor).and_then(|()| command(&mut cursor, &mut deeds)).is_none() {
            deeds.push(Deed::unknown("a sed script that could not be read"));
            return deeds;
        }
    }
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

fn command(cursor: &mut Cursor<'_>, deeds: &mut Vec<Deed>) -> Option<()> {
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
        'r' | 'R' => deeds.extend(file(cursor).map(Deed::Read)),
        'w' | 'W' => deeds.extend(file(cursor).map(Deed::Write)),
        'e' => deeds.push(match cursor.line().trim() {
            "" => runs_input(),
            text => Deed::Shell(text.into()),
        }),
        'y' => {
            let delimiter = cursor.bump()?;
            cursor.quoted(delimiter)?;
            cursor.quoted(delimiter)?;
        }
        's' => substitution(cursor, deeds)?,
        _ => return None,
    }
    Some(())
}

fn substitution(cursor: &mut Cursor<'_>, deeds: &mut Vec<Deed>) -> Option<()> {
    let delimiter = cursor.bump()?;
    regex(cursor, delimiter)?;
    let replacement = cursor.quoted(delimiter)?;
    let flags = cursor.take_while(|flag| flag.is_ascii_digit() || "gpiImMe \t".contains(flag));
    if flags.contains('e') {
        deeds.extend([Deed::Shell(replacement.replace('&', &super::hidden())), runs_input()]);
    }
    if cursor.eat("w") {
        deeds.extend(file(cursor).map(Deed::Write));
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

fn runs_input() -> Deed {
    Deed::unknown("the lines that sed runs as commands")
}

#[test]
fn reads_sed() {
    let cases = [
        ("1,20p;$!d;0~4{p;q5}", ""),
        ("§,§p", ""),
        ("§,+§{s/a/§/g}", ""),
        ("§", "unknown"),
        ("s/a/¿/", "unknown"),
        (r"/^w x/I,\%e%d", ""),
        (r"s/[/]w/\/w x/2g;y/ew/we/", ""),
        ("s/[[:space:]/]*$//", ""),
        (":a;N;$!ba;s/\\n/ /g", ""),
        ("/x/a\\\nw not a file\\\ne nor this\np", ""),
        ("1i text; w no", ""),
        ("# w no\np", ""),
        ("w ../out", "write ../out"),
        ("ba;w out\r\nW more", "write out; write more"),
        ("s|a|b|gw out", "write out"),
        ("s/a/b/w /dev/stdout", ""),
        ("/x/r .env", "read .env"),
        ("1e rm -rf x", "shell rm -rf x"),
        ("e", "unknown"),
        ("s/.*/rm &/e", "shell rm …; unknown"),
        ("s/a/b", "unknown"),
    ];
    super::testing::check(super::Language::Sed, &cases);
}
