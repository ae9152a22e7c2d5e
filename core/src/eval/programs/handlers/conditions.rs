//! `test`, `[[ … ]]`, `true` and `false`: their status, where the words settle it.

use crate::base::text::{self, Hole, pattern};
use crate::eval::process::{Follow, Origin, Outcome, Process, is_name, scalar};
use crate::eval::programs::call::ProgramCall;
use crate::facts::effects::Premise;

/// What stands to the right of `=`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Equality {
    Text,
    Pattern,
}

pub fn test(process: &mut Process<'_>, call: &mut ProgramCall<'_>) -> Outcome {
    let words = call.tail(1).0;
    // An unquoted list falls into several words, and the test then fails whatever it asks.
    let is_split = |(index, word): (usize, &String)| {
        let typed = process.frame.given().get(call.span(index + 1).start..).unwrap_or_default();
        typed.starts_with(['$', '`']) && test_no_changes(process, word).is_some()
    };
    match (call.invocation.name, words.split_last()) {
        ("true", _) => process.status(Some(true)),
        ("false", _) => process.status(Some(false)),
        _ if words.iter().enumerate().any(is_split) => process.may_fail(),
        ("[", Some((last, words))) if last == "]" => test_words(process, words, Equality::Text),
        ("[", _) => process.may_fail(),
        _ => test_words(process, words, Equality::Text),
    }
}

fn decide(words: &[&str], equality: Equality) -> Option<bool> {
    let has_patterns = equality == Equality::Pattern;
    let is_known = words.iter().enumerate().all(|(index, word)| {
        text::is_known(word) || (has_patterns && index == 2 && text::holes(word).all(Hole::is_wildcard))
    });
    let number = |word: &str| word.parse::<i64>().ok();
    Some(match *words {
        _ if !is_known || words.iter().any(|word| word.len() > 1024 || (has_patterns && word.contains('('))) => {
            return None;
        }
        [] => false,
        [word] | ["-n", word] => !word.is_empty(),
        ["-z", word] => word.is_empty(),
        [left, "=" | "==", right] => pattern::matches(right, left),
        [left, "!=", right] => !pattern::matches(right, left),
        [left, "-eq", right] => number(left)? == number(right)?,
        [left, "-ne", right] => number(left)? != number(right)?,
        [left, "-lt", right] => number(left)? < number(right)?,
        [left, "-le", right] => number(left)? <= number(right)?,
        [left, "-gt", right] => number(left)? > number(right)?,
        [left, "-ge", right] => number(left)? >= number(right)?,
        _ => return None,
    })
}

pub fn test_words(process: &mut Process<'_>, words: &[String], equality: Equality) -> Outcome {
    note_checks(process, words);
    weigh_operands(process, words, equality);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let (is_negated, words) = match words.as_slice() {
        ["!", rest @ ..] if rest.len() != 2 || rest.first().is_some_and(|first| first.starts_with('-')) => (true, rest),
        all => (false, all),
    };
    let outcome = find_out(process, words).unwrap_or_else(|| process.status(decide(words, equality)));
    if is_negated { outcome.negated() } else { outcome }
}

/// `-v` takes a name, whose subscript is evaluated. Between `[[` and `]]`, so is each side of a comparison of numbers.
fn weigh_operands(process: &mut Process<'_>, words: &[String], equality: Equality) {
    let is_in_brackets = equality == Equality::Pattern;
    let is_comparison = |word: &str| is_in_brackets && text::is_among(word, "-eq -ne -lt -le -gt -ge");
    for (left, right) in words.iter().zip(words.iter().skip(1)) {
        // In `[ "$a" "$b" ]`, a word that we cannot see may be the `-v`.
        let may_ask = !is_in_brackets && text::has_opaque(left) && (text::has_opaque(right) || right.contains('['));
        if left == "-v" || left == "-R" || may_ask {
            process.weigh_name(right);
        } else if is_comparison(left) {
            process.weigh_arithmetic(right);
        } else if is_comparison(right) {
            process.weigh_arithmetic(left);
        }
    }
}

/// A test that may go either way, but tells one of its branches something.
fn find_out(process: &Process<'_>, words: &[&str]) -> Option<Outcome> {
    match *words {
        ["-z", word] | [word, "=" | "==", ""] => test_no_changes(process, word),
        [word] | ["-n", word] | [word, "!=", ""] => test_no_changes(process, word).map(Outcome::negated),
        ["-e" | "-f" | "-s", file] => {
            let found = Premise::Exists(process.target(file, Follow::Yes).path.into());
            Some(Outcome { ok: Some(process.dirs.with(found)), failed: Some(process.dirs.clone()) })
        }
        _ => None,
    }
}

/// Remembers what was checked before being used: that a file exists, or that a variable is set.
fn note_checks(process: &mut Process<'_>, words: &[String]) {
    for (operator, operand) in words.iter().zip(words.iter().skip(1)) {
        if matches!(operator.as_str(), "-e" | "-f" | "-s") {
            let file = process.target(operand, Follow::Yes).path;
            process.disk.note_tested(file);
        }
        if matches!(operator.as_str(), "-n" | "-z" | "-d")
            && let Some(Origin::Unset(name)) = operand.chars().next().and_then(|hole| process.holes.origin(hole))
            && is_name(&name)
        {
            process.assign(&name, vec![scalar(process.holes.labelled(Hole::Unknown, &format!("${name}")))]);
        }
    }
}

/// The outcome of testing whether `word` is empty, where it is such a list.
fn test_no_changes(process: &Process<'_>, word: &str) -> Option<Outcome> {
    let Origin::Changes(check) = process.holes.origin_of(word)? else { return None };
    Some(Outcome { ok: Some(process.dirs.with(Premise::Clean(check))), failed: Some(process.dirs.clone()) })
}
