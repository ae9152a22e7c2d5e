//! Pipelines, and finding what a command's name stands for.

use super::binding::{Argument, Bound};
use super::state::{PowerShell, alias_slot, function_slot};
use super::value::Value;
use crate::base::text::is_among;
use crate::catalog::table::Table;
use crate::eval::process::{Depth, MAX_ALTERNATIVES, Outlet, Scopes, split_last, unknown_from};
use crate::eval::programs::{Runner, start_cmd};
use crate::eval::shells::windows::builtins::run_cmd_builtin;
use crate::eval::shells::windows::directories::Alternatives;
use crate::eval::shells::windows::programs::{found_here, run_windows_program, with_ending};
use crate::facts::effects::Writing;
use crate::parse::syntax::Span;
use crate::parse::syntax::cmd::split_arguments;
use crate::parse::syntax::powershell::{self, Stage, StageKind};

/// Aliases that PowerShell leaves to the programs of those names on Unix.
const UNIX_PROGRAMS: &str = "cat cp curl diff kill ls man mkdir mount mv ps rm rmdir sleep sort tee wget";

/// The verbs of `sc.exe`, which newer PowerShells no longer hide behind `Set-Content`.
const SERVICE_VERBS: &str = "query queryex qc start stop pause config create delete description failure sdset";

/// A command with its words worked out.
#[derive(Clone)]
pub struct Invoked {
    pub arguments: Vec<Argument>,
    pub input: Option<Value>,
    pub is_sourced: bool,
    /// Its output goes to a file.
    pub is_redirected: bool,
    pub span: Span,
}

impl Invoked {
    /// The words that a program may be given, each with where it was typed.
    fn command_lines(&self, name: &str) -> Vec<(Vec<String>, Vec<Span>)> {
        let mut lines = vec![(vec![name.to_owned()], vec![self.span])];
        let mut choosing = 0;
        for Argument { name, value, span } in &self.arguments {
            let values = match (name, value.clone()) {
                (Some(name), None) => vec![Value::Text(name.clone())],
                (Some(name), Some(value)) => vec![Value::Text(format!("{name}:{}", value.text()))],
                (None, value) => value.unwrap_or_default().elements(),
            };
            for mut choices in values.iter().map(Value::word_lists) {
                choosing += usize::from(choices.len() > 1);
                if choices.len() > 1 && (choosing > 4 || lines.len() * choices.len() > MAX_ALTERNATIVES) {
                    choices = vec![vec![unknown_from(&choices.concat().concat())]];
                }
                let earlier = lines.len();
                for _ in 1..choices.len() {
                    lines.extend_from_within(..earlier);
                }
                for ((words, spans), choice) in
                    lines.iter_mut().zip(choices.iter().flat_map(|choice| std::iter::repeat_n(choice, earlier)))
                {
                    words.extend_from_slice(choice);
                    spans.resize(words.len(), *span);
                }
            }
        }
        lines
    }
}

