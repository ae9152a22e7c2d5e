//! Statements: sequences, branches and loops.

use super::state::PowerShell;
use super::value::Value;
use crate::base::text::Hole;
use crate::eval::process::{Scopes, union};
use crate::eval::shells::windows::directories::Alternatives;
use crate::parse::syntax::Connector;
use crate::parse::syntax::powershell::PsNode;

impl PowerShell<'_, '_> {
    /// Runs statements up to the end of their block, handing on what each gives.
    pub(super) fn statements(&mut self, body: &[PsNode], output: &mut dyn FnMut(&mut Self, Value)) {
        for statement in body {
            let result = if self.has_jumped {
                self.unreachable(|shell| shell.statement(statement))
            } else {
                self.statement(statement)
            };
            output(self, result);
        }
        self.has_jumped = false;
    }

    fn statement(&mut self, node: &PsNode) -> Value {
        let value = self.evaluate(node);
        let is_silent = matches!(node, PsNode::Assign { .. })
            || matches!(node, PsNode::Unary(operator, _) if operator == "++" || operator == "--");
        if is_silent { Value::Null } else { value }
    }

    /// What the statements give together, and whether they surely ended in a jump.
    pub(super) fn results(&mut self, body: &[PsNode]) -> (Value, bool) {
        let (mut results, mut has_jumped) = (Vec::new(), false);
        self.statements(body, &mut |shell, result| {
            has_jumped = shell.has_jumped;
            results.push(result);
        });
        (Value::of(results), has_jumped)
    }

    /// Code that cannot run is judged where it was typed, in case we are wrong about that, but not in a script.
    pub(super) fn unreachable(&mut self, run: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.process.frame.is_typed() {
            let outer = (self.is_unreachable, self.has_jumped);
            (self.is_unreachable, self.has_jumped) = (true, false);
            self.forked(|shell| shell.uncertainly(run));
            (self.is_unreachable, self.has_jumped) = outer;
        }
        Value::Null
    }

    pub(super) fn perhaps(&mut self, run: impl FnOnce(&mut Self) -> Value) -> Value {
        let value = self.optionally(run);
        self.has_jumped = false;
        value
    }

    pub(super) fn chain(&mut self, first: &PsNode, rest: &[(Connector, PsNode)]) -> Value {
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
    pub(super) fn branches(&mut self, branches: &[(Option<PsNode>, Vec<PsNode>)]) -> Value {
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
            let (mark, before) = (self.process.scope.mark(), self.process.dirs.clone());
            let run = |shell: &mut Self| shell.results(body);
            let (value, has_jumped) = if is_doubtful { self.uncertainly(run) } else { run(self) };
            values.push(value);
            if !has_jumped || !is_doubtful || self.jump_resumes {
                changes.push(self.process.scope.since(mark));
                dirs = union(dirs, Some(self.process.dirs.clone()));
            }
            self.process.scope.undo(mark);
            self.process.dirs = before;
            self.has_jumped = has_jumped && !is_doubtful;
        }
        self.process.join(changes);
        self.process.dirs = dirs.unwrap_or_else(|| self.process.dirs.clone());
        Value::either(values)
    }

    /// A second round sees what the first has changed.
    pub(super) fn repeat(&mut self, body: &[PsNode]) -> Value {
        let first = self.perhaps(|shell| shell.results(body).0);
        if self.process.budget.is_spent() { first } else { self.perhaps(|shell| shell.results(body).0) }
    }

    /// Runs once for each of the items, with `variable` set to it.
    pub(super) fn for_each(&mut self, variable: &str, items: Value, run: &mut dyn FnMut(&mut Self) -> Value) -> Value {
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
            if self.process.budget.is_spent() && items.len() > 0 {
                let rest = Value::of([item].into_iter().chain(items.by_ref()).collect());
                item = Value::Text(self.process.holes.one_of(rest.words()));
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
