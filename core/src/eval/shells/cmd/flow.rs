//! Statements: sequences, pipelines, `if` and `for`.

use std::rc::Rc;

use super::builtins;
use super::state::{Batch, Cmd};
use crate::base::text::{self, Hole};
use crate::eval::process::{Depth, Scopes, under, unknown_from};
use crate::eval::shells::errors;
use crate::eval::shells::windows::directories::Alternatives;
use crate::facts::effects::Writing;
use crate::parse::syntax::cmd::{self, CmdNode, CmdRedirect};
use crate::parse::syntax::{Locator, Shell, Span};

impl Cmd<'_, '_> {
    /// Runs from the top, or a subroutine from its label to its `exit`.
    pub(super) fn run_batch(&mut self, code: &Rc<str>, start: usize, arguments: Vec<String>) {
        let batch = Batch { code: code.clone(), arguments, doubts: self.process.control.doubts(), ..Batch::default() };
        let outer = std::mem::replace(&mut self.batch, batch);
        self.aside(|this| this.statements(code, start));
        self.batch = outer;
    }

    fn statements(&mut self, code: &str, start: usize) {
        let (mut offset, locator) = (start, Locator::new(code));
        while offset < code.len() && !(self.batch.has_exited && start > 0) {
            if self.batch.has_exited && !self.batch.arguments.is_empty() {
                // What follows is reached by `goto` or `call`, perhaps with other arguments.
                self.batch.arguments.splice(1.., std::iter::repeat_n(Hole::Name.char().into(), 9));
            }
            match cmd::statement(&locator, &mut offset, &mut |line| self.expand_percents(line)) {
                Ok(statement) => self.run(&statement),
                Err(error) => errors::report(self.process, &error),
            }
        }
    }

    fn run(&mut self, node: &CmdNode) {
        self.process.budget.spend(1);
        match node {
            _ if self.process.is_cut_short() => {}
            CmdNode::Simple { text, redirects, span } => self.simple(text, redirects, *span),
            CmdNode::Steps { steps, redirects, span } => {
                self.descend(Depth::LEVEL, (), |shell| shell.steps(steps, redirects, *span));
            }
            CmdNode::Pipeline(stages) => self.pipeline(stages),
            CmdNode::If { condition, then, otherwise } => self.condition(condition, then, otherwise.as_deref()),
            CmdNode::For { options, variable, set, body, span } => {
                self.process.recorder.leave_command(self.process.frame.place_span(*span));
                self.for_loop(options, *variable, set, body);
            }
        }
    }

    fn run_optionally(&mut self, node: &CmdNode) {
        self.optionally(|shell| shell.run(node));
    }

    fn steps(&mut self, steps: &[(&str, CmdNode)], redirects: &[CmdRedirect], span: Span) {
        let streams = self.process.streams.clone();
        self.process.recorder.leave_command(self.process.frame.place_span(span));
        self.redirect(redirects);
        for (index, (operator, step)) in steps.iter().enumerate() {
            let is_tested = usize::from(steps.get(index + 1).is_some_and(|(next, _)| *next != "&"));
            self.testing += is_tested;
            if *operator == "||" {
                self.run_optionally(step)
            } else {
                self.run(step)
            }
            self.testing -= is_tested;
        }
        self.process.streams = streams;
    }

    /// Each stage runs in a cmd of its own.
    fn pipeline(&mut self, stages: &[CmdNode]) {
        let input = self.process.streams.shared_input();
        let mut output = String::new();
        self.concurrently(|this| {
            for stage in stages {
                output = this.capture(|this| this.forked(|this| this.run(stage))).0;
                this.process.streams.set_input(Some(output.as_str().into()));
            }
        });
        self.process.emit(&output);
        self.process.streams.set_input(input);
    }

    fn condition(&mut self, words: &[String], then: &CmdNode, otherwise: Option<&CmdNode>) {
        let words: Vec<String> = words.iter().map(|word| self.expand_late(word)).collect();
        let has = |modifier: &str| words.iter().take(2).any(|word| word == modifier);
        let holds = match &words[..] {
            [.., left, operator, right] if operator == "==" && text::is_known(left) && text::is_known(right) => {
                Some((left == right || (has("/i") && left.eq_ignore_ascii_case(right))) != has("not"))
            }
            [.., test, file] if test.eq_ignore_ascii_case("exist") => {
                self.process.note_tested(&file.replace('"', ""));
                None
            }
            _ => None,
        };
        // A file is judged only for the branches that it takes. Typed text is judged whole, in case we are wrong.
        let holds = holds.filter(|_| !self.process.frame.is_typed());
        for (branch, wanted) in [(Some(then), true), (otherwise, false)] {
            match (branch, holds) {
                (Some(branch), None) => self.run_optionally(branch),
                (Some(branch), Some(holds)) if holds == wanted => self.run(branch),
                _ => {}
            }
        }
    }

    fn for_loop(&mut self, options: &[String], variable: char, set: &str, body: &CmdNode) {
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
            builtins::words(&set).iter().map(|(word, _)| self.process.windows_glob(word)).collect()
        };
        if has("/r") {
            let top = self.process.absolute(&self.process.windows_path(setting.as_deref().unwrap_or(".")));
            items = items.iter().map(|name| under(&top, name, true)).collect();
        }
        let outer = self.batch.loop_variables.len();
        for (index, item) in items.iter().enumerate() {
            let is_last = self.process.budget.is_spent() && index + 1 < items.len();
            // `tokens=` also sets the variables that follow in the alphabet.
            let others = (variable..).skip(1).take(if has("/f") { 4 } else { 0 });
            self.batch.loop_variables.extend(others.map(|other| (other, unknown_from(item))));
            self.batch.loop_variables.push((
                variable,
                if is_last {
                    self.process.holes.one_of(items.get(index..).unwrap_or_default().to_vec())
                } else {
                    item.clone()
                },
            ));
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
            self.capture(|shell| shell.runner().run_in_new_shell(set.trim_matches(runs), Shell::Cmd, &[])).0
        } else if set.starts_with(is_literal) {
            set.trim_matches(is_literal).into()
        } else {
            builtins::words(set)
                .iter()
                .map(|(file, _)| self.process.read_content(&self.process.windows_path(file)))
                .collect()
        };
        let is_whole = options.ends_with("delims=") || options.contains("tokens=*");
        let item = |line: &str| {
            if is_whole || (options.is_empty() && !line.contains(' ')) { line.into() } else { unknown_from(line) }
        };
        content.lines().map(item).collect()
    }

    fn simple(&mut self, text: &str, redirects: &[CmdRedirect], span: Span) {
        let text = self.expand_late(text);
        if text.trim().is_empty() && redirects.is_empty() {
            return;
        }
        let span = self.process.frame.place_span(span);
        self.in_each_directory(|this| {
            this.keeping_streams(|this| {
                this.process.begin_command(cmd::split_arguments(&text), span);
                this.redirect(redirects);
                this.dispatch(text.trim_start());
            });
        });
    }

    fn redirect(&mut self, redirects: &[CmdRedirect]) {
        for CmdRedirect { descriptor, operator, target } in redirects {
            let target = self.expand_late(target);
            let file = self.process.windows_path(&target);
            if *operator == "<" {
                let input = self.process.read_content(&file);
                self.process.streams.set_input(Some(input.into()));
                continue;
            }
            let outlet =
                self.process.open_outlet(&[file], if *operator == ">" { Writing::Replace } else { Writing::Append });
            if *descriptor == '1' {
                self.process.streams.set_output(outlet);
            }
        }
    }
}
