//! Finds what a program's name stands for: an entry in the table, a script, or something that we cannot see.

use super::call::ProgramCall;
use super::cautions::{weigh_place, weigh_words};
use super::destinations;
use super::disguises::unmask;
use super::handlers::run_entry;
use super::roles::sources::run_source_file;
use super::runner::Runner;
use super::scripts::{language_of, run_as_script};
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::catalog::table::{DeclaredEffect, Invocation};
use crate::eval::process::{Descent, Follow, Outcome, without_secrets};
use crate::facts::effects::Action;
use crate::parse::syntax::Span;
use crate::world::machine;

pub fn find_and_run(runner: &mut Runner<'_, '_>, argv: &[String], spans: &[Span]) -> Outcome {
    let Some(name) = argv.first() else { return runner.process.succeeds() };
    let machine = runner.process.machine;
    let mut invocation = machine.additions.programs.invocation(argv);
    if let Some(argv) = unmask(runner.process, argv, invocation.is_some()) {
        return find_and_run(runner, &argv, spans);
    }
    let is_pattern = text::has_wildcard(name) && !text::has_opaque(name);
    if !text::is_known(path::name(name))
        || (is_pattern && !runner.process.matching_paths(name, Descent::Everywhere).is_empty())
    {
        return run_computed(runner, name, argv, spans);
    }
    destinations::note(runner.process, argv, invocation.as_ref());
    if path::has_separator(name) && !machine::is_system_program(&runner.process.target(name, Follow::No).named) {
        if !invocation.as_ref().is_some_and(|invocation| is_launcher(name, invocation)) && run_as_script(runner, argv) {
            return runner.process.may_fail();
        }
        // A framework's own script, and a project's way to start its tests, are judged by their entries.
        if invocation.as_ref().is_none_or(|entry| {
            !is_launcher(name, entry) && entry.verb.is_empty() && !entry.effects.contains(&DeclaredEffect::Build)
        }) {
            run_by_its_language(runner, name, argv, spans);
        }
        // It shares a name with a program that we know, but may be anything.
        if let Some(invocation) =
            invocation.as_mut().filter(|invocation| invocation.effects == [DeclaredEffect::Inspect])
        {
            invocation.effects.push(DeclaredEffect::Change);
        }
        if let Some(entry) = &invocation {
            let is_projects_kind = is_launcher(name, entry) || entry.effects.contains(&DeclaredEffect::Build);
            weigh_place(runner.process, name, is_projects_kind);
        }
        if !text::is_known(name) {
            runner.process.unknown("a program whose directory is computed");
        }
    }
    let Some(invocation) = invocation else {
        if let Some(command) = runner.process.recorder.command_mut() {
            command.unrecognised = Some(path::name(name).into());
        }
        let input = runner.process.streams.input().map(without_secrets).unwrap_or_default();
        runner.process.emit_unknown(&input);
        return runner.process.may_fail();
    };
    runner.process.recorder.name_program(argv, invocation.prefix.clone());
    weigh_words(runner.process, argv, &invocation);
    run_entry(runner, &mut ProgramCall { argv, spans, whole: runner.process.recorder.cause(), invocation })
}

/// Reads a script that its `#!` line starts. It stays the program that it was, in the table or not.
fn run_by_its_language(runner: &mut Runner<'_, '_>, name: &str, argv: &[String], spans: &[Span]) {
    if let Some(language) = language_of(runner.process, name) {
        let call =
            ProgramCall { argv, spans, whole: runner.process.recorder.cause(), invocation: Invocation::default() };
        run_source_file(runner, &call, language, name, argv.get(1..).unwrap_or_default());
    }
}

/// A program whose name is not fully known.
fn run_computed(runner: &mut Runner<'_, '_>, name: &str, argv: &[String], spans: &[Span]) -> Outcome {
    runner.process.unknown("a program whose name is computed");
    runner.process.check_provenance(name);
    let known = name.replace(Hole::Perhaps.char(), "");
    let rest = argv.get(1..).unwrap_or_default();
    if !known.is_empty() && text::is_known(&known) {
        runner.execute(&[&[known], rest].concat(), spans);
    } else if text::has_wildcard(name) && name.contains('/') {
        // `/bin/r?` runs whichever file it matches.
        for found in runner.process.matching_paths(&known, Descent::Everywhere) {
            runner.execute(&[&[found], rest].concat(), spans);
        }
    } else if known.chars().all(text::is_hole) && !rest.is_empty() {
        // It may be empty, or a wrapper: `$SUDO rm -rf /`.
        runner.execute(rest, spans.get(1..).unwrap_or_default());
        if let Some(command) = runner.process.recorder.command_mut() {
            command.unrecognised = None;
        }
    }
    runner.process.record(Action::Change);
    runner.process.emit_unknown("");
    runner.process.may_fail()
}

/// Whether a file named like a program in the table only starts that program: `./gradlew`, `.venv/bin/pytest`.
fn is_launcher(name: &str, invocation: &Invocation<'_>) -> bool {
    let is_installed =
        ["node_modules/.bin/", "venv/bin/", "vendor/bin/", "/shims/"].iter().any(|bin| name.contains(bin));
    is_installed
        || ["gradlew", "mvnw"].contains(&path::name(name))
        || (!invocation.verb.is_empty() && name.ends_with("bin/rails"))
}
