//! Functions and traps: code that is written in one place and runs in another.

use std::rc::Rc;

use super::flow::Outcome;
use super::loops::Jump;
use super::scope::{Bindings, Value, scalar};
use super::standing::{Dirs, union};
use super::variables::ARGUMENTS;
use super::{Evaluator, Origin};
use crate::base::text::Hole;
use crate::facts::effects::{Action, Hazard};
use crate::parse::syntax::{Node, Span};

#[derive(Clone)]
pub struct Function {
    body: Rc<Node>,
    origin: Origin,
    file: Option<Rc<str>>,
    was_called: bool,
    /// It has been run with unknown arguments, which stands for every call once the budget is spent.
    was_widened: bool,
}

pub struct Trap {
    pub text: String,
    pub span: Span,
    pub dirs: Dirs,
    pub command: usize,
}

/// A function, script or text that is running now.
pub struct Running {
    identity: String,
    doubts: usize,
    concurrent: usize,
}

pub fn function_slot(name: &str) -> String {
    format!("{name}()")
}

/// What a running function's local variables held outside it.
#[derive(Default)]
pub struct Locals {
    /// How many enclosing branches were in doubt when it was called.
    pub doubts: usize,
    pub sure: Bindings,
    /// Those declared in a branch that may not be taken.
    pub doubtful: Bindings,
}

impl Evaluator<'_> {
    pub(super) fn define_function(&mut self, name: &str, body: &Rc<Node>) -> Outcome {
        let (origin, file) = (self.frame.origin, self.frame.file.clone());
        self.assign(&function_slot(name), vec![scalar(self.functions.len().to_string())]);
        self.functions.push(Function { body: body.clone(), origin, file, was_called: false, was_widened: false });
        self.succeeds()
    }

    /// The functions that a name may stand for; `None` where it may stand for none.
    pub(super) fn functions_named(&self, name: &str) -> Vec<Option<usize>> {
        let binding = (!self.functions.is_empty()).then(|| self.visible(&function_slot(name))).flatten();
        let index = |value: &Value| value.first()?.parse().ok();
        binding.map(|binding| binding.values.iter().map(index).collect()).unwrap_or_default()
    }

    pub(super) fn call_function(&mut self, index: usize, arguments: &[String]) -> Outcome {
        let is_spent = self.is_spent();
        let Some(function) = self.functions.get_mut(index) else { return self.may_fail() };
        let Function { body, origin, file, was_called, was_widened } = function.clone();
        function.was_called = true;
        function.was_widened |= is_spent && was_called;
        if is_spent && was_widened {
            self.unknown("a function that is called too often to follow");
            return self.may_fail();
        }
        let arguments = if is_spent && was_called { vec![Hole::Unknown.char().into()] } else { arguments.to_vec() };
        self.unless_running(format!("function {index}"), |this| {
            let frame = this.frame.clone();
            (this.frame.origin, this.frame.file) = (origin, file);
            if this.frame.file.is_some() {
                this.frame.parent = frame.parent.or(Some(this.current));
            }
            let sure = vec![(ARGUMENTS.into(), this.scope.get(ARGUMENTS).cloned())];
            this.locals.push(Locals { doubts: this.doubts, sure, doubtful: Vec::new() });
            this.assign(ARGUMENTS, vec![Rc::new(arguments)]);
            let outcome = this.catching(Jump::Return, |this| this.run(&body));
            let Locals { sure, doubtful, .. } = this.locals.pop().unwrap_or_default();
            this.admit(doubtful);
            this.restore(sure);
            this.frame = frame;
            outcome
        })
    }

    /// Judges the typed functions that nothing was seen to call, since something unseen may.
    pub(super) fn run_uncalled_functions(&mut self) {
        let mut index = 0;
        while let Some(function) = self.functions.get(index) {
            if !function.was_called && function.file.is_none() {
                let arguments = vec![Hole::Name.char().to_string(); 9];
                self.uncertainly(|this| this.subshell(|this| this.call_function(index, &arguments)));
            }
            index += 1;
        }
    }

    /// Follows a function, script or text, but not into itself.
    pub(super) fn unless_running(&mut self, identity: String, run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        if let Some(running) = self.running.iter().find(|running| running.identity == identity) {
            if running.doubts == self.doubts && running.concurrent < self.concurrent {
                self.record(Action::Hazard(Hazard::ForkBomb, Vec::new()));
            }
            self.unknown("code that runs itself");
            return self.may_fail();
        }
        self.running.push(Running { identity: identity.clone(), doubts: self.doubts, concurrent: self.concurrent });
        let (current, cause) = (self.current, self.cause);
        let outcome = self.deeper_into(&[identity], run);
        (self.current, self.cause) = (current, cause);
        self.running.pop();
        outcome
    }

    /// A trap may fire at any time after it is set. It is run as the shell ends, when the most is known.
    pub(super) fn run_traps(&mut self) {
        for trap in std::mem::take(&mut self.traps) {
            self.dirs = union(Some(self.dirs.clone()), Some(trap.dirs)).unwrap_or_default();
            (self.current, self.cause) = (trap.command, trap.span);
            self.uncertainly(|this| this.subshell(|this| this.run_text(&trap.text, this.frame.dialect)));
        }
    }
}
