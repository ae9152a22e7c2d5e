//! PowerShell's syntax tree.

use std::rc::Rc;

use crate::parse::syntax::error::Span;
use crate::parse::syntax::tree::Connector;

/// A script, a function's body or `{ … }`.
#[derive(Debug, Default)]
pub struct Block {
    pub parameters: Vec<Parameter>,
    pub body: Vec<Node>,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: String,
    pub is_switch: bool,
    /// It takes what is piped in.
    pub is_piped: bool,
    pub default: Option<Node>,
}

#[derive(Debug)]
pub enum Node {
    /// A string or a bare word, with its quotes and escapes worked out.
    Text(String),
    /// As typed: `1kb`, `0x10`.
    Number(String),
    /// Text with variables and subexpressions in it.
    Template(Vec<Node>),
    /// With its scope or drive: `env:PATH`.
    Variable(String),
    /// `[IO.File]`, in lower case and without a leading `System.`.
    Type(String),
    Cast(String, Box<Node>),
    /// `(…)` and `$(…)`, and `@(…)`, which is always an array.
    Group {
        body: Vec<Node>,
        is_array: bool,
    },
    Array(Vec<Node>),
    Table(Vec<(Node, Node)>),
    Block(Rc<Block>),
    Access {
        base: Box<Node>,
        steps: Vec<Step>,
        span: Span,
    },
    /// Operators are in lower case.
    Unary(String, Box<Node>),
    /// To be worked out from left to right.
    Binary {
        first: Box<Node>,
        rest: Vec<(String, Node)>,
    },
    /// `operator` is the `+` of `+=`, or empty.
    Assign {
        target: Box<Node>,
        operator: String,
        value: Box<Node>,
    },
    Pipeline(Vec<Stage>),
    Chain {
        first: Box<Node>,
        rest: Vec<(Connector, Node)>,
    },
    /// Also `a ? b : c`. An `else` has no condition.
    If(Vec<(Option<Node>, Vec<Node>)>),
    /// `while`, `do` and `for`: all that may run any number of times.
    Loop(Vec<Node>),
    /// `foreach`, and `switch` and `process`, whose variable is `_`.
    Each {
        variable: String,
        items: Box<Node>,
        body: Vec<Node>,
    },
    /// A `catch`, a `trap` or an arm of a `switch`.
    Maybe(Vec<Node>),
    Function(String, Rc<Block>),
    /// `return`, `throw`, `exit`, `break` or `continue`, with its value.
    Jump(Option<Box<Node>>),
    /// Code that is not followed, as a noun phrase.
    Unfollowed(&'static str, Span),
}

#[derive(Debug)]
pub enum Step {
    /// `.name` or `::name`.
    Member(Node),
    Call(Node, Vec<Node>),
    Index(Node),
}

#[derive(Debug)]
pub struct Stage {
    /// The command's name, or else the expression that starts the pipeline.
    pub head: Node,
    pub kind: StageKind,
    pub arguments: Vec<(Argument, Span)>,
    pub redirects: Vec<Redirect>,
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
pub enum Argument {
    Value(Node),
    /// `-Name`, with its dash, or `-Name:value`.
    Named(String, Option<Node>),
    /// `@name`.
    Splat(String),
    /// The rest of the line after `--%`.
    Verbatim(String),
}

/// To a file. A merge such as `2>&1` is dropped.
#[derive(Debug)]
pub struct Redirect {
    /// Whether it takes the command's output, rather than only its errors or warnings.
    pub takes_output: bool,
    pub appends: bool,
    pub target: Node,
}

/// A type's name in the form that [`Node::Type`] has.
pub fn type_name(typed: &str) -> String {
    let name = typed.trim().to_ascii_lowercase();
    name.strip_prefix("system.").map_or(name.clone(), str::to_owned)
}
