//! A simple command: assignments, redirections, and finding what its first word stands for.

use super::builtins;
use super::expand::{Splitting, Words};
use super::redirects::Redirection;
use super::state::Bourne;
use crate::base::text::Hole;
use crate::eval::process::{Export, Outcome, Scopes, ShellOption, Slot, Value, perhaps, scalar};
use crate::parse::syntax::{Assignment, Part, RedirectKind, Simple, Span, Word};

/// An array is not followed past this index.
const MAX_INDEX: usize = 1024;

impl Bourne<'_, '_> {
    pub(super) fn simple(&mut self, simple: &Simple) -> Outcome {
        let span = self.process.frame.place_span(simple.span);
        self.substitution_may_fail = false;
        self.apart(span, |this| {
            let only_reads =
                simple.assignments.is_empty() && simple.redirects.iter().any(|it| it.kind == RedirectKind::Read);
            if !simple.words.is_empty() {
                this.with_words(simple, span)
            } else if only_reads && this.is_zsh() {
                // To zsh, `< file` is `cat file`.
                this.keeping_streams(|this| this.copy_input(simple))
            } else {
                this.assignments_only(simple, span)
            }
        })
    }

    /// Prints what a command of nothing but redirections is given.
    pub(super) fn copy_input(&mut self, simple: &Simple) -> Outcome {
        self.aside(|this| {
            let redirections = this.expand_redirects(&simple.redirects);
            this.process.begin_command(Vec::new(), this.process.frame.place_span(simple.span));
            this.redirect(&redirections);
            let input = this.process.input();
            this.process.emit(&input);
        });
        self.process.may_fail()
    }

