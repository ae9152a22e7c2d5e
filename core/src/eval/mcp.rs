//! An MCP tool's call, which has the same effects as a program whose words have the roles of its arguments.

use super::process::{Budget, Process, Scopes};
use super::programs::{ProgramCall, Runner, apply, note_destinations};
use super::shells::Everything;
use super::tools::typed;
use crate::base::text;
use crate::catalog::mcp::{ArgumentRole, McpCall, ToolEntry};
use crate::catalog::table::{Argument, DeclaredEffect, Invocation, Role};
use crate::facts::destinations::{Destination, DestinationKind};
use crate::facts::effects::{Action, Facts, Limit, MAX_COMMAND_BYTES};
use crate::parse::syntax::{Shell, Span};
use crate::world::machine::Machine;

pub fn evaluate_mcp(machine: &Machine<'_>, call: &McpCall) -> Facts {
    let name = text::sanitize(&call.name).into_owned();
    let entry = call.entry(&machine.additions.tools);
    let meant = entry.as_ref().map(|entry| entry.meant_text(call)).unwrap_or_default();
    if meant.len() > MAX_COMMAND_BYTES {
        return Facts { exceeded: Some(Limit::CommandSize), ..Facts::default() };
    }
    let mut process = Process::new(machine, "", Shell::Bash);
    process.budget = Budget::for_text(&meant);
    match entry {
        Some(entry) => perform(&mut Runner { process: &mut process, launcher: &Everything }, name, &entry, call),
        None => {
            process.begin_command(vec![name], Span::default());
            process.record(Action::Change);
        }
    }
    process.finish()
}

fn perform(runner: &mut Runner<'_, '_>, name: String, entry: &ToolEntry, call: &McpCall) {
    let mut invocation = Invocation::default();
    invocation.prefix = vec![name.clone()];
    invocation.effects = if entry.effects.is_empty() { vec![DeclaredEffect::Inspect] } else { entry.effects.clone() };
    let (mut argv, mut branches, mut scripts) = (vec![name], Vec::new(), Vec::new());
    for (argument, role) in &entry.arguments {
        for value in call.values(argument) {
            let value = match role {
                ArgumentRole::Word(role) if role.is_path() => typed(runner.process, value),
                _ => text::sanitize(value).into_owned(),
            };
            match *role {
                ArgumentRole::Branch => branches.push(value.clone()),
                ArgumentRole::Word(Role::Shell) => scripts.push(value.clone()),
                ArgumentRole::Word(role) => {
                    invocation.arguments.push(Argument {
                        role,
                        value: value.clone(),
                        word: argv.len(),
                        is_operand: false,
                    });
                }
            }
            argv.push(value);
        }
    }
    runner.process.begin_command(argv.clone(), Span::default());
    runner.process.recorder.name_program(&argv, invocation.prefix.clone());
    for branch in &branches {
        runner.process.point_at(Destination::new(DestinationKind::Branch, branch.trim_start_matches("refs/heads/")));
    }
    note_destinations(runner.process, &argv, Some(&invocation));
    runner.with_input(Some(""), |runner| {
        apply(runner, &mut ProgramCall { argv: &argv, spans: &[], whole: Span::default(), invocation });
    });
    let shell = if runner.process.machine.location.is_windows() { Shell::PowerShell } else { Shell::Bash };
    for script in &scripts {
        runner.run_in_new_shell(script, shell, &[]);
    }
    let command: Vec<String> = entry.runs.iter().flat_map(|word| filled(runner.process, word, call)).collect();
    if !command.is_empty() {
        runner.spawn(&command);
    }
}

/// A word of `runs`. One that is only an argument stands for each of its values, and so for none where it has none.
fn filled(process: &Process<'_>, word: &str, call: &McpCall) -> Vec<String> {
    let value =
        |text: &str| if text.starts_with("~/") { typed(process, text) } else { text::sanitize(text).into_owned() };
    if let Some(name) = word.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).filter(|it| !it.contains('}')) {
        return call.values(name).map(value).collect();
    }
    let mut pieces = word.split('{');
    let mut whole = pieces.next().unwrap_or_default().to_owned();
    for (name, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
        whole.extend(call.values(name).take(1).map(value));
        whole.push_str(rest);
    }
    vec![whole]
}
