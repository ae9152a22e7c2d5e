//! An abstract interpreter of the shell: it finds every command that could run, and what each would do.
//!
//! It walks the syntax tree once, as a shell would, with values that may be partly known (see [`crate::base::text`]) or
//! one of a few. Where it cannot tell which way a branch goes it takes both and merges what they leave. A program's
//! effects come from its entry in the [table](crate::catalog::table); the few that roles cannot describe have a handler in
//! [`programs`]. Work is bounded by a [`budget`] of steps, and running out widens values but skips no command.

mod budget;
mod builtins;
mod cmd;
mod deeds;
mod disk;
mod expand;
mod files;
mod flow;
mod functions;
mod loops;
mod nested;
mod paths;
mod places;
mod powershell;
mod programs;
mod record;
mod roles;
mod scope;
mod simple;
mod standing;
mod streams;
mod tools;
mod variables;
mod windows;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub use tools::{FileAccess, evaluate_accesses};

use crate::base::text::{self, Labels};
use crate::facts::effects::MAX_COMMAND_BYTES;
use crate::facts::effects::{Facts, Limit, Place, Secret};
use crate::parse::syntax::{Shell, Span};
use crate::world::machine::Machine;

/// How many values a word may be one of.
const MAX_ALTERNATIVES: usize = 32;

pub fn evaluate(machine: &Machine<'_>, command: &str, shell: Shell) -> Facts {
    if command.len() > MAX_COMMAND_BYTES {
        return Facts { exceeded: Some(Limit::CommandSize), ..Facts::default() };
    }
    let source = text::sanitize(command);
    let mut evaluator = Evaluator::new(machine, &source);
    evaluator.frame.dialect = shell;
    evaluator.subshell(|this| {
        let outcome = this.interpret(&source, shell);
        this.run_uncalled_functions();
        outcome
    });
    evaluator.finish()
}

/// How spans in the text being run relate to the text that was given.
#[derive(Clone, Copy)]
enum Origin {
    /// It stands there word for word, from this offset.
    At(usize),
    /// It was put together by this word.
    From(Span),
}

/// Where the code being run came from, and where it runs.
#[derive(Clone)]
struct Frame {
    dialect: Shell,
    origin: Origin,
    file: Option<Rc<str>>,
    parent: Option<usize>,
    place: Place,
    mounts: Rc<Vec<places::Mount>>,
    /// How many shells deep this is.
    shell: usize,
    /// Variables from shells above this depth, and the host's, are not handed down.
    environment_from: usize,
}

struct Evaluator<'m> {
    machine: &'m Machine<'m>,
    source: &'m str,
    facts: Facts,
    /// The command that effects are recorded on, and the word that they are put down to.
    current: usize,
    cause: Span,

    frame: Frame,
    scope: scope::Scope,
    dirs: standing::Dirs,
    streams: streams::Streams,
    disk: disk::Disk,
    git: programs::git::Notes,
    functions: Vec<functions::Function>,
    traps: Vec<functions::Trap>,
    locals: Vec<functions::Locals>,
    exits: Vec<loops::Exit>,
    /// That of the innermost `for`, while it holds a known item.
    loop_variable: Option<Rc<str>>,
    running: Vec<functions::Running>,
    buffers: Vec<String>,
    powershell: powershell::Session,

    labels: RefCell<Labels>,
    /// What each secret hole stands for.
    secrets: RefCell<BTreeMap<char, Secret>>,
    /// The file whose content a hole stands for.
    unread: BTreeMap<char, String>,

    steps_left: usize,
    /// Texts that were run and files that were read after the budget was spent, each only once.
    run_when_spent: BTreeSet<String>,
    depth: usize,
    joints: usize,
    /// How many enclosing branches may not be taken.
    doubts: usize,
    /// How many enclosing steps run beside others.
    concurrent: usize,
    /// How many enclosing steps have their status tested.
    testing: usize,
    /// How many times anything has exited, returned or broken out.
    jumps: usize,
    pipes: usize,
    substitution_may_fail: bool,
    has_aliases: bool,
}

impl<'m> Evaluator<'m> {
    fn new(machine: &'m Machine<'m>, source: &'m str) -> Self {
        Self {
            machine,
            source,
            facts: Facts::default(),
            current: usize::MAX,
            cause: Span { start: 0, end: source.len() },
            frame: Frame {
                dialect: Shell::Bash,
                origin: Origin::At(0),
                file: None,
                parent: None,
                place: Place::Local,
                mounts: Rc::default(),
                shell: 0,
                environment_from: 0,
            },
            scope: scope::Scope::default(),
            dirs: standing::Dirs::new(machine.location.cwd.clone()),
            streams: streams::Streams::default(),
            disk: disk::Disk::default(),
            git: programs::git::Notes::default(),
            functions: Vec::new(),
            traps: Vec::new(),
            locals: Vec::new(),
            exits: Vec::new(),
            loop_variable: None,
            running: Vec::new(),
            buffers: Vec::new(),
            powershell: powershell::Session::default(),
            labels: RefCell::default(),
            secrets: RefCell::default(),
            unread: BTreeMap::new(),
            steps_left: budget::steps_for(source),
            run_when_spent: BTreeSet::new(),
            depth: 0,
            joints: 0,
            doubts: 0,
            concurrent: 0,
            testing: 0,
            jumps: 0,
            pipes: 0,
            substitution_may_fail: false,
            has_aliases: false,
        }
    }

    fn finish(self) -> Facts {
        Facts { labels: self.labels.into_inner(), ..self.facts }
    }
}
