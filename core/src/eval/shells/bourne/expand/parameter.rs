//! Parameter expansion: `$name` and `${name…}`.

use super::{Fields, Mode, operators};
use crate::base::text::{self, Hole};
use crate::eval::process::{Depth, MAX_ALTERNATIVES, Scopes, Slot, Value, is_name, scalar, unknown_from};
use crate::eval::shells::bourne::state::Bourne;
use crate::facts::cautions::Concern;
use crate::parse::syntax::{ExpansionFlag, Operator, Parameter, Part, Word};

/// For each value that a parameter may have, its elements; none where it is unset.
pub type Choices = Vec<Vec<String>>;

fn index_text(parameter: &Parameter) -> Option<&str> {
    match parameter.index.as_ref()?.parts.as_slice() {
        [Part::Bare(index)] => Some(index),
        _ => None,
    }
}

/// Whether each element makes a field of its own even in quotes.
pub fn spreads(parameter: &Parameter) -> bool {
    let keeps_elements = |flag: &ExpansionFlag| {
        matches!(flag, ExpansionFlag::KeepElements | ExpansionFlag::SplitAt(_) | ExpansionFlag::SplitWords)
    };
    parameter.name == "@"
        || index_text(parameter) == Some("@")
        || parameter.zsh.iter().any(|zsh| zsh.flags.iter().any(keeps_elements))
}

fn is_list(parameter: &Parameter) -> bool {
    spreads(parameter) || parameter.name == "*" || index_text(parameter) == Some("*")
}

/// Whether a value counts as missing, where that is known.
fn is_missing(elements: &[String], colon: bool) -> Option<bool> {
    match elements {
        [] => Some(true),
        [only] if colon && only.is_empty() => Some(true),
        [only] if Hole::Perhaps.is_in(only) => None,
        [only] if !only.is_empty() && only.chars().all(|c| Hole::of(c).is_some_and(Hole::is_opaque)) => None,
        _ => Some(false),
    }
}

impl Bourne<'_, '_> {
    /// Adds what the parameter's operator makes of the elements that were `found`.
    pub(super) fn add_with_operator(
        &mut self,
        fields: &mut Vec<Fields>,
        parameter: &Parameter,
        found: Option<Choices>,
        mode: Mode,
        is_quoted: bool,
    ) {
        let name = parameter.name.as_str();
        let mut choices = match &parameter.operator {
            Operator::Default { colon, word } | Operator::Assign { colon, word } => {
                let found = found.unwrap_or_else(|| vec![Vec::new()]);
                let needs_default = found.iter().any(|elements| is_missing(elements, *colon) != Some(false));
                let mut choices: Choices =
                    found.into_iter().filter(|elements| is_missing(elements, *colon) != Some(true)).collect();
                let defaults = self.operand(word, needs_default);
                if matches!(parameter.operator, Operator::Assign { .. }) && needs_default && is_name(name) {
                    self.process.assign(name, choices.iter().chain(&defaults).cloned().map(Value::new).collect());
                }
                if choices.is_empty() && !is_quoted && keeps_quotes(word) {
                    return self.add_values(fields, &defaults, mode, true);
                }
                choices.extend(defaults);
                choices
            }
            Operator::Alternative { colon, word } => {
                let states: Vec<Option<bool>> = found
                    .map_or(vec![None], |found| found.iter().map(|elements| is_missing(elements, *colon)).collect());
                let mut choices = self.operand(word, states.iter().any(|missing| *missing != Some(true)));
                choices.extend(states.iter().any(|missing| *missing != Some(false)).then(Vec::new));
                return self.add_values(fields, &choices, mode, is_quoted || keeps_quotes(word));
            }
            Operator::Require { colon, word } => {
                self.operand(word, false);
                let mut choices = found.unwrap_or_default();
                choices.retain(|elements| is_missing(elements, *colon) != Some(true));
                if choices.is_empty() {
                    choices.push(vec![self.process.holes.labelled(Hole::Unknown, &format!("${name}"))]);
                    self.process.assign(name, choices.iter().cloned().map(Value::new).collect());
                }
                choices
            }
            operator => {
                let mut choices = found.unwrap_or_else(|| vec![vec![self.process.unset(name)]]);
                if choices.len() > 1 && !is_list(parameter) {
                    choices
                        .iter_mut()
                        .filter(|elements| elements.is_empty())
                        .for_each(|elements| elements.push(Hole::Perhaps.char().into()));
                }
                self.transform(choices, operator, parameter)
            }
        };
        if choices.len() > MAX_ALTERNATIVES {
            let rest = choices.split_off(MAX_ALTERNATIVES - 1).concat();
            choices.push(vec![self.process.holes.one_of(rest)]);
        }
        if is_list(parameter) && !spreads(parameter) && is_quoted {
            let joins: Vec<String> = self.separators().iter().map(|all| all.chars().take(1).collect()).collect();
            choices = choices.iter().flat_map(|elements| joins.iter().map(|join| vec![elements.join(join)])).collect();
        }
        self.add_values(fields, &choices, mode, is_quoted);
    }

