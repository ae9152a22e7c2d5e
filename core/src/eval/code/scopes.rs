//! Variables, in the scopes of blocks, functions and modules. The members of a class or an object are a scope too.

use std::collections::{BTreeMap, BTreeSet};

use super::value::{ScopeId, Value};

/// How many scopes a name is looked for in.
const LONGEST_CHAIN: usize = 256;

pub type Variable = (ScopeId, String);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    Block,
    Function,
    #[default]
    Module,
    Class,
    Instance,
}

#[derive(Default)]
struct Scope {
    kind: Kind,
    /// The scope that it is written in.
    outer: Option<ScopeId>,
    /// Where its members go on: an object's class, or a class's parent.
    prototype: Option<ScopeId>,
    variables: BTreeMap<String, Value>,
    /// Names that it assigns in an outer scope.
    borrowed: BTreeSet<String>,
}

/// What the variables that a branch changed were before. Scopes that the branch made itself need no undoing.
struct Journal {
    scopes_before: usize,
    old: BTreeMap<Variable, Option<Value>>,
}

pub struct Scopes {
    all: Vec<Scope>,
    journals: Vec<Journal>,
}

impl Default for Scopes {
    fn default() -> Self {
        Self { all: vec![Scope::default()], journals: Vec::new() }
    }
}

impl Scopes {
    /// What every file of the program sees.
    pub const GLOBAL: ScopeId = 0;

    pub fn add(&mut self, kind: Kind, outer: Option<ScopeId>, prototype: Option<ScopeId>) -> ScopeId {
        self.all.push(Scope { kind, outer, prototype, ..Scope::default() });
        self.all.len() - 1
    }

    pub fn kind(&self, scope: ScopeId) -> Kind {
        self.all.get(scope).map_or(Kind::Module, |scope| scope.kind)
    }

    /// The scope, and those that it is written in.
    pub fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.all.get(scope)?.outer).take(LONGEST_CHAIN)
    }

    /// The nearest of those that is more than a block.
    pub fn function_of(&self, scope: ScopeId) -> ScopeId {
        self.enclosing(scope).find(|&scope| self.kind(scope) != Kind::Block).unwrap_or(Self::GLOBAL)
    }

    pub fn get(&self, scope: ScopeId, name: &str) -> Option<&Value> {
        self.all.get(scope)?.variables.get(name)
    }

    /// The scope whose variable `name` is seen from `scope`.
    pub fn holder(&self, scope: ScopeId, name: &str) -> Option<ScopeId> {
        self.enclosing(scope).find(|&scope| self.get(scope, name).is_some())
    }

    fn prototypes(&self, object: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(object), |&owner| self.all.get(owner)?.prototype).take(LONGEST_CHAIN)
    }

    pub fn is_a(&self, object: ScopeId, class: ScopeId) -> bool {
        self.prototypes(object).any(|owner| owner == class)
    }

    pub fn member(&self, object: ScopeId, name: &str) -> Option<&Value> {
        self.prototypes(object).find_map(|owner| self.get(owner, name))
    }

    /// Its own, and those of its nearest prototype.
    pub fn members(&self, object: ScopeId) -> Vec<(String, Value)> {
        let owners = [self.all.get(object).and_then(|scope| scope.prototype), Some(object)];
        owners.into_iter().filter_map(|owner| self.all.get(owner?)).flat_map(|scope| scope.variables.clone()).collect()
    }

    pub fn set(&mut self, scope: ScopeId, name: &str, value: Value) {
        let Some(held) = self.all.get_mut(scope) else { return };
        let old = held.variables.insert(name.into(), value);
        if let Some(journal) = self.journals.last_mut().filter(|journal| scope < journal.scopes_before) {
            journal.old.entry((scope, name.into())).or_insert(old);
        }
    }

    pub fn borrow(&mut self, scope: ScopeId, name: &str) {
        if let Some(scope) = self.all.get_mut(scope) {
            scope.borrowed.insert(name.into());
        }
    }

    pub fn has_borrowed(&self, scope: ScopeId, name: &str) -> bool {
        self.all.get(scope).is_some_and(|scope| scope.borrowed.contains(name))
    }

    pub fn begin_branch(&mut self) {
        self.journals.push(Journal { scopes_before: self.all.len(), old: BTreeMap::new() });
    }

    /// Puts back what the branch changed, and gives the values that it had left.
    pub fn undo_branch(&mut self) -> Vec<(Variable, Value)> {
        let mut changes = Vec::new();
        for ((scope, name), old) in self.journals.pop().map(|journal| journal.old).unwrap_or_default() {
            let Some(variables) = self.all.get_mut(scope).map(|scope| &mut scope.variables) else { continue };
            let new = match old {
                Some(old) => variables.insert(name.clone(), old),
                None => variables.remove(&name),
            };
            changes.extend(new.map(|new| ((scope, name), new)));
        }
        changes
    }
}
