//! Variables: the script's own, the automatic ones, and the environment's.

use super::super::scope::scalar;
use super::super::variables::UNSEEN_SETTINGS;
use super::super::windows::split_last;
use super::PowerShell;
use super::blocks::function_slot;
use super::commands::alias_slot;
use super::value::Value;
use crate::base::text::{Hole, is_among};
use crate::facts::effects::{Place, Writing};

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

pub fn slot(name: &str) -> String {
    format!("${}", name.to_lowercase())
}

impl PowerShell<'_, '_> {
    pub(super) fn variable_value(&mut self, typed: &str) -> Value {
        let (scope, name) = split_scope(typed);
        match scope.as_str() {
            "env" => return self.environment_value(name),
            // `${C:\notes.txt}` is the file's content.
            drive if drive.len() == 1 => return Value::lines(&self.0.read_content(&self.windows_path(typed))),
            _ => {}
        }
        let slot = slot(if name.eq_ignore_ascii_case("psitem") { "_" } else { name });
        let is_set = if scope == "using" { self.scope.get(&slot) } else { self.visible(&slot) }.is_some();
        match if is_set { self.load(&slot) } else { self.automatic(&name.to_ascii_lowercase()) } {
            Value::Null if self.powershell.is_unreachable && slot != "$null" => Hole::Name.into(),
            value => value,
        }
    }

    pub(super) fn environment_value(&mut self, name: &str) -> Value {
        let values = self.windows_variable(name).unwrap_or_else(|| vec![self.unset(name)]);
        Value::one_of(self.afford_all(&values))
    }

    fn automatic(&self, name: &str) -> Value {
        let script = || {
            self.frame
                .file
                .as_deref()
                .map(String::from)
                .or_else(|| Some(self.absolute(self.lookup("0")?.first()?.first()?)))
        };
        match name {
            "null" | "args" | "input" | "_" => Value::Null,
            "true" | "false" => Value::Bool(name == "true"),
            // It is fixed at the start, whatever becomes of `$env:HOME`.
            "home" if self.frame.place == Place::Local => Value::Text(self.real_home()),
            "home" => Value::Text(self.variable("HOME")),
            "pwd" => Value::either(self.dirs.iter().cloned().map(Value::Item).collect()),
            "profile" => Value::Text(self.variable("HOME") + "/Documents/PowerShell/Microsoft.PowerShell_profile.ps1"),
            "pshome" => Value::Text("C:/Program Files/PowerShell/7".into()),
            "pscommandpath" => script().map(Value::Text).unwrap_or_default(),
            "psscriptroot" => script().map(|script| Value::Text(split_last(&script).0.into())).unwrap_or_default(),
            _ if is_among(name, OPAQUE) => Value::Text(self.hole(Hole::Name, &format!("${name}"))),
            _ if self.visible(UNSEEN_SETTINGS).is_some() => Value::Text(self.hole(Hole::Unknown, &format!("${name}"))),
            _ => Value::Null,
        }
    }

    /// What a slot of the scope holds.
    pub(super) fn load(&mut self, slot: &str) -> Value {
        let mut values = Vec::new();
        for held in self.scope.get(slot).map(|binding| binding.values.clone()).unwrap_or_default() {
            let stored =
                held.first().map(|index| index.parse().ok().and_then(|index: usize| self.powershell.values.get(index)));
            let (value, size) = match stored {
                None => (Value::Null, 0),
                Some(Some(value @ (Value::Code(_) | Value::Bool(_) | Value::Number(_) | Value::Null))) => {
                    (value.clone(), 0)
                }
                Some(Some(value @ (Value::Text(text) | Value::Item(text)))) if text.len() < 256 => (value.clone(), 1),
                Some(Some(value)) if !self.is_spent() => (value.clone(), value.measure().0),
                Some(_) => (Hole::Unknown.into(), 0),
            };
            self.spend(size);
            values.push(value);
        }
        Value::either(values)
    }

    pub(super) fn store(&mut self, slot: &str, value: Value) {
        let value = if value.measure().1 > MAX_VALUE_DEPTH { value.derived() } else { value };
        let index = self.powershell.values.len().to_string();
        self.powershell.values.push(value);
        self.bind(slot, vec![scalar(index)], false);
    }

    pub(super) fn set_variable(&mut self, typed: &str, value: Value) {
        let (scope, name) = split_scope(typed);
        match scope.as_str() {
            "env" => return self.set_windows_variable(name, value.texts()),
            "function" => return self.store(&function_slot(name), value),
            "alias" => return self.store(&alias_slot(name), value),
            "script" | "global" => _ = self.powershell.shared.insert(slot(name)),
            drive if drive.len() == 1 => {
                return self.0.write_content(&self.windows_path(typed), Writing::Replace, &value.shown());
            }
            _ => {}
        }
        // PowerShell refuses the assignment and carries on, so `$home` still names the home directory.
        if !is_among(&name.to_ascii_lowercase(), "null true false home host pid pshome") {
            self.store(&slot(name), value);
        }
    }
}
