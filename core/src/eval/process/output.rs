//! What flows through the standard streams, and where it ends up.

use std::rc::Rc;

use super::Process;
use super::reading::socket_host;
use super::scopes::Scopes;
use super::state::scope::ShellOption;
use super::state::streams::Outlet;
use super::unknowns::unknown_from;
use crate::base::text::Hole;
use crate::facts::effects::{Action, Secret, Sink, Writing};
use crate::world::machine::MAX_PATH_BYTES;

impl Process<'_> {
    /// What the standard input holds.
    pub fn input(&mut self) -> String {
        match self.streams.shared_input() {
            Some(input) => self.budget.afford(&input),
            None => self.holes.labelled(Hole::Unknown, "the input"),
        }
    }

    /// Writes to the standard output.
    pub fn emit(&mut self, output: &str) {
        match self.streams.output().clone() {
            Outlet::Nowhere => {}
            Outlet::Terminal => self.reveal(output, &Sink::Shown),
            Outlet::Network(host) => self.reveal(output, &Sink::Network(host)),
            Outlet::Files(targets) => targets.iter().for_each(|target| self.append_content(target, output)),
            Outlet::Pipe(pipe) => self.pipes.write(pipe, output),
        }
    }

    /// Writes a line of text that we cannot see, made from `from`.
    pub fn emit_unknown(&mut self, from: &str) {
        self.emit(&(unknown_from(from) + "\n"));
    }

    /// Under `set -x` the shell prints each word and value on the standard error.
    pub fn trace(&mut self, word: &str) {
        if Hole::Secret.is_in(word) && self.is_on(ShellOption::Trace) {
            self.with_output(self.streams.errors().clone(), |this| this.emit(word));
        }
    }

    /// Records that the secrets in `content` reach `sink`.
    pub fn reveal(&mut self, content: &str, sink: &Sink) {
        for secret in self.holes.secrets_in(content).into_iter().filter(|secret| secret.minds(sink)) {
            self.record(Action::Reveal(secret, sink.clone()));
        }
    }

    /// Records that whole secret files, or the environment, go to a host. A single token is meant to.
    pub fn send_out(&mut self, content: &str, host: &str) {
        for secret in self.holes.secrets_in(content) {
            if secret.path().is_some() || secret == Secret::Environment {
                self.record(Action::Reveal(secret, Sink::Network(host.into())));
            }
        }
    }

    /// Opens one of `names` for writing.
    pub fn open_outlet(&mut self, names: &[String], writing: Writing) -> Outlet {
        let mut targets = Vec::new();
        let mut special = Outlet::Nowhere;
        for name in names {
            match name.as_str() {
                "/dev/null" => {}
                "/dev/stdout" | "/dev/fd/1" | "/proc/self/fd/1" => special = self.streams.output().clone(),
                "/dev/stderr" | "/dev/fd/2" | "/proc/self/fd/2" => special = self.streams.errors().clone(),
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
