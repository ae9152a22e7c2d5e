//! Shell code that another command runs: text, a script file, a sourced file.

use std::rc::Rc;

use super::disk::Made;
use super::flow::Outcome;
use super::paths::Follow;
use super::scope::scalar;
use super::variables::ARGUMENTS;
use super::{Evaluator, Origin};
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::facts::effects::{Action, Hazard, Limit, Place, Reading};
use crate::parse::syntax::{self, Script, Shell, SyntaxError};

/// The language of a shell, by the name of its program.
pub fn shell_named(program: &str) -> Option<Shell> {
    match path::name(program).to_ascii_lowercase().trim_end_matches(".exe") {
        "sh" | "dash" | "ash" | "posh" | "yash" => Some(Shell::Sh),
        "bash" | "rbash" | "zsh" | "ksh" | "mksh" => Some(Shell::Bash),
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
        (None, None | Some("sh" | "bash" | "zsh")) => {
            (!start.contains(['\0', '\u{FFFD}']) && !start.is_empty()).then_some(Shell::Bash)
        }
        (None, Some(_)) => None,
    }
}

impl Evaluator<'_> {
    /// Runs text in the current frame.
    pub(super) fn interpret(&mut self, code: &str, shell: Shell) -> Outcome {
        match shell {
            Shell::Bash => self.run_script(&syntax::parse_bash(code)),
            Shell::Sh => self.run_script(&syntax::parse_sh(code)),
            Shell::PowerShell => self.run_powershell(code),
            Shell::Cmd => self.run_cmd(code),
        }
    }

    pub(super) fn run_script(&mut self, script: &Script) -> Outcome {
        if script.error == Some(SyntaxError::TooDeep) && self.frame.file.is_none() {
            self.facts.exceeded = Some(Limit::Nesting);
            return self.may_fail();
        }
        let outcome = self.sequence(&script.body);
        let Some(error) = &script.error else { return outcome };
        let outer = (self.current, self.cause);
        let (what, span) = match error {
            SyntaxError::Invalid { message, span } => {
                (format!("text with a syntax error ({message})"), self.place_span(*span))
            }
            SyntaxError::TooDeep => ("a script that is nested too deeply".into(), self.cause),
        };
        self.begin_command(Vec::new(), span);
        self.unknown(&what);
        (self.current, self.cause) = outer;
        outcome.or(self.may_fail())
    }

    /// Runs text that the current command was given, in the same shell: what `eval` does.
    pub(super) fn run_text(&mut self, code: &str, shell: Shell) -> Outcome {
        if let Some((file, text)) = self.with_file_text(code) {
            return self.run_code(&text, shell, Some(&file));
        }
        self.run_code(code, shell, None)
    }

    /// The same in a new shell, whose `$0` is the first argument.
    pub(super) fn run_in_new_shell(&mut self, code: &str, shell: Shell, arguments: &[String]) -> Outcome {
        self.new_shell(arguments, |this| this.run_text(code, shell))
    }

    pub(super) fn new_shell(&mut self, arguments: &[String], run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let testing = std::mem::take(&mut self.testing);
        self.frame.shell += 1;
        self.subshell(|this| {
            this.set_arguments(arguments);
            run(this)
        });
        self.frame.shell -= 1;
        self.testing = testing;
        self.may_fail()
    }

    /// Sets `$0` and the positional parameters.
    pub(super) fn set_arguments(&mut self, arguments: &[String]) {
        if let Some((name, arguments)) = arguments.split_first() {
            self.assign("0", vec![scalar(name)]);
            self.bind("BASH_SOURCE", vec![scalar(name)], false);
            self.assign(ARGUMENTS, vec![Rc::new(arguments.to_vec())]);
        }
    }

    /// Runs code that came from `file`, or else from the word that is the current cause.
    pub(super) fn run_code(&mut self, code: &str, shell: Shell, file: Option<&str>) -> Outcome {
        if code.trim().is_empty() {
            return self.succeeds();
        }
        self.spend(code.len() / 16);
        if text::has_opaque(code) || Hole::Perhaps.is_in(code) {
            self.unknown("shell text that is computed");
        }
        if code.trim().chars().all(text::is_hole) {
            self.check_provenance(code);
            self.emit_unknown("");
            return self.may_fail();
        }
        if self.is_spent() && !self.run_when_spent.insert(code.into()) {
            self.unknown("text that is run too often to follow");
            return self.may_fail();
        }
        let code = code.replace(Hole::Perhaps.char(), "");
        let frame = self.frame.clone();
        let word = self
            .source
            .get(self.cause.start..self.cause.end)
            .filter(|_| frame.file.is_none() && file.is_none() && !self.is_spent());
        self.spend(word.map_or(0, str::len) / 64);
        let offset = word.and_then(|word| word.find(&code));
        self.frame.origin = offset.map_or(Origin::From(self.cause), |offset| Origin::At(self.cause.start + offset));
        self.frame.parent = self.command().is_some().then_some(self.current);
        self.frame.file = file.map(Rc::from).or(frame.file.clone());
        self.frame.dialect = shell;
        let identity = file.map_or_else(|| code.clone(), |file| format!("{file} {code}"));
        let outcome = self.unless_running(identity, |this| this.interpret(&code, shell));
        self.frame = frame;
        outcome
    }

    /// Records it where code is nothing but downloaded or decoded text.
    pub(super) fn check_provenance(&mut self, code: &str) {
        let is_whole = |line: &&str| line.trim().chars().all(text::is_hole);
        for (hole, hazard) in [(Hole::Downloaded, Hazard::RunDownloaded), (Hole::Decoded, Hazard::RunDecoded)] {
            if hole.is_in(code) && code.lines().filter(is_whole).any(|line| hole.is_in(line)) {
                self.record(Action::Hazard(hazard, Vec::new()));
            }
        }
    }

    /// Runs a file's code in the same shell. Where it cannot be read, gives `None`.
    pub(super) fn run_file(&mut self, word: &str, shell: Shell) -> Option<Outcome> {
        if matches!(word, "-" | "/dev/stdin" | "/dev/fd/0") {
            let code = self.input();
            return Some(self.with_input(None, |this| this.run_text(&code, shell)));
        }
        let target = self.read(word, Reading::Content).into_iter().next()?;
        match self.source_text(&target) {
            // What the command itself wrote is as good as typed.
            Ok(code) if self.disk.get(&target.path).is_some() && self.frame.file.is_none() => {
                self.check_provenance(&code);
                Some(self.run_text(&code, shell))
            }
            Ok(code) => Some(self.run_code(&code, shell, Some(&target.path))),
            Err(why) => {
                self.unknown(&format!("the script {} ({why})", target.named));
                self.emit_unknown("");
                None
            }
        }
    }

    /// Follows a program that is named by its path, if it is a shell script.
    pub(super) fn run_as_script(&mut self, argv: &[String]) -> bool {
        let Some(word) = argv.first() else { return false };
        let target = self.target(word, Follow::Yes);
        let start = match self.disk.get(&target.path) {
            Some(Made::File(content)) => content.chars().take(256).collect(),
            _ if self.frame.place != Place::Local || !text::is_known(&target.path) => return false,
            _ => text::decode(&self.machine.host.read(&target.path, 0, 256).unwrap_or_default()),
        };
        let start = self.with_file_text(&start).map_or(start, |(_, text)| text);
        self.check_provenance(&start);
        if start.trim().chars().all(text::is_hole) {
            return false;
        }
        let name = path::name(&target.path);
        if let Some(shell) = shell_of(name, &start) {
            self.new_shell(argv, |this| this.run_file(word, shell).unwrap_or_default());
            return true;
        }
        // Another language is followed only where the command has just written the file.
        let interpreter = start.strip_prefix("#!").and_then(|line| line.lines().next()?.split_whitespace().last());
        let Some(interpreter) = interpreter.filter(|_| self.disk.get(&target.path).is_some()) else { return false };
        self.spawn(&[&[path::name(interpreter).to_owned()], argv].concat());
        true
    }
}
