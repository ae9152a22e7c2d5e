//! The program's own functions and classes.

use std::rc::Rc;

use super::arguments::Arguments;
use super::interpreter::Interpreter;
use super::scopes::Kind;
use super::value::{Closure, Frame, Item, ScopeId, Shape, Value, origins};
use crate::parse::languages::Language;
use crate::parse::languages::scripting::tree::{Extent, Function, Leave, Node};

impl Interpreter<'_> {
    pub fn define(&mut self, function: &Rc<Function>) -> Value {
        let mut frame = self.frame.clone();
        // Only Ruby's methods see their class's other names.
        if self.scopes.kind(frame.scope) == Kind::Class && self.language != Language::Ruby {
            frame.scope = self.scopes.enclosing(frame.scope).nth(1).unwrap_or(frame.scope);
        }
        let closure = Rc::new(Closure { function: function.clone(), frame });
        if self.is_typed() {
            self.state.defined.push(closure.clone());
        }
        Shape::Function(closure).into()
    }

    pub fn define_class(&mut self, parent: &Node, body: &Node) -> Value {
        let parent = self.evaluate(parent).object();
        let class = self.scopes.add(Kind::Class, Some(self.frame.scope), parent);
        let frame = Frame { scope: class, this: Some(class), ..self.frame.clone() };
        self.enter(frame, Leave::Return, |run| run.evaluate(body));
        Shape::Object(class).into()
    }

    pub fn instantiate(&mut self, class: ScopeId, arguments: &Arguments) -> Value {
        let object = self.scopes.add(Kind::Instance, None, Some(class));
        let initialiser = match self.language {
            Language::Python => "__init__",
            Language::Ruby => "initialize",
            _ => "constructor",
        };
        match self.member_of_object(object, initialiser).filter(Value::is_function) {
            Some(function) => _ = self.call(&function, arguments),
            // A data class takes its fields by name.
            None => {
                self.compute(arguments);
                for (name, value) in arguments.items.iter().filter_map(|(key, value)| Some((key.as_ref()?, value))) {
                    self.scopes.set(object, name, value.clone());
                }
            }
        }
        Shape::Object(object).into()
    }

    /// A member, which if it is a method is bound to the object.
    pub fn member_of_object(&self, object: ScopeId, name: &str) -> Option<Value> {
        let member = self.scopes.member(object, name)?;
        Some(match (&member.shape, self.scopes.kind(object)) {
            (Shape::Function(closure), Kind::Class | Kind::Instance) => {
                let frame = Frame { this: Some(object), ..closure.frame.clone() };
                Shape::Function(Rc::new(Closure { function: closure.function.clone(), frame })).into()
            }
            _ => member.clone(),
        })
    }

    pub fn call_function(&mut self, closure: &Rc<Closure>, arguments: &Arguments) -> Value {
        let function = &closure.function;
        let address = Rc::as_ptr(function);
        let is_new = self.state.called.insert(address, function.clone()).is_none();
        // A function that calls itself is run once more, with arguments that may be anything.
        let levels = self.state.running.iter().filter(|running| **running == address).count();
        if levels > 1 || (!is_new && self.steps == 0) || self.flow.left.is_some() {
            return Value::data(origins(arguments.all()));
        }
        let mut items = if levels > 0 || arguments.is_loose {
            vec![(None, self.blend(arguments.all())); function.parameters.len()]
        } else {
            arguments.items.clone()
        };
        items.splice(0..0, self.python_receiver(closure).map(|receiver| (None, receiver)));
        let kind = if function.extent == Extent::Block { Kind::Block } else { Kind::Function };
        let mut frame =
            Frame { scope: self.scopes.add(kind, Some(closure.frame.scope), None), ..closure.frame.clone() };
        if self.language == Language::Ruby && kind == Kind::Function {
            // A method that is named alone is called on the caller's own object.
            if frame.this.is_some_and(|this| self.frame.this.is_some_and(|own| self.scopes.is_a(own, this))) {
                frame.this = self.frame.this;
            }
            if let Some(block) = arguments.all().last().filter(|last| matches!(last.shape, Shape::Function(_))) {
                self.scopes.set(frame.scope, "yield", block.clone());
            }
        }
        self.state.running.push(address);
        let outer = std::mem::take(&mut self.state.returned);
        let result = self.enter(frame, Leave::Return, |run| run.breakable(|run| run.run_body(function, &items)));
        self.state.returned = outer;
        self.state.running.pop();
        result
    }

    /// Python gives a method its object, or its class, as a first argument.
    fn python_receiver(&self, closure: &Closure) -> Option<Value> {
        let this = closure.frame.this.filter(|_| self.language == Language::Python)?;
        let takes_it = match closure.function.parameters.first()?.1.last_name()? {
            "self" => self.scopes.kind(this) == Kind::Instance,
            name => name == "cls",
        };
        takes_it.then(|| Shape::Object(this).into())
    }

    fn run_body(&mut self, function: &Function, arguments: &[Item]) -> Value {
        self.bind_parameters(function, arguments);
        let last = self.evaluate(&function.body);
        let mut results = std::mem::take(&mut self.state.returned);
        let gives_last =
            matches!(self.language, Language::Perl | Language::Ruby) || !matches!(function.body, Node::Block(_));
        if self.is_typed() && (gives_last || results.is_empty()) {
            results.push(last);
        } else if !self.is_typed() && self.flow.left.is_none() {
            results.push(if gives_last { last } else { Value::nothing() });
        }
        self.one_of(results)
    }

    fn bind_parameters(&mut self, function: &Function, arguments: &[Item]) {
        let mut positional = arguments.iter().filter(|(key, _)| key.is_none()).map(|(_, value)| value.clone());
        let all = || arguments.iter().map(|(_, value)| value);
        for (_, parameter) in &function.parameters {
            let (pattern, default) = match parameter {
                Node::Assign(pattern, default) => (&**pattern, self.evaluate(default)),
                _ => (parameter, Value::data(if self.is_typed() { origins(all()) } else { 0 })),
            };
            let name = pattern.last_name();
            let named = arguments.iter().find(|(key, _)| key.is_some() && key.as_deref() == name);
            let value = match pattern {
                Node::Spread(_) if arguments.iter().any(|(key, _)| key.is_some()) => self.blend(all()),
                Node::Spread(_) => self.list(positional.by_ref().collect()),
                _ => named.map(|(_, value)| value.clone()).or_else(|| positional.next()).unwrap_or(default),
            };
            self.declare(pattern, self.frame.scope);
            self.assign(pattern, value);
        }
    }

    /// Runs a loop's body with one item.
    pub fn run_round(&mut self, body: &Function, item: Value) -> Value {
        let round = |run: &mut Self| {
            for (_, target) in &body.parameters {
                run.assign(target, item.clone());
            }
            run.evaluate(&body.body)
        };
        if matches!(self.language, Language::JavaScript | Language::Perl) { self.in_block(round) } else { round(self) }
    }

    pub fn in_block(&mut self, run: impl FnOnce(&mut Self) -> Value) -> Value {
        let outer = self.frame.scope;
        self.frame.scope = self.scopes.add(Kind::Block, Some(outer), None);
        let result = run(self);
        self.frame.scope = outer;
        result
    }
}
