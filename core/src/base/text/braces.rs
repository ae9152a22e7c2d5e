//! Brace expansion: `a{b,c}` and `{1..3}`.

use super::Hole;

/// A longer range stands as one unknown name.
const MAX_RANGE: u64 = 256;
const MAX_DEPTH: usize = 100;

/// A character in which braces count, or else something that they leave alone, such as quoted text.
#[derive(Clone, Copy)]
pub enum Token<P> {
    Bare(char),
    Part(P),
}

type Words<P> = Vec<Vec<Token<P>>>;

/// The same as [`expand`] for a pattern, in which a backslash hides the next character from the braces.
pub fn expand_text(pattern: &str, room: usize) -> Option<Vec<String>> {
    let mut is_escaped = false;
    let token = |character: char| {
        let token = if is_escaped { Token::Part(character) } else { Token::Bare(character) };
        is_escaped = !is_escaped && character == '\\';
        token
    };
    let words = expand(&pattern.chars().map(token).collect::<Vec<_>>(), room)?;
    let spell = |word: Vec<Token<char>>| word.into_iter().map(|(Token::Bare(it) | Token::Part(it))| it).collect();
    Some(words.into_iter().map(spell).collect())
}

/// The words that the braces make, or `None` where they would hold more than `room` tokens.
pub fn expand<P: Copy>(tokens: &[Token<P>], room: usize) -> Option<Words<P>> {
    let mut closers = vec![None; tokens.len()];
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token {
            Token::Bare('{') => open.push(index),
            Token::Bare('}') => {
                if let Some(closer) = open.pop().and_then(|opener| closers.get_mut(opener)) {
                    *closer = Some(index);
                }
            }
            _ => {}
        }
        if open.len() > MAX_DEPTH {
            return None;
        }
    }
    Braces { tokens, closers: &closers, room }.words(0, tokens.len(), &mut 0)
}

struct Braces<'t, P> {
    tokens: &'t [Token<P>],
    /// For each `{`, its `}`.
    closers: &'t [Option<usize>],
    room: usize,
}

impl<P: Copy> Braces<'_, P> {
    fn words(&self, mut at: usize, end: usize, used: &mut usize) -> Option<Words<P>> {
        let mut words = vec![Vec::new()];
        while at < end {
            let close = self.closers.get(at).copied().flatten();
            let choices = match close {
                Some(close) => self.choices(at + 1, close, used)?,
                None => Vec::new(),
            };
            if let Some(close) = close.filter(|_| !choices.is_empty()) {
                let size = |words: &Words<P>| words.iter().map(|word| word.len() + 1).sum::<usize>();
                *used += size(&words)
                    .checked_mul(choices.len())?
                    .checked_add(size(&choices).checked_mul(words.len())?)?
                    .min(self.room);
                if *used >= self.room {
                    return None;
                }
                words = words
                    .iter()
                    .flat_map(|word| choices.iter().map(|choice| [word.as_slice(), choice].concat()))
                    .collect();
                at = close + 1;
            } else {
                *used += words.len();
                if *used >= self.room {
                    return None;
                }
                let token = *self.tokens.get(at)?;
                words.iter_mut().for_each(|word| word.push(token));
                at += 1;
            }
        }
        Some(words)
    }

    /// What stands between a pair of braces; empty where they are plain text.
    fn choices(&self, start: usize, close: usize, used: &mut usize) -> Option<Words<P>> {
        let mut choices = Vec::new();
        let (mut from, mut at) = (start, start);
        while at < close {
            if let Token::Bare(',') = self.tokens.get(at)? {
                choices.extend(self.words(from, at, used)?);
                from = at + 1;
            }
            at = self.closers.get(at).copied().flatten().unwrap_or(at) + 1;
        }
        if from == start {
            return Some(range(self.tokens.get(start..close)?).unwrap_or_default());
        }
        choices.extend(self.words(from, close, used)?);
        Some(choices)
    }
}

fn range<P>(tokens: &[Token<P>]) -> Option<Words<P>> {
    let bare = |token: &Token<P>| if let Token::Bare(character) = token { Some(*character) } else { None };
    let text: String = tokens.iter().take(64).map(bare).collect::<Option<_>>()?;
    let mut bounds = text.split("..");
    let (first, last) = (bounds.next()?, bounds.next()?);
    let step = bounds.next().map_or(Some(1), |step| step.parse::<i64>().ok())?.unsigned_abs().max(1);
    let letter = |bound: &str| {
        if let [letter @ (b'a'..=b'z' | b'A'..=b'Z')] = bound.as_bytes() { Some(i64::from(*letter)) } else { None }
    };
    let letters = letter(first).zip(letter(last));
    let (from, to) = letters.or_else(|| first.parse::<i64>().ok().zip(last.parse().ok()))?;
    let count = from.abs_diff(to) / step;
    if count > MAX_RANGE {
        return Some(vec![vec![Token::Bare(Hole::Name.char())]]);
    }
    let is_padded = |bound: &str| bound.trim_start_matches('-').starts_with('0') && bound.len() > 1;
    let width = if is_padded(first) || is_padded(last) { first.len().max(last.len()) } else { 0 };
    let spell = |index: u64| {
        let value = if from <= to {
            from.wrapping_add_unsigned(index * step)
        } else {
            from.wrapping_sub_unsigned(index * step)
        };
        let letter = letters.and(u8::try_from(value).ok()).map(|letter| char::from(letter).to_string());
        letter.unwrap_or_else(|| format!("{value:0width$}")).chars().map(Token::Bare).collect()
    };
    Some((0..=count).map(spell).collect())
}
