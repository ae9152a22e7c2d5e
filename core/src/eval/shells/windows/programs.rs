//! How a Windows shell finds a program, and spells its paths.

use crate::catalog::table::{Role, Table};
use crate::eval::process::{Follow, Process, split_last};
use crate::eval::programs::Runner;
use crate::parse::syntax::Span;

pub fn names_path(role: Role) -> bool {
    use Role::*;
    matches!(
        role,
        Read | ReadTree
            | Load
            | List
            | Upload
            | Write
            | Edit
            | Create
            | WriteInto
            | Delete
            | DeleteTree
            | Mode
            | ModeTree
    )
}

/// With a Unix temp directory, `%TEMP%\job` would read as a switch.
pub fn unlike_switch(word: String) -> String {
    if word.starts_with("/tmp\\") { word.replace('\\', "/") } else { word }
}

/// Runs a program within the current command, as a Windows shell finds it.
pub fn run_windows_program(runner: &mut Runner<'_, '_>, argv: &[String], spans: &[Span]) {
    let Some((typed, arguments)) = argv.split_first() else { return };
    let mut argv: Vec<String> = argv.iter().cloned().map(unlike_switch).collect();
    let lower = typed.to_ascii_lowercase();
    let windows_own = format!("win:{}", lower.rsplit(r"\system32\").next().unwrap_or_default());
    // With `-x` options, `find` or `sort` is the Unix program that Git and PowerShell on Linux put first.
    let has_dashes = arguments.iter().any(|argument| argument.starts_with('-'));
    let has_namesake = ["find", "sort", "timeout", "tree", "more"].contains(&lower.trim_end_matches(".exe"));
    let name = if Table::is_built_in(&windows_own) && !(has_dashes && has_namesake) {
        windows_own
    } else if typed.contains(['/', '\\']) {
        with_ending(runner.process, &runner.process.windows_path(typed))
    } else if Table::is_built_in(&lower) {
        lower
    } else {
        typed.clone()
    };
    argv.splice(..1, [name]);
    let invocation = runner.process.machine.additions.programs.invocation(&argv);
    for argument in invocation.iter().flat_map(|invocation| invocation.operands()).filter(|it| names_path(it.role)) {
        if let Some(word) = argv.get_mut(argument.word).filter(|word| **word == argument.value) {
            *word = runner.process.windows_glob(word);
        }
    }
    // Paths that have no role, such as git's pathspecs, are known by being there.
    for word in argv.iter_mut().skip(1).filter(|word| word.find('\\').is_some_and(|at| at > 0)).take(64) {
        let converted = runner.process.windows_path(word);
        let named = if converted.contains('*') { split_last(&converted).0 } else { &converted };
        if runner.process.exists(&runner.process.target(named, Follow::No).path) {
            *word = converted;
        }
    }
    runner.execute(&argv, spans);
    if let Some(name) = runner.process.recorder.command_mut().and_then(|command| command.prefix.first_mut()) {
        *name = name.trim_start_matches("win:").into();
    }
}

/// cmd and `Start-Process` look in the working directory first, where an earlier step may have put the program.
pub fn found_here(process: &Process<'_>, program: &str) -> String {
    let is_here = !program.contains(['/', '\\'])
        && program.contains('.')
        && process.disk.get(&process.target(program, Follow::Yes).path).is_some();
    if is_here { format!("./{program}") } else { program.into() }
}

/// A script may be named without its ending.
pub fn with_ending(process: &Process<'_>, program: &str) -> String {
    let mut candidates = [".ps1", ".bat", ".cmd"].into_iter().map(|ending| format!("{program}{ending}"));
    let has_ending = split_last(program).1.contains('.');
    candidates
        .find(|file| !has_ending && process.exists(&process.target(file, Follow::Yes).path))
        .unwrap_or(program.into())
}
