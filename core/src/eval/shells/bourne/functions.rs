//! Functions and traps: code that is written in one place and runs in another.

use std::cell::Cell;
use std::rc::Rc;

use super::state::{Bourne, Function, Jump, Locals};
use crate::base::text::Hole;
use crate::eval::process::{Handle, Outcome, Routine, Scopes, Slot, Value, union};
use crate::eval::programs::Interpreter;
use crate::parse::syntax::Node;

impl Bourne<'_, '_> {
    pub(super) fn define_function(&mut self, name: &str, body: &Rc<Node>) -> Outcome {
        let (body, source) = (body.clone(), self.process.frame.source());
        let function = Rc::new(Function { body, source, was_called: Cell::new(false), was_widened: Cell::new(false) });
        if function.source.is_typed() {
            self.typed_functions.push(function.clone());
        }
        self.process.assign(Slot::Function(name.into()), vec![Value::holding(function)]);
        self.process.succeeds()
    }

    /// The functions that a name may stand for; `None` where it may stand for none.
    pub(super) fn functions_named(&self, name: &str) -> Vec<Option<Rc<Function>>> {
        let binding = self.process.visible(Slot::Function(name.into()));
        binding.map(|binding| binding.values.iter().map(Value::held).collect()).unwrap_or_default()
    }

    pub(super) fn call_function(&mut self, function: &Rc<Function>, arguments: &[String]) -> Outcome {
        let widens = function.was_called.replace(true) && self.process.budget.is_spent();
        if widens && function.was_widened.replace(true) {
            self.process.unknown("a function that is called too often to follow");
            return self.process.may_fail();
        }
        let arguments = if widens { vec![Hole::Unknown.char().into()] } else { arguments.to_vec() };
        let mut frame = self.process.frame.with_source(function.source.clone());
        if !frame.is_typed() {
            frame = frame.with_parent(frame.parent().or(self.process.recorder.current()));
        }
        self.unless_running(Routine::Definition(Handle::new(function.clone())), |this| {
            this.in_frame(frame, |this| this.run_body(&function.body, arguments))
        })
    }

    fn run_body(&mut self, body: &Node, arguments: Vec<String>) -> Outcome {
        let sure = vec![(Slot::Arguments, self.process.scope.get(&Slot::Arguments).cloned())];
        self.pending.locals.push(Locals { doubts: self.process.control.doubts(), sure, doubtful: Vec::new() });
        self.process.assign(Slot::Arguments, vec![Value::new(arguments)]);
        let outcome = self.catching(Jump::Return, |this| this.run(body));
        let Locals { sure, doubtful, .. } = self.pending.locals.pop().unwrap_or_default();
        self.process.admit(doubtful);
        self.process.scope.restore(sure);
        outcome
    }

    /// Judges the typed functions that nothing was seen to call, since something unseen may.
    pub(super) fn run_uncalled_functions(&mut self) {
        let mut index = 0;
        while let Some(function) = self.typed_functions.get(index).cloned() {
            if !function.was_called.get() {
                let arguments = vec![Hole::Name.char().to_string(); 9];
                self.uncertainly(|this| this.subshell(|this| this.call_function(&function, &arguments)));
            }
            index += 1;
        }
    }

    /// A trap may fire at any time after it is set. It is run as the shell ends, when the most is known.
    pub(super) fn run_traps(&mut self, ending: &Outcome) {
        let mut dirs = ending.any().or_else(|| Some(self.process.dirs.clone()));
        for trap in std::mem::take(&mut self.pending.traps) {
            dirs = union(dirs, Some(trap.dirs));
            self.process.dirs = dirs.clone().unwrap_or_default();
            self.aside(|this| {
                this.process.recorder.resume(trap.position);
                this.uncertainly(|this| this.subshell(|this| this.run_text(&trap.text)));
            });
        }
    }
}