    /// An operator's word. Where it is not needed, its substitutions are still judged.
    fn operand(&mut self, word: &Word, is_needed: bool) -> Choices {
        let values = self.descend(Depth::LEVEL, Vec::new(), |this| this.expand_as(word, Mode::Text));
        if is_needed { values } else { Vec::new() }
    }

    /// The elements that a parameter names; `None` where it is set nowhere that we can see.
    pub(super) fn select(&mut self, parameter: &Parameter) -> Option<Choices> {
        let mut name = parameter.name.clone();
        // A subscript is evaluated even where the variable is not set, or where it picks the name of another.
        if let Some(index) = &parameter.index
            && !is_list(parameter)
            && (parameter.indirect || self.process.lookup(&name).is_none())
        {
            self.subscript(index);
        }
        if parameter.indirect {
            name = self.process.variable(&name);
            if is_list(parameter) {
                return Some(vec![vec![Hole::Name.char().into()]]);
            } else if !is_name(&name) {
                self.process.weigh_name(&name);
                return Some(vec![vec![unknown_from(&name)]]);
            }
        }
        let position = name.parse::<i64>().ok().filter(|&position| position > 0);
        let values = match name.as_str() {
            "@" | "*" | "#" => self.process.lookup(Slot::Arguments).unwrap_or_else(|| vec![Value::Empty]),
            _ if position.is_some() => self.process.lookup(Slot::Arguments)?,
            "0" | "BASH_SOURCE" => self.process.lookup(&name).unwrap_or_else(|| vec![scalar("bash")]),
            _ => self.process.lookup(&name)?,
        };
        if name == "#" {
            return Some(values.iter().map(|value| vec![count(value)]).collect());
        }
        let index = match (&parameter.index, position) {
            _ if is_list(parameter) => None,
            (_, Some(position)) => Some(Some(position - 1)),
            (Some(index), _) => Some(self.subscript(index)),
            (None, None) => Some(Some(0)),
        };
        let mut choices = Choices::new();
        for value in &values {
            let at =
                index.flatten().and_then(|at| usize::try_from(if at < 0 { at + value.len() as i64 } else { at }).ok());
            match (index, at) {
                (None, _) => choices.push(self.process.budget.afford_all(value)),
                (_, Some(at)) => {
                    let mut element = value.get(at).map(|element| self.process.budget.afford(element));
                    // An earlier element with a hole may stand for any number of them, which shifts this one.
                    if !value.iter().take(at.min(1024)).all(|earlier| text::is_known(earlier)) {
                        element.get_or_insert_default().push(Hole::Perhaps.char());
                    }
                    choices.push(element.into_iter().collect());
                }
                _ if value.len() < MAX_ALTERNATIVES && !value.is_empty() => {
                    choices.extend(self.process.budget.afford_all(value).into_iter().map(|element| vec![element]))
                }
                _ => {
                    let elements = self.process.budget.afford_all(value);
                    choices.push(vec![self.process.holes.one_of(elements)]);
                }
            }
        }
        if choices.len() >= MAX_ALTERNATIVES || (choices.len() > 2 && self.process.budget.is_spent()) {
            choices = vec![vec![self.process.holes.one_of(choices.concat())]];
        }
        Some(choices)
    }

    pub(in crate::eval::shells::bourne) fn subscript(&mut self, index: &Word) -> Option<i64> {
        let choices = self.descend(Depth::LEVEL, Vec::new(), |this| this.expand_text(index));
        choices.iter().for_each(|choice| self.process.weigh_arithmetic(choice));
        let [index] = <[String; 1]>::try_from(choices).ok()?;
        let index = index.trim();
        index
            .parse()
            .ok()
            .or_else(|| self.process.visible(index).and_then(|_| self.process.variable(index).parse().ok()))
    }

