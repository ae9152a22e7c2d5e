//! How a program runs other code.

use super::interpreter::Interpreter;
use crate::base::path;
use crate::eval::process::{Dirs, HasProcess, Outcome, Process, Scopes};
use crate::parse::syntax::{Shell, Span};

/// Starts any shell or program. The layer above implements it, since only that knows them all.
pub trait Launcher {
    /// Hands a new shell to `run`, and lets it end.
    fn start_shell<'m>(
        &self,
        process: &mut Process<'m>,
        language: Shell,
        run: &mut dyn FnMut(&mut dyn Interpreter<'m>) -> Outcome,
    );

    /// Finds what the first word names, and does what that does.
    fn start_program(&self, process: &mut Process<'_>, argv: &[String], spans: &[Span]) -> Outcome;
}

/// A process that can start others.
pub struct Runner<'p, 'm> {
    pub process: &'p mut Process<'m>,
    pub launcher: &'static dyn Launcher,
}

impl<'m> HasProcess<'m> for Runner<'_, 'm> {
    fn process(&mut self) -> &mut Process<'m> {
        self.process
    }
}

impl<'m> Runner<'_, 'm> {
    /// Runs a program within the current command, of whose words `argv` is the tail. `spans` may be empty.
    pub fn execute(&mut self, argv: &[String], spans: &[Span]) -> Outcome {
        let (process, launcher) = (&mut *self.process, self.launcher);
        let Some(name) = argv.first() else { return process.succeeds() };
        process.recorder.name_program(argv, vec![path::name(name).into()]);
        process.check_injection();
        let start = |process: &mut Process<'m>| launcher.start_program(process, argv, spans);
        // A program cannot move the shell, wherever it went itself.
        let outcome = process.keeping_dirs(|process| process.aside(|process| process.deeper_into(argv, start)));
        if outcome.is_dead() {
            return process.may_fail();
        }
        let stayed = |went: Option<Dirs>| went.map(|went| process.dirs.knowing(went));
        Outcome { ok: stayed(outcome.ok), failed: stayed(outcome.failed) }
    }

    /// Runs a program as a command of its own, put together by the current one: what `xargs` or `find -exec` runs.
    pub fn spawn(&mut self, argv: &[String]) -> Outcome {
        self.as_command(argv, |this| this.execute(argv, &[]))
    }

    /// Starts a shell whose `$0` is the first argument.
    pub fn new_shell(
        &mut self,
        language: Shell,
        arguments: &[String],
        mut run: impl FnMut(&mut dyn Interpreter<'m>) -> Outcome,
    ) -> Outcome {
        self.in_child(|this| {
            this.process.set_arguments(arguments);
            this.launcher.start_shell(this.process, language, &mut run);
        });
        self.process.may_fail()
    }

    /// Runs text that the current command was given, in a new shell.
    pub fn run_in_new_shell(&mut self, code: &str, language: Shell, arguments: &[String]) -> Outcome {
        self.new_shell(language, arguments, |shell| shell.run_text(code))
    }

    /// The same for a file, where `-` is the standard input.
    pub fn run_file_in_new_shell(&mut self, file: &str, language: Shell, arguments: &[String]) -> Outcome {
        self.new_shell(language, arguments, |shell| shell.run_file(file).unwrap_or_default())
    }
}
