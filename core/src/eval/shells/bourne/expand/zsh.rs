//! Expansion by zsh's rules: whole arrays, no splitting unasked, flags, modifiers and glob qualifiers.

use super::parameter::{Choices, count, spreads};
use super::{Fields, Mode, combine, finish, operators, wildcards};
use crate::base::path;
use crate::base::text::{self, Hole, pattern};
use crate::eval::process::{
    Depth, Follow, MAX_ALTERNATIVES, Scopes, ShellOption, Slot, Value, is_name, scalar, unknown_from,
};
use crate::eval::programs::Interpreter;
use crate::eval::shells::bourne::state::Bourne;
use crate::facts::cautions::Concern;
use crate::parse::syntax::{ExpansionFlag, Modifier, Operator, Parameter, Part, Qualifiers, Word, ZshExpansion};

/// One expansion, and where it stands.
#[derive(Clone, Copy)]
pub struct ZshSite<'p> {
    pub parameter: &'p Parameter,
    pub zsh: &'p ZshExpansion,
    pub mode: Mode,
    pub is_quoted: bool,
}

impl ZshSite<'_> {
    fn has(&self, flag: &ExpansionFlag) -> bool {
        self.zsh.flags.contains(flag)
    }

    /// In quotes an array becomes one word before any operator sees it.
    fn joins(&self) -> bool {
        let is_joined_later = self.zsh.flags.iter().any(|flag| matches!(flag, ExpansionFlag::JoinWith(_)));
        self.is_quoted && !spreads(self.parameter) && !is_joined_later
    }

    /// A wildcard that is written out in `${a:-*}` is live.
    fn globs(&self) -> bool {
        let is_glob = |part: &Part| matches!(part, Part::Bare(text) if text.contains(['*', '?']));
        match &self.parameter.operator {
            Operator::Default { word, .. } | Operator::Alternative { word, .. } if word.parts.iter().any(is_glob) => {
                true
            }
            _ => self.has(&ExpansionFlag::Glob),
        }
    }
}

impl Bourne<'_, '_> {
    pub(super) fn add_zsh_parameter(&mut self, fields: &mut Vec<Fields>, site: ZshSite<'_>) {
        let found = self.zsh_subject(site).map(|choices| self.zsh_subscript(choices, site.parameter));
        // A value that becomes a glob may end in a qualifier that runs code.
        let may_hold_code = |it: &String| it.contains('(') || text::has_opaque(it);
        if site.has(&ExpansionFlag::Glob) && found.iter().flatten().flatten().any(may_hold_code) {
            self.process.caution(Concern::Evaluation);
        }
        if let (None, Some(index)) = (&found, &site.parameter.index) {
            self.subscript(index);
        }
        let mut choices = self.zsh_operator(found, site);
        for flag in &site.zsh.flags {
            choices = choices.into_iter().map(|elements| self.apply_flag(flag, elements)).collect();
        }
        let is_split = site.zsh.flags.iter().any(|flag| matches!(flag, ExpansionFlag::SplitAt(_)));
        let splits_unasked = !site.is_quoted && !is_split && self.process.is_on(ShellOption::SplitWords);
        if (site.has(&ExpansionFlag::SplitWords) || splits_unasked) && site.mode == Mode::Fields {
            if !site.has(&ExpansionFlag::Distribute) {
                return self.add_values(fields, &choices, Mode::Fields, false);
            }
            let mut apart = vec![Fields::default()];
            self.add_values(&mut apart, &choices, Mode::Fields, false);
            choices = finish(apart);
        }
        for elements in choices.iter_mut().filter(|_| !site.is_quoted && site.mode != Mode::Text) {
            if site.globs() {
                *elements = elements.iter().map(|element| wildcards(element).into_owned()).collect();
            }
            elements.retain(|element| !element.is_empty());
        }
        if site.has(&ExpansionFlag::Distribute) {
            // The word is tried once for each element, which is enough to see what each of them does.
            let each = |element: &String| vec![format!("{element}{}", Hole::Perhaps.char())];
            choices = choices.iter().flatten().map(each).collect();
            if choices.len() > MAX_ALTERNATIVES || choices.is_empty() {
                choices = vec![vec![unknown_from(&choices.concat().concat())]];
            }
        }
        self.add_values(fields, &choices, Mode::Text, true);
    }

