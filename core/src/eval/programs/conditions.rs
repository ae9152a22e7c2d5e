//! `test`, `[[ … ]]`, `true` and `false`: their status, where the words settle it.

use crate::base::text::{self, Hole, pattern};
use crate::eval::Evaluator;
use crate::eval::flow::Outcome;
use crate::eval::paths::Follow;
use crate::eval::roles::Call;
use crate::eval::scope::scalar;
use crate::eval::variables::is_name;
use crate::facts::effects::Premise;
use crate::parse::syntax::{Span, Word};

pub fn test(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let words = call.tail(1).0;
    // An unquoted list falls into several words, and the test then fails whatever it asks.
    let is_split = |(index, word): (usize, &String)| {
        let typed = shell.source.get(call.span(index + 1).start..).unwrap_or_default();
        typed.starts_with(['$', '`']) && shell.test_no_changes(word).is_some()
    };
    match (call.invocation.name, words.split_last()) {
        ("true", _) => shell.status(Some(true)),
        ("false", _) => shell.status(Some(false)),
        _ if words.iter().enumerate().any(is_split) => shell.may_fail(),
        ("[", Some((last, words))) if last == "]" => shell.test_words(words, false),
        ("[", _) => shell.may_fail(),
        _ => shell.test_words(words, false),
    }
}

impl Evaluator<'_> {
    pub(in crate::eval) fn double_brackets(&mut self, words: &[Word], span: Span) -> Outcome {
        let outer = (std::mem::replace(&mut self.current, usize::MAX), self.cause);
        self.cause = self.place_span(span);
        let mut operands = Vec::new();
        for word in words {
            let is_pattern = operands.last().is_some_and(|last| last == "==" || last == "=" || last == "!=");
            let values = if is_pattern { self.expand_pattern(word) } else { self.expand_text(word) };
            operands.push(<[String; 1]>::try_from(values).map_or_else(|_| Hole::Unknown.char().into(), |[only]| only));
        }
        if operands.iter().any(|operand| operand == "=~") {
            self.assign("BASH_REMATCH", vec![scalar(Hole::Unknown.char())]);
        }
        (self.current, self.cause) = outer;
        self.test_words(&operands, true)
    }

    fn test_words(&mut self, words: &[String], has_patterns: bool) -> Outcome {
        self.note_checks(words);
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (is_negated, words) = match words.as_slice() {
            ["!", rest @ ..] if rest.len() != 2 || rest.first().is_some_and(|first| first.starts_with('-')) => {
                (true, rest)
            }
            all => (false, all),
        };
        let outcome = self.find_out(words).unwrap_or_else(|| self.status(decide(words, has_patterns)));
        if is_negated { outcome.negated() } else { outcome }
    }

    /// A test that may go either way, but tells one of its branches something.
    fn find_out(&self, words: &[&str]) -> Option<Outcome> {
        match *words {
            ["-z", word] | [word, "=" | "==", ""] => self.test_no_changes(word),
            [word] | ["-n", word] | [word, "!=", ""] => self.test_no_changes(word).map(Outcome::negated),
            ["-e" | "-f" | "-s", file] => {
                let found = Premise::Exists(self.target(file, Follow::Yes).path.into());
                Some(Outcome { ok: Some(self.dirs.with(found)), failed: Some(self.dirs.clone()) })
            }
            _ => None,
        }
    }

    /// Remembers what was checked before being used: that a file exists, or that a variable is set.
    fn note_checks(&mut self, words: &[String]) {
        for (operator, operand) in words.iter().zip(words.iter().skip(1)) {
            if matches!(operator.as_str(), "-e" | "-f" | "-s") {
                let file = self.target(operand, Follow::Yes).path;
                self.disk.tested.insert(file);
            }
            let unset = operand.chars().next().filter(|&hole| Hole::of(hole) == Some(Hole::Unset));
            let label = unset.and_then(|hole| Some(self.labels.borrow().name(hole)?.to_owned()));
            if let Some(label) = label.filter(|_| matches!(operator.as_str(), "-n" | "-z" | "-d"))
                && let Some(name) = label.strip_prefix('$').filter(|name| is_name(name))
            {
                self.assign(name, vec![scalar(self.hole(Hole::Unknown, &label))]);
            }
        }
    }
}

fn decide(words: &[&str], has_patterns: bool) -> Option<bool> {
    let is_known = words.iter().enumerate().all(|(index, word)| {
        text::is_known(word) || has_patterns && index == 2 && text::holes(word).all(Hole::is_wildcard)
    });
    let number = |word: &str| word.parse::<i64>().ok();
    Some(match *words {
        _ if !is_known || words.iter().any(|word| word.len() > 1024 || has_patterns && word.contains('(')) => {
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
