//! Turns a table entry's roles and declared effects into facts.

mod databases;
mod declared;
mod dumps;
mod files;
mod filters;
pub mod globs;
mod mounts;
mod narrowing;
pub mod packing;
mod running;
pub mod searches;
mod sifting;
pub mod sources;
pub mod tasks;

use super::call::ProgramCall;
use super::runner::Runner;
use crate::base::address::host_of;
use crate::catalog::table::{DeclaredEffect, Output, Role};
use crate::eval::process::{Outcome, Process, Scopes};
use crate::facts::effects::Place;
use declared::{printed_by, record_declared};
use files::{change_arguments, read_arguments};
use mounts::mount;
use running::{Printer, run_arguments};

/// Records all that the entry says the call does, and runs whatever it runs.
pub fn apply(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    apply_printing(runner, call, None)
}

/// The same, where a handler has worked out what it prints.
pub fn apply_printing(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>, printed: Option<String>) -> Outcome {
    runner.process.recorder.blame(call.whole);
    let place = (call.first(Role::Container).map(|name| Place::Container(name.into())))
        .or_else(|| call.first(Role::Remote).map(|host| Place::Remote(host_of(host).unwrap_or_else(|| host.into()))));
    if place.is_none() {
        change_directories(runner.process, call);
    }
    let content = read_arguments(runner.process, call);
    record_declared(runner.process, call);
    let printed = printed.unwrap_or_else(|| printed_by(runner.process, call, &content));
    change_arguments(runner.process, call, &printed);
    let mut mounts = Vec::new();
    for argument in call.with_role(Role::Mount) {
        mounts.extend(runner.because_of(call.span(argument.word), |runner| mount(runner.process, &argument.value)));
    }
    let printer = match place {
        None => run_arguments(runner, call),
        Some(place) => runner.elsewhere(place, mounts, |runner| {
            change_directories(runner.process, call);
            run_arguments(runner, call)
        }),
    };
    // A wrapper prints what the program in it prints.
    if printer == Printer::Itself || call.invocation.output != Output::Unknown {
        runner.process.emit(&printed);
    }
    let only_creates = call.invocation.effects == [DeclaredEffect::Inspect] && call.first(Role::Create).is_some();
    runner.process.status(only_creates.then_some(true))
}

pub fn change_directories(process: &mut Process<'_>, call: &ProgramCall<'_>) {
    for argument in call.with_role(Role::Chdir) {
        process.move_into(&argument.value);
        let cwd = process.cwd().into();
        if let Some(command) = process.recorder.command_mut() {
            command.cwd = cwd;
        }
    }
}