    /// All the elements of what is expanded; `None` where it is set nowhere that we can see.
    fn zsh_subject(&mut self, site: ZshSite<'_>) -> Option<Choices> {
        let mut choices = match &site.zsh.inner {
            Some(inner) => {
                let mode = if site.is_quoted { Mode::Text } else { Mode::Fields };
                self.descend(Depth::LEVEL, Vec::new(), |this| this.expand_as(inner, mode))
            }
            None => self.zsh_variable(&site.parameter.name)?,
        };
        if site.parameter.indirect {
            choices.iter().flatten().for_each(|name| self.process.weigh_name(name));
            let named = |name: String| match self.process.lookup(&name).filter(|_| is_name(&name)) {
                Some(values) => values.iter().map(|value| value.to_vec()).collect(),
                None => vec![vec![unknown_from(&name)]],
            };
            choices = choices.iter().map(|elements| elements.concat()).flat_map(named).collect();
        }
        Some(choices)
    }

    fn zsh_variable(&mut self, name: &str) -> Option<Choices> {
        let arguments = || self.process.lookup(Slot::Arguments).unwrap_or_else(|| vec![Value::Empty]);
        let values = match name {
            "" => vec![Value::Empty],
            "@" | "*" | "argv" => arguments(),
            // In a file that is sourced, it names that file.
            "0" => self.process.lookup("BASH_SOURCE").unwrap_or_else(|| vec![scalar("zsh")]),
            "ZSH_VERSION" | "status" | "pipestatus" | "HOST" => vec![scalar(Hole::Name.char())],
            _ if is_name(name) => self.process.lookup(name)?,
            _ => {
                let plain =
                    Parameter { name: name.into(), index: None, indirect: false, operator: Operator::None, zsh: None };
                return self.select(&plain);
            }
        };
        Some(values.iter().map(|value| self.process.budget.afford_all(value)).collect())
    }

    /// `[2]` and `[2,-1]`, which count from 1.
    fn zsh_subscript(&mut self, choices: Choices, parameter: &Parameter) -> Choices {
        let Some(index) = &parameter.index else { return choices };
        let index = self.descend(Depth::LEVEL, Vec::new(), |this| this.expand_text(index));
        index.iter().for_each(|choice| self.process.weigh_arithmetic(choice));
        let number =
            |text: &str| text.trim().parse::<i64>().ok().or_else(|| self.process.variable(text.trim()).parse().ok());
        let range = match &index[..] {
            [all] if all == "@" || all == "*" => return choices,
            [only] => {
                let (first, last) = only.split_once(',').unwrap_or((only, only));
                number(first).zip(number(last))
            }
            _ => None,
        };
        let mut picked = Choices::new();
        for elements in choices {
            match (range, &elements[..]) {
                // One value may be an array of one, or text whose characters are meant.
                (Some(range), [only]) if text::is_known(only) => {
                    picked.push(within(&elements, range).to_vec());
                    picked.push(vec![within(&only.chars().collect::<Vec<_>>(), range).iter().collect()]);
                }
                (Some(range), _) if elements.iter().all(|element| text::is_known(element)) => {
                    picked.push(within(&elements, range).to_vec());
                }
                _ => {
                    let doubted = |element: &String| format!("{element}{}", Hole::Perhaps.char());
                    picked.push(elements.iter().map(doubted).collect());
                }
            }
        }
        picked
    }

    fn zsh_operator(&mut self, mut found: Option<Choices>, site: ZshSite<'_>) -> Choices {
        let parameter = site.parameter;
        if site.has(&ExpansionFlag::IsSet) {
            return vec![vec![Hole::Name.char().into()]];
        }
        let is_counted = matches!(parameter.operator, Operator::Length | Operator::Slice { .. });
        if let Some(choices) = found.as_mut().filter(|_| site.joins() && !is_counted) {
            *choices = self.joined(choices);
        }
        match (&parameter.operator, found) {
            (Operator::Length, Some(choices)) => {
                // Of one value, either its length or 1 is meant.
                let length = |elements: &Vec<String>| {
                    if elements.len() == 1 { Hole::Name.char().into() } else { count(elements) }
                };
                choices.iter().map(|elements| vec![length(elements)]).collect()
            }
            (Operator::Modify(modifiers), Some(choices)) => choices
                .iter()
                .map(|elements| elements.iter().map(|it| self.modified(it, modifiers)).collect())
                .collect(),
            (Operator::Filter(filter), found) => {
                let choices = found.unwrap_or_else(|| vec![vec![self.process.unset(&parameter.name)]]);
                self.filtered(choices, filter, site)
            }
            (Operator::Slice { offset, length }, Some(choices))
                if choices.iter().any(|it| it.len() > 1) && !spreads(parameter) =>
            {
                let offset =
                    self.subscript(offset).map(|offset| offset - i64::from(parameter.name == "*" && offset > 0));
                let length = length.as_ref().map(|length| self.subscript(length));
                let slice = |elements: &Vec<String>| {
                    let is_exact = elements.iter().all(|element| text::is_known(element));
                    let sliced =
                        offset.filter(|_| is_exact).and_then(|offset| operators::slice(elements, offset, length));
                    sliced.map_or_else(|| vec![unknown_from(&elements.concat())], <[String]>::to_vec)
                };
                let sliced: Choices = choices.iter().map(slice).collect();
                if site.joins() { self.joined(&sliced) } else { sliced }
            }
            (_, found) => {
                let mut apart = vec![Fields::default()];
                self.add_with_operator(&mut apart, parameter, found, Mode::Text, false);
                finish(apart)
            }
        }
    }

