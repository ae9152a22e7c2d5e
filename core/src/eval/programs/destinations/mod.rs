//! Works out where a program points, by the [pointers](crate::catalog::destinations::Pointer) that are kept as data.
//!
//! No process is started for it. A program that is left to its own default service points nowhere.

mod contexts;
mod files;
mod hosts;
mod ssh;
mod variables;
mod words;

use crate::base::text::scan;
use crate::catalog::destinations::{FileLayout, POINTERS, Pointer};
use crate::catalog::table::{Invocation, Role};
use crate::eval::process::Process;
use crate::facts::destinations::{Destination, DestinationKind};
use words::GivenWords;

/// Notes the destinations of the current command's program. `invocation` is `None` where the table lacks it.
pub fn note(process: &mut Process<'_>, argv: &[String], invocation: Option<&Invocation<'_>>) {
    let Some(invocation) = invocation else { return note_assignments(process, &[]) };
    let pointers = pointers_for(invocation);
    let words = GivenWords { argv, invocation };
    if words.asks_for_help() {
        return;
    }
    note_roles(process, invocation);
    if contexts::switch(process, &words) {
        return;
    }
    let mut previous = Vec::new();
    for pointer in pointers.iter().filter(|pointer| !words.is_offline(pointer)) {
        match (pointer.kind, pointer.layout) {
            (DestinationKind::Host, FileLayout::Ssh) => ssh::note(process, pointer, &words),
            (DestinationKind::Host, _) => hosts::note(process, pointer, &words),
            _ => previous = contexts::note(process, pointer, &words, &previous),
        }
    }
    if !words.runs_command() {
        note_assignments(process, &pointers);
    }
}

/// Some entries have another program as a subcommand: `yarn prisma`, `minikube kubectl`.
fn pointers_for(invocation: &Invocation<'_>) -> Vec<&'static Pointer> {
    let others =
        if matches!(invocation.name, "yarn" | "minikube" | "k3s") { invocation.prefix.as_slice() } else { &[] };
    let is_for = |pointer: &&Pointer| {
        let is_listed = |name: &str| scan::is_one_of(name, pointer.programs);
        is_listed(invocation.name) || others.iter().any(|word| is_listed(word))
    };
    POINTERS.iter().filter(is_for).collect()
}

/// What the table's roles say, for any program.
fn note_roles(process: &mut Process<'_>, invocation: &Invocation<'_>) {
    for argument in &invocation.arguments {
        match argument.role {
            Role::Context => contexts::point_at_each(process, DestinationKind::Context, &argument.value),
            Role::Database => hosts::note_connection_string(process, &argument.value),
            _ => {}
        }
    }
}

/// `AWS_PROFILE=prod ./deploy` is meant for whatever runs, though no pointer is for that program.
fn note_assignments(process: &mut Process<'_>, own: &[&Pointer]) {
    let assignments = process.recorder.command().map(|command| command.env.clone()).unwrap_or_default();
    for (name, value) in &assignments {
        let takes = |pointer: &&Pointer| pointer.variables.contains(&name.as_str());
        let Some(pointer) = POINTERS.iter().find(takes).filter(|_| !own.iter().any(takes)) else { continue };
        if pointer.kind == DestinationKind::Host {
            hosts::note_each(process, value, Destination::implied);
        } else {
            for name in process.readings(value) {
                process.point_at(Destination::implied(pointer.kind, &name));
            }
        }
    }
}
