//! Shells, here and on another host.

use crate::base::address::host_of;
use crate::catalog::table::Role;
use crate::eval::process::{Outcome, Process, Scopes, ShellOption};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::destinations;
use crate::eval::programs::interpreter::Interpreter;
use crate::eval::programs::roles::apply;
use crate::eval::programs::runner::Runner;
use crate::eval::programs::scripts::shell_named;
use crate::facts::effects::{Place, Reading};
use crate::parse::syntax::Shell;

pub fn bourne(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let dialect = call.argv.first().and_then(|name| shell_named(name));
    if dialect.is_none() {
        runner.process.unknown("code for a shell whose language is only partly read");
    }
    let dialect = dialect.unwrap_or(Shell::Bash);
    let mut words = call.tail(1).0;
    while let [flag, _, after @ ..] = words
        && matches!(flag.as_str(), "--rcfile" | "--init-file")
    {
        runner.process.unknown("a shell's start-up file");
        words = after;
    }
    runner.new_shell(dialect, &[], |started| start(started, call, words))
}

/// Does what a shell's words ask of it.
fn start(started: &mut dyn Interpreter<'_>, call: &ProgramCall<'_>, words: &[String]) -> Outcome {
    let language = started.language();
    let process = started.process();
    let (operands, _) = set_options(process, words, language);
    let flags = words.get(..words.len() - operands.len()).unwrap_or_default();
    let has = |letter: char| {
        flags.iter().any(|flag| flag.starts_with('-') && !flag.starts_with("--") && flag.contains(letter))
    };
    let has_long = |name: &str| flags.iter().any(|flag| flag == name);
    process.recorder.blame(call.span(call.argv.len() - operands.len()));
    match operands {
        _ if has_long("--version") || has_long("--help") => process.may_fail(),
        [file, ..] if has('n') && !has('c') => {
            process.read(file, Reading::Content);
            process.may_fail()
        }
        _ if has('n') => process.may_fail(),
        [code, arguments @ ..] if has('c') || has_long("--command") => {
            process.set_arguments(arguments);
            started.run_text(code)
        }
        [file, ..] if !has('s') => {
            process.set_arguments(operands);
            started.run_file(file).unwrap_or_default()
        }
        arguments => {
            process.recorder.blame(call.whole);
            process.set_arguments(&[&["sh".to_owned()], arguments].concat());
            started.run_file("-").unwrap_or_default()
        }
    }
}

pub fn ssh(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    match host_last(runner.process, call).as_ref().and_then(|argv| call.respelled(runner.process.machine, argv)) {
        Some(mut call) => {
            destinations::note(runner.process, call.argv, Some(&call.invocation));
            connect(runner, &mut call)
        }
        None => connect(runner, call),
    }
}

/// ssh goes on reading flags after the host. This moves the host behind them.
fn host_last(process: &Process<'_>, call: &ProgramCall<'_>) -> Option<Vec<String>> {
    let host = call
        .with_role(Role::Remote)
        .next()
        .filter(|_| call.first(Role::Shell).is_some_and(|it| it.starts_with('-')))?;
    let mut argv = [call.argv.get(..host.word)?, call.tail(host.word + 1).0].concat();
    let command = call.respelled(process.machine, &argv)?.with_role(Role::Remote).next().map(|first| first.word);
    argv.insert(command.unwrap_or(argv.len()), host.value.clone());
    Some(argv)
}

fn connect(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    for (key, code) in call.invocation.values("-o").filter_map(|option| option.value.split_once(['=', ' '])) {
        if ["proxycommand", "localcommand", "knownhostscommand"].contains(&key.to_ascii_lowercase().as_str()) {
            runner.run_in_new_shell(code, Shell::Sh, &[]);
        }
    }
    let outcome = apply(runner, call);
    let reads_commands = call.first(Role::Shell).is_none()
        && runner.process.streams.input().is_some()
        && !call.invocation.has("-N|-G|-O|-W");
    if let Some(host) = call.first(Role::Remote).filter(|_| reads_commands) {
        let place = Place::Remote(host_of(host).unwrap_or_else(|| host.into()));
        runner.elsewhere(place, Vec::new(), |runner| runner.run_file_in_new_shell("-", Shell::Bash, &[]));
    }
    outcome
}

/// The options that change what a command does, by letter and by name.
const OPTIONS: [(Option<char>, &str, ShellOption); 10] = [
    (Some('x'), "xtrace", ShellOption::Trace),
    (Some('e'), "errexit", ShellOption::ExitOnError),
    (Some('u'), "nounset", ShellOption::RefuseUnset),
    (Some('f'), "noglob", ShellOption::NoGlob),
    (Some('a'), "allexport", ShellOption::ExportAll),
    (Some('y'), "shwordsplit", ShellOption::SplitWords),
    (None, "dotglob", ShellOption::DotGlob),
    (None, "globdots", ShellOption::DotGlob),
    (None, "ksharrays", ShellOption::ArraysFromZero),
    (None, "extendedglob", ShellOption::ExtendedGlob),
];

/// Takes the options off the words of `set` or of a shell. Also says whether a `--` ended them.
pub fn set_options<'w>(process: &mut Process<'_>, mut words: &'w [String], language: Shell) -> (&'w [String], bool) {
    while let [word, after @ ..] = words
        && let Some(letters) = word.strip_prefix(['-', '+'])
    {
        words = after;
        if letters == "-" {
            return (words, true);
        }
        let letters = if letters.starts_with('-') { "" } else { letters };
        let mut long = "";
        if let (true, [name, after @ ..]) = (letters.contains(['o', 'O']), words) {
            (long, words) = (name, after);
        }
        switch_named_option(process, long, word.starts_with('-'));
        // To zsh, `-f` says to read no start-up files.
        let is_given = |letter: char| letters.contains(letter) && (letter != 'f' || language != Shell::Zsh);
        for (.., option) in OPTIONS.iter().filter(|(letter, ..)| letter.is_some_and(is_given)) {
            process.switch_option(*option, word.starts_with('-'));
        }
    }
    (words, false)
}

/// zsh ignores case and underscores in an option's name, and `no` before it turns it round.
pub fn switch_named_option(process: &mut Process<'_>, typed: &str, is_on: bool) {
    let typed = typed.to_ascii_lowercase().replace('_', "");
    for (_, name, option) in OPTIONS {
        if typed == name {
            process.switch_option(option, is_on);
        } else if typed.strip_prefix("no") == Some(name) || name.strip_prefix("no") == Some(&typed) {
            process.switch_option(option, !is_on);
        }
    }
}
