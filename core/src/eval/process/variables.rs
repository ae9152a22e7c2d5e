//! Reads and sets variables, and merges what different branches left in them.

use std::collections::BTreeMap;

use super::Process;
use super::state::holes::Origin;
use super::state::scope::{Binding, Bindings, Export, ShellOption, Slot};
use super::state::value::{MAX_ALTERNATIVES, Value, scalar};
use crate::base::address;
use crate::base::text::{self, Hole, scan};
use crate::catalog::variables::INJECTING;
use crate::facts::effects::{REMOTE_HOME, Secret};

/// How many values a variable keeps apart once the budget is spent.
const FEW_ALTERNATIVES: usize = 4;

fn injects(name: &str, values: &[Value]) -> bool {
    // `GIT_EDITOR=true` and `PAGER=cat` switch a program off, and `ENV=test` is no start-up file.
    let is_inert = |value: &Value| match value.first().map(String::as_str) {
        None | Some("" | "cat" | "true" | ":") => name != "PATH",
        Some(value) => name == "ENV" && text::is_known(value) && !value.contains(['/', '.']),
    };
    scan::is_one_of(name, INJECTING) && !values.iter().all(is_inert)
}

impl Process<'_> {
    /// What a slot may hold, or `None` where it is set neither in the script nor in the environment.
    pub fn lookup(&self, slot: impl Into<Slot>) -> Option<Vec<Value>> {
        self.values(&slot.into())
    }

    fn values(&self, slot: &Slot) -> Option<Vec<Value>> {
        if let Slot::Variable(name) = slot {
            match name.as_str() {
                "PWD" => return Some(self.dirs.iter().map(scalar).collect()),
                "RANDOM" | "SRANDOM" | "SECONDS" | "LINENO" | "BASHPID" | "PPID" | "UID" | "EUID" | "EPOCHSECONDS"
                | "PIPESTATUS" | "OSTYPE" | "HOSTNAME" | "BASH_VERSION" | "$" | "!" | "?" | "-" => {
                    return Some(vec![scalar(self.holes.labelled(Hole::Name, &format!("${name}")))]);
                }
                _ => {}
            }
        }
        match self.binding(slot) {
            Some(binding) if binding.export == Export::Perhaps && !self.scope.is_own(binding) => {
                Some([binding.values.as_slice(), &[Value::Empty]].concat())
            }
            Some(binding) => Some(binding.values.clone()),
            None => self.inherited(slot.name()?).map(|value| vec![value]),
        }
    }

    /// A variable's one value as a program would see it, or else a hole.
    pub fn variable(&self, name: &str) -> String {
        match self.lookup(name).as_deref() {
            Some([value]) => value.first().cloned().unwrap_or_default(),
            Some(_) => self.holes.labelled(Hole::Unknown, &format!("${name}")),
            None => self.unset(name),
        }
    }

    /// Stands for a variable that is set nowhere that we can see.
    pub fn unset(&self, name: &str) -> String {
        let is_checked = self.is_on(ShellOption::RefuseUnset) || self.visible(Slot::UnseenSettings).is_some();
        let label = format!("${name}");
        match name {
            "USER" | "LOGNAME" | "USERNAME" => self.holes.labelled(Hole::Name, &label),
            _ if is_checked => self.holes.labelled(Hole::Unknown, &label),
            _ => self.holes.from(Origin::Unset(name.into()), Hole::Unset, &label),
        }
    }

    /// What the command has set a slot to, if that has reached this process.
    pub fn visible(&self, slot: impl Into<Slot>) -> Option<&Binding> {
        self.binding(&slot.into())
    }

    fn binding(&self, slot: &Slot) -> Option<&Binding> {
        let binding = self.scope.get(slot).filter(|binding| !self.scope.is_cut_off(binding))?;
        let came_exported = || slot.name().is_some_and(|name| self.machine.host.var(name).is_some());
        (self.scope.is_own(binding) || binding.export != Export::No || came_exported()).then_some(binding)
    }

    fn inherited(&self, name: &str) -> Option<Value> {
        if name == "IFS" {
            return Some(scalar(" \t\n"));
        }
        if !self.place.is_local() {
            return (name == "HOME").then(|| scalar(REMOTE_HOME));
        }
        let value = match name {
            "HOME" => self.machine.location.home.clone(),
            "TMPDIR" => Some(self.machine.temp_directory()),
            _ if !self.scope.has_host_environment() => return None,
            // The guard may run with less of the environment than the command, so a secret counts as set.
            _ if self.machine.is_secret_variable(name) => Some(self.holes.secret(Secret::Variable(name.into()))),
            _ => self.machine.host.var(name).map(|value| {
                let kept = self.environment_value(name, &value);
                self.note_hidden(&kept, &text::sanitize(&value));
                kept
            }),
        };
        value.map(scalar)
    }

    pub fn environment_value(&self, name: &str, value: &str) -> String {
        if self.machine.is_secret_variable(name) || address::holds_password(value) {
            self.holes.secret(Secret::Variable(name.into()))
        } else {
            text::sanitize(value).into_owned()
        }
    }

    /// The shell finds the home directory even where no variable names it.
    pub fn real_home(&self) -> String {
        self.machine
            .location
            .home
            .clone()
            .unwrap_or_else(|| format!("/home/{}", self.holes.labelled(Hole::Name, "$USER")))
    }

    /// Whether a shell option is surely on.
    pub fn is_on(&self, option: ShellOption) -> bool {
        self.binding(&Slot::Option(option)).is_some_and(|binding| binding.values.iter().all(|value| !value.is_empty()))
    }

    pub fn switch_option(&mut self, option: ShellOption, is_on: bool) {
        self.assign(Slot::Option(option), vec![if is_on { scalar("") } else { Value::Empty }]);
    }

    /// Sets a slot, which stays as exported as it was.
    pub fn assign(&mut self, slot: impl Into<Slot>, values: Vec<Value>) {
        let slot = slot.into();
        let export = self.export_of(&slot);
        self.store(slot, values, export);
    }

    fn export_of(&self, slot: &Slot) -> Export {
        if slot.name().is_some() && self.is_on(ShellOption::ExportAll) {
            return Export::Yes;
        }
        self.binding(slot).map(|old| old.export).unwrap_or_default()
    }

    pub fn bind(&mut self, slot: impl Into<Slot>, values: Vec<Value>, export: Export) {
        self.store(slot.into(), values, export);
    }

    fn store(&mut self, slot: Slot, values: Vec<Value>, export: Export) {
        if let Some(name) = slot.name() {
            self.weigh_variable(name, &values, export);
        }
        if let Slot::Variable(name) = &slot
            && (export != Export::No || name == "PATH")
            && injects(name, &values)
        {
            self.scope.put(Slot::Injected, vec![scalar(name)], Export::Yes);
        }
        self.scope.put(slot, self.at_most_a_few(values), export);
    }

    /// Something that we could not follow may have set any variable.
    pub fn note_unseen_settings(&mut self) {
        self.scope.put(Slot::UnseenSettings, vec![scalar("")], Export::Yes);
    }

    /// Sets `$0` and the positional parameters.
    pub fn set_arguments(&mut self, arguments: &[String]) {
        if let Some((name, arguments)) = arguments.split_first() {
            self.assign("0", vec![scalar(name)]);
            self.bind("BASH_SOURCE", vec![scalar(name)], Export::No);
            self.assign(Slot::Arguments, vec![Value::new(arguments.to_vec())]);
        }
    }

    /// Notes an assignment for `explain`.
    pub fn note_assignment(&mut self, name: &str, values: &[Value]) {
        if self.frame.is_typed() {
            self.recorder.note_assignments(values.iter().map(|value| (name.into(), value.join(" "))));
        }
    }

    /// Lets each slot also hold what it held before, because the step that changed it may not have run.
    pub fn admit(&mut self, earlier: Bindings) {
        for (slot, old) in earlier {
            let now = self.scope.get(&slot).cloned();
            self.merge(slot, vec![now, old]);
        }
    }

    /// Takes on the changes of any one of several paths.
    pub fn join(&mut self, paths: Vec<Bindings>) {
        let count = paths.len();
        let mut by_slot: BTreeMap<Slot, Vec<Option<Binding>>> = BTreeMap::new();
        for (slot, binding) in paths.into_iter().flatten() {
            by_slot.entry(slot).or_default().push(binding);
        }
        for (slot, mut bindings) in by_slot {
            if bindings.len() < count {
                bindings.push(self.scope.get(&slot).cloned());
            }
            self.merge(slot, bindings);
        }
    }

    /// Drops repeats. Values past the limit become one hole that stands for them.
    fn at_most_a_few(&self, values: Vec<Value>) -> Vec<Value> {
        if values.len() == 1 {
            return values;
        }
        let most = if self.budget.is_spent() { FEW_ALTERNATIVES } else { MAX_ALTERNATIVES };
        let (mut kept, mut rest) = (Vec::new(), None::<Vec<String>>);
        for value in values {
            if kept.contains(&value) {
                continue;
            }
            if kept.len() + 1 < most || (!matches!(value, Value::Elements(_)) && kept.len() + 1 < MAX_ALTERNATIVES) {
                kept.push(value);
            } else if value != Value::Empty {
                rest.get_or_insert_default().extend_from_slice(&value);
            }
        }
        kept.extend(rest.map(|rest| scalar(self.holes.one_of(rest))));
        kept
    }

    fn merge(&mut self, slot: Slot, bindings: Vec<Option<Binding>>) {
        let exports = bindings.iter().flatten().map(|binding| binding.export);
        let export = exports.reduce(|one, other| if one == other { one } else { Export::Perhaps }).unwrap_or_default();
        let inherited = || vec![slot.name().and_then(|name| self.inherited(name)).unwrap_or_default()];
        let values = bindings.into_iter().flat_map(|binding| binding.map_or_else(inherited, |it| it.values)).collect();
        self.scope.put(slot, self.at_most_a_few(values), export);
    }
}