    fn assignments_only(&mut self, simple: &Simple, span: Span) -> Outcome {
        let was_injected = self.process.visible(Slot::Injected).is_some();
        simple.assignments.iter().for_each(|assignment| self.perform(assignment));
        let may_fail = self.substitution_may_fail;
        if !simple.redirects.is_empty() || (!was_injected && self.process.visible(Slot::Injected).is_some()) {
            let redirections = self.expand_redirects(&simple.redirects);
            self.run_each(&[Words::default()], &[], &redirections, span);
        }
        self.process.status((!may_fail).then_some(true))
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
                        Splitting::None,
                    );
                }
                parts => {
                    let is_assignment = matches!(parts.first(), Some(Part::Bare(start)) if start.contains('='));
                    let splitting = if declares && is_assignment { Splitting::None } else { Splitting::Fields };
                    self.extend_words(&mut lists, word, splitting);
                }
            }
        }
        let redirections = self.expand_redirects(&simple.redirects);
        let mark = self.process.scope.mark();
        let mut environment = Vec::new();
        for assignment in &simple.assignments {
            let values = self.assigned(assignment);
            environment.extend(values.first().map(|value| (assignment.name.clone(), value.join(" "))));
            self.process.bind(&assignment.name, values, Export::Yes);
        }
        let saved = self.process.scope.before(mark);
        let outcome = self.run_each(&lists, &environment, &redirections, span);
        self.process.scope.restore(saved);
        if self.reads_last_word {
            let last_words = lists.iter().filter_map(|list| list.argv.last()).map(scalar).collect::<Vec<_>>();
            self.process.bind("_", if last_words.is_empty() { vec![scalar("")] } else { last_words }, Export::No);
        }
        for (name, values) in arrays {
            self.process.assign(name, values);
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
        let (dirs, streams, start) = (self.process.dirs.clone(), self.process.streams.clone(), self.process.progress());
        let is_certain = lists.len() == 1 && dirs.len() == 1;
        let (mut outcome, mut changes, mut outputs) = (Outcome::default(), Vec::new(), Vec::new());
        let first = self.process.recorder.commands().len();
        for dir in self.process.affordable_dirs().iter() {
            for words in lists {
                if !is_certain {
                    (self.process.dirs, self.process.streams) = (dirs.moved_to(vec![dir.clone()]), streams.clone());
                }
                let mark = self.process.scope.mark();
                self.process.begin_command(words.argv.clone(), span);
                if let Some(command) = self.process.recorder.command_mut() {
                    command.env = environment.to_vec();
                }
                words.argv.iter().for_each(|word| self.process.trace(word));
                if words.is_sample {
                    self.process.unknown("every way that its words may combine");
                }
                self.redirect(redirections);
                outcome = outcome.or(self.dispatch(&words.argv, &words.spans));
                if !is_certain {
                    changes.push(self.process.scope.since(mark));
                    outputs.push(self.process.take_output(start));
                    self.process.scope.undo(mark);
                }
            }
            if dirs.len() > 1 && changes.iter().all(Vec::is_empty) && self.process.stands_for_every_directory(first) {
                break;
            }
        }
        if !is_certain {
            self.process.join(changes);
            // The same words in another directory are still sure to have run.
            if lists.len() > 1 {
                self.process.cast_doubt(start);
            }
            outputs.dedup();
            let line = |output: &String| perhaps(&format!("{}\n", output.trim_end_matches('\n')));
            self.process.pipes.put_back(&if outputs.len() > 1 {
                outputs.iter().map(line).collect()
            } else {
                outputs.concat()
            });
        }
        let keeps_streams = matches!(lists, [Words { argv, .. }] if argv == &["exec"]);
        self.process.dirs = dirs;
        if !keeps_streams {
            self.process.streams = streams;
        }
        outcome
    }

    fn perform(&mut self, assignment: &Assignment) {
        let values = self.assigned(assignment);
        self.process.note_assignment(&assignment.name, &values);
        values.iter().flat_map(|value| value.iter()).for_each(|element| self.process.trace(element));
        if self.is_zsh() && assignment.name == "path" {
            self.tie_path(&values);
        }
        self.process.assign(&assignment.name, values);
    }

    fn array(&mut self, elements: &[Word]) -> Vec<Value> {
        let is_keyed = |word: &Word| matches!(word.parts.first(), Some(Part::Bare(start)) if start.starts_with('[') && start.contains("]="));
        let lists = self.expand_words(elements);
        // The bracket before a key may have been taken for a wildcard.
        let bracketed =
            lists.iter().flat_map(|list| &list.argv).filter_map(|it| it.strip_prefix(['[', Hole::Set.char()]));
        bracketed.filter_map(|rest| rest.split_once("]=")).for_each(|(key, _)| self.process.weigh_arithmetic(key));
        if elements.iter().any(is_keyed) {
            let value = |element: &String| {
                scalar(format!("{}{}", element.split_once("]=").map_or("", |(_, value)| value), Hole::Perhaps.char()))
            };
            return lists.iter().flat_map(|list| &list.argv).map(value).collect();
        }
        lists.into_iter().map(|list| Value::new(list.argv)).collect()
    }

    /// What the variable holds after the assignment.
    fn assigned(&mut self, assignment: &Assignment) -> Vec<Value> {
        let (new, is_array) = match assignment.value.parts.as_slice() {
            [Part::Array(elements)] => (self.array(elements), true),
            _ => (self.expand_text(&assignment.value).into_iter().map(scalar).collect(), false),
        };
        let holds_array =
            self.process.visible(&assignment.name).is_some_and(|old| old.values.iter().any(|value| value.len() > 1));
        if !assignment.append && assignment.index.is_none() && (is_array || !holds_array || self.is_zsh()) {
            return new;
        }
        // In zsh, `+=` adds an element to an array.
        let is_array = is_array || (self.is_zsh() && holds_array && assignment.index.is_none());
        let first = i64::from(self.is_zsh() && !self.process.is_on(ShellOption::ArraysFromZero));
        let index = assignment.index.as_ref().map_or(Some(0), |index| self.subscript(index)?.checked_sub(first));
        let index = index.and_then(|index| usize::try_from(index).ok()).filter(|&index| index < MAX_INDEX);
        let mut values = Vec::new();
        for old in self.process.lookup(&assignment.name).unwrap_or_else(|| vec![Value::Empty]) {
            for added in &new {
                let mut elements = self.process.budget.afford_all(&old);
                match index.and_then(|index| elements.get_mut(index)) {
                    Some(element) if !is_array && assignment.append => element.push_str(&added.concat()),
                    Some(element) if !is_array => *element = added.concat(),
                    _ if is_array || index == Some(old.len()) => elements.extend(added.iter().cloned()),
                    // Its place among the elements is not known.
                    _ => elements.push(format!("{}{}", added.concat(), Hole::Perhaps.char())),
                }
                values.push(Value::new(elements));
            }
        }
        values
    }

    /// Runs words as the shell does: an alias, a function, a built-in or a program.
    fn dispatch(&mut self, argv: &[String], spans: &[Span]) -> Outcome {
        let Some((name, arguments)) = argv.split_first() else { return self.process.succeeds() };
        self.run_alias(name, arguments);
        let functions = self.functions_named(name);
        if functions.is_empty() {
            return self.run_builtin_or_program(argv, spans);
        }
        let is_certain = functions.len() == 1;
        let (mut outcome, dirs) = (Outcome::default(), self.process.dirs.clone());
        for function in functions {
            let mark = self.process.scope.mark();
            self.process.dirs = dirs.clone();
            outcome = outcome.or(match function {
                Some(function) => {
                    self.process.recorder.name_program(argv, vec![name.clone()]);
                    self.call_function(&function, arguments)
                }
                None => self.run_builtin_or_program(argv, spans),
            });
            if !is_certain {
                self.process.admit(self.process.scope.before(mark));
            }
        }
        outcome
    }

    pub(super) fn run_builtin_or_program(&mut self, argv: &[String], spans: &[Span]) -> Outcome {
        match argv.first().and_then(|name| builtins::find(name, self.dialect)) {
            Some(builtin) => {
                self.process.recorder.name_program(argv, argv.iter().take(1).cloned().collect());
                match argv.first().map(String::as_str) {
                    // The text that they run is the level.
                    Some("eval" | "source" | ".") => builtin(self, argv, spans),
                    _ => self.deeper_into(argv, |this| builtin(this, argv, spans)),
                }
            }
            None => self.runner().execute(argv, spans),
        }
    }
}
