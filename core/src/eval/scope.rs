//! The shell's variables, with a journal so that a branch can be tried and undone without copying them all.
//!
//! Functions, aliases and options are kept here too, under names that no variable can have, so that subshells and
//! branches treat them alike.

use std::collections::BTreeMap;
use std::rc::Rc;

/// A scalar has one element, an array any number, and an unset variable none.
pub type Value = Rc<Vec<String>>;

pub fn scalar(text: impl Into<String>) -> Value {
    Rc::new(vec![text.into()])
}

#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    /// It holds one of these.
    pub values: Vec<Value>,
    pub exported: bool,
    /// It was exported on only some of the paths that lead here.
    pub may_be_private: bool,
    /// How many shells deep it was set.
    pub shell: usize,
}

/// Names with a binding each, or with none.
pub type Bindings = Vec<(String, Option<Binding>)>;

#[derive(Clone, Copy)]
pub struct Mark(usize);

#[derive(Default)]
pub struct Scope {
    bindings: BTreeMap<String, Binding>,
    journal: Bindings,
}

impl Scope {
    pub fn get(&self, name: &str) -> Option<&Binding> {
        self.bindings.get(name)
    }

    pub fn set(&mut self, name: &str, binding: Option<Binding>) {
        let old = self.replace(name, binding);
        self.journal.push((name.into(), old));
    }

    pub fn mark(&self) -> Mark {
        Mark(self.journal.len())
    }

    pub fn steps_since(&self, mark: Mark) -> usize {
        self.journal.len().saturating_sub(mark.0)
    }

    /// What the names that differ from the mark held then.
    pub fn before(&self, mark: Mark) -> Bindings {
        let mut first = BTreeMap::new();
        for (name, old) in self.journal.get(mark.0..).unwrap_or_default() {
            first.entry(name).or_insert(old);
        }
        let changed = first.into_iter().filter(|(name, old)| old.as_ref() != self.get(name));
        changed.map(|(name, old)| (name.clone(), old.clone())).collect()
    }

    /// What those names hold now.
    pub fn since(&self, mark: Mark) -> Bindings {
        self.before(mark)
            .into_iter()
            .map(|(name, _)| (self.get(&name).cloned(), name))
            .map(|(now, name)| (name, now))
            .collect()
    }

    pub fn undo(&mut self, mark: Mark) {
        while self.journal.len() > mark.0
            && let Some((name, old)) = self.journal.pop()
        {
            self.replace(&name, old);
        }
    }

    fn replace(&mut self, name: &str, binding: Option<Binding>) -> Option<Binding> {
        match binding {
            Some(binding) => self.bindings.insert(name.into(), binding),
            None => self.bindings.remove(name),
        }
    }
}
