//! Make's variables and functions.

use super::recipe::{DEEPEST, Recipe};
use crate::base::hash::HashMap;
use crate::base::{path, text};
use crate::parse::languages::cursor::Cursor;
use crate::parse::languages::{Surroundings, hidden};

/// How many values a variable keeps from the arms of conditionals.
const MOST_ARMS: usize = 16;

/// Whether a line stands inside a conditional.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reached {
    Always,
    InOneArm,
}

pub struct MakeVariables<'a> {
    pub surroundings: &'a Surroundings<'a>,
    /// Unexpanded, with a value for each arm of a conditional that set it.
    values: HashMap<String, Vec<String>>,
    /// Innermost last: the command line's, then a target's, then those of `call` and `foreach`.
    pub locals: Vec<(String, String)>,
    /// Which of a variable's values is used.
    pub arm: usize,
    pub arms: usize,
    pub recipe: Recipe,
}

impl<'a> MakeVariables<'a> {
    pub fn new(overrides: &[(String, String)], surroundings: &'a Surroundings<'a>) -> Self {
        let (values, recipe) = Default::default();
        Self { surroundings, values, locals: overrides.to_vec(), arm: 0, arms: 1, recipe }
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    /// `operator` is what stands before the `=`.
    pub fn assign(&mut self, name: &str, operator: &str, value: &str, reached: Reached) {
        let is_conditional = reached == Reached::InOneArm;
        let value = match operator {
            "?" if self.is_set(name) && !is_conditional => return,
            "?" if text::is_known(&(self.surroundings.variable)(name)) => return,
            "" | "?" | "+" => value.into(),
            "!" => self.expand(&format!("$(shell {value})"), 0).replace('$', "$$"),
            _ => self.expand(value, 0).replace('$', "$$"),
        };
        let values = self.values.entry(name.into()).or_default();
        if operator == "+" && !values.is_empty() {
            for old in values.iter_mut() {
                old.extend([" ", &value]);
            }
        } else if !is_conditional {
            *values = vec![value];
        } else if values.len() < MOST_ARMS {
            values.push(value);
        } else if let Some(last) = values.last_mut() {
            *last = hidden();
        }
        self.arms = self.arms.max(values.len());
    }

    /// Whether there was still budget for this much text.
    pub fn spend(&mut self, length: usize) -> bool {
        self.recipe.affords(length, "Makefile")
    }

    pub fn expand(&mut self, source: &str, depth: usize) -> String {
        if depth > DEEPEST {
            self.recipe.stop_at_limit("the deepest of a Makefile's variables");
        }
        if depth > DEEPEST || !self.spend(source.len()) {
            return hidden();
        }
        let mut cursor = Cursor::new(source);
        let mut expanded = String::new();
        loop {
            expanded.push_str(cursor.take_while(|character| character != '$'));
            cursor.bump();
            let reference = match cursor.peek() {
                None => return expanded,
                Some('$') => {
                    expanded.extend(cursor.bump());
                    continue;
                }
                Some('(') if cursor.eat("(") => cursor.nested('(', ')'),
                Some('{') if cursor.eat("{") => cursor.nested('{', '}'),
                Some(letter) => Some(cursor.take(letter.len_utf8())),
            };
            expanded += &reference.map_or_else(hidden, |reference| self.reference(reference, depth + 1));
        }
    }

    fn reference(&mut self, reference: &str, depth: usize) -> String {
        let is_function = |name: &str| name.bytes().all(|letter| letter.is_ascii_lowercase() || letter == b'-');
        if let Some((name, arguments)) = reference.split_once([' ', '\t']).filter(|(name, _)| is_function(name)) {
            return self.function(name, arguments.trim_start(), depth);
        }
        let name = self.expand(reference, depth);
        match name.split_once(':').and_then(|(name, rule)| Some((name, rule.split_once('=')?))) {
            Some((name, (from, to))) => {
                let (value, any) = (self.value(name, depth), if from.contains('%') { "" } else { "%" });
                self.each(&value, |word| substitute(word, &format!("{any}{from}"), &format!("{any}{to}")))
            }
            None => self.value(&name, depth),
        }
    }

    pub fn value(&mut self, name: &str, depth: usize) -> String {
        self.spend(self.locals.len());
        let local = self.locals.iter().rev().find(|(local, _)| local == name).map(|(_, value)| value);
        let global = || self.values.get(name).and_then(|values| values.get(self.arm).or(values.last()));
        if let Some(value) = local.or_else(global).cloned() {
            return self.expand(&value, depth + 1);
        }
        match name {
            "@D" | "<D" => path::parent(&self.value(name.trim_end_matches('D'), depth)).unwrap_or(".").into(),
            "@F" | "<F" => path::name(&self.value(name.trim_end_matches('F'), depth)).into(),
            "CURDIR" | "PWD" => self.surroundings.cwd.into(),
            "MAKEFILE_LIST" => "Makefile".into(),
            "MAKEFLAGS" | "MFLAGS" => String::new(),
            "MAKE" | "CC" | "AR" | "AS" | "LD" => name.to_ascii_lowercase(),
            "CXX" => "g++".into(),
            "RM" => "rm -f".into(),
            "SHELL" => "/bin/sh".into(),
            _ => (self.surroundings.variable)(name),
        }
    }

    fn function(&mut self, name: &str, source: &str, depth: usize) -> String {
        if name == "shell" {
            let command = self.expand(source, depth);
            return self.recipe.substitute(&command);
        }
        let sources = split_arguments(source);
        if let ("foreach", [variable, words, body]) = (name, sources.as_slice()) {
            let words = self.expand(words, depth);
            let each = words
                .split_whitespace()
                .map(|word| self.with(vec![(variable.trim().into(), word.into())], body, depth));
            return each.collect::<Vec<_>>().join(" ");
        }
        let arguments: Vec<String> = sources.iter().map(|source| self.expand(source, depth)).collect();
        let cwd = self.surroundings.cwd;
        match (name, arguments.as_slice()) {
            ("call", [function, ..]) => {
                let numbered = arguments.iter().enumerate().map(|(at, value)| (at.to_string(), value.clone()));
                self.with(numbered.collect(), &format!("$({})", function.trim()), depth)
            }
            ("info" | "warning" | "error", _) => String::new(),
            ("strip" | "sort" | "wildcard", [words]) => self.each(words, str::to_owned),
            ("eval" | "file" | "guile", _) => {
                self.recipe.cannot_follow(&format!("a Makefile's `$({name} …)`"));
                String::new()
            }
            // Below, the words must be the real ones, and not stand for a command's output.
            _ if arguments.iter().any(|argument| argument.contains("$(") || !text::is_known(argument)) => hidden(),
            ("subst", [from, to, text]) if self.spend(text.len().saturating_mul(to.len())) => text.replace(from, to),
            ("patsubst", [from, to, words]) => self.each(words, |word| substitute(word, from, to)),
            ("addprefix", [prefix, words]) => self.each(words, |word| format!("{prefix}{word}")),
            ("addsuffix", [suffix, words]) => self.each(words, |word| format!("{word}{suffix}")),
            ("abspath" | "realpath", [words]) => self.each(words, |word| path::join(cwd, word)),
            ("notdir", [words]) => self.each(words, |word| path::name(word).into()),
            ("dir", [words]) => {
                self.each(words, |word| format!("{}/", word.rsplit_once('/').map_or(".", |parts| parts.0)))
            }
            ("firstword", [words]) => words.split_whitespace().next().unwrap_or_default().into(),
            ("lastword", [words]) => words.split_whitespace().next_back().unwrap_or_default().into(),
            ("if", [condition, arms @ ..]) => {
                arms.get(usize::from(condition.trim().is_empty())).cloned().unwrap_or_default()
            }
            ("or", _) => arguments.iter().find(|value| !value.trim().is_empty()).cloned().unwrap_or_default(),
            _ => hidden(),
        }
    }

    fn with(&mut self, locals: Vec<(String, String)>, source: &str, depth: usize) -> String {
        let outer = self.locals.len();
        self.locals.extend(locals.into_iter().map(|(name, value)| (name, value.replace('$', "$$"))));
        let expanded = self.expand(source, depth + 1);
        self.locals.truncate(outer);
        expanded
    }

    fn each(&mut self, words: &str, change: impl Fn(&str) -> String) -> String {
        let changed = words.split_whitespace().map(change).take_while(|word| self.spend(word.len()));
        changed.collect::<Vec<_>>().join(" ")
    }
}

/// What the `%` of `pattern` stands for in `word`.
pub fn stem<'w>(word: &'w str, pattern: &str) -> Option<&'w str> {
    let (prefix, suffix) = pattern.split_once('%')?;
    word.strip_prefix(prefix)?.strip_suffix(suffix)
}

fn substitute(word: &str, from: &str, to: &str) -> String {
    stem(word, from).or((word == from).then_some("%")).map_or_else(|| word.into(), |stem| to.replacen('%', stem, 1))
}

fn split_arguments(source: &str) -> Vec<&str> {
    source.split(outside_references(|character| character == ',')).collect()
}

/// A pattern for scanning forward that skips what stands in parentheses and braces.
pub fn outside_references(wanted: impl Fn(char) -> bool) -> impl FnMut(char) -> bool {
    let mut depth = 0usize;
    move |character| {
        match character {
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && wanted(character)
    }
}
