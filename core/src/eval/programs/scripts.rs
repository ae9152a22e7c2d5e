//! Programs that are files of the project.

use super::call::ProgramCall;
use super::runner::Runner;
use crate::base::{path, text};
use crate::catalog::libraries;
use crate::catalog::table::Argument;
use crate::eval::process::{Follow, Made, Process};
use crate::parse::languages::Language;
use crate::parse::syntax::Shell;

/// The language of a shell, by the name of its program.
pub fn shell_named(program: &str) -> Option<Shell> {
    match path::name(program).to_ascii_lowercase().trim_end_matches(".exe") {
        "sh" | "dash" | "ash" | "posh" | "yash" => Some(Shell::Sh),
        "bash" | "rbash" | "ksh" | "mksh" => Some(Shell::Bash),
        "zsh" | "rzsh" => Some(Shell::Zsh),
        name if name.starts_with("zsh-") => Some(Shell::Zsh),
        "pwsh" | "powershell" => Some(Shell::PowerShell),
        "cmd" => Some(Shell::Cmd),
        _ => None,
    }
}

/// The shell that runs a file with this name and this start, if it is a shell script.
fn shell_of(name: &str, start: &str) -> Option<Shell> {
    match (start.strip_prefix("#!"), name.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase()).as_deref()) {
        (Some(line), _) => line.lines().next()?.split_whitespace().find_map(shell_named),
        (None, Some("ps1")) => Some(Shell::PowerShell),
        (None, Some("bat" | "cmd")) => Some(Shell::Cmd),
        (None, Some("zsh")) => Some(Shell::Zsh),
        (None, None | Some("sh" | "bash")) => {
            (!start.contains(['\0', '\u{FFFD}']) && !start.is_empty()).then_some(Shell::Bash)
        }
        (None, Some(_)) => None,
    }
}

/// Enough of a file to tell what runs it.
fn start_of(process: &Process<'_>, file: &str) -> Option<String> {
    match process.disk.get(file) {
        Some(Made::File(content)) => Some(content.chars().take(256).collect()),
        _ if !process.place.is_local() || !text::is_known(file) => None,
        _ => Some(text::decode(&process.machine.host.read(file, 0, 256).unwrap_or_default())),
    }
}

/// The language of a file of Python, JavaScript, Ruby or Perl.
pub fn language_of(process: &Process<'_>, word: &str) -> Option<Language> {
    let file = process.target(word, Follow::Yes).path;
    let start = start_of(process, &file).filter(|start| !start.is_empty())?;
    libraries::scripts::language_of(path::name(&file), &start)
}

/// Follows a program that is named by its path, if it is a shell script.
pub fn run_as_script(runner: &mut Runner<'_, '_>, argv: &[String]) -> bool {
    let Some(word) = argv.first() else { return false };
    let target = runner.process.target(word, Follow::Yes);
    let Some(start) = start_of(runner.process, &target.path) else { return false };
    let start = runner.process.with_file_text(&start).map_or(start, |(_, text)| text);
    runner.process.check_provenance(&start);
    if start.trim().chars().all(text::is_hole) {
        return false;
    }
    let name = path::name(&target.path);
    if let Some(language) = shell_of(name, &start) {
        runner.run_file_in_new_shell(word, language, argv);
        return true;
    }
    // What the command has just written is as good as typed, whatever it is called.
    let interpreter = match libraries::scripts::language_of(name, &start) {
        Some(Language::Python) => Some("python3"),
        Some(Language::JavaScript) => Some("node"),
        Some(Language::Ruby) => Some("ruby"),
        Some(Language::Perl) => Some("perl"),
        _ => start.strip_prefix("#!").and_then(|line| line.lines().next()?.split_whitespace().last()),
    };
    let Some(interpreter) = interpreter.filter(|_| runner.process.disk.get(&target.path).is_some()) else {
        return false;
    };
    runner.spawn(&[&[path::name(interpreter).to_owned()], argv].concat());
    true
}

/// Judges a framework's own script, such as `manage.py` or `artisan`, by its entry in the table.
pub fn run_as_tool(runner: &mut Runner<'_, '_>, call: &ProgramCall<'_>, script: &Argument) -> bool {
    let (words, spans) = call.tail(script.word);
    let programs = &runner.process.machine.additions.programs;
    let is_tool = script.is_operand && programs.invocation(words).is_some_and(|tool| !tool.verb.is_empty());
    if is_tool {
        runner.execute(words, spans);
    }
    is_tool
}
