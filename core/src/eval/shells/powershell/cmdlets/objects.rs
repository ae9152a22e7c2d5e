//! Cmdlets that work on the objects in a pipeline.

use crate::base::text::{self, Hole};
use crate::eval::shells::powershell::binding::Bound;
use crate::eval::shells::powershell::expressions::narrows;
use crate::eval::shells::powershell::state::PowerShell;
use crate::eval::shells::powershell::value::Value;
use crate::facts::effects::{Action, Hazard, Sink};

/// What `Get-Process` gives when it is asked for every process.
const ALL_PROCESSES: &str = "every process";

/// Some of the things that a value stands for, rather than all.
pub fn some_of(value: &Value) -> Value {
    value.map(&mut |one| match one {
        Value::Item(path) => match path.strip_suffix(Hole::Star.char()).filter(|directory| directory.ends_with('/')) {
            Some(directory) => Value::Item(format!("{directory}{}", Hole::Name.char())),
            None => one.clone(),
        },
        Value::Object(class) if class == ALL_PROCESSES => Hole::Unknown.into(),
        other => other.clone(),
    })
}

impl PowerShell<'_, '_> {
    pub(super) fn object_cmdlet(&mut self, cmdlet: &mut Bound<'_>) -> Option<Value> {
        Some(match cmdlet.invocation.name {
            "ForEach-Object" => self.for_each_object(cmdlet),
            "Where-Object" => {
                let (objects, condition) = (cmdlet.objects(), cmdlet.rest().into_iter().next().unwrap_or_default());
                let is_narrow =
                    cmdlet.words.iter().any(|word| word.starts_with('-') && narrows(&word.to_ascii_lowercase()));
                if is_narrow { some_of(&objects) } else { self.filter(objects, &condition) }
            }
            "Select-Object" => self.select(cmdlet),
            "Write-Output" => Value::of([cmdlet.objects()].into_iter().chain(cmdlet.rest()).collect()),
            "Write-Host" => {
                let shown = Value::of([cmdlet.objects()].into_iter().chain(cmdlet.rest()).collect()).shown();
                self.process.reveal(&shown, &Sink::Shown);
                Value::Null
            }
            "Out-Null" => Value::Null,
            "Get-Random" if cmdlet.input.is_none() && !cmdlet.has("-InputObject") => Hole::Name.into(),
            "Get-Process" if cmdlet.clone().take("-Name|-Id").is_none_or(|name| name.text() == "*") => {
                Value::Object(ALL_PROCESSES.into())
            }
            "Stop-Process" => {
                let given = cmdlet.take("-Name|-Id").unwrap_or_else(|| cmdlet.objects());
                let is_all = |one: &&Value| matches!(one, Value::Object(all) | Value::Text(all) if all == ALL_PROCESSES || all == "*");
                let hazard = if given.each().iter().any(is_all) { Hazard::KillAll } else { Hazard::Discard };
                self.process.record(Action::Hazard(hazard, Vec::new()));
                Value::Null
            }
            _ => return None,
        })
    }

    fn for_each_object(&mut self, cmdlet: &mut Bound<'_>) -> Value {
        let objects = cmdlet.objects();
        if let Some(Value::Text(member)) = cmdlet.named("-MemberName").or_else(|| cmdlet.rest().into_iter().next()) {
            let member = member.to_lowercase();
            cmdlet.take("-MemberName");
            let arguments = cmdlet.named("-ArgumentList").map_or_else(|| cmdlet.rest(), Value::elements);
            let is_method = !arguments.is_empty()
                || !text::is_known(&member)
                || matches!(member.as_str(), "delete" | "kill" | "tostring" | "trim");
            return if is_method {
                self.method(&objects, &member, &arguments)
            } else {
                self.property(&objects, &member)
            };
        }
        let named =
            ["-Begin", "-Process", "-Parallel", "-RemainingScripts"].into_iter().filter_map(|name| cmdlet.named(name));
        let blocks = Value::of(named.chain(cmdlet.rest()).chain(cmdlet.named("-End")).collect());
        // The first and last blocks run only once, but to run them for each object loses nothing.
        blocks.map(&mut |block| self.for_each("_", objects.clone(), &mut |shell| shell.run_as_block(block)))
    }

    /// Runs what was given where a script block belongs.
    pub(in super::super) fn run_as_block(&mut self, block: &Value) -> Value {
        match block {
            Value::Code(code) => self.run_block(code),
            Value::Object(class) => self.static_method(class, "invoke", &[]),
            other => self.invoke_expression(&other.text()),
        }
    }

    pub(in super::super) fn filter(&mut self, objects: Value, condition: &Value) -> Value {
        let Value::Code(code) = condition else { return objects };
        self.has_narrowed = false;
        let commands = self.process.recorder.commands().len();
        let objects = self.for_each("_", objects, &mut |shell| {
            let object = shell.variable_value("_");
            if shell.run_block(code).truth() == Some(false) && object.truth().is_some() { Value::Null } else { object }
        });
        if self.has_narrowed || self.process.recorder.commands().len() > commands { some_of(&objects) } else { objects }
    }

    fn select(&mut self, cmdlet: &mut Bound<'_>) -> Value {
        let mut objects = cmdlet.objects();
        if cmdlet.has("-First|-Last|-Index|-Skip|-SkipLast") {
            objects = some_of(&objects).map(&mut Value::doubted);
        }
        if let Some(name) = cmdlet.named("-ExpandProperty") {
            return self.property(&objects, &name.text().to_lowercase());
        }
        let Some(properties) = cmdlet.take("-Property") else { return objects };
        let computed = self.run_properties(&properties, &objects);
        let selected = objects.map(&mut |object| match object {
            // It keeps the path that `Remove-Item` and its like look for.
            Value::Item(_) => object.clone(),
            _ => {
                let names = properties
                    .each()
                    .into_iter()
                    .filter(|name| matches!(name, Value::Text(_)))
                    .map(|name| name.text().to_lowercase());
                Value::Table(names.map(|name| (name.clone(), self.property(object, &name))).collect())
            }
        });
        Value::of(vec![selected, computed])
    }

    /// Runs the script blocks of calculated properties, `{ … }` and `@{ Expression = { … } }`, on each object.
    /// Gives only the secrets that they yield.
    pub(in super::super) fn run_properties(&mut self, properties: &Value, objects: &Value) -> Value {
        let computed = properties.map(&mut |property| match property {
            Value::Code(code) => self.for_each("_", objects.clone(), &mut |shell| shell.run_block(code)),
            Value::Table(entries) => {
                Value::of(entries.iter().map(|(_, value)| self.run_properties(value, objects)).collect())
            }
            _ => Value::Null,
        });
        if self.process.holes.secrets_in(&computed.shown()).is_empty() { Value::Null } else { computed.derived() }
    }
}
