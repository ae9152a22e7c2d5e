//! Puts trees together, so that the same text gives the same tree whichever parser read it.

use super::error::Span;
use super::tree::{Connector, Node, Operator, Parameter, Part, Redirect, Word};

pub fn push_bare(parts: &mut Vec<Part>, text: &str) {
    match parts.last_mut() {
        Some(Part::Bare(last)) => last.push_str(text),
        _ => parts.push(Part::Bare(text.into())),
    }
}

pub fn push_quoted(parts: &mut Vec<Part>, text: &str) {
    match parts.last_mut() {
        Some(Part::Quoted(last)) => last.push_str(text),
        _ => parts.push(Part::Quoted(text.into())),
    }
}

pub fn plain_parameter(name: String) -> Part {
    Part::Parameter(Parameter { name, index: None, indirect: false, operator: Operator::None, zsh: None }.into())
}

/// `"$@"`, which a `for` without `in` goes through.
pub fn all_arguments(span: Span) -> Word {
    Word { parts: vec![Part::DoubleQuoted(vec![plain_parameter("@".into())])], span }
}

pub fn sequence(nodes: Vec<Node>) -> Node {
    match <[Node; 1]>::try_from(nodes) {
        Ok([only]) => only,
        Err(nodes) => Node::Sequence(nodes),
    }
}

pub fn and_or(first: Node, rest: Vec<(Connector, Node)>) -> Node {
    if rest.is_empty() { first } else { Node::AndOr { first: first.into(), rest } }
}

pub fn pipeline(negated: bool, stages: Vec<Node>) -> Node {
    if stages.len() == 1 && !negated { sequence(stages) } else { Node::Pipeline { negated, stages } }
}

pub fn redirected(body: Node, redirects: Vec<Redirect>) -> Node {
    if redirects.is_empty() { body } else { Node::Redirected { body: body.into(), redirects } }
}
