//! The command lines of `cmd`, `pwsh` and `wsl`.

use base64::Engine;

use crate::base::{path, text};
use crate::catalog::table::DeclaredEffect;
use crate::eval::process::{Outcome, Process};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::roles::apply;
use crate::eval::programs::runner::Runner;
use crate::facts::effects::{Action, Hazard};
use crate::parse::syntax::cmd::command_line;
use crate::parse::syntax::{Shell, Span};

/// The options of `pwsh` that take a value and run nothing, and their aliases.
const VALUED_OPTIONS: [&str; 9] = [
    "executionpolicy",
    "ep",
    "windowstyle",
    "outputformat",
    "of",
    "inputformat",
    "if",
    "configurationname",
    "settingsfile",
];

/// Puts what follows down to the words from `first` on.
fn blame_tail(process: &mut Process<'_>, call: &ProgramCall<'_>, first: usize) {
    process.recorder.blame(Span { start: call.span(first).start, end: call.whole.end });
}

pub fn cmd(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let is_switch = |word: &&String| word.starts_with('/');
    blame_tail(runner.process, call, 1 + call.argv.iter().skip(1).take_while(is_switch).count());
    start_cmd(runner, &command_line(call.tail(1).0))
}

/// cmd drops the first and the last quote of its text, unless they are the only ones and enclose a program's path.
fn without_outer_quotes(code: &str) -> String {
    let Some(inside) = code.strip_prefix('"') else { return code.into() };
    match inside.rsplit_once('"') {
        Some((program, _)) if path::looks_windows(program) && !program.contains(['"', '&', '|', '/']) => code.into(),
        Some((before, after)) => [before, after].concat(),
        None => inside.into(),
    }
}

pub fn powershell(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let is_old = call.invocation.prefix.first().is_some_and(|name| name.to_ascii_lowercase().starts_with("powershell"));
    let mut words = call.argv.iter().enumerate().skip(1);
    while let Some((index, word)) = words.next() {
        let option = word.trim_start_matches(['-', '/']).to_ascii_lowercase();
        let is_option =
            word.starts_with(['-', '/']) && !option.is_empty() && option.bytes().all(|byte| byte.is_ascii_alphabetic());
        let is = |name: &str| is_option && name.starts_with(&option);
        let first = index + usize::from(is_option);
        let rest = call.tail(first).0;
        blame_tail(runner.process, call, first);
        if is("command") || (!is_option && (is_old || (word.contains(' ') && !word.ends_with(".ps1")))) {
            return if rest == ["-"] { run_input(runner, Shell::PowerShell) } else { run(runner, &rest.join(" ")) };
        } else if is("commandwithargs") || is("cwa") {
            return run(runner, rest.first().map_or("", String::as_str));
        } else if is("file") || !is_option {
            let file = runner.process.windows_path(rest.first().map_or("-", String::as_str));
            return runner.run_file_in_new_shell(&file, Shell::PowerShell, rest);
        } else if is("encodedcommand") || is("ec") {
            return run_encoded(runner, rest.first().map_or("", String::as_str));
        } else if (VALUED_OPTIONS.into_iter().any(is) && option != "i" && option != "s") || (is("version") && is_old) {
            words.next();
        } else if is("workingdirectory") || is("wd") {
            runner
                .process
                .move_into(&runner.process.windows_path(words.next().map_or(".", |(_, directory)| directory)));
        } else if is("version") || is("help") {
            runner.process.emit_unknown("");
            return runner.process.may_fail();
        }
    }
    run_input(runner, Shell::PowerShell)
}

fn run(runner: &mut Runner<'_, '_>, code: &str) -> Outcome {
    runner.run_in_new_shell(code, Shell::PowerShell, &[])
}

/// Encoding is the usual way round quoting, so text that can be decoded is judged for what it says.
fn run_encoded(runner: &mut Runner<'_, '_>, encoded: &str) -> Outcome {
    if !text::is_known(encoded) {
        return run(runner, encoded);
    }
    let Ok(bytes) = base64::engine::general_purpose::STANDARD.decode(encoded.trim()) else {
        runner.process.record(Action::Hazard(Hazard::RunDecoded, Vec::new()));
        return runner.process.may_fail();
    };
    let units: Vec<u16> = bytes.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)).collect();
    run(runner, &text::sanitize(&String::from_utf16_lossy(&units)))
}

pub fn wsl(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    if call.invocation.value("-u") == Some("root") {
        runner.process.record(Action::Hazard(Hazard::Privilege, Vec::new()));
    }
    let operands = call.operands();
    let starts_at_home = operands.first().is_some_and(|first| first.value == "~");
    let first =
        operands.get(usize::from(starts_at_home)).filter(|_| call.invocation.effects == [DeclaredEffect::Change]);
    let Some(first) = first else { return apply(runner, call) };
    match call.invocation.value("--cd").or(starts_at_home.then_some("~")) {
        Some("~") => runner.process.move_into(&runner.process.variable("HOME")),
        Some(directory) => runner.process.move_into(directory),
        None => {}
    }
    let (words, spans) = call.tail(first.word);
    if call.invocation.has("-e") {
        return runner.execute(words, spans);
    }
    blame_tail(runner.process, call, first.word);
    let code = if let [only] = words { only.clone() } else { command_line(words) };
    runner.run_in_new_shell(&code, Shell::Bash, &[])
}

/// Runs `cmd` with this text after its name.
pub fn start_cmd(runner: &mut Runner<'_, '_>, line: &str) -> Outcome {
    // cmd cannot start on a share, and goes on in the Windows directory instead.
    if path::is_on_share(runner.process.cwd()) {
        let before = runner.process.dirs.clone();
        runner.process.dirs = before.moved_to(vec!["C:/Windows".into()]);
        start_cmd(runner, line);
        runner.process.dirs = before;
        return runner.process.may_fail();
    }
    let mut rest = line.trim_start();
    // Git Bash needs the slash doubled.
    while let Some(switch) = rest.strip_prefix("//").or(rest.strip_prefix('/')) {
        if let Some(code) = switch.strip_prefix(['c', 'C', 'k', 'K', 'r', 'R']) {
            return runner.run_in_new_shell(&without_outer_quotes(code.trim_start()), Shell::Cmd, &[]);
        }
        rest = switch.trim_start_matches(|next: char| next != '/' && !next.is_whitespace()).trim_start();
    }
    run_input(runner, Shell::Cmd)
}

fn run_input(runner: &mut Runner<'_, '_>, language: Shell) -> Outcome {
    runner.run_file_in_new_shell("-", language, &[])
}
