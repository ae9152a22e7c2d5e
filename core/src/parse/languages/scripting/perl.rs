//! Perl's statements.

use super::parser::{ASSIGNMENT, LOOSEST, Parser};
use super::statements::Head;
use super::tree::{Extent, Node};

impl Parser<'_> {
    /// The rest of a statement that starts with `keyword`.
    pub fn perl_statement(&mut self, keyword: &str) -> Option<Node> {
        Some(match keyword {
            "if" | "unless" => self.perl_if(keyword),
            "while" | "until" => {
                let condition = self.head();
                Node::Block(vec![condition, self.body()]).repeated()
            }
            "for" | "foreach" => self.perl_for(),
            "BEGIN" => self.body(),
            "END" | "else" | "try" | "finally" => self.body().maybe(),
            "use" | "no" | "require" => self.perl_import(),
            "package" => {
                self.bump();
                Node::Unknown("a package")
            }
            _ if self.peek() == ":" && matches!(self.ahead(1), "for" | "foreach" | "while" | "until" | "{") => {
                self.is_faulty |= keyword.is_empty();
                self.bump();
                self.statement()
            }
            _ => return None,
        })
    }

    fn perl_if(&mut self, keyword: &str) -> Node {
        let first = if keyword == "unless" { self.head().negated() } else { self.head() };
        let mut arms = vec![(first, self.body())];
        while self.eat("elsif") {
            arms.push((self.head(), self.body()));
        }
        arms.push((Node::Otherwise, if self.eat("else") { self.body() } else { Node::NOTHING }));
        Node::If(arms)
    }

    fn perl_for(&mut self) -> Node {
        self.skip("my our");
        let target = if self.peek() == "(" { Node::name("$_") } else { self.pattern() }.declared(Extent::Block);
        if !self.eat("(") {
            return Node::UNREADABLE;
        }
        let head = self.enclosed(|parser| {
            let first =
                if parser.peek() == ";" || parser.is_at_end() { Node::NOTHING } else { parser.expression(LOOSEST) };
            if parser.peek() == ";" {
                let (condition, step) = parser.condition_and_step();
                return Head::Counting { start: first, condition, step };
            }
            let mut items = vec![(None, first)];
            items.extend(parser.remaining_entries(")"));
            Head::Each { target, over: Node::Collection(items) }
        });
        head.around(self.body())
    }

    fn perl_import(&mut self) -> Node {
        let module = match self.literal() {
            // A version has no name.
            Some(Node::Number(_)) => Node::NOTHING,
            Some(file) => Node::call("import", vec![file]),
            None => match self.module_name() {
                name if name.split('.').next() == Some("v5") => Node::NOTHING,
                name => Node::import(&name),
            },
        };
        let names = if self.starts_value() { self.expression(ASSIGNMENT) } else { Node::NOTHING };
        Node::Block(vec![names, module])
    }
}
