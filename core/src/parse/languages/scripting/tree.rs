//! What is left of a program once only its values, calls and branches matter.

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
    /// With its start, and its end and step where they are given.
    Slice(Box<Node>, Vec<Node>),
    Call(Box<Node>, Vec<Entry>),
    Binary(Operator, Box<Node>, Box<Node>),
    Not(Box<Node>),
    Assign(Box<Node>, Box<Node>),
    /// A pattern whose names are new variables.
    Declare(Box<Node>, Extent),
    /// Python's `global` and `nonlocal`.
    Borrow(String),
    Function(Rc<Function>),
    /// Its parent, and its body.
    Class(Box<Node>, Box<Node>),
    /// A decorator, and the definition after it.
    Decorated(Box<Node>, Box<Node>),
    Leave(Leave, Box<Node>),
    Yield(Box<Node>),
    /// Its value is the last one's.
    Block(Vec<Node>),
    /// A block with variables of its own.
    Scoped(Vec<Node>),
    /// Conditions, each with what runs if it is the first to hold.
    If(Vec<(Node, Node)>),
    /// The condition of an `else`.
    Otherwise,
    Try(Box<Try>),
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
    /// A block shares the variables of the function that it stands in.
    pub extent: Extent,
}

/// How far a variable is seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Block,
    Function,
}

#[derive(Clone, Debug)]
pub struct Try {
    pub body: Node,
    pub handlers: Vec<Node>,
    pub finally: Node,
}

/// The ways to stop running statements, from the one that skips the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leave {
    /// The end of one arm of a branch, which no statement asks for.
    Arm,
    Continue,
    Break,
    Return,
    Raise,
    Exit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Divide,
    Format,
    And,
    Or,
    /// Gives a truth value, which shows nothing of either side.
    Test(Comparison),
    /// `<<`, which may add to a list or write to a stream.
    Push,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    Less,
    Greater,
    In,
    Other,
}

impl Node {
    pub const NOTHING: Self = Self::Number(Some(0));
    pub const TRUE: Self = Self::Number(Some(1));
    /// A number or a truth value that is not known.
    pub const UNDECIDED: Self = Self::Number(None);
    pub const UNREADABLE: Self = Self::Unknown("code that could not be read");

    pub fn name(name: &str) -> Self {
        Self::Name(name.into())
    }

    pub fn call(name: &str, arguments: Vec<Self>) -> Self {
        Self::Call(Self::name(name).into(), positional(arguments))
    }

    pub fn import(module: &str) -> Self {
        Self::call("import", vec![Self::Text(module.into())])
    }

    pub fn list(items: Vec<Self>) -> Self {
        Self::Collection(positional(items))
    }

    pub fn binary(self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, self.into(), right.into())
    }

    pub fn equals(self, other: Self) -> Self {
        self.binary(Operator::Test(Comparison::Equal), other)
    }

    pub fn among(self, others: Vec<Self>) -> Self {
        self.binary(Operator::Test(Comparison::In), Self::list(others))
    }

    pub fn negated(self) -> Self {
        Self::Not(self.into())
    }

    pub fn assign(self, value: Self) -> Self {
        Self::Assign(self.into(), value.into())
    }

    pub fn declared(self, extent: Extent) -> Self {
        Self::Declare(self.into(), extent)
    }

    pub fn member(self, name: &str) -> Self {
        Self::Member(self.into(), name.into())
    }

    pub fn branch(self, then: Self, otherwise: Self) -> Self {
        Self::If(vec![(self, then), (Self::Otherwise, otherwise)])
    }

    pub fn when(self, condition: Self) -> Self {
        condition.branch(self, Self::NOTHING)
    }

    /// May not run.
    pub fn maybe(self) -> Self {
        self.when(Self::UNDECIDED)
    }

    pub fn rescued(self, handlers: Vec<Self>, finally: Self) -> Self {
        Self::Try(Try { body: self, handlers, finally }.into())
    }

    /// A class is never fully understood, since the language calls some of its methods by itself.
    pub fn class(name: &str, parent: Self, body: Self) -> Self {
        let definition = Self::name(name).declared(Extent::Block).assign(Self::Class(parent.into(), body.into()));
        Self::Block(vec![Self::Unknown("a class"), definition])
    }

    pub fn function(parameters: Vec<Entry>, body: Self, extent: Extent) -> Self {
        Self::Function(Rc::new(Function { parameters, body, extent }))
    }

    pub fn each(self, target: Self, body: Self) -> Self {
        Self::Loop(self.into(), Rc::new(Function { parameters: vec![(None, target)], body, extent: Extent::Block }))
    }

    /// Runs any number of times.
    pub fn repeated(self) -> Self {
        Self::UNDECIDED.each(Self::NOTHING, self)
    }

    pub fn repeated_while(self, condition: Self) -> Self {
        self.when(condition).repeated()
    }

    pub fn plain_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Template(parts) if parts.len() == 1 => parts.first()?.plain_text(),
            _ => None,
        }
    }

    /// The last name of what is called, declared or assigned: `c` for `a.b().c()`.
    pub fn last_name(&self) -> Option<&str> {
        match self {
            Self::Name(name) | Self::Member(_, name) => Some(name),
            Self::Call(inner, _) | Self::Declare(inner, _) | Self::Assign(inner, _) | Self::Decorated(_, inner) => {
                inner.last_name()
            }
            _ => None,
        }
    }
}

pub fn positional(nodes: Vec<Node>) -> Vec<Entry> {
    nodes.into_iter().map(|node| (None, node)).collect()
}
