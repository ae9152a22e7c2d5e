//! Variables: the script's own, the automatic ones, and the environment's.

use std::rc::Rc;

use super::state::{PowerShell, alias_slot, function_slot, variable_slot};
use super::value::Value;
use crate::base::text::{Hole, is_among};
use crate::eval::process::{self, Export, Slot, split_last};
use crate::facts::effects::Writing;

/// A value that nests deeper than this is kept only as something unknown.
const MAX_VALUE_DEPTH: usize = 12;

/// Automatic variables whose values we cannot know, and which name no file.
const OPAQUE: &str = "? ^ $ pid lastexitcode error host psversiontable pscmdlet psboundparameters myinvocation psculture \
    executioncontext iswindows islinux ismacos iscoreclr psedition psstyle";

/// The scope or drive of a variable, and its name.
fn split_scope(name: &str) -> (String, &str) {
    let (scope, name) = name.split_once(':').unwrap_or(("", name));
    (scope.to_ascii_lowercase(), name)
}

impl PowerShell<'_, '_> {
    pub(super) fn variable_value(&mut self, typed: &str) -> Value {
        let (scope, name) = split_scope(typed);
        match scope.as_str() {
            "env" => return self.environment_value(name),
            // `${C:\notes.txt}` is the file's content.
            drive if drive.len() == 1 => {
                return Value::lines(&self.process.read_content(&self.process.windows_path(typed)));
            }
            _ => {}
        }
        let slot = variable_slot(if name.eq_ignore_ascii_case("psitem") { "_" } else { name });
        let is_set =
            if scope == "using" { self.process.scope.get(&slot) } else { self.process.visible(&slot) }.is_some();
        match if is_set { self.load(&slot) } else { self.automatic(&name.to_ascii_lowercase()) } {
            Value::Null if self.is_unreachable && !name.eq_ignore_ascii_case("null") => Hole::Name.into(),
            value => value,
        }
    }

    pub(super) fn environment_value(&mut self, name: &str) -> Value {
        let values = self.process.windows_variable(name).unwrap_or_else(|| vec![self.process.unset(name)]);
        Value::one_of(self.process.budget.afford_all(&values))
    }

    fn automatic(&self, name: &str) -> Value {
        let script = || {
            self.process
                .frame
                .file()
                .map(String::from)
                .or_else(|| Some(self.process.absolute(self.process.lookup("0")?.first()?.first()?)))
        };
        match name {
            "null" | "args" | "input" | "_" => Value::Null,
            "true" | "false" => Value::Bool(name == "true"),
            // It is fixed at the start, whatever becomes of `$env:HOME`.
            "home" if self.process.place.is_local() => Value::Text(self.process.real_home()),
            "home" => Value::Text(self.process.variable("HOME")),
            "pwd" => Value::either(self.process.dirs.iter().cloned().map(Value::Item).collect()),
            "profile" => {
                Value::Text(self.process.variable("HOME") + "/Documents/PowerShell/Microsoft.PowerShell_profile.ps1")
            }
            "pshome" => Value::Text("C:/Program Files/PowerShell/7".into()),
            "pscommandpath" => script().map(Value::Text).unwrap_or_default(),
            "psscriptroot" => script().map(|script| Value::Text(split_last(&script).0.into())).unwrap_or_default(),
            _ if is_among(name, OPAQUE) => Value::Text(self.process.holes.labelled(Hole::Name, &format!("${name}"))),
            _ if self.process.visible(Slot::UnseenSettings).is_some() => {
                Value::Text(self.process.holes.labelled(Hole::Unknown, &format!("${name}")))
            }
            _ => Value::Null,
        }
    }

    /// What a slot of the scope holds.
    pub(super) fn load(&mut self, slot: &Slot) -> Value {
        let mut values = Vec::new();
        for held in self.process.scope.get(slot).map(|binding| binding.values.clone()).unwrap_or_default() {
            let (value, size) = match held.held::<Value>().as_deref() {
                None if held.is_empty() => (Value::Null, 0),
                Some(value @ (Value::Code(_) | Value::Bool(_) | Value::Number(_) | Value::Null)) => (value.clone(), 0),
                Some(value @ (Value::Text(text) | Value::Item(text))) if text.len() < 256 => (value.clone(), 1),
                Some(value) if !self.process.budget.is_spent() => (value.clone(), value.measure().0),
                _ => (Hole::Unknown.into(), 0),
            };
            self.process.budget.spend(size);
            values.push(value);
        }
        Value::either(values)
    }

    pub(super) fn store(&mut self, slot: &Slot, value: Value) {
        let value = if value.measure().1 > MAX_VALUE_DEPTH { value.derived() } else { value };
        self.process.bind(slot, vec![process::Value::holding(Rc::new(value))], Export::No);
    }

    pub(super) fn set_variable(&mut self, typed: &str, value: Value) {
        let (scope, name) = split_scope(typed);
        match scope.as_str() {
            "env" => return self.process.set_windows_variable(name, value.texts()),
            "function" => return self.store(&function_slot(name), value),
            "alias" => return self.store(&alias_slot(name), value),
            "script" | "global" => _ = self.shared.insert(variable_slot(name)),
            drive if drive.len() == 1 => {
                return self.process.write_content(&self.process.windows_path(typed), Writing::Replace, &value.shown());
            }
            _ => {}
        }
        // PowerShell refuses the assignment and carries on, so `$home` still names the home directory.
        if !is_among(&name.to_ascii_lowercase(), "null true false home host pid pshome") {
            self.store(&variable_slot(name), value);
        }
    }
}
