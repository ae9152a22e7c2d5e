//! Names: reading and assigning them, by each language's rules of scope.

use super::interpreter::Interpreter;
use super::scopes::{Kind, Scopes};
use super::value::{ENVIRONMENT, ScopeId, Shape, Value};
use crate::base::text::{Hole, is_among};
use crate::catalog::libraries::Primitive;
use crate::parse::languages::scripting::tree::{Extent, Node};
use crate::parse::languages::{CodeEffect, Language};

const LONGEST_GLOBAL: usize = 200;

impl Interpreter<'_> {
    pub fn read_name(&mut self, name: &str) -> Value {
        let value = self.lookup(name);
        // Ruby calls a method by naming it.
        let is_method = match &value.shape {
            Shape::Global(_) => !name.starts_with(char::is_uppercase) && self.variable_named(name).is_none(),
            Shape::Function(closure) => closure.function.extent == Extent::Function || name == "yield",
            Shape::Object(_) => name == "new",
            _ => false,
        };
        if self.language == Language::Ruby && is_method {
            return self.call(&value, &Default::default());
        }
        if self.flow.narrowed.is_some() { self.narrowed(&value) } else { value }
    }

    pub fn variable_named(&self, name: &str) -> Option<Value> {
        let is_ruby = self.language == Language::Ruby;
        match (self.frame.this, self.language, name) {
            (Some(this), Language::JavaScript, "this") | (Some(this), Language::Ruby, "self" | "new") => {
                Some(Shape::Object(this).into())
            }
            (this, Language::Ruby, _) if name.starts_with('@') => {
                self.scopes.member(this.unwrap_or(Scopes::GLOBAL), name).cloned()
            }
            (this, ..) => match self.scopes.holder(self.frame.scope, name) {
                Some(holder) => self.scopes.get(holder, name).cloned(),
                None => self.ruby_member(this.filter(|_| is_ruby)?, name),
            },
        }
    }

    /// A method, or else the variable that `attr_reader` would give.
    pub fn ruby_member(&self, object: ScopeId, name: &str) -> Option<Value> {
        self.member_of_object(object, name).or_else(|| self.scopes.member(object, &format!("@{name}")).cloned())
    }

    pub fn lookup(&mut self, name: &str) -> Value {
        if let Some(value) = self.variable_named(name) {
            return value;
        }
        match self.language {
            Language::Perl | Language::Ruby if name.starts_with(['$', '@', '%']) => match self.library.global(name) {
                Some(_) => self.global(name),
                None => Value::default(),
            },
            Language::Perl if self.dialect == Language::Perl => {
                let bare = name.rsplit("::").next().unwrap_or(name);
                self.variable_named(bare).unwrap_or_else(|| self.global(bare))
            }
            _ => {
                let is_builtin = self.library.global(name).is_some();
                let hides_builtin = |qualified: &String| match self.library.global(qualified) {
                    Some(primitive) => primitive != Primitive::Compute || !is_builtin,
                    None => false,
                };
                let found = self.state.opened.iter().map(|module| format!("{module}.{name}")).find(hides_builtin);
                self.global(found.as_deref().unwrap_or(name))
            }
        }
    }

    pub fn global(&mut self, name: &str) -> Value {
        match self.library.global(name) {
            _ if name.len() > LONGEST_GLOBAL => self.unknown("a very long name"),
            Some(Primitive::Constant) => Value::default(),
            Some(Primitive::Separator) => Value::text("/"),
            Some(Primitive::Environment) => Value::from(Shape::Environment).with(ENVIRONMENT),
            primitive => {
                primitive.and_then(|primitive| self.own_detail(primitive)).unwrap_or_else(|| Value::global(name))
            }
        }
    }

    /// An environment variable.
    pub fn variable(&mut self, name: &Value, default: Option<&Value>) -> Value {
        self.for_options(name, |run, name| {
            let Some(name) = name.known() else {
                // A script looks up the names that it has in mind, and seldom all that there are.
                return Value::data(if run.is_typed() { ENVIRONMENT } else { 0 });
            };
            let value = (run.surroundings.variable)(name);
            let origin = run.origin(CodeEffect::ShowVariable(name.into()));
            match default {
                _ if run.state.has_changed_environment && name != "HOME" => Value::default(),
                Some(default) if Hole::Unset.is_in(&value) => default.clone(),
                _ => Value::text(&value),
            }
            .with(origin)
        })
    }

    /// Makes new variables of the names in a pattern.
    pub fn declare(&mut self, pattern: &Node, scope: ScopeId) {
        match pattern {
            Node::Name(name) => self.scopes.set(scope, name, Value::default()),
            Node::Spread(inner) | Node::Assign(inner, _) => self.declare(inner, scope),
            Node::Collection(patterns) => {
                for (_, pattern) in patterns {
                    self.declare(pattern, scope);
                }
            }
            _ => {}
        }
    }

    pub fn scope_for(&self, extent: Extent) -> ScopeId {
        if extent == Extent::Block { self.frame.scope } else { self.scopes.function_of(self.frame.scope) }
    }

    pub fn assign(&mut self, target: &Node, value: Value) {
        match target {
            Node::Name(name) if is_among(name, "$^I @ARGV ARGV") && self.is_typed() => {
                _ = self.unknown(&format!("a change to `{name}`"))
            }
            Node::Name(name) if name == "%ENV" => self.state.has_changed_environment = true,
            Node::Name(name) => self.set(name, value),
            Node::Declare(pattern, extent) => {
                self.declare(pattern, self.scope_for(*extent));
                self.assign(pattern, value);
            }
            Node::Collection(patterns) => {
                for (at, (key, pattern)) in patterns.iter().enumerate() {
                    let part = self.for_options(&value, |run, whole| match key {
                        _ if matches!(pattern, Node::Spread(_)) => run.slice(whole, &[Shape::Number(Some(at)).into()]),
                        Some(key) => run.member(whole, key),
                        None => run.index(whole, &Shape::Number(Some(at)).into()),
                    });
                    self.assign(pattern, part);
                }
            }
            Node::Spread(pattern) => self.assign(pattern, value),
            Node::Assign(pattern, default) => {
                let default = self.evaluate(default);
                let value = self.or_default(value, default);
                self.assign(pattern, value);
            }
            Node::Member(..) | Node::Index(..) | Node::Slice(..) => self.assign_part(target, value),
            _ => _ = self.evaluate(target),
        }
    }

    /// A value that may be missing, or else its default.
    pub fn or_default(&mut self, value: Value, default: Value) -> Value {
        match value.shape {
            _ if self.is_typed() => self.either(vec![value, default]),
            Shape::Number(Some(0)) => default,
            Shape::Text(_) if value.is_unset() => default,
            Shape::Data => self.one_of(vec![value, default]),
            _ => value,
        }
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.scopes.set(self.home_of(name), name, value);
    }

    /// The scope that an assignment to the name changes.
    fn home_of(&self, name: &str) -> ScopeId {
        let (here, scopes) = (self.frame.scope, &self.scopes);
        let holder = scopes.holder(here, name);
        match self.language {
            Language::Python if scopes.has_borrowed(here, name) => {
                let module = scopes.enclosing(here).find(|&scope| scopes.kind(scope) == Kind::Module);
                holder.or(module).unwrap_or(here)
            }
            Language::Python => here,
            Language::Ruby if name.starts_with('@') => self.frame.this.unwrap_or(Scopes::GLOBAL),
            Language::Ruby if name.starts_with('$') => Scopes::GLOBAL,
            // Scopes are numbered as they are made, so those within a method come after its own.
            Language::Ruby => holder.filter(|&holder| holder >= scopes.function_of(here)).unwrap_or(here),
            _ => holder.unwrap_or(Scopes::GLOBAL),
        }
    }
}
