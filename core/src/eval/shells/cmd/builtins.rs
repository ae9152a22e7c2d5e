//! Finds what a command's first word stands for, and runs the commands that are built into cmd.

use super::state::Cmd;
use crate::base::text::{self, Hole};
use crate::catalog::table::Table;
use crate::eval::process::{Depth, Follow, Routine, Scopes, split_last, unknown_from};
use crate::eval::programs::{Interpreter, start_cmd};
use crate::eval::shells::windows::builtins::run_cmd_builtin;
use crate::eval::shells::windows::directories::{enter_directory, pop_directory, push_directory};
use crate::eval::shells::windows::programs::{found_here, run_windows_program, with_ending};
use crate::facts::effects::{Purpose, Secret};
use crate::parse::syntax::Shell;
use crate::parse::syntax::cmd::split_arguments;

/// The built-in commands that steer the shell itself. The rest are in the table.
const STEERING: &str = "echo set path cd chdir pushd popd call start goto exit setlocal endlocal";

/// A built-in command's words without their quotes, each with the offset of its end. A backslash escapes nothing.
pub fn words(line: &str) -> Vec<(String, usize)> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    for (at, character) in line.char_indices() {
        if !is_quoted && (character.is_whitespace() || character == ',' || character == ';') {
            words.extend(word.take().map(|word| (word, at)));
        } else {
            is_quoted ^= character == '"';
            word.get_or_insert_default().extend((character != '"').then_some(character));
        }
    }
    words.extend(word.map(|word| (word, line.len())));
    words
}

fn without_switch<'l>(line: &'l str, switch: &str) -> Option<&'l str> {
    line.split_at_checked(switch.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(switch))
        .map(|(_, rest)| rest.trim_start())
}

impl Cmd<'_, '_> {
    pub(super) fn dispatch(&mut self, line: &str) {
        // A built-in's name needs no blank after it: `cd..`, `echo.`, `del/q`.
        let (name, rest) = line.split_at(line.find(|next: char| !next.is_ascii_alphabetic()).unwrap_or(line.len()));
        let name = name.to_ascii_lowercase();
        let is_dotted = rest.starts_with(['.', '\\']) && matches!(name.as_str(), "echo" | "cd" | "chdir");
        let is_whole =
            is_dotted || rest.chars().next().is_none_or(|next| next.is_whitespace() || "/,;=(:\"".contains(next));
        if is_whole && text::is_among(&name, STEERING) {
            self.process.recorder.name_builtin(&name);
            self.descend(Depth::LEVEL, (), |this| this.steer(&name, rest));
        } else if is_whole && Table::is_built_in(&format!("cmd:{name}")) {
            run_cmd_builtin(&mut self.runner(), &name, words(rest).into_iter().map(|(word, _)| word));
        } else {
            self.program(line);
        }
    }

    fn program(&mut self, line: &str) {
        let Some((name, end)) = words(line).into_iter().next() else { return };
        let rest = line.get(end..).unwrap_or_default();
        if name == "%0" {
            // Text that was written for a batch file names itself so.
            return drop(self.run_text(&self.batch.code.clone()));
        }
        let mut argv = [vec![found_here(self.process, &name)], split_arguments(rest)].concat();
        if ["cmd", "cmd.exe"].iter().any(|cmd| cmd.eq_ignore_ascii_case(&name)) {
            self.process.recorder.name_program(&argv, vec!["cmd".into()]);
            start_cmd(&mut self.runner(), rest);
            return;
        }
        // cmd looks in the working directory first.
        let script = with_ending(self.process, &self.process.windows_path(&name));
        let is_batch = [".bat", ".cmd"].iter().any(|ending| script.to_ascii_lowercase().ends_with(ending));
        let is_launcher = ["gradlew", "mvnw"].iter().any(|launcher| split_last(&script).1.starts_with(launcher));
        if is_batch && !is_launcher && self.process.exists(&self.process.target(&script, Follow::Yes).path) {
            self.process.recorder.name_program(&argv, vec![name]);
            argv.splice(..1, [self.process.absolute(&script)]);
            self.runner().run_file_in_new_shell(&script, Shell::Cmd, &argv);
        } else {
            run_windows_program(&mut self.runner(), &argv, &[]);
        }
    }

