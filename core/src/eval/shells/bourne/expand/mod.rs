//! Word expansion. A word comes out as a few alternatives, each a list of fields.
//!
//! Globs are not expanded here. Their wildcards stay in the text, and the disk is asked only if a path matters.

mod lists;
mod operators;
mod parameter;
mod substitutions;
mod zsh;

use std::borrow::Cow;

use super::state::Bourne;
use crate::base::order;
use crate::base::path;
use crate::base::text::braces::{self, Token};
use crate::base::text::scan;
use crate::base::text::{self, Hole, pattern};
use crate::eval::process::{MAX_ALTERNATIVES, Scopes, ShellOption, Value, is_name, unknown_from};
use crate::eval::programs::program_paths;
use crate::parse::syntax::{Part, Word};
pub use lists::{Splitting, Words};
pub use operators::without_first;
use zsh::ZshSite;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// Splits fields, and makes wildcards.
    Fields,
    /// Does neither, as in an assignment.
    Text,
    /// Makes wildcards only, as in a `case` pattern.
    Pattern,
}

/// The fields of one alternative, as they are built.
#[derive(Clone, Default)]
struct Fields {
    done: Vec<String>,
    open: Option<String>,
}

impl Fields {
    fn push(&mut self, text: &str) {
        self.open.get_or_insert_default().push_str(text);
    }

    fn end(&mut self) {
        self.done.extend(self.open.take());
    }

    fn push_split(&mut self, value: &str, separators: &str) {
        let mut after_blank = false;
        let is_doubtful = Hole::Perhaps.is_in(value);
        for piece in value.split_inclusive(|character| separators.contains(character)) {
            let separator = piece.chars().next_back().filter(|last| separators.contains(*last));
            let field = separator.and_then(|last| piece.strip_suffix(last)).unwrap_or(piece);
            let is_blank = separator.is_some_and(char::is_whitespace);
            if !field.is_empty() || (separator.is_some() && !is_blank && !after_blank) {
                self.push(&wildcards(field));
                if is_doubtful && !Hole::Perhaps.is_in(field) {
                    self.push(Hole::Perhaps.char().encode_utf8(&mut [0; 4]));
                }
            }
            after_blank = is_blank && (after_blank || self.open.is_some());
            if separator.is_some() {
                self.end();
            }
        }
    }
}

fn has_braces(parts: &[Part]) -> bool {
    let bare = || parts.iter().filter_map(|part| if let Part::Bare(bare) = part { Some(bare) } else { None });
    bare().any(|bare| bare.contains('{')) && bare().any(|bare| bare.contains(',') || bare.contains(".."))
}

fn tokens(parts: &[Part]) -> Vec<Token<&Part>> {
    let mut tokens = Vec::new();
    for part in parts {
        match part {
            Part::Bare(bare) => tokens.extend(bare.chars().map(Token::Bare)),
            other => tokens.push(Token::Part(other)),
        }
    }
    tokens
}

fn wildcards(bare: &str) -> Cow<'_, str> {
    if let Some((before, group)) = scan::cut(bare, b'(')
        && let Some((_, after)) = group.rsplit_once(')')
        && let Some(start) = before.strip_suffix(['!', '@', '+', '*', '?'])
    {
        // An extended glob: `!(keep)` is nearly everything, and the others are some names.
        let names = if before.ends_with('!') { Hole::Star } else { Hole::Name };
        return format!("{}{}{}", wildcards(start), names.char(), wildcards(after)).into();
    }
    if bare.bytes().any(|byte| matches!(byte, b'*' | b'?' | b'[')) {
        pattern::from_glob(&bare.replace('\\', r"\\")).into()
    } else {
        bare.into()
    }
}

/// Extends each alternative by each choice. Past the limit every choice is still tried, but not in every pairing.
fn combine<A: Clone, C>(alternatives: &mut Vec<A>, choices: &[C], extend: impl Fn(&mut A, &C)) {
    let count = alternatives.len();
    let is_complete = count * choices.len() <= MAX_ALTERNATIVES;
    let total = if is_complete { count * choices.len() } else { count.max(choices.len()) };
    for index in count..total {
        alternatives.extend(alternatives.get(index % count).cloned());
    }
    for (index, alternative) in alternatives.iter_mut().enumerate() {
        let choice = if is_complete { index / count } else { index % choices.len() };
        if let Some(choice) = choices.get(choice) {
            extend(alternative, choice);
        }
    }
}

