//! A rule's `match`, `contains` or `prefix` against the words of a command.

use super::file::Words;
use crate::base::text::{self, pattern};
use crate::facts::effects::{Action, Command, Facts, Hazard, Place};

/// A command that is longer as typed is still seen by its words, and in the whole text.
const MAX_TYPED_BYTES: usize = 4096;

/// The ways in which one command can be spelt.
pub struct Wording<'a> {
    command: &'a Command,
    /// With its quotes, variables and redirections.
    typed: Option<&'a str>,
    /// Its words from each wrapper on, with their values worked out.
    layers: Vec<String>,
}

/// How much of a command an allow rule speaks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Not its redirections: allowing `make test` does not allow `make test > ~/.bashrc`.
    Words,
    Everything,
}

impl<'a> Wording<'a> {
    pub fn new(facts: &Facts, command: &'a Command, whole: &'a str) -> Self {
        let typed = whole.get(command.span.start..command.span.end);
        let shown = |words: &[String]| facts.labels.show(&words.join(" "));
        Self {
            command,
            typed: typed.filter(|typed| command.parent.is_none() && typed.len() <= MAX_TYPED_BYTES),
            layers: layers(command).map(shown).collect(),
        }
    }

    /// Every spelling that is not part of the whole text already.
    pub fn layers(&self) -> &[String] {
        &self.layers
    }

    pub fn may_match(&self, words: &Words) -> bool {
        let Words::Prefix(prefix) = words else {
            // `^psql` is meant for `/usr/bin/psql` too.
            let named = self.layers.iter().filter_map(|layer| {
                let directory = layer.split(' ').next()?.rfind(['/', '\\'])?;
                layer.get(directory + 1..)
            });
            let mut spellings = self.layers.iter().map(String::as_str).chain(named).chain(self.typed);
            return spellings.any(|spelling| words.is_in(spelling) != Some(false));
        };
        layers(self.command).any(|argv| may_start_with(argv, prefix))
    }

    pub fn surely_matches(&self, words: &Words) -> Option<Reach> {
        let command = self.command;
        // A wrapper may be passed over only where it leaves the command as it was.
        let is_elevated = command.actions().any(|action| matches!(action, Action::Hazard(Hazard::Privilege, _)));
        let inner = (command.place == Place::Local && !is_elevated).then(|| command.program());
        let mut spellings = [command.argv.as_slice()].into_iter().chain(inner);
        if let Words::Prefix(prefix) = words {
            return spellings.any(|argv| argv.starts_with(prefix)).then_some(Reach::Words);
        }
        if command.argv.iter().any(|word| text::has_opaque(word)) {
            // Only a literal matches whatever the missing text is.
            let is_sure = matches!(words, Words::Literal(_)) && words.is_in(&command.argv.join(" ")) == Some(true);
            return is_sure.then_some(Reach::Words);
        }
        let mut shown = self.layers.first().into_iter().chain(self.layers.last().filter(|_| inner.is_some()));
        if shown.any(|spelling| words.is_in(spelling) == Some(true)) {
            return Some(Reach::Words);
        }
        let holds_commands = |typed: &str| ["$(", "`", "<(", ">(", "\n"].iter().any(|mark| typed.contains(mark));
        let typed = self.typed.filter(|typed| !holds_commands(typed))?;
        (words.is_in(typed) == Some(true)).then_some(Reach::Everything)
    }
}

impl Words {
    /// `None` where that cannot be told.
    pub fn is_in(&self, text: &str) -> Option<bool> {
        match self {
            Self::Regex(regex) => regex.is_match(text),
            Self::Literal(literal) => Some(text.contains(literal)),
            Self::Prefix(_) => Some(false),
        }
    }
}

/// The words from each wrapper on, outermost first.
fn layers(command: &Command) -> impl Iterator<Item = &[String]> {
    let inner = command.starts.iter().copied().filter(|&start| start > 0);
    [0].into_iter().chain(inner).filter_map(|start| command.argv.get(start..)).filter(|argv| !argv.is_empty())
}

/// Looks past flags and their values, so that `git push` finds `git -C x push`. A flag may stand anywhere.
fn may_start_with(argv: &[String], prefix: &[String]) -> bool {
    let (Some((program, arguments)), Some((wanted, rest))) = (argv.split_first(), prefix.split_first()) else {
        return false;
    };
    if !program_name(program).eq_ignore_ascii_case(program_name(wanted)) {
        return false;
    }
    let is_flag = |word: &str| word.starts_with('-');
    let mut operands = rest.iter().filter(|word| !is_flag(word)).peekable();
    let mut follows_flag = false;
    for argument in arguments {
        if operands.next_if(|wanted| pattern::matches(argument, wanted)).is_none()
            && !follows_flag
            && !is_flag(argument)
        {
            break;
        }
        follows_flag = is_flag(argument) && !argument.contains('=');
    }
    let is_given = |flag: &String| arguments.iter().any(|argument| may_give_flag(argument, flag));
    operands.peek().is_none() && rest.iter().filter(|word| is_flag(word)).all(is_given)
}

fn may_give_flag(argument: &str, flag: &str) -> bool {
    fn letters(word: &str) -> Option<&str> {
        word.strip_prefix('-').filter(|rest| !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_alphabetic()))
    }
    let is_bundled =
        || Some(letters(flag)?.chars().all(|letter| letters(argument).is_some_and(|all| all.contains(letter))));
    argument.strip_prefix(flag).is_some_and(|rest| rest.is_empty() || rest.starts_with('='))
        || text::has_opaque(argument) && pattern::matches(argument, flag)
        || is_bundled() == Some(true)
}

fn program_name(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    name.strip_suffix(".exe").unwrap_or(name)
}
