//! A running shell, as others see it: something that runs text or a file.

use crate::base::text::{self, Hole};
use crate::eval::process::{Descent, Frame, HasProcess, Outcome, Process, Routine, Scopes};
use crate::facts::effects::Reading;
use crate::parse::syntax::Shell;

pub trait Interpreter<'m>: HasProcess<'m> {
    fn language(&self) -> Shell;

    /// Parses text and walks it.
    fn interpret(&mut self, code: &str) -> Outcome;

    /// Runs text that the current command was given: what `eval` does.
    fn run_text(&mut self, code: &str) -> Outcome {
        match self.process().with_file_text(code) {
            Some((file, text)) => self.run_code(&text, Some(&file)),
            None => self.run_code(code, None),
        }
    }

    /// Runs code that came from `file`, or else from the word that is the current cause.
    fn run_code(&mut self, code: &str, file: Option<&str>) -> Outcome {
        let language = self.language();
        if let Some(outcome) = screen(self.process(), code, file) {
            return outcome;
        }
        let code = code.replace(Hole::Perhaps.char(), "");
        let frame = frame_of(self.process(), language, &code, file);
        let routine = match file {
            Some(file) => Routine::Script { file: file.into(), text: code.clone() },
            None => Routine::Text(code.clone()),
        };
        self.in_frame(frame, |this| this.unless_running(routine, |this| this.interpret(&code)))
    }

    /// Runs the files that a pattern matches, any of which may be the one that is meant.
    fn run_each_file(&mut self, files: &[String]) -> Outcome {
        let mut outcome = self.process().may_fail();
        for file in files {
            let mark = self.process().scope.mark();
            let ended = self.keeping_dirs(|this| this.uncertainly(|this| this.run_file(file)));
            let earlier = self.process().scope.before(mark);
            self.process().admit(earlier);
            outcome = outcome.or(ended.unwrap_or_default());
        }
        outcome
    }

    /// Runs a file's code. Where it cannot be read, gives `None`.
    fn run_file(&mut self, word: &str) -> Option<Outcome> {
        let process = self.process();
        if matches!(word, "-" | "/dev/stdin" | "/dev/fd/0") {
            let code = process.input();
            return Some(self.with_input(None, |this| this.run_text(&code)));
        }
        let matches =
            if text::has_wildcard(word) { process.matching_paths(word, Descent::Everywhere) } else { Vec::new() };
        if !matches.is_empty() {
            return Some(self.run_each_file(&matches));
        }
        let target = process.read(word, Reading::Content).into_iter().next()?;
        match process.source_text(&target) {
            // What the command itself wrote is as good as typed.
            Ok(code) if process.disk.get(&target.path).is_some() && process.frame.is_typed() => {
                process.check_provenance(&code);
                Some(self.run_text(&code))
            }
            Ok(code) => Some(self.run_code(&code, Some(&target.path))),
            Err(why) => {
                process.unknown(&format!("the script {} ({why})", target.named));
                process.emit_unknown("");
                None
            }
        }
    }
}

/// Records what cannot be seen of some code. Gives its outcome where there is nothing to follow.
fn screen(process: &mut Process<'_>, code: &str, file: Option<&str>) -> Option<Outcome> {
    if code.trim().is_empty() {
        return Some(process.succeeds());
    }
    process.budget.spend(code.len() / 16);
    if text::has_opaque(code) || Hole::Perhaps.is_in(code) {
        process.unknown("shell text that is computed");
    }
    if code.trim().chars().all(text::is_hole) {
        process.check_provenance(code);
        process.emit_unknown("");
        return Some(process.may_fail());
    }
    if !process.budget.admits(|| Routine::Text(code.into())) {
        process.unknown("text that is run too often to follow");
        return Some(process.may_fail());
    }
    if file.is_some_and(|file| !process.affords_shell_code(file, code)) {
        return Some(process.may_fail());
    }
    None
}

/// Code that stands word for word in the given text keeps its own spans.
fn frame_of<'m>(process: &mut Process<'m>, language: Shell, code: &str, file: Option<&str>) -> Frame<'m> {
    let cause = process.recorder.cause();
    let may_stand_there = process.frame.is_typed() && file.is_none() && !process.budget.is_spent();
    let word = process.frame.given().get(cause.start..cause.end).filter(|_| may_stand_there);
    process.budget.spend(word.map_or(0, str::len) / 64);
    let offset = word.and_then(|word| word.find(code));
    process.frame.within(language, cause, offset, file).with_parent(process.recorder.current())
}
