//! Code in other languages: hands it to its reader, and records what that says it does.

use super::databases::{change_data, database, destroy_data, with_files_located};
use super::dumps;
use crate::base::text;
use crate::catalog::table::{Argument, DeclaredEffect, Role};
use crate::eval::code;
use crate::eval::process::{Copying, Descent, Existing, Follow, Routine, Scopes, unknown_from};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::disguises::says_yes_in_code;
use crate::eval::programs::runner::Runner;
use crate::eval::programs::scripts::run_as_tool;
use crate::facts::effects::{Action, Deleting, Hazard, Reading, Secret, Writing};
use crate::parse::languages::{CodeEffect, Language, Surroundings};
use crate::parse::syntax::Shell;

fn is_general(language: Language) -> bool {
    use Language::{Awk, Jq, Mongo, Redis, Sed, Sql};
    !matches!(language, Sed | Awk | Jq | Sql | Redis | Mongo)
}

/// Runs the source that a call is given in its words, in files or on its standard input.
pub fn run_sources(runner: &mut Runner<'_, '_>, call: &ProgramCall<'_>) {
    let mut has_source = call.first(Role::Script).is_some();
    for argument in &call.invocation.arguments {
        runner.because_of(call.span(argument.word), |runner| match argument.role {
            Role::Source(language) => run_source(runner, call, language, &argument.value),
            Role::SourceFile(language) if is_general(language) && run_as_tool(runner, call, argument) => {}
            Role::SourceFile(language) => run_source_file(runner, call, language, &argument.value),
            _ => {}
        });
        has_source |= matches!(argument.role, Role::Source(_) | Role::SourceFile(_));
    }
    for declared in &call.invocation.effects {
        if let (DeclaredEffect::Stdin(language), false) = (declared, has_source) {
            run_source_file(runner, call, *language, "-");
        }
    }
}

fn run_source_file(runner: &mut Runner<'_, '_>, call: &ProgramCall<'_>, language: Language, word: &str) {
    let matches =
        if text::has_wildcard(word) { runner.process.matching_paths(word, Descent::Everywhere) } else { Vec::new() };
    if !matches.is_empty() {
        for file in &matches {
            run_source_file(runner, call, language, file);
        }
        return;
    }
    let is_piped = word == "-" || word.starts_with("/dev/");
    let is_just_written = runner.process.disk.get(&runner.process.target(word, Follow::Yes).path).is_some();
    let content = runner.process.read_content(word);
    // A project's own programs are too large to read through. Queries and filters are not.
    if is_general(language) && !is_piped && !is_just_written {
        return runner.process.record(Action::Change);
    }
    let dump = if language == Language::Sql { dumps::statements(runner.process, &content) } else { None };
    let source = dump.unwrap_or_else(|| runner.process.with_file_text(&content).map_or(content, |(_, text)| text));
    run_source(runner, call, language, &source);
}

pub fn run_source(runner: &mut Runner<'_, '_>, call: &ProgramCall<'_>, language: Language, source: &str) {
    runner.process.budget.spend(source.len() / 16);
    if is_general(language) || language == Language::Awk {
        runner.process.check_provenance(source);
    }
    if is_general(language) && says_yes_in_code(source) {
        runner.process.record(Action::Hazard(Hazard::GuardChange, Vec::new()));
    }
    let is_argument = |argument: &&Argument| !matches!(argument.role, Role::Source(_) | Role::SourceFile(_));
    let arguments: Vec<String> =
        call.invocation.operands().filter(is_argument).map(|argument| argument.value.clone()).collect();
    let effects = code::effects(
        language,
        source,
        &Surroundings {
            cwd: runner.process.cwd(),
            arguments: &arguments,
            variable: &|name| runner.process.variable(name),
        },
    );
    runner.keeping_dirs(|runner| {
        for effect in effects {
            perform(runner, call, language, effect);
        }
    });
}

fn perform(runner: &mut Runner<'_, '_>, call: &ProgramCall<'_>, language: Language, effect: CodeEffect) {
    let unknown = unknown_from("");
    match effect {
        CodeEffect::Read(file) => {
            let content = runner.process.read_content(&file);
            runner.process.emit_unknown(&content);
        }
        CodeEffect::Load(file) => drop(runner.process.read(&file, Reading::Content)),
        CodeEffect::List(file) => drop(runner.process.read(&file, Reading::Names)),
        CodeEffect::Write(file) => runner.process.write_content(&file, Writing::Replace, &unknown),
        CodeEffect::Append(file) => runner.process.write_content(&file, Writing::Append, &unknown),
        CodeEffect::WriteInto(directory) => drop(runner.process.write(&directory, Writing::Inside)),
        CodeEffect::MakeDirectory(directory) => drop(runner.process.write(&directory, Writing::Create)),
        CodeEffect::Delete { path, recursive } => {
            runner.process.delete(&path, if recursive { &Deleting::Tree } else { &Deleting::File })
        }
        CodeEffect::Copy { from, to } => runner.process.copy(
            &from,
            &runner.process.landing(&from, &to),
            Copying::TREE,
            runner.process.recorder.cause(),
        ),
        CodeEffect::Move { from, to } => {
            runner.process.rename(&from, &runner.process.landing(&from, &to), runner.process.recorder.cause())
        }
        CodeEffect::Link { target, link } => runner.process.link(&target, &link, Existing::Keep),
        CodeEffect::ChangeMode(file) => runner.process.change_mode(&file, false),
        CodeEffect::ChangeDirectory(directory) => runner.process.move_into(&directory),
        CodeEffect::Shell(code) => drop(runner.run_in_new_shell(&code, Shell::Sh, &[])),
        CodeEffect::Spawn(argv) => drop(runner.spawn(&argv)),
        CodeEffect::Evaluate(code) => drop(runner.unless_running(Routine::Text(code.clone()), |runner| {
            if !runner.process.budget.is_spent() {
                run_source(runner, call, language, &code);
            }
            runner.process.may_fail()
        })),
        CodeEffect::Connect(address) => runner.process.connect(&address, false),
        CodeEffect::ShowVariable(name) => runner.process.emit_unknown(&runner.process.variable(&name)),
        CodeEffect::ShowEnvironment => runner.process.emit_unknown(&runner.process.holes.secret(Secret::Environment)),
        CodeEffect::ChangeData => change_data(runner.process, call),
        CodeEffect::DestroyData(what) => destroy_data(runner.process, call, what, database(runner.process, call)),
        CodeEffect::DestroyDataIn(what, names) => {
            destroy_data(runner.process, call, what, with_files_located(runner.process, names))
        }
        CodeEffect::Unknown(what) => runner.process.unknown(&what),
    }
}
