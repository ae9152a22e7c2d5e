//! Code that may not run, or may run again. Each way is tried and undone, and what they leave is merged.

use std::collections::BTreeMap;

use super::flow::{Flow, Truth};
use super::interpreter::Interpreter;
use super::scopes::Variable;
use super::value::{Shape, Value};
use crate::base::text;
use crate::parse::languages::Language;
use crate::parse::languages::scripting::tree::{Leave, Node, Try};

/// One way that the program may go.
pub struct Arm {
    chance: Truth,
    value: Value,
    changes: Vec<(Variable, Value)>,
    flow: Flow,
}

impl Interpreter<'_> {
    /// Runs the first arm whose condition holds. Where none does, the value is absent.
    pub fn choose(&mut self, choices: &[(Node, Node)]) -> Value {
        let (mut arms, mut rest) = (Vec::new(), Truth::Always);
        for (condition, body) in choices {
            let truth = self.condition_reached(rest, condition);
            match rest.min(truth) {
                Truth::Always => return self.evaluate(body),
                Truth::Never => {}
                chance => arms.push(self.attempt(chance, |run| run.evaluate(body))),
            }
            rest = rest.min(truth.opposite());
            if rest == Truth::Never {
                break;
            }
        }
        if rest != Truth::Never {
            arms.push(self.idle(rest, Shape::Absent.into()));
        }
        self.merge(arms)
    }

    /// Runs what has this chance to run.
    pub fn with_chance(&mut self, chance: Truth, run: impl FnOnce(&mut Self) -> Value) -> Value {
        if chance == Truth::Always {
            return run(self);
        }
        let arm = self.attempt(chance, run);
        let value = arm.value.clone();
        self.merge_with_nothing(arm);
        value
    }

    /// Runs what may stop halfway. Only in a script is that followed, so in typed code it may as well not have run.
    pub fn breakable(&mut self, run: impl FnOnce(&mut Self) -> Value) -> Value {
        self.with_chance(if self.is_typed() { Truth::Unknown } else { Truth::Always }, run)
    }

    pub fn attempt(&mut self, chance: Truth, run: impl FnOnce(&mut Self) -> Value) -> Arm {
        let outer = self.flow;
        self.flow = outer.entered();
        if chance <= Truth::Unknown {
            self.cast_doubt(Some(Leave::Arm));
            self.flow.guesses = self.flow.guesses.saturating_add(u8::from(!self.is_typed()));
        }
        self.scopes.begin_branch();
        let value = run(self);
        Arm { chance, value, changes: self.scopes.undo_branch(), flow: std::mem::replace(&mut self.flow, outer) }
    }

    /// An arm that does nothing.
    pub fn idle(&self, chance: Truth, value: Value) -> Arm {
        Arm { chance, value, changes: Vec::new(), flow: self.flow.entered() }
    }

    /// What follows is not sure to be reached, up to the end of `until`.
    pub fn cast_doubt(&mut self, until: Option<Leave>) {
        if self.is_settled() {
            self.flow.doubted = self.flow.doubted.max(until);
        }
        if self.flow.is_in_listing && !self.is_typed() {
            self.flow.narrowed = self.flow.narrowed.max(until);
        }
    }

    /// Gives the variables that changed and had a value before.
    fn merge_with_nothing(&mut self, mut arm: Arm) -> Vec<Variable> {
        let changed = arm.changes.iter().map(|(variable, _)| variable.clone());
        let changed = changed.filter(|(scope, name)| self.scopes.get(*scope, name).is_some()).collect();
        arm.value = Value::default();
        self.merge(vec![self.idle(arm.chance.opposite(), Value::default()), arm]);
        changed
    }

    /// Goes on from whichever arm was taken, and gives its value.
    pub fn merge(&mut self, mut arms: Vec<Arm>) -> Value {
        self.merge_flows(&arms);
        // A settled script is taken to go the usual way, and what fails leaves nothing behind.
        let least = if self.is_settled() { Truth::Unknown } else { Truth::Never };
        let goes_on = |arm: &Arm| arm.chance >= least && arm.flow.left < Some(Leave::Raise);
        if arms.iter().any(goes_on) {
            arms.retain(goes_on);
        }
        let (count, mut values) = (arms.len(), Vec::new());
        let mut changes: BTreeMap<Variable, Vec<Value>> = BTreeMap::new();
        for arm in arms {
            values.extend(arm.flow.left.is_none().then_some(arm.value));
            for (variable, value) in arm.changes {
                changes.entry(variable).or_default().push(value);
            }
        }
        for ((scope, name), mut options) in changes {
            if options.len() < count {
                let before = self.scopes.get(scope, &name).cloned().or_else(|| self.hidden_global(&name, &options));
                options.splice(0..0, before);
            }
            let merged = self.one_of(options);
            self.scopes.set(scope, &name, merged);
        }
        if values.iter().all(Value::is_absent) { Shape::Absent.into() } else { self.one_of(values) }
    }

    fn merge_flows(&mut self, arms: &[Arm]) {
        for arm in arms {
            self.flow.taken |= arm.flow.taken;
            if arm.chance >= Truth::Unknown {
                let after = self.flow.after(arm.flow, Leave::Arm);
                self.flow = Flow { left: self.flow.left, ..after };
                self.cast_doubt(after.left);
            }
        }
        if arms.iter().all(|arm| arm.flow.left.is_some()) {
            self.flow.left = arms.iter().filter_map(|arm| arm.flow.left).max().or(self.flow.left);
        }
    }

    /// The library's function that a name still stands for where it was not given another.
    fn hidden_global(&self, name: &str, given: &[Value]) -> Option<Value> {
        let is_callable = given.iter().any(|value| matches!(value.shape, Shape::Function(_) | Shape::Global(_)));
        (is_callable && text::is_known(name) && self.library.global(name).is_some()).then(|| Value::global(name))
    }

    pub fn run_try(&mut self, Try { body, handlers, finally }: &Try) -> Value {
        let value = self.breakable(|run| run.evaluate(body));
        let left = self.flow.left.take();
        let mut usual = self.idle(Truth::Mostly, value);
        usual.flow.left = left;
        let mut arms = vec![usual];
        for handler in handlers {
            arms.push(self.attempt(Truth::Seldom, |run| run.evaluate(handler)));
        }
        let value = self.merge(arms);
        // The body's own leaving does not keep the last part from running.
        let after = self.flow;
        if left.is_some() {
            self.flow = Flow { left: None, doubted: after.doubted.filter(|_| after.doubted != left), ..after };
        }
        self.evaluate(finally);
        self.flow =
            Flow { left: self.flow.left.or(after.left), doubted: self.flow.doubted.max(after.doubted), ..self.flow };
        value
    }

    /// Runs `body` for each item: exactly where they are known, and otherwise until the variables have settled.
    pub fn each(&mut self, over: &Value, mut body: impl FnMut(&mut Self, Value) -> Value) -> Vec<Value> {
        self.escape(over);
        let items = self.iterated(over);
        let mut round = |run: &mut Self, item: Value| {
            run.bounded(Leave::Continue, |run| {
                // A walk gives a directory together with its names.
                run.flow.is_in_listing |= item.has_wildcard() || item.items().iter().any(Value::has_wildcard);
                body(run, item)
            })
        };
        let narrowed = self.flow.narrowed;
        let results = self.bounded(Leave::Break, |run| {
            if over.exact().is_none() || run.steps == 0 || (items.is_empty() && run.is_typed()) {
                return run.repeat(over, items, round);
            }
            let mut results = Vec::new();
            for item in items {
                if run.flow.left.is_none() {
                    results.push(run.breakable(|run| round(run, item)));
                }
            }
            results
        });
        self.flow.narrowed = narrowed;
        results
    }

    fn iterated(&self, over: &Value) -> Vec<Value> {
        let has_keys = over.collection().is_some_and(|map| map.items.iter().any(|(key, _)| key.is_some()));
        match (self.language, &over.shape) {
            (Language::Python, _) if has_keys && self.is_typed() => vec![Value::data(over.origins)],
            (Language::Python, _) if has_keys => over.keys(),
            (Language::Python, Shape::Environment) => vec![Value::default()],
            _ => over.items(),
        }
    }

    fn repeat(
        &mut self,
        over: &Value,
        items: Vec<Value>,
        mut round: impl FnMut(&mut Self, Value) -> Value,
    ) -> Vec<Value> {
        let is_listed = over.collection().is_some() && !items.iter().all(Value::is_data);
        let chance = if is_listed && !self.is_typed() { Truth::Mostly } else { Truth::Unknown };
        let item = self.either(items);
        let first = self.attempt(chance, |run| round(run, item.clone()));
        let mut results = vec![first.value.clone()];
        let changed = self.merge_with_nothing(first);
        if !changed.is_empty() && self.steps > 0 {
            for variable in &changed {
                self.widen(variable);
            }
            results.push(self.with_chance(chance, |run| round(run, item)));
        }
        results
    }

    /// Allows for whatever more rounds of a loop may make of a variable.
    fn widen(&mut self, (scope, name): &Variable) {
        let value = self.scopes.get(*scope, name).cloned().unwrap_or_default();
        let options = value.options();
        let wider = if options.iter().all(Value::is_number) {
            Value::number()
        } else if options.iter().all(|option| option.collection().is_some()) {
            self.loose(value.items())
        } else if options.len() > 1 {
            self.either(vec![Value::data(value.origins), value])
        } else {
            value
        };
        self.scopes.set(*scope, name, wider);
    }
}
