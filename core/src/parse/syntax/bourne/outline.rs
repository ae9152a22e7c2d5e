//! Outlines: shell text in which each command is a name, such as `if n0 ; then n1 && n2 ; fi`.
//!
//! A compound command has an outline of its own, and a long chain is cut into pieces, so a library never sees
//! anything deep.

use std::fmt::Write;
use std::rc::Rc;

use super::reader::Result;
use super::{Dialect, bash, posix};
use crate::parse::syntax::{CaseArm, Connector, Node, Redirect, Span, SyntaxError, Word};

#[derive(Default)]
pub struct Outline {
    pub text: String,
    /// The last operator or keyword; `None` after a name, and at the start.
    pub last: Option<&'static str>,
}

impl Outline {
    pub fn token(&mut self, token: &'static str) -> &mut Self {
        self.text.push_str(token);
        self.text.push(' ');
        self.last = Some(token);
        self
    }

    pub fn name(&mut self, leaf: usize) -> &mut Self {
        _ = write!(self.text, "n{leaf} ");
        self.last = None;
        self
    }

    pub fn ends_in_name(&self) -> bool {
        self.last.is_none() && !self.text.is_empty()
    }

    /// A keyword, with the `;` that it needs before it.
    pub fn keyword(&mut self, keyword: &'static str) -> &mut Self {
        if self.ends_in_name() {
            self.token(";");
        }
        self.token(keyword)
    }
}

/// What a name in an outline stands for.
pub enum Leaf {
    Node(Node),
    /// Names only earlier leaves. It waits for the end of the line, when their heredocs have been read.
    Piece {
        outline: String,
        redirects: Vec<Redirect>,
        span: Span,
    },
    /// The subject of a `case`, or the patterns of an arm.
    Words(Vec<Word>),
    FunctionName(String),
}

#[derive(Default)]
pub struct Leaves(Vec<Option<Leaf>>);

impl Leaves {
    pub fn next_index(&self) -> usize {
        self.0.len()
    }

    pub fn add(&mut self, leaf: Leaf) -> usize {
        self.0.push(Some(leaf));
        self.0.len() - 1
    }

    pub fn redirect(&mut self, leaf: usize, position: usize) -> Option<&mut Redirect> {
        match self.0.get_mut(leaf)?.as_mut()? {
            Leaf::Node(Node::Simple(simple)) => simple.redirects.get_mut(position),
            Leaf::Piece { redirects, .. } => redirects.get_mut(position),
            _ => None,
        }
    }

    /// The commands that a whole line's outline stands for.
    pub fn assemble(mut self, outline: &Outline, dialect: Dialect, span: Span) -> Result<Vec<Node>> {
        let malformed = |span| SyntaxError::Invalid { message: "a command or keyword is out of place".into(), span };
        if outline.text.is_empty() {
            return Ok(Vec::new());
        }
        for index in 0..self.0.len() {
            let piece = self.0.get_mut(index).and_then(|leaf| leaf.take_if(|leaf| matches!(leaf, Leaf::Piece { .. })));
            if let Some(Leaf::Piece { outline, redirects, span }) = piece {
                let body = self.parse(&outline, dialect).ok_or_else(|| malformed(span))?;
                let node = if redirects.is_empty() { body } else { Node::Redirected { body: body.into(), redirects } };
                self.0.get_mut(index).map(|leaf| leaf.replace(Leaf::Node(node)));
            }
        }
        // A leaf left over would be a command that the library dropped.
        match self.parse(&outline.text, dialect).filter(|_| self.0.iter().all(Option::is_none)) {
            Some(Node::Sequence(nodes)) => Ok(nodes),
            Some(node) => Ok(vec![node]),
            None => Err(malformed(span)),
        }
    }

    fn parse(&mut self, outline: &str, dialect: Dialect) -> Option<Node> {
        // A lone command has no structure to find.
        self.node(outline.trim_end()).or_else(|| match dialect {
            Dialect::Posix => posix::parse(outline, self),
            Dialect::Bash | Dialect::Zsh => bash::parse(outline, self),
        })
    }

    fn take(&mut self, name: &str) -> Option<Leaf> {
        self.0.get_mut(name.strip_prefix('n')?.parse::<usize>().ok()?)?.take()
    }

    pub fn node(&mut self, name: &str) -> Option<Node> {
        if let Leaf::Node(node) = self.take(name)? { Some(node) } else { None }
    }

    fn words(&mut self, name: &str) -> Option<Vec<Word>> {
        if let Leaf::Words(words) = self.take(name)? { Some(words) } else { None }
    }

    pub fn function(&mut self, name: &str, body: Node) -> Option<Node> {
        let Leaf::FunctionName(name) = self.take(name)? else { return None };
        Some(Node::Function { name, body: Rc::new(body) })
    }

    /// The loop whose header `name` stands for.
    pub fn for_loop(&mut self, name: &str, commands: Node) -> Option<Node> {
        let mut node = self.node(name)?;
        let (Node::For { body, .. } | Node::CountingFor { body, .. }) = &mut node else { return None };
        **body = commands;
        Some(node)
    }

    pub fn case(&mut self, subject: &str, arms: Vec<CaseArm>) -> Option<Node> {
        Some(Node::Case { subject: self.words(subject)?.pop()?, arms })
    }

    pub fn arm(&mut self, patterns: &str, body: Node, falls_through: bool) -> Option<CaseArm> {
        Some(CaseArm { patterns: self.words(patterns)?, body, falls_through })
    }
}

// Each of these takes up where an earlier piece of the same chain left off, so that chains come out flat.

pub fn sequence(nodes: Vec<Node>) -> Node {
    let mut nodes = nodes.into_iter();
    let mut all = match nodes.next() {
        Some(only) if nodes.len() == 0 => return only,
        Some(Node::Sequence(earlier)) => earlier,
        first => Vec::from_iter(first),
    };
    all.extend(nodes);
    Node::Sequence(all)
}

pub fn and_or(left: Node, connector: Connector, right: Node) -> Node {
    let (first, mut rest) = match left {
        Node::AndOr { first, rest } => (first, rest),
        first => (first.into(), Vec::new()),
    };
    rest.push((connector, right));
    Node::AndOr { first, rest }
}

pub fn pipeline(negated: bool, stages: Vec<Node>) -> Node {
    let mut later = stages.into_iter();
    let mut stages = match later.next() {
        Some(Node::Pipeline { negated: false, stages }) => stages,
        first => Vec::from_iter(first),
    };
    stages.extend(later);
    Node::Pipeline { negated, stages }
}

/// A first branch with an empty body holds the earlier branches in place of its condition.
pub fn conditional(branches: Vec<(Node, Node)>, otherwise: Option<Node>) -> Node {
    let mut later = branches.into_iter();
    let mut branches = match later.next() {
        Some((Node::If { branches, .. }, Node::Sequence(body))) if body.is_empty() => branches,
        first => Vec::from_iter(first),
    };
    branches.extend(later);
    Node::If { branches, otherwise: otherwise.map(Box::new) }
}
