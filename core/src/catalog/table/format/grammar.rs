//! The small notations inside an entry's strings: a flag, an operand, a `when` test and a name with `*`.

use super::vocabulary::Role;
use crate::base::text::scan::{cut, pieces};

/// What a `when` test can ask of the operands, in place of a flag.
pub const NO_OPERANDS: &str = "no-operands";
pub const SEVERAL_OPERANDS: &str = "several-operands";
pub const OPERAND: &str = "operand";

/// `-o|--output=write`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flag<'t> {
    pub spellings: &'t str,
    /// The roles of its values, joined by commas. Empty for a switch.
    pub roles: &'t str,
    pub only_attached: bool,
}

impl<'t> Flag<'t> {
    pub fn parse(token: &'t str) -> Self {
        let (spellings, roles) = cut(token, b'=').unwrap_or((token, ""));
        match spellings.strip_suffix('[').zip(roles.strip_suffix(']')) {
            Some((spellings, roles)) => Self { spellings, roles, only_attached: true },
            None => Self { spellings, roles, only_attached: false },
        }
    }

    pub fn spellings(self) -> impl Iterator<Item = &'t str> {
        pieces(self.spellings, b'|')
    }

    pub fn role_words(self) -> impl Iterator<Item = &'t str> {
        pieces(self.roles, b',')
    }

    pub fn is_spelled(self, wanted: &str) -> bool {
        self.spellings().any(|spelling| spelling == wanted)
    }
}

/// `list*=.`
#[derive(Clone, Copy, Debug)]
pub struct Slot<'t> {
    pub role: Role,
    pub required: bool,
    pub repeated: bool,
    pub assumed: Option<&'t str>,
}

impl<'t> Slot<'t> {
    pub fn parse(token: &'t str) -> Option<Self> {
        let (head, assumed) = cut(token, b'=').map_or((token, None), |(head, assumed)| (head, Some(assumed)));
        let count = head.bytes().last().filter(|last| matches!(last, b'?' | b'*' | b'+'));
        let role = Role::from_word(head.get(..head.len() - usize::from(count.is_some()))?)?;
        let required = assumed.is_none() && !matches!(count, Some(b'?' | b'*'));
        Some(Self { role, required, repeated: matches!(count, Some(b'*' | b'+')), assumed })
    }
}

/// One of the space-separated parts of a `when` test, all of which must hold: `!-X=GET|-G`.
#[derive(Clone, Copy, Debug)]
pub struct Term<'t> {
    pub negated: bool,
    alternatives: &'t str,
}

impl<'t> Term<'t> {
    pub fn all(test: &'t str) -> impl Iterator<Item = Self> {
        pieces(test, b' ')
            .map(|term| Self { negated: term.starts_with('!'), alternatives: term.trim_start_matches('!') })
    }

    /// Each flag, with the value that it must have.
    pub fn alternatives(self) -> impl Iterator<Item = (&'t str, Option<&'t str>)> {
        pieces(self.alternatives, b'|').map(|one| cut(one, b'=').map_or((one, None), |(flag, is)| (flag, Some(is))))
    }
}

/// Whether a word fits a name in which `*` stands for any text.
pub fn fits(name: &str, word: &str) -> bool {
    let Some((start, name)) = cut(name, b'*') else { return name == word };
    let (middle, end) = name.rsplit_once('*').unwrap_or(("", name));
    let inside = word.strip_prefix(start).and_then(|word| word.strip_suffix(end));
    inside.and_then(|inside| middle.split('*').try_fold(inside, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}