impl Bourne<'_, '_> {
    pub(super) fn expand_word(&mut self, word: &Word) -> Vec<Vec<String>> {
        if !has_braces(&word.parts) {
            return self.expand_as(word, Mode::Fields);
        }
        let room = self.process.budget.room_for_braces(word.span.end.saturating_sub(word.span.start));
        let Some(words) = braces::expand(&tokens(&word.parts), room) else {
            self.process.budget.spend(room / 16);
            return vec![vec![unknown_from(&self.expand_text(word).concat())]];
        };
        let mut lists = vec![Vec::new()];
        for tokens in words {
            self.process.budget.spend(1 + tokens.len() / 16);
            let mut fields = vec![Fields::default()];
            for (index, run) in tokens.chunk_by(|a, b| matches!((a, b), (Token::Bare(_), Token::Bare(_)))).enumerate() {
                if let [Token::Part(part)] = run {
                    self.add_part(&mut fields, part, Mode::Fields, false);
                } else {
                    let bare = |token: &Token<_>| if let Token::Bare(bare) = token { Some(*bare) } else { None };
                    let bare: String = run.iter().filter_map(bare).collect();
                    self.add_bare(&mut fields, &bare, Mode::Fields, index == 0, run.len() == tokens.len());
                }
            }
            combine(&mut lists, &finish(fields), |list, fields| list.extend_from_slice(fields));
        }
        lists
    }

    /// The values of a word that is neither split nor globbed.
    pub(super) fn expand_text(&mut self, word: &Word) -> Vec<String> {
        self.expand_as(word, Mode::Text).into_iter().map(|fields| fields.join(" ")).collect()
    }

    pub(super) fn expand_pattern(&mut self, word: &Word) -> Vec<String> {
        self.expand_as(word, Mode::Pattern).into_iter().map(|fields| fields.join(" ")).collect()
    }

    fn expand_as(&mut self, word: &Word, mode: Mode) -> Vec<Vec<String>> {
        let mut fields = vec![Fields::default()];
        self.add_word(&mut fields, word, mode);
        finish(fields)
    }

    fn add_word(&mut self, fields: &mut Vec<Fields>, word: &Word, mode: Mode) {
        for (index, part) in word.parts.iter().enumerate() {
            match part {
                Part::Bare(bare) => self.add_bare(fields, bare, mode, index == 0, word.parts.len() == 1),
                other => self.add_part(fields, other, mode, false),
            }
        }
    }

    fn add_bare(&mut self, fields: &mut Vec<Fields>, bare: &str, mode: Mode, is_first: bool, is_only: bool) {
        let mut rest = bare;
        // `of=~/x` is expanded too, as anything shaped like an assignment is.
        let name_end = bare.find("=~").filter(|&end| bare.get(..end).is_some_and(is_name));
        if is_first
            && let Some((name, from_tilde)) = bare.split_at_checked(name_end.map_or(0, |end| end + 1))
            && let Some(after_tilde) = from_tilde.strip_prefix('~')
            && let Some(end) = after_tilde.find(['/', ':']).or(is_only.then_some(after_tilde.len()))
            && let Some((user, after)) = after_tilde.split_at_checked(end)
            && let Some(homes) = self.tilde(user)
        {
            combine(fields, &homes, |fields, home| fields.push(&format!("{name}{home}")));
            rest = after;
        }
        let rest = match mode {
            _ if mode == Mode::Text || self.is_noglob(rest) => rest.into(),
            Mode::Fields if self.is_zsh() => wildcards(&self.zsh_wildcards(rest)).into_owned().into(),
            _ => wildcards(rest),
        };
        fields.iter_mut().for_each(|fields| fields.push(&rest));
    }

    fn is_noglob(&self, bare: &str) -> bool {
        bare.contains(['*', '?', '[']) && self.process.is_on(ShellOption::NoGlob)
    }

    fn tilde(&self, user: &str) -> Option<Vec<String>> {
        let values = |name: &str| match self.process.lookup(name) {
            Some(values) => {
                values.iter().map(|value| value.first().cloned().unwrap_or_else(|| self.process.real_home())).collect()
            }
            None if name == "HOME" => vec![self.process.real_home()],
            None => vec![self.process.holes.labelled(Hole::Unknown, "~-")],
        };
        match user {
            "" => Some(values("HOME")),
            "+" => Some(values("PWD")),
            "-" => Some(values("OLDPWD")),
            "root" => Some(vec!["/root".into()]),
            _ if user.starts_with(char::is_alphabetic)
                && user.chars().all(|c| c.is_alphanumeric() || "._-".contains(c)) =>
            {
                let home = self.process.real_home();
                let homes = path::parent(&home).filter(|homes| !path::is_root(homes)).unwrap_or("/home");
                Some(vec![if path::name(&home) == user { home.clone() } else { path::join(homes, user) }])
            }
            _ => None,
        }
    }