    fn joined(&self, choices: &Choices) -> Choices {
        let joins: Vec<String> = self.separators().iter().map(|all| all.chars().take(1).collect()).collect();
        let join = |elements: &Vec<String>| match elements.len() {
            0 | 1 => vec![elements.clone()],
            _ => joins.iter().map(|join| vec![elements.join(join)]).collect(),
        };
        choices.iter().flat_map(join).collect()
    }

    fn filtered(&mut self, choices: Choices, filter: &Word, site: ZshSite<'_>) -> Choices {
        let patterns = self.descend(Depth::LEVEL, Vec::new(), |this| this.expand_pattern(filter));
        let plain = patterns.first().filter(|only| patterns.len() == 1 && text::holes(only).all(Hole::is_wildcard));
        let keep = |element: String| match plain.filter(|wanted| text::is_known(&element) && !wanted.contains('(')) {
            Some(wanted) => {
                (pattern::matches(wanted, &element) == site.has(&ExpansionFlag::Matching)).then_some(element)
            }
            None => Some(format!("{element}{}", Hole::Perhaps.char())),
        };
        choices.into_iter().map(|elements| elements.into_iter().filter_map(keep).collect()).collect()
    }

    fn apply_flag(&mut self, flag: &ExpansionFlag, elements: Vec<String>) -> Vec<String> {
        self.process.budget.spend(1 + elements.iter().map(String::len).sum::<usize>() / 32);
        if self.process.budget.is_spent() {
            return vec![unknown_from(&elements.concat())];
        }
        match flag {
            ExpansionFlag::SplitAt(separator) => {
                let pieces = elements.iter().flat_map(|element| element.split(separator.as_str()));
                pieces.filter(|piece| !piece.is_empty()).map(String::from).collect()
            }
            ExpansionFlag::JoinWith(separator) if separator.len() < 64 => vec![elements.join(separator)],
            ExpansionFlag::JoinWith(_) => vec![unknown_from(&elements.concat())],
            ExpansionFlag::Apply(modifier) => {
                elements.iter().map(|element| self.modified(element, std::slice::from_ref(modifier))).collect()
            }
            ExpansionFlag::Evaluate => {
                self.process.unknown("what zsh's `(e)` flag runs");
                vec![unknown_from(&elements.concat())]
            }
            // `${(%):-%x}` is how a script finds itself.
            ExpansionFlag::Prompt if elements == ["%x"] || elements == ["%N"] => {
                vec![self.process.variable("BASH_SOURCE")]
            }
            ExpansionFlag::Prompt => {
                self.process.caution(Concern::Evaluation);
                vec![unknown_from(&elements.concat())]
            }
            ExpansionFlag::Rearrange => elements.iter().map(|it| format!("{it}{}", Hole::Perhaps.char())).collect(),
            _ => elements,
        }
    }

    fn modified(&mut self, value: &str, modifiers: &[Modifier]) -> String {
        let mut value = value.to_owned();
        for modifier in modifiers {
            self.process.budget.spend(1 + value.len() / 32);
            let is_affordable = value.len() < 256 || !self.process.budget.is_spent();
            value = self.modify(&value, modifier).filter(|_| is_affordable).unwrap_or_else(|| unknown_from(&value));
        }
        value
    }

