//! Operators, calls and lists.

use super::parser::{
    AND, ASSIGNMENT, BITWISE, COMPARISON, CONDITIONAL, LOGICAL, LOOSEST, PRODUCT, Parser, SUM, WORDED_AND,
};
use super::tree::{Comparison, Entry, Node, Operator};
use crate::parse::languages::Language::{JavaScript, Perl, Python, Ruby};
use crate::parse::languages::hidden;

impl Parser<'_> {
    pub fn expression(&mut self, least: u8) -> Node {
        self.nested(|parser| {
            let mut left = parser.operand();
            left = parser.suffixes(left);
            while let Some((level, operator)) = parser.operator().filter(|(level, _)| *level >= least) {
                if !parser.may_chain() {
                    break;
                }
                left = parser.infix(left, level, operator);
            }
            left
        })
    }

    /// An expression, or in Python and Ruby several with commas between them.
    pub fn tuple(&mut self, least: u8) -> Node {
        let mut items = vec![self.expression(least)];
        if self.peek() != "," || !matches!(self.language, Python | Ruby) {
            return items.pop().unwrap_or(Node::NOTHING);
        }
        while self.eat(",") && self.starts_value() {
            items.push(self.expression(least.max(CONDITIONAL)));
        }
        Node::list(items)
    }

    fn operator(&self) -> Option<(u8, Operator)> {
        if self.indent().is_some() && self.language != JavaScript {
            return None;
        }
        Some(match (self.language, self.peek()) {
            (Python, "or") | (_, "||" | "??") | (Perl, "//") => (LOGICAL, Operator::Or),
            (Python, "and") | (_, "&&") => (AND, Operator::And),
            (Perl | Ruby, "or") => (LOOSEST, Operator::Or),
            (Perl | Ruby, "and") => (WORDED_AND, Operator::And),
            (Perl | Ruby, "xor") => (LOOSEST, Operator::Other),
            (_, "=" | ":=" | "||=" | "??=" | "//=") => (ASSIGNMENT, Operator::Or),
            (_, "&&=") => (ASSIGNMENT, Operator::And),
            (_, "+=" | ".=") => (ASSIGNMENT, Operator::Add),
            (_, "/=") => (ASSIGNMENT, Operator::Divide),
            (_, "-=" | "*=" | "%=" | "|=" | "**=" | "<<=" | ">>=") => (ASSIGNMENT, Operator::Other),
            (Python, "if") | (_, "?") => (CONDITIONAL, Operator::Other),
            (_, "==" | "!=" | "===" | "!==") | (Python, "is") | (Perl, "eq" | "ne") => {
                (COMPARISON, Operator::Test(Comparison::Equal))
            }
            (_, "<" | ">=") => (COMPARISON, Operator::Test(Comparison::Less)),
            (_, ">" | "<=") => (COMPARISON, Operator::Test(Comparison::Greater)),
            (Python, "in" | "not") => (COMPARISON, Operator::Test(Comparison::In)),
            (_, "<=>" | "!~") | (JavaScript, "in" | "instanceof") | (Perl, "lt" | "gt" | "le" | "ge" | "cmp") => {
                (COMPARISON, Operator::Test(Comparison::Other))
            }
            (_, "<<") => (BITWISE, Operator::Push),
            (_, "|" | "&" | "^" | ">>" | ".." | "=~") | (Perl | Ruby, "...") => (BITWISE, Operator::Other),
            (Perl, ".") | (Python | JavaScript | Ruby, "+") => (SUM, Operator::Add),
            (_, "+" | "-") => (SUM, Operator::Other),
            (_, "/") => (PRODUCT, Operator::Divide),
            (_, "%") => (PRODUCT, Operator::Format),
            (_, "*" | "**" | "//") | (Perl, "x") => (PRODUCT, Operator::Other),
            _ => return None,
        })
    }

    fn infix(&mut self, left: Node, level: u8, operator: Operator) -> Node {
        match self.bump() {
            "=" | ":=" => left.assign(self.expression(ASSIGNMENT)),
            _ if level == ASSIGNMENT => {
                let old = if let Node::Name(_) = left { left.clone() } else { Node::Number(None) };
                left.assign(old.binary(operator, self.expression(ASSIGNMENT)))
            }
            "?" => {
                let then = self.expression(ASSIGNMENT);
                self.expect(":");
                left.branch(then, self.expression(ASSIGNMENT))
            }
            "if" => {
                let condition = self.expression(LOGICAL);
                self.expect("else");
                condition.branch(left, self.expression(CONDITIONAL))
            }
            ".." | "..." if !self.starts_value() => left.binary(operator, Node::NOTHING),
            // A substitution changes the variable.
            "=~" if matches!(left, Node::Name(_)) && self.is_at_substitution() => {
                left.clone().assign(left.binary(operator, self.expression(level + 1)))
            }
            sign => {
                if sign == "not" {
                    self.expect("in");
                }
                let is_negated =
                    matches!(sign, "!=" | "!==" | "ne" | ">=" | "<=" | "not") || (sign == "is" && self.eat("not"));
                let node = left.binary(operator, self.expression(level + 1));
                if is_negated { node.negated() } else { node }
            }
        }
    }

    fn is_at_template(&self) -> bool {
        self.token(0).is_some_and(|token| matches!(token.literal, Some(Node::Template(_))))
    }

    fn is_at_substitution(&self) -> bool {
        self.token(0).is_some_and(|token| matches!(token.literal, Some(Node::Call(..))))
    }

    fn suffixes(&mut self, mut node: Node) -> Node {
        loop {
            if self.language == JavaScript && self.is_at_template() && self.may_chain() {
                node = Node::Call(node.into(), vec![(None, self.operand())]);
            }
            if self.language == JavaScript && self.peek() == "<" && !self.is_spaced() {
                self.at += self.after_type_arguments().filter(|&after| self.ahead(after) == "(").unwrap_or(0);
            }
            let is_apart = self.indent().is_some() && self.language != JavaScript;
            let is_subscript = matches!(node, Node::Name(_) | Node::Index(..));
            let next = match (self.language, self.peek()) {
                (Python, _) if is_apart => return node,
                (Python | JavaScript | Ruby, "." | "?." | "&.") | (Ruby, "::") | (Perl, "->") => ".",
                _ if is_apart => return node,
                (Python | JavaScript, next @ ("(" | "[")) | (Perl | Ruby, next @ "[") => next,
                (Perl, "{") if is_subscript && !self.is_spaced() => "{",
                (JavaScript, next @ ("!" | "as" | "satisfies")) | (_, next @ ("++" | "--"))
                    if self.indent().is_none() =>
                {
                    next
                }
                _ => return node,
            };
            if !self.may_chain() {
                return node;
            }
            let sign = self.bump();
            node = match next {
                "." if self.is_at("( [ {") => {
                    let bracket = self.bump();
                    self.bracketed(node, bracket)
                }
                "." => {
                    let name = self.bump();
                    let is_constant = sign == "::" && name.starts_with(char::is_uppercase);
                    match self.language {
                        Perl | Ruby if !is_constant && self.peek() != "=" => self.command(node.member(name)),
                        _ => node.member(name),
                    }
                }
                "!" => node,
                "as" | "satisfies" => {
                    self.skip_type();
                    node
                }
                "++" | "--" => node.assign(Node::Number(None)),
                bracket => self.bracketed(node, bracket),
            };
        }
    }

    fn bracketed(&mut self, node: Node, bracket: &str) -> Node {
        if bracket == "(" {
            return Node::Call(node.into(), self.entries(")"));
        }
        if self.language == Python {
            return self.enclosed(|parser| parser.subscript(node));
        }
        let index = if bracket == "{" && self.ahead(1) == "}" && self.is_at_word() && !self.peek().starts_with('$') {
            let key = Node::Text(self.bump().into());
            self.bump();
            key
        } else {
            self.group(if bracket == "{" { "}" } else { "]" })
        };
        Node::Index(node.into(), index.into())
    }

    /// What stands between Python's square brackets after a value.
    fn subscript(&mut self, owner: Node) -> Node {
        let mut bounds = vec![if self.is_at(": ::") { Node::NOTHING } else { self.tuple(ASSIGNMENT) }];
        if self.is_at_end() {
            return Node::Index(owner.into(), bounds.remove(0).into());
        }
        self.eat(":");
        bounds.extend(self.remaining_entries("]").into_iter().map(|(_, bound)| bound));
        Node::Slice(owner.into(), bounds)
    }

    /// One expression, or a list of several.
    pub fn group(&mut self, end: &str) -> Node {
        let (mut entries, has_comma) = self.enclosed(|parser| (parser.remaining_entries(end), parser.behind() == ","));
        match entries.as_slice() {
            [(None, _)] if !has_comma => entries.pop().map_or(Node::NOTHING, |(_, node)| node),
            _ if self.language == JavaScript => Node::Block(entries.into_iter().map(|(_, node)| node).collect()),
            _ => Node::Collection(entries),
        }
    }

    /// Arguments or items, from after their opening bracket up to and with `end`.
    pub fn entries(&mut self, end: &str) -> Vec<Entry> {
        self.enclosed(|parser| parser.remaining_entries(end))
    }

    pub fn remaining_entries(&mut self, end: &str) -> Vec<Entry> {
        let mut entries = Vec::new();
        while !self.is_at_end() {
            if self.eat(":") || self.eat("::") {
                // A slice's step.
                entries.extend([(None, Node::Number(None)), (None, Node::Number(None))]);
            } else if !self.eat(",") && !self.eat(";") {
                entries.push(self.entry(end));
            }
        }

        entries
    }

    fn entry(&mut self, end: &str) -> Entry {
        let separator = match (self.language, end) {
            (Python, ")") => "=",
            (Python, "}") => "",
            (Perl, _) => "=>",
            (Ruby, _) | (JavaScript, "}") => ":",
            _ => "",
        };
        if self.language == JavaScript && end == "}" {
            self.skip_modifiers();
        }
        let mut key = None;
        let is_variable = self.language != JavaScript && self.peek().starts_with('$');
        if self.is_at_word() && !is_variable && !separator.is_empty() && self.ahead(1) == separator {
            key = Some(self.bump().into());
            self.bump();
        } else if self.language == JavaScript && end == "}" && self.is_at_word() {
            key = Some(self.peek().into());
            if self.ahead(1) == "(" {
                self.bump();
                return (key, self.function());
            }
        }
        let mut value = self.expression(if end.is_empty() { ASSIGNMENT } else { LOOSEST });
        if self.eat("=>") || (end == "}" && self.eat(":")) {
            let (name, entry) = (value, self.expression(ASSIGNMENT));
            (key, value) = match name.plain_text() {
                Some(text) => (Some(text.into()), entry),
                None => (Some(hidden()), Node::UNDECIDED.branch(name, entry)),
            };
        }
        if self.language == Python && self.eat("as") {
            return (None, self.pattern().assign(value));
        }
        if self.language == Python && self.is_at("for async") {
            return (None, Node::Spread(self.comprehension(value).into()));
        }
        (key, value)
    }

    fn comprehension(&mut self, item: Node) -> Node {
        self.nested(|parser| {
            parser.eat("async");
            if parser.eat("if") {
                Node::If(vec![(parser.expression(LOGICAL), parser.comprehension(item))])
            } else if parser.eat("for") {
                let target = parser.tuple(BITWISE);
                parser.expect("in");
                parser.expression(LOGICAL).each(target, parser.comprehension(item))
            } else {
                item
            }
        })
    }

    /// A call in Perl or Ruby, where parentheses are optional and a block may come too.
    pub fn command(&mut self, callee: Node) -> Node {
        let mut arguments = Vec::new();
        let is_method = matches!(callee, Node::Member(..));
        if self.peek() == "(" && (self.language == Perl || !self.is_spaced()) {
            self.bump();
            self.enclosed(|parser| {
                if parser.language == Perl && parser.eat("{") {
                    arguments.push((None, parser.block_function()));
                }
                arguments.extend(parser.remaining_entries(")"));
            });
        } else if self.language == Ruby || !is_method {
            if self.language == Perl && self.eat("{") {
                arguments.push((None, self.block_function()));
            }
            let is_apart = self.is_spaced() && self.peek() != "{";
            let mut goes_on = self.starts_value() && (self.language == Perl || is_apart);
            while goes_on {
                arguments.push(self.entry(""));
                // Perl puts no comma after a file handle.
                let follows_handle = self.language == Perl && arguments.len() == 1;
                goes_on = (self.eat(",") || follows_handle) && self.starts_argument();
            }
        }
        let opens_block = self.peek() == "{" || (self.peek() == "do" && !self.is_in_head);
        if self.language == Ruby && self.indent().is_none() && opens_block {
            self.bump();
            arguments.push((None, self.block_function()));
        }
        match callee {
            // It may be a variable.
            Node::Name(_) if self.language == Ruby && arguments.is_empty() => callee,
            _ => Node::Call(callee.into(), arguments),
        }
    }

    pub fn starts_value(&self) -> bool {
        self.indent().is_none() && self.starts_argument()
    }

    fn starts_argument(&self) -> bool {
        let Some(token) = self.token(0) else { return false };
        let is_glued = self.token(1).is_some_and(|next| !next.is_spaced);
        match token.text {
            "" | "(" | "[" | "{" | "!" | "\\" | "~" | "not" => true,
            "->" => self.language == Ruby,
            "-" | "*" | "&" | "+" | "++" => token.is_spaced && is_glued,
            "%" | "%=" => false,
            "if" | "while" | "for" | "else" | "and" | "or" | "in" => false,
            "unless" | "until" | "foreach" | "do" | "then" | "end" | "rescue" | "when"
                if matches!(self.language, Perl | Ruby) =>
            {
                false
            }
            word => word.starts_with(['@', '%']) || (self.is_at_word() && self.operator().is_none()),
        }
    }
}
