//! Evaluates PowerShell text.
//!
//! Pipelines carry [`Value`]s rather than text, so that `Get-ChildItem src | Remove-Item` knows what it deletes.
//! Cmdlets are [bound](binding) by their entries in the table, and programs run as they do from any other shell.

mod binding;
mod blocks;
mod cmdlets;
mod commands;
mod dotnet;
mod expressions;
mod members;
mod value;
mod variables;

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};

use super::Evaluator;
use super::flow::Outcome;
use super::standing::union;
use crate::base::text::Hole;
use crate::parse::syntax::powershell::{self, Node};
use crate::parse::syntax::{Connector, Script};
use binding::Argument;
use value::{Code, Value};

/// What PowerShell keeps between statements, beside the evaluator's own scope.
#[derive(Default)]
pub struct Session {
    /// The scope holds a variable as an index into this, so that branches merge as they do in any shell.
    values: Vec<Value>,
    /// Variables that outlive the function that sets them: `$script:name`.
    shared: BTreeSet<String>,
    /// For the script that is about to run.
    arguments: Option<Vec<Argument>>,
    /// The functions that have been defined, until they are called.
    uncalled: Vec<Option<Code>>,
    /// A `return`, `throw` or `break` has surely ended the statements being run.
    has_jumped: bool,
    /// Code that we think cannot run is being judged all the same.
    is_unreachable: bool,
    /// A comparison has picked out some things, rather than all but some.
    has_narrowed: bool,
}

struct PowerShell<'e, 'm>(&'e mut Evaluator<'m>);

impl<'m> Deref for PowerShell<'_, 'm> {
    type Target = Evaluator<'m>;

    fn deref(&self) -> &Self::Target {
        self.0
    }
}

impl DerefMut for PowerShell<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.0
    }
}

impl Evaluator<'_> {
    pub(super) fn run_powershell(&mut self, code: &str) -> Outcome {
        let (script, error) = powershell::parse(code);
        let (outer, functions) = ((self.current, self.cause), self.powershell.uncalled.len());
        let mut shell = PowerShell(self);
        let arguments = shell.powershell.arguments.take().or_else(|| shell.launch_arguments());
        if let Some(arguments) = arguments {
            shell.bind_parameters(&script.parameters, arguments);
        }
        shell.statements(&script.body, &mut |shell, result| shell.emit(&result.shown()));
        shell.run_uncalled(functions);
        self.run_script(&Script { body: Vec::new(), error });
        (self.current, self.cause) = outer;
        self.may_fail()
    }
}

impl PowerShell<'_, '_> {
    /// Runs statements up to the end of their block, handing on what each gives.
    fn statements(&mut self, body: &[Node], output: &mut dyn FnMut(&mut PowerShell, Value)) {
        for statement in body {
            let result = if self.powershell.has_jumped {
                self.unreachable(|shell| shell.statement(statement))
            } else {
                self.statement(statement)
            };
            output(self, result);
        }
        self.powershell.has_jumped = false;
    }

    fn statement(&mut self, node: &Node) -> Value {
        let value = self.evaluate(node);
        let is_silent = matches!(node, Node::Assign { .. })
            || matches!(node, Node::Unary(operator, _) if operator == "++" || operator == "--");
        if is_silent { Value::Null } else { value }
    }

    /// What the statements give together, and whether they surely ended in a jump.
    fn results(&mut self, body: &[Node]) -> (Value, bool) {
        let (mut results, mut has_jumped) = (Vec::new(), false);
        self.statements(body, &mut |shell, result| {
            has_jumped = shell.powershell.has_jumped;
            results.push(result);
        });
        (Value::of(results), has_jumped)
    }