    fn modify(&self, value: &str, modifier: &Modifier) -> Option<String> {
        let trimmed = value.trim_end_matches('/');
        let (directory, name) =
            trimmed.rsplit_once('/').unwrap_or((if value.starts_with('/') { "" } else { "." }, trimmed));
        // A hole in the last name may hide a slash or a dot.
        let name = Some(name).filter(|name| !text::has_opaque(name));
        let extension = || value.rsplit_once('.').filter(|(_, after)| !after.contains('/'));
        let doubt = if text::is_known(value) { String::new() } else { Hole::Perhaps.char().into() };
        Some(match modifier {
            Modifier::Directory => name.map(|_| if directory.is_empty() { "/" } else { directory })?.into(),
            Modifier::Name => name?.into(),
            Modifier::WithoutExtension => {
                name.map(|_| extension().map_or(value, |(stem, _)| stem))?.to_owned() + &doubt
            }
            Modifier::Extension => match extension() {
                Some((_, after)) if text::is_known(after) => after.into(),
                None if text::is_known(name?) => String::new(),
                _ => return None,
            },
            Modifier::Absolute | Modifier::Real if value.is_empty() => String::new(),
            Modifier::Absolute | Modifier::Real if self.process.dirs.len() > 1 && !path::is_absolute(value) => {
                return None;
            }
            Modifier::Absolute => self.process.target(value, Follow::No).named,
            Modifier::Real => self.process.target(value, Follow::Yes).path,
            Modifier::Lower => value.to_lowercase(),
            Modifier::Upper => value.to_uppercase(),
            Modifier::Quote => text::quote(value).into_owned(),
            Modifier::Substitute { from, to, .. } if from.is_empty() || value.len() * to.len() > 1 << 16 => {
                return None;
            }
            Modifier::Substitute { all: true, from, to } => value.replace(from, to) + &doubt,
            Modifier::Substitute { all: false, from, to } => value.replacen(from, to, 1) + &doubt,
            Modifier::Other => return None,
        })
    }

    /// Applies the `(…)` that ends a glob to the word so far.
    pub(super) fn qualify(&mut self, fields: &mut Vec<Fields>, inside: &Word, mode: Mode) {
        let written = self.descend(Depth::LEVEL, Vec::new(), |this| this.expand_text(inside));
        if mode != Mode::Fields {
            return combine(fields, &[Hole::Name.char()], |fields, hole| fields.push(&hole.to_string()));
        }
        // A number that is not known selects as any other does.
        let read = |text: &String| Qualifiers::read(&text.replace(|next| Hole::of(next) == Some(Hole::Name), "1"));
        let qualifiers = written.first().filter(|_| written.len() == 1).and_then(read).unwrap_or_else(|| {
            self.process.unknown("glob qualifiers that are computed");
            Qualifiers { with_dots: true, ..Qualifiers::default() }
        });
        for alternative in fields.iter_mut() {
            let Some(glob) = alternative.open.take() else { continue };
            for code in &qualifiers.code {
                self.process.unknown("what the code in a glob qualifier makes of each match");
                let each = [("REPLY".to_owned(), glob.clone())];
                self.uncertainly(|this| this.with_environment(&each, |this| this.subshell(|this| this.run_text(code))));
            }
            for glob in matched(glob, &qualifiers) {
                alternative.done.push(self.modified(&glob, &qualifiers.modifiers));
            }
        }
    }

    /// Makes wildcards of `**/`, and with `extendedglob` of `^a` and `a~b`. The rest is left for [`wildcards`].
    pub(super) fn zsh_wildcards(&self, bare: &str) -> String {
        let is_extended = self.process.is_on(ShellOption::ExtendedGlob);
        let bare =
            bare.split_once('~').filter(|(kept, _)| is_extended && kept.contains('*')).map_or(bare, |(kept, _)| kept);
        let component = |name: &str| match name {
            "**/" | "***/" => format!("{}/", Hole::AnyDepth.char()),
            _ if is_extended && name.starts_with('^') => if name.ends_with('/') { "*/" } else { "*" }.into(),
            _ => name.into(),
        };
        bare.split_inclusive('/').map(component).collect()
    }
}

/// The patterns that stand for what a glob matches, given its qualifiers.
fn matched(glob: String, qualifiers: &Qualifiers) -> Vec<String> {
    let name = path::name(&glob);
    let directory = glob.strip_suffix(name).unwrap_or_default();
    if qualifiers.selects && name.chars().eq([Hole::Star.char()]) {
        return vec![format!("{directory}{}", Hole::Name.char())];
    }
    let starts_wild = name.chars().next().and_then(Hole::of).is_some_and(Hole::is_wildcard);
    let hidden = (qualifiers.with_dots && starts_wild).then(|| format!("{directory}.{name}"));
    hidden.into_iter().chain([glob]).collect()
}

/// The items from one position to another. Positions count from 1, or from -1 at the end.
fn within<T>(items: &[T], (first, last): (i64, i64)) -> &[T] {
    let length = i64::try_from(items.len()).unwrap_or(i64::MAX);
    let position = |at: i64| if at < 0 { at + length + 1 } else { at };
    let bound = |at: i64| usize::try_from(at.clamp(0, length)).unwrap_or_default();
    items.get(bound(position(first).saturating_sub(1))..bound(position(last))).unwrap_or_default()
}
