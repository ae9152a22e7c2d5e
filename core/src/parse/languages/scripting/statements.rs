//! What the four languages' statements have in common.

use super::parser::{ASSIGNMENT, LOOSEST, Parser};
use super::tree::{Leave, Node};
use crate::parse::languages::Language::{JavaScript, Perl, Python, Ruby};

impl Parser<'_> {
    pub fn statements(&mut self, is_end: impl Fn(&Self) -> bool) -> Vec<Node> {
        let mut statements = Vec::new();
        while !self.is_at_end() && !is_end(self) {
            if !self.eat(";") && !self.eat(",") {
                statements.push(self.statement());
            }
        }
        statements
    }

    /// What a keyword governs: a suite, a block or one statement.
    pub fn body(&mut self) -> Node {
        if self.language == Python {
            return self.suite();
        }
        if self.eat("{") {
            return Node::Scoped(self.enclosed(|parser| parser.statements(|_| false)));
        }
        let statement = if self.is_at_end() || self.peek() == ";" { Node::NOTHING } else { self.statement() };
        self.eat(";");
        statement
    }

    pub fn statement(&mut self) -> Node {
        self.nested(|parser| {
            let start = parser.at;
            let (keyword, column) = (parser.peek(), parser.indent());
            parser.at += 1;
            let special = match parser.language {
                Python => parser.python_statement(keyword, column),
                JavaScript => parser.javascript_statement(keyword),
                Perl => parser.perl_statement(keyword),
                _ => None,
            };
            special.unwrap_or_else(|| {
                parser.at = start;
                match (parser.language, keyword) {
                    (JavaScript | Perl, "{") => parser.body(),
                    // What follows a definition's closing brace is a new statement.
                    (JavaScript, "function" | "class") | (Perl, "sub") | (Python, "def") => parser.operand(),
                    _ => parser.simple(),
                }
            })
        })
    }

    /// The rest of a statement, whose value ends up in a message.
    pub fn shown(&mut self) -> Node {
        self.eat(",");
        let message = if self.starts_value() { self.tuple(ASSIGNMENT) } else { Node::NOTHING };
        let cause =
            if self.indent().is_none() && self.eat("from") { self.expression(ASSIGNMENT) } else { Node::NOTHING };
        Node::call(if self.language == Python { "print" } else { "console.log" }, vec![message, cause])
    }

    pub fn raised(&mut self) -> Node {
        Node::Leave(Leave::Raise, self.shown().into())
    }

    /// An expression in parentheses.
    pub fn head(&mut self) -> Node {
        if self.eat("(") { self.group(")") } else { Node::UNREADABLE }
    }

    /// What is left of `for (…; condition; step)` after its first part.
    pub fn condition_and_step(&mut self) -> (Node, Node) {
        self.eat(";");
        let condition = if self.peek() == ";" { Node::TRUE } else { self.expression(LOOSEST) };
        (condition, Node::Block(self.statements(|_| false)))
    }

    fn simple(&mut self) -> Node {
        let mut node = self.tuple(LOOSEST);
        let may_be_annotated = self.language == Python && matches!(node, Node::Name(_) | Node::Member(..));
        if may_be_annotated && self.indent().is_none() && self.eat(":") {
            self.skip_type();
        }
        if self.eat("=") {
            node = node.assign(self.tuple(ASSIGNMENT));
        } else if let (Python | Ruby, Node::Collection(entries)) = (self.language, &mut node)
            && let Some((_, first @ Node::Assign(..))) = entries.first_mut()
            && let Node::Assign(target, value) = std::mem::replace(first, Node::NOTHING)
        {
            // `a = 1, 2` was read as `(a = 1), 2`.
            *first = *value;
            node = target.assign(node);
        }
        while matches!(self.language, Perl | Ruby)
            && self.indent().is_none()
            && self.is_at("if unless while until for foreach rescue")
            && self.may_chain()
        {
            let (keyword, condition) = (self.bump(), self.expression(LOOSEST));
            node = match keyword {
                "for" | "foreach" => condition.each(Node::name("$_"), node),
                // `do … while` runs once before it asks.
                "while" | "until" => Node::Block(vec![condition, node]).repeated(),
                "rescue" => node.rescued(vec![condition], Node::NOTHING),
                "unless" => node.when(condition.negated()),
                _ => node.when(condition),
            };
        }
        node
    }

    /// A variable that holds the subject of a `switch`. No program can spell its name.
    pub fn temporary(&self, purpose: &str) -> Node {
        Node::Name(format!("{purpose} at {}", self.at))
    }
}

/// What stands in the parentheses of a `for`.
pub enum Head {
    Each { target: Node, over: Node },
    Counting { start: Node, condition: Node, step: Node },
}

impl Head {
    pub fn around(self, body: Node) -> Node {
        match self {
            Self::Each { target, over } => over.each(target, body),
            // The step comes first, so that the counter is not taken for its first value.
            Self::Counting { start, condition, step } => {
                Node::Scoped(vec![start, Node::Block(vec![step, condition, body]).repeated()])
            }
        }
    }
}
