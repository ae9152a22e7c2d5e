//! Matches known text against text with wildcards and other holes.

use super::Hole;

/// Turns the `*`, `?` and `[…]` of a glob into wildcards. A backslash makes the next character plain.
pub fn from_glob(glob: &str) -> String {
    let last_close = glob.rfind(']');
    let mut pattern = String::with_capacity(glob.len() + 4);
    let mut characters = glob.char_indices();
    while let Some((at, character)) = characters.next() {
        pattern.push(match character {
            '*' => Hole::Star.char(),
            '?' => Hole::AnyChar.char(),
            '[' if last_close.is_some_and(|close| close > at + 1) => Hole::Set.char(),
            '\\' => characters.next().map_or('\\', |(_, escaped)| escaped),
            plain => plain,
        });
    }
    pattern
}

/// Whether `pattern` could stand for `text`. A hole that is not `?` or a set matches any run, slashes included.
pub fn matches(pattern: &str, text: &str) -> bool {
    let start = super::known_prefix(pattern);
    let (Some(pattern), Some(text)) = (pattern.get(start.len()..), text.strip_prefix(start)) else { return false };
    let (mut pattern, mut text) = (pattern.chars(), text.chars());
    // Only the latest run is ever retried, which keeps matching quadratic at worst.
    let mut retry = None;
    loop {
        let matched = match pattern.next().map(|wanted| (wanted, Hole::of(wanted))) {
            None if text.as_str().is_empty() => return true,
            None => false,
            Some((wanted, None)) => text.next() == Some(wanted),
            Some((_, Some(Hole::Perhaps))) => true,
            Some((_, Some(Hole::AnyChar))) => text.next().is_some(),
            Some((_, Some(Hole::Set))) => text.next().is_some_and(|found| set_holds(&mut pattern, found)),
            Some(_) if pattern.as_str().is_empty() => return true,
            Some(_) => {
                retry = Some((pattern.clone(), text.clone()));
                true
            }
        };
        if !matched {
            let Some((after_run, from)) = &mut retry else { return false };
            if from.next().is_none() {
                return false;
            }
            (pattern, text) = (after_run.clone(), from.clone());
        }
    }
}

/// Whether a pattern for one file name could stand for `name`. As in a shell, a wildcard skips a leading dot.
pub fn matches_name(pattern: &str, name: &str) -> bool {
    let starts_wild = pattern.chars().next().and_then(Hole::of).is_some_and(Hole::is_wildcard);
    !(starts_wild && name.starts_with('.')) && matches(pattern, name)
}

/// Consumes a set up to its `]`.
fn set_holds(set: &mut std::str::Chars<'_>, found: char) -> bool {
    let negated = set.as_str().starts_with(['!', '^']);
    if negated {
        set.next();
    }
    let (mut holds, mut first) = (false, true);
    while let Some(low) = set.next() {
        if low == ']' && !first {
            break;
        }
        first = false;
        let rest = set.as_str();
        if let Some((class, after)) = rest.strip_prefix(':').and_then(|rest| rest.split_once(":]")) {
            holds |= class_holds(class, found);
            *set = after.chars();
        } else if rest.starts_with('-') && !rest.starts_with("-]") {
            holds |= set.nth(1).is_some_and(|high| (low..=high).contains(&found));
        } else {
            holds |= low == found;
        }
    }
    holds != negated
}

fn class_holds(class: &str, found: char) -> bool {
    match class {
        "alpha" => found.is_alphabetic(),
        "alnum" => found.is_alphanumeric(),
        "digit" => found.is_ascii_digit(),
        "xdigit" => found.is_ascii_hexdigit(),
        "lower" => found.is_lowercase(),
        "upper" => found.is_uppercase(),
        "space" | "blank" => found.is_whitespace(),
        "punct" => found.is_ascii_punctuation(),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_match_as_in_a_shell() {
        for (glob, name, expected) in [
            ("*.py", "main.py", true),
            ("*.py", "main.pyc", false),
            ("*", ".env", false),
            (".en*", ".env", true),
            ("a?c", "abc", true),
            ("[a-c]x", "bx", true),
            ("[!a-c]x", "bx", false),
            ("[[:digit:]]*", "7up", true),
            (r"\*", "a", false),
            ("[", "[", true),
        ] {
            assert_eq!(matches_name(&from_glob(glob), name), expected, "{glob} against {name}");
        }
    }
}
