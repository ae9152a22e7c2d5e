//! Runs each kind of node.

use super::interpreter::Interpreter;
use super::texts;
use super::value::{Item, PATH, Shape, Value, origins};
use crate::parse::languages::Language;
use crate::parse::languages::scripting::tree::{Entry, Function, Leave, Node, Operator};

const DEEPEST: usize = 128;

impl Interpreter<'_> {
    pub fn evaluate(&mut self, node: &Node) -> Value {
        self.deeper(|run| run.evaluate_within_limits(node)).unwrap_or_default()
    }

    /// Takes one step, one level deeper, unless the code has left or is nested too deeply.
    pub fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.flow.left.is_some() {
            return None;
        }
        if self.state.depth > DEEPEST {
            self.give_up("deeply nested code");
            return None;
        }
        self.spend(1);
        self.state.depth += 1;
        let result = run(self);
        self.state.depth -= 1;
        Some(result)
    }

    fn evaluate_within_limits(&mut self, node: &Node) -> Value {
        match node {
            Node::Number(number) => Shape::Number(*number).into(),
            Node::Text(text) => Value::text(text),
            Node::Name(name) => self.read_name(name),
            Node::Template(parts) => self.template(parts),
            Node::Collection(entries) => self.collection(entries),
            Node::Spread(inner) => self.evaluate(inner),
            Node::Member(..) | Node::Index(..) | Node::Slice(..) => self.part(node),
            Node::Call(callee, arguments) => self.call_node(callee, arguments),
            Node::Binary(operator, left, right) => self.binary(*operator, left, right),
            Node::Not(_) => {
                let truth = self.condition(node);
                self.decided(truth)
            }
            Node::Assign(target, value) => {
                let value = self.evaluate(value);
                self.assign(target, value.clone());
                value
            }
            Node::Declare(pattern, extent) => {
                self.declare(pattern, self.scope_for(*extent));
                Value::default()
            }
            Node::Borrow(name) => {
                self.scopes.borrow(self.frame.scope, name);
                Value::default()
            }
            Node::Function(function) => self.define(function),
            Node::Class(parent, body) => self.define_class(parent, body),
            Node::Decorated(decorator, definition) => self.decorate(decorator, definition),
            Node::Leave(how, value) => self.give(value, Some(*how)),
            Node::Yield(value) => self.give(value, None),
            Node::Block(nodes) => self.block(nodes),
            Node::Scoped(nodes) => self.in_block(|run| run.block(nodes)),
            Node::If(choices) => self.choose(choices),
            Node::Otherwise => Value::default(),
            Node::Try(parts) => self.run_try(parts),
            Node::Loop(over, body) => self.run_loop(over, body),
            Node::Unknown(what) => self.unknown(what),
        }
    }

    fn evaluate_all(&mut self, nodes: &[Node]) -> Vec<Value> {
        nodes.iter().map(|node| self.evaluate(node)).collect()
    }

    fn template(&mut self, parts: &[Node]) -> Value {
        let parts = self.evaluate_all(parts);
        self.build(&parts, |texts| Value::text(&texts.concat()))
    }

    fn collection(&mut self, entries: &[Entry]) -> Value {
        let (items, is_loose) = self.entries(entries);
        self.collect(items, is_loose)
    }

    fn part(&mut self, node: &Node) -> Value {
        match node {
            Node::Member(owner, name) => {
                let owner = self.evaluate(owner);
                self.for_options(&owner, |run, owner| run.member(owner, name))
            }
            Node::Index(owner, index) => {
                let (owner, index) = (self.evaluate(owner), self.evaluate(index));
                self.for_options(&owner, |run, owner| run.index(owner, &index))
            }
            Node::Slice(owner, bounds) => {
                let (owner, bounds) = (self.evaluate(owner), self.evaluate_all(bounds));
                self.for_options(&owner, |run, owner| run.slice(owner, &bounds))
            }
            _ => Value::default(),
        }
    }

    /// Gives a result to the caller, and leaves unless it is only yielded.
    fn give(&mut self, value: &Node, how: Option<Leave>) -> Value {
        let value = self.evaluate(value);
        // Ruby's `next` ends a block.
        let ends_block = how == Some(Leave::Continue) && self.language == Language::Ruby;
        if self.flow.left.is_none() && (ends_block || matches!(how, None | Some(Leave::Return))) {
            self.state.returned.push(value.clone());
        }
        if let Some(how) = how {
            self.leave(how);
        }
        value
    }

    fn run_loop(&mut self, over: &Node, body: &Function) -> Value {
        let over = self.evaluate(over);
        let results = self.each(&over, |run, item| run.run_round(body, item));
        // An inner clause of a comprehension gives a list of its own.
        let is_nested = matches!(body.body, Node::Loop(..));
        let results = results.into_iter().filter(|result| !result.is_absent());
        let items = results.flat_map(|result| if is_nested { result.items() } else { vec![result] });
        self.loose(items.collect())
    }

    fn block(&mut self, nodes: &[Node]) -> Value {
        let is_definition = |node: &&Node| match node {
            Node::Assign(target, value) => {
                matches!((&**target, &**value), (Node::Name(_) | Node::Declare(..), Node::Function(_)))
            }
            _ => false,
        };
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
        if matches!(operator, Operator::And | Operator::Or) {
            return self.logical(operator, &left, right);
        }
        let right = self.evaluate(right);
        self.operate(operator, left_node, left, right)
    }

    fn operate(&mut self, operator: Operator, left_node: &Node, left: Value, right: Value) -> Value {
        let sides = [left.clone(), right.clone()];
        let is_number = |value: &Value| value.options().iter().all(Value::is_number);
        let is_path = origins(&sides) & PATH != 0;
        match operator {
            Operator::Test(comparison) => self.compare(comparison, &left, &right),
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
                    self.show(right.origins);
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
}
