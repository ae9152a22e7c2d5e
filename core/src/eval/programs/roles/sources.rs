//! Code in other languages: hands it to its reader, and records what that says it does.

use super::databases::{change_data, database, destroy_data, with_files_located};
use super::dumps;
use crate::base::text;
use crate::catalog::libraries::scripts;
use crate::catalog::table::{Argument, DeclaredEffect, Role};
use crate::eval::code::{self, Source, Standing};
use crate::eval::process::{Copying, Descent, Existing, Follow, Origin, Routine, Scopes, unknown_from};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::disguises::says_yes_in_code;
use crate::eval::programs::project_files::{ProjectFiles, script_at};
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
            Role::SourceFile(language) => {
                run_source_file(runner, call, language, &argument.value, &arguments_of(call, argument))
            }
            _ => {}
        });
        has_source |= matches!(argument.role, Role::Source(_) | Role::SourceFile(_));
    }
    for declared in &call.invocation.effects {
        if let (DeclaredEffect::Stdin(language), false) = (declared, has_source) {
            run_source_file(runner, call, *language, "-", &operands(call));
        }
    }
}

fn operands(call: &ProgramCall<'_>) -> Vec<String> {
    let is_argument = |argument: &&Argument| !matches!(argument.role, Role::Source(_) | Role::SourceFile(_));
    call.invocation.operands().filter(is_argument).map(|argument| argument.value.clone()).collect()
}

/// An interpreter leaves every word after the script to the script.
fn arguments_of(call: &ProgramCall<'_>, script: &Argument) -> Vec<String> {
    match script.role {
        Role::SourceFile(language) if scripts::is_read(language) => call.tail(script.word + 1).0.to_vec(),
        _ => operands(call),
    }
}

pub fn run_source_file(
    runner: &mut Runner<'_, '_>,
    call: &ProgramCall<'_>,
    language: Language,
    word: &str,
    arguments: &[String],
) {
    let matches =
        if text::has_wildcard(word) { runner.process.matching_paths(word, Descent::Everywhere) } else { Vec::new() };
    if !matches.is_empty() {
        for file in &matches {
            run_source_file(runner, call, language, file, arguments);
        }
        return;
    }
    let is_piped = word == "-" || word.starts_with("/dev/");
    let file = runner.process.target(word, Follow::Yes).path;
    let is_just_written = runner.process.disk.get(&file).is_some();
    let content = runner.process.read_content(word);
    let is_copy =
        runner.process.holes.origin_of(content.trim()).is_some_and(|origin| matches!(origin, Origin::File(_)));
    if is_general(language) && !is_piped && (!is_just_written || (is_copy && scripts::is_read(language))) {
        return run_script(runner, call, language, &file, arguments);
    }
    let dump = if language == Language::Sql { dumps::statements(runner.process, &content) } else { None };
    let text = dump.unwrap_or_else(|| runner.process.with_file_text(&content).map_or(content, |(_, text)| text));
    let mut source = Source::typed(&text);
    source.file.path = Some(file).filter(|_| !is_piped);
    run_code(runner, call, language, &source, arguments);
}

/// Runs a program of the project. Whatever is found in it, it may do more.
fn run_script(
    runner: &mut Runner<'_, '_>,
    call: &ProgramCall<'_>,
    language: Language,
    named: &str,
    arguments: &[String],
) {
    runner.process.record(Action::Change);
    if !scripts::is_read(language) || !runner.process.place.is_local() || !text::is_known(named) {
        return;
    }
    let endings: &[&str] = match language {
        Language::Python => &["", "/__main__.py"],
        Language::JavaScript => &["", ".js", ".ts", "/index.js", "/index.ts"],
        _ => &[""],
    };
    let mut files = endings.iter().map(|ending| format!("{named}{ending}"));
    let Some(file) = files.find(|file| runner.process.exists(file) && !runner.process.is_directory(file)) else {
        return;
    };
    let Some(source) = script_at(runner.process, &file) else { return };
    let frame =
        runner.process.frame.within(runner.process.frame.dialect(), runner.process.recorder.cause(), None, Some(&file));
    runner.in_frame(frame, |runner| {
        runner.unless_running(Routine::Text(format!("{file} {}", arguments.join(" "))), |runner| {
            run_code(runner, call, language, &source, arguments);
            runner.process.may_fail()
        })
    });
}

pub fn run_source(runner: &mut Runner<'_, '_>, call: &ProgramCall<'_>, language: Language, source: &str) {
    run_code(runner, call, language, &Source::typed(source), &operands(call));
}

fn run_code(
    runner: &mut Runner<'_, '_>,
    call: &ProgramCall<'_>,
    language: Language,
    source: &Source,
    arguments: &[String],
) {
    if runner.process.is_cut_short() {
        return;
    }
    if source.file.standing == Standing::Typed {
        runner.process.budget.spend(source.text.len() / 16);
        if is_general(language) || language == Language::Awk {
            runner.process.check_provenance(&source.text);
        }
    }
    if is_general(language) && says_yes_in_code(&source.text) {
        runner.process.record(Action::Hazard(Hazard::GuardChange, Vec::new()));
    }
    let cwd = runner.process.cwd().to_owned();
    let files = ProjectFiles::new(runner.process);
    let surroundings = Surroundings { cwd: &cwd, arguments, variable: &|name| files.variable(name) };
    let effects = code::effects(language, source, &surroundings, &files);
    runner.keeping_dirs(|runner| {
        for effect in effects {
            if runner.process.is_cut_short() {
                break;
            }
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
        CodeEffect::Edit(file) => runner.process.write_content(&file, Writing::Edit, &unknown),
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
