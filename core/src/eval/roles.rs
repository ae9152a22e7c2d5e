//! Turns a table entry's roles and conduct into effects.

use super::Evaluator;
use super::flow::Outcome;
use super::paths::Follow;
use super::programs::filters;
use super::simple::without_secrets;
use super::streams::{perhaps, taints, unknown_from};
use crate::base::address::host_of;
use crate::base::text::{self, Hole};
use crate::catalog::table::{Argument, Conduct, Invocation, Output, Role};
use crate::facts::effects::{Action, Class, Deleting, Hazard, MAX_SUBJECTS, Place, Reading, Secret, Sink, Writing};
use crate::parse::languages::Destruction;
use crate::parse::syntax::{Shell, Span};
use crate::world::machine::Machine;

/// A program's words, as its entry understands them. A handler may change that before it applies the entry.
pub struct Call<'c> {
    pub argv: &'c [String],
    /// For each word, or none at all.
    pub spans: &'c [Span],
    pub whole: Span,
    pub invocation: Invocation<'c>,
}

impl Call<'_> {
    pub fn span(&self, word: usize) -> Span {
        self.spans.get(word).copied().unwrap_or(self.whole)
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Argument> {
        self.invocation.arguments.iter().filter(move |argument| argument.role == role)
    }

    pub fn first(&self, role: Role) -> Option<&str> {
        self.with_role(role).next().map(|argument| argument.value.as_str())
    }

    pub fn operands(&self) -> Vec<Argument> {
        self.invocation.operands().cloned().collect()
    }

    /// Gives a role to something that a handler found in the word at this index.
    pub fn add(&mut self, role: Role, value: &str, word: usize) {
        self.invocation.arguments.push(Argument { role, value: value.into(), word, is_operand: false });
    }

    /// The same call with other words, for a program whose own spelling the table cannot read.
    pub fn respelled<'r>(&self, machine: &'r Machine<'r>, argv: &'r [String]) -> Option<Call<'r>> {
        Some(Call { argv, spans: &[], whole: self.whole, invocation: machine.additions.programs.invocation(argv)? })
    }

    /// The words from this one on.
    pub fn tail(&self, word: usize) -> (&[String], &[Span]) {
        (self.argv.get(word..).unwrap_or_default(), self.spans.get(word..).unwrap_or_default())
    }

    fn does(&self, conduct: Conduct) -> bool {
        self.invocation.effects.contains(&conduct)
    }
}

