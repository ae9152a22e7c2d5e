//! TypeScript's types and Python's annotations, which are passed over.

use super::parser::Parser;
use super::tree::Node;
use crate::parse::languages::Language::JavaScript;
use crate::parse::languages::cursor::is_word;

/// How far ahead the end of a type is looked for, where it has to be told from an expression.
const LONGEST_TYPE: usize = 64;

impl Parser<'_> {
    pub fn skip_type(&mut self) {
        let (start, mut angles) = (self.at, 0usize);
        while !self.is_at_end() {
            let wants_type = self.at == start || matches!(self.behind(), "|" | "&" | "=>");
            match self.peek() {
                "<" => angles += 1,
                ">" if angles > 0 => angles -= 1,
                ">>" if angles > 1 => angles -= 2,
                _ if angles > 0 => {}
                "|" | "&" => {}
                "=>" if self.behind() == ")" => {}
                _ if self.indent().is_some() && !wants_type => return,
                "{" | "(" if wants_type && self.language == JavaScript => {}
                "{" | "=>" | "=" | "," | ";" | ":" | "?" | "||" | "&&" | "??" | ">" | ")" | "]" | "}" => return,
                _ => {}
            }
            // Python runs an annotation, and what was taken for a type may be code after all.
            let end = self.after_item(0);
            let may_run = |distance| match self.token(distance).and_then(|token| token.literal.as_ref()) {
                Some(literal) => !matches!(literal, Node::Text(_) | Node::Number(_)),
                None => self.ahead(distance) == "(" && (self.language != JavaScript || (distance == 0 && !wants_type)),
            };
            self.is_faulty |= (0..end).any(may_run);
            self.at += end;
        }
    }

    /// Skips the `<T>` of a definition.
    pub fn skip_type_arguments(&mut self) {
        if self.language == JavaScript && self.peek() == "<" {
            self.at += self.after_type_arguments().unwrap_or(0);
        }
    }

    /// The distance to what follows `<T>`, if that is what the `<` here starts.
    pub fn after_type_arguments(&self) -> Option<usize> {
        let mut angles = 0usize;
        for distance in 0..LONGEST_TYPE {
            match self.ahead(distance) {
                "<" => angles += 1,
                ">" => angles = angles.checked_sub(1)?,
                ">>" => angles = angles.checked_sub(2)?,
                "," | "." | "|" | "&" | "[" | "]" | "{" | "}" | ":" | ";" | "?" => {}
                "" if matches!(self.token(distance)?.literal, Some(Node::Text(_) | Node::Number(_))) => {}
                word if word.starts_with(is_word) => {}
                _ => return None,
            }
            if angles == 0 {
                return Some(distance + 1);
            }
        }
        None
    }

    pub fn is_at_arrow(&self) -> bool {
        if self.peek() != "(" {
            return self.is_at_word() && self.ahead(1) == "=>";
        }
        let mut distance = self.after_item(0);
        if self.ahead(distance) != ":" {
            return self.ahead(distance) == "=>";
        }
        // A type of result, unless this is the middle of `a ? (b) : c`.
        for _ in 0..LONGEST_TYPE {
            distance = self.after_item(distance);
            if matches!(self.ahead(distance), "=>" | "" | "(" | ";" | "?" | ":" | "=") {
                break;
            }
        }
        self.ahead(distance) == "=>" && self.behind() != "?"
    }
}
