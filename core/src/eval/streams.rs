//! What flows through pipes, substitutions and redirections, and where it ends up.

use std::rc::Rc;

use super::Evaluator;
use super::flow::Outcome;
use crate::base::text::{self, Hole};
use crate::facts::effects::{Action, Secret, Sink, Target, Writing};
use crate::parse::syntax::{Descriptor, Node, Redirect, RedirectKind, Span};
use crate::world::machine::MAX_PATH_BYTES;

#[derive(Clone, Default)]
pub enum Outlet {
    #[default]
    Terminal,
    Nowhere,
    /// A pipe or a substitution, by its index in the evaluator's buffers.
    Buffer(usize),
    Files(Rc<Vec<Target>>),
    Network(String),
}

#[derive(Clone, Default)]
pub struct Streams {
    /// `None` where nothing is piped or redirected in.
    pub input: Option<Rc<str>>,
    pub output: Outlet,
    pub errors: Outlet,
}

/// A redirection with its word worked out.
pub struct Redirection<'n> {
    redirect: &'n Redirect,
    values: Vec<String>,
    span: Span,
}

/// The holes that say where text came from, each once.
pub fn taints(from: &str) -> String {
    let mut kept = String::new();
    if !text::is_known(from) {
        let is_taint = |hole: &char| matches!(Hole::of(*hole), Some(Hole::Downloaded | Hole::Decoded | Hole::Secret));
        for hole in from.chars().filter(is_taint) {
            let same_kind = kept.chars().filter(|other| Hole::of(*other) == Hole::of(hole));
            if same_kind.clone().count() < 4 && !same_kind.clone().any(|other| other == hole) {
                kept.push(hole);
            }
        }
    }
    kept
}

/// Unknown text that was made from `from`.
pub fn unknown_from(from: &str) -> String {
    let kept = taints(from);
    if kept.is_empty() { Hole::Unknown.char().into() } else { kept }
}

/// Marks each line as one that may be missing.
pub fn perhaps(lines: &str) -> String {
    let mut marked = String::with_capacity(lines.len() + 8);
    for line in lines.split_inclusive('\n') {
        let bare = line.strip_suffix('\n').unwrap_or(line);
        marked.push_str(bare);
        if !bare.ends_with(Hole::Perhaps.char()) {
            marked.push(Hole::Perhaps.char());
        }
        marked.extend(line.ends_with('\n').then_some('\n'));
    }
    marked
}

