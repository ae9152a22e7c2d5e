//! An abstract interpreter for the tree.
//!
//! A function or a global may never vanish into plain data: wherever we lose track of one it *escapes*, and counts as
//! called with arguments that we do not know.

mod calls;
mod drivers;
mod files;
mod models;
mod mongo;
mod processes;
mod pure;
mod value;
mod variables;

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::library::{self, Does};
use super::parse::parse;
use super::tree::{Entry, Function, Node, Operator};
use crate::parse::languages::{Deed, Language, Surroundings};
use value::{Collection, ENVIRONMENT, FIXED_ORIGINS, Item, Origins, PATH, Shape, Value, WIDEST, origins};

const DEEPEST: usize = 128;
const DEEPEST_COLLECTION: usize = 6;
/// The steps that a program gets besides those for its length. After them, nothing is run a second time.
const SPARE_STEPS: usize = 20_000;

pub fn deeds(language: Language, dialect: Language, source: &str, surroundings: &Surroundings<'_>) -> Vec<Deed> {
    let mut run = Run { language, dialect, surroundings, steps: SPARE_STEPS + source.len(), state: State::default() };
    run.evaluate(&parse(language, source, 0));
    while let Some(function) = run.state.defined.pop() {
        if !run.state.called.contains_key(&Rc::as_ptr(&function)) {
            run.escape(&Shape::Function(function).into());
        }
    }
    if run.steps == 0 {
        run.unknown("code that is too involved to follow");
    }
    run.state.deeds
}

struct Run<'a> {
    /// Whose grammar and ways the code has.
    language: Language,
    /// Whose library it has.
    dialect: Language,
    surroundings: &'a Surroundings<'a>,
    steps: usize,
    state: State,
}

