//! Where the code being run was written.

use std::rc::Rc;

use crate::parse::syntax::{Shell, Span};

/// How spans in the text being run relate to the text that was given.
#[derive(Clone, Copy)]
enum Anchor {
    /// It stands there word for word, from this offset.
    At(usize),
    /// It was put together by this word.
    From(Span),
}

/// Where some code stands. A function keeps this, to be run from elsewhere.
#[derive(Clone)]
pub struct Source {
    anchor: Anchor,
    file: Option<Rc<str>>,
}

impl Source {
    /// Whether it is part of the command, and of no script or recipe file.
    pub fn is_typed(&self) -> bool {
        self.file.is_none()
    }
}

#[derive(Clone)]
pub struct Frame<'t> {
    given: &'t str,
    dialect: Shell,
    source: Source,
    parent: Option<usize>,
}

impl<'t> Frame<'t> {
    pub fn new(given: &'t str, dialect: Shell) -> Self {
        Self { given, dialect, source: Source { anchor: Anchor::At(0), file: None }, parent: None }
    }

    /// The text that is being judged.
    pub fn given(&self) -> &'t str {
        self.given
    }

    pub fn dialect(&self) -> Shell {
        self.dialect
    }

    pub fn source(&self) -> Source {
        self.source.clone()
    }

    pub fn file(&self) -> Option<&str> {
        self.source.file.as_deref()
    }

    pub fn is_typed(&self) -> bool {
        self.source.is_typed()
    }

    /// The command that runs this code.
    pub fn parent(&self) -> Option<usize> {
        self.parent
    }

    /// A span of the text being run, as a span of the text that was given.
    pub fn place_span(&self, span: Span) -> Span {
        match self.source.anchor {
            Anchor::At(offset) => Span { start: span.start + offset, end: span.end + offset },
            Anchor::From(word) => word,
        }
    }

    /// The frame of code that the word at `word` brings in, from `file` if it names one. `offset` is where the code
    /// stands in that word, if it does.
    pub fn within(&self, dialect: Shell, word: Span, offset: Option<usize>, file: Option<&str>) -> Self {
        let anchor = offset.map_or(Anchor::From(word), |offset| Anchor::At(word.start + offset));
        let file = file.map(Rc::from).or_else(|| self.source.file.clone());
        Self { dialect, source: Source { anchor, file }, ..self.clone() }
    }

    pub fn with_source(&self, source: Source) -> Self {
        Self { source, ..self.clone() }
    }

    pub fn with_parent(&self, parent: Option<usize>) -> Self {
        Self { parent, ..self.clone() }
    }
}
