//! An outline as conch-parser reads it.

use conch_parser::ast::{
    AndOr, Command, ComplexWord, CompoundCommandKind, DefaultCompoundCommand, DefaultListableCommand,
    DefaultPipeableCommand, ListableCommand, PipeableCommand, RedirectOrCmdWord, SimpleWord, TopLevelCommand,
    TopLevelWord, Word,
};
use conch_parser::lexer::Lexer;
use conch_parser::parse::DefaultParser;

use super::outline::{Leaves, and_or, conditional, pipeline, sequence};
use crate::parse::syntax::{Connector, Node};

pub fn parse(outline: &str, leaves: &mut Leaves) -> Option<Node> {
    let commands: Result<Vec<_>, _> = DefaultParser::new(Lexer::new(outline.chars())).into_iter().collect();
    lower_list(&commands.ok()?, leaves)
}

fn lower_list(commands: &[TopLevelCommand<String>], leaves: &mut Leaves) -> Option<Node> {
    let mut nodes = Vec::new();
    for TopLevelCommand(command) in commands {
        let (Command::Job(chain) | Command::List(chain)) = command;
        let mut node = lower_pipeline(&chain.first, leaves)?;
        for link in &chain.rest {
            node = match link {
                AndOr::And(next) => and_or(node, Connector::And, lower_pipeline(next, leaves)?),
                AndOr::Or(next) => and_or(node, Connector::Or, lower_pipeline(next, leaves)?),
            };
        }
        nodes.push(if matches!(command, Command::Job(_)) { Node::Background(node.into()) } else { node });
    }
    Some(sequence(nodes))
}

fn lower_pipeline(command: &DefaultListableCommand, leaves: &mut Leaves) -> Option<Node> {
    match command {
        ListableCommand::Single(command) => lower_command(command, leaves),
        ListableCommand::Pipe(negated, stages) => {
            Some(pipeline(*negated, stages.iter().map(|stage| lower_command(stage, leaves)).collect::<Option<_>>()?))
        }
    }
}

fn lower_command(command: &DefaultPipeableCommand, leaves: &mut Leaves) -> Option<Node> {
    match command {
        PipeableCommand::Simple(simple) => match &simple.redirects_or_cmd_words[..] {
            [RedirectOrCmdWord::CmdWord(word)] => leaves.node(name(word)?),
            _ => None,
        },
        PipeableCommand::Compound(compound) => lower_compound(compound, leaves),
        PipeableCommand::FunctionDef(name, body) => {
            lower_compound(body, leaves).and_then(|body| leaves.function(name, body))
        }
    }
}

fn lower_compound(compound: &DefaultCompoundCommand, leaves: &mut Leaves) -> Option<Node> {
    Some(match &compound.kind {
        CompoundCommandKind::Brace(body) => lower_list(body, leaves)?,
        CompoundCommandKind::Subshell(body) => Node::Subshell(lower_list(body, leaves)?.into()),
        CompoundCommandKind::While(pair) | CompoundCommandKind::Until(pair) => Node::While {
            until: matches!(compound.kind, CompoundCommandKind::Until(_)),
            condition: lower_list(&pair.guard, leaves)?.into(),
            body: lower_list(&pair.body, leaves)?.into(),
        },
        CompoundCommandKind::If { conditionals, else_branch } => {
            let branches = conditionals
                .iter()
                .map(|pair| Some((lower_list(&pair.guard, leaves)?, lower_list(&pair.body, leaves)?)))
                .collect::<Option<_>>()?;
            conditional(branches, else_branch.as_ref().map_or(Some(None), |body| lower_list(body, leaves).map(Some))?)
        }
        CompoundCommandKind::For { var, body, .. } => {
            lower_list(body, leaves).and_then(|body| leaves.for_loop(var, body))?
        }
        CompoundCommandKind::Case { word, arms } => {
            let arms = arms.iter().map(|arm| {
                let body = lower_list(&arm.body, leaves)?;
                leaves.arm(name(arm.patterns.first()?)?, body, false)
            });
            let arms = arms.collect::<Option<_>>()?;
            leaves.case(name(word)?, arms)?
        }
    })
}

fn name(word: &TopLevelWord<String>) -> Option<&str> {
    if let ComplexWord::Single(Word::Simple(SimpleWord::Literal(name))) = &word.0 { Some(name) } else { None }
}
