//! Changes to the process that last for the length of a closure.

use std::rc::Rc;

use super::Process;
use super::state::budget::Depth;
use super::state::control::{Recursion, Routine};
use super::state::dirs::Outcome;
use super::state::frame::Frame;
use super::state::scope::Export;
use super::state::streams::Outlet;
use super::state::value::scalar;
use super::state::whereabouts::{Mount, Whereabouts};
use crate::base::text::Hole;
use crate::facts::effects::{Action, Hazard, Place, REMOTE_HOME};
use crate::parse::syntax::Span;

/// Whatever works on a process: the process itself, a program's runner, a shell.
pub trait HasProcess<'m> {
    fn process(&mut self) -> &mut Process<'m>;
}

impl<'m> HasProcess<'m> for Process<'m> {
    fn process(&mut self) -> &mut Self {
        self
    }
}

impl<'m, T: HasProcess<'m> + ?Sized> Scopes<'m> for T {}

/// Each of these enters a scope, hands its owner back to `run`, and leaves the scope again.
pub trait Scopes<'m>: HasProcess<'m> {
    /// Effects are put down to this word.
    fn because_of<T>(&mut self, cause: Span, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.process().recorder.cause();
        self.process().recorder.blame(cause);
        let result = run(self);
        self.process().recorder.blame(outer);
        result
    }

    /// Other commands may be begun, after which the current one goes on.
    fn aside<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.process().recorder.position();
        let result = run(self);
        self.process().recorder.resume(outer);
        result
    }

    /// The same for code at `span` that belongs to no earlier command.
    fn apart<T>(&mut self, span: Span, run: impl FnOnce(&mut Self) -> T) -> T {
        self.aside(|this| {
            this.process().recorder.leave_command(span);
            run(this)
        })
    }

    /// Effects belong to a new command with these words, which the current one has put together.
    fn as_command<T>(&mut self, argv: &[String], run: impl FnOnce(&mut Self) -> T) -> T {
        let process = self.process();
        let (frame, cause) = (process.frame.with_parent(process.recorder.current()), process.recorder.cause());
        self.in_frame(frame, |this| {
            this.aside(|this| {
                this.process().begin_command(argv.to_vec(), cause);
                run(this)
            })
        })
    }

    fn in_frame<T>(&mut self, frame: Frame<'m>, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.process().frame, frame);
        let result = run(self);
        self.process().return_to(outer);
        result
    }

    /// Goes further in. Past the limit it gives `refused`.
    fn descend<T>(&mut self, depth: Depth, refused: T, run: impl FnOnce(&mut Self) -> T) -> T {
        if self.process().is_cut_short() || !self.process().budget.enter(depth) {
            return refused;
        }
        let result = run(self);
        self.process().budget.leave(depth);
        result
    }

    /// The same by one level, for a step.
    fn deeper(&mut self, run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.deeper_into(&[], run)
    }

    /// The same, to run these words.
    fn deeper_into(&mut self, words: &[String], run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let (bytes, refused) = (words.iter().map(|word| word.len() + 1).sum(), self.process().may_fail());
        self.descend(Depth::reading(bytes), refused, run)
    }

    /// Follows a function, script or text, but not into itself.
    fn unless_running(&mut self, routine: Routine, run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let process = self.process();
        let (depth, refused) = (Depth::reading(routine.bytes()), process.may_fail());
        if let Err(recursion) = process.control.enter(routine) {
            if recursion == Recursion::Forking {
                process.record(Action::Hazard(Hazard::ForkBomb, Vec::new()));
            }
            process.unknown("code that runs itself");
            return refused;
        }
        let outcome = self.aside(|this| this.descend(depth, refused, run));
        self.process().control.leave();
        outcome
    }

    /// The code may be skipped.
    fn uncertainly<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.process().begin_doubt();
        let result = run(self);
        self.process().end_doubt(start);
        result
    }

    /// The code runs beside other code.
    fn concurrently<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        self.process().control.begin_concurrent();
        let result = run(self);
        self.process().control.end_concurrent();
        result
    }

    /// The standard output is collected.
    fn capture<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> (String, T) {
        let pipe = self.process().pipes.open();
        let result = self.with_output(pipe, run);
        (self.process().pipes.close(), result)
    }

    fn with_output<T>(&mut self, output: Outlet, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.process().streams.output().clone();
        self.process().streams.set_output(output);
        let result = run(self);
        self.process().streams.set_output(outer);
        result
    }

    fn with_input<T>(&mut self, input: Option<&str>, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.process().streams.shared_input();
        self.process().streams.set_input(input.map(Rc::from));
        let result = run(self);
        self.process().streams.set_input(outer);
        result
    }

    /// Redirections do not last.
    fn keeping_streams<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.process().streams.clone();
        let result = run(self);
        self.process().streams = outer;
        result
    }

    /// Changes of directory do not last.
    fn keeping_dirs<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.process().dirs.clone();
        let result = run(self);
        self.process().dirs = outer;
        result
    }

    /// These variables are set and exported.
    fn with_environment<T>(&mut self, environment: &[(String, String)], run: impl FnOnce(&mut Self) -> T) -> T {
        let process = self.process();
        let mark = process.scope.mark();
        for (name, value) in environment {
            process.bind(name, vec![scalar(value)], Export::Yes);
        }
        let saved = process.scope.before(mark);
        let result = run(self);
        self.process().scope.restore(saved);
        result
    }

    /// The code has a copy of the variables, directories and streams.
    fn forked<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.process().scope.mark();
        let result = self.keeping_dirs(|this| this.keeping_streams(run));
        self.process().scope.undo(mark);
        result
    }

    /// The code is a child process, which sees only the variables that are exported.
    fn in_child<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.process().scope.enter();
        let result = self.forked(run);
        self.process().scope.leave(outer);
        result
    }

    /// The code runs in another place, with none of this one's variables.
    fn elsewhere<T>(&mut self, place: Place, mounts: Vec<Mount>, run: impl FnOnce(&mut Self) -> T) -> T {
        let process = self.process();
        let start = match place {
            Place::Remote(_) => REMOTE_HOME.into(),
            _ => format!("/{}", process.holes.labelled(Hole::Name, "workdir")),
        };
        let outer = std::mem::replace(&mut process.place, Whereabouts::new(place, mounts));
        let result = self.in_child(|this| {
            let process = this.process();
            process.dirs = process.dirs.moved_to(vec![start]);
            process.scope.empty_environment();
            run(this)
        });
        self.process().place = outer;
        result
    }
}