    /// Code that cannot run is judged where it was typed, in case we are wrong about that, but not in a script.
    fn unreachable(&mut self, run: impl FnOnce(&mut PowerShell) -> Value) -> Value {
        if self.frame.file.is_none() {
            let outer = (self.powershell.is_unreachable, self.powershell.has_jumped);
            (self.powershell.is_unreachable, self.powershell.has_jumped) = (true, false);
            let (mark, dirs) = (self.scope.mark(), self.dirs.clone());
            self.uncertainly(|shell| run(&mut PowerShell(shell)));
            self.scope.undo(mark);
            self.dirs = dirs;
            (self.powershell.is_unreachable, self.powershell.has_jumped) = outer;
        }
        Value::Null
    }

    fn perhaps(&mut self, run: impl FnOnce(&mut PowerShell) -> Value) -> Value {
        let value = self.optionally(|shell| run(&mut PowerShell(shell)));
        self.powershell.has_jumped = false;
        value
    }

    fn chain(&mut self, first: &Node, rest: &[(Connector, Node)]) -> Value {
        self.testing += 1;
        let mut results = vec![self.statement(first)];
        self.testing -= 1;
        for (connector, node) in rest {
            results.push(match connector {
                Connector::And => self.statement(node),
                Connector::Or => self.perhaps(|shell| shell.statement(node)),
            });
        }
        Value::of(results)
    }

    /// Tries each branch from the same state, and merges what they leave.
    fn branches(&mut self, branches: &[(Option<Node>, Vec<Node>)]) -> Value {
        let (mut values, mut changes, mut dirs) = (Vec::new(), Vec::new(), None);
        let (mut is_settled, mut is_doubtful) = (false, false);
        let nothing = (None, Vec::new());
        for (condition, body) in branches.iter().chain([&nothing]) {
            let truth = if is_settled {
                self.unreachable(|shell| {
                    condition.as_ref().map(|condition| shell.evaluate(condition)).unwrap_or_default()
                });
                Some(false)
            } else {
                condition.as_ref().map_or(Some(true), |condition| self.evaluate(condition).truth())
            };
            if truth == Some(false) {
                self.unreachable(|shell| shell.results(body).0);
                continue;
            }
            (is_settled, is_doubtful) = (truth.is_some(), is_doubtful || truth.is_none());
            let (mark, before) = (self.scope.mark(), self.dirs.clone());
            let run = |shell: &mut Evaluator<'_>| PowerShell(shell).results(body);
            let (value, has_jumped) = if is_doubtful { self.uncertainly(run) } else { run(self) };
            values.push(value);
            if !has_jumped || !is_doubtful {
                changes.push(self.scope.since(mark));
                dirs = union(dirs, Some(self.dirs.clone()));
            }
            self.scope.undo(mark);
            self.dirs = before;
            self.powershell.has_jumped = has_jumped && !is_doubtful;
        }
        self.join(changes);
        self.dirs = dirs.unwrap_or_else(|| self.dirs.clone());
        Value::either(values)
    }

    /// A second round sees what the first has changed.
    fn repeat(&mut self, body: &[Node]) -> Value {
        let first = self.perhaps(|shell| shell.results(body).0);
        if self.is_spent() { first } else { self.perhaps(|shell| shell.results(body).0) }
    }

    /// Runs once for each of the items, with `variable` set to it.
    fn for_each(&mut self, variable: &str, items: Value, run: &mut dyn FnMut(&mut PowerShell) -> Value) -> Value {
        let outer = (variable == "_").then(|| self.variable_value("_"));
        let mut items = items.elements().into_iter();
        let mut results = Vec::new();
        if items.len() == 0 {
            self.unreachable(|shell| {
                shell.set_variable(variable, Hole::Name.into());
                run(shell)
            });
        }
        while let Some(mut item) = items.next() {
            if self.is_spent() && items.len() > 0 {
                item = Value::of([item].into_iter().chain(items.by_ref()).collect()).derived();
            }
            self.set_variable(variable, item);
            results.push(self.perhaps(&mut *run));
        }
        if let Some(outer) = outer {
            self.set_variable("_", outer);
        }
        Value::of(results)
    }
}
