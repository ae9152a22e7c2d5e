//! Lines, lists and pipelines: how commands are joined.

use std::mem;

use super::reader::{BourneReader, CLOSING_KEYWORDS, Grammar, Unit};
use crate::parse::syntax::assemble::{and_or, pipeline, sequence};
use crate::parse::syntax::error::{Parsed, SyntaxError};
use crate::parse::syntax::tree::{Connector, Node, Script, Simple};

impl BourneReader<'_> {
    /// Every line up to the first syntax error.
    pub fn script(&mut self) -> Script {
        let mut script = Script::default();
        while self.peek().is_some() && script.error.is_none() {
            let start = self.at;
            let mut line = self.unit(None, Self::line);
            if matches!(line, Err(SyntaxError::Invalid { .. })) && self.grammar == Grammar::Bash {
                self.grammar = Grammar::Zsh;
                line = self.rewind(start).and_then(|()| self.unit(None, Self::line)).or(line);
            }
            match line {
                Ok(nodes) => script.body.extend(nodes),
                Err(error) => script.error = Some(error),
            }
        }
        script
    }

    /// The commands of `$(…)` and its kin, after the opening bracket.
    pub fn substitution(&mut self, closer: &'static str) -> Parsed<Box<Script>> {
        let body = self.nested(|reader| reader.unit(Some(closer), Self::list))?;
        self.close(&[closer])?;
        Ok(Script { body, error: None }.into())
    }

    /// Reads a line or a substitution, each of which has heredocs of its own.
    fn unit(&mut self, closer: Option<&'static str>, read: fn(&mut Self) -> Parsed<Vec<Node>>) -> Parsed<Vec<Node>> {
        let outer = mem::replace(&mut self.unit, Unit { closer, ..Unit::default() });
        let nodes = read(self);
        let mut unit = mem::replace(&mut self.unit, outer);
        let mut nodes = nodes?;
        for node in &mut nodes {
            unit.attach_bodies(node);
        }
        Ok(nodes)
    }

    /// What the shell reads before it runs anything: commands up to a line end that is not inside one of them.
    fn line(&mut self) -> Parsed<Vec<Node>> {
        let mut nodes = Vec::new();
        loop {
            self.skip_blanks();
            if self.peek().is_none() || self.newline()? {
                return Ok(nodes);
            }
            nodes.push(self.list_item()?);
        }
    }

    /// Commands up to the end of the text, or up to a token that closes something. The token is not taken.
    pub fn list(&mut self) -> Parsed<Vec<Node>> {
        let mut nodes = Vec::new();
        loop {
            self.skip_lines()?;
            if self.peek().is_none() || self.closer().is_some() {
                nodes.shrink_to_fit();
                return Ok(nodes);
            }
            nodes.push(self.list_item()?);
        }
    }

    /// A list, which only zsh lets be empty, and which of the `closers` ended it.
    pub fn clause(&mut self, closers: &[&'static str]) -> Parsed<(Node, &'static str)> {
        let nodes = self.list()?;
        if nodes.is_empty() && self.peek().is_some() && self.grammar != Grammar::Zsh {
            return Err(self.expected("a command"));
        }
        Ok((sequence(nodes), self.close(closers)?))
    }

    /// Takes one of the `closers`. An error names the last of them.
    pub fn close(&mut self, closers: &[&'static str]) -> Parsed<&'static str> {
        match self.closer() {
            Some(found) if closers.contains(&found) => {
                self.eat(found);
                Ok(found)
            }
            _ => Err(self.missing(closers.last().unwrap_or(&""))),
        }
    }

    /// The token that comes next, if it is one that ends a list.
    pub fn closer(&self) -> Option<&'static str> {
        match self.peek()? {
            b';' if self.grammar == Grammar::Zsh && self.sees(";|") => Some(";|"),
            b';' | b')' => [";;&", ";;", ";&", ")"].into_iter().find(|token| self.sees(token)),
            b'}' if self.unit.closer == Some("}") => Some("}"),
            b'e' if self.open_foreach > 0 && self.sees_keyword("end") => Some("end"),
            _ => CLOSING_KEYWORDS.into_iter().find(|keyword| self.sees_keyword(keyword)),
        }
    }

    /// An `&&` chain, with the `;` or `&` that ends it.
    fn list_item(&mut self) -> Parsed<Node> {
        let chain = self.chain()?;
        self.end_item(chain)
    }

    pub fn end_item(&mut self, chain: Node) -> Parsed<Node> {
        if matches!(self.peek(), None | Some(b'\n')) || self.closer().is_some() || self.eat(";") {
            return Ok(chain);
        }
        if (self.grammar == Grammar::Zsh && self.eat_any(&["&|", "&!"]).is_some()) || self.eat("&") {
            return Ok(Node::Background(chain.into()));
        }
        Err(self.unexpected())
    }

    pub fn chain(&mut self) -> Parsed<Node> {
        let first = self.pipeline()?;
        let mut rest = Vec::new();
        while let Some(operator) = self.eat_any(&["&&", "||"]) {
            self.skip_lines()?;
            let connector = if operator == "&&" { Connector::And } else { Connector::Or };
            rest.push((connector, self.pipeline()?));
        }
        Ok(and_or(first, rest))
    }

    fn pipeline(&mut self) -> Parsed<Node> {
        let start = self.at;
        let negated = self.prefixes();
        if self.at > start && matches!(self.peek(), None | Some(b'\n' | b';' | b')')) {
            let nothing = Simple { span: self.span_from(self.at), ..Simple::default() };
            return Ok(pipeline(negated, vec![Node::Simple(nothing)]));
        }
        let mut stages = Vec::with_capacity(1);
        loop {
            if self.closer().is_some() {
                return Err(self.unexpected());
            }
            stages.push(self.command()?);
            self.skip_blanks();
            // The command before `|&` has already been given its `2>&1`.
            if self.sees("||") || self.eat_any(&["|&", "|"]).is_none() {
                return Ok(pipeline(negated, stages));
            }
            self.skip_lines()?;
        }
    }

    /// Takes each `!` and `time`, and says whether they negate.
    fn prefixes(&mut self) -> bool {
        let mut negated = false;
        loop {
            let before = self.at;
            if self.keyword("!") {
                negated = !negated;
            } else if self.grammar != Grammar::Posix && self.keyword("time") {
                self.skip_blanks();
                while self.any_keyword(&["-p", "--"]).is_some() {
                    self.skip_blanks();
                }
                // Any other option was meant for the program of that name.
                if self.sees("-") {
                    self.at = before;
                }
            }
            if self.at == before {
                return negated;
            }
            self.skip_blanks();
        }
    }
}
