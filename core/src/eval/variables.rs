//! Reads and sets variables, and merges what different branches left in them.

use std::collections::BTreeMap;

use super::scope::{Binding, Bindings, Value, scalar};
use super::{Evaluator, MAX_ALTERNATIVES};
use crate::base::address;
use crate::base::text::{self, Hole};
use crate::catalog::variables::INJECTING;
use crate::facts::effects::{Place, REMOTE_HOME, Secret};
use crate::world::machine::is_secret_variable;

/// The positional parameters.
pub const ARGUMENTS: &str = "@";
/// Holds the name of a code-injecting variable, once one is set.
pub const INJECTED: &str = "!injected";
/// Set once something that we could not follow may have set any variable.
pub const UNSEEN_SETTINGS: &str = "!unseen";
const MAX_EXPLAINED: usize = 200;

pub fn is_name(name: &str) -> bool {
    !name.starts_with(|first: char| first.is_ascii_digit())
        && !name.is_empty()
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn injects(name: &str, values: &[Value]) -> bool {
    // `GIT_EDITOR=true` and `PAGER=cat` switch a program off, and `ENV=test` is no start-up file.
    let is_inert = |value: &Value| match value.first().map(String::as_str) {
        None | Some("" | "cat" | "true" | ":") => name != "PATH",
        Some(value) => name == "ENV" && text::is_known(value) && !value.contains(['/', '.']),
    };
    INJECTING.contains(&name) && !values.iter().all(is_inert)
}

impl Evaluator<'_> {
    /// What a variable may hold, or `None` where it is set neither in the script nor in the environment.
    pub(super) fn lookup(&self, name: &str) -> Option<Vec<Value>> {
        match name {
            "PWD" => return Some(self.dirs.iter().map(scalar).collect()),
            "RANDOM" | "SRANDOM" | "SECONDS" | "LINENO" | "BASHPID" | "PPID" | "UID" | "EUID" | "EPOCHSECONDS"
            | "PIPESTATUS" | "OSTYPE" | "HOSTNAME" | "BASH_VERSION" | "$" | "!" | "?" | "-" => {
                return Some(vec![scalar(self.hole(Hole::Name, &format!("${name}")))]);
            }
            _ => {}
        }
        match self.visible(name) {
            Some(binding) if binding.may_be_private && binding.shell != self.frame.shell => {
                Some([binding.values.as_slice(), &[Value::default()]].concat())
            }
            Some(binding) => Some(binding.values.clone()),
            None => self.inherited(name).map(|value| vec![value]),
        }
    }

    /// A variable's one value as a program would see it, or else a hole.
    pub(super) fn variable(&self, name: &str) -> String {
        match self.lookup(name).as_deref() {
            Some([value]) => value.first().cloned().unwrap_or_default(),
            Some(_) => self.hole(Hole::Unknown, &format!("${name}")),
            None => self.unset(name),
        }
    }

    /// Stands for a variable that is set nowhere that we can see.
    pub(super) fn unset(&self, name: &str) -> String {
        let is_checked = self.is_on("-u") || self.visible(UNSEEN_SETTINGS).is_some();
        let hole = match name {
            "USER" | "LOGNAME" | "USERNAME" => Hole::Name,
            _ if is_checked => Hole::Unknown,
            _ => Hole::Unset,
        };
        self.hole(hole, &format!("${name}"))
    }

    pub(super) fn visible(&self, name: &str) -> Option<&Binding> {
        let binding = self.scope.get(name).filter(|binding| binding.shell >= self.frame.environment_from)?;
        let is_handed_down = || binding.exported || is_name(name) && self.machine.host.var(name).is_some();
        (binding.shell == self.frame.shell || is_handed_down()).then_some(binding)
    }

    fn inherited(&self, name: &str) -> Option<Value> {
        if !is_name(name) {
            return None;
        }
        if name == "IFS" {
            return Some(scalar(" \t\n"));
        }
        if self.frame.place != Place::Local {
            return (name == "HOME").then(|| scalar(REMOTE_HOME));
        }
        let value = match name {
            "HOME" => self.machine.location.home.clone(),
            "TMPDIR" => Some(self.machine.temp_directory()),
            _ if self.frame.environment_from > 0 => return None,
            // The guard may run with less of the environment than the command, so a secret counts as set.
            _ if is_secret_variable(name) => Some(self.secret(Secret::Variable(name.into()))),
            _ => self.machine.host.var(name).map(|value| self.environment_value(name, &value)),
        };
        value.map(scalar)
    }

    pub(super) fn environment_value(&self, name: &str, value: &str) -> String {
        if is_secret_variable(name) || address::holds_password(value) {
            self.secret(Secret::Variable(name.into()))
        } else {
            text::sanitize(value).into_owned()
        }
    }

    /// Whether a shell option is surely on.
    pub(super) fn is_on(&self, option: &str) -> bool {
        self.visible(option).is_some_and(|binding| binding.values.iter().all(|value| !value.is_empty()))
    }

    pub(super) fn assign(&mut self, name: &str, values: Vec<Value>) {
        let (exported, may_be_private) = match self.visible(name) {
            _ if is_name(name) && self.is_on("-a") => (true, false),
            old => old.map(|old| (old.exported, old.may_be_private)).unwrap_or_default(),
        };
        self.store(name, values, exported, may_be_private);
    }

    pub(super) fn bind(&mut self, name: &str, values: Vec<Value>, exported: bool) {
        self.store(name, values, exported, false);
    }

    fn store(&mut self, name: &str, values: Vec<Value>, exported: bool, may_be_private: bool) {
        if (exported || name == "PATH") && injects(name, &values) {
            self.bind(INJECTED, vec![scalar(name)], true);
        }
        let values = self.at_most_a_few(values);
        self.scope.set(name, Some(Binding { values, exported, may_be_private, shell: self.frame.shell }));
    }

    /// Notes an assignment for `explain`.
    pub(super) fn note_assignment(&mut self, name: &str, values: &[Value]) {
        if self.frame.file.is_none() {
            let room = MAX_EXPLAINED.saturating_sub(self.facts.assignments.len());
            self.facts.assignments.extend(values.iter().take(room).map(|value| (name.into(), value.join(" "))));
        }
    }

    /// Sets variables for the length of one command.
    pub(super) fn with_environment<T>(
        &mut self,
        environment: &[(String, String)],
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if environment.is_empty() {
            return run(self);
        }
        let mark = self.scope.mark();
        for (name, value) in environment {
            self.bind(name, vec![scalar(value)], true);
        }
        let saved = self.scope.before(mark);
        let result = run(self);
        self.restore(saved);
        result
    }

    pub(super) fn restore(&mut self, saved: Bindings) {
        for (name, binding) in saved.into_iter().rev() {
            self.scope.set(&name, binding);
        }
    }

    /// Lets each variable also hold what it held before, because the step that changed it may not have run.
    pub(super) fn admit(&mut self, earlier: Bindings) {
        for (name, old) in earlier {
            let now = self.scope.get(&name).cloned();
            self.merge(&name, [now, old]);
        }
    }

    /// Takes on the changes of any one of several paths.
    pub(super) fn join(&mut self, paths: Vec<Bindings>) {
        let count = paths.len();
        let mut by_name: BTreeMap<String, Vec<Option<Binding>>> = BTreeMap::new();
        for (name, binding) in paths.into_iter().flatten() {
            by_name.entry(name).or_default().push(binding);
        }
        for (name, mut bindings) in by_name {
            if bindings.len() < count {
                bindings.push(self.scope.get(&name).cloned());
            }
            self.merge(&name, bindings);
        }
    }

    fn merge(&mut self, name: &str, bindings: impl IntoIterator<Item = Option<Binding>>) {
        let (mut values, mut exported, mut may_be_private) = (Vec::new(), false, false);
        for binding in bindings {
            exported |= binding.as_ref().is_some_and(|binding| binding.exported);
            may_be_private |= binding.as_ref().is_some_and(|binding| !binding.exported || binding.may_be_private);
            values.extend(
                binding.map_or_else(|| vec![self.inherited(name).unwrap_or_default()], |binding| binding.values),
            );
        }
        let (values, may_be_private) = (self.at_most_a_few(values), may_be_private && exported);
        self.scope.set(name, Some(Binding { values, exported, may_be_private, shell: self.frame.shell }));
    }

    /// Drops repeats. Values past the limit become one unknown value that keeps what they carried.
    fn at_most_a_few(&self, values: Vec<Value>) -> Vec<Value> {
        if values.len() == 1 {
            return values;
        }
        let (mut kept, mut rest) = (Vec::new(), String::new());
        for value in values {
            if kept.contains(&value) {
                continue;
            } else if kept.len() + 1 < MAX_ALTERNATIVES {
                kept.push(value);
            } else {
                rest = value.iter().fold(rest, |rest, element| super::streams::unknown_from(&(rest + element)));
            }
        }
        kept.extend((!rest.is_empty()).then(|| scalar(rest)));
        kept
    }
}
