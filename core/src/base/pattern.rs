//! A compiled regex. It runs on the one engine that `regex` would use here too, without the code for choosing one.

use std::cell::RefCell;
use std::ops::Range;

use regex_automata::nfa::thompson::pikevm::{Cache, PikeVM};
use regex_automata::nfa::thompson::{Compiler, Config};
use regex_automata::util::captures::Captures;
use regex_automata::util::syntax;

#[derive(Clone, Copy)]
pub struct PatternOptions {
    /// Whether `\w`, `\b` and letter case go by Unicode, or by ASCII.
    pub is_unicode: bool,
    pub ignores_case: bool,
    pub max_compiled_bytes: usize,
}

#[derive(Clone)]
pub struct Pattern {
    engine: PikeVM,
    cache: Box<RefCell<Cache>>,
}

impl Pattern {
    pub fn new(regex: &str, options: PatternOptions) -> Result<Self, String> {
        let dialect = syntax::Config::new().utf8(false).unicode(options.is_unicode);
        let parsed = syntax::parse_with(regex, &dialect.case_insensitive(options.ignores_case));
        let parsed = parsed.map_err(|error| error.to_string())?;
        let limits = Config::new().utf8(false).nfa_size_limit(Some(options.max_compiled_bytes));
        let automaton = Compiler::new().configure(limits).build_from_hir(&parsed);
        let engine = automaton.and_then(PikeVM::new_from_nfa).map_err(|error| error.to_string())?;
        Ok(Self { cache: Box::new(engine.create_cache().into()), engine })
    }

    pub fn is_match(&self, text: &[u8]) -> bool {
        self.engine.is_match(&mut self.cache.borrow_mut(), text)
    }

    /// The first matches, none overlapping another.
    pub fn matches(&self, text: &[u8], most: usize) -> Vec<Groups> {
        self.engine.captures_iter(&mut self.cache.borrow_mut(), text).take(most).map(Groups).collect()
    }
}

/// One match. Group 0 is the whole of it.
pub struct Groups(Captures);

impl Groups {
    pub fn get(&self, number: usize) -> Option<Range<usize>> {
        self.0.get_group(number).map(|span| span.range())
    }
}
