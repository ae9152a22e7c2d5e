//! Runs each kind of node.

use super::interpreter::Interpreter;
use super::texts;
use super::value::{Item, PATH, Shape, Value, origins};
use crate::parse::languages::Language;
use crate::parse::languages::scripting::tree::{Entry, Node, Operator};

const DEEPEST: usize = 128;

impl Interpreter<'_> {
    pub fn evaluate(&mut self, node: &Node) -> Value {
        if self.state.depth > DEEPEST {
            return self.unknown("deeply nested code");
        }
        self.spend(1);
        self.state.depth += 1;
        let value = self.evaluate_within_limits(node);
        self.state.depth -= 1;
        value
    }

    fn evaluate_within_limits(&mut self, node: &Node) -> Value {
        match node {
            Node::Number(number) => Shape::Number(*number).into(),
            Node::Text(text) => Value::text(text),
            Node::Name(name) => self.read_name(name),
            Node::Template(parts) => {
                let parts: Vec<Value> = parts.iter().map(|part| self.evaluate(part)).collect();
                self.build(&parts, |texts| Value::text(&texts.concat()))
            }
            Node::Collection(entries) => {
                let (items, is_loose) = self.entries(entries);
                self.collect(items, is_loose)
            }
            Node::Spread(inner) => self.evaluate(inner),
            Node::Member(owner, name) => {
                let owner = self.evaluate(owner);
                self.for_options(&owner, |run, owner| run.member(owner, name))
            }
            Node::Index(owner, index) => {
                let (owner, index) = (self.evaluate(owner), self.evaluate(index));
                self.for_options(&owner, |run, owner| run.index(owner, &index))
            }
            Node::Call(callee, arguments) => self.call_node(callee, arguments),
            Node::Binary(operator, left, right) => self.binary(*operator, left, right),
            Node::Assign(target, value) => {
                let value = self.evaluate(value);
                self.assign(target, value.clone());
                value
            }
            Node::Function(function) => {
                self.state.defined.push(function.clone());
                Shape::Function(function.clone()).into()
            }
            Node::Return(value) => {
                let value = self.evaluate(value);
                self.state.returned.push(value.clone());
                value
            }
            Node::Block(nodes) => self.block(nodes),
            Node::Maybe(inner) => self.perhaps(|run| run.evaluate(inner)).0,
            Node::Loop(over, body) => {
                let over = self.evaluate(over);
                let results = self.each(&over, |run, item| run.run_loop_body(body, item));
                // An inner clause of a comprehension gives a list of its own.
                let is_nested = matches!(body.body, Node::Loop(..));
                let items =
                    results.iter().flat_map(|result| if is_nested { result.items() } else { vec![result.clone()] });
                self.loose(items.collect())
            }
            Node::Unknown(what) => self.unknown(what),
        }
    }

    fn block(&mut self, nodes: &[Node]) -> Value {
        let is_definition =
            |node: &&Node| matches!(node, Node::Assign(_, value) if matches!(**value, Node::Function(_)));
        if matches!(self.language, Language::JavaScript | Language::Perl) {
            for definition in nodes.iter().filter(is_definition) {
                self.evaluate(definition);
            }
        }
        let mut last = Value::default();
        for node in nodes {
            last = self.evaluate(node);
            // It may be a call in a form that we do not know.
            if matches!(node, Node::Name(_) | Node::Member(..)) && nodes.len() > 1 {
                self.escape(&last);
            }
        }
        last
    }

    /// The values, and whether a spread hid their number and places.
    pub fn entries(&mut self, entries: &[Entry]) -> (Vec<Item>, bool) {
        let (mut items, mut is_loose) = (Vec::new(), false);
        for (key, node) in entries {
            let value = self.evaluate(node);
            let is_flattened = self.language == Language::Perl
                && key.is_none()
                && value.collection().is_some_and(|list| list.items.iter().all(|(key, _)| key.is_none()));
            match value.exact() {
                _ if !matches!(node, Node::Spread(_)) && !is_flattened => items.push((key.clone(), value)),
                Some(inner) => items.extend_from_slice(inner),
                None => {
                    is_loose = true;
                    items.extend(value.items().into_iter().map(|item| (None, item)));
                }
            }
        }
        (items, is_loose)
    }

    fn binary(&mut self, operator: Operator, left_node: &Node, right: &Node) -> Value {
        let left = self.evaluate(left_node);
        let right =
            if operator == Operator::Either { self.perhaps(|run| run.evaluate(right)).0 } else { self.evaluate(right) };
        let sides = [left.clone(), right.clone()];
        let is_number = |value: &Value| value.options().iter().all(|option| matches!(option.shape, Shape::Number(_)));
        let is_path = origins(&sides) & PATH != 0;
        match operator {
            Operator::Either => {
                // A variable that is not set gives way to its default.
                let mut options = left.options();
                options.retain(|option| !option.is_unset());
                options.push(right);
                self.either(options).with(left.origins)
            }
            Operator::Test => {
                self.blend(&sides);
                Value::number()
            }
            _ if is_number(&left) && is_number(&right) => Value::number(),
            Operator::Add if left.collection().is_some() => self.concatenate(&left, &right),
            Operator::Divide if is_path => self.build(&sides, |parts| Value::path(&texts::resolve(parts))),
            Operator::Add if is_path && self.language == Language::Ruby => {
                self.build(&sides, |parts| Value::path(&texts::resolve(parts)))
            }
            Operator::Add => self.build(&sides, |texts| Value::text(&texts.concat())),
            Operator::Format if matches!(left.shape, Shape::Text(_)) => {
                let values = right.exact().map_or(vec![right.clone()], |_| right.items());
                self.build(&[vec![left], values].concat(), |texts| Value::text(&texts::format(texts, '%')))
            }
            Operator::Push if self.language == Language::Ruby => {
                if left.collection().is_none() {
                    self.recorder.show(right.origins);
                }
                self.append(left_node, &left, &[right])
            }
            _ => self.blend(&sides),
        }
    }

    pub fn concatenate(&mut self, left: &Value, right: &Value) -> Value {
        match left.exact().zip(right.exact()) {
            Some((left, right)) => self.collect([left, right].concat(), false),
            None => self.loose([left.items(), right.items()].concat()),
        }
    }

    /// Runs `body` for each item: exactly where they are known, and otherwise until the variables have settled.
    pub fn each(&mut self, over: &Value, mut body: impl FnMut(&mut Self, Value) -> Value) -> Vec<Value> {
        self.escape(over);
        let keys = over.collection().filter(|_| self.language == Language::Python).map(|map| &map.items);
        let items = match keys.filter(|items| items.iter().any(|(key, _)| key.is_some())) {
            Some(_) => vec![Value::data(over.origins)],
            None if matches!(over.shape, Shape::Environment) && self.language == Language::Python => {
                vec![Value::default()]
            }
            None => over.items(),
        };
        if over.exact().is_some() && !items.is_empty() && self.steps > 0 {
            return items.into_iter().map(|item| self.perhaps(|run| body(run, item)).0).collect();
        }
        let item = self.either(items);
        let (first, changed) = self.perhaps(|run| body(run, item.clone()));
        if changed.is_empty() || self.steps == 0 {
            return vec![first];
        }
        for name in &changed {
            self.widen(name);
        }
        vec![first, self.perhaps(|run| body(run, item)).0]
    }
}
