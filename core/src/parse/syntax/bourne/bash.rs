//! An outline as rable reads it.

use rable::{ListOperator, NodeKind};

use super::outline::{Leaves, and_or, conditional, pipeline, sequence};
use crate::parse::syntax::{Connector, Node};

pub fn parse(outline: &str, leaves: &mut Leaves) -> Option<Node> {
    let [node] = &rable::parse(outline, false).ok()?[..] else { return None };
    lower(node, leaves)
}

fn lower(node: &rable::Node, leaves: &mut Leaves) -> Option<Node> {
    Some(match &node.kind {
        NodeKind::Command { words, .. } => leaves.node(name(words)?)?,
        NodeKind::Pipeline { commands, .. } => {
            pipeline(false, commands.iter().map(|stage| lower(stage, leaves)).collect::<Option<_>>()?)
        }
        NodeKind::Negation { pipeline: negated } => pipeline(true, vec![lower(negated, leaves)?]),
        NodeKind::List { .. } => {
            let mut nodes = Vec::new();
            lower_list(node, leaves, &mut nodes)?;
            sequence(nodes)
        }
        NodeKind::BraceGroup { body, .. } => lower(body, leaves)?,
        NodeKind::Subshell { body, .. } => Node::Subshell(lower(body, leaves)?.into()),
        NodeKind::If { .. } => lower_if(node, leaves)?,
        NodeKind::While { condition, body, .. } | NodeKind::Until { condition, body, .. } => Node::While {
            until: matches!(node.kind, NodeKind::Until { .. }),
            condition: lower(condition, leaves)?.into(),
            body: lower(body, leaves)?.into(),
        },
        NodeKind::For { var, body, .. } => lower(body, leaves).and_then(|body| leaves.for_loop(var, body))?,
        NodeKind::Function { name, body } => lower(body, leaves).and_then(|body| leaves.function(name, body))?,
        NodeKind::Case { word, patterns, .. } => {
            let arms = patterns.iter().map(|arm| {
                let body = arm.body.as_ref().map_or(Some(sequence(Vec::new())), |body| lower(body, leaves))?;
                leaves.arm(name(&arm.patterns)?, body, arm.terminator != ";;")
            });
            let arms = arms.collect::<Option<_>>()?;
            leaves.case(name(std::slice::from_ref(word))?, arms)?
        }
        _ => return None,
    })
}

fn name(words: &[rable::Node]) -> Option<&str> {
    if let [rable::Node { kind: NodeKind::Word { value, .. }, .. }] = words { Some(value) } else { None }
}

/// rable nests a list to the left, two items at a time.
fn lower_list(node: &rable::Node, leaves: &mut Leaves, nodes: &mut Vec<Node>) -> Option<()> {
    let NodeKind::List { items } = &node.kind else { return lower(node, leaves).map(|node| nodes.push(node)) };
    if let [left, right] = &items[..]
        && let Some(operator @ (ListOperator::And | ListOperator::Or)) = left.operator
    {
        let connector = if operator == ListOperator::And { Connector::And } else { Connector::Or };
        nodes.push(and_or(lower(&left.command, leaves)?, connector, lower(&right.command, leaves)?));
        return Some(());
    }
    for item in items {
        lower_list(&item.command, leaves, nodes)?;
        if item.operator == Some(ListOperator::Background) {
            let job = nodes.pop()?;
            nodes.push(Node::Background(job.into()));
        }
    }
    Some(())
}

/// rable nests each `elif` in the `else` before it.
fn lower_if(node: &rable::Node, leaves: &mut Leaves) -> Option<Node> {
    let mut branches = Vec::new();
    let mut next = Some(node);
    while let Some(NodeKind::If { condition, then_body, else_body, .. }) = next.map(|node| &node.kind) {
        branches.push((lower(condition, leaves)?, lower(then_body, leaves)?));
        next = else_body.as_deref();
    }
    Some(conditional(branches, next.map_or(Some(None), |otherwise| lower(otherwise, leaves).map(Some))?))
}
