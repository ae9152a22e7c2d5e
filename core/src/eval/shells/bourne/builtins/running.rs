//! The built-ins that run other code, or stop running it.

use super::{has, options};
use crate::base::text::{self, Hole};
use crate::eval::process::{Follow, Outcome, Scopes, Slot, Value, is_name, scalar};
use crate::eval::programs::{Interpreter, program_paths};
use crate::eval::shells::bourne::state::{Bourne, Jump, Trap};
use crate::facts::effects::{Limit, Reading, Secret};
use crate::parse::syntax::{MAX_NESTING, Span};

pub fn eval(shell: &mut Bourne<'_, '_>, argv: &[String], spans: &[Span]) -> Outcome {
    let words = argv.get(1..).unwrap_or_default();
    // Each would read all the rest again before the limit was reached.
    if argv.iter().take_while(|word| *word == "eval").count() > MAX_NESTING {
        shell.process.budget.exceed(Limit::Nesting);
    }
    let code = words.strip_prefix(&["--".to_owned()]).unwrap_or(words).join(" ");
    if let Some((first, last)) = spans.get(1).zip(spans.last()) {
        shell.process.recorder.blame(Span { start: first.start, end: last.end });
    }
    if text::has_opaque(&code) {
        shell.process.note_unseen_settings();
    }
    shell.run_text(&code)
}

pub fn source(shell: &mut Bourne<'_, '_>, argv: &[String], spans: &[Span]) -> Outcome {
    let [file, arguments @ ..] = options(argv, "").1 else { return shell.process.may_fail() };
    shell.process.recorder.blame(spans.get(1).copied().unwrap_or(shell.process.recorder.cause()));
    if shell.process.machine.is_secret(&shell.process.target(file, Follow::Yes)) {
        shell.load_secrets(file);
        return shell.process.may_fail();
    }
    let outer = shell.process.scope.get(&Slot::Arguments).cloned();
    if !arguments.is_empty() {
        shell.process.assign(Slot::Arguments, vec![Value::new(arguments.to_vec())]);
    }
    let source = [("BASH_SOURCE".to_owned(), file.clone())];
    let outcome = shell.catching(Jump::Return, |shell| {
        shell.with_environment(&source, |shell| shell.run_file(file)).unwrap_or_else(|| {
            shell.process.note_unseen_settings();
            shell.process.may_fail()
        })
    });
    if !arguments.is_empty() {
        shell.process.scope.set(Slot::Arguments, outer);
    }
    outcome
}

/// `exec`, `command` and `builtin`.
pub fn pass_on(shell: &mut Bourne<'_, '_>, argv: &[String], spans: &[Span]) -> Outcome {
    let replaces_shell = argv.first().is_some_and(|name| name == "exec");
    let (flags, words) = options(argv, "a");
    let spans = spans.get(argv.len() - words.len()..).unwrap_or_default();
    if has(&flags, "vV") {
        shell.process.emit(&program_paths(shell.process, words));
        shell.process.may_fail()
    } else if replaces_shell && !words.is_empty() {
        shell.runner().execute(words, spans);
        shell.jumps += 1;
        Outcome::default()
    } else {
        shell.run_builtin_or_program(words, spans)
    }
}

pub fn trap(shell: &mut Bourne<'_, '_>, argv: &[String], spans: &[Span]) -> Outcome {
    if let [text, signals @ ..] = options(argv, "").1
        && !signals.is_empty()
        && text != "-"
    {
        let span = spans.get(argv.len() - signals.len() - 1).copied().unwrap_or(shell.process.recorder.cause());
        shell.process.recorder.blame(span);
        let (dirs, position) = (shell.process.dirs.clone(), shell.process.recorder.position());
        shell.pending.traps.push(Trap { text: text.clone(), dirs, position });
    }
    shell.process.succeeds()
}

pub fn alias(shell: &mut Bourne<'_, '_>, argv: &[String], _: &[Span]) -> Outcome {
    for (name, text) in argv.iter().filter_map(|word| word.split_once('=')) {
        shell.process.assign(Slot::Alias(name.into()), vec![scalar(text)]);
    }
    shell.process.succeeds()
}

pub fn jump(shell: &mut Bourne<'_, '_>, argv: &[String], _: &[Span]) -> Outcome {
    if shell.is_zsh() {
        argv.iter().skip(1).for_each(|number| shell.process.weigh_arithmetic(number));
    }
    let levels = argv.get(1).and_then(|levels| levels.parse().ok()).unwrap_or(1);
    match argv.first().map(String::as_str) {
        Some("return") => shell.jump(Jump::Return, 1),
        Some("break") => shell.jump(Jump::Break, levels),
        Some("continue") => shell.jump(Jump::Continue, levels),
        _ => {
            shell.jumps += 1;
            Outcome::default()
        }
    }
}

impl Bourne<'_, '_> {
    /// Shells differ on whether a script's aliases are expanded, so the word is judged both ways.
    pub(in crate::eval::shells::bourne) fn run_alias(&mut self, name: &str, arguments: &[String]) {
        let slot = Slot::Alias(name.into());
        for value in self.process.visible(&slot).map(|binding| binding.values.clone()).unwrap_or_default() {
            let words = value.iter().map(|text| text.into()).chain(arguments.iter().map(|word| text::quote(word)));
            let code = words.collect::<Vec<_>>().join(" ");
            self.subshell(|this| {
                this.process.scope.set(slot.clone(), None);
                this.run_text(&code)
            });
        }
    }

    /// Sets the variables of a secret file. Their values stay hidden, but it matters which of them are secrets.
    fn load_secrets(&mut self, file: &str) {
        let targets = self.process.read(file, Reading::Content);
        let content = targets.first().and_then(|target| self.process.source_text(target).ok()).unwrap_or_default();
        self.process.check_provenance(&content);
        targets
            .iter()
            .for_each(|target| self.process.trace(&self.process.holes.secret(Secret::File(target.path.clone()))));
        self.process.note_unseen_settings();
        for line in content.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let setting = line.trim_start_matches("export ").split_once('=').filter(|(name, _)| is_name(name));
            if let Some((name, value)) = setting {
                let kept = self.process.environment_value(name, value);
                let hidden = if Hole::Secret.is_in(&kept) {
                    kept
                } else {
                    self.process.holes.labelled(Hole::Unknown, &format!("${name}"))
                };
                self.process.note_hidden(&hidden, &self.process.setting(name, value));
                self.process.assign(name, vec![scalar(hidden)]);
            }
            if setting.is_none() || line.contains("$(") || line.contains('`') {
                self.process.unknown("a command in a secret file");
            }
        }
    }
}
