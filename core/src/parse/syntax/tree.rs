//! The syntax tree that both POSIX-family front ends lower into.

use std::rc::Rc;

use super::error::{Span, SyntaxError};
use super::modifiers::Modifier;

#[derive(Debug, Default, PartialEq)]
pub struct Script {
    /// With an error, the complete commands before it: the shell runs those.
    pub body: Vec<Node>,
    pub error: Option<SyntaxError>,
}

/// Chains are flat, so that depth follows nesting and never length.
#[derive(Debug, PartialEq)]
pub enum Node {
    Simple(Simple),
    /// `a | b`, or `! a`. `|&` is lowered to `2>&1 |`, and the `time` keyword is dropped.
    Pipeline {
        negated: bool,
        stages: Vec<Node>,
    },
    AndOr {
        first: Box<Node>,
        rest: Vec<(Connector, Node)>,
    },
    /// `a; b`, and `{ a; b; }`.
    Sequence(Vec<Node>),
    /// `a &`, and `coproc a`.
    Background(Box<Node>),
    Subshell(Box<Node>),
    /// Each `if` and `elif` as a condition and a body.
    If {
        branches: Vec<(Node, Node)>,
        otherwise: Option<Box<Node>>,
    },
    While {
        until: bool,
        condition: Box<Node>,
        body: Box<Node>,
    },
    /// `for` and `select`. Without `in`, the words are `"$@"`.
    For {
        name: String,
        /// zsh's further names, which take the words in turn with the first.
        further: Vec<String>,
        words: Vec<Word>,
        select: bool,
        body: Box<Node>,
    },
    /// `for ((…))`, with its three expressions as one word, and zsh's `repeat` with its count.
    CountingFor {
        header: Word,
        body: Box<Node>,
    },
    Case {
        subject: Word,
        arms: Vec<CaseArm>,
    },
    Function {
        name: String,
        body: Rc<Node>,
    },
    /// `[[ … ]]`: its operands and operators in order, each as a word.
    Test {
        words: Vec<Word>,
        span: Span,
    },
    /// `(( … ))`.
    Arithmetic(Word),
    /// zsh's `{ body } always { cleanup }`.
    Always {
        body: Box<Node>,
        cleanup: Box<Node>,
    },
    /// A compound command with redirections.
    Redirected {
        body: Box<Node>,
        redirects: Vec<Redirect>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connector {
    And,
    Or,
}

#[derive(Debug, PartialEq)]
pub struct CaseArm {
    pub patterns: Vec<Word>,
    pub body: Node,
    /// Ends in `;&` or `;;&`.
    pub falls_through: bool,
}

#[derive(Debug, Default, PartialEq)]
pub struct Simple {
    /// Only those before the first word. `export a=1` has two words; see [`Part::Array`].
    pub assignments: Vec<Assignment>,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    pub span: Span,
}

#[derive(Debug, PartialEq)]
pub struct Assignment {
    pub name: String,
    /// The `i` of `a[i]=…`.
    pub index: Option<Word>,
    /// `+=`.
    pub append: bool,
    pub value: Word,
}

#[derive(Debug, PartialEq)]
pub struct Redirect {
    pub descriptor: Descriptor,
    pub kind: RedirectKind,
    /// The file, the descriptor (or `-`), or the text.
    pub word: Word,
}

/// What is redirected, with each operator's default filled in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Descriptor {
    Number(u32),
    /// `&>` and `&>>`.
    BothOutputs,
    /// `{name}>`.
    Named(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RedirectKind {
    Read,
    /// `>` and `>|`.
    Write,
    Append,
    ReadWrite,
    /// `>&` and `<&`. Where the word is neither a number nor `-`, bash takes it for a file.
    Duplicate,
    /// A heredoc or here-string. The word is exactly the text supplied, final newline included: one
    /// [`Part::Quoted`] or [`Part::DoubleQuoted`] for a heredoc, with `<<-`'s tabs gone.
    Text,
}

#[derive(Debug, Default, PartialEq)]
pub struct Word {
    pub parts: Vec<Part>,
    pub span: Span,
}

impl Word {
    /// Its text, without the expansions in it.
    pub(super) fn literal(&self) -> String {
        literal(&self.parts)
    }

    pub(super) fn is_literal(&self) -> bool {
        is_literal(&self.parts)
    }
}

fn literal(parts: &[Part]) -> String {
    let text = |part: &Part| match part {
        Part::Bare(text) | Part::Quoted(text) => text.clone(),
        Part::DoubleQuoted(parts) => literal(parts),
        _ => String::new(),
    };
    parts.iter().map(text).collect()
}

fn is_literal(parts: &[Part]) -> bool {
    parts.iter().all(|part| match part {
        Part::DoubleQuoted(parts) => is_literal(parts),
        _ => matches!(part, Part::Bare(_) | Part::Quoted(_)),
    })
}

#[derive(Debug, PartialEq)]
pub enum Part {
    /// Unquoted text, in which braces, tildes and glob characters are still live. Neighbours are merged.
    Bare(String),
    /// Text with its quotes and escapes worked out: `'a'`, `\a`, `$'a\n'`, and the text within double quotes.
    Quoted(String),
    /// Holds no `Bare` part.
    DoubleQuoted(Vec<Part>),
    Parameter(Box<Parameter>),
    /// `$(…)` or backticks.
    Command(Box<Script>),
    /// `<(…)`, or with `output`, `>(…)`.
    Process {
        output: bool,
        body: Box<Script>,
    },
    /// `$((…))` or `$[…]`: its text, and the expansions in it.
    Arithmetic(Vec<Part>),
    /// The `(a b)` of `x=(a b)`. In `local x=(a b)` it follows the `Bare("x=")` of the same word.
    Array(Vec<Word>),
    /// The `(.N)` that ends a glob in zsh; see [`super::Qualifiers`].
    Qualifiers(Word),
    /// zsh's `=name`: the path of that program.
    Program(String),
}

#[derive(Debug, PartialEq)]
pub struct Parameter {
    /// `HOME`, `1`, `@`, `?`.
    pub name: String,
    /// The `i` of `${a[i]}`; `@` and `*` stand as `Bare` text.
    pub index: Option<Word>,
    /// `${!name}`.
    pub indirect: bool,
    pub operator: Operator,
    /// Present where zsh's rules hold: a name stands for its whole array, and nothing is split or globbed unasked.
    pub zsh: Option<ZshExpansion>,
}

#[derive(Debug, PartialEq)]
pub struct ZshExpansion {
    pub flags: Vec<ExpansionFlag>,
    /// What stands in the place of the name, as in `${${a}:t}` and `${(f)"$(b)"}`.
    pub inner: Option<Word>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum ExpansionFlag {
    /// `${=a}`.
    SplitWords,
    /// `${~a}`.
    Glob,
    /// `x${^a}`, which joins each element to the rest of the word.
    Distribute,
    /// `${+a}`.
    IsSet,
    /// `(@)`: the elements stay apart even in quotes.
    KeepElements,
    SplitAt(String),
    JoinWith(String),
    Apply(Modifier),
    /// `(P)`.
    Indirect,
    /// `(M)`: a pattern says what to keep.
    Matching,
    /// `(e)`, which runs the substitutions in the value.
    Evaluate,
    /// `(%)`.
    Prompt,
    /// Sorts the elements, or leaves some out.
    Rearrange,
}

/// With `colon`, an empty value counts as unset. Operands hold `Bare` text even inside double quotes.
#[derive(Debug, PartialEq)]
pub enum Operator {
    None,
    Length,
    Default {
        colon: bool,
        word: Word,
    },
    Assign {
        colon: bool,
        word: Word,
    },
    Require {
        colon: bool,
        word: Word,
    },
    Alternative {
        colon: bool,
        word: Word,
    },
    TrimPrefix {
        longest: bool,
        pattern: Word,
    },
    TrimSuffix {
        longest: bool,
        pattern: Word,
    },
    Replace {
        which: Occurrence,
        pattern: Word,
        with: Word,
    },
    Slice {
        offset: Word,
        length: Option<Word>,
    },
    ChangeCase {
        upper: bool,
        all: bool,
    },
    /// zsh's `:h`, `:t` and the like.
    Modify(Vec<Modifier>),
    /// zsh's `:#pattern`, which drops the elements that match.
    Filter(Word),
    /// Any other, such as `@Q`, with the text that may hold expansions.
    Other(Word),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occurrence {
    First,
    All,
    AtStart,
    AtEnd,
}