impl Evaluator<'_> {
    /// What the standard input holds.
    pub(super) fn input(&mut self) -> String {
        match self.streams.input.clone() {
            Some(input) => self.afford(&input),
            None => self.hole(Hole::Unknown, "the input"),
        }
    }

    /// Writes to the standard output.
    pub(super) fn emit(&mut self, output: &str) {
        match self.streams.output.clone() {
            Outlet::Nowhere => {}
            Outlet::Terminal => self.reveal(output, &Sink::Shown),
            Outlet::Network(host) => self.reveal(output, &Sink::Network(host)),
            Outlet::Files(targets) => targets.iter().for_each(|target| self.append_content(target, output)),
            Outlet::Buffer(index) => {
                if let Some(buffer) = self.buffers.get_mut(index) {
                    buffer.push_str(output);
                }
            }
        }
    }

    /// Writes a line of text that we cannot see, made from `from`.
    pub(super) fn emit_unknown(&mut self, from: &str) {
        self.emit(&(unknown_from(from) + "\n"));
    }

    /// Under `set -x` the shell prints each word and value on the standard error.
    pub(super) fn trace(&mut self, word: &str) {
        if Hole::Secret.is_in(word) && self.is_on("-x") {
            let output = std::mem::replace(&mut self.streams.output, self.streams.errors.clone());
            self.emit(word);
            self.streams.output = output;
        }
    }

    /// Records that the secrets in `content` reach `sink`.
    pub(super) fn reveal(&mut self, content: &str, sink: &Sink) {
        for secret in self.secrets_in(content) {
            self.record(Action::Reveal(secret, sink.clone()));
        }
    }

    pub(super) fn secrets_in(&self, content: &str) -> Vec<Secret> {
        let secrets = self.secrets.borrow();
        taints(content).chars().filter_map(|hole| secrets.get(&hole).cloned()).collect()
    }

    /// Whether anything could use what is printed.
    pub(super) fn is_captured(&self) -> bool {
        matches!(self.streams.output, Outlet::Buffer(_) | Outlet::Files(_))
    }

    /// Runs with the standard output collected.
    pub(super) fn capture<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> (String, T) {
        let outer = std::mem::replace(&mut self.streams.output, Outlet::Buffer(self.buffers.len()));
        self.buffers.push(String::new());
        let result = run(self);
        self.streams.output = outer;
        (self.buffers.pop().unwrap_or_default(), result)
    }

    pub(super) fn with_input<T>(&mut self, input: Option<&str>, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.streams.input, input.map(Rc::from));
        let result = run(self);
        self.streams.input = outer;
        result
    }

    pub(super) fn redirected_block(&mut self, body: &Node, redirects: &[Redirect]) -> Outcome {
        let redirections = self.expand_redirects(redirects);
        let (outer, dirs) = (self.streams.clone(), self.dirs.clone());
        let names_file = |redirection: &&Redirection| {
            !matches!(redirection.redirect.kind, RedirectKind::Text)
                && redirection.values.iter().any(|value| value != "/dev/null" && value.parse::<u32>().is_err())
        };
        let span = redirections.iter().find(names_file).map(|redirection| redirection.span);
        for dir in dirs.iter().rev() {
            (self.dirs, self.streams) = (dirs.moved_to(vec![dir.clone()]), outer.clone());
            if let Some(span) = span {
                self.begin_command(Vec::new(), span);
            }
            self.redirect(&redirections);
        }
        self.dirs = dirs;
        let outcome = self.run(body);
        self.streams = outer;
        outcome
    }

    pub(super) fn expand_redirects<'n>(&mut self, redirects: &'n [Redirect]) -> Vec<Redirection<'n>> {
        let expand = |redirect: &'n Redirect| {
            let values = match redirect.kind {
                RedirectKind::Text => self.expand_text(&redirect.word),
                _ => self.expand_word(&redirect.word).into_iter().flatten().collect(),
            };
            Redirection { redirect, values, span: self.place_span(redirect.word.span) }
        };
        redirects.iter().map(expand).collect()
    }

    /// Applies redirections to the streams, recording the files that they open.
    pub(super) fn redirect(&mut self, redirections: &[Redirection<'_>]) {
        let cause = self.cause;
        for Redirection { redirect, values, span } in redirections {
            self.cause = *span;
            let outlet = match (redirect.kind, values.first().map(String::as_str)) {
                (RedirectKind::Text | RedirectKind::Read, _) => {
                    let is_text = redirect.kind == RedirectKind::Text;
                    let content = |value: &String| if is_text { value.clone() } else { self.read_content(value) };
                    let contents: Vec<String> = values.iter().map(content).collect();
                    let input = if contents.len() > 1 { perhaps(&contents.concat()) } else { contents.concat() };
                    if redirect.descriptor == Descriptor::Number(0) {
                        self.streams.input = Some(input.into());
                    } else if let Descriptor::Number(number) = redirect.descriptor {
                        self.disk.put_file(&format!("/dev/fd/{number}"), input, false);
                    }
                    continue;
                }
                (RedirectKind::Duplicate, Some(number)) if redirect.descriptor == Descriptor::Number(0) => {
                    self.streams.input = Some(self.read_content(&format!("/dev/fd/{number}")).into());
                    continue;
                }
                (RedirectKind::Duplicate, Some("-")) => Outlet::Nowhere,
                (RedirectKind::Duplicate, Some(number)) if number.trim_end_matches('-').parse::<u32>().is_ok() => {
                    self.open_outlet(&[format!("/dev/fd/{}", number.trim_end_matches('-'))], Writing::Edit)
                }
                (RedirectKind::Append | RedirectKind::ReadWrite, _) => self.open_outlet(values, Writing::Edit),
                (RedirectKind::Write | RedirectKind::Duplicate, _) => self.open_outlet(values, Writing::Replace),
            };
            match redirect.descriptor {
                Descriptor::Number(1) => self.streams.output = outlet,
                Descriptor::Number(2) => self.streams.errors = outlet,
                Descriptor::BothOutputs => (self.streams.output, self.streams.errors) = (outlet.clone(), outlet),
                _ => {}
            }
        }
        self.cause = cause;
    }

    /// Opens one of `names` for writing.
    pub(super) fn open_outlet(&mut self, names: &[String], writing: Writing) -> Outlet {
        let mut targets = Vec::new();
        let mut special = Outlet::Nowhere;
        for name in names {
            match name.as_str() {
                "/dev/null" => {}
                "/dev/stdout" | "/dev/fd/1" | "/proc/self/fd/1" => special = self.streams.output.clone(),
                "/dev/stderr" | "/dev/fd/2" | "/proc/self/fd/2" => special = self.streams.errors.clone(),
                name if name == "/dev/tty" || name.starts_with("/dev/fd/") => special = Outlet::Terminal,
                name => match socket_host(name) {
                    Some(host) => {
                        self.record(Action::Connect { host: Some(host.into()), read_only: false });
                        special = Outlet::Network(host.into());
                    }
                    None => targets.extend(self.write(name, writing)),
                },
            }
        }
        // No system opens a longer name, and each later write would pay for its length.
        targets.retain(|target| target.path.len() <= MAX_PATH_BYTES);
        if targets.is_empty() { special } else { Outlet::Files(Rc::new(targets)) }
    }
}

/// The host of bash's `/dev/tcp/host/port`.
pub fn socket_host(name: &str) -> Option<&str> {
    name.strip_prefix("/dev/tcp/").or_else(|| name.strip_prefix("/dev/udp/"))?.split('/').next()
}
