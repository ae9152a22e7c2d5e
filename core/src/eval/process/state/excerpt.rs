//! The real lines behind a secret's hole.

use std::rc::Rc;

use crate::base::text::line::Line;
use crate::facts::effects::Secret;

/// Lines on their way through a pipe. They are kept only so that a filter can be tried on them.
#[derive(Clone)]
pub struct Excerpt {
    pub secret: Secret,
    /// The file's path, as a search would print it before each line.
    pub name: String,
    pub lines: Rc<[Line]>,
    pub trust: Trust,
}

/// How far it can be trusted that a filter which shows no secret in these lines will show none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// Wholly, and the file was only met on the way, so a pattern that cannot be seen is no cause to object.
    Incidental,
    Whole,
    /// Unless the filter finds nothing, and is aimed at a secret.
    UnlessAimed,
    /// Unless the filter finds nothing.
    UnlessEmpty,
    /// There may be other lines, so the filter must be harmless whatever they are.
    Partial,
}

impl Excerpt {
    pub fn shows_secret(&self) -> bool {
        self.lines.iter().any(Line::shows_secret)
    }
}
