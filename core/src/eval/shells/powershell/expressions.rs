//! Works out an expression: literals, casts, operators and assignments.

use super::state::PowerShell;
use super::value::{Value, concatenate};
use crate::base::text::{self, Hole};
use crate::eval::process::{Depth, Scopes, scalar, taints, unknown_from};
use crate::facts::effects::{Action, Secret};
use crate::parse::syntax::powershell::{AccessStep, PsNode};

/// The most numbers of a range that are each followed.
const MAX_RANGE: i64 = 8;

/// Comparisons that hold for some things, as opposed to all but some.
const NARROWING: [&str; 11] = ["eq", "like", "match", "in", "contains", "lt", "le", "gt", "ge", "is", "band"];

/// A comparison's name without its dash, and without the `c` or `i` that says how letter case counts.
pub fn comparison(operator: &str) -> &str {
    let name = operator.trim_start_matches('-');
    if matches!(name, "in" | "is" | "isnot" | "contains") {
        name
    } else {
        name.strip_prefix(['c', 'i']).unwrap_or(name)
    }
}

pub fn narrows(operator: &str) -> bool {
    NARROWING.contains(&comparison(operator))
}

/// The result of editing text in a way that we do not follow. A plain name stays one.
pub fn edited(original: &str, inserted: &str) -> Value {
    let is_name = |text: &str| !text::has_opaque(text) && !text.contains(['/', '\\']);
    if is_name(original) && is_name(inserted) {
        Hole::Name.into()
    } else {
        Value::Text(unknown_from(&[original, inserted].concat()))
    }
}

/// Fills in the `{0}` of a format string.
pub fn format(template: &str, values: &[Value]) -> String {
    let (mut filled, mut rest) = (String::new(), template);
    while let Some((plain, after)) = rest.split_once('{') {
        filled.push_str(&plain.replace("}}", "}"));
        let Some((field, later)) = after.split_once('}').filter(|_| !after.starts_with('{')) else {
            filled.push('{');
            rest = after.strip_prefix('{').unwrap_or(after);
            continue;
        };
        let index = field.split([':', ',']).next().and_then(|index| index.parse::<usize>().ok());
        let value = index.and_then(|index| values.get(index)).map(Value::text).unwrap_or_default();
        filled.push_str(&if filled.len() < 4096 { value } else { unknown_from(&value) });
        rest = later;
    }
    filled + &rest.replace("}}", "}")
}

/// The text with each place where `wanted` stands, in any letter case, spelled as `wanted` is.
fn respelled(text: &str, wanted: &str) -> String {
    let mut respelled = text.to_owned();
    for (at, found) in text.to_ascii_lowercase().match_indices(&wanted.to_ascii_lowercase()) {
        respelled.replace_range(at..at + found.len(), wanted);
    }
    respelled
}

fn with_entry(table: &Value, key: &str, value: &Value) -> Value {
    let Value::Table(entries) = table else { return table.clone() };
    let others = entries.iter().filter(|(other, _)| other != key).cloned();
    Value::Table(others.chain([(key.into(), value.clone())]).collect())
}

/// `1..3`. Of a long range the ends are kept, with a number between them for the rest.
fn range(first: i64, last: i64) -> Value {
    let mut numbers = vec![Value::Number(first), Hole::Name.into(), Value::Number(last)];
    if first <= last && last.saturating_sub(first) < MAX_RANGE {
        numbers = (first..=last).map(Value::Number).collect();
    }
    Value::List(numbers)
}

/// Whether `-eq` or `-ne` holds between two texts, where that is known.
fn equality(operator: &str, one: &Value, other: &Value) -> Option<bool> {
    let (Value::Text(one), Value::Text(other)) = (one, other) else { return None };
    let name = Some(comparison(operator)).filter(|name| matches!(*name, "eq" | "ne"))?;
    let is_same = if operator.starts_with("-c") { one == other } else { one.to_lowercase() == other.to_lowercase() };
    (text::is_known(one) && text::is_known(other)).then_some(is_same == (name == "eq"))
}

pub fn replace(original: &str, old: &str, new: &str) -> Value {
    let is_plain = text::is_known(original) && text::is_known(old) && !old.is_empty() && new.len() <= old.len() + 16;
    if is_plain { Value::Text(original.replace(old, new)) } else { edited(original, new) }
}

