//! Compares our reader with rable, a parser of bash that shares nothing with it.
//!
//! Each tree is written as a shape: its operators and keywords, with the number of words in each command.

use rable::{ListOperator, NodeKind};

use super::reader::{BourneReader, Grammar};
use crate::parse::syntax::error::Locator;
use crate::parse::syntax::tests::{COMMON, sample_commands};
use crate::parse::syntax::tree::{Connector, Node};

const KNOWN_DIFFERENCES: [&str; 5] = [
    // We read zsh's meaning.
    ">! ",
    "repeat 3 {",
    // We take CRLF for a line end.
    "\r",     // rable lets a blank follow a heredoc's delimiter, and bash does not.
    "\tE \n", // At the start of a command we read a negated subshell, as bash does without `extglob`.
    "; !(",
];

fn joined<T>(items: &[T], separator: &str, shape: impl Fn(&T) -> String) -> String {
    items.iter().map(shape).collect::<Vec<_>>().join(separator)
}

fn our_shape(node: &Node) -> String {
    match node {
        Node::Simple(simple) => (simple.assignments.len() + simple.words.len()).to_string(),
        Node::Pipeline { negated, stages } => {
            format!("{}{}", if *negated { "!" } else { "" }, joined(stages, "|", our_shape))
        }
        Node::AndOr { first, rest } => {
            let link = |(connector, next): &(Connector, Node)| format!(" {connector:?} {}", our_shape(next));
            our_shape(first) + &joined(rest, "", link)
        }
        Node::Sequence(nodes) => joined(nodes, ";", our_shape),
        Node::Background(job) => our_shape(job) + "&",
        Node::Subshell(body) => format!("({})", our_shape(body)),
        Node::If { branches, otherwise } => {
            let last = otherwise.as_deref().map(our_shape).unwrap_or_default();
            let nest = |rest, (condition, body): &(Node, Node)| {
                format!("if({}, {}, {rest})", our_shape(condition), our_shape(body))
            };
            branches.iter().rev().fold(last, nest)
        }
        Node::While { until, condition, body } => {
            format!("loop({until}, {}, {})", our_shape(condition), our_shape(body))
        }
        Node::For { name, words, body, .. } => format!("for({name}, {}, {})", words.len(), our_shape(body)),
        Node::CountingFor { body, .. } => format!("count({})", our_shape(body)),
        Node::Case { arms, .. } => {
            let arms = joined(arms, ", ", |arm| {
                format!("{} {} {}", arm.patterns.len(), our_shape(&arm.body), arm.falls_through)
            });
            format!("case({arms})")
        }
        Node::Function { name, body } => format!("{name}=({})", our_shape(body)),
        Node::Always { .. } => "always".into(),
        Node::Test { .. } => "test".into(),
        Node::Arithmetic(_) => "sum".into(),
        Node::Redirected { body, .. } => our_shape(body),
    }
}

fn rable_shape(node: &rable::Node) -> String {
    let optional = |node: Option<&rable::Node>| node.map(rable_shape).unwrap_or_default();
    match &node.kind {
        NodeKind::Command { assignments, words, .. } => (assignments.len() + words.len()).to_string(),
        NodeKind::Pipeline { commands, .. } => {
            // The `2>&1` of a `|&` can stand among the commands.
            let stages = commands.iter().filter(|stage| !matches!(stage.kind, NodeKind::Redirect { .. }));
            stages.map(rable_shape).collect::<Vec<_>>().join("|")
        }
        NodeKind::Negation { pipeline } => format!("!{}", rable_shape(pipeline)),
        NodeKind::List { items } => {
            let shape = joined(items, "", |item| {
                let operator = match item.operator {
                    Some(ListOperator::And) => " And ",
                    Some(ListOperator::Or) => " Or ",
                    Some(ListOperator::Background) => "&;",
                    Some(ListOperator::Semi) | None => ";",
                };
                rable_shape(&item.command) + operator
            });
            shape.trim_end_matches(';').into()
        }
        NodeKind::Time { pipeline: body, .. } | NodeKind::BraceGroup { body, .. } => rable_shape(body),
        NodeKind::Coproc { command, .. } => rable_shape(command) + "&",
        NodeKind::Subshell { body, .. } => format!("({})", rable_shape(body)),
        NodeKind::If { condition, then_body, else_body, .. } => {
            format!("if({}, {}, {})", rable_shape(condition), rable_shape(then_body), optional(else_body.as_deref()))
        }
        NodeKind::While { condition, body, .. } | NodeKind::Until { condition, body, .. } => {
            let until = matches!(node.kind, NodeKind::Until { .. });
            format!("loop({until}, {}, {})", rable_shape(condition), rable_shape(body))
        }
        NodeKind::For { var, words, body, .. } | NodeKind::Select { var, words, body, .. } => {
            format!("for({var}, {}, {})", words.as_ref().map_or(1, Vec::len), rable_shape(body))
        }
        NodeKind::ForArith { body, .. } => format!("count({})", rable_shape(body)),
        NodeKind::Case { patterns, .. } => {
            let arms = joined(patterns, ", ", |arm| {
                format!("{} {} {}", arm.patterns.len(), optional(arm.body.as_ref()), arm.terminator != ";;")
            });
            format!("case({arms})")
        }
        NodeKind::Function { name, body } => format!("{name}=({})", rable_shape(body)),
        NodeKind::ConditionalExpr { .. } => "test".into(),
        NodeKind::ArithmeticCommand { .. } => "sum".into(),
        other => format!("{other:?}"),
    }
}

/// `None` where the text is not bash.
fn ours(text: &str) -> Option<String> {
    let locator = Locator::new(text);
    let mut reader = BourneReader::new(text, Grammar::Bash, &locator);
    let script = reader.script();
    (script.error.is_none() && reader.grammar == Grammar::Bash).then(|| joined(&script.body, ";", our_shape))
}

fn rables(text: &str) -> Option<String> {
    let mut nodes = rable::parse(text, true).ok()?;
    nodes.retain(|node| !matches!(node.kind, NodeKind::Empty | NodeKind::Comment { .. }));
    Some(joined(&nodes, ";", rable_shape))
}

/// Whether real bash takes the text. It reads it, and runs none of it.
fn bash_accepts(text: &str) -> bool {
    let checked = std::process::Command::new("bash").args(["-O", "extglob", "-n", "-c", "--", text]).output().unwrap();
    checked.status.success()
}

#[test]
fn rable_accepts_the_same_texts_and_finds_the_same_structure() {
    let texts = sample_commands().into_iter().chain(COMMON.iter().map(|(text, _)| text.to_string()));
    let mut different = Vec::new();
    for text in texts.filter(|text| !text.contains('\0') && !KNOWN_DIFFERENCES.iter().any(|part| text.contains(part))) {
        let (ours, rables) = (ours(&text), rables(&text));
        // Where only one of the two accepts the text, bash says which is right.
        let bash_sides_with_us = || ours.is_some() != rables.is_some() && ours.is_some() == bash_accepts(&text);
        if ours != rables && !bash_sides_with_us() {
            different.push((text, ours, rables));
        }
    }
    assert!(different.is_empty(), "{different:#?}");
}