    fn transform(&mut self, choices: Choices, operator: &Operator, parameter: &Parameter) -> Choices {
        let one = |this: &mut Self, word: &Word, mode: Mode| {
            let values = this.descend(Depth::LEVEL, Vec::new(), |this| this.expand_as(word, mode));
            <[Vec<String>; 1]>::try_from(values)
                .map_or_else(|all| unknown_from(&all.concat().concat()), |[only]| only.join(" "))
        };
        let each = |this: &mut Self, change: &dyn Fn(&str) -> Option<String>| -> Choices {
            let mut apply = |element: &String| {
                this.process.budget.spend(element.len() / 2);
                let changed =
                    (element.len() < 64 || !this.process.budget.is_spent()).then(|| change(element)).flatten();
                match changed {
                    // What hid part of the value may have changed the match.
                    Some(changed) if text::is_known(&changed) && !text::is_known(element) => {
                        changed + &Hole::Perhaps.char().to_string()
                    }
                    Some(changed) => changed,
                    None => unknown_from(element),
                }
            };
            choices.iter().map(|elements| elements.iter().map(&mut apply).collect()).collect()
        };
        match operator {
            Operator::Length if is_list(parameter) => choices.iter().map(|elements| vec![count(elements)]).collect(),
            Operator::Length => {
                let length = |value: String| {
                    if text::is_known(&value) { value.chars().count().to_string() } else { Hole::Name.char().into() }
                };
                choices.iter().map(|elements| vec![length(elements.concat())]).collect()
            }
            Operator::TrimPrefix { longest, pattern } | Operator::TrimSuffix { longest, pattern } => {
                let pattern = one(self, pattern, Mode::Pattern);
                let side = if matches!(operator, Operator::TrimSuffix { .. }) {
                    operators::Side::End
                } else {
                    operators::Side::Start
                };
                each(self, &|value| operators::trim(value, &pattern, side, *longest))
            }
            Operator::Replace { which, pattern, with } => {
                let (pattern, with) = (one(self, pattern, Mode::Pattern), one(self, with, Mode::Text));
                each(self, &|value| operators::replace(value, &pattern, &with, *which))
            }
            Operator::Slice { offset, length } => {
                let (offset, length) = (self.subscript(offset), length.as_ref().map(|length| self.subscript(length)));
                if !is_list(parameter) {
                    return each(self, &|value| operators::slice_text(value, offset?, length));
                }
                let offset =
                    offset.map(|offset| if parameter.index.is_none() && offset > 0 { offset - 1 } else { offset });
                let slice = |elements: &Vec<String>| match (usize::try_from(offset?), length) {
                    (Ok(count), None) => Some(operators::without_first(elements, count, parameter.index.is_some())),
                    _ => operators::slice(elements, offset?, length).map(<[String]>::to_vec),
                };
                choices
                    .iter()
                    .map(|elements| slice(elements).unwrap_or_else(|| vec![unknown_from(&elements.concat())]))
                    .collect()
            }
            Operator::ChangeCase { upper, all } => {
                each(self, &|value| Some(operators::change_case(value, *upper, *all)))
            }
            Operator::Modify(_) => each(self, &|_| None),
            Operator::Other(word) | Operator::Filter(word) => {
                // Of the rest, only those that quote or change case are sure to evaluate nothing. `@P` does.
                let written = one(self, word, Mode::Text);
                if matches!(operator, Operator::Other(_)) && !text::is_among(&written, "@Q @U @u @L @E @A @a @K @k") {
                    self.process.caution(Concern::Evaluation);
                }
                each(self, &|_| None)
            }
            _ => choices,
        }
    }
}

/// Whether an operator's word is quoted from end to end, as in `${x:-"a b"}`.
fn keeps_quotes(word: &Word) -> bool {
    !word.parts.is_empty() && word.parts.iter().all(|part| matches!(part, Part::Quoted(_) | Part::DoubleQuoted(_)))
}

pub fn count(elements: &[String]) -> String {
    let is_exact = elements.iter().take(1024).all(|element| text::is_known(element));
    if is_exact { elements.len().to_string() } else { Hole::Name.char().into() }
}
