//! A project's tasks, and the scripts of its `package.json`.

use super::sources::run_source_file;
use crate::base::{path, text};
use crate::catalog::table::{Argument, DeclaredEffect};
use crate::catalog::tasks::{BUILD_WORDS, OTHER_WORDS};
use crate::eval::process::{Descent, Follow, Process};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::packages::{Monorepo, Package};
use crate::eval::programs::runner::Runner;
use crate::eval::programs::scripts::language_of;
use crate::facts::effects::{Action, Target};
use crate::parse::languages::Language;
use crate::parse::syntax::Span;

pub fn is_build(task: &str) -> bool {
    let has_any = |list: &[&str]| task.split([':', '-', '_']).any(|word| list.contains(&word));
    has_any(BUILD_WORDS) && !has_any(OTHER_WORDS)
}

/// The path and text of the first of these files in the working directory, or also above it.
pub fn nearest_file(process: &mut Process<'_>, names: &[&str], searches_upward: bool) -> Option<(String, String)> {
    let start = process.target(".", Follow::Yes).path;
    let directories = path::ancestors(&start).take(if searches_upward { 32 } else { 1 });
    let file = directories
        .flat_map(|directory| names.iter().map(move |name| path::join(directory, name)))
        .find(|file| process.exists(file))?;
    let source = process.source_text(&Target { path: file.clone(), ..Target::default() });
    let source = match source {
        Ok(source) => source,
        Err(why) => {
            process.unknown(&format!("the tasks in {file} ({why})"));
            return None;
        }
    };
    process.check_provenance(&source);
    Some((file, source))
}

pub fn nearest_file_above(process: &mut Process<'_>, names: &[&str]) -> Option<(String, String)> {
    nearest_file(process, names, true)
}

/// A task counts as a build where it is named like one. What it runs is judged by itself.
pub fn record_task(process: &mut Process<'_>, name: &str) {
    if !text::is_known(name) {
        process.unknown("a script whose name is computed");
    }
    // Where the directory is not known, neither is the file that says what the task does.
    let is_read = text::is_known(process.cwd()) || !process.place.is_local();
    process.record(if is_build(name) && is_read { Action::Build } else { Action::Change });
}

/// Runs a script of the nearest `package.json`, if it has one of that name.
pub fn run_package_script(runner: &mut Runner<'_, '_>, call: &ProgramCall<'_>, task: &Argument) -> Option<()> {
    let arguments: Vec<String> = words_of(call, task).0.iter().skip(1).filter(|word| *word != "--").cloned().collect();
    let mut has_run = false;
    for package in packages_here(runner.process, call) {
        for name in package.scripts_for(&task.value) {
            record_task(runner.process, name);
            package.run_script(runner, name, &arguments);
            has_run = true;
        }
    }
    if !has_run {
        run_without_script(runner, call, task);
    }
    has_run.then_some(())
}

/// The package of the working directory. In `for d in packages/*; do (cd $d && …)`, that is any of several.
fn packages_here(process: &mut Process<'_>, call: &ProgramCall<'_>) -> Vec<Package> {
    if call.invocation.has("--top-level") {
        return Monorepo::find(process, &[]).packages.into_iter().take(1).collect();
    }
    if !text::has_wildcard(process.cwd()) {
        return Package::nearest(process).into_iter().collect();
    }
    let files = process.matching_paths("package.json", Descent::OwnFiles);
    files.iter().filter_map(|file| path::parent(file)).map(|directory| Package::at(process, directory)).collect()
}

/// Where there is no such script, every runner but npm runs a program of that name.
pub fn run_without_script(runner: &mut Runner<'_, '_>, call: &ProgramCall<'_>, task: &Argument) {
    let (words, spans) = words_of(call, task);
    if call.invocation.name == "bun" && language_of(runner.process, &task.value) == Some(Language::JavaScript) {
        return run_source_file(runner, call, Language::JavaScript, &task.value, words.get(1..).unwrap_or_default());
    }
    let program = runner.process.machine.additions.programs.invocation(words);
    let builds = program.as_ref().is_some_and(|program| program.effects.contains(&DeclaredEffect::Build));
    let is_program = builds || program.is_some_and(|program| !program.verb.is_empty() || words.len() > 1);
    if is_program && call.invocation.name != "npm" && !is_build(&task.value) {
        runner.execute(words, spans);
        // `pnpm vitest run` is as much a build as `vitest run` is.
        if builds && text::is_known(runner.process.cwd()) {
            return;
        }
    }
    record_task(runner.process, &task.value);
}

/// The task's name and its arguments, where they were typed.
fn words_of<'c>(call: &'c ProgramCall<'_>, task: &Argument) -> (&'c [String], &'c [Span]) {
    call.tail(if task.word == 0 { call.argv.len() } else { task.word })
}