/// What a regular expression matches, if that is one text.
fn literal(regex: &str) -> Option<String> {
    let (mut literal, mut characters) = (String::new(), regex.chars());
    while let Some(character) = characters.next() {
        match character {
            '\\' => literal.push(characters.next().filter(char::is_ascii_punctuation)?),
            _ if "^$.|?*+()[{".contains(character) => return None,
            _ => literal.push(character),
        }
    }
    Some(literal)
}

pub fn split(original: &str, separator: Option<&str>) -> Value {
    match separator.filter(|separator| !separator.is_empty() && text::is_known(original)) {
        Some(separator) => Value::List(original.split(separator).map(|piece| Value::Text(piece.into())).collect()),
        None => edited(original, ""),
    }
}

impl PowerShell<'_, '_> {
    pub(super) fn evaluate(&mut self, node: &PsNode) -> Value {
        self.process.budget.spend(1);
        match node {
            _ if self.process.is_cut_short() => Value::Null,
            PsNode::Text(text) => Value::Text(self.process.budget.afford(text)),
            PsNode::Number(digits) => digits.parse().map_or(Value::Text(digits.clone()), Value::Number),
            PsNode::Variable(name) => self.variable_value(name),
            PsNode::Type(name) => Value::Object(name.clone()),
            PsNode::Block(block) => Value::Code(self.code(block)),
            PsNode::Template(pieces) => {
                Value::one_of(concatenate(pieces.iter().map(|piece| self.evaluate(piece).texts()), ""))
            }
            PsNode::Array(elements) => {
                Value::List(elements.iter().flat_map(|element| self.evaluate(element).piped()).collect())
            }
            PsNode::Binary { first, rest } => {
                let first = self.evaluate(first);
                rest.iter().fold(first, |left, (operator, right)| self.binary(left, operator, right))
            }
            PsNode::Access { base, steps, span } => self.access(base, steps, *span),
            PsNode::Pipeline(stages) => self.pipeline(stages),
            PsNode::Chain { first, rest } => self.chain(first, rest),
            // A `try` is a group of its block and its handlers.
            PsNode::Group { body, .. } if matches!(body.first(), Some(PsNode::Group { .. })) => {
                self.descend(Depth::JOINT, Value::Null, |shell| shell.nested(node))
            }
            _ => self.descend(Depth::LEVEL, Value::Null, |shell| shell.nested(node)),
        }
    }

    fn nested(&mut self, node: &PsNode) -> Value {
        match node {
            PsNode::Group { body, is_array: true } => Value::List(self.results(body).0.elements()),
            PsNode::Group { body, .. } => match &body[..] {
                [assignment @ PsNode::Assign { .. }] => self.evaluate(assignment),
                _ => self.results(body).0,
            },
            PsNode::Table(entries) => Value::Table(
                entries
                    .iter()
                    .map(|(key, value)| (self.evaluate(key).text().to_lowercase(), self.evaluate(value)))
                    .collect(),
            ),
            PsNode::Cast(name, operand) => self.cast(name, operand),
            PsNode::Unary(operator, operand) => self.unary(operator, operand),
            PsNode::Assign { target, operator, value } => {
                let value = match operator.as_str() {
                    "" => self.evaluate(value),
                    _ => {
                        let old = self.evaluate(target);
                        self.binary(old, operator, value)
                    }
                };
                self.assign_to(target, value.clone());
                value
            }
            PsNode::If(branches) => self.branches(branches),
            PsNode::Loop(body) => self.repeat(body),
            PsNode::Each { variable, items, body } => {
                let mut items = self.evaluate(items);
                // A `switch` runs once for `$null`, and a `foreach` not at all.
                if matches!(items, Value::Null) && matches!(body.first(), Some(PsNode::If(_))) && variable == "_" {
                    items = Value::List(items.piped());
                }
                self.for_each(variable, items, &mut |shell| shell.results(body).0)
            }
            PsNode::Maybe(body) => self.perhaps(|shell| {
                shell.set_variable("_", Hole::Unknown.into());
                shell.results(body).0
            }),
            PsNode::Function(name, block) => {
                self.define(name, block);
                Value::Null
            }
            PsNode::Jump { value, resumes } => {
                let value = value.as_ref().map(|value| self.evaluate(value));
                self.has_jumped = true;
                self.jump_resumes = *resumes;
                value.unwrap_or_default()
            }
            PsNode::Unfollowed(what, span) => {
                self.process.begin_command(Vec::new(), self.process.frame.place_span(*span));
                self.process.unknown(what);
                Value::Null
            }
            simple => self.evaluate(simple),
        }
    }

