//! Expressions: operators, members, calls and literals.

use super::reader::{PowerShellReader, is_name_character, is_separator};
use super::tree::{AccessStep, PsNode, type_name};
use crate::parse::syntax::error::Parsed;

/// What a comma does to an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Commas {
    MakeArrays,
    /// As between a method's arguments.
    End,
}

/// How tightly a binary operator binds.
fn precedence(operator: &str) -> u8 {
    match operator {
        "-and" | "-or" | "-xor" => 1,
        "-band" | "-bor" | "-bxor" => 2,
        "??" => 4,
        "+" | "-" => 5,
        "*" | "/" | "%" => 6,
        "-f" => 7,
        ".." => 8,
        _ => 3,
    }
}

impl PowerShellReader<'_> {
    pub fn expression(&mut self, commas: Commas) -> Parsed<PsNode> {
        let condition = self.binary(0, commas)?;
        self.skip_blanks();
        if !self.ahead(1).is_some_and(char::is_whitespace) || !self.eat("?") {
            return Ok(condition);
        }
        self.nested(|reader| {
            let chosen = reader.expression(commas)?;
            reader.expect(":")?;
            Ok(PsNode::If(vec![(Some(condition), vec![chosen]), (None, vec![reader.expression(commas)?])]))
        })
    }

    fn binary(&mut self, above: u8, commas: Commas) -> Parsed<PsNode> {
        let mut first = self.unary()?;
        if commas == Commas::MakeArrays {
            first = self.more_items(first, Self::unary)?;
        }
        let mut rest = Vec::new();
        loop {
            let start = self.at;
            let Some(operator) = self.operator().filter(|operator| precedence(operator) > above) else {
                self.at = start;
                return Ok(if rest.is_empty() { first } else { PsNode::Binary { first: first.into(), rest } });
            };
            let operand = self.binary(precedence(&operator), commas)?;
            rest.push((operator, operand));
        }
    }

    /// The array that `first` starts, if a comma follows it.
    pub fn more_items(&mut self, first: PsNode, item: fn(&mut Self) -> Parsed<PsNode>) -> Parsed<PsNode> {
        let comma = |reader: &mut Self| {
            reader.skip_blanks();
            reader.eat(",")
        };
        let mut items = Vec::new();
        while self.attempt(comma) {
            self.skip_lines();
            items.push(item(self)?);
        }
        if items.is_empty() {
            return Ok(first);
        }
        items.insert(0, first);
        Ok(PsNode::Array(items))
    }

    fn operator(&mut self) -> Option<String> {
        self.skip_blanks();
        if self.ahead(1).is_some_and(|letter| letter.is_ascii_alphabetic()) && self.eat("-") {
            return Some(format!("-{}", self.take_while(|letter| letter.is_ascii_alphabetic()).to_ascii_lowercase()));
        }
        let operator = self.eat_any(&["..", "??", "+", "-", "*", "/", "%"])?;
        (!self.sees("=") && !self.sees(">")).then(|| operator.into())
    }

    fn unary(&mut self) -> Parsed<PsNode> {
        self.skip_lines();
        if let Some(operator) = self.eat_any(&["-not", "-bnot", "-join", "-split", "!", "++", "--", "-", "+", ","]) {
            return Ok(PsNode::Unary(operator.into(), self.nested(Self::unary)?.into()));
        }
        let start = self.at;
        if !self.sees("[") {
            let operand = self.access()?;
            let steps_by_one = self.attempt(|reader| {
                reader.skip_blanks();
                reader.eat_any(&["++", "--"]).is_some()
            });
            // Its value is unknown afterwards, whichever way it went.
            return Ok(if steps_by_one { PsNode::Unary("++".into(), operand.into()) } else { operand });
        }
        let name = self.bracketed_type()?;
        let is_cast = self.attempt(|reader| {
            reader.skip_blanks();
            reader.peek().is_some_and(|next| "$(@[{\"'".contains(next) || next.is_ascii_digit())
        });
        if is_cast {
            Ok(PsNode::Cast(name, self.nested(Self::unary)?.into()))
        } else {
            self.steps(PsNode::Type(name), start)
        }
    }

    pub fn bracketed_type(&mut self) -> Parsed<String> {
        self.balanced('[', ']').map(type_name)
    }

    /// What lies between a bracket and its partner.
    pub fn balanced(&mut self, open: char, close: char) -> Parsed<&str> {
        self.take();
        let (start, mut depth, mut quote) = (self.at, 0_usize, None);
        while let Some(next) = self.peek() {
            match quote {
                Some(mark) if mark == next => quote = None,
                Some(_) => {}
                None if next == '"' || next == '\'' => quote = Some(next),
                None if next == open => depth += 1,
                None if next == close && depth > 0 => depth -= 1,
                None if next == close => {
                    let inside = self.since(start);
                    self.take();
                    return Ok(inside);
                }
                None => {}
            }
            self.take();
        }
        Err(self.invalid(&format!("expected `{close}`")))
    }

    /// A value with the members, calls and indexes that touch it.
    pub fn access(&mut self) -> Parsed<PsNode> {
        let start = self.at;
        let base = self.primary()?;
        self.steps(base, start)
    }

    fn steps(&mut self, base: PsNode, start: usize) -> Parsed<PsNode> {
        let mut steps = Vec::new();
        loop {
            let names_member = |reader: &mut Self| {
                reader.eat_any(&["::", ".", "?."]).is_some()
                    && reader.peek().is_some_and(|next| is_name_character(next) || "$\"'(\n".contains(next))
            };
            if self.eat_any(&["[", "?["]).is_some() {
                steps.push(AccessStep::Index(self.nested(|reader| reader.expression(Commas::MakeArrays))?));
                self.expect("]")?;
            } else if self.attempt(names_member) {
                steps.push(self.member()?);
            } else if steps.is_empty() {
                return Ok(base);
            } else {
                return Ok(PsNode::Access { base: base.into(), steps, span: self.span_from(start) });
            }
        }
    }

    fn member(&mut self) -> Parsed<AccessStep> {
        self.skip_lines();
        let name = match self.take_while(is_name_character) {
            "" => self.primary()?,
            name => PsNode::Text(name.into()),
        };
        if self.sees("{")
            && matches!(&name, PsNode::Text(name) if ["foreach", "where"].contains(&&*name.to_ascii_lowercase()))
        {
            return Ok(AccessStep::Call(name, vec![self.primary()?]));
        }
        // The types of a generic method, as in `Empty[string]()`.
        self.attempt(|reader| {
            reader.eat("[")
                && reader
                    .take_while(|next| is_name_character(next) || "., ".contains(next))
                    .starts_with(char::is_alphabetic)
                && reader.eat("]")
                && reader.sees("(")
        });
        if !self.eat("(") {
            return Ok(AccessStep::Member(name));
        }
        let mut arguments = Vec::new();
        self.skip_lines();
        while !self.sees(")") && (arguments.is_empty() || self.eat(",")) {
            arguments.push(self.nested(|reader| reader.expression(Commas::End))?);
            self.skip_lines();
        }
        self.expect(")").map(|()| AccessStep::Call(name, arguments))
    }

    fn primary(&mut self) -> Parsed<PsNode> {
        match self.eat_any(&["(", "$(", "@(", "@{", "{", "@\"", "@'"]) {
            Some("{") => Ok(PsNode::Block(self.block()?.into())),
            Some("@{") => self.nested(Self::table),
            Some(opener @ ("@\"" | "@'")) => self.here_string(opener == "@\""),
            Some(opener) => Ok(PsNode::Group { body: self.statements_until(")")?, is_array: opener == "@(" }),
            None if self.sees("\"") || self.sees("'") => self.string(),
            None => self.variable().or_else(|| self.number()).ok_or_else(|| self.invalid("expected a value")),
        }
    }

    fn table(&mut self) -> Parsed<PsNode> {
        let mut entries = Vec::new();
        loop {
            self.skip_lines();
            if self.eat("}") {
                return Ok(PsNode::Table(entries));
            }
            if !self.eat(";") {
                let key = match self.take_while(|next| is_name_character(next) || next == '-' || next == '.') {
                    "" => self.unary()?,
                    key => PsNode::Text(key.into()),
                };
                self.expect("=")?;
                entries.push((key, self.statement()?));
            }
        }
    }

    /// Takes nothing where the digits start a word, as in `7z`.
    pub fn number(&mut self) -> Option<PsNode> {
        let start = self.at;
        let is_number = self.attempt(|reader| {
            let radix = if reader.eat("0x") { 16 } else { 10 };
            let mut has_digits = !reader.take_while(|digit| digit.is_digit(radix)).is_empty();
            if reader.ahead(1).is_some_and(|digit| digit.is_ascii_digit()) && reader.eat(".") {
                has_digits = !reader.take_while(|digit| digit.is_ascii_digit() || digit == 'e').is_empty();
            }
            reader.eat_any(&["kb", "mb", "gb", "tb", "pb", "l", "d"]);
            has_digits
                && (reader.sees("..")
                    || reader.peek().is_none_or(|next| is_separator(next) || "]+-*/%=>".contains(next)))
        });
        is_number.then(|| PsNode::Number(self.since(start).into()))
    }
}
