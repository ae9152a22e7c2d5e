//! Members and items: reading and changing them.

use std::rc::Rc;

use super::arguments::Arguments;
use super::interpreter::Interpreter;
use super::texts::narrowed;
use super::value::{ENVIRONMENT, PATH, ScopeId, Shape, Value};
use crate::base::text::is_among;
use crate::catalog::libraries::Primitive;
use crate::parse::languages::scripting::tree::Node;
use crate::parse::languages::{Language, hidden};

/// How many modules may have all their names imported.
const MOST_OPENED: usize = 16;

impl Interpreter<'_> {
    pub fn member(&mut self, owner: &Value, name: &str) -> Value {
        if let Some(object) = owner.object() {
            return self.object_member(object, name);
        }
        let is_hidden = name.starts_with("__") && !is_among(name, "__name__ __version__ __file__ __doc__");
        if is_hidden || is_among(name, "constructor prototype gi_frame f_globals f_builtins tb_frame") {
            return self.unknown(&format!("the use of `{name}`"));
        }
        self.use_connection(owner.origins);
        let is_javascript = self.language == Language::JavaScript;
        match &owner.shape {
            Shape::Global(module) if name == "*" => {
                if self.state.opened.len() < MOST_OPENED {
                    self.state.opened.push(module.clone());
                }
                Value::default()
            }
            Shape::Global(_) if is_among(name, "promises default posix") && is_javascript => owner.clone(),
            Shape::Global(_) if name.starts_with("__") => Value::default(),
            Shape::Global(module) => self.global(&format!("{module}.{name}")),
            Shape::Environment if is_javascript => self.variable(&Value::text(name), None),
            // What a CommonJS module exports is its default.
            _ if name == "default" && is_javascript && owner.field(name).is_none() => owner.clone(),
            _ if name == "length" => self.test(Primitive::Count, &Arguments::of([owner.clone()])),
            Shape::Path(_) if name == "path" => owner.clone(),
            Shape::Text(_) if is_among(name, "name href") => owner.clone(),
            Shape::Text(url) if name == "pathname" && url.starts_with("file://") => {
                Value::text(url.trim_start_matches("file://"))
            }
            // A method that is not called at once may be called anywhere.
            _ if owner.origins & PATH != 0 && self.library.path_method(name).is_some() => {
                self.method(owner, name, &Default::default(), None)
            }
            _ => self.index(owner, &Value::text(name)),
        }
    }

    fn object_member(&mut self, object: ScopeId, name: &str) -> Value {
        if name == "*" {
            let members = self.scopes.members(object);
            self.spend(members.len());
            let is_own = |name: &str| is_among(name, "exports module");
            for (name, value) in members.into_iter().filter(|(name, _)| !is_own(name)).take(self.steps) {
                self.scopes.set(self.frame.scope, &name, value);
            }
            return Value::default();
        }
        match self.member_of_object(object, name).or_else(|| self.submodule(object, name)) {
            Some(Value { shape: Shape::Function(method), .. })
                if self.state.properties.contains(&Rc::as_ptr(&method.function)) =>
            {
                self.call_function(&method, &Arguments::default())
            }
            Some(member) => member,
            None if name == "default" => Shape::Object(object).into(),
            None => self.unknown(&format!("the use of `{name}`")),
        }
    }

    pub fn index(&mut self, owner: &Value, index: &Value) -> Value {
        self.escape(index);
        let found = match (&owner.shape, &index.shape, owner.exact()) {
            (Shape::Environment, ..) => return self.variable(index, None),
            (Shape::Global(name), ..) if &**name == "Dir" => return self.glob(index),
            (Shape::Global(_) | Shape::Object(_), Shape::Text(name), _) => return self.member(owner, name),
            (Shape::Global(name), ..) if self.dialect == Language::Mongo && &**name == "db" => {
                return self.member(owner, &hidden());
            }
            (Shape::Global(_) | Shape::Function(_) | Shape::Object(_), ..) => {
                return self.unknown("a member whose name is computed");
            }
            (_, Shape::Text(name), _) if &**name == "constructor" => return self.member(owner, name),
            (Shape::Collection(_), Shape::Collection(_), _) => return self.slice(owner, &[]),
            (_, Shape::Number(Some(at)), Some(items)) if *at >= items.len() && !self.is_typed() => {
                return Value::nothing();
            }
            (_, Shape::Number(Some(at)), Some(items)) => {
                items.get(*at).filter(|(key, _)| key.is_none()).map(|(_, item)| item)
            }
            (_, Shape::Text(name), Some(_)) => owner.field(name),
            _ => None,
        };
        match found {
            Some(item) => item.clone(),
            None if self.is_typed() => self.either(owner.items()),
            None => self.some_item(owner, index),
        }
    }

    /// In a script, an item that could not be picked out.
    fn some_item(&mut self, owner: &Value, index: &Value) -> Value {
        let is_number = index.is_number();
        match owner.collection() {
            // One variable of a copy of the environment is not all of it.
            None => Value::data(if is_number { owner.origins } else { owner.origins & !ENVIRONMENT }),
            // Which of its arguments a program takes for a path is the whole question.
            Some(_) if index.known().is_some() || owner.is_argument() => Value::default(),
            Some(_) => {
                let items = owner.items().iter().map(|item| self.narrowed(item)).collect();
                self.one_of(items)
            }
        }
    }

    /// The items from the first bound up to the second.
    pub fn slice(&mut self, owner: &Value, bounds: &[Value]) -> Value {
        let number = |bound: &Value| if let Shape::Number(number) = bound.shape { number } else { None };
        let known = owner.exact().filter(|items| items.iter().all(|(key, _)| key.is_none()));
        match (known, bounds.iter().map(number).collect::<Vec<_>>().as_slice()) {
            (Some(items), &[Some(start)]) => self.collect(items.iter().skip(start).cloned().collect(), false),
            // An end of 0 may be a null.
            (Some(items), &[Some(start), Some(end @ 1..)]) => {
                self.collect(items.iter().take(end).skip(start).cloned().collect(), false)
            }
            _ if owner.collection().is_none() => self.blend([owner]),
            _ if self.is_typed() => self.loose(owner.items()),
            _ if self.is_settled() || owner.is_argument() => Value::data(owner.origins),
            _ => {
                let items = owner.items().iter().map(|item| self.narrowed(item)).collect();
                self.loose(items)
            }
        }
    }

    /// The value where it stands for only some of a directory's entries.
    pub fn narrowed(&mut self, value: &Value) -> Value {
        if !value.has_wildcard() {
            return value.clone();
        }
        self.for_options(value, |_, option| match &option.shape {
            Shape::Text(text) => Value::text(&narrowed(text)).with(option.origins),
            Shape::Path(path) => Value::path(&narrowed(path)).with(option.origins),
            _ => option.clone(),
        })
    }

    /// Assigns to a member, an item or a slice.
    pub fn assign_part(&mut self, target: &Node, value: Value) {
        let (place, key) = match target {
            Node::Member(owner, name) => (owner, Value::text(name)),
            Node::Index(owner, index) => (owner, self.evaluate(index)),
            Node::Slice(owner, bounds) => {
                for bound in bounds {
                    self.evaluate(bound);
                }
                (owner, Value::default())
            }
            _ => return,
        };
        let changed = self.evaluate(place);
        match (changed.object(), changed.exact(), key.known()) {
            (Some(object), _, Some(name)) => self.scopes.set(object, name, value),
            (_, _, Some("exitCode")) if changed.is_global() => {}
            (_, Some(items), Some(name)) if !self.is_typed() => {
                let kept = items.iter().filter(|(key, _)| key.as_deref() != Some(name)).cloned();
                let new = self.collect(kept.chain([(Some(name.into()), value)]).collect(), false);
                self.replace(place, &changed, new);
            }
            _ => _ = self.mutate(place, &changed, &[key, value]),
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

    /// Takes the first item off a script's list, as it does with its arguments.
    pub fn shift(&mut self, place: &Node, old: &Value) -> Value {
        let (first, rest) = (self.index(old, &Value::nothing()), self.slice(old, &[Shape::Number(Some(1)).into()]));
        self.replace(place, old, rest);
        first
    }

    fn replace(&mut self, place: &Node, old: &Value, new: Value) {
        for option in old.options() {
            if let Some(collection) = option.collection() {
                collection.is_stale.set(true);
            }
            self.state.has_changed_environment |= matches!(option.shape, Shape::Environment);
        }
        if matches!(old.shape, Shape::Environment | Shape::Object(_)) {
            return;
        }
        // The variable that holds it, and the member of that which leads to it.
        let (mut root, mut first, mut depth) = (place, None, 0);
        while let Node::Member(owner, _) | Node::Index(owner, _) = root {
            (first, root, depth) = (root.last_name(), owner, depth + 1);
        }
        let Node::Name(name) = root else { return };
        match (self.variable_named(name), first) {
            _ if depth == 0 => self.assign(root, new),
            (Some(Value { shape: Shape::Object(object), .. }), member) => {
                let new = if depth == 1 { new } else { self.blend([&new]) };
                if let Some(member) = member {
                    self.scopes.set(object, member, new);
                }
            }
            // A library's names stay its own.
            (Some(whole), _) if whole.is_global() && !self.is_typed() => {}
            (Some(whole), _) => {
                let whole = self.blend([&whole, &new]);
                self.set(name, whole);
            }
            (None, _) => {}
        }
    }
}
