//! Evaluates cmd text and batch files.
//!
//! `goto` is not followed: every line is judged, in the order written.

mod builtins;
mod expand;

use super::Evaluator;
use super::flow::Outcome;
use super::streams::unknown_from;
use super::variables::ARGUMENTS;
use super::windows::under;
use crate::base::text::{self, Hole};
use crate::facts::effects::Writing;
use crate::parse::syntax::cmd::{self, Node, Redirect};
use crate::parse::syntax::{Locator, Script, Shell, Span};

/// The text being run, and what `%` stands for in it.
struct Batch<'c> {
    code: &'c str,
    /// `%0` and on. Empty for a command line, where `%` has other rules.
    arguments: Vec<String>,
    loop_variables: Vec<(char, String)>,
    /// The depth of doubt at which it started. An `exit` there surely ends it.
    doubts: usize,
    has_exited: bool,
}

struct Cmd<'e, 'm, 'c> {
    shell: &'e mut Evaluator<'m>,
    batch: &'e mut Batch<'c>,
}

impl Evaluator<'_> {
    pub(super) fn run_cmd(&mut self, code: &str) -> Outcome {
        let given = |name: &str| {
            self.visible(name).and_then(|binding| Some(binding.values.first()?.to_vec())).unwrap_or_default()
        };
        self.run_batch(code, 0, [given("0"), given(ARGUMENTS)].concat());
        self.may_fail()
    }

    /// Runs from the top, or a subroutine from its label to its `exit`.
    fn run_batch(&mut self, code: &str, start: usize, arguments: Vec<String>) {
        let batch = &mut Batch { code, arguments, loop_variables: Vec::new(), doubts: self.doubts, has_exited: false };
        let (mut offset, outer) = (start, (self.current, self.cause));
        let locator = Locator::new(code);
        while offset < code.len() && !(batch.has_exited && start > 0) {
            if batch.has_exited && !batch.arguments.is_empty() {
                // What follows is reached by `goto` or `call`, perhaps with other arguments.
                batch.arguments.splice(1.., std::iter::repeat_n(Hole::Name.char().into(), 9));
            }
            let mut cmd = Cmd { shell: self, batch };
            match cmd::statement(&locator, &mut offset, &mut |line| cmd.expand_percents(line)) {
                Ok(statement) => cmd.run(&statement),
                Err(error) => drop(self.run_script(&Script { body: Vec::new(), error: Some(error) })),
            }
        }
        (self.current, self.cause) = outer;
    }
}

