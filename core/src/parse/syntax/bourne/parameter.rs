//! `$name` and `${…}`.

use super::reader::{BourneReader, Grammar};
use super::words::{Quoting, Stretch};
use crate::parse::syntax::assemble::plain_parameter;
use crate::parse::syntax::error::Parsed;
use crate::parse::syntax::tree::{Occurrence, Operator, Parameter, Part, Word};

impl BourneReader<'_> {
    /// What follows a `$` without braces, if it names a parameter.
    pub fn bare_parameter(&mut self) -> Parsed<Option<Part>> {
        if self.grammar == Grammar::Zsh {
            return self.bare_zsh_parameter();
        }
        let name: String = match self.peek() {
            Some(b'0'..=b'9' | b'$') => self.take_char().into(),
            _ => self.parameter_name(),
        };
        Ok((!name.is_empty()).then(|| plain_parameter(name)))
    }

    pub fn parameter_name(&mut self) -> String {
        match self.peek() {
            Some(b'0'..=b'9') => self.take_while(|byte| byte.is_ascii_digit()).into(),
            Some(b'$') if self.sees("$(") || self.sees("${") => String::new(),
            Some(b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!') => self.take_char().into(),
            _ => self.name(),
        }
    }

    /// From the opening brace to the closing one.
    pub fn braced_parameter(&mut self, quoting: Quoting) -> Parsed<Part> {
        self.eat("{");
        let names_another = |next: u8| next.is_ascii_alphanumeric() || b"_@*#".contains(&next);
        let prefix = if self.byte(self.at + 1).is_some_and(names_another) { self.eat_any(&["#", "!"]) } else { None };
        let name = self.parameter_name();
        let index = if !name.is_empty() && self.eat("[") { Some(self.subscript()?) } else { None };
        let operator = match prefix {
            Some("#") if self.sees("}") => Operator::Length,
            _ if name.is_empty() || prefix == Some("#") => Operator::Other(self.operand(b"}", Quoting::Subscript)?),
            _ => self.operator_and_operands(quoting)?,
        };
        self.expect("}")?;
        Ok(Part::Parameter(Parameter { name, index, indirect: prefix == Some("!"), operator, zsh: None }.into()))
    }

    pub fn operand(&mut self, stops: &'static [u8], quoting: Quoting) -> Parsed<Word> {
        self.word_in(Stretch { stops, brackets: None, quoting })
    }

    pub fn operator_and_operands(&mut self, quoting: Quoting) -> Parsed<Operator> {
        if self.sees("}") {
            return Ok(Operator::None);
        }
        if let Some(sign) = self.eat_any(&[":-", ":=", ":?", ":+", "-", "=", "?", "+"]) {
            let colon = sign.starts_with(':');
            let word = self.operand(b"}", if quoting.is_quoted() { Quoting::Operand } else { Quoting::None })?;
            return Ok(match sign.trim_start_matches(':') {
                "-" => Operator::Default { colon, word },
                "=" => Operator::Assign { colon, word },
                "?" => Operator::Require { colon, word },
                _ => Operator::Alternative { colon, word },
            });
        }
        if let Some(sign) = self.eat_any(&["##", "#", "%%", "%"]) {
            let (longest, pattern) = (sign.len() == 2, self.operand(b"}", Quoting::None)?);
            return Ok(if sign.starts_with('#') {
                Operator::TrimPrefix { longest, pattern }
            } else {
                Operator::TrimSuffix { longest, pattern }
            });
        }
        if let Some(sign) = self.eat_any(&["//", "/#", "/%", "/"]) {
            return self.replacement(sign);
        }
        if let Some(sign) = ["^^}", "^}", ",,}", ",}"].into_iter().find(|sign| self.sees(sign)) {
            self.eat(sign.trim_end_matches('}'));
            return Ok(Operator::ChangeCase { upper: sign.starts_with('^'), all: sign.len() == 3 });
        }
        if self.eat(":") {
            let offset = self.operand(b":}", Quoting::Subscript)?;
            let length = if self.eat(":") { Some(self.operand(b"}", Quoting::Subscript)?) } else { None };
            return Ok(Operator::Slice { offset, length });
        }
        self.operand(b"}", Quoting::Subscript).map(Operator::Other)
    }

    fn replacement(&mut self, sign: &str) -> Parsed<Operator> {
        let which = match sign {
            "//" => Occurrence::All,
            "/#" => Occurrence::AtStart,
            "/%" => Occurrence::AtEnd,
            _ => Occurrence::First,
        };
        // In `${a///b}` the third slash starts the pattern.
        let start = self.at;
        let mut parts = if sign == "//" && self.eat("/") { vec![Part::Bare("/".into())] } else { Vec::new() };
        self.parts(Stretch { stops: b"/}", brackets: None, quoting: Quoting::None }, &mut parts)?;
        let pattern = Word { parts, span: self.span_from(start) };
        self.eat("/");
        Ok(Operator::Replace { which, pattern, with: self.operand(b"}", Quoting::None)? })
    }
}
