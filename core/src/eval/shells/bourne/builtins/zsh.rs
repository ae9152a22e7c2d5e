//! The built-ins of zsh alone.

use super::{Builtin, has, options};
use crate::base::text::{self, Hole};
use crate::eval::process::{Outcome, ShellOption, scalar, unknown_from};
use crate::eval::programs::{Interpreter, switch_named_option};
use crate::eval::shells::bourne::state::Bourne;
use crate::facts::cautions::Concern;
use crate::parse::syntax::Span;

pub fn find(name: &str) -> Option<Builtin> {
    Some(match name {
        "print" => print,
        "emulate" => emulate,
        "zargs" => each_argument,
        "-" => |shell, argv, spans| {
            shell.run_builtin_or_program(argv.get(1..).unwrap_or_default(), spans.get(1..).unwrap_or_default())
        },
        "autoload" | "zmodload" | "zstyle" | "whence" | "where" | "rehash" | "unfunction" | "bindkey" => {
            |shell, argv, _| {
                if let Some(name) = argv.first().filter(|name| text::is_among(name, "autoload zmodload zstyle")) {
                    shell.process.caution(Concern::Steering(name.clone()));
                }
                shell.process.emit_unknown("");
                shell.process.may_fail()
            }
        }
        _ => return None,
    })
}

/// `setopt` and `unsetopt`.
pub fn switch_options(shell: &mut Bourne<'_, '_>, argv: &[String], _: &[Span]) -> Outcome {
    let sets = argv.first().is_some_and(|name| name == "setopt");
    for name in options(argv, "").1 {
        // `globsubst` and `promptsubst` have values evaluated.
        if !text::is_known(name) || name.to_ascii_lowercase().contains("subst") {
            shell.process.caution(Concern::Evaluation);
        }
        switch_named_option(shell.process, name, sets);
    }
    shell.process.may_fail()
}

fn print(shell: &mut Bourne<'_, '_>, argv: &[String], spans: &[Span]) -> Outcome {
    let (flags, words) = options(argv, "uCfvxX");
    if let Some(span) = argv.iter().position(|word| Hole::Secret.is_in(word)).and_then(|word| spans.get(word)) {
        shell.process.recorder.blame(*span);
    }
    if has(&flags, "Pf") {
        shell.process.caution(Concern::Evaluation);
    }
    let mut printed = words.join(if has(&flags, "lN") { "\n" } else { " " });
    if has(&flags, "fPDoOmcC") || (printed.contains('\\') && !has(&flags, "rR")) {
        printed = unknown_from(&flags.iter().fold(printed, |all, (_, value)| all + value));
    }
    match flags.iter().find(|(letter, _)| *letter == 'v') {
        Some((_, name)) => {
            shell.process.weigh_name(name);
            shell.process.assign(*name, vec![scalar(printed)]);
        }
        None => shell.process.emit(&if has(&flags, "n") { printed } else { printed + "\n" }),
    }
    shell.process.succeeds()
}

/// `emulate sh`, for the rest of the script or for the text after `-c`.
fn emulate(shell: &mut Bourne<'_, '_>, argv: &[String], _: &[Span]) -> Outcome {
    let [other, rest @ ..] = options(argv, "").1 else { return shell.process.may_fail() };
    let mark = shell.process.scope.mark();
    for option in [ShellOption::SplitWords, ShellOption::ArraysFromZero] {
        shell.process.switch_option(option, text::is_among(other, "sh ksh bash"));
    }
    let Some(code) = rest.iter().skip_while(|word| *word != "-c").nth(1) else { return shell.process.succeeds() };
    let outer = shell.process.scope.before(mark);
    let outcome = shell.run_text(code);
    shell.process.scope.restore(outer);
    outcome
}

/// `zargs [options] -- files -- command`.
fn each_argument(shell: &mut Bourne<'_, '_>, argv: &[String], _: &[Span]) -> Outcome {
    let words = argv.get(1..).unwrap_or_default();
    let start = if words.first().is_some_and(|word| word.starts_with('-')) { 1 } else { 0 };
    let mut groups = words.splitn(start + 2, |word| word == "--").skip(start);
    match (groups.next(), groups.next()) {
        (Some(files), Some(command)) => shell.runner().spawn(&[command, files].concat()),
        _ => {
            shell.process.emit_unknown(&words.concat());
            shell.process.may_fail()
        }
    }
}