impl<'m> PowerShell<'_, 'm> {
    pub(super) fn pipeline(&mut self, stages: &[Stage]) -> Value {
        stages.iter().fold(None, |input, stage| Some(self.stage(stage, input))).unwrap_or_default()
    }

    fn stage(&mut self, stage: &Stage, input: Option<Value>) -> Value {
        let size = input.as_ref().map_or(0, |input| input.measure().0);
        self.process.budget.spend(size);
        let input = input.map(|input| if self.process.budget.is_spent() && size > 8 { input.derived() } else { input });
        let (head, span) = (self.evaluate(&stage.head), self.process.frame.place_span(stage.span));
        let arguments = stage.arguments.iter().flat_map(|(argument, span)| self.argument(argument, *span)).collect();
        let files: Vec<Vec<String>> =
            stage.redirects.iter().map(|redirect| self.evaluate(&redirect.target).words()).collect();
        let is_redirected = stage.redirects.iter().any(|redirect| redirect.takes_output);
        let call = Invoked { arguments, input, is_sourced: stage.kind == StageKind::Sourced, is_redirected, span };
        let is_expression = stage.kind == StageKind::Expression;
        if is_expression && stage.redirects.is_empty() {
            // `$null | ForEach-Object { … }` runs the block once.
            let is_one_value = |name: &str| !is_among(&name.to_ascii_lowercase(), "input args");
            return match (&stage.head, head) {
                (powershell::PsNode::Variable(name), Value::Null) if is_one_value(name) => {
                    Value::List(vec![Value::Null])
                }
                (_, head) => head,
            };
        }
        let words = call
            .command_lines(&head.text())
            .into_iter()
            .next()
            .filter(|_| matches!(head, Value::Text(_)) && !is_expression);
        self.process.begin_command(words.map(|(words, _)| words).unwrap_or_default(), span);
        let (command, outer) = (self.process.recorder.position(), self.process.streams.output().clone());
        for (redirect, files) in stage.redirects.iter().zip(files) {
            let files: Vec<String> =
                files.iter().map(|file| self.item_path(file, !file.contains(['*', '?']))).collect();
            let mut outlet = Outlet::Nowhere;
            let writing = if redirect.appends { Writing::Append } else { Writing::Replace };
            self.in_each_directory(|shell| outlet = shell.process.open_outlet(&files, writing));
            if redirect.takes_output {
                self.process.streams.set_output(outlet);
            }
        }
        let mut result = if is_expression { head } else { self.call(&head, call) };
        self.process.recorder.resume(command);
        if is_redirected {
            self.process.emit(&std::mem::take(&mut result).shown());
        }
        self.process.streams.set_output(outer);
        result
    }

    fn argument(&mut self, argument: &powershell::StageArgument, span: Span) -> Vec<Argument> {
        let span = self.process.frame.place_span(span);
        let positional = |value| Argument::positional(value, span);
        match argument {
            powershell::StageArgument::Value(node) => vec![positional(self.evaluate(node))],
            powershell::StageArgument::Named(name, value) => {
                vec![Argument {
                    name: Some(name.clone()),
                    value: value.as_ref().map(|value| self.evaluate(value)),
                    span,
                }]
            }
            powershell::StageArgument::Verbatim(line) => {
                let line =
                    self.static_method("environment", "expandenvironmentvariables", &[Value::Text(line.clone())]);
                split_arguments(&line.text()).into_iter().map(Value::Text).map(positional).collect()
            }
            powershell::StageArgument::Splat(name) => match self.variable_value(name) {
                Value::Table(entries) => entries
                    .into_iter()
                    .map(|(key, value)| Argument { name: Some(format!("-{key}")), value: Some(value), span })
                    .collect(),
                values => values.elements().into_iter().map(positional).collect(),
            },
        }
    }

    /// Runs whatever `head` may stand for, within the current command.
    pub(super) fn call(&mut self, head: &Value, call: Invoked) -> Value {
        match head {
            Value::Code(code) if call.is_sourced => {
                let outer = self.variable_value("args");
                self.bind_parameters(&code.block.parameters, call.arguments);
                let result = self.run_block(code);
                self.set_variable("args", outer);
                result
            }
            Value::Code(code) => self.invoke(code, call.arguments, call.input.unwrap_or_default()),
            Value::Object(class) => self.static_method(class, "invoke", &[]),
            Value::Either(heads) => {
                Value::either(heads.iter().map(|head| self.perhaps(|shell| shell.call(head, call.clone()))).collect())
            }
            Value::Null => Value::Null,
            name => self.call_by_name(&name.text(), call),
        }
    }

    fn call_by_name(&mut self, typed: &str, call: Invoked) -> Value {
        let alias = alias_slot(typed);
        let name = if self.process.visible(&alias).is_some() { self.load(&alias).text() } else { typed.into() };
        let function = function_slot(&name);
        if self.process.visible(&function).is_some() {
            let defined = self.load(&function);
            let may_be_undefined =
                matches!(&defined, Value::Either(functions) if functions.iter().any(|it| matches!(it, Value::Null)));
            self.name_command(&name);
            let result = match &defined {
                Value::Text(code) => self.invoke_expression(code),
                _ => self.descend(Depth::LEVEL, Value::Null, |shell| shell.call(&defined, call.clone())),
            };
            if !may_be_undefined {
                return result;
            }
        }
        let has_cmd_switch = call
            .arguments
            .iter()
            .any(|it| matches!(&it.value, Some(Value::Text(word)) if word.len() == 2 && word.starts_with('/')));
        let lower = name.to_ascii_lowercase();
        if has_cmd_switch && Table::is_built_in(&format!("cmd:{lower}")) {
            // PowerShell would refuse `rd /s`, but a host may have told us the wrong shell.
            return self.run_words(&lower, &call, |runner, words, _| {
                run_cmd_builtin(runner, &lower, words.iter().skip(1).cloned())
            });
        }
        if let Some(cmdlet) = self.cmdlet_named(&lower, &call) {
            self.name_command(cmdlet.invocation.name.trim_start_matches("ps:"));
            return self.run_cmdlet(cmdlet);
        }
        let script = with_ending(self.process, &self.process.windows_path(&name));
        if script.to_ascii_lowercase().ends_with(".ps1") {
            self.name_command(split_last(&script).1);
            let run = |shell: &mut Self| shell.run_script_file(&script, call.arguments);
            return if call.is_sourced { run(self) } else { self.in_child_scope(run) };
        }
        self.run_program(&name, call)
    }

    fn name_command(&mut self, name: &str) {
        if self.process.recorder.command().is_some_and(|command| !command.argv.is_empty()) {
            self.process.recorder.name_builtin(name);
        }
    }

    fn run_program(&mut self, name: &str, mut call: Invoked) -> Value {
        for value in call.arguments.iter_mut().filter_map(|argument| argument.value.as_mut()) {
            // `pwsh -Command { … }` runs it, and so may a cmdlet that we do not know.
            if let Value::Code(code) = value.clone() {
                let dirs = self.process.dirs.clone();
                let printed = self.perhaps(|shell| shell.invoke(&code, Vec::new(), Value::Null));
                if is_among(name.to_ascii_lowercase().trim_end_matches(".exe"), "pwsh powershell") {
                    self.process.dirs = dirs;
                }
                self.process.emit(&printed.shown());
                *value = Value::Text(String::new());
            }
        }
        self.run_words(name, &call, run_windows_program)
    }

    fn run_words(
        &mut self,
        name: &str,
        call: &Invoked,
        run: impl Fn(&mut Runner<'_, '_>, &[String], &[Span]),
    ) -> Value {
        let input = call.input.as_ref().map(Value::shown).or_else(|| self.process.streams.input().map(String::from));
        let lines = call.command_lines(name);
        let run_all = |shell: &mut Self| {
            let mut is_first = true;
            shell.in_each_directory(|shell| {
                for (words, spans) in &lines {
                    if !std::mem::take(&mut is_first) {
                        shell.process.begin_command(words.clone(), call.span);
                    }
                    shell.with_input(input.as_deref(), |shell| run(&mut shell.runner(), words, spans));
                }
            });
        };
        if call.is_redirected {
            run_all(self);
            return Value::Null;
        }
        Value::lines(&self.capture(run_all).0)
    }

    /// Runs a program as a command of its own, given the rest of its command line.
    pub(super) fn start_program(&mut self, program: &str, line: &str) -> Value {
        let words = [vec![found_here(self.process, program)], split_arguments(line)].concat();
        self.as_command(&words, |shell| {
            if split_last(&shell.process.windows_path(program)).1.to_ascii_lowercase().trim_end_matches(".exe") == "cmd"
            {
                shell.name_command("cmd");
                start_cmd(&mut shell.runner(), line);
            } else {
                run_windows_program(&mut shell.runner(), &words, &[]);
            }
        });
        Value::Null
    }

    fn cmdlet_named(&self, name: &str, call: &Invoked) -> Option<Bound<'m>> {
        // A module's name may come first, and an Azure cmdlet is known by its verb.
        let name =
            name.split_once('\\').filter(|(module, _)| module.starts_with("microsoft.")).map_or(name, |(_, name)| name);
        let family = name.split_once("-az").map(|(verb, _)| format!("{verb}-az*"));
        let keys = [Some(format!("ps:{name}")), name.contains('-').then(|| name.into()), family];
        let key = keys.into_iter().flatten().find(|key| !name.contains(['/', '\\', '.']) && Table::is_built_in(key))?;
        let bound =
            Bound::new(&self.process.machine.additions.programs, &key, call.span, &call.arguments, call.input.clone())?;
        let first = call.arguments.first().and_then(|first| first.value.as_ref()).map(Value::text).unwrap_or_default();
        let is_program = match name {
            "sc" => is_among(&first, SERVICE_VERBS),
            "curl" | "wget" if !bound.words.iter().any(|word| word.starts_with('-') && word.len() > 3) => true,
            _ if is_among(name, UNIX_PROGRAMS) => {
                let is_unix_option =
                    |argument: &Argument| matches!(&argument.value, Some(Value::Text(word)) if word.starts_with('-'));
                bound.invocation.unlisted.is_some() || call.arguments.iter().any(is_unix_option)
            }
            _ => key == name && !bound.invocation.name.starts_with(|first: char| first.is_ascii_uppercase()),
        };
        (!is_program).then_some(bound)
    }
}
