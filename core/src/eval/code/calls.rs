//! Finds what a call calls.

use super::arguments::Arguments;
use super::flow::Truth;
use super::interpreter::Interpreter;
use super::scopes::Kind;
use super::value::{DECODING, DOWNLOAD, Origins, PATH, ScopeId, Shape, Value, origins};
use crate::base::text::is_among;
use crate::catalog::libraries::{Primitive, mongo};
use crate::parse::languages::Language;
use crate::parse::languages::scripting::tree::{Entry, Node};

impl Interpreter<'_> {
    pub fn call_node(&mut self, callee: &Node, entries: &[Entry]) -> Value {
        let target = match callee {
            Node::Member(owner, _) => self.evaluate(owner),
            Node::Name(name) if self.language == Language::Ruby && self.is_data(name) => Value::global(name),
            Node::Name(name) => self.lookup(name),
            _ => self.evaluate(callee),
        };
        let (items, is_loose) = self.entries(entries);
        let arguments = Arguments { items, is_loose, callbacks: self.chance_of_callbacks(callee, entries) };
        self.for_options(&target, |run, target| match (callee, &target.shape) {
            (Node::Member(owner, name), _) => run.method(target, name, &arguments, Some(owner)),
            (_, Shape::Global(name)) if run.dialect == Language::Perl => run.call_perl(name, entries, &arguments),
            _ => run.call(target, &arguments),
        })
    }

    fn is_data(&self, name: &str) -> bool {
        name != "new" && self.variable_named(name).is_some_and(|value| !value.is_function())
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
                let implied = Node::name(if self.variable_named("@_").is_some() { "@_" } else { "@ARGV" });
                let place = first.map_or(&implied, |(_, list)| list);
                let list = self.evaluate(place);
                if name == "shift" && !self.is_typed() {
                    self.shift(place, &list)
                } else {
                    self.index(&list, &Value::number())
                }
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
            Shape::Function(closure) => self.call_function(closure, arguments),
            Shape::Object(class) if self.scopes.kind(*class) == Kind::Class => self.instantiate(*class, arguments),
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
            Shape::Function(closure) => closure.function.parameters.len(),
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
        if self.is_typed() {
            return self.compute(arguments);
        }
        // A script hands its keys to clients, and prints their answers. Those do not hold the keys.
        let marks = self.state.connections.iter().fold(DOWNLOAD | DECODING, |marks, (mark, _)| marks | mark);
        self.compute_from(origins(arguments.all()) & marks, arguments)
    }

    /// Plain data made from the arguments. Functions among them are called with it.
    pub fn compute(&mut self, arguments: &Arguments) -> Value {
        self.compute_from(origins(arguments.all()), arguments)
    }

    fn compute_from(&mut self, origins: Origins, arguments: &Arguments) -> Value {
        let mut result = Value::data(origins);
        for option in arguments.all().flat_map(Value::options) {
            let is_called = option.is_function() || (option.is_global() && self.is_typed());
            if is_called && arguments.callbacks != Truth::Never {
                let given = result.clone();
                result.origins |= self.with_chance(arguments.callbacks, |run| run.call_back(&option, given)).origins;
            }
        }
        result
    }

    fn method_of_object(&mut self, object: ScopeId, name: &str, arguments: &Arguments) -> Value {
        let is_ruby = self.language == Language::Ruby;
        if is_ruby && name == "new" {
            return self.call(&Shape::Object(object).into(), arguments);
        }
        let member = if is_ruby { self.ruby_member(object, name) } else { self.member_of_object(object, name) };
        match member.or_else(|| self.submodule(object, name)) {
            Some(value) if is_ruby && !value.is_function() => value,
            Some(function) if !function.is_data() => self.call(&function, arguments),
            _ => self.unknown_method(name, arguments, arguments),
        }
    }

    fn unknown_method(&mut self, name: &str, arguments: &Arguments, with_receiver: &Arguments) -> Value {
        let result = self.unknown_call(&format!(".{name}"), with_receiver);
        self.database_method(name, arguments).unwrap_or(result)
    }

    /// `place` is where the receiver is kept.
    pub fn method(&mut self, receiver: &Value, name: &str, arguments: &Arguments, place: Option<&Node>) -> Value {
        self.use_connection(receiver.origins);
        if let Some(function) = receiver.field(name).filter(|_| self.language == Language::JavaScript) {
            return self.call(function, arguments);
        }
        match &receiver.shape {
            Shape::Global(class) if self.dialect == Language::Perl && !class.starts_with("DBI") => {
                let function = self.variable_named(name).unwrap_or_else(|| Value::global(name));
                return self.call(&function, arguments);
            }
            Shape::Global(_) => {
                let function = self.member(receiver, name);
                return if let Shape::Global(_) = function.shape {
                    self.call(&function, arguments)
                } else {
                    self.unknown_call(name, arguments)
                };
            }
            Shape::Function(_) if name == "call" && self.language == Language::JavaScript => {
                return self.call(
                    receiver,
                    &Arguments { items: arguments.items.iter().skip(1).cloned().collect(), ..arguments.clone() },
                );
            }
            Shape::Function(_) if name == "call" => return self.call(receiver, arguments),
            Shape::Function(_) if name == "bind" && !self.is_typed() => return receiver.clone(),
            Shape::Object(object) => return self.method_of_object(*object, name, arguments),
            Shape::OptionParser(parser) => return self.option_parser_method(*parser, name, arguments),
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
            (Some(Primitive::Mutate), Some(place)) if name == "shift" && !self.is_typed() => {
                self.shift(place, receiver)
            }
            (Some(Primitive::Add | Primitive::Mutate), Some(place)) => {
                let values: Vec<Value> = arguments
                    .all()
                    .flat_map(|value| if name == "extend" { value.items() } else { vec![value.clone()] })
                    .collect();
                let taken = self.index(receiver, &Value::number());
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
            (None, _) => self.unknown_method(name, arguments, &with_receiver),
        }
    }
}
