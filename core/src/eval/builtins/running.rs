//! The built-ins that run other code, or stop running it.

use std::rc::Rc;

use super::{has, options};
use crate::base::text::{self, Hole};
use crate::eval::Evaluator;
use crate::eval::flow::Outcome;
use crate::eval::functions::Trap;
use crate::eval::loops::Jump;
use crate::eval::paths::Follow;
use crate::eval::scope::scalar;
use crate::eval::variables::{ARGUMENTS, UNSEEN_SETTINGS, is_name};
use crate::facts::effects::{Limit, Reading, Secret};
use crate::parse::syntax::{MAX_NESTING, Span};

pub fn eval(shell: &mut Evaluator<'_>, argv: &[String], spans: &[Span]) -> Outcome {
    let words = argv.get(1..).unwrap_or_default();
    // Each would read all the rest again before the limit was reached.
    if argv.iter().take_while(|word| *word == "eval").count() > MAX_NESTING {
        shell.facts.exceeded = Some(Limit::Nesting);
    }
    let code = words.strip_prefix(&["--".to_owned()]).unwrap_or(words).join(" ");
    if let Some((first, last)) = spans.get(1).zip(spans.last()) {
        shell.cause = Span { start: first.start, end: last.end };
    }
    if text::has_opaque(&code) {
        shell.bind(UNSEEN_SETTINGS, vec![scalar("")], true);
    }
    shell.run_text(&code, shell.frame.dialect)
}

pub fn source(shell: &mut Evaluator<'_>, argv: &[String], spans: &[Span]) -> Outcome {
    let [file, arguments @ ..] = options(argv, "").1 else { return shell.may_fail() };
    shell.cause = spans.get(1).copied().unwrap_or(shell.cause);
    if shell.machine.is_secret(&shell.target(file, Follow::Yes)) {
        shell.load_secrets(file);
        return shell.may_fail();
    }
    let outer = shell.scope.get(ARGUMENTS).cloned();
    if !arguments.is_empty() {
        shell.assign(ARGUMENTS, vec![Rc::new(arguments.to_vec())]);
    }
    let source = [("BASH_SOURCE".to_owned(), file.clone())];
    let outcome = shell.catching(Jump::Return, |shell| {
        shell.with_environment(&source, |shell| shell.run_file(file, shell.frame.dialect)).unwrap_or_else(|| {
            shell.bind(UNSEEN_SETTINGS, vec![scalar("")], true);
            shell.may_fail()
        })
    });
    if !arguments.is_empty() {
        shell.scope.set(ARGUMENTS, outer);
    }
    outcome
}

/// `exec`, `command` and `builtin`.
pub fn pass_on(shell: &mut Evaluator<'_>, argv: &[String], spans: &[Span]) -> Outcome {
    let replaces_shell = argv.first().is_some_and(|name| name == "exec");
    let (flags, words) = options(argv, "a");
    let spans = spans.get(argv.len() - words.len()..).unwrap_or_default();
    if has(&flags, "vV") {
        shell.emit(&shell.program_paths(words));
        shell.may_fail()
    } else if replaces_shell && !words.is_empty() {
        shell.execute(words, spans);
        shell.jumps += 1;
        Outcome::default()
    } else {
        shell.run_builtin_or_program(words, spans)
    }
}

pub fn trap(shell: &mut Evaluator<'_>, argv: &[String], spans: &[Span]) -> Outcome {
    if let [text, signals @ ..] = options(argv, "").1
        && !signals.is_empty()
        && text != "-"
    {
        let span = spans.get(argv.len() - signals.len() - 1).copied().unwrap_or(shell.cause);
        shell.traps.push(Trap { text: text.clone(), span, dirs: shell.dirs.clone(), command: shell.current });
    }
    shell.succeeds()
}

pub fn alias(shell: &mut Evaluator<'_>, argv: &[String], _: &[Span]) -> Outcome {
    for (name, text) in argv.iter().filter_map(|word| word.split_once('=')) {
        shell.assign(&format!("alias {name}"), vec![scalar(text)]);
        shell.has_aliases = true;
    }
    shell.succeeds()
}

pub fn jump(shell: &mut Evaluator<'_>, argv: &[String], _: &[Span]) -> Outcome {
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

impl Evaluator<'_> {
    /// Shells differ on whether a script's aliases are expanded, so the word is judged both ways.
    pub(in crate::eval) fn run_alias(&mut self, name: &str, arguments: &[String]) {
        if !self.has_aliases {
            return;
        }
        let slot = format!("alias {name}");
        for value in self.visible(&slot).map(|binding| binding.values.clone()).unwrap_or_default() {
            let words = value.iter().map(|text| text.into()).chain(arguments.iter().map(|word| text::quote(word)));
            let code = words.collect::<Vec<_>>().join(" ");
            self.subshell(|this| {
                this.scope.set(&slot, None);
                this.run_text(&code, this.frame.dialect)
            });
        }
    }

    /// Sets the variables of a secret file. Their values stay hidden, but it matters which of them are secrets.
    fn load_secrets(&mut self, file: &str) {
        let targets = self.read(file, Reading::Content);
        let content = targets.first().and_then(|target| self.source_text(target).ok()).unwrap_or_default();
        self.check_provenance(&content);
        targets.iter().for_each(|target| self.trace(&self.secret(Secret::File(target.path.clone()))));
        self.bind(UNSEEN_SETTINGS, vec![scalar("")], true);
        for line in content.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let setting = line.trim_start_matches("export ").split_once('=').filter(|(name, _)| is_name(name));
            if let Some((name, value)) = setting {
                let kept = self.environment_value(name, value);
                let hidden =
                    if Hole::Secret.is_in(&kept) { kept } else { self.hole(Hole::Unknown, &format!("${name}")) };
                self.assign(name, vec![scalar(hidden)]);
            }
            if setting.is_none() || line.contains("$(") || line.contains('`') {
                self.unknown("a command in a secret file");
            }
        }
    }
}
