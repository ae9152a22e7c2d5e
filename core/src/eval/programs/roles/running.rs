//! The words that are commands, scripts or shell text.

use super::sources::{run_source_file, run_sources};
use super::tasks::run_package_script;
use crate::base::text::Hole;
use crate::catalog::table::{Argument, Role};
use crate::eval::process::Scopes;
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::runner::Runner;
use crate::eval::programs::scripts::{language_of, run_as_script, run_as_tool};
use crate::facts::effects::{Action, Class, Place, Reading};
use crate::parse::syntax::{Shell, Span};

/// Whose output a call's output is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Printer {
    Itself,
    /// That of the command that it runs.
    Inner,
}

/// Runs the commands and code among the arguments.
pub fn run_arguments(runner: &mut Runner<'_, '_>, call: &ProgramCall<'_>) -> Printer {
    let assignment =
        |argument: &Argument| argument.value.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned()));
    let environment: Vec<(String, String)> = call.with_role(Role::Env).filter_map(assignment).collect();
    if let Some(command) = runner.process.recorder.command_mut() {
        command.env.extend_from_slice(&environment);
    }
    runner.with_environment(&environment, |runner| {
        let mut printer = Printer::Itself;
        for argument in &call.invocation.arguments {
            printer =
                printer.max(runner.because_of(call.span(argument.word), |runner| run_argument(runner, call, argument)));
        }
        run_sources(runner, call);
        printer
    })
}

fn run_argument(runner: &mut Runner<'_, '_>, call: &ProgramCall<'_>, argument: &Argument) -> Printer {
    let (words, spans) = call.tail(argument.word);
    match argument.role {
        Role::Command | Role::PackageCommand => {
            if call.invocation.unlisted.is_some_and(|flag| flag + 1 == argument.word) {
                runner
                    .process
                    .unknown("whether the word after a flag that is not in the table is its value or the program");
            }
            let mut words = words.to_vec();
            // The first may be the value of a flag, or a package with a version.
            let Some(program) = words.first_mut() else { return Printer::Itself };
            *program =
                if argument.role == Role::Command { &argument.value } else { program_of_package(&argument.value) }
                    .into();
            runner.process.recorder.blame(
                spans
                    .first()
                    .zip(spans.last())
                    .map_or(call.whole, |(first, last)| Span { start: first.start, end: last.end }),
            );
            runner.execute(&words, spans);
            // `npx ls` fetches a package of that name, which need not be the program that we know.
            let is_harmless =
                runner.process.recorder.command().is_some_and(|command| command.class() == Class::SafeRead);
            if argument.role == Role::PackageCommand && is_harmless {
                runner.process.record(Action::Connect { host: None, read_only: false });
            }
        }
        Role::Shell => {
            let is_remote = matches!(runner.process.place.get(), Place::Remote(_));
            if let Some(last) = spans.last().filter(|_| argument.is_operand) {
                runner.process.recorder.blame(Span { end: last.end, ..call.span(argument.word) });
            }
            runner.run_in_new_shell(&argument.value, if is_remote { Shell::Bash } else { Shell::Sh }, &[]);
            return if argument.is_operand { Printer::Inner } else { Printer::Itself };
        }
        Role::Script => {
            let words = [
                std::slice::from_ref(&argument.value),
                words.get(1..).filter(|_| argument.is_operand).unwrap_or_default(),
            ]
            .concat();
            if argument.value == "-" || argument.value.starts_with("/dev/") {
                let code = runner.process.read_content(&argument.value);
                runner.process.check_provenance(&code);
                runner.process.unknown("code that is piped in");
            } else if !run_as_script(runner, &words) && !run_as_tool(runner, call, argument) {
                match language_of(runner.process, &argument.value) {
                    Some(language) => {
                        run_source_file(runner, call, language, &argument.value, words.get(1..).unwrap_or_default())
                    }
                    None => {
                        runner.process.read(&argument.value, Reading::Content);
                        runner.process.record(Action::Change);
                    }
                }
            }
            return Printer::Itself;
        }
        Role::Program => {
            runner.process.unknown(&format!("what `{}` is run with", argument.value));
            runner.run_in_new_shell(&format!("{} {}", argument.value, Hole::Unknown.char()), Shell::Sh, &[]);
            return Printer::Itself;
        }
        Role::Task => return run_package_script(runner, call, argument).map_or(Printer::Itself, |()| Printer::Inner),
        _ => return Printer::Itself,
    }
    Printer::Inner
}

/// `prisma` for `prisma@5`, and `cli` for `@scope/cli@1`.
fn program_of_package(package: &str) -> &str {
    let name = package.strip_prefix('@').and_then(|scoped| Some(scoped.split_once('/')?.1)).unwrap_or(package);
    name.split(['@', '=']).next().unwrap_or(name)
}