    fn add_part(&mut self, fields: &mut Vec<Fields>, part: &Part, mode: Mode, is_quoted: bool) {
        match part {
            Part::Bare(text) | Part::Quoted(text) => fields.iter_mut().for_each(|fields| fields.push(text)),
            Part::DoubleQuoted(parts) => {
                // `"$@"` with no arguments makes no field, but `""` makes one.
                if !matches!(parts.as_slice(), [Part::Parameter(only)] if parameter::spreads(only)) {
                    fields.iter_mut().for_each(|fields| fields.push(""));
                }
                parts.iter().for_each(|part| self.add_part(fields, part, mode, true));
            }
            Part::Parameter(parameter) => match &parameter.zsh {
                Some(zsh) if !zsh.flags.is_empty() || !self.process.is_on(ShellOption::ArraysFromZero) => {
                    self.add_zsh_parameter(fields, ZshSite { parameter, zsh, mode, is_quoted });
                }
                _ => {
                    let found = self.select(parameter);
                    self.add_with_operator(fields, parameter, found, mode, is_quoted);
                }
            },
            Part::Qualifiers(inside) => self.qualify(fields, inside, mode),
            Part::Program(name) => {
                let found = self.capture(|this| program_paths(this.process, std::slice::from_ref(name))).1;
                combine(fields, &[found.trim_end()], |fields, file| fields.push(file));
            }
            Part::Command(script) => {
                let output = self.substitute(script);
                let is_whole = is_quoted || mode != Mode::Fields;
                // Lines that may be missing came from different branches, so each is a value by itself.
                let choices: Vec<Vec<String>> =
                    if is_whole && Hole::Perhaps.is_in(&output) && output.lines().count() <= MAX_ALTERNATIVES {
                        output.lines().map(|line| vec![line.into()]).collect()
                    } else {
                        vec![vec![output]]
                    };
                self.add_values(fields, &choices, mode, is_quoted);
            }
            Part::Process { output, body } => {
                let file = self.process_file(*output, body);
                fields.iter_mut().for_each(|fields| fields.push(&file));
            }
            Part::Arithmetic(parts) => {
                let value = self.arithmetic(parts);
                fields.iter_mut().for_each(|fields| fields.push(&value));
            }
            Part::Array(words) => {
                let lists: Vec<String> = self.expand_words(words).iter().map(|list| list.argv.join(" ")).collect();
                combine(fields, &lists, |fields, list| fields.push(&format!("({list})")));
            }
        }
    }

    /// Adds what an expansion gave: for each choice, one value, or an array's elements.
    fn add_values(&mut self, fields: &mut Vec<Fields>, choices: &[Vec<String>], mode: Mode, is_quoted: bool) {
        let splittings = if mode == Mode::Fields && !is_quoted { self.splittings(choices) } else { Vec::new() };
        let each_way = |elements| (0..splittings.len().max(1)).map(move |way| (elements, way));
        let choices: Vec<(&Vec<String>, usize)> = choices.iter().flat_map(each_way).collect();
        combine(fields, &choices, |fields, (elements, way)| {
            for (index, element) in elements.iter().enumerate() {
                if index > 0 {
                    fields.end();
                }
                match splittings.get(*way) {
                    Some(separators) => fields.push_split(element, separators),
                    None if mode == Mode::Pattern && !is_quoted => fields.push(&wildcards(element)),
                    None => fields.push(element),
                }
            }
        });
    }

    /// The values of `IFS` that split these values in different ways.
    fn splittings(&self, choices: &[Vec<String>]) -> Vec<String> {
        let mut splittings = self.separators();
        if splittings.len() > 1 {
            let occurs = |separator: char| choices.iter().flatten().any(|element| element.contains(separator));
            splittings.iter_mut().for_each(|separators| separators.retain(occurs));
            order::sort(&mut splittings);
            splittings.dedup();
        }
        splittings
    }

    /// What `IFS` may hold. The usual blanks stand for a value that is not known.
    pub(super) fn separators(&self) -> Vec<String> {
        let usable = |value: &Value| value.first().filter(|it| text::is_known(it) && it.len() < 64).cloned();
        let values = self.process.lookup("IFS").unwrap_or_default();
        values.iter().map(|value| usable(value).unwrap_or_else(|| " \t\n".into())).collect()
    }
}

fn finish(alternatives: Vec<Fields>) -> Vec<Vec<String>> {
    let done = |mut fields: Fields| {
        fields.end();
        fields.done
    };
    alternatives.into_iter().map(done).collect()
}
