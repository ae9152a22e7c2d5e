//! What cmd keeps, beside what its process does.

use std::rc::Rc;

use crate::eval::process::{HasProcess, Process};
use crate::eval::programs::{Launcher, Runner};

/// The text being run, and what `%` stands for in it.
#[derive(Default)]
pub struct Batch {
    pub code: Rc<str>,
    /// `%0` and on. Empty for a command line, where `%` has other rules.
    pub arguments: Vec<String>,
    pub loop_variables: Vec<(char, String)>,
    /// The depth of doubt at which it started. An `exit` there surely ends it.
    pub doubts: usize,
    pub has_exited: bool,
}

pub struct Cmd<'p, 'm> {
    pub(super) process: &'p mut Process<'m>,
    launcher: &'static dyn Launcher,
    pub(super) batch: Batch,
    /// How many enclosing steps have their status tested.
    pub(super) testing: usize,
}

impl<'p, 'm> Cmd<'p, 'm> {
    pub fn new(process: &'p mut Process<'m>, launcher: &'static dyn Launcher) -> Self {
        Self { process, launcher, batch: Batch::default(), testing: 0 }
    }

    pub(super) fn runner(&mut self) -> Runner<'_, 'm> {
        Runner { process: self.process, launcher: self.launcher }
    }
}

impl<'m> HasProcess<'m> for Cmd<'_, 'm> {
    fn process(&mut self) -> &mut Process<'m> {
        self.process
    }
}