#[derive(Default)]
struct State {
    variables: BTreeMap<String, Value>,
    /// For each part that may not run, what the variables that it changed were before.
    journals: Vec<BTreeMap<String, Option<Value>>>,
    /// Modules all of whose names were imported.
    opened: Vec<Rc<str>>,
    defined: Vec<Rc<Function>>,
    /// It holds each function, so that no other takes its address.
    called: BTreeMap<*const Function, Rc<Function>>,
    running: Vec<*const Function>,
    returned: Vec<Value>,
    depth: usize,
    library: BTreeMap<String, Option<Does>>,
    /// For each bit of [`Origins`], the deed that showing it is.
    origins: Vec<Deed>,
    has_changed_environment: bool,
    /// The client program and the name of the database that was opened last.
    database: Option<(&'static str, Value)>,
    /// For any other driver: the call that opened the last database, and what names that.
    driver: Option<(String, Vec<String>)>,
    deeds: Vec<Deed>,
    /// The deeds since the working directory last changed.
    done: BTreeSet<Deed>,
}

impl Run<'_> {
    fn evaluate(&mut self, node: &Node) -> Value {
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
                let results = self.each(&over, |run, item| run.run_function(body, &[(None, item)], false));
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
            nodes.iter().filter(is_definition).for_each(|definition| _ = self.evaluate(definition));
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
    fn entries(&mut self, entries: &[Entry]) -> (Vec<Item>, bool) {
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
                options.retain(|option| !pure::is_unset(option));
                options.push(right);
                self.either(options).with(left.origins)
            }
            Operator::Test => {
                sides.iter().for_each(|side| self.escape(side));
                Value::number()
            }
            _ if is_number(&left) && is_number(&right) => Value::number(),
            Operator::Add if left.collection().is_some() => self.concatenate(&left, &right),
            Operator::Divide if is_path => self.build(&sides, |parts| Value::path(&pure::resolve(parts))),
            Operator::Add if is_path && self.language == Language::Ruby => {
                self.build(&sides, |parts| Value::path(&pure::resolve(parts)))
            }
            Operator::Add => self.build(&sides, |texts| Value::text(&texts.concat())),
            Operator::Format if matches!(left.shape, Shape::Text(_)) => {
                let values = right.exact().map_or(vec![right.clone()], |_| right.items());
                self.build(&[vec![left], values].concat(), |texts| Value::text(&pure::format(texts, '%')))
            }
            Operator::Push if self.language == Language::Ruby => {
                if left.collection().is_none() {
                    self.show(right.origins);
                }
                self.mutate(left_node, &left, &[right], true)
            }
            _ => self.blend(&sides),
        }
    }

    fn concatenate(&mut self, left: &Value, right: &Value) -> Value {
        match left.exact().zip(right.exact()) {
            Some((left, right)) => self.collect([left, right].concat(), false),
            None => self.loose([left.items(), right.items()].concat()),
        }
    }

    /// Runs `body` for each item: exactly where they are known, and otherwise until the variables have settled.
    fn each(&mut self, over: &Value, mut body: impl FnMut(&mut Self, Value) -> Value) -> Vec<Value> {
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
        changed.iter().for_each(|name| self.widen(name));
        vec![first, self.perhaps(|run| body(run, item)).0]
    }

    fn for_options(&mut self, value: &Value, mut act: impl FnMut(&mut Self, &Value) -> Value) -> Value {
        let results = value.options().iter().map(|option| act(self, option)).collect();
        self.either(results)
    }

    fn either(&mut self, values: Vec<Value>) -> Value {
        let mut options: Vec<Value> = Vec::new();
        for option in values.iter().flat_map(Value::options) {
            self.spend(1);
            if let Some(same) = options.iter_mut().find(|other| other.has_same_shape(&option)) {
                same.origins |= option.origins;
            } else if options.len() < WIDEST {
                options.push(option);
            } else {
                return self.blend(&values);
            }
        }
        let shape =
            if options.len() > 1 { Shape::Either(options.into()) } else { options.pop().unwrap_or_default().shape };
        Value { shape, origins: origins(&values) }
    }

    fn collect(&mut self, items: Vec<Item>, is_loose: bool) -> Value {
        self.spend(items.len());
        let values = || items.iter().map(|(_, value)| value);
        let depth = values().map(Value::depth).max().unwrap_or(0) + 1;
        let mixed = self.blend(values());
        if items.len() > 2 * WIDEST || depth > DEEPEST_COLLECTION {
            return mixed;
        }
        let collection = Collection { items, is_loose, is_stale: Cell::new(false), depth };
        Value { shape: Shape::Collection(collection.into()), origins: mixed.origins }
    }

    fn list(&mut self, items: Vec<Value>) -> Value {
        self.collect(items.into_iter().map(|item| (None, item)).collect(), false)
    }

    fn loose(&mut self, items: Vec<Value>) -> Value {
        self.collect(items.into_iter().map(|item| (None, item)).collect(), true)
    }

    /// Plain data made from the values.
    fn blend<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Value {
        Value::data(origins(values.into_iter().inspect(|value| self.escape(value))))
    }

    /// A value made from the parts' texts.
    fn build(&mut self, parts: &[Value], make: impl Fn(&[String]) -> Value) -> Value {
        let origins = self.blend(parts).origins & !PATH;
        if self.steps == 0 {
            return Value::data(origins | PATH);
        }
        let combinations = value::combinations(parts);
        self.spend(combinations.iter().flatten().map(|text| text.len() / 64).sum());
        self.either(combinations.iter().map(|texts| make(texts)).collect()).with(origins)
    }

    fn escape(&mut self, value: &Value) {
        match &value.shape {
            Shape::Function(_) | Shape::Global(_) => _ = self.call_back(value, Value::default()),
            Shape::Either(options) => options.iter().for_each(|option| self.escape(option)),
            _ => {}
        }
    }

    fn find(&mut self, name: &str) -> Option<Does> {
        if let Some(does) = self.state.library.get(name) {
            return *does;
        }
        let does = library::find(self.dialect, name);
        self.state.library.insert(name.into(), does);
        does
    }

    /// The origin of a value that, once it is shown, makes this deed.
    fn origin(&mut self, deed: Deed) -> Origins {
        let at = self.state.origins.iter().position(|known| *known == deed).unwrap_or(self.state.origins.len());
        if at + FIXED_ORIGINS >= Origins::BITS as usize {
            self.record(deed);
            return 0;
        }
        self.state.origins.extend((at == self.state.origins.len()).then_some(deed));
        1 << (at + FIXED_ORIGINS)
    }

    fn show(&mut self, origins: Origins) {
        if origins & ENVIRONMENT != 0 {
            self.record(Deed::ShowEnvironment);
        }
        self.reveal(origins, |_| true);
    }

    fn reveal(&mut self, origins: Origins, counts: fn(&Deed) -> bool) {
        let known = self.state.origins.iter().enumerate();
        let shown = known.filter(|(at, deed)| origins >> (at + FIXED_ORIGINS) & 1 != 0 && counts(deed));
        for deed in shown.map(|(_, deed)| deed.clone()).collect::<Vec<_>>() {
            // A file that was loaded is now read, where it was opened.
            let is_loaded = |earlier: &&mut Deed| matches!((&**earlier, &deed), (Deed::Load(loaded), Deed::Read(read)) if loaded == read);
            if !self.state.done.contains(&deed)
                && let Some(loaded) = self.state.deeds.iter_mut().rev().take(256).find(is_loaded)
            {
                self.state.done.insert(deed.clone());
                *loaded = deed;
            } else {
                self.record(deed);
            }
        }
    }

    fn record(&mut self, deed: Deed) {
        if matches!(deed, Deed::ChangeDirectory(_)) {
            self.state.done.clear();
        }
        if self.state.done.insert(deed.clone()) {
            self.state.deeds.push(deed);
        }
    }

    fn unknown(&mut self, what: &str) -> Value {
        self.record(Deed::unknown(what));
        Value::default()
    }

    fn spend(&mut self, steps: usize) {
        self.steps = self.steps.saturating_sub(steps);
    }
}
