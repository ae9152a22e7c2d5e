//! zsh's two small languages of letters: modifiers, as in `$file:t:r`, and glob qualifiers, as in `*(.Om[1])`.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Modifier {
    /// `:h`.
    Directory,
    /// `:t`.
    Name,
    /// `:r`.
    WithoutExtension,
    /// `:e`.
    Extension,
    /// `:a`.
    Absolute,
    /// `:A` and `:P`, which also follow links.
    Real,
    Lower,
    Upper,
    Quote,
    /// `:s/from/to/`, or with `all`, `:gs/from/to/`.
    Substitute {
        all: bool,
        from: String,
        to: String,
    },
    /// One whose result is not worked out.
    Other,
}

/// Takes the modifiers off the front of `text`, and gives what is left.
pub(super) fn modifiers(mut text: &str, is_stop: impl Fn(char) -> bool) -> (Vec<Modifier>, &str) {
    let mut found = Vec::new();
    while let Some((modifier, rest)) = text.strip_prefix(':').and_then(|after| modifier(after, &is_stop)) {
        found.push(modifier);
        text = rest;
    }
    (found, text)
}

fn modifier<'t>(text: &'t str, is_stop: &impl Fn(char) -> bool) -> Option<(Modifier, &'t str)> {
    let mut letters = text.chars();
    let modifier = match letters.next()? {
        'h' => Modifier::Directory,
        't' => Modifier::Name,
        'r' => Modifier::WithoutExtension,
        'e' => Modifier::Extension,
        'a' => Modifier::Absolute,
        'A' | 'P' => Modifier::Real,
        'l' => Modifier::Lower,
        'u' => Modifier::Upper,
        'q' => Modifier::Quote,
        'c' | 'Q' => Modifier::Other,
        _ => return substitution(text, is_stop),
    };
    Some((modifier, letters.as_str()))
}

/// Only one of plain text: anything that is expanded first is left to the reader of words.
fn substitution<'t>(text: &'t str, is_stop: &impl Fn(char) -> bool) -> Option<(Modifier, &'t str)> {
    let after_g = text.strip_prefix('g');
    let mut letters = after_g.unwrap_or(text).strip_prefix('s')?.chars();
    let delimiter = letters.next().filter(|mark| "/#,:%_@".contains(*mark))?;
    let piece = |text: &'t str| {
        let ends = |next: char| next == delimiter || is_stop(next) || "$`\\\"'&".contains(next);
        text.split_at(text.find(ends).unwrap_or(text.len()))
    };
    let (from, rest) = piece(letters.as_str());
    let (to, rest) = piece(rest.strip_prefix(delimiter)?);
    let rest = rest.strip_prefix(delimiter).or(rest.chars().next().is_none_or(is_stop).then_some(rest))?;
    Some((Modifier::Substitute { all: after_g.is_some(), from: from.into(), to: to.into() }, rest))
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Qualifiers {
    /// `D`: wildcards also match a leading dot.
    pub with_dots: bool,
    /// Only some of the matches are kept, by age, size, place in the order or the like. A test of type does not count.
    pub selects: bool,
    /// What `e:code:` and `+function` run for each match.
    pub code: Vec<String>,
    pub modifiers: Vec<Modifier>,
}

impl Qualifiers {
    /// Reads what stands between the parentheses, if it is a list of qualifiers.
    pub fn read(text: &str) -> Option<Self> {
        let mut qualifiers = Self::default();
        let mut rest = Some(text.strip_prefix("#q").unwrap_or(text)).filter(|text| !text.is_empty())?;
        while let Some(letter) = rest.chars().next().filter(|letter| *letter != ':') {
            rest = qualifiers.take(letter, rest.get(letter.len_utf8()..)?)?;
        }
        (qualifiers.modifiers, rest) = modifiers(rest, |_| false);
        rest.is_empty().then_some(qualifiers)
    }

    /// Notes one qualifier, and gives what follows its argument.
    fn take<'t>(&mut self, letter: char, rest: &'t str) -> Option<&'t str> {
        self.selects |= "@=p*%FamcLldYf[e+sStAIEWX".contains(letter);
        match letter {
            'D' => {
                self.with_dots = true;
                Some(rest)
            }
            'o' | 'O' if rest.starts_with(['e', '+']) => Some(rest),
            'o' | 'O' => rest.strip_prefix(['n', 'L', 'l', 'a', 'm', 'c', 'd', 'N']),
            'a' | 'm' | 'c' => after_number(rest.strip_prefix(['M', 'w', 'd', 'h', 'm', 's']).unwrap_or(rest)),
            'L' => after_number(rest.strip_prefix(['k', 'K', 'm', 'M', 'g', 'G', 'p', 'P']).unwrap_or(rest)),
            'l' | 'd' | 'Y' => after_number(rest),
            'u' | 'g' | 'f' => after_number(rest).or_else(|| delimited(rest).map(|(_, after)| after)),
            '[' => {
                let rest = after_number(rest)?;
                rest.strip_prefix(',').map_or(Some(rest), after_number)?.strip_prefix(']')
            }
            'e' => {
                let (code, after) = delimited(rest)?;
                self.code.push(code.into());
                Some(after)
            }
            '+' => {
                let after = rest.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || next == '_');
                self.code.push(rest.strip_suffix(after).filter(|name| !name.is_empty())?.into());
                Some(after)
            }
            _ => "/.@=p*%FrwxAIERWXsStUG^-,MTNn".contains(letter).then_some(rest),
        }
    }
}

fn after_number(text: &str) -> Option<&str> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    Some(digits.trim_start_matches(|digit: char| digit.is_ascii_digit())).filter(|rest| rest.len() < digits.len())
}

/// What stands between a first character and its partner, and what follows that.
pub(super) fn delimited(text: &str) -> Option<(&str, &str)> {
    let mut characters = text.chars();
    let closer = match characters.next().filter(|opener| !opener.is_alphanumeric())? {
        '[' => ']',
        '{' => '}',
        '(' => ')',
        '<' => '>',
        same => same,
    };
    characters.as_str().split_once(closer)
}
