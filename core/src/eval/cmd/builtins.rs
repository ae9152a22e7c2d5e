//! Finds what a command's first word stands for, and runs the commands that are built into cmd.

use super::super::Evaluator;
use super::super::paths::Follow;
use super::super::roles::Call;
use super::super::streams::unknown_from;
use super::super::windows::{names_path, split_last, under, unlike_switch};
use super::Cmd;
use crate::base::text::{self, Hole};
use crate::catalog::table::{Role, Table};
use crate::facts::effects::{Deleting, Purpose, Reading, Secret};
use crate::parse::syntax::Shell;
use crate::parse::syntax::cmd::split_arguments;
use crate::world::machine::is_secret_variable;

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

impl Cmd<'_, '_, '_> {
    pub(super) fn dispatch(&mut self, line: &str) {
        // A built-in's name needs no blank after it: `cd..`, `echo.`, `del/q`.
        let (name, rest) = line.split_at(line.find(|next: char| !next.is_ascii_alphabetic()).unwrap_or(line.len()));
        let name = name.to_ascii_lowercase();
        let is_dotted = rest.starts_with(['.', '\\']) && matches!(name.as_str(), "echo" | "cd" | "chdir");
        let is_whole =
            is_dotted || rest.chars().next().is_none_or(|next| next.is_whitespace() || "/,;=(:\"".contains(next));
        if is_whole && text::is_among(&name, STEERING) {
            if let Some(command) = self.shell.command() {
                (command.starts, command.prefix) = (vec![0], vec![name.clone()]);
            }
            let batch = &mut *self.batch;
            self.shell.deeper_with((), |shell| Cmd { shell, batch }.steer(&name, rest));
        } else if is_whole && Table::is_built_in(&format!("cmd:{name}")) {
            self.shell.run_cmd_builtin(&name, words(rest).into_iter().map(|(word, _)| word));
        } else {
            self.program(line);
        }
    }

    fn program(&mut self, line: &str) {
        let Some((name, end)) = words(line).into_iter().next() else { return };
        let rest = line.get(end..).unwrap_or_default();
        if name == "%0" {
            // Text that was written for a batch file names itself so.
            return drop(self.shell.run_text(self.batch.code, Shell::Cmd));
        }
        let mut argv = [vec![self.shell.found_here(&name)], split_arguments(rest)].concat();
        if ["cmd", "cmd.exe"].iter().any(|cmd| cmd.eq_ignore_ascii_case(&name)) {
            self.shell.name_program(&argv, vec!["cmd".into()]);
            self.shell.start_cmd(rest);
            return;
        }
        // cmd looks in the working directory first.
        let script = self.shell.with_ending(&self.shell.windows_path(&name));
        let is_batch = [".bat", ".cmd"].iter().any(|ending| script.to_ascii_lowercase().ends_with(ending));
        let is_launcher = ["gradlew", "mvnw"].iter().any(|launcher| split_last(&script).1.starts_with(launcher));
        if is_batch && !is_launcher && self.shell.exists(&self.shell.target(&script, Follow::Yes).path) {
            self.shell.name_program(&argv, vec![name]);
            argv.splice(..1, [self.shell.absolute(&script)]);
            self.shell.new_shell(&argv, |shell| shell.run_file(&script, Shell::Cmd).unwrap_or_default());
        } else {
            self.shell.run_windows_program(&argv, &[]);
        }
    }

    fn steer(&mut self, name: &str, rest: &str) {
        let line = rest.trim();
        if matches!(name, "cd" | "chdir" | "pushd" | "popd") {
            self.shell.note_purpose(Purpose::ChangeDirectory);
        }
        match name {
            "echo" => self.shell.emit(&format!("{}\n", rest.get(1..).unwrap_or_default().trim_end())),
            "set" => self.set(rest.trim_start()),
            "path" if !line.is_empty() => self.set(&format!("PATH={}", line.trim_start_matches('='))),
            "cd" | "chdir" | "pushd" if line.is_empty() => self.shell.emit(&format!("{}\n", self.shell.cwd())),
            "cd" | "chdir" | "pushd" => {
                if name == "pushd" {
                    self.shell.push_directory();
                }
                let directory = self.shell.windows_path(&without_switch(line, "/d").unwrap_or(line).replace('"', ""));
                self.shell.enter_directory(&[directory], self.shell.testing > 0);
            }
            "popd" => self.shell.pop_directory(),
            "call" if line.starts_with(':') => self.subroutine(line),
            "call" => {
                let line = self.expand_percents(line);
                self.dispatch(&line);
            }
            "start" => self.start(line),
            "exit" | "goto" if name == "exit" || line.trim_start_matches(':').eq_ignore_ascii_case("eof") => {
                self.batch.has_exited |= self.shell.doubts == self.batch.doubts;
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
                return self.shell.emit_unknown("");
            }
            let is_one = self.shell.windows_variable(name).is_some() || is_secret_variable(name);
            let shown = if is_one { self.variable(name, None) } else { self.shell.secret(Secret::Environment) };
            return self.shell.emit_unknown(&shown);
        };
        let value = match (sum, prompt) {
            (Some(_), _) => Hole::Name.char().into(),
            (_, Some(_)) => {
                self.shell.emit(value);
                unknown_from(&self.shell.input())
            }
            _ => value.into(),
        };
        self.shell.set_windows_variable(name.trim_end_matches(['+', '-', '*', ' ']), vec![value]);
    }

    fn subroutine(&mut self, line: &str) {
        let mut arguments: Vec<String> = words(line).into_iter().map(|(word, _)| word).collect();
        let label = arguments.splice(..1, self.batch.arguments.first().cloned()).collect::<String>();
        let (code, mut end) = (self.batch.code, 0);
        self.shell.spend(code.len() / 32);
        let is_label = |line: &str| {
            end += line.len();
            line.split_whitespace().next().is_some_and(|first| first.eq_ignore_ascii_case(&label))
        };
        if self.shell.is_spent() || !code.split_inclusive('\n').any(is_label) {
            return self.shell.unknown("a subroutine that could not be followed");
        }
        self.shell.unless_running(label, |shell| {
            shell.run_batch(code, end, arguments);
            shell.may_fail()
        });
    }

    /// `start ["title"] [switches] command`.
    fn start(&mut self, line: &str) {
        let mut words = words(line).into_iter().peekable();
        let mut end = words.next_if(|_| line.starts_with('"')).map_or(0, |(_, end)| end);
        let dirs = self.shell.dirs.clone();
        while let Some((switch, switch_end)) = words.next_if(|(word, _)| word.starts_with('/')) {
            end = switch_end;
            if let Some((directory, directory_end)) = words.next_if(|_| switch.eq_ignore_ascii_case("/d")) {
                end = directory_end;
                self.shell.move_into(&self.shell.windows_path(&directory));
            }
        }
        self.shell.concurrent += 1;
        self.dispatch(line.get(end..).unwrap_or_default().trim_start());
        self.shell.concurrent -= 1;
        self.shell.dirs = dirs;
    }
}

