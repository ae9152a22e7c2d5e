//! What a Bourne shell keeps, beside what its process does.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use crate::eval::process::{Bindings, Dirs, HasProcess, Mark, Position, Process, Source};
use crate::eval::programs::{Launcher, Runner};
use crate::parse::syntax::{Node, Shell};

pub struct Function {
    pub body: Rc<Node>,
    pub source: Source,
    pub was_called: Cell<bool>,
    /// It has been run with unknown arguments, which stands for every call once the budget is spent.
    pub was_widened: Cell<bool>,
}

pub struct Trap {
    pub text: String,
    pub dirs: Dirs,
    /// The word that set it.
    pub position: Position,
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Jump {
    Continue,
    Break,
    Return,
}

/// A place that a jump leads to, with the states that jumps brought there.
pub struct Exit {
    pub jump: Jump,
    pub mark: Mark,
    pub dirs: Option<Dirs>,
    pub changes: Vec<Bindings>,
}

/// A job in the background.
pub struct Job {
    pub commands: Range<usize>,
    /// How many enclosing branches were in doubt when it was started.
    pub doubts: usize,
}

/// What a subshell starts afresh.
#[derive(Default)]
pub struct Pending {
    pub traps: Vec<Trap>,
    /// For each running function.
    pub locals: Vec<Locals>,
    /// The innermost last.
    pub exits: Vec<Exit>,
}

pub struct Bourne<'p, 'm> {
    pub(super) process: &'p mut Process<'m>,
    launcher: &'static dyn Launcher,
    pub(super) dialect: Shell,
    /// Those that the command itself defines, in order.
    pub(super) typed_functions: Vec<Rc<Function>>,
    pub(super) jobs: Vec<Job>,
    pub(super) pending: Pending,
    /// That of the innermost `for`, while it holds a known item.
    pub(super) loop_variable: Option<Rc<str>>,
    /// How many enclosing steps have their status tested.
    pub(super) testing: usize,
    /// How many times anything has exited, returned or broken out.
    pub(super) jumps: usize,
    pub(super) substitution_may_fail: bool,
    /// Some of its code reads `$_`, which is otherwise not worth keeping.
    pub(super) reads_last_word: bool,
}

impl<'p, 'm> Bourne<'p, 'm> {
    pub fn new(process: &'p mut Process<'m>, launcher: &'static dyn Launcher, dialect: Shell) -> Self {
        Self {
            process,
            launcher,
            dialect,
            typed_functions: Vec::new(),
            jobs: Vec::new(),
            pending: Pending::default(),
            loop_variable: None,
            testing: 0,
            jumps: 0,
            substitution_may_fail: false,
            reads_last_word: false,
        }
    }

    pub(super) fn runner(&mut self) -> Runner<'_, 'm> {
        Runner { process: self.process, launcher: self.launcher }
    }
}

impl<'m> HasProcess<'m> for Bourne<'_, 'm> {
    fn process(&mut self) -> &mut Process<'m> {
        self.process
    }
}
