//! Scripts, blocks and the statements that start with a keyword.

use super::expressions::Commas;
use super::reader::{PowerShellReader, is_name_character, is_separator};
use super::tree::{Block, BlockParameter, PsNode, Stage, StageArgument, StageKind};
use crate::parse::syntax::error::{Parsed, SyntaxError};

impl PowerShellReader<'_> {
    pub fn script(&mut self) -> (Block, Option<SyntaxError>) {
        let mut script = Block::default();
        let mut first_error = None;
        match self.header() {
            Ok(parameters) => script.parameters = parameters,
            Err(error) => first_error = Some(error),
        }
        while first_error != Some(SyntaxError::TooDeep) && self.peek().is_some() {
            let read = self.statements(&mut script.body).and_then(|()| match self.peek() {
                Some(_) => Err(self.invalid("a bracket closes nothing")),
                None => Ok(()),
            });
            if let Err(error) = read {
                if first_error.is_none() || error == SyntaxError::TooDeep {
                    first_error = Some(error);
                }
                self.take_while(|next| next != '\n' && next != ';');
            }
        }
        (script, first_error)
    }

    /// Up to a closing bracket or the end.
    fn statements(&mut self, body: &mut Vec<PsNode>) -> Parsed<()> {
        loop {
            self.skip_lines();
            match self.peek() {
                None | Some(')' | '}') => return Ok(()),
                Some(';') => _ = self.take(),
                Some(_) => body.push(self.statement()?),
            }
        }
    }

    /// After the opening bracket.
    pub fn statements_until(&mut self, closer: &str) -> Parsed<Vec<PsNode>> {
        let mut body = Vec::new();
        self.nested(|reader| reader.statements(&mut body))?;
        self.expect(closer).map(|()| body)
    }

    fn braces(&mut self) -> Parsed<Vec<PsNode>> {
        self.expect("{").and_then(|()| self.statements_until("}"))
    }

    fn parentheses(&mut self) -> Parsed<PsNode> {
        self.expect("(")?;
        Ok(PsNode::Group { body: self.statements_until(")")?, is_array: false })
    }

    /// After the opening brace.
    pub fn block(&mut self) -> Parsed<Block> {
        Ok(Block { parameters: self.header()?, body: self.statements_until("}")? })
    }

    /// `[CmdletBinding()] param(…)`, where there is one.
    fn header(&mut self) -> Parsed<Vec<BlockParameter>> {
        let has_header = self.attempt(|reader| {
            reader.attributes();
            reader.keyword("param")
        });
        if has_header { self.parameters() } else { Ok(Vec::new()) }
    }

    /// Skips types and attributes. Returns whether one was `[switch]`.
    fn attributes(&mut self) -> bool {
        let mut is_switch = false;
        self.skip_lines();
        while self.sees("[")
            && let Ok(name) = self.bracketed_type()
        {
            is_switch |= name == "switch";
            self.skip_lines();
        }
        is_switch
    }

    fn parameters(&mut self) -> Parsed<Vec<BlockParameter>> {
        self.expect("(")?;
        let mut parameters = Vec::new();
        loop {
            let start = self.at;
            let is_switch = self.attributes();
            if self.since(start).contains('{') {
                // `[ValidateScript({ … })]` runs as the parameters are bound.
                let default = Some(PsNode::Unfollowed("the script block in an attribute", self.span_from(start)));
                parameters.push(BlockParameter { name: String::new(), is_switch: true, is_piped: false, default });
            }
            let is_piped = self.since(start).to_ascii_lowercase().contains("valuefrompipeline");
            if !self.eat("$") {
                return self.expect(")").map(|()| parameters);
            }
            let name = self.take_while(is_name_character).into();
            self.skip_lines();
            let default =
                if self.eat("=") { Some(self.nested(|reader| reader.expression(Commas::End))?) } else { None };
            parameters.push(BlockParameter { name, is_switch, is_piped, default });
            self.skip_lines();
            self.eat(",");
        }
    }

    pub fn statement(&mut self) -> Parsed<PsNode> {
        self.skip_lines();
        if self.sees(":") && self.ahead(1).is_some_and(is_name_character) {
            self.take_while(|next| !next.is_whitespace());
            self.skip_lines();
        }
        // A class or an enum may have attributes.
        let before = self.at;
        if self.sees("[") {
            self.attributes();
            if !self.sees("class ") && !self.sees("enum ") {
                self.at = before;
            }
        }
        let start = self.at;
        let keyword = self.take_while(|next| next.is_ascii_alphabetic()).to_ascii_lowercase();
        if self.peek().is_none_or(is_separator)
            && let Some(statement) = self.keyword_statement(&keyword, start)?
        {
            return Ok(statement);
        }
        self.at = start;
        self.chain()
    }

    fn keyword_statement(&mut self, keyword: &str, start: usize) -> Parsed<Option<PsNode>> {
        let group = |body| PsNode::Group { body, is_array: false };
        Ok(Some(match keyword {
            "if" => self.if_chain()?,
            "while" | "for" => PsNode::Loop(vec![self.parentheses()?, group(self.braces()?)]),
            "do" => {
                let body = group(self.braces()?);
                if !self.keyword("while") {
                    self.keyword("until");
                }
                PsNode::Loop(vec![body, self.parentheses()?])
            }
            "foreach" => self.foreach()?,
            "switch" => self.switch()?,
            "try" => self.try_catch()?,
            "trap" => self.handler()?,
            "begin" | "end" | "clean" => group(self.braces()?),
            "process" => each_input(self.braces()?),
            "function" | "filter" => self.function(keyword)?,
            "return" | "throw" | "exit" | "break" | "continue" => {
                self.skip_blanks();
                let has_value = !matches!(self.peek(), None | Some('\n' | ';' | ')' | '}'));
                if has_value && matches!(keyword, "break" | "continue") {
                    self.argument_value()?;
                    return Ok(Some(PsNode::Jump { value: None, resumes: true }));
                }
                let value = if has_value { Some(self.nested(Self::chain)?.into()) } else { None };
                PsNode::Jump { value, resumes: !matches!(keyword, "throw" | "exit") }
            }
            "using" if self.keyword("namespace") => {
                self.take_while(|next| next != '\n' && next != ';');
                group(Vec::new())
            }
            "class" | "enum" => {
                self.take_while(|next| next != '{');
                self.balanced('{', '}')?;
                PsNode::Unfollowed("the code of a PowerShell class", self.span_from(start))
            }
            _ => return Ok(None),
        }))
    }

    fn if_chain(&mut self) -> Parsed<PsNode> {
        let mut branches = Vec::new();
        while branches.is_empty() || self.keyword("elseif") {
            branches.push((Some(self.parentheses()?), self.braces()?));
        }
        if self.keyword("else") {
            branches.push((None, self.braces()?));
        }
        Ok(PsNode::If(branches))
    }

    fn foreach(&mut self) -> Parsed<PsNode> {
        self.expect("(")?;
        self.expect("$")?;
        let variable = self.take_while(is_name_character).into();
        self.expect("in")?;
        let items = PsNode::Group { body: self.statements_until(")")?, is_array: true };
        Ok(PsNode::Each { variable, items: items.into(), body: self.braces()? })
    }

    fn switch(&mut self) -> Parsed<PsNode> {
        let start = self.at;
        let mut reads_file = false;
        self.skip_blanks();
        while self.eat("-") {
            reads_file = self.take_while(is_name_character).starts_with(['f', 'F']);
            self.skip_blanks();
        }
        let items = if reads_file {
            let arguments = vec![(StageArgument::Value(self.argument_value()?), self.span_from(start))];
            let (head, kind, span) = (PsNode::Text("Get-Content".into()), StageKind::Command, self.span_from(start));
            PsNode::Pipeline(vec![Stage { head, kind, arguments, redirects: Vec::new(), span }])
        } else {
            self.parentheses()?
        };
        self.expect("{")?;
        let mut body = Vec::new();
        loop {
            self.skip_lines();
            if self.eat("}") {
                return Ok(PsNode::Each { variable: "_".into(), items: items.into(), body });
            }
            if !self.eat(";") {
                let condition = self.nested(Self::argument_value)?;
                body.push(PsNode::If(vec![(Some(PsNode::Unary("matches".into(), condition.into())), self.braces()?)]));
            }
        }
    }

    fn try_catch(&mut self) -> Parsed<PsNode> {
        let mut body = vec![PsNode::Group { body: self.braces()?, is_array: false }];
        while self.keyword("catch") {
            body.push(self.handler()?);
        }
        if self.keyword("finally") {
            body.extend(self.braces()?);
        }
        Ok(PsNode::Group { body, is_array: false })
    }

    fn handler(&mut self) -> Parsed<PsNode> {
        self.attributes();
        while self.eat(",") {
            self.attributes();
        }
        self.braces().map(PsNode::Maybe)
    }

    fn function(&mut self, keyword: &str) -> Parsed<PsNode> {
        self.skip_lines();
        let name = self.take_while(|next| !is_separator(next)).into();
        self.skip_lines();
        let listed = if self.sees("(") { self.parameters()? } else { Vec::new() };
        self.expect("{")?;
        let mut block = self.block()?;
        block.parameters.extend(listed);
        if keyword == "filter" {
            block.body = vec![each_input(block.body)];
        }
        Ok(PsNode::Function(name, block.into()))
    }
}

fn each_input(body: Vec<PsNode>) -> PsNode {
    PsNode::Each { variable: "_".into(), items: PsNode::Variable("input".into()).into(), body }
}
