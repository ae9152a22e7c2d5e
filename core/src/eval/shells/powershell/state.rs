//! What PowerShell keeps between statements, beside what its process does.

use std::collections::BTreeSet;

use super::binding::Argument;
use super::value::Code;
use crate::eval::process::{Dirs, HasProcess, Process, Slot};
use crate::eval::programs::{Launcher, Runner};

pub struct PowerShell<'p, 'm> {
    pub(super) process: &'p mut Process<'m>,
    launcher: &'static dyn Launcher,
    /// Variables that outlive the function that sets them: `$script:name`.
    pub(super) shared: BTreeSet<Slot>,
    /// The process's own directory, from which .NET takes relative paths. `Set-Location` does not move it.
    pub(super) dotnet_dirs: Dirs,
    /// For the script that is about to run.
    pub(super) arguments: Option<Vec<Argument>>,
    /// The functions that have been defined, until they are called.
    pub(super) uncalled: Vec<Option<Code>>,
    /// How many enclosing steps have their status tested.
    pub(super) testing: usize,
    /// A `return`, `throw` or `break` has surely ended the statements being run.
    pub(super) has_jumped: bool,
    /// That jump was no `throw` or `exit`, so what was done before it lasts.
    pub(super) jump_resumes: bool,
    /// Code that we think cannot run is being judged all the same.
    pub(super) is_unreachable: bool,
    /// A comparison has picked out some things, rather than all but some.
    pub(super) has_narrowed: bool,
}

impl<'p, 'm> PowerShell<'p, 'm> {
    pub fn new(process: &'p mut Process<'m>, launcher: &'static dyn Launcher) -> Self {
        Self {
            dotnet_dirs: process.dirs.clone(),
            process,
            launcher,
            shared: BTreeSet::new(),
            arguments: None,
            uncalled: Vec::new(),
            testing: 0,
            has_jumped: false,
            jump_resumes: false,
            is_unreachable: false,
            has_narrowed: false,
        }
    }

    pub(super) fn runner(&mut self) -> Runner<'_, 'm> {
        Runner { process: self.process, launcher: self.launcher }
    }
}

impl<'m> HasProcess<'m> for PowerShell<'_, 'm> {
    fn process(&mut self) -> &mut Process<'m> {
        self.process
    }
}

pub fn variable_slot(name: &str) -> Slot {
    Slot::PowerShellVariable(name.to_lowercase())
}

pub fn function_slot(name: &str) -> Slot {
    Slot::PowerShellFunction(name.rsplit(':').next().unwrap_or(name).to_lowercase())
}

pub fn alias_slot(name: &str) -> Slot {
    Slot::PowerShellAlias(name.to_lowercase())
}
