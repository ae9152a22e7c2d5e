//! PowerShell's syntax tree.

use std::rc::Rc;

use crate::parse::syntax::error::Span;
use crate::parse::syntax::tree::Connector;

/// A script, a function's body or `{ … }`.
#[derive(Debug, Default)]
pub struct Block {
    pub parameters: Vec<BlockParameter>,
    pub body: Vec<PsNode>,
}

#[derive(Debug)]
pub struct BlockParameter {
    pub name: String,
    pub is_switch: bool,
    /// It takes what is piped in.
    pub is_piped: bool,
    pub default: Option<PsNode>,
}

#[derive(Debug)]
pub enum PsNode {
    /// A string or a bare word, with its quotes and escapes worked out.
    Text(String),
    /// As typed: `1kb`, `0x10`.
    Number(String),
    /// Text with variables and subexpressions in it.
    Template(Vec<PsNode>),
    /// With its scope or drive: `env:PATH`.
    Variable(String),
    /// `[IO.File]`, in lower case and without a leading `System.`.
    Type(String),
    Cast(String, Box<PsNode>),
    /// `(…)` and `$(…)`, and `@(…)`, which is always an array.
    Group {
        body: Vec<PsNode>,
        is_array: bool,
    },
    Array(Vec<PsNode>),
    Table(Vec<(PsNode, PsNode)>),
    Block(Rc<Block>),
    Access {
        base: Box<PsNode>,
        steps: Vec<AccessStep>,
        span: Span,
    },
    /// Operators are in lower case.
    Unary(String, Box<PsNode>),
    /// To be worked out from left to right.
    Binary {
        first: Box<PsNode>,
        rest: Vec<(String, PsNode)>,
    },
    /// `operator` is the `+` of `+=`, or empty.
    Assign {
        target: Box<PsNode>,
        operator: String,
        value: Box<PsNode>,
    },
    Pipeline(Vec<Stage>),
    Chain {
        first: Box<PsNode>,
        rest: Vec<(Connector, PsNode)>,
    },
    /// Also `a ? b : c`. An `else` has no condition.
    If(Vec<(Option<PsNode>, Vec<PsNode>)>),
    /// `while`, `do` and `for`: all that may run any number of times.
    Loop(Vec<PsNode>),
    /// `foreach`, and `switch` and `process`, whose variable is `_`.
    Each {
        variable: String,
        items: Box<PsNode>,
        body: Vec<PsNode>,
    },
    /// A `catch`, a `trap` or an arm of a `switch`.
    Maybe(Vec<PsNode>),
    Function(String, Rc<Block>),
    /// `return`, `throw`, `exit`, `break` or `continue`, with its value.
    Jump {
        value: Option<Box<PsNode>>,
        /// The script goes on, after the loop or the function.
        resumes: bool,
    },
    /// Code that is not followed, as a noun phrase.
    Unfollowed(&'static str, Span),
}

#[derive(Debug)]
pub enum AccessStep {
    /// `.name` or `::name`.
    Member(PsNode),
    Call(PsNode, Vec<PsNode>),
    Index(PsNode),
}

#[derive(Debug)]
pub struct Stage {
    /// The command's name, or else the expression that starts the pipeline.
    pub head: PsNode,
    pub kind: StageKind,
    pub arguments: Vec<(StageArgument, Span)>,
    pub redirects: Vec<PsRedirect>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StageKind {
    Expression,
    Command,
    /// After `.`, which runs it in the caller's scope.
    Sourced,
}

#[derive(Debug)]
pub enum StageArgument {
    Value(PsNode),
    /// `-Name`, with its dash, or `-Name:value`.
    Named(String, Option<PsNode>),
    /// `@name`.
    Splat(String),
    /// The rest of the line after `--%`.
    Verbatim(String),
}

/// To a file. A merge such as `2>&1` is dropped.
#[derive(Debug)]
pub struct PsRedirect {
    /// Whether it takes the command's output, rather than only its errors or warnings.
    pub takes_output: bool,
    pub appends: bool,
    pub target: PsNode,
}

/// A type's name in the form that [`Node::Type`] has.
pub fn type_name(typed: &str) -> String {
    let name = typed.trim().to_ascii_lowercase();
    name.strip_prefix("system.").map_or(name.clone(), str::to_owned)
}