impl Cmd<'_, '_, '_> {
    fn run(&mut self, node: &Node) {
        self.shell.spend(1);
        let batch = &mut *self.batch;
        match node {
            Node::Simple { text, redirects, span } => self.simple(text, redirects, *span),
            Node::Steps { steps, redirects, span } => {
                self.shell.deeper_with((), |shell| Cmd { shell, batch }.steps(steps, redirects, *span));
            }
            Node::Pipeline(stages) => self.pipeline(stages),
            Node::If { condition, then, otherwise } => self.condition(condition, then, otherwise.as_deref()),
            Node::For { options, variable, set, body, span } => {
                (self.shell.current, self.shell.cause) = (usize::MAX, self.shell.place_span(*span));
                self.for_loop(options, *variable, set, body);
            }
        }
    }

    fn run_optionally(&mut self, node: &Node) {
        let batch = &mut *self.batch;
        self.shell.optionally(|shell| Cmd { shell, batch }.run(node));
    }

    fn steps(&mut self, steps: &[(&str, Node)], redirects: &[Redirect], span: Span) {
        let streams = self.shell.streams.clone();
        (self.shell.current, self.shell.cause) = (usize::MAX, self.shell.place_span(span));
        self.redirect(redirects);
        for (index, (operator, step)) in steps.iter().enumerate() {
            let is_tested = usize::from(steps.get(index + 1).is_some_and(|(next, _)| *next != "&"));
            self.shell.testing += is_tested;
            if *operator == "||" {
                self.run_optionally(step)
            } else {
                self.run(step)
            }
            self.shell.testing -= is_tested;
        }
        self.shell.streams = streams;
    }

    /// Each stage runs in a cmd of its own.
    fn pipeline(&mut self, stages: &[Node]) {
        let (input, batch) = (self.shell.streams.input.clone(), &mut *self.batch);
        let mut output = String::new();
        self.shell.concurrent += 1;
        for stage in stages {
            let run = |shell: &mut Evaluator<'_>| {
                Cmd { shell, batch }.run(stage);
                shell.may_fail()
            };
            output = self.shell.capture(|shell| shell.subshell(run)).0;
            self.shell.streams.input = Some(output.as_str().into());
        }
        self.shell.concurrent -= 1;
        self.shell.emit(&output);
        self.shell.streams.input = input;
    }

    fn condition(&mut self, words: &[String], then: &Node, otherwise: Option<&Node>) {
        let words: Vec<String> = words.iter().map(|word| self.expand_late(word)).collect();
        let has = |modifier: &str| words.iter().take(2).any(|word| word == modifier);
        let holds = match &words[..] {
            [.., left, operator, right] if operator == "==" && text::is_known(left) && text::is_known(right) => {
                Some((left == right || has("/i") && left.eq_ignore_ascii_case(right)) != has("not"))
            }
            [.., test, file] if test.eq_ignore_ascii_case("exist") => {
                self.shell.note_tested(&file.replace('"', ""));
                None
            }
            _ => None,
        };
        // A file is judged only for the branches that it takes. Typed text is judged whole, in case we are wrong.
        let holds = holds.filter(|_| self.shell.frame.file.is_some());
        for (branch, wanted) in [(Some(then), true), (otherwise, false)] {
            match (branch, holds) {
                (Some(branch), None) => self.run_optionally(branch),
                (Some(branch), Some(holds)) if holds == wanted => self.run(branch),
                _ => {}
            }
        }
    }

    fn for_loop(&mut self, options: &[String], variable: char, set: &str, body: &Node) {
        let has = |wanted: &str| options.iter().any(|option| option.eq_ignore_ascii_case(wanted));
        let setting = options
            .iter()
            .find(|option| !option.starts_with('/'))
            .map(|option| self.expand_late(option).replace('"', ""));
        let set = self.expand_late(set);
        let mut items = if has("/l") {
            vec![Hole::Name.char().into()]
        } else if has("/f") {
            self.lines(set.trim(), &setting.clone().unwrap_or_default().to_ascii_lowercase())
        } else {
            builtins::words(&set).iter().map(|(word, _)| self.shell.windows_glob(word)).collect()
        };
        if has("/r") {
            let top = self.shell.absolute(&self.shell.windows_path(setting.as_deref().unwrap_or(".")));
            items = items.iter().map(|name| under(&top, name, true)).collect();
        }
        let outer = self.batch.loop_variables.len();
        for (index, item) in items.iter().enumerate() {
            let is_last = self.shell.is_spent() && index + 1 < items.len();
            // `tokens=` also sets the variables that follow in the alphabet.
            let others = (variable..).skip(1).take(if has("/f") { 4 } else { 0 });
            self.batch.loop_variables.extend(others.map(|other| (other, unknown_from(item))));
            self.batch.loop_variables.push((variable, if is_last { unknown_from(item) } else { item.clone() }));
            self.run_optionally(body);
            self.batch.loop_variables.truncate(outer);
            if is_last {
                break;
            }
        }
    }

    /// What `for /f` reads: a command's output, a string or files.
    fn lines(&mut self, set: &str, options: &str) -> Vec<String> {
        let (runs, is_literal) = if options.contains("usebackq") { ('`', '\'') } else { ('\'', '"') };
        let content = if set.starts_with(runs) {
            self.shell.capture(|shell| shell.run_in_new_shell(set.trim_matches(runs), Shell::Cmd, &[])).0
        } else if set.starts_with(is_literal) {
            set.trim_matches(is_literal).into()
        } else {
            builtins::words(set)
                .iter()
                .map(|(file, _)| self.shell.read_content(&self.shell.windows_path(file)))
                .collect()
        };
        let is_whole = options.ends_with("delims=") || options.contains("tokens=*");
        let item = |line: &str| {
            if is_whole || options.is_empty() && !line.contains(' ') { line.into() } else { unknown_from(line) }
        };
        content.lines().map(item).collect()
    }

    fn simple(&mut self, text: &str, redirects: &[Redirect], span: Span) {
        let text = self.expand_late(text);
        if text.trim().is_empty() && redirects.is_empty() {
            return;
        }
        let (span, batch) = (self.shell.place_span(span), &mut *self.batch);
        self.shell.in_each_directory(|shell| {
            let streams = shell.streams.clone();
            shell.begin_command(cmd::split_arguments(&text), span);
            let mut cmd = Cmd { shell, batch };
            cmd.redirect(redirects);
            cmd.dispatch(text.trim_start());
            shell.streams = streams;
        });
    }

    fn redirect(&mut self, redirects: &[Redirect]) {
        for Redirect { descriptor, operator, target } in redirects {
            let target = self.expand_late(target);
            let file = self.shell.windows_path(&target);
            if *operator == "<" {
                self.shell.streams.input = Some(self.shell.read_content(&file).into());
                continue;
            }
            let outlet =
                self.shell.open_outlet(&[file], if *operator == ">" { Writing::Replace } else { Writing::Edit });
            if *descriptor == '1' {
                self.shell.streams.output = outlet;
            }
        }
    }
}
