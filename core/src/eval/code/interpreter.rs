//! The state of one run of a program.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::recorder::Recorder;
use super::value::{Shape, Value};
use crate::catalog::libraries::Library;
use crate::parse::languages::scripting::parse;
use crate::parse::languages::scripting::tree::Function;
use crate::parse::languages::{CodeEffect, Language, Surroundings};

/// The steps that a program gets besides those for its length. After them, nothing is run a second time.
const SPARE_STEPS: usize = 20_000;

pub struct Interpreter<'a> {
    /// Whose grammar and ways the code has.
    pub language: Language,
    /// Whose library it has.
    pub dialect: Language,
    pub library: &'static Library,
    pub surroundings: &'a Surroundings<'a>,
    pub steps: usize,
    pub recorder: Recorder,
    pub state: State,
}

#[derive(Default)]
pub struct State {
    pub variables: BTreeMap<String, Value>,
    /// For each part that may not run, what the variables that it changed were before.
    pub journals: Vec<BTreeMap<String, Option<Value>>>,
    /// Modules all of whose names were imported.
    pub opened: Vec<Rc<str>>,
    pub defined: Vec<Rc<Function>>,
    /// It holds each function, so that no other takes its address.
    pub called: BTreeMap<*const Function, Rc<Function>>,
    pub running: Vec<*const Function>,
    pub returned: Vec<Value>,
    pub depth: usize,
    pub has_changed_environment: bool,
    /// The client program and the name of the database that was opened last.
    pub database: Option<(&'static str, Value)>,
    /// For any other driver: the call that opened the last database, and what names that.
    pub driver: Option<(String, Vec<String>)>,
}

impl<'a> Interpreter<'a> {
    pub fn run(
        language: Language,
        dialect: Language,
        source: &str,
        surroundings: &'a Surroundings<'a>,
    ) -> Vec<CodeEffect> {
        let mut run = Self {
            language,
            dialect,
            library: Library::of(dialect),
            surroundings,
            steps: SPARE_STEPS + source.len(),
            recorder: Recorder::default(),
            state: State::default(),
        };
        run.evaluate(&parse(language, source, 0));
        while let Some(function) = run.state.defined.pop() {
            if !run.state.called.contains_key(&Rc::as_ptr(&function)) {
                run.escape(&Shape::Function(function).into());
            }
        }
        if run.steps == 0 {
            run.unknown("code that is too involved to follow");
        }
        run.recorder.finish()
    }

    pub fn record(&mut self, effect: CodeEffect) {
        self.recorder.record(effect);
    }

    pub fn unknown(&mut self, what: &str) -> Value {
        self.record(CodeEffect::unknown(what));
        Value::default()
    }

    pub fn spend(&mut self, steps: usize) {
        self.steps = self.steps.saturating_sub(steps);
    }
}