impl Evaluator<'_> {
    /// Records all that the entry says the call does, and runs whatever it runs.
    pub(super) fn apply(&mut self, call: &mut Call<'_>) -> Outcome {
        self.apply_printing(call, None)
    }

    /// The same, where a handler has worked out what it prints.
    pub(super) fn apply_printing(&mut self, call: &mut Call<'_>, printed: Option<String>) -> Outcome {
        let place = (call.first(Role::Container).map(|name| Place::Container(name.into()))).or_else(|| {
            call.first(Role::Remote).map(|host| Place::Remote(host_of(host).unwrap_or_else(|| host.into())))
        });
        if place.is_none() {
            self.change_directories(call);
        }
        let content = self.read_arguments(call);
        self.record_conduct(call);
        let printed = printed.unwrap_or_else(|| self.output(call, &content));
        self.change_arguments(call, &printed);
        let mut mounts = Vec::new();
        for argument in call.with_role(Role::Mount) {
            self.cause = call.span(argument.word);
            mounts.extend(self.mount(&argument.value));
        }
        self.cause = call.whole;
        let mut passed_on = None;
        match place {
            None => passed_on = self.run_arguments(call),
            Some(place) => {
                self.elsewhere(place, mounts, |this| {
                    this.change_directories(call);
                    passed_on = this.run_arguments(call);
                    this.may_fail()
                });
            }
        }
        self.cause = call.whole;
        // A wrapper prints what the program in it prints.
        if passed_on.is_none() || call.invocation.output != Output::Unknown {
            self.emit(&printed);
        }
        let only_creates = call.invocation.effects == [Conduct::Inspect] && call.first(Role::Create).is_some();
        self.status(only_creates.then_some(true))
    }

    pub(super) fn change_directories(&mut self, call: &Call<'_>) {
        for argument in call.with_role(Role::Chdir) {
            self.move_into(&argument.value);
            let cwd = self.cwd().into();
            if let Some(command) = self.command() {
                command.cwd = cwd;
            }
        }
    }

    /// Makes a directory the working one for the rest of this program's run.
    pub(super) fn move_into(&mut self, word: &str) {
        let target = self.target(word, Follow::Yes);
        if target.climbed {
            self.disk.climbed_to.insert(target.path.clone());
        }
        self.dirs = self.dirs.moved_to(vec![target.path]);
    }

    /// Records the reads, and gives the content that may reach the output.
    fn read_arguments(&mut self, call: &Call<'_>) -> String {
        let mut content = None;
        let host = || call.first(Role::Connect).or(call.first(Role::Remote)).and_then(host_of).unwrap_or_default();
        for Argument { role, value, word, .. } in &call.invocation.arguments {
            self.cause = call.span(*word);
            match role {
                Role::Read | Role::ReadTree => {
                    let read = self.read_as(value, if *role == Role::Read { Reading::Content } else { Reading::Tree });
                    let found = (*role == Role::ReadTree).then(|| filters::secrets_found(self, call, value)).flatten();
                    content.get_or_insert_with(String::new).extend([read].into_iter().chain(found));
                }
                Role::Load if value != "-" => drop(self.read(value, Reading::Content)),
                Role::List => drop(self.read(value, Reading::Names)),
                Role::Upload => {
                    let read = self.read_as(value, Reading::Tree);
                    self.send_out(&read, &host());
                }
                _ => {}
            }
        }
        self.cause = call.whole;
        let is_assumed =
            call.invocation.arguments.iter().any(|it| it.word == 0 && matches!(it.role, Role::Read | Role::ReadTree));
        if content.is_some() && !(is_assumed && self.streams.input.is_some()) {
            return content.unwrap_or_default();
        }
        let input = self.input();
        if call.does(Conduct::Network) || call.first(Role::Remote).is_some() {
            self.send_out(&input, &host());
        }
        let is_filter =
            call.invocation.effects.iter().all(|conduct| matches!(conduct, Conduct::Inspect | Conduct::Stdin(_)))
                || call.invocation.unlisted.is_some() && call.does(Conduct::Inspect);
        if is_filter { input } else { without_secrets(&input) }
    }

    /// Records that whole secret files, or the environment, go to a host. A single token is meant to.
    pub(super) fn send_out(&mut self, content: &str, host: &str) {
        for secret in self.secrets_in(content) {
            if matches!(secret, Secret::File(_) | Secret::Environment) {
                self.record(Action::Reveal(secret, Sink::Network(host.into())));
            }
        }
    }

    fn output(&mut self, call: &Call<'_>, content: &str) -> String {
        if let Some(filtered) = filters::output(self, call, content) {
            return filtered;
        }
        let line = |text: String| text + "\n";
        match call.invocation.output {
            Output::Unknown => line(unknown_from(content)),
            Output::Same => content.into(),
            Output::Lines => perhaps(content),
            Output::Summary => line(Hole::Unknown.char().into()),
            Output::Paths => filters::paths_found(self, call),
            Output::Name => line(Hole::Name.char().into()),
            Output::Download => line(Hole::Downloaded.char().into()),
            Output::Decoded => line(format!("{}{}", Hole::Decoded.char(), taints(content))),
            Output::Credential => line(self.secret(Secret::Credential(call.invocation.prefix.join(" ")))),
            Output::Environment => line(self.secret(Secret::Environment)),
        }
    }

    fn change_arguments(&mut self, call: &Call<'_>, printed: &str) {
        for Argument { role, value, word, .. } in &call.invocation.arguments {
            self.cause = call.span(*word);
            match role {
                Role::Write | Role::Edit if value == "-" => {}
                Role::Write => self.write_content(value, Writing::Replace, printed),
                Role::Edit => self.write_content(value, Writing::Edit, printed),
                Role::Create => drop(self.write(value, Writing::Create)),
                Role::WriteInto => self.write_content(value, Writing::Inside, printed),
                Role::Delete => self.delete(value, &Deleting::File),
                Role::DeleteTree => self.delete(value, &Deleting::Tree),
                Role::Mode | Role::ModeTree => self.change_mode(value, *role == Role::ModeTree),
                Role::Device => {
                    let device = self.target(value, Follow::Yes).path;
                    let is_unseen = text::holes(&device).any(|hole| hole != Hole::Fresh);
                    if device.starts_with("/dev/") || is_unseen || !value.contains(['/', '.']) {
                        self.record(Action::Hazard(Hazard::Disk, vec![value.clone()]));
                    } else {
                        self.write(value, Writing::Replace);
                    }
                }
                _ => {}
            }
        }
    }

    fn record_conduct(&mut self, call: &Call<'_>) {
        let read_only = !call.does(Conduct::Network) && (call.does(Conduct::Query) || call.does(Conduct::Inspect));
        let mut is_connected = false;
        for argument in call.with_role(Role::Connect).chain(call.with_role(Role::Remote)) {
            self.cause = call.span(argument.word);
            self.record(Action::Connect {
                host: host_of(&argument.value),
                read_only: read_only && argument.role == Role::Connect,
            });
            is_connected = true;
        }
        self.cause = call.whole;
        let subjects = || {
            let named = call.with_role(Role::Subject).map(|subject| subject.value.clone());
            named.take(MAX_SUBJECTS).collect()
        };
        for conduct in &call.invocation.effects {
            let hazard = |hazard| Action::Hazard(hazard, subjects());
            let action = match conduct {
                Conduct::Inspect | Conduct::Stdin(_) => continue,
                Conduct::Query | Conduct::Network if is_connected => continue,
                Conduct::Query | Conduct::Network => Action::Connect { host: None, read_only },
                Conduct::Change => Action::Change,
                Conduct::WriteHere => Action::Write(self.target(".", Follow::Yes), Writing::Inside),
                Conduct::Build => Action::Build,
                Conduct::Install
                    if call.invocation.operands().any(|package| package.value.starts_with("bashguard")) =>
                {
                    hazard(Hazard::GuardChange)
                }
                Conduct::Install => Action::Install,
                Conduct::Unknown => Action::Unknown(format!("what `{}` runs", call.invocation.prefix.join(" "))),
                Conduct::DestroyData => {
                    let what = Destruction::Reset { by: call.invocation.prefix.join(" ") };
                    Action::DestroyData { what, database: self.database(call) }
                }
                Conduct::Discard => hazard(Hazard::Discard),
                Conduct::RemoveVolume => hazard(Hazard::RemoveVolume),
                Conduct::DestroyResource => hazard(Hazard::DestroyResource),
                Conduct::Privilege => hazard(Hazard::Privilege),
                Conduct::PrivilegedContainer => Action::Hazard(Hazard::PrivilegedContainer, Vec::new()),
                Conduct::SystemChange => hazard(Hazard::SystemChange),
                Conduct::Power => hazard(Hazard::Power),
                Conduct::KillAll => hazard(Hazard::KillAll),
                Conduct::Disk => hazard(Hazard::Disk),
                Conduct::GuardChange => hazard(Hazard::GuardChange),
            };
            self.record(action);
        }
    }

    /// Runs the commands and code among the arguments. Gives `Some` where one of them does the printing.
    fn run_arguments(&mut self, call: &Call<'_>) -> Option<()> {
        let assignment = |argument: &Argument| {
            argument.value.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned()))
        };
        let environment: Vec<(String, String)> = call.with_role(Role::Env).filter_map(assignment).collect();
        if let Some(command) = self.command() {
            command.env.extend_from_slice(&environment);
        }
        self.with_environment(&environment, |this| {
            let mut passed_on = None;
            for argument in &call.invocation.arguments {
                this.cause = call.span(argument.word);
                passed_on = this.run_argument(call, argument).or(passed_on);
            }
            this.cause = call.whole;
            this.run_sources(call);
            passed_on
        })
    }

    /// Judges a framework's own script, such as `manage.py` or `artisan`, by its entry in the table.
    pub(super) fn run_as_tool(&mut self, call: &Call<'_>, script: &Argument) -> bool {
        let (words, spans) = call.tail(script.word);
        let programs = &self.machine.additions.programs;
        let is_tool = script.is_operand && programs.invocation(words).is_some_and(|tool| !tool.verb.is_empty());
        if is_tool {
            self.execute(words, spans);
        }
        is_tool
    }

    fn run_argument(&mut self, call: &Call<'_>, argument: &Argument) -> Option<()> {
        let (words, spans) = call.tail(argument.word);
        match argument.role {
            Role::Command | Role::PackageCommand => {
                if call.invocation.unlisted.is_some_and(|flag| flag + 1 == argument.word) {
                    self.unknown("whether the word after a flag that is not in the table is its value or the program");
                }
                let mut words = words.to_vec();
                // The first may be the value of a flag, or a package with a version.
                *words.first_mut()? =
                    if argument.role == Role::Command { &argument.value } else { program_of_package(&argument.value) }
                        .into();
                self.cause = spans
                    .first()
                    .zip(spans.last())
                    .map_or(call.whole, |(first, last)| Span { start: first.start, end: last.end });
                self.execute(&words, spans);
                // `npx ls` fetches a package of that name, which need not be the program that we know.
                let is_harmless = self.command().is_some_and(|command| command.class() == Class::SafeRead);
                if argument.role == Role::PackageCommand && is_harmless {
                    self.record(Action::Connect { host: None, read_only: false });
                }
            }
            Role::Shell => {
                let is_remote = matches!(self.frame.place, Place::Remote(_));
                self.cause.end = spans.last().filter(|_| argument.is_operand).map_or(self.cause.end, |last| last.end);
                self.run_in_new_shell(&argument.value, if is_remote { Shell::Bash } else { Shell::Sh }, &[]);
                return argument.is_operand.then_some(());
            }
            Role::Script => {
                let words = [
                    std::slice::from_ref(&argument.value),
                    words.get(1..).filter(|_| argument.is_operand).unwrap_or_default(),
                ]
                .concat();
                if argument.value == "-" || argument.value.starts_with("/dev/") {
                    let code = self.read_content(&argument.value);
                    self.check_provenance(&code);
                    self.unknown("code that is piped in");
                } else if !self.run_as_script(&words) && !self.run_as_tool(call, argument) {
                    self.read(&argument.value, Reading::Content);
                    self.record(Action::Change);
                }
                return None;
            }
            Role::Program => {
                self.unknown(&format!("what `{}` is run with", argument.value));
                self.run_in_new_shell(&argument.value, Shell::Sh, &[]);
                return None;
            }
            Role::Task => return self.run_package_script(call, argument),
            _ => return None,
        }
        Some(())
    }
}

/// `prisma` for `prisma@5`, and `cli` for `@scope/cli@1`.
fn program_of_package(package: &str) -> &str {
    let name = package.strip_prefix('@').and_then(|scoped| Some(scoped.split_once('/')?.1)).unwrap_or(package);
    name.split(['@', '=']).next().unwrap_or(name)
}