impl Evaluator<'_> {
    /// Runs a built-in command that the table describes.
    pub(in crate::eval) fn run_cmd_builtin(&mut self, name: &str, arguments: impl Iterator<Item = String>) {
        let argv: Vec<String> = [format!("cmd:{name}")].into_iter().chain(arguments.map(unlike_switch)).collect();
        let Some(mut invocation) = self.machine.additions.programs.invocation(&argv) else { return };
        invocation.prefix = vec![name.into()];
        if let Some(command) = self.command() {
            (command.starts, command.prefix) = (vec![0], vec![name.into()]);
        }
        for argument in
            invocation.arguments.iter_mut().filter(|argument| argument.is_operand || names_path(argument.role))
        {
            argument.value = self.windows_glob(&argument.value);
        }
        let mut call = Call { argv: &argv, spans: &[], whole: self.cause, invocation };
        let paths: Vec<String> = call.invocation.operands().map(|operand| operand.value.clone()).collect();
        match (call.invocation.name, &paths[..]) {
            ("cmd:del", _) => paths.iter().for_each(|path| self.del(path, call.invocation.has("/s"))),
            ("cmd:copy", [from]) => self.copy_joined(from, "."),
            ("cmd:copy", [sources @ .., to]) => sources.iter().for_each(|from| self.copy_joined(from, to)),
            ("cmd:move", [from]) => self.rename(from, &self.landing(from, ".", true), self.cause),
            ("cmd:move", [sources @ .., to]) => {
                sources.iter().for_each(|from| self.rename(from, &self.landing(from, to, false), self.cause));
            }
            ("cmd:ren", [from, name]) => self.rename(from, &under(split_last(from).0, name, false), self.cause),
            ("cmd:mklink", [link, target]) => self.link(target, link, false),
            ("cmd:dir", _) if call.invocation.has("/b") => {
                let listed = call.first(Role::List).unwrap_or(".");
                self.read(listed, Reading::Names);
                let is_deep = call.invocation.has("/s");
                let (directory, name) = self.listed(listed);
                self.emit(&(if is_deep { under(&self.absolute(directory), &name, true) } else { name } + "\n"));
            }
            _ => drop(self.apply(&mut call)),
        }
    }

    /// The directory that listing a path looks in, and the names that it looks for.
    pub(in crate::eval) fn listed<'p>(&self, path: &'p str) -> (&'p str, String) {
        if self.may_be_directory(path) {
            (path, Hole::Star.char().into())
        } else {
            (split_last(path).0, split_last(path).1.into())
        }
    }

    /// A directory stands for the files in it, and `/s` looks for the name at every depth.
    fn del(&mut self, path: &str, is_deep: bool) {
        let is_named_file =
            !is_deep && !self.is_directory(&self.target(path, Follow::Yes).path) && !path.ends_with('/');
        let (directory, name) = self.listed(path);
        match name.chars().eq([Hole::Star.char()]) {
            _ if is_named_file => self.delete(path, &Deleting::File),
            true if is_deep => self.delete(&under(directory, &name, false), &Deleting::Tree),
            _ => self.delete(&under(directory, &name, is_deep), &Deleting::File),
        }
    }

    /// `copy a+b c` joins its sources.
    fn copy_joined(&mut self, sources: &str, to: &str) {
        for from in sources.split('+').filter(|from| !from.is_empty()) {
            self.copy(from, &self.landing(from, to, false), false, false, self.cause);
        }
    }
}
