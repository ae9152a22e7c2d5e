//! A simple command: assignments, redirections, and finding what its first word stands for.

use std::rc::Rc;

use super::expand::Words;
use super::flow::Outcome;
use super::paths::Follow;
use super::roles::Call;
use super::scope::{Value, scalar};
use super::standing::Dirs;
use super::streams::{Redirection, perhaps, unknown_from};
use super::variables::INJECTED;
use super::{Evaluator, MAX_ALTERNATIVES, builtins, programs};
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::catalog::table::{Conduct, Invocation};
use crate::facts::effects::Action;
use crate::parse::syntax::{Assignment, Part, Simple, Span, Word};
use crate::world::machine;

/// An array is not followed past this index.
const MAX_INDEX: usize = 1024;

impl<'m> Evaluator<'m> {
    pub(super) fn simple(&mut self, simple: &Simple) -> Outcome {
        let outer = (self.current, self.cause);
        let span = self.place_span(simple.span);
        // Until it is begun, whatever its words do belongs to no earlier command.
        (self.current, self.cause) = (usize::MAX, span);
        self.substitution_may_fail = false;
        let outcome =
            if simple.words.is_empty() { self.assignments_only(simple, span) } else { self.with_words(simple, span) };
        (self.current, self.cause) = outer;
        outcome
    }

    /// Prints what a command of nothing but redirections is given.
    pub(super) fn copy_input(&mut self, simple: &Simple) -> Outcome {
        let (outer, redirections) = ((self.current, self.cause), self.expand_redirects(&simple.redirects));
        self.begin_command(Vec::new(), self.place_span(simple.span));
        self.redirect(&redirections);
        let input = self.input();
        self.emit(&input);
        (self.current, self.cause) = outer;
        self.may_fail()
    }

    fn assignments_only(&mut self, simple: &Simple, span: Span) -> Outcome {
        let was_injected = self.visible(INJECTED).is_some();
        simple.assignments.iter().for_each(|assignment| self.perform(assignment));
        let may_fail = self.substitution_may_fail;
        if !simple.redirects.is_empty() || !was_injected && self.visible(INJECTED).is_some() {
            let redirections = self.expand_redirects(&simple.redirects);
            self.run_each(&[Words::default()], &[], &redirections, span);
        }
        self.status((!may_fail).then_some(true))
    }

    fn with_words(&mut self, simple: &Simple, span: Span) -> Outcome {
        let declares = matches!(simple.words.first().map(|word| word.parts.as_slice()), Some([Part::Bare(name)]) if builtins::declares(name));
        let mut lists = vec![Words::default()];
        let mut arrays = Vec::new();
        for word in &simple.words {
            match word.parts.as_slice() {
                [Part::Bare(name), Part::Array(elements)] if declares => {
                    let name = name.trim_end_matches(['=', '+']);
                    arrays.push((name, self.array(elements)));
                    self.extend_words(
                        &mut lists,
                        &Word { parts: vec![Part::Bare(name.into())], span: word.span },
                        true,
                    );
                }
                parts => {
                    let is_assignment = matches!(parts.first(), Some(Part::Bare(start)) if start.contains('='));
                    self.extend_words(&mut lists, word, declares && is_assignment);
                }
            }
        }
        let redirections = self.expand_redirects(&simple.redirects);
        let mark = self.scope.mark();
        let mut environment = Vec::new();
        for assignment in &simple.assignments {
            let values = self.assigned(assignment);
            environment.extend(values.first().map(|value| (assignment.name.clone(), value.join(" "))));
            self.bind(&assignment.name, values, true);
        }
        let saved = self.scope.before(mark);
        let outcome = self.run_each(&lists, &environment, &redirections, span);
        self.restore(saved);
        for (name, values) in arrays {
            self.assign(name, values);
        }
        outcome
    }

