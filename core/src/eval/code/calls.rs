//! Finds what a call calls.

use std::rc::Rc;

use super::arguments::Arguments;
use super::interpreter::Interpreter;
use super::value::{Item, PATH, Shape, Value, origins};
use crate::base::text::is_among;
use crate::catalog::libraries::{Primitive, mongo};
use crate::parse::languages::Language;
use crate::parse::languages::scripting::tree::{Entry, Function, Node};

#[derive(Clone, Copy, PartialEq)]
enum Parameters {
    /// They hide other variables only while the body runs.
    Hiding,
    /// They are assigned like any variable.
    Lasting,
}

impl Interpreter<'_> {
    pub fn call_node(&mut self, callee: &Node, entries: &[Entry]) -> Value {
        let target = match callee {
            Node::Member(owner, _) => self.evaluate(owner),
            Node::Name(name) if self.language == Language::Ruby && self.is_data(name) => Value::global(name),
            Node::Name(name) => self.lookup(name),
            _ => self.evaluate(callee),
        };
        let (items, is_loose) = self.entries(entries);
        let arguments = Arguments { items, is_loose };
        self.for_options(&target, |run, target| match (callee, &target.shape) {
            (Node::Member(owner, name), _) => run.method(target, name, &arguments, Some(owner)),
            (_, Shape::Global(name)) if run.dialect == Language::Perl => run.call_perl(name, entries, &arguments),
            _ => run.call(target, &arguments),
        })
    }

    fn is_data(&self, name: &str) -> bool {
        self.state.variables.get(name).is_some_and(|value| !matches!(value.shape, Shape::Function(_)))
    }

    /// Perl's functions change their first argument in place, and take `$_` where they are given none.
    fn call_perl(&mut self, name: &str, entries: &[Entry], arguments: &Arguments) -> Value {
        let topic = Node::Name("$_".into());
        match (self.library.global(name), entries.first()) {
            (Some(Primitive::Mutate), _) if name == "s///" => {
                let old = self.evaluate(&topic);
                self.mutate(&topic, &old, &arguments.positional())
            }
            (Some(Primitive::Mutate), first)
                if is_among(name, "shift pop") && first.is_none_or(|(_, list)| matches!(list, Node::Name(_))) =>
            {
                let list = if self.state.variables.contains_key("@_") { "@_" } else { "@ARGV" };
                let items = if first.is_some() { arguments.positional() } else { self.lookup(list).items() };
                self.either(items)
            }
            (Some(primitive @ (Primitive::Add | Primitive::Mutate)), Some((_, place @ Node::Name(variable)))) => {
                let old = self.lookup(variable);
                let added: Vec<Value> =
                    arguments.all().skip(old.collection().map_or(1, |list| list.items.len())).cloned().collect();
                if primitive == Primitive::Add {
                    self.append(place, &old, &added)
                } else {
                    self.mutate(place, &old, &added)
                }
            }
            (_, None) => {
                let topic = self.evaluate(&topic);
                self.call(&Value::global(name), &Arguments::of([topic]))
            }
            _ => self.call(&Value::global(name), arguments),
        }
    }

    pub fn call(&mut self, callee: &Value, arguments: &Arguments) -> Value {
        match &callee.shape {
            Shape::Function(function) => self.perhaps(|run| run.call_function(function, arguments)).0,
            Shape::Either(_) => self.for_options(callee, |run, callee| run.call(callee, arguments)),
            Shape::Global(name) => match self
                .library
                .global(name)
                .or_else(|| self.library.path_method(name.strip_prefix("pathlib.Path.")?))
            {
                Some(primitive) => self.perform(primitive, name, arguments),
                None => self.mongo(name, arguments).unwrap_or_else(|| self.model_call(name, arguments)),
            },
            _ => self.unknown_call("a computed function", arguments),
        }
    }

    /// Calls a function that was handed to a library, which gives it `value` for each of its parameters.
    pub fn call_back(&mut self, callee: &Value, value: Value) -> Value {
        let count = match &callee.shape {
            Shape::Function(function) => function.parameters.len(),
            Shape::Global(name) if self.dialect == Language::Mongo && name.starts_with("db") => return value,
            _ => 1,
        };
        let result = self.call(callee, &Arguments::of(std::iter::repeat_n(value, count)));
        if !result.has_same_shape(callee) && !matches!(result.shape, Shape::Function(_)) {
            self.escape(&result);
        }
        result
    }

    pub fn unknown_call(&mut self, name: &str, arguments: &Arguments) -> Value {
        self.unknown(&if name.contains(' ') { format!("a call to {name}") } else { format!("a call to `{name}`") });
        self.compute(arguments)
    }

    /// Plain data made from the arguments. Functions among them are called with it.
    pub fn compute(&mut self, arguments: &Arguments) -> Value {
        let mut result = Value::data(origins(arguments.all()));
        for option in arguments.all().flat_map(Value::options) {
            if matches!(option.shape, Shape::Function(_) | Shape::Global(_)) {
                result.origins |= self.call_back(&option, result.clone()).origins;
            }
        }
        result
    }

    /// `place` is where the receiver is kept.
    pub fn method(&mut self, receiver: &Value, name: &str, arguments: &Arguments, place: Option<&Node>) -> Value {
        let own = receiver.collection().and_then(|map| map.items.iter().find(|(key, _)| key.as_deref() == Some(name)));
        if let Some((_, function)) = own.filter(|_| self.language == Language::JavaScript) {
            return self.call(function, arguments);
        }
        match &receiver.shape {
            Shape::Global(class) if self.dialect == Language::Perl && !class.starts_with("DBI") => {
                return self.call(&Value::global(name), arguments);
            }
            Shape::Global(_) => {
                let function = self.member(receiver, name);
                return if let Shape::Global(_) = function.shape {
                    self.call(&function, arguments)
                } else {
                    self.unknown_call(name, arguments)
                };
            }
            Shape::Function(_) if name == "call" => return self.call(receiver, arguments),
            _ => {}
        }
        // Ruby calls the method that a symbol names.
        let names_method = |value: &Value| value.known().is_some_and(|text| text.starts_with(char::is_alphabetic));
        if self.language == Language::Ruby && is_among(name, "inject reduce") && arguments.all().any(names_method) {
            return self.unknown_call(name, arguments);
        }
        let (on_path, on_data) = (self.library.path_method(name), self.library.method(name));
        let may_be_path = receiver.origins & PATH != 0 && matches!(receiver.shape, Shape::Path(_) | Shape::Data);
        let replaces_text = name == "replace" && arguments.items.len() > 1;
        let primitive = if may_be_path && !replaces_text { on_path.or(on_data) } else { on_data.or(on_path) };
        let with_receiver = arguments.after(receiver);
        match (primitive, place) {
            (Some(Primitive::Add | Primitive::Mutate), Some(place)) => {
                let values: Vec<Value> = arguments
                    .all()
                    .flat_map(|value| if name == "extend" { value.items() } else { vec![value.clone()] })
                    .collect();
                let taken = self.either(receiver.items());
                let mixed = if primitive == Some(Primitive::Add) {
                    self.append(place, receiver, &values)
                } else {
                    self.mutate(place, receiver, &values)
                };
                if is_among(name, "pop shift") { taken } else { mixed }
            }
            (Some(Primitive::Print), _) if name != "pipe" => self.perform(Primitive::Print, name, arguments),
            (Some(primitive), _) => self.perform(primitive, name, &with_receiver),
            (None, _) if self.dialect == Language::Mongo && mongo::CURSOR_METHODS.contains(&name) => {
                self.compute(&with_receiver)
            }
            (None, _) => {
                let result = self.unknown_call(&format!(".{name}"), &with_receiver);
                self.database_method(name, arguments).unwrap_or(result)
            }
        }
    }

    fn call_function(&mut self, function: &Rc<Function>, arguments: &Arguments) -> Value {
        let address = Rc::as_ptr(function);
        let is_new = self.state.called.insert(address, function.clone()).is_none();
        // A function that calls itself is run once more, with arguments that may be anything.
        let levels = self.state.running.iter().filter(|running| **running == address).count();
        if levels > 1 || (!is_new && self.steps == 0) {
            return Value::data(origins(arguments.all()));
        }
        self.state.running.push(address);
        let vague = (levels > 0 || arguments.is_loose)
            .then(|| vec![(None, self.blend(arguments.all())); function.parameters.len()]);
        let outer = std::mem::take(&mut self.state.returned);
        let last = self.run_function(function, vague.as_ref().unwrap_or(&arguments.items), Parameters::Hiding);
        let mut results = std::mem::replace(&mut self.state.returned, outer);
        if results.is_empty() || matches!(self.language, Language::Perl | Language::Ruby) {
            results.push(last);
        }
        self.state.running.pop();
        self.either(results)
    }

    pub fn run_loop_body(&mut self, body: &Function, item: Value) -> Value {
        let parameters = if self.language == Language::JavaScript { Parameters::Hiding } else { Parameters::Lasting };
        self.run_function(body, &[(None, item)], parameters)
    }

    fn run_function(&mut self, function: &Function, arguments: &[Item], parameters: Parameters) -> Value {
        let mut positional = arguments.iter().filter(|(key, _)| key.is_none()).map(|(_, value)| value.clone());
        let mut hidden = Vec::new();
        for (_, parameter) in &function.parameters {
            let (pattern, default) = match parameter {
                Node::Assign(pattern, default) => (&**pattern, self.evaluate(default)),
                _ => (parameter, Value::data(origins(arguments.iter().map(|(_, value)| value)))),
            };
            let (pattern, rest) = match pattern {
                Node::Spread(pattern) => (&**pattern, Some(positional.by_ref().collect())),
                _ => (pattern, None),
            };
            let name = if let Node::Name(name) = pattern { Some(name) } else { None };
            let named =
                arguments.iter().find(|(key, _)| key.is_some() && key.as_ref() == name).map(|(_, value)| value.clone());
            let value = match rest {
                Some(_) if arguments.iter().any(|(key, _)| key.is_some()) => {
                    self.blend(arguments.iter().map(|(_, value)| value))
                }
                Some(rest) => self.list(rest),
                None => named.or_else(|| positional.next()).unwrap_or(default),
            };
            match name.filter(|_| parameters == Parameters::Hiding) {
                Some(name) => hidden.push((name, self.state.variables.insert(name.clone(), value))),
                None => self.assign(pattern, value),
            }
        }
        let result = self.evaluate(&function.body);
        for (name, old) in hidden.into_iter().rev() {
            // What a closure that outlives the call finds there is not known.
            let left = old.or_else(|| {
                self.library.global(name).is_none().then(Value::default).filter(|_| !is_among(name, "@_ fs os path"))
            });
            match left {
                Some(old) => self.state.variables.insert(name.clone(), old),
                None => self.state.variables.remove(name),
            };
            if let Some(journal) = self.state.journals.last_mut() {
                journal.remove(name);
            }
        }
        result
    }
}
