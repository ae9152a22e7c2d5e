//! Works out an expression: literals, casts, operators and assignments.

use super::state::PowerShell;
use super::value::{Value, concatenate};
use crate::base::text::{self, Hole};
use crate::eval::process::{Depth, Scopes, scalar, taints, unknown_from};
use crate::facts::effects::{Action, Secret};
use crate::parse::syntax::powershell::{Node, Step};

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
    let mut pieces = template.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (field, after) = piece.split_once('}').unwrap_or(("", piece));
        let value =
            field.split([':', ',']).next().and_then(|index| values.get(index.parse::<usize>().ok()?)).map(Value::text);
        filled.extend([
            value.map(|value| if filled.len() < 4096 { value } else { unknown_from(&value) }).as_deref().unwrap_or("{"),
            after,
        ]);
    }
    filled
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
    pub(super) fn evaluate(&mut self, node: &Node) -> Value {
        self.process.budget.spend(1);
        match node {
            Node::Text(text) => Value::Text(self.process.budget.afford(text)),
            Node::Number(digits) => digits.parse().map_or(Value::Text(digits.clone()), Value::Number),
            Node::Variable(name) => self.variable_value(name),
            Node::Type(name) => Value::Object(name.clone()),
            Node::Block(block) => Value::Code(self.code(block)),
            Node::Template(pieces) => {
                Value::one_of(concatenate(pieces.iter().map(|piece| self.evaluate(piece).texts()), ""))
            }
            Node::Array(elements) => {
                Value::List(elements.iter().flat_map(|element| self.evaluate(element).elements()).collect())
            }
            Node::Binary { first, rest } => {
                let first = self.evaluate(first);
                rest.iter().fold(first, |left, (operator, right)| self.binary(left, operator, right))
            }
            Node::Access { base, steps, span } => self.access(base, steps, *span),
            Node::Pipeline(stages) => self.pipeline(stages),
            Node::Chain { first, rest } => self.chain(first, rest),
            // A `try` is a group of its block and its handlers.
            Node::Group { body, .. } if matches!(body.first(), Some(Node::Group { .. })) => {
                self.descend(Depth::JOINT, Value::Null, |shell| shell.nested(node))
            }
            _ => self.descend(Depth::LEVEL, Value::Null, |shell| shell.nested(node)),
        }
    }

    fn nested(&mut self, node: &Node) -> Value {
        match node {
            Node::Group { body, is_array: true } => Value::List(self.results(body).0.elements()),
            Node::Group { body, .. } => match &body[..] {
                [assignment @ Node::Assign { .. }] => self.evaluate(assignment),
                _ => self.results(body).0,
            },
            Node::Table(entries) => Value::Table(
                entries
                    .iter()
                    .map(|(key, value)| (self.evaluate(key).text().to_lowercase(), self.evaluate(value)))
                    .collect(),
            ),
            Node::Cast(name, operand) => self.cast(name, operand),
            Node::Unary(operator, operand) => self.unary(operator, operand),
            Node::Assign { target, operator, value } => {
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
            Node::If(branches) => self.branches(branches),
            Node::Loop(body) => self.repeat(body),
            Node::Each { variable, items, body } => {
                let items = self.evaluate(items);
                self.for_each(variable, items, &mut |shell| shell.results(body).0)
            }
            Node::Maybe(body) => self.perhaps(|shell| {
                shell.set_variable("_", Hole::Unknown.into());
                shell.results(body).0
            }),
            Node::Function(name, block) => {
                self.define(name, block);
                Value::Null
            }
            Node::Jump(value) => {
                let value = value.as_ref().map(|value| self.evaluate(value));
                self.has_jumped = true;
                value.unwrap_or_default()
            }
            Node::Unfollowed(what, span) => {
                self.process.begin_command(Vec::new(), self.process.frame.place_span(*span));
                self.process.unknown(what);
                Value::Null
            }
            simple => self.evaluate(simple),
        }
    }

    fn assign_to(&mut self, target: &Node, value: Value) {
        match target {
            Node::Variable(name) => {
                self.process.note_assignment(name, &value.texts().into_iter().map(scalar).collect::<Vec<_>>());
                self.set_variable(name, value);
            }
            Node::Cast(_, target) => self.assign_to(target, value),
            Node::Array(targets) => {
                let unknown = value.derived();
                let mut values = value.elements().into_iter();
                targets
                    .iter()
                    .for_each(|target| self.assign_to(target, values.next().unwrap_or_else(|| unknown.clone())));
            }
            Node::Access { base, steps, span } => {
                let Some((Step::Member(key) | Step::Index(key), path)) = steps.split_last() else { return };
                let key = self.evaluate(key).text().to_lowercase();
                let owner = match (self.access(base, path, *span), path) {
                    (Value::Table(mut entries), []) => {
                        entries.retain(|(other, _)| *other != key);
                        entries.push((key, value));
                        Value::Table(entries)
                    }
                    (Value::Item(path), _) => return self.process.change_mode(&path, false),
                    (Value::Object(_), _) => return,
                    (Value::Text(_) | Value::Null, _) => return self.process.record(Action::Change),
                    (owner, _) => Value::List(owner.elements().into_iter().chain(value.elements()).collect()),
                };
                if matches!(**base, Node::Variable(_)) {
                    self.assign_to(base, if path.is_empty() { owner } else { owner.derived() });
                }
            }
            _ => {}
        }
    }

    fn cast(&mut self, name: &str, operand: &Node) -> Value {
        let value = self.evaluate(operand);
        match name {
            "void" => Value::Null,
            "bool" | "boolean" => value.truth().map_or(Hole::Name.into(), Value::Bool),
            "string" => Value::one_of(value.texts()),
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

    fn unary(&mut self, operator: &str, operand: &Node) -> Value {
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

    fn binary(&mut self, left: Value, operator: &str, right: &Node) -> Value {
        let is_lazy = matches!(operator, "-and" | "-or" | "??");
        let right = if is_lazy { self.perhaps(|shell| shell.evaluate(right)) } else { self.evaluate(right) };
        if operator != "+" {
            let size = left.measure().0;
            self.process.budget.spend(size);
        }
        match (comparison(operator), left, right) {
            ("+", Value::Number(left), Value::Number(right)) => Value::Number(left.wrapping_add(right)),
            ("+", Value::Null, right) => right,
            ("+", Value::List(mut left), right) => {
                left.extend(right.elements());
                Value::List(left)
            }
            ("+", Value::Table(left), Value::Table(right)) => Value::Table([left, right].concat()),
            ("+", Value::Text(left), right) if !matches!(right, Value::Either(_)) => Value::Text(left + &right.text()),
            (_, left, right) if self.process.budget.is_spent() && left.measure().0 > 8 => {
                Value::List(vec![left, right]).derived()
            }
            ("+", Value::Either(left), right) if left.iter().any(|left| matches!(left, Value::List(_))) => {
                Value::List([left, vec![right]].concat().iter().flat_map(Value::each).cloned().collect())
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
                left.map(&mut |text| split(&text.text(), separator.as_deref()))
            }
            ("replace", left, right) => {
                let mut words = right.words().into_iter();
                let (old, new) =
                    (words.next().and_then(|old| literal(&old)).unwrap_or_default(), words.next().unwrap_or_default());
                left.map(&mut |text| replace(&text.text(), &old, &new))
            }
            ("as" | "join", left, _) => left,
            ("and" | "or", left, right) => match (left.truth(), right.truth()) {
                (Some(left), Some(right)) => Value::Bool(if operator == "-or" { left || right } else { left && right }),
                _ => Hole::Name.into(),
            },
            (name, left, right) => self.compare(name, left, &right),
        }
    }

    fn compare(&mut self, name: &str, left: Value, right: &Value) -> Value {
        self.has_narrowed |= NARROWING.contains(&name);
        if name.ends_with("match") {
            self.set_variable("matches", left.derived());
        }
        // A list gives the elements that compare so, and a file's content is a list of lines.
        let secrets = self.process.holes.secrets_in(&taints(&left.shown()));
        let is_list = matches!(left, Value::List(_))
            || secrets.iter().any(|secret| matches!(secret, Secret::File(_) | Secret::Environment));
        match (name, &left, right) {
            ("eq" | "ne" | "like" | "notlike" | "match" | "notmatch", ..) if is_list => left,
            ("eq" | "ne", Value::Null, Value::Null) => Value::Bool(name == "eq"),
            ("eq" | "ne", Value::Text(one), Value::Text(other)) if text::is_known(one) && text::is_known(other) => {
                Value::Bool(one.eq_ignore_ascii_case(other) == (name == "eq"))
            }
            _ => Hole::Name.into(),
        }
    }
}
