//! Syntax errors, which say what is wrong and where.

use std::cell::OnceCell;

/// How deep commands and substitutions may nest.
pub const MAX_NESTING: usize = 100;

/// Byte offsets into the text that was parsed, also inside substitutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SyntaxError {
    /// The message is for people, and ends with the line and column at which `span` starts.
    Invalid { message: String, span: Span },
    /// Nested deeper than [`MAX_NESTING`].
    TooDeep,
}

pub(super) type Parsed<T> = Result<T, SyntaxError>;

/// The text being parsed, in which errors are placed.
pub struct Locator<'a> {
    pub(super) text: &'a str,
    /// Made at the first error. A text can hold an error every few bytes, so none of them may cost a search of it.
    landmarks: OnceCell<Landmarks>,
}

struct Landmarks {
    line_starts: Vec<usize>,
    /// The bytes that continue a character, and so take no column.
    continuations: Vec<usize>,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, landmarks: OnceCell::new() }
    }

    pub(super) fn error(&self, problem: &str, span: Span) -> SyntaxError {
        let Landmarks { line_starts, continuations } = self.landmarks.get_or_init(|| Landmarks {
            line_starts: self.text.match_indices('\n').map(|(at, _)| at + 1).collect(),
            continuations: (0..self.text.len()).filter(|&at| !self.text.is_char_boundary(at)).collect(),
        });
        let lines_above = line_starts.partition_point(|&start| start <= span.start);
        let line_start = lines_above.checked_sub(1).and_then(|line| line_starts.get(line)).copied().unwrap_or(0);
        let characters_before = |offset: usize| offset - continuations.partition_point(|&at| at < offset);
        let column = characters_before(span.start) - characters_before(line_start) + 1;
        SyntaxError::Invalid { message: format!("{problem} at line {}, column {column}", lines_above + 1), span }
    }
}