    /// Runs the command once for each list of words that it may have, in each directory that the shell may be in.
    fn run_each(
        &mut self,
        lists: &[Words],
        environment: &[(String, String)],
        redirections: &[Redirection<'_>],
        span: Span,
    ) -> Outcome {
        let (dirs, streams, start) = (self.dirs.clone(), self.streams.clone(), self.progress());
        let is_certain = lists.len() == 1 && dirs.len() == 1;
        let (mut outcome, mut changes, mut outputs) = (Outcome::default(), Vec::new(), Vec::new());
        for dir in self.affordable_dirs().iter() {
            for words in lists {
                if !is_certain {
                    (self.dirs, self.streams) = (dirs.moved_to(vec![dir.clone()]), streams.clone());
                }
                let mark = self.scope.mark();
                self.begin_command(words.argv.clone(), span);
                if let Some(command) = self.command() {
                    command.env = environment.to_vec();
                }
                words.argv.iter().for_each(|word| self.trace(word));
                if words.is_sample {
                    self.unknown("every way that its words may combine");
                }
                self.redirect(redirections);
                outcome = outcome.or(self.dispatch(&words.argv, &words.spans));
                if !is_certain {
                    changes.push(self.scope.since(mark));
                    outputs.push(self.take_output(start));
                    self.scope.undo(mark);
                }
            }
        }
        if !is_certain {
            self.join(changes);
            // The same words in another directory are still sure to have run.
            if lists.len() > 1 {
                self.cast_doubt(start);
            }
            outputs.dedup();
            if let Some(buffer) = self.buffers.last_mut() {
                let line = |output: &String| perhaps(&format!("{}\n", output.trim_end_matches('\n')));
                buffer.push_str(&if outputs.len() > 1 { outputs.iter().map(line).collect() } else { outputs.concat() });
            }
        }
        let keeps_streams = matches!(lists, [Words { argv, .. }] if argv == &["exec"]);
        self.dirs = dirs;
        if !keeps_streams {
            self.streams = streams;
        }
        outcome
    }

    fn perform(&mut self, assignment: &Assignment) {
        let values = self.assigned(assignment);
        self.note_assignment(&assignment.name, &values);
        values.iter().flat_map(|value| value.iter()).for_each(|element| self.trace(element));
        self.assign(&assignment.name, values);
    }

    fn array(&mut self, elements: &[Word]) -> Vec<Value> {
        let is_keyed = |word: &Word| matches!(word.parts.first(), Some(Part::Bare(start)) if start.starts_with('[') && start.contains("]="));
        let lists = self.expand_words(elements);
        if elements.iter().any(is_keyed) {
            let value = |element: &String| {
                scalar(format!("{}{}", element.split_once("]=").map_or("", |(_, value)| value), Hole::Perhaps.char()))
            };
            return lists.iter().flat_map(|list| &list.argv).map(value).collect();
        }
        lists.into_iter().map(|list| Rc::new(list.argv)).collect()
    }

    /// What the variable holds after the assignment.
    fn assigned(&mut self, assignment: &Assignment) -> Vec<Value> {
        let (new, is_array) = match assignment.value.parts.as_slice() {
            [Part::Array(elements)] => (self.array(elements), true),
            _ => (self.expand_text(&assignment.value).into_iter().map(scalar).collect(), false),
        };
        let holds_array =
            self.visible(&assignment.name).is_some_and(|old| old.values.iter().any(|value| value.len() > 1));
        if !assignment.append && assignment.index.is_none() && (is_array || !holds_array) {
            return new;
        }
        let index = assignment.index.as_ref().map_or(Some(0), |index| self.subscript(index));
        let index = index.and_then(|index| usize::try_from(index).ok()).filter(|&index| index < MAX_INDEX);
        let mut values = Vec::new();
        for old in self.lookup(&assignment.name).unwrap_or_else(|| vec![Value::default()]) {
            for added in new.iter().take(MAX_ALTERNATIVES) {
                let mut elements = self.afford_all(&old);
                match index.and_then(|index| elements.get_mut(index)) {
                    Some(element) if !is_array && assignment.append => element.push_str(&added.concat()),
                    Some(element) if !is_array => *element = added.concat(),
                    _ if is_array || index == Some(old.len()) => elements.extend(added.iter().cloned()),
                    // Its place among the elements is not known.
                    _ => elements.push(format!("{}{}", added.concat(), Hole::Perhaps.char())),
                }
                values.push(Rc::new(elements));
            }
        }
        values
    }

    /// Runs words as the shell does: an alias, a function, a built-in or a program.
    fn dispatch(&mut self, argv: &[String], spans: &[Span]) -> Outcome {
        let Some((name, arguments)) = argv.split_first() else { return self.succeeds() };
        self.run_alias(name, arguments);
        let functions = self.functions_named(name);
        if functions.is_empty() {
            return self.run_builtin_or_program(argv, spans);
        }
        let is_certain = functions.len() == 1;
        let (mut outcome, dirs) = (Outcome::default(), self.dirs.clone());
        for function in functions {
            let mark = self.scope.mark();
            self.dirs = dirs.clone();
            outcome = outcome.or(match function {
                Some(index) => {
                    self.name_program(argv, vec![name.clone()]);
                    self.call_function(index, arguments)
                }
                None => self.run_builtin_or_program(argv, spans),
            });
            if !is_certain {
                self.admit(self.scope.before(mark));
            }
        }
        outcome
    }

    pub(super) fn run_builtin_or_program(&mut self, argv: &[String], spans: &[Span]) -> Outcome {
        match argv.first().and_then(|name| builtins::find(name)) {
            Some(builtin) => {
                self.name_program(argv, argv.iter().take(1).cloned().collect());
                match argv.first().map(String::as_str) {
                    // The text that they run is the level.
                    Some("eval" | "source" | ".") => builtin(self, argv, spans),
                    _ => self.deeper_into(argv, |this| builtin(this, argv, spans)),
                }
            }
            None => self.execute(argv, spans),
        }
    }

    /// Notes that the current command's program is this tail of its words.
    pub(super) fn name_program(&mut self, argv: &[String], prefix: Vec<String>) {
        if let Some(command) = self.command() {
            let start = command.argv.len().saturating_sub(argv.len());
            if command.starts.last() != Some(&start) {
                command.starts.push(start);
            }
            command.prefix = prefix;
        }
    }

    /// Runs a program as a command of its own, put together by the current one: what `xargs` or `find -exec` runs.
    pub(super) fn spawn(&mut self, argv: &[String]) -> Outcome {
        let outer = (self.current, self.cause, self.frame.parent);
        self.frame.parent = self.command().is_some().then_some(outer.0);
        self.begin_command(argv.to_vec(), self.cause);
        let outcome = self.execute(argv, &[]);
        (self.current, self.cause, self.frame.parent) = outer;
        outcome
    }

    /// Runs a program within the current command, of whose words `argv` is the tail. `spans` may be empty.
    pub(super) fn execute(&mut self, argv: &[String], spans: &[Span]) -> Outcome {
        let Some(name) = argv.first() else { return self.succeeds() };
        let (dirs, cause) = (self.dirs.clone(), self.cause);
        self.name_program(argv, vec![path::name(name).into()]);
        self.check_injection();
        let outcome = self.deeper_into(argv, |this| this.find_and_run(name, argv, spans));
        (self.dirs, self.cause) = (dirs, cause);
        // A program cannot move the shell, wherever it went itself.
        if outcome.ok.is_none() && outcome.failed.is_none() {
            return self.may_fail();
        }
        let stayed = |went: Option<Dirs>| went.map(|went| self.dirs.knowing(went));
        Outcome { ok: stayed(outcome.ok), failed: stayed(outcome.failed) }
    }

    fn find_and_run(&mut self, name: &str, argv: &[String], spans: &[Span]) -> Outcome {
        if !text::is_known(path::name(name)) {
            return self.run_computed(name, argv, spans);
        }
        let machine = self.machine;
        let mut invocation = machine.additions.programs.invocation(argv);
        if name.contains(['/', '\\']) && !machine::is_system_program(&self.target(name, Follow::No).named) {
            if !invocation.as_ref().is_some_and(|invocation| is_launcher(name, invocation)) && self.run_as_script(argv)
            {
                return self.may_fail();
            }
            // It shares a name with a program that we know, but may be anything.
            if let Some(invocation) = invocation.as_mut().filter(|invocation| invocation.effects == [Conduct::Inspect])
            {
                invocation.effects.push(Conduct::Change);
            }
            if !text::is_known(name) {
                self.unknown("a program whose directory is computed");
            }
        }
        let Some(invocation) = invocation else {
            if let Some(command) = self.command() {
                command.unrecognised = Some(path::name(name).into());
            }
            let input = self.streams.input.as_deref().map(without_secrets).unwrap_or_default();
            self.emit_unknown(&input);
            return self.may_fail();
        };
        self.name_program(argv, invocation.prefix.clone());
        self.run_entry(&mut Call { argv, spans, whole: self.cause, invocation })
    }

    /// Does what a program's entry says, through its handler where it names one.
    pub(super) fn run_entry(&mut self, call: &mut Call<'_>) -> Outcome {
        call.invocation.handler.and_then(programs::handler).unwrap_or(|this, call| this.apply(call))(self, call)
    }

    /// A program whose name is not fully known.
    fn run_computed(&mut self, name: &str, argv: &[String], spans: &[Span]) -> Outcome {
        self.unknown("a program whose name is computed");
        self.check_provenance(name);
        let known = name.replace(Hole::Perhaps.char(), "");
        let rest = argv.get(1..).unwrap_or_default();
        if !known.is_empty() && text::is_known(&known) {
            self.execute(&[&[known], rest].concat(), spans);
        } else if text::has_wildcard(name) && name.contains('/') {
            // `/bin/r?` runs whichever file it matches.
            for found in self.targets(name, Follow::No).into_iter().skip(1).take(4) {
                self.execute(&[&[found.named], rest].concat(), spans);
            }
        } else if known.chars().all(text::is_hole) && !rest.is_empty() {
            // It may be empty, or a wrapper: `$SUDO rm -rf /`.
            self.execute(rest, spans.get(1..).unwrap_or_default());
            if let Some(command) = self.command() {
                command.unrecognised = None;
            }
        }
        self.record(Action::Change);
        self.emit_unknown("");
        self.may_fail()
    }
}

/// Whether a file named like a program in the table only starts that program: `./gradlew`, `.venv/bin/pytest`.
fn is_launcher(name: &str, invocation: &Invocation<'_>) -> bool {
    let is_installed =
        ["node_modules/.bin/", "venv/bin/", "vendor/bin/", "/shims/"].iter().any(|bin| name.contains(bin));
    is_installed
        || ["gradlew", "mvnw"].contains(&path::name(name))
        || !invocation.verb.is_empty() && name.ends_with("bin/rails")
}

/// A program that is handed a secret uses it, and does not print it.
pub fn without_secrets(input: &str) -> String {
    unknown_from(input).chars().filter(|&hole| Hole::of(hole) != Some(Hole::Secret)).collect()
}
