//! Functions, script blocks and scripts: how they are given their arguments, and run.

use std::rc::Rc;

use super::super::variables::ARGUMENTS;
use super::PowerShell;
use super::binding::Argument;
use super::value::{Code, Value};
use crate::base::text::Hole;
use crate::parse::syntax::Shell;
use crate::parse::syntax::powershell::{Block, Parameter};

pub fn function_slot(name: &str) -> String {
    format!("function {}", name.rsplit(':').next().unwrap_or(name).to_lowercase())
}

impl PowerShell<'_, '_> {
    pub(super) fn code(&self, block: &Rc<Block>) -> Code {
        Code { block: block.clone(), origin: self.frame.origin, file: self.frame.file.clone() }
    }

    pub(super) fn define(&mut self, name: &str, block: &Rc<Block>) {
        let code = self.code(block);
        self.store(&function_slot(name), Value::Code(code.clone()));
        if code.file.is_none() {
            self.powershell.uncalled.push(Some(code));
        }
    }

    /// Judges the typed functions that nothing was seen to call, since something unseen may.
    pub(super) fn run_uncalled(&mut self, first: usize) {
        while self.powershell.uncalled.len() > first {
            if let Some(code) = self.powershell.uncalled.pop().flatten() {
                self.unreachable(|shell| shell.invoke(&code, Vec::new(), Value::Null));
            }
        }
    }

    /// Runs a block in the caller's scope.
    pub(super) fn run_block(&mut self, code: &Code) -> Value {
        let identity = format!("block {:p}", code.block);
        if self.is_spent() && !self.run_when_spent.insert(identity.clone()) {
            self.unknown("code that is run too often to follow");
            return Hole::Unknown.into();
        }
        let recent = self.powershell.uncalled.iter_mut().rev().take(64);
        recent.for_each(|function| _ = function.take_if(|function| Rc::ptr_eq(&function.block, &code.block)));
        let frame = self.frame.clone();
        (self.frame.origin, self.frame.file) = (code.origin, code.file.clone());
        let mut result = Hole::Unknown.into();
        self.unless_running(identity, |shell| {
            result = PowerShell(shell).results(&code.block.body).0;
            shell.may_fail()
        });
        self.frame = frame;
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
        let mark = self.scope.mark();
        let result = run(self);
        let mut own = self.scope.before(mark);
        own.retain(|(name, _)| name.starts_with('$') && !self.powershell.shared.contains(name));
        self.restore(own);
        result
    }

    /// Runs a `.ps1` file in the caller's scope.
    pub(super) fn run_script_file(&mut self, file: &str, arguments: Vec<Argument>) -> Value {
        self.powershell.arguments = Some(arguments);
        let (output, outcome) = self.capture(|shell| shell.run_file(file, Shell::PowerShell));
        self.powershell.arguments = None;
        if outcome.is_none() {
            self.bind(super::super::variables::UNSEEN_SETTINGS, vec![Rc::default()], false);
        }
        Value::lines(&output)
    }

    /// The words that another program has started this script with, if one has.
    pub(super) fn launch_arguments(&self) -> Option<Vec<Argument>> {
        let words = self.visible(ARGUMENTS)?.values.first()?;
        let argument = |word: &String| match word.strip_prefix('-').filter(|name| name.starts_with(char::is_alphabetic))
        {
            Some(_) => Argument { name: Some(word.clone()), value: None, span: self.cause },
            None => Argument::positional(Value::Text(word.clone()), self.cause),
        };
        Some(words.iter().map(argument).collect())
    }

    /// Named arguments first, then the others in order. What is left is `$args`.
    pub(super) fn bind_parameters(&mut self, parameters: &[Parameter], arguments: Vec<Argument>) {
        self.spend(parameters.len() * arguments.len() / 8);
        let mut given: Vec<Option<Value>> = vec![None; parameters.len()];
        let (mut positional, mut arguments) = (Vec::new(), arguments.into_iter().peekable());
        while let Some(Argument { name, value, .. }) = arguments.next() {
            let wanted = name.as_deref().unwrap_or_default().trim_start_matches('-').to_lowercase();
            let fits = |parameter: &Parameter| !wanted.is_empty() && parameter.name.to_lowercase().starts_with(&wanted);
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
