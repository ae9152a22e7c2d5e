//! Functions, script blocks and scripts: how they are given their arguments, and run.

use std::rc::Rc;

use super::binding::Argument;
use super::state::{PowerShell, function_slot};
use super::value::{Code, Value};
use crate::base::text::Hole;
use crate::eval::process::{Export, Handle, Routine, Scopes, Slot};
use crate::eval::programs::Interpreter;
use crate::parse::syntax::powershell::{Block, BlockParameter};

impl PowerShell<'_, '_> {
    pub(super) fn code(&self, block: &Rc<Block>) -> Code {
        Code { block: block.clone(), source: self.process.frame.source() }
    }

    pub(super) fn define(&mut self, name: &str, block: &Rc<Block>) {
        let code = self.code(block);
        self.store(&function_slot(name), Value::Code(code.clone()));
        if code.source.is_typed() {
            self.uncalled.push(Some(code));
        }
    }

    /// Judges the typed functions that nothing was seen to call, since something unseen may.
    pub(super) fn run_uncalled(&mut self, first: usize) {
        while self.uncalled.len() > first {
            if let Some(code) = self.uncalled.pop().flatten() {
                self.unreachable(|shell| shell.invoke(&code, Vec::new(), Value::Null));
            }
        }
    }

    /// Runs a block in the caller's scope.
    pub(super) fn run_block(&mut self, code: &Code) -> Value {
        let routine = Routine::Definition(Handle::new(code.block.clone()));
        if !self.process.budget.admits(|| routine.clone()) {
            self.process.unknown("code that is run too often to follow");
            return Hole::Unknown.into();
        }
        for function in self.uncalled.iter_mut().rev().take(64) {
            function.take_if(|function| Rc::ptr_eq(&function.block, &code.block));
        }
        let mut result = Hole::Unknown.into();
        self.in_frame(self.process.frame.with_source(code.source.clone()), |shell| {
            shell.unless_running(routine, |shell| {
                result = shell.results(&code.block.body).0;
                shell.process.may_fail()
            })
        });
        result
    }

    /// Runs a block in a scope of its own.
    pub(super) fn invoke(&mut self, code: &Code, arguments: Vec<Argument>, input: Value) -> Value {
        self.in_child_scope(|shell| {
            shell.bind_parameters(&code.block.parameters, arguments);
            let piped = code.block.parameters.iter().find(|it| it.is_piped && !matches!(input, Value::Null));
            if let Some(parameter) = piped {
                shell.set_variable(&parameter.name, Value::either(input.clone().elements()));
            }
            shell.set_variable("input", input);
            shell.run_block(code)
        })
    }

    pub(super) fn in_child_scope(&mut self, run: impl FnOnce(&mut Self) -> Value) -> Value {
        let mark = self.process.scope.mark();
        let result = run(self);
        let mut own = self.process.scope.before(mark);
        own.retain(|(slot, _)| matches!(slot, Slot::PowerShellVariable(_)) && !self.shared.contains(slot));
        self.process.scope.restore(own);
        result
    }

    /// Runs a `.ps1` file in the caller's scope.
    pub(super) fn run_script_file(&mut self, file: &str, arguments: Vec<Argument>) -> Value {
        self.arguments = Some(arguments);
        let (output, outcome) = self.capture(|shell| shell.run_file(file));
        self.arguments = None;
        if outcome.is_none() {
            self.process.bind(Slot::UnseenSettings, vec![Default::default()], Export::No);
        }
        Value::lines(&output)
    }

    /// The words that another program has started this script with, if one has.
    pub(super) fn launch_arguments(&self) -> Option<Vec<Argument>> {
        let words = self.process.visible(Slot::Arguments)?.values.first()?;
        let argument = |word: &String| match word.strip_prefix('-').filter(|name| name.starts_with(char::is_alphabetic))
        {
            Some(_) => Argument { name: Some(word.clone()), value: None, span: self.process.recorder.cause() },
            None => Argument::positional(Value::Text(word.clone()), self.process.recorder.cause()),
        };
        Some(words.iter().map(argument).collect())
    }

    /// Named arguments first, then the others in order. What is left is `$args`.
    pub(super) fn bind_parameters(&mut self, parameters: &[BlockParameter], arguments: Vec<Argument>) {
        self.process.budget.spend(parameters.len() * arguments.len() / 8);
        let mut given: Vec<Option<Value>> = vec![None; parameters.len()];
        let (mut positional, mut arguments) = (Vec::new(), arguments.into_iter().peekable());
        while let Some(Argument { name, value, .. }) = arguments.next() {
            let wanted = name.as_deref().unwrap_or_default().trim_start_matches('-').to_lowercase();
            let fits =
                |parameter: &BlockParameter| !wanted.is_empty() && parameter.name.to_lowercase().starts_with(&wanted);
            let candidates = parameters.iter().zip(&mut given).take(64).filter(|(parameter, _)| fits(parameter));
            match candidates.min_by_key(|(parameter, _)| parameter.name.len()) {
                Some((parameter, slot)) if parameter.is_switch => *slot = value.or(Some(Value::Bool(true))),
                Some((_, slot)) => *slot = value.or_else(|| arguments.next_if(|next| next.name.is_none())?.value),
                None => positional.extend(name.map(Value::Text).into_iter().chain(value)),
            }
        }
        let mut positional = positional.into_iter();
        for (parameter, given) in parameters.iter().zip(given) {
            let given = given.or_else(|| if parameter.is_switch { None } else { positional.next() });
            let value = given.or_else(|| parameter.default.as_ref().map(|default| self.evaluate(default)));
            self.set_variable(&parameter.name, value.unwrap_or_default());
        }
        self.set_variable("args", Value::List(positional.flat_map(Value::elements).collect()));
    }
}
