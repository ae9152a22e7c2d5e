//! Ruby's compound expressions, each from after its keyword to its `end`.

use super::parser::{ASSIGNMENT, BITWISE, LOGICAL, LOOSEST, Parser};
use super::tree::{Extent, Node};

/// What ends a run of statements.
const ENDINGS: &str = "else elsif when in rescue ensure end";

impl Parser<'_> {
    pub fn ruby_compound(&mut self, keyword: &str) -> Node {
        match keyword {
            "if" | "unless" => self.ruby_if(keyword),
            "case" => self.ruby_case(),
            "while" | "until" => {
                let condition = self.loop_head();
                Node::Block(vec![condition, self.ruby_body()]).repeated()
            }
            "for" => {
                let target = self.tuple(BITWISE);
                self.expect("in");
                self.loop_head().each(target, self.ruby_body())
            }
            "class" | "module" => self.ruby_class(),
            "def" => self.ruby_method(),
            _ => self.ruby_body(),
        }
    }

    fn arm(&mut self) -> Node {
        self.eat(";");
        self.eat("then");
        Node::Block(self.statements(|parser| parser.is_at(ENDINGS)))
    }

    fn loop_head(&mut self) -> Node {
        self.is_in_head = true;
        let head = self.expression(LOOSEST);
        self.is_in_head = false;
        self.eat("do");
        head
    }

    /// Statements, with what rescues them.
    pub fn ruby_body(&mut self) -> Node {
        let (mut body, mut handlers) = (self.arm(), Vec::new());
        while self.eat("rescue") {
            let mut handler = if self.starts_value() { vec![self.tuple(LOGICAL)] } else { Vec::new() };
            if self.eat("=>") {
                handler.push(self.pattern().assign(Node::UNDECIDED));
            }
            handler.push(self.arm());
            handlers.push(Node::Block(handler));
        }
        if self.eat("else") {
            body = Node::Block(vec![body, self.arm()]);
        }
        let finally = if self.eat("ensure") { Some(self.arm()) } else { None };
        self.expect("end");
        if handlers.is_empty() && finally.is_none() {
            body
        } else {
            body.rescued(handlers, finally.unwrap_or(Node::NOTHING))
        }
    }

    fn ruby_if(&mut self, keyword: &str) -> Node {
        let first = self.expression(LOOSEST);
        let mut arms = vec![(if keyword == "unless" { first.negated() } else { first }, self.arm())];
        while self.eat("elsif") {
            arms.push((self.expression(LOOSEST), self.arm()));
        }
        self.ruby_else(arms)
    }

    fn ruby_else(&mut self, mut arms: Vec<(Node, Node)>) -> Node {
        arms.push((Node::Otherwise, if self.eat("else") { self.arm() } else { Node::NOTHING }));
        self.expect("end");
        Node::If(arms)
    }

    fn ruby_case(&mut self) -> Node {
        let subject = self.temporary("subject");
        let start =
            subject.clone().assign(if self.peek() == "when" { Node::UNDECIDED } else { self.expression(LOOSEST) });
        self.eat(";");
        let mut arms = Vec::new();
        while self.is_at("when in") {
            let is_pattern = self.bump() == "in";
            let labels = self.separated(|parser| parser.expression(LOGICAL));
            // Only texts are compared, since a class, a range or a pattern matches more than itself.
            let condition = if !is_pattern && labels.iter().all(|label| label.plain_text().is_some()) {
                subject.clone().among(labels)
            } else {
                Node::Block(vec![Node::list(labels), Node::UNDECIDED])
            };
            arms.push((condition, self.arm()));
        }
        Node::Block(vec![start, self.ruby_else(arms)])
    }

    fn ruby_class(&mut self) -> Node {
        if self.eat("<<") {
            self.bump();
            return Node::Block(vec![Node::Unknown("a class"), self.ruby_body()]);
        }
        let mut name = self.bump();
        while self.eat("::") {
            name = self.bump();
        }
        let parent = if self.eat("<") { self.expression(LOGICAL) } else { Node::NOTHING };
        Node::class(name, parent, self.ruby_body())
    }

    fn ruby_method(&mut self) -> Node {
        if self.ahead(1) == "." {
            self.at += 2;
        }
        let mut name = String::from(self.bump());
        // The rest of `name=` or `[]`.
        while !self.is_at_end() && !self.is_spaced() && !self.is_at("( ;") {
            name += self.bump();
        }
        let parameters = if self.eat("(") {
            self.enclosed(|parser| parser.parameters(")"))
        } else if self.indent().is_none() && !self.is_at("; =") {
            self.separated(|parser| (None, parser.parameter(")")))
        } else {
            Vec::new()
        };
        let body = if self.eat("=") { self.expression(ASSIGNMENT) } else { self.ruby_body() };
        Node::Name(name).assign(Node::function(parameters, body, Extent::Function))
    }
}
