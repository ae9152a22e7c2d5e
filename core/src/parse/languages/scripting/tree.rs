//! What is left of a program once only its values and calls matter.

use std::rc::Rc;

#[derive(Clone, Debug)]
pub enum Node {
    /// `None` where it is not a small whole number. False and null are 0, and true is 1.
    Number(Option<usize>),
    Text(String),
    Name(String),
    /// Texts joined.
    Template(Vec<Node>),
    /// A list, tuple, set or map; or a pattern that takes one apart.
    Collection(Vec<Entry>),
    Spread(Box<Node>),
    Member(Box<Node>, String),
    Index(Box<Node>, Box<Node>),
    Call(Box<Node>, Vec<Entry>),
    Binary(Operator, Box<Node>, Box<Node>),
    Assign(Box<Node>, Box<Node>),
    Function(Rc<Function>),
    Return(Box<Node>),
    /// Its value is the last one's.
    Block(Vec<Node>),
    /// May not run.
    Maybe(Box<Node>),
    /// Calls the function with each item. Its value is the list of the results.
    Loop(Box<Node>, Rc<Function>),
    Unknown(&'static str),
}

/// An item or argument, with its key where it has one.
pub type Entry = (Option<String>, Node);

#[derive(Debug)]
pub struct Function {
    pub parameters: Vec<Entry>,
    pub body: Node,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Divide,
    Format,
    /// Gives one side or the other.
    Either,
    /// Gives a truth value, which shows nothing of either side.
    Test,
    /// `<<`, which may add to a list or write to a stream.
    Push,
    Other,
}

impl Node {
    pub const NOTHING: Self = Self::Number(Some(0));
    pub const UNREADABLE: Self = Self::Unknown("code that could not be read");

    pub fn call(name: &str, arguments: Vec<Self>) -> Self {
        Self::Call(Self::Name(name.into()).into(), positional(arguments))
    }

    pub fn list(items: Vec<Self>) -> Self {
        Self::Collection(positional(items))
    }

    pub fn binary(self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, self.into(), right.into())
    }

    pub fn assign(self, value: Self) -> Self {
        Self::Assign(self.into(), value.into())
    }

    pub fn member(self, name: &str) -> Self {
        Self::Member(self.into(), name.into())
    }

    pub fn maybe(self) -> Self {
        Self::Maybe(self.into())
    }

    pub fn function(parameters: Vec<Entry>, body: Self) -> Self {
        Self::Function(Rc::new(Function { parameters, body }))
    }

    pub fn each(self, target: Self, body: Self) -> Self {
        Self::Loop(self.into(), Rc::new(Function { parameters: vec![(None, target)], body }))
    }

    pub fn plain_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Template(parts) if parts.len() == 1 => parts.first()?.plain_text(),
            _ => None,
        }
    }

    /// Runs any number of times.
    pub fn repeated(self) -> Self {
        Self::Number(None).each(Self::NOTHING, self)
    }
}

pub fn positional(nodes: Vec<Node>) -> Vec<Entry> {
    nodes.into_iter().map(|node| (None, node)).collect()
}
