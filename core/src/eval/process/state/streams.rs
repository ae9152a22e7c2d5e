//! Where the standard streams lead, and what the pipes hold.

use std::rc::Rc;

use crate::facts::effects::Target;

#[derive(Clone, Default)]
pub enum Outlet {
    #[default]
    Terminal,
    Nowhere,
    /// A pipe or a substitution, by its index among the [`Pipes`].
    Pipe(usize),
    Files(Rc<Vec<Target>>),
    Network(String),
}

#[derive(Clone, Default)]
pub struct Streams {
    input: Option<Rc<str>>,
    output: Outlet,
    errors: Outlet,
}

impl Streams {
    /// `None` where nothing is piped or redirected in.
    pub fn input(&self) -> Option<&str> {
        self.input.as_deref()
    }

    pub fn shared_input(&self) -> Option<Rc<str>> {
        self.input.clone()
    }

    pub fn output(&self) -> &Outlet {
        &self.output
    }

    pub fn errors(&self) -> &Outlet {
        &self.errors
    }

    pub fn set_input(&mut self, input: Option<Rc<str>>) {
        self.input = input;
    }

    pub fn set_output(&mut self, output: Outlet) {
        self.output = output;
    }

    pub fn set_errors(&mut self, errors: Outlet) {
        self.errors = errors;
    }

    /// Whether anything could use what is printed.
    pub fn is_captured(&self) -> bool {
        matches!(self.output, Outlet::Pipe(_) | Outlet::Files(_))
    }
}

/// The pipes and substitutions that are being filled, the innermost last.
#[derive(Default)]
pub struct Pipes {
    open: Vec<String>,
    named: usize,
}

impl Pipes {
    pub(in crate::eval::process) fn open(&mut self) -> Outlet {
        self.open.push(String::new());
        Outlet::Pipe(self.open.len() - 1)
    }

    pub(in crate::eval::process) fn close(&mut self) -> String {
        self.open.pop().unwrap_or_default()
    }

    pub(in crate::eval::process) fn write(&mut self, pipe: usize, text: &str) {
        if let Some(held) = self.open.get_mut(pipe) {
            held.push_str(text);
        }
    }

    /// How much the innermost one has been given.
    pub(in crate::eval::process) fn filled(&self) -> usize {
        self.open.last().map_or(0, String::len)
    }

    /// Takes back what it was given past that much.
    pub(in crate::eval::process) fn take_from(&mut self, filled: usize) -> String {
        let held = self.open.last_mut().filter(|held| held.is_char_boundary(filled));
        held.map(|held| held.split_off(filled)).unwrap_or_default()
    }

    /// Gives it text in place of what was taken back.
    pub fn put_back(&mut self, text: &str) {
        if let Some(held) = self.open.last_mut() {
            held.push_str(text);
        }
    }

    /// A file name for one more pipe.
    pub fn next_name(&mut self) -> String {
        self.named += 1;
        format!("/dev/fd/{}", 62 + self.named)
    }
}