    fn assign_to(&mut self, target: &PsNode, value: Value) {
        match target {
            PsNode::Variable(name) => {
                self.process.note_assignment(name, &value.texts().into_iter().map(scalar).collect::<Vec<_>>());
                self.set_variable(name, value);
            }
            PsNode::Cast(_, target) => self.assign_to(target, value),
            PsNode::Array(targets) => {
                let unknown = value.derived();
                let mut values = value.elements().into_iter();
                targets
                    .iter()
                    .for_each(|target| self.assign_to(target, values.next().unwrap_or_else(|| unknown.clone())));
            }
            PsNode::Access { base, steps, span } => {
                let Some((AccessStep::Member(key) | AccessStep::Index(key), path)) = steps.split_last() else { return };
                let key = self.evaluate(key).text().to_lowercase();
                let owner = match (self.access(base, path, *span), path) {
                    (tables @ (Value::Table(_) | Value::Either(_)), [])
                        if tables.each().iter().all(|it| matches!(it, Value::Table(_))) =>
                    {
                        tables.map(&mut |table| with_entry(table, &key, &value))
                    }
                    (Value::Item(path), _) => return self.process.change_mode(&path, false),
                    (Value::Object(_), _) if key == "currentdirectory" => {
                        let places = value.texts().iter().map(|place| self.resolved(place)).collect();
                        self.dotnet_dirs = self.dotnet_dirs.moved_to(places);
                        return;
                    }
                    (Value::Object(_), _) => return,
                    (Value::Text(_) | Value::Null, _) => return self.process.record(Action::Change),
                    (owner, _) => Value::List(owner.elements().into_iter().chain(value.elements()).collect()),
                };
                if matches!(**base, PsNode::Variable(_)) {
                    self.assign_to(base, if path.is_empty() { owner } else { owner.derived() });
                }
            }
            _ => {}
        }
    }

    fn cast(&mut self, name: &str, operand: &PsNode) -> Value {
        let value = self.evaluate(operand);
        match name {
            "void" => Value::Null,
            "bool" | "boolean" => value.truth().map_or(Hole::Name.into(), Value::Bool),
            "string" => Value::one_of(value.texts()),
            "int" | "int32" | "int64" | "long" => value.text().trim().parse().map_or(Hole::Name.into(), Value::Number),
            _ if name.contains('{') => {
                self.process.unknown("the script block in an attribute");
                value
            }
            _ if name.starts_with("io.") => value.map(&mut |path| self.construct(name, std::slice::from_ref(path))),
            "char" | "char[]" => value.map(&mut |code| match code {
                Value::Number(code) => {
                    let character = u16::try_from(*code).ok().and_then(|code| char::from_u32(code.into()));
                    Value::Text(character.into_iter().collect())
                }
                other => other.clone(),
            }),
            "ref" => {
                self.assign_to(operand, Hole::Unknown.into());
                value
            }
            _ => value,
        }
    }

    fn unary(&mut self, operator: &str, operand: &PsNode) -> Value {
        let had_narrowed = self.has_narrowed;
        let value = self.evaluate(operand);
        match (operator, value) {
            ("-not" | "!", value) => {
                self.has_narrowed = had_narrowed;
                value.truth().map_or(Hole::Name.into(), |truth| Value::Bool(!truth))
            }
            (",", value) => Value::List(value.elements()),
            ("-join", value) => Value::one_of(value.joined("")),
            ("-split", value) => value.derived(),
            ("-", Value::Number(number)) => Value::Number(number.wrapping_neg()),
            ("matches", Value::Code(condition)) => self.run_block(&condition).derived(),
            ("++" | "--", _) => {
                self.assign_to(operand, Hole::Name.into());
                Hole::Name.into()
            }
            _ => Hole::Name.into(),
        }
    }

