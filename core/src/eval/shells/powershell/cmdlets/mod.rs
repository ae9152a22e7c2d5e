//! Runs a cmdlet: by the roles in its entry, or by hand where it works on objects or on the session.

mod items;
mod objects;
mod session;

use super::binding::Bound;
use super::state::PowerShell;
use super::value::Value;
use crate::base::text::is_among;
use crate::catalog::table::{Argument, Output, Role};
use crate::eval::process::Scopes;
use crate::eval::programs::{ProgramCall, run_entry};
use crate::eval::shells::windows::directories::Alternatives;
use crate::eval::shells::windows::programs::names_path;
use crate::facts::effects::Action;
pub use objects::some_of;

/// Cmdlets that `$WhatIfPreference` holds back. Those that only read take no notice of it.
const HEED_WHAT_IF: &str = "Remove-Item Move-Item Copy-Item Rename-Item Clear-Content Set-Content Stop-Process";

impl PowerShell<'_, '_> {
    pub(super) fn run_cmdlet(&mut self, mut cmdlet: Bound<'_>) -> Value {
        let heeds_preference = is_among(cmdlet.invocation.name, HEED_WHAT_IF);
        let preferred = heeds_preference.then(|| self.variable_value("WhatIfPreference"));
        let only_says = cmdlet.common("whatif").or(preferred.as_ref()).is_some_and(|it| it.truth() == Some(true));
        if only_says && !matches!(cmdlet.invocation.name, "ForEach-Object" | "Invoke-Expression" | "Invoke-Command") {
            return Value::Null;
        }
        let handled = self.object_cmdlet(&mut cmdlet).or_else(|| self.session_cmdlet(&mut cmdlet));
        let result = handled.unwrap_or_else(|| {
            let mut results = Vec::new();
            self.in_each_directory(|shell| {
                let mut cmdlet = cmdlet.clone();
                results.push(shell.item_cmdlet(&mut cmdlet).unwrap_or_else(|| shell.apply_entry(cmdlet)));
            });
            Value::either(results)
        });
        if cmdlet.invocation.unlisted.is_some() {
            self.process.record(Action::Change);
        }
        for (parameter, name) in cmdlet.common.iter().filter(|(parameter, _)| parameter.ends_with("variable")) {
            let is_output = matches!(*parameter, "outvariable" | "pipelinevariable");
            self.set_variable(
                name.text().trim_start_matches('+'),
                if is_output { result.clone() } else { result.derived() },
            );
        }
        result
    }

    /// Does what the entry's roles and effects say.
    fn apply_entry(&mut self, mut cmdlet: Bound<'_>) -> Value {
        self.pipe_paths(&mut cmdlet);
        let mut input = Value::of([cmdlet.objects()].into_iter().chain(cmdlet.named("-Body|-Form")).collect());
        let (mut arguments, mut printed) = (Vec::new(), Vec::new());
        for argument in &cmdlet.invocation.arguments {
            let value = cmdlet.value(&argument.value);
            let is_pattern =
                argument.is_operand || cmdlet.invocation.values("-Pattern").any(|it| it.word == argument.word);
            if argument.role == Role::Text && cmdlet.invocation.name == "Select-String" && is_pattern {
                arguments.extend(value.words().into_iter().map(|value| Argument { value, ..argument.clone() }));
                continue;
            }
            if argument.role == Role::Text {
                printed.push(self.run_properties(&value, &input));
                continue;
            }
            let is_literal = cmdlet.invocation.values("-LiteralPath").any(|literal| literal.word == argument.word);
            for word in value.words() {
                if !names_path(argument.role) {
                    arguments.push(Argument { value: word, ..argument.clone() });
                } else if let Some(held) = self.on_other_drive(&word, argument.role) {
                    input = held;
                } else {
                    arguments.push(Argument { value: self.item_path(&word, is_literal), ..argument.clone() });
                }
            }
        }
        if arguments.is_empty() && cmdlet.invocation.output == Output::Same {
            return Value::of([input].into_iter().chain(printed).collect());
        }
        if cmdlet.invocation.output == Output::Unknown
            && cmdlet.invocation.arguments.iter().all(|it| it.role == Role::Text)
        {
            // It may print any of its arguments.
            printed.extend(cmdlet.rest());
        }
        if let Some(Value::Table(fields)) = cmdlet.named("-Form") {
            let files = fields
                .into_iter()
                .filter_map(|(_, field)| if let Value::Item(file) = field { Some(file) } else { None });
            arguments.extend(files.map(|value| Argument { role: Role::Upload, value, word: 0, is_operand: false }));
        }
        let input = Value::of([input].into_iter().chain(printed).collect()).shown();
        cmdlet.invocation.arguments = arguments;
        cmdlet.invocation.prefix = vec![cmdlet.invocation.name.into()];
        let call = &mut ProgramCall {
            argv: &cmdlet.words,
            spans: &cmdlet.spans,
            whole: self.process.recorder.cause(),
            invocation: cmdlet.invocation,
        };
        Value::lines(
            &self.capture(|shell| shell.with_input(Some(&input), |shell| run_entry(&mut shell.runner(), call))).0,
        )
    }

    /// A cmdlet that is given no path takes those that are piped to it, unless it works on piped text.
    fn pipe_paths(&self, cmdlet: &mut Bound<'_>) {
        let table = &self.process.machine.additions.programs;
        let role = |parameter: &str| {
            let probe = table.invocation(&[cmdlet.invocation.name.into(), parameter.into(), "#".into()])?;
            probe.arguments.first().filter(|_| probe.has(parameter)).map(|argument| argument.role)
        };
        let has_path =
            cmdlet.invocation.arguments.iter().any(|argument| names_path(argument.role) && argument.word > 0);
        let Some(input) = cmdlet.input.as_ref().filter(|_| !has_path) else { return };
        let are_items = input.each().iter().all(|one| matches!(one, Value::Item(_)));
        if let Some(role) = role("-LiteralPath").filter(|_| are_items || role("-InputObject").is_none()) {
            cmdlet.give_input(role);
        }
    }
}
