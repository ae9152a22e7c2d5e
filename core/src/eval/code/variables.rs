//! Names, members and items: reading and assigning them. There is one scope, in which parameters come and go.

use super::interpreter::Interpreter;
use super::value::{ENVIRONMENT, PATH, Shape, Value};
use crate::base::text::{self, Hole, is_among};
use crate::catalog::libraries::Primitive;
use crate::parse::languages::scripting::tree::Node;
use crate::parse::languages::{CodeEffect, Language, hidden};

const LONGEST_GLOBAL: usize = 200;

impl Interpreter<'_> {
    pub fn read_name(&mut self, name: &str) -> Value {
        let value = self.lookup(name);
        // Ruby calls a method by naming it.
        let is_method = match &value.shape {
            Shape::Global(_) => !name.starts_with(char::is_uppercase),
            shape => matches!(shape, Shape::Function(_)),
        };
        if self.language == Language::Ruby && is_method { self.call(&value, &Default::default()) } else { value }
    }

    pub fn lookup(&mut self, name: &str) -> Value {
        if let Some(value) = self.state.variables.get(name) {
            return value.clone();
        }
        match self.language {
            Language::Perl | Language::Ruby if name.starts_with(['$', '@', '%']) && !is_among(name, "@ARGV %ENV") => {
                Value::default()
            }
            Language::Perl if self.dialect == Language::Perl => self.global(name.rsplit("::").next().unwrap_or(name)),
            Language::JavaScript if name == "__dirname" => Value::text("."),
            _ => {
                let qualified: Vec<String> =
                    self.state.opened.iter().map(|module| format!("{module}.{name}")).collect();
                let is_listed =
                    |found: Option<Primitive>| found.is_some_and(|primitive| primitive != Primitive::Compute);
                let is_builtin = self.library.global(name).is_some();
                let found = qualified.iter().find(|name| {
                    is_listed(self.library.global(name)) || (!is_builtin && self.library.global(name).is_some())
                });
                self.global(found.map_or(name, String::as_str))
            }
        }
    }

    fn global(&mut self, name: &str) -> Value {
        match self.library.global(name) {
            _ if name.len() > LONGEST_GLOBAL => self.unknown("a very long name"),
            Some(Primitive::Constant) => Value::default(),
            Some(Primitive::Separator) => Value::text("/"),
            Some(Primitive::Environment) => Value::from(Shape::Environment).with(ENVIRONMENT),
            Some(primitive @ (Primitive::Arguments | Primitive::ProgramAndArguments)) => {
                let before = usize::from(primitive == Primitive::ProgramAndArguments);
                let given = self.surroundings.arguments.iter().take(256).map(|argument| Value::text(argument));
                self.list(std::iter::repeat_n(Value::default(), before).chain(given).collect())
            }
            _ => Value::global(name),
        }
    }

    pub fn member(&mut self, owner: &Value, name: &str) -> Value {
        let is_hidden = name.starts_with("__") && !is_among(name, "__name__ __version__ __file__ __doc__");
        if is_hidden || is_among(name, "constructor prototype gi_frame f_globals f_builtins tb_frame") {
            return self.unknown(&format!("the use of `{name}`"));
        }
        match &owner.shape {
            Shape::Global(module) if name == "*" => {
                if self.state.opened.len() < 16 {
                    self.state.opened.push(module.clone());
                }
                Value::default()
            }
            Shape::Global(_) if is_among(name, "promises default posix") && self.language == Language::JavaScript => {
                owner.clone()
            }
            Shape::Global(_) if name.starts_with("__") => Value::default(),
            Shape::Global(module) => self.global(&format!("{module}.{name}")),
            Shape::Environment if self.language == Language::JavaScript => self.variable(&Value::text(name), None),
            _ if name == "length" => Value::number(),
            Shape::Path(_) if name == "path" => owner.clone(),
            Shape::Text(_) if name == "name" => owner.clone(),
            // A method that is not called at once may be called anywhere.
            _ if owner.origins & PATH != 0 && self.library.path_method(name).is_some() => {
                self.method(owner, name, &Default::default(), None)
            }
            _ => self.index(owner, &Value::text(name)),
        }
    }

    pub fn index(&mut self, owner: &Value, index: &Value) -> Value {
        self.escape(index);
        let found = match (&owner.shape, &index.shape, owner.exact()) {
            (Shape::Environment, ..) => return self.variable(index, None),
            (Shape::Global(name), ..) if &**name == "Dir" => return self.glob(index),
            (Shape::Global(_), Shape::Text(name), _) => return self.member(owner, name),
            (Shape::Global(name), ..) if self.dialect == Language::Mongo && &**name == "db" => {
                return self.member(owner, &hidden());
            }
            (Shape::Global(_) | Shape::Function(_), ..) => return self.unknown("a member whose name is computed"),
            (_, Shape::Text(name), _) if &**name == "constructor" => return self.member(owner, name),
            (Shape::Collection(_), Shape::Collection(_), _) => return self.loose(owner.items()),
            (_, Shape::Number(Some(at)), Some(items)) => items.get(*at).filter(|(key, _)| key.is_none()),
            (_, Shape::Text(name), Some(items)) => items.iter().rev().find(|(key, _)| key.as_deref() == Some(name)),
            _ => None,
        };
        found.map_or_else(|| self.either(owner.items()), |(_, value)| value.clone())
    }

    /// An environment variable.
    pub fn variable(&mut self, name: &Value, default: Option<&Value>) -> Value {
        self.for_options(name, |run, name| {
            let Some(name) = name.known() else { return Value::data(ENVIRONMENT) };
            let value = (run.surroundings.variable)(name);
            let origin = run.recorder.origin(CodeEffect::ShowVariable(name.into()));
            match default {
                _ if run.state.has_changed_environment && name != "HOME" => Value::default(),
                Some(default) if Hole::Unset.is_in(&value) => default.clone(),
                _ => Value::text(&value),
            }
            .with(origin)
        })
    }

    pub fn assign(&mut self, target: &Node, value: Value) {
        match target {
            Node::Name(name) if is_among(name, "$^I @ARGV ARGV") => _ = self.unknown(&format!("a change to `{name}`")),
            Node::Name(name) if name == "%ENV" => self.state.has_changed_environment = true,
            Node::Name(name) => self.set(name, value),
            Node::Collection(patterns) => {
                for (at, (key, pattern)) in patterns.iter().enumerate() {
                    let part = self.for_options(&value, |run, whole| match key {
                        _ if matches!(pattern, Node::Spread(_)) => run.loose(whole.items()),
                        Some(key) => run.member(whole, key),
                        None => run.index(whole, &Shape::Number(Some(at)).into()),
                    });
                    self.assign(pattern, part);
                }
            }
            Node::Spread(pattern) => self.assign(pattern, value),
            Node::Assign(pattern, default) => {
                let default = self.evaluate(default);
                let either = self.either(vec![value, default]);
                self.assign(pattern, either);
            }
            Node::Member(owner, _) | Node::Index(owner, _) => {
                let changed = self.evaluate(owner);
                let key = if let Node::Index(_, index) = target { self.evaluate(index) } else { Value::default() };
                let is_harmless = matches!(target, Node::Member(_, name) if name == "exitCode");
                if !is_harmless {
                    self.mutate(owner, &changed, &[key, value]);
                }
            }
            _ => _ = self.evaluate(target),
        }
    }

    /// Adds the values at the end of the collection that `place` names.
    pub fn append(&mut self, place: &Node, old: &Value, values: &[Value]) -> Value {
        if old.collection().is_none() {
            return self.mutate(place, old, values);
        }
        let mixed = self.blend(values.iter().chain([old]));
        let added = self.list(values.to_vec());
        let new = self.concatenate(old, &added);
        self.replace(place, old, new);
        mixed
    }

    /// Changes it in a way that we do not follow.
    pub fn mutate(&mut self, place: &Node, old: &Value, values: &[Value]) -> Value {
        let mixed = self.blend(values.iter().chain([old]));
        self.replace(place, old, mixed.clone());
        mixed
    }

    fn replace(&mut self, place: &Node, old: &Value, new: Value) {
        for option in old.options() {
            if let Some(collection) = option.collection() {
                collection.is_stale.set(true);
            }
            self.state.has_changed_environment |= matches!(option.shape, Shape::Environment);
        }
        let mut root = place;
        while let Node::Member(owner, _) | Node::Index(owner, _) = root {
            root = owner;
        }
        match root {
            _ if matches!(old.shape, Shape::Environment) => {}
            Node::Name(_) if std::ptr::eq(root, place) => self.assign(root, new),
            Node::Name(name) if self.state.variables.contains_key(name) => {
                let whole = self.lookup(name);
                let whole = self.blend([&whole, &new]);
                self.set(name, whole);
            }
            _ => {}
        }
    }

    pub fn set(&mut self, name: &str, value: Value) {
        let old = self.state.variables.insert(name.into(), value);
        if let Some(journal) = self.state.journals.last_mut() {
            journal.entry(name.into()).or_insert(old);
        }
    }

    /// Runs what may not run: afterwards a variable has its old value or its new one. Also gives the names of those
    /// that had an old one.
    pub fn perhaps(&mut self, run: impl FnOnce(&mut Self) -> Value) -> (Value, Vec<String>) {
        self.state.journals.push(Default::default());
        let result = run(self);
        let mut changed = Vec::new();
        for (name, old) in self.state.journals.pop().unwrap_or_default() {
            let Some(new) = self.state.variables.remove(&name) else { continue };
            let is_callable = matches!(new.shape, Shape::Function(_) | Shape::Global(_));
            let mut options = vec![new];
            if let Some(old) = old {
                options.insert(0, old.clone());
                self.state.variables.insert(name.clone(), old);
                changed.push(name.clone());
            } else if is_callable && text::is_known(&name) && self.library.global(&name).is_some() {
                options.push(Value::global(&name));
            }
            let merged = self.either(options);
            self.set(&name, merged);
        }
        (result, changed)
    }

    /// Allows for whatever more rounds of a loop may make of a variable.
    pub fn widen(&mut self, name: &str) {
        let value = self.lookup(name);
        let options = value.options();
        let wider = if options.iter().all(|option| matches!(option.shape, Shape::Number(_))) {
            Value::number()
        } else if options.iter().all(|option| option.collection().is_some()) {
            self.loose(value.items())
        } else if options.len() > 1 {
            self.either(vec![Value::data(value.origins), value])
        } else {
            value
        };
        self.set(name, wider);
    }
}