    fn binary(&mut self, left: Value, operator: &str, right: &PsNode) -> Value {
        let is_lazy = matches!(operator, "-and" | "-or" | "??");
        let right = if is_lazy { self.perhaps(|shell| shell.evaluate(right)) } else { self.evaluate(right) };
        if operator != "+" {
            let size = left.measure().0;
            self.process.budget.spend(size);
        }
        let ignores_case = !operator.starts_with("-c");
        match (comparison(operator), left, right) {
            ("+", Value::Number(left), Value::Number(right)) => Value::Number(left.wrapping_add(right)),
            ("+", Value::Number(_), _) => Hole::Name.into(),
            ("+", Value::Null, right) => right,
            ("..", Value::Number(first), Value::Number(last)) => range(first, last),
            ("*", Value::Text(text), times) => match times.text().parse::<usize>() {
                Ok(times) if text.len().saturating_mul(times) <= 256 => Value::Text(text.repeat(times)),
                _ => edited(&text, ""),
            },
            ("+", Value::List(mut left), right) => {
                left.extend(right.piped());
                Value::List(left)
            }
            ("+", Value::Table(left), Value::Table(right)) => Value::Table([left, right].concat()),
            ("+", Value::Text(left), right) if !matches!(right, Value::Either(_)) => Value::Text(left + &right.text()),
            (_, left, right) if self.process.budget.is_spent() && left.measure().0 > 8 => {
                Value::List(vec![left, right]).derived()
            }
            ("+", Value::Either(left), right) if left.iter().any(|left| matches!(left, Value::List(_))) => {
                let earlier = left.iter().flat_map(Value::each).map(Value::doubted);
                Value::List(earlier.chain(right.each().into_iter().cloned()).collect())
            }
            ("+", left, right) => Value::one_of(concatenate([left.texts(), right.texts()], "")),
            ("??", Value::Null, right) => right,
            ("??", Value::Text(left), right) if left.chars().map(Hole::of).eq([Some(Hole::Unset)]) => right,
            ("??", left, _) if left.truth().is_some() => left,
            ("??", left, right) => Value::Either([&left, &right].into_iter().flat_map(Value::each).cloned().collect()),
            ("f", left, right) => Value::Text(format(&left.text(), &right.elements())),
            ("join", left, right) if right.text().len() < 64 => Value::one_of(left.joined(&right.text())),
            ("split", left, right) => {
                let separator = literal(&right.text());
                let spelled = |text: String| match &separator {
                    Some(separator) if ignores_case => respelled(&text, separator),
                    _ => text,
                };
                left.or_empty().map(&mut |text| split(&spelled(text.text()), separator.as_deref()))
            }
            ("replace", left, right) => {
                let mut words = right.words().into_iter();
                let (old, new) =
                    (words.next().and_then(|old| literal(&old)).unwrap_or_default(), words.next().unwrap_or_default());
                // A `$` in the new text may stand for what matched.
                let old = if new.contains('$') { String::new() } else { old };
                let spelled = |text: String| if ignores_case { respelled(&text, &old) } else { text };
                left.or_empty().map(&mut |text| replace(&spelled(text.text()), &old, &new))
            }
            ("as" | "join", left, _) => left,
            ("and" | "or", left, right) => match (left.truth(), right.truth()) {
                (Some(left), Some(right)) => Value::Bool(if operator == "-or" { left || right } else { left && right }),
                _ => Hole::Name.into(),
            },
            (_, Value::Either(left), right) if left.iter().any(|left| matches!(left, Value::List(_))) => {
                Value::Either(left.into_iter().map(|left| self.compare(operator, left, &right)).collect())
            }
            (_, left, right) => self.compare(operator, left, &right),
        }
    }

    fn compare(&mut self, operator: &str, left: Value, right: &Value) -> Value {
        let name = comparison(operator);
        self.has_narrowed |= NARROWING.contains(&name);
        if name.ends_with("match") {
            self.set_variable("matches", left.derived());
        }
        // A list gives the elements that compare so, and a file's content is a list of lines.
        let secrets = self.process.holes.secrets_in(&taints(&left.shown()));
        let is_list = matches!(left, Value::List(_))
            || secrets.iter().any(|secret| matches!(secret, Secret::File(_) | Secret::Environment));
        match (name, &left, right) {
            ("eq" | "ne" | "like" | "notlike" | "match" | "notmatch", Value::List(_), _) => {
                left.map(&mut |element| match equality(operator, element, right) {
                    Some(true) => element.clone(),
                    Some(false) => Value::Null,
                    None => element.doubted(),
                })
            }
            ("eq" | "ne" | "like" | "notlike" | "match" | "notmatch", ..) if is_list => left,
            ("eq" | "ne", Value::Null, Value::Null) => Value::Bool(name == "eq"),
            _ => equality(operator, &left, right).map_or(Hole::Name.into(), Value::Bool),
        }
    }
}
