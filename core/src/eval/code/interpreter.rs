//! The state of one run of a program.

use std::rc::Rc;

use super::flow::Flow;
use super::recorder::Recorder;
use super::scopes::Scopes;
use super::source::{File, Files, Source, Standing};
use super::state::State;
use super::value::{Frame, Shape, Value};
use crate::base::hash::HashMap;
use crate::catalog::libraries::Library;
use crate::parse::languages::scripting::tree::Leave;
use crate::parse::languages::{CodeEffect, Language, Surroundings};

/// The steps that a program gets besides those for its length. After them, nothing is run a second time.
const SPARE_STEPS: usize = 20_000;
/// The same for a script, whose functions are called many times over.
const SPARE_STEPS_OF_SCRIPT: usize = 200_000;

pub struct Interpreter<'a> {
    /// Whose grammar and ways the code has.
    pub language: Language,
    /// Whose library it has.
    pub dialect: Language,
    pub library: &'static Library,
    pub surroundings: &'a Surroundings<'a>,
    pub files: &'a dyn Files,
    /// The file that was started.
    pub program: Rc<File>,
    pub frame: Frame,
    pub flow: Flow,
    pub scopes: Scopes,
    /// What each file that was looked for gave, by its path.
    pub modules: HashMap<String, Option<Value>>,
    pub steps: usize,
    steps_taken: usize,
    pub recorder: Recorder,
    pub state: State,
}

impl<'a> Interpreter<'a> {
    pub fn run(
        language: Language,
        dialect: Language,
        source: &Source,
        surroundings: &'a Surroundings<'a>,
        files: &'a dyn Files,
    ) -> Vec<CodeEffect> {
        let program = Rc::new(source.file.clone());
        let mut run = Self {
            language,
            dialect,
            library: Library::of(dialect),
            surroundings,
            files,
            frame: Frame { scope: Scopes::GLOBAL, file: program.clone(), this: None },
            flow: Flow::default(),
            scopes: Scopes::default(),
            modules: HashMap::default(),
            steps: if program.standing == Standing::Typed { SPARE_STEPS } else { SPARE_STEPS_OF_SCRIPT },
            steps_taken: 0,
            program,
            recorder: Recorder::default(),
            state: State::default(),
        };
        run.run_module(run.program.clone(), &source.text);
        run.flow = Flow::default();
        run.run_chosen_commands();
        while let Some(closure) = run.state.defined.pop() {
            if !run.state.called.contains_key(&Rc::as_ptr(&closure.function)) {
                run.call_back(&Shape::Function(closure).into(), Value::default());
            }
        }
        if run.steps == 0 {
            run.give_up("code that is too involved to follow");
        }
        files.note_steps(run.steps_taken);
        run.recorder.finish()
    }

    /// Whether every part of the running code counts, and no condition in it is decided.
    pub fn is_typed(&self) -> bool {
        self.frame.file.standing == Standing::Typed
    }

    pub fn is_settled(&self) -> bool {
        self.frame.file.standing == Standing::Settled
    }

    /// Runs code of another function or file, to whose end the ways of leaving up to `level` lead.
    pub fn enter(&mut self, frame: Frame, level: Leave, run: impl FnOnce(&mut Self) -> Value) -> Value {
        let (caller, outer) = (std::mem::replace(&mut self.frame, frame), self.flow);
        if self.program.standing != Standing::Settled && !self.is_settled() {
            self.flow.doubted = None;
        }
        let result = self.bounded(level, run);
        self.flow.doubted = self.flow.doubted.max(outer.doubted);
        // What is judged more carefully does not end, or fall into doubt, on the word of what is judged less so.
        if caller.file.standing != self.frame.file.standing && caller.file.standing != Standing::Settled {
            self.flow = outer;
        }
        self.frame = caller;
        result
    }

    /// Runs a part of the same code in that way.
    pub fn bounded<T>(&mut self, level: Leave, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.flow;
        self.flow = outer.entered();
        let result = run(self);
        let inner = self.flow;
        self.flow = outer.after(inner, level);
        // The last way went further, and only an earlier one arrives here.
        if self.flow.left.is_none() && inner.left > Some(level) {
            self.cast_doubt(inner.left);
        }
        result
    }

    pub fn leave(&mut self, how: Leave) {
        if !self.is_typed() {
            self.flow.leave(how);
        }
    }

    pub fn unknown(&mut self, what: &str) -> Value {
        self.record(CodeEffect::unknown(what));
        Value::default()
    }

    /// A limit was reached. That makes even a script unknown, unless it is settled.
    pub fn give_up(&mut self, what: &str) {
        if self.program.standing != Standing::Settled {
            self.recorder.record(CodeEffect::unknown(what));
        }
    }

    pub fn spend(&mut self, steps: usize) {
        self.steps = self.steps.saturating_sub(steps);
        self.steps_taken = self.steps_taken.saturating_add(steps);
    }
}
