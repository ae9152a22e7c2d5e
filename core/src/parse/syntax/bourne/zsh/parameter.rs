//! zsh's parameters: flags, expansions within expansions, subscripts without braces, and modifiers.

use crate::parse::syntax::bourne::reader::BourneReader;
use crate::parse::syntax::bourne::words::Quoting;
use crate::parse::syntax::error::Parsed;
use crate::parse::syntax::modifiers::{Modifier, delimited, modifiers};
use crate::parse::syntax::tree::{ExpansionFlag, Operator, Parameter, Part, Word, ZshExpansion};

impl BourneReader<'_> {
    /// Whether the `{` that comes next starts an expansion that only zsh has.
    pub fn sees_zsh_parameter(&self) -> bool {
        ["{(", "{=", "{~", "{^", "{+", "{${", "{$(", "{\"$"].iter().any(|start| self.sees(start))
    }

    /// What follows a `$` without braces, if it names a parameter.
    pub fn bare_zsh_parameter(&mut self) -> Parsed<Option<Part>> {
        let start = self.at;
        let flags = self.signs();
        let starts_name = |byte: u8| byte.is_ascii_alphabetic() || b"_@*".contains(&byte);
        let is_length = self.byte(self.at + 1).is_some_and(starts_name) && self.eat("#");
        let name: String = if self.peek() == Some(b'$') { self.take_char().into() } else { self.parameter_name() };
        if name.is_empty() {
            self.at = start;
            return Ok(None);
        }
        let is_indexed = name.bytes().next().is_some_and(starts_name) && self.eat("[");
        let index = if is_indexed { Some(self.nested(Self::subscript)?) } else { None };
        let operator = match self.modifiers(|next| next.is_whitespace() || ";&|<>()\"".contains(next)) {
            _ if is_length => Operator::Length,
            found if found.is_empty() => Operator::None,
            found => Operator::Modify(found),
        };
        let zsh = Some(ZshExpansion { flags, inner: None });
        Ok(Some(Part::Parameter(Parameter { name, index, indirect: false, operator, zsh }.into())))
    }

    /// From the opening brace to the closing one.
    pub fn braced_zsh_parameter(&mut self, quoting: Quoting) -> Parsed<Part> {
        self.eat("{");
        let mut flags = if self.eat("(") { self.flags()? } else { Vec::new() };
        flags.extend(self.signs());
        let starts_subject = |byte: u8| byte.is_ascii_alphanumeric() || b"_@*$\"".contains(&byte);
        let is_length = self.byte(self.at + 1).is_some_and(starts_subject) && self.eat("#");
        let inner = self.inner_expansion(quoting)?;
        let name = if inner.is_some() { String::new() } else { self.parameter_name() };
        let index = if self.eat("[") { Some(self.subscript()?) } else { None };
        let operator = if is_length && self.sees("}") { Operator::Length } else { self.zsh_operator(quoting)? };
        self.expect("}")?;
        let indirect = flags.contains(&ExpansionFlag::Indirect);
        let zsh = Some(ZshExpansion { flags, inner });
        Ok(Part::Parameter(Parameter { name, index, indirect, operator, zsh }.into()))
    }

    fn inner_expansion(&mut self, quoting: Quoting) -> Parsed<Option<Word>> {
        let (start, mut parts) = (self.at, Vec::new());
        if self.sees("\"") {
            parts.push(self.double_quotes()?);
        } else if self.sees("${") || self.sees("$(") {
            self.dollar(quoting, &mut parts)?;
        } else {
            return Ok(None);
        }
        Ok(Some(Word { parts, span: self.span_from(start) }))
    }

    fn zsh_operator(&mut self, quoting: Quoting) -> Parsed<Operator> {
        let start = self.at;
        let found = self.modifiers(|next| next == '}');
        if !found.is_empty() && self.sees("}") {
            return Ok(Operator::Modify(found));
        }
        self.at = start;
        if self.eat(":#") {
            return self.operand(b"}", Quoting::None).map(Operator::Filter);
        }
        // A letter never starts an offset, and `:|`, `:*` and `:^` combine two arrays.
        let is_other = |byte: u8| byte.is_ascii_alphabetic() || b"|*^:/".contains(&byte);
        if self.peek() == Some(b'[') || (self.sees(":") && self.byte(self.at + 1).is_some_and(is_other)) {
            return self.operand(b"}", Quoting::Subscript).map(Operator::Other);
        }
        self.operator_and_operands(quoting)
    }

    fn modifiers(&mut self, is_stop: impl Fn(char) -> bool) -> Vec<Modifier> {
        let (found, rest) = modifiers(self.rest(), is_stop);
        self.at = self.text.len() - rest.len();
        found
    }

    /// The flags that need no parentheses.
    fn signs(&mut self) -> Vec<ExpansionFlag> {
        let sign = |byte| match byte {
            b'=' => ExpansionFlag::SplitWords,
            b'~' => ExpansionFlag::Glob,
            b'^' => ExpansionFlag::Distribute,
            _ => ExpansionFlag::IsSet,
        };
        self.take_while(|byte| b"=~^+".contains(&byte)).bytes().map(sign).collect()
    }

    /// From after the opening parenthesis.
    fn flags(&mut self) -> Parsed<Vec<ExpansionFlag>> {
        let mut flags = Vec::new();
        while !self.eat(")") {
            flags.push(match self.take_char() {
                "" | "}" => return Err(self.missing(")")),
                "s" => ExpansionFlag::SplitAt(self.flag_argument()?),
                "j" => ExpansionFlag::JoinWith(self.flag_argument()?),
                "f" => ExpansionFlag::SplitAt("\n".into()),
                "F" => ExpansionFlag::JoinWith("\n".into()),
                "0" => ExpansionFlag::SplitAt("\0".into()),
                "z" => ExpansionFlag::SplitWords,
                "@" => ExpansionFlag::KeepElements,
                "L" => ExpansionFlag::Apply(Modifier::Lower),
                "U" => ExpansionFlag::Apply(Modifier::Upper),
                "q" => ExpansionFlag::Apply(Modifier::Quote),
                "P" => ExpansionFlag::Indirect,
                "M" => ExpansionFlag::Matching,
                "e" => ExpansionFlag::Evaluate,
                "%" => ExpansionFlag::Prompt,
                "o" | "O" | "u" | "n" | "i" | "a" | "v" => ExpansionFlag::Rearrange,
                "p" | "-" => continue,
                "l" | "r" | "g" | "I" | "Z" => {
                    let delimiter = self.peek();
                    while self.peek() == delimiter {
                        self.flag_argument()?;
                    }
                    ExpansionFlag::Apply(Modifier::Other)
                }
                _ => ExpansionFlag::Apply(Modifier::Other),
            });
        }
        Ok(flags)
    }

    fn flag_argument(&mut self) -> Parsed<String> {
        let (argument, rest) = delimited(self.rest())
            .filter(|(argument, _)| !argument.contains(['`', '$']) || argument.len() == 1)
            .ok_or_else(|| self.expected("plain text between two marks"))?;
        self.at = self.text.len() - rest.len();
        Ok(argument.replace("\\n", "\n").replace("\\t", "\t").replace("\\0", "\0"))
    }
}
