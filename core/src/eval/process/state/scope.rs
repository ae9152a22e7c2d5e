//! Variables, with a journal so that a branch can be tried and undone without copying them all.
//!
//! Functions, aliases and options are kept here too, so that subshells and branches treat them alike.

use std::collections::BTreeMap;

use super::value::Value;
use crate::base::hash::HashMap;

/// The options that change what a command does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ShellOption {
    Trace,
    ExitOnError,
    RefuseUnset,
    NoGlob,
    ExportAll,
    DotGlob,
    /// zsh splits values as other shells do.
    SplitWords,
    /// zsh's arrays are like bash's.
    ArraysFromZero,
    ExtendedGlob,
}

/// Something that can be set.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    Variable(String),
    /// The positional parameters.
    Arguments,
    Function(String),
    Alias(String),
    Option(ShellOption),
    /// Holds the name of a code-injecting variable, once one is set.
    Injected,
    /// Set once something that we could not follow may have set any variable.
    UnseenSettings,
    /// The directory stack of cmd and PowerShell.
    PushedDirectories,
    /// PowerShell's names are apart from the environment's, and in lower case.
    PowerShellVariable(String),
    PowerShellFunction(String),
    PowerShellAlias(String),
}

impl Slot {
    /// Its name, if it is a variable that the environment could hold.
    pub fn name(&self) -> Option<&str> {
        if let Self::Variable(name) = self { Some(name.as_str()).filter(|name| is_name(name)) } else { None }
    }
}

impl From<&str> for Slot {
    fn from(name: &str) -> Self {
        Self::Variable(name.into())
    }
}

impl From<&String> for Slot {
    fn from(name: &String) -> Self {
        Self::Variable(name.clone())
    }
}

impl From<&Slot> for Slot {
    fn from(slot: &Slot) -> Self {
        slot.clone()
    }
}

pub fn is_name(name: &str) -> bool {
    !name.starts_with(|first: char| first.is_ascii_digit())
        && !name.is_empty()
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Whether the programs that a shell starts are given a variable.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Export {
    #[default]
    No,
    Yes,
    /// On only some of the paths that lead here.
    Perhaps,
}

#[derive(Clone, PartialEq)]
pub struct Binding {
    /// It holds one of these.
    pub values: Vec<Value>,
    pub export: Export,
    /// How many processes deep it was set.
    depth: usize,
}

/// Slots with a binding each, or with none.
pub type Bindings = Vec<(Slot, Option<Binding>)>;

#[derive(Clone, Copy)]
pub struct Mark(usize);

#[derive(Default)]
pub struct Scope {
    bindings: HashMap<Slot, Binding>,
    journal: Bindings,
    /// How many processes deep this is.
    depth: usize,
    /// Variables from above this depth, and the host's, are not handed down.
    environment_from: usize,
}

impl Scope {
    /// A slot's binding, whichever process has set it.
    pub fn get(&self, slot: &Slot) -> Option<&Binding> {
        self.bindings.get(slot)
    }

    pub fn set(&mut self, slot: Slot, binding: Option<Binding>) {
        let old = self.replace(&slot, binding);
        self.journal.push((slot, old));
    }

    pub(in crate::eval::process) fn put(&mut self, slot: Slot, values: Vec<Value>, export: Export) {
        self.set(slot, Some(Binding { values, export, depth: self.depth }));
    }

    pub fn restore(&mut self, saved: Bindings) {
        for (slot, binding) in saved.into_iter().rev() {
            self.set(slot, binding);
        }
    }

    /// Whether this process has set it, and not one above.
    pub(in crate::eval::process) fn is_own(&self, binding: &Binding) -> bool {
        binding.depth == self.depth
    }

    /// Whether it was set before the environment was emptied.
    pub(in crate::eval::process) fn is_cut_off(&self, binding: &Binding) -> bool {
        binding.depth < self.environment_from
    }

    pub(in crate::eval::process) fn has_host_environment(&self) -> bool {
        self.environment_from == 0
    }

    /// Enters a child process, and gives what [`Self::leave`] needs.
    pub(in crate::eval::process) fn enter(&mut self) -> usize {
        self.depth += 1;
        self.environment_from
    }

    pub(in crate::eval::process) fn leave(&mut self, environment_from: usize) {
        self.depth -= 1;
        self.environment_from = environment_from;
    }

    /// This child process is handed no variable.
    pub fn empty_environment(&mut self) {
        self.environment_from = self.depth;
    }

    pub fn mark(&self) -> Mark {
        Mark(self.journal.len())
    }

    pub fn steps_since(&self, mark: Mark) -> usize {
        self.journal.len().saturating_sub(mark.0)
    }

    /// What the slots that differ from the mark held then.
    pub fn before(&self, mark: Mark) -> Bindings {
        let mut first = BTreeMap::new();
        for (slot, old) in self.journal.get(mark.0..).unwrap_or_default() {
            first.entry(slot).or_insert(old);
        }
        let changed = first.into_iter().filter(|(slot, old)| old.as_ref() != self.get(slot));
        changed.map(|(slot, old)| (slot.clone(), old.clone())).collect()
    }

    /// What those slots hold now.
    pub fn since(&self, mark: Mark) -> Bindings {
        let mut changed = self.before(mark);
        for (slot, binding) in &mut changed {
            *binding = self.get(slot).cloned();
        }
        changed
    }

    pub fn undo(&mut self, mark: Mark) {
        while self.journal.len() > mark.0
            && let Some((slot, old)) = self.journal.pop()
        {
            self.replace(&slot, old);
        }
    }

    fn replace(&mut self, slot: &Slot, binding: Option<Binding>) -> Option<Binding> {
        match binding {
            Some(binding) => self.bindings.insert(slot.clone(), binding),
            None => self.bindings.remove(slot),
        }
    }
}
