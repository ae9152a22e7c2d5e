//! Pipelines, and commands with their arguments.

use super::expressions::Commas;
use super::reader::{PowerShellReader, is_name_character, is_separator};
use super::tree::{PsNode, PsRedirect, Stage, StageArgument, StageKind};
use crate::parse::syntax::error::{Parsed, Span};
use crate::parse::syntax::tree::Connector;

impl PowerShellReader<'_> {
    /// Pipelines joined by `&&` and `||`, or an assignment.
    pub fn chain(&mut self) -> Parsed<PsNode> {
        let first = self.pipeline()?;
        let mut rest = Vec::new();
        while let Some(operator) = self.eat_any(&["&&", "||"]) {
            self.skip_lines();
            rest.push((if operator == "&&" { Connector::And } else { Connector::Or }, self.pipeline()?));
        }
        // A trailing `&` makes a background job.
        self.eat("&");
        Ok(if rest.is_empty() { first } else { PsNode::Chain { first: first.into(), rest } })
    }

    fn pipeline(&mut self) -> Parsed<PsNode> {
        let mut first = self.stage()?;
        if first.kind == StageKind::Expression
            && let Some(operator) = self.eat_any(&["=", "+=", "-=", "*=", "/=", "%=", "??="])
        {
            let value = self.nested(Self::statement)?.into();
            return Ok(PsNode::Assign { target: first.head.into(), operator: operator.replace('=', ""), value });
        }
        let mut stages = Vec::with_capacity(1);
        while self.pipe() {
            stages.push(std::mem::replace(&mut first, self.stage()?));
        }
        if stages.is_empty() && first.kind == StageKind::Expression && first.redirects.is_empty() {
            return Ok(first.head);
        }
        stages.push(first);
        Ok(PsNode::Pipeline(stages))
    }

    /// A `|` may also start the next line.
    fn pipe(&mut self) -> bool {
        self.attempt(|reader| {
            reader.skip_lines();
            let found = !reader.sees("||") && reader.eat("|");
            if found {
                reader.skip_lines();
            }
            found
        })
    }

    fn starts_expression(&mut self) -> bool {
        let start = self.at;
        let is_number = self.number().is_some();
        self.at = start;
        is_number || matches!(self.peek(), Some('$' | '(' | '@' | '[' | '{' | '"' | '\'' | '-' | '+' | '!' | ','))
    }

    fn stage(&mut self) -> Parsed<Stage> {
        let start = self.at;
        let is_sourced =
            self.sees(".") && self.ahead(1).is_some_and(|next| next.is_whitespace() || "$\"'({".contains(next));
        let (kind, head) = if is_sourced || self.sees("&") {
            self.take();
            self.skip_blanks();
            (if is_sourced { StageKind::Sourced } else { StageKind::Command }, self.argument_value()?)
        } else if self.starts_expression() {
            (StageKind::Expression, self.expression(Commas::MakeArrays)?)
        } else {
            (StageKind::Command, self.bare_word()?)
        };
        let mut stage = Stage { head, kind, arguments: Vec::new(), redirects: Vec::new(), span: self.span_from(start) };
        loop {
            self.skip_blanks();
            let argument_start = self.at;
            if !self.redirect(&mut stage.redirects)? {
                if matches!(self.peek(), None | Some('\n' | ';' | '|' | '&' | ')' | '}')) {
                    stage.arguments.shrink_to_fit();
                    return Ok(stage);
                }
                if kind == StageKind::Expression {
                    let assigns = self.sees("=") || self.ahead(1) == Some('=') || self.sees("??=");
                    return if assigns { Ok(stage) } else { Err(self.invalid("expected an operator")) };
                }
                stage.arguments.push((self.argument()?, self.span_from(argument_start)));
            }
            stage.span = Span { start, end: self.at };
        }
    }

    fn redirect(&mut self, redirects: &mut Vec<PsRedirect>) -> Parsed<bool> {
        let stream = self.peek().filter(|stream| matches!(stream, '1'..='6' | '*') && self.ahead(1) == Some('>'));
        self.at += usize::from(stream.is_some());
        let Some(operator) = self.eat_any(&[">&1", ">&2", ">>", ">"]) else { return Ok(false) };
        if !operator.contains('&') {
            self.skip_blanks();
            let takes_output = matches!(stream, None | Some('1' | '*'));
            redirects.push(PsRedirect { takes_output, appends: operator == ">>", target: self.argument_value()? });
        }
        Ok(true)
    }

    fn argument(&mut self) -> Parsed<StageArgument> {
        if self.attempt(|reader| reader.eat("--%") && reader.peek().is_none_or(char::is_whitespace)) {
            return Ok(StageArgument::Verbatim(self.take_while(|next| next != '\n' && next != '|').into()));
        }
        if self.ahead(1).is_some_and(is_name_character) && self.eat("@") {
            return Ok(StageArgument::Splat(self.take_while(is_name_character).into()));
        }
        let mut name = String::from("-");
        let is_named = self.attempt(|reader| {
            if reader.ahead(1).is_some_and(|first| first.is_alphabetic() || first == '?') && reader.eat("-") {
                name.push_str(reader.take_while(|next| is_name_character(next) || matches!(next, '-' | '?')));
            }
            name.len() > 1 && reader.peek().is_none_or(|next| next == ':' || (next != ',' && is_separator(next)))
        });
        if !is_named {
            return self.argument_list().map(StageArgument::Value);
        }
        if !self.eat(":") {
            return Ok(StageArgument::Named(name, None));
        }
        self.skip_blanks();
        Ok(StageArgument::Named(name, Some(self.argument_list()?)))
    }

    /// One value, or several with commas between.
    fn argument_list(&mut self) -> Parsed<PsNode> {
        let first = self.argument_value()?;
        self.more_items(first, Self::argument_value)
    }

    pub fn argument_value(&mut self) -> Parsed<PsNode> {
        let start = self.at;
        // A quote or a bracket ends its own word: `"a"b` is two.
        let is_enclosed = matches!(self.peek(), Some('"' | '\'' | '(' | '{'))
            || ["$(", "@(", "@{", "@\"", "@'"].iter().any(|opener| self.sees(opener));
        let is_variable = !is_enclosed
            && self.variable().is_some()
            && self.peek().is_none_or(|next| is_separator(next) || matches!(next, '.' | '[' | ':'));
        self.at = start;
        if is_enclosed || is_variable { self.access() } else { self.bare_word() }
    }
}
