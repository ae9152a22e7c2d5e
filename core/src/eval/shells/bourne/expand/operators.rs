//! What the `${name…}` operators do to one value. `None` means that the result cannot be worked out.

use crate::base::text::{self, Hole, pattern};
use crate::parse::syntax::Occurrence;

/// Trying a pattern at every position is slow, so longer values are not tried.
const MAX_TRIMMED: usize = 512;
const MAX_SEARCHED: usize = 96;
/// Showing this few characters of a secret is how people check that it is set.
const MAX_PEEK: i64 = 12;

fn is_usable(wanted: &str) -> bool {
    wanted.len() <= MAX_TRIMMED && text::holes(wanted).all(Hole::is_wildcard) && !wanted.contains('(')
}

fn cuts(value: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    (0..=value.len()).filter_map(|at| value.split_at_checked(at))
}

/// Which part of a value a pattern is to match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Start,
    End,
}

/// The value cut in two so that its start, or its end, matches.
fn cut<'v>(value: &'v str, wanted: &str, side: Side, longest: bool) -> Option<(&'v str, &'v str)> {
    let from_end = side == Side::End;
    let mut matching = cuts(value).filter(|(head, tail)| pattern::matches(wanted, if from_end { tail } else { head }));
    if from_end == longest { matching.next() } else { matching.next_back() }
}

pub fn trim(value: &str, wanted: &str, side: Side, longest: bool) -> Option<String> {
    if value.len() > MAX_TRIMMED || !is_usable(wanted) {
        return None;
    }
    let rest = cut(value, wanted, side, longest).map(|(head, tail)| if side == Side::End { head } else { tail });
    Some(rest.unwrap_or(value).into())
}

pub fn replace(value: &str, wanted: &str, with: &str, which: Occurrence) -> Option<String> {
    let limit = if text::is_known(wanted) { MAX_TRIMMED } else { MAX_SEARCHED };
    if value.len() > limit || with.len() > MAX_TRIMMED || !is_usable(wanted) || with.contains('&') {
        return None;
    }
    Some(match which {
        Occurrence::AtStart => {
            cut(value, wanted, Side::Start, true).map_or(value.into(), |(_, tail)| format!("{with}{tail}"))
        }
        Occurrence::AtEnd => {
            cut(value, wanted, Side::End, true).map_or(value.into(), |(head, _)| format!("{head}{with}"))
        }
        _ if wanted.is_empty() => value.into(),
        Occurrence::All if text::is_known(wanted) => value.replace(wanted, with),
        Occurrence::First if text::is_known(wanted) => value.replacen(wanted, with, 1),
        Occurrence::First | Occurrence::All => {
            let (mut done, mut rest) = (String::new(), value.chars());
            loop {
                match cut(rest.as_str(), wanted, Side::Start, true)
                    .filter(|(head, _)| !head.is_empty() || value.is_empty())
                {
                    Some((_, tail)) if which == Occurrence::First || tail.is_empty() => break done + with + tail,
                    Some((_, tail)) => (done, rest) = (done + with, tail.chars()),
                    None if rest.as_str().is_empty() => break done,
                    None => done.extend(rest.next()),
                }
            }
        }
    })
}

/// `length` is `Some(None)` where one is given but not known.
pub fn slice<T>(items: &[T], offset: i64, length: Option<Option<i64>>) -> Option<&[T]> {
    let count = i64::try_from(items.len()).ok()?;
    let start = if offset < 0 { count.saturating_add(offset) } else { offset.min(count) };
    let end = match length {
        None => count,
        Some(length) => length.map(|length| {
            if length < 0 { count.saturating_add(length) } else { start.saturating_add(length).min(count) }
        })?,
    };
    let range = usize::try_from(start).ok().zip(usize::try_from(end).ok());
    Some(range.and_then(|(start, end)| items.get(start..end)).unwrap_or_default())
}

pub fn slice_text(value: &str, offset: i64, length: Option<Option<i64>>) -> Option<String> {
    if text::is_known(value) {
        return slice(&value.chars().collect::<Vec<_>>(), offset, length).map(String::from_iter);
    }
    let is_peek =
        length.flatten().is_some_and(|length| (0..=MAX_PEEK).contains(&length)) || (-MAX_PEEK..0).contains(&offset);
    (is_peek && Hole::Secret.is_in(value)).then(|| Hole::Name.char().into())
}

pub fn change_case(value: &str, upper: bool, all: bool) -> String {
    let end = if all { value.len() } else { value.chars().next().map_or(0, char::len_utf8) };
    let (head, tail) = value.split_at_checked(end).unwrap_or((value, ""));
    (if upper { head.to_uppercase() } else { head.to_lowercase() }) + tail
}

/// What is left of a list without its first `count` elements, of which one with a hole may stand for any number.
/// Unknown text in an array was most likely split into many, and in an argument most likely quoted.
pub fn without_first(elements: &[String], count: usize, is_array: bool) -> Vec<String> {
    let (dropped, rest) = elements.split_at_checked(count).unwrap_or((elements, &[]));
    let may_be_many =
        |it: &&String| text::has_wildcard(it) || (is_array && (text::has_opaque(it) || Hole::Perhaps.is_in(it)));
    let is_loose = |it: &&String| text::has_opaque(it) || text::has_wildcard(it) || Hole::Perhaps.is_in(it);
    let mut left: Vec<String> = dropped.iter().filter(may_be_many).chain(rest).cloned().collect();
    // Each of them may also have been none, and then one more of the rest is dropped.
    let loose = dropped.iter().filter(is_loose).count();
    let doubtful = left.len() - rest.len() + loose;
    left.extend((loose > 0 && left.is_empty()).then(String::new));
    for element in left.iter_mut().take(doubtful).filter(|it| !it.ends_with(Hole::Perhaps.char())) {
        element.push(Hole::Perhaps.char());
    }
    left
}