    fn steer(&mut self, name: &str, rest: &str) {
        let line = rest.trim();
        if matches!(name, "cd" | "chdir" | "pushd" | "popd") {
            self.process.recorder.note_purpose(Purpose::ChangeDirectory);
        }
        match name {
            "echo" => self.process.emit(&format!("{}\n", rest.get(1..).unwrap_or_default().trim_end())),
            "set" => self.set(rest.trim_start()),
            "path" if !line.is_empty() => self.set(&format!("PATH={}", line.trim_start_matches('='))),
            "cd" | "chdir" | "pushd" if line.is_empty() => self.process.emit(&format!("{}\n", self.process.cwd())),
            "cd" | "chdir" | "pushd" => {
                if name == "pushd" {
                    push_directory(self.process);
                }
                let directory = self.process.windows_path(&without_switch(line, "/d").unwrap_or(line).replace('"', ""));
                enter_directory(self.process, &[directory], self.testing > 0);
            }
            "popd" => pop_directory(self.process),
            "call" if line.starts_with(':') => self.subroutine(line),
            "call" => {
                let line = self.expand_again(line);
                self.dispatch(&line);
            }
            "start" => self.start(line),
            "exit" | "goto" if name == "exit" || line.trim_start_matches(':').eq_ignore_ascii_case("eof") => {
                self.batch.has_exited |= self.process.control.doubts() == self.batch.doubts;
            }
            _ => {}
        }
    }

    fn set(&mut self, line: &str) {
        let (sum, prompt) = (without_switch(line, "/a"), without_switch(line, "/p"));
        let line = sum.or(prompt).unwrap_or(line);
        let line =
            line.strip_prefix('"').map_or(line, |inside| inside.rsplit_once('"').map_or(inside, |(inside, _)| inside));
        let Some((name, value)) = line.split_once('=') else {
            // It shows every variable that starts so.
            let name = line.trim();
            if !text::is_known(name) || sum.is_some() {
                return self.process.emit_unknown("");
            }
            let is_one = self.process.windows_variable(name).is_some() || self.process.machine.is_secret_variable(name);
            let shown = if is_one { self.variable(name, None) } else { self.process.holes.secret(Secret::Environment) };
            return self.process.emit_unknown(&shown);
        };
        let value = match (sum, prompt) {
            (Some(_), _) => Hole::Name.char().into(),
            (_, Some(_)) => {
                self.process.emit(value);
                unknown_from(&self.process.input())
            }
            _ => value.into(),
        };
        self.process.set_windows_variable(name.trim_end_matches(['+', '-', '*', ' ']), vec![value]);
    }

    fn subroutine(&mut self, line: &str) {
        let mut arguments: Vec<String> = words(line).into_iter().map(|(word, _)| word).collect();
        let label = arguments.splice(..1, self.batch.arguments.first().cloned()).collect::<String>();
        let (code, mut end) = (self.batch.code.clone(), 0);
        self.process.budget.spend(code.len() / 32);
        let is_label = |line: &str| {
            end += line.len();
            line.split_whitespace().next().is_some_and(|first| first.eq_ignore_ascii_case(&label))
        };
        // Its lines are judged where they stand in any case, but not with these arguments.
        if self.process.budget.is_spent() && line.split_whitespace().nth(1).is_some() {
            return self.process.unfollowed("every call of a subroutine");
        }
        if self.process.budget.is_spent() || !code.split_inclusive('\n').any(is_label) {
            return self.process.unknown("a subroutine that could not be followed");
        }
        self.unless_running(Routine::Named(label), |shell| {
            shell.run_batch(&code, end, arguments);
            shell.process.may_fail()
        });
    }

    /// `start ["title"] [switches] command`.
    fn start(&mut self, line: &str) {
        let mut words = words(line).into_iter().peekable();
        let mut end = words.next_if(|_| line.starts_with('"')).map_or(0, |(_, end)| end);
        let dirs = self.process.dirs.clone();
        while let Some((switch, switch_end)) = words.next_if(|(word, _)| word.starts_with('/')) {
            end = switch_end;
            if let Some((directory, directory_end)) = words.next_if(|_| switch.eq_ignore_ascii_case("/d")) {
                end = directory_end;
                self.process.move_into(&self.process.windows_path(&directory));
            }
        }
        self.concurrently(|this| this.dispatch(line.get(end..).unwrap_or_default().trim_start()));
        self.process.dirs = dirs;
    }
}
