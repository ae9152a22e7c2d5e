//! Python's statements.

use super::parser::{ASSIGNMENT, BITWISE, LOGICAL, LOOSEST, Parser};
use super::tree::{Node, Operator};

/// How far ahead the first `case` of a `match` is looked for.
const LONGEST_SUBJECT: usize = 64;

impl Parser<'_> {
    /// The rest of a statement that starts with `keyword`, in this `column`.
    pub fn python_statement(&mut self, keyword: &str, column: Option<usize>) -> Option<Node> {
        Some(match keyword {
            "if" => self.python_if(column),
            "while" => {
                let condition = self.expression(LOOSEST);
                self.suite().repeated_while(condition)
            }
            "for" => {
                let target = self.tuple(BITWISE);
                self.expect("in");
                self.tuple(ASSIGNMENT).each(target, self.suite())
            }
            // A loop's, or one that lost its start.
            "else" | "elif" | "except" | "finally" => self.clause().maybe(),
            "try" => self.python_try(column),
            "with" => self.clause(),
            "match" if self.is_at_match() => self.python_match(),
            "class" => {
                let name = self.bump();
                let parents = if self.eat("(") { self.entries(")") } else { Vec::new() };
                let parent = Node::Block(parents.into_iter().rev().map(|(_, parent)| parent).collect());
                Node::class(name, parent, self.suite())
            }
            "@" if column.is_some() => Node::Decorated(self.expression(LOOSEST).into(), self.statement().into()),
            "async" => self.statement(),
            "import" => self.python_import(None),
            "from" => {
                let module = self.relative_module();
                self.python_import(Some(&module))
            }
            "global" | "nonlocal" => Node::Block(self.separated(|parser| Node::Borrow(parser.bump().into()))),
            "del" => self.tuple(LOGICAL).assign(Node::UNDECIDED),
            "assert" => {
                let condition = self.expression(ASSIGNMENT);
                self.raised().when(condition.negated())
            }
            "raise" => self.raised(),
            "print" if self.peek() != "(" && self.starts_value() => self.shown(),
            _ => return None,
        })
    }

    pub fn suite(&mut self) -> Node {
        self.expect(":");
        Node::Block(match self.indent() {
            Some(inner) => self.statements(|parser| parser.indent().is_some_and(|indent| indent < inner.max(1))),
            None => self.statements(|parser| parser.indent().is_some()),
        })
    }

    /// Consumes a keyword that goes on with the statement which started in `column`.
    fn eat_in_column(&mut self, keyword: &str, column: Option<usize>) -> bool {
        self.indent() == column && self.eat(keyword)
    }

    /// `a as b, c:` and its suite.
    fn clause(&mut self) -> Node {
        let binding = |parser: &mut Self| {
            let value = parser.expression(LOOSEST);
            if parser.eat("as") { parser.pattern().assign(value) } else { value }
        };
        let mut nodes = if self.peek() == ":" { Vec::new() } else { self.separated(binding) };
        nodes.push(self.suite());
        Node::Block(nodes)
    }

    fn python_if(&mut self, column: Option<usize>) -> Node {
        let mut arms = Vec::new();
        while arms.is_empty() || self.eat_in_column("elif", column) {
            arms.push((self.expression(LOOSEST), self.suite()));
        }
        arms.push((Node::Otherwise, if self.eat_in_column("else", column) { self.suite() } else { Node::NOTHING }));
        Node::If(arms)
    }

    fn python_try(&mut self, column: Option<usize>) -> Node {
        let (mut body, mut handlers) = (self.suite(), Vec::new());
        while self.eat_in_column("except", column) {
            self.eat("*");
            handlers.push(self.clause());
        }
        if self.eat_in_column("else", column) {
            body = Node::Block(vec![body, self.suite()]);
        }
        body.rescued(handlers, if self.eat_in_column("finally", column) { self.suite() } else { Node::NOTHING })
    }

    /// `match` is a keyword only where the next line starts with `case`.
    fn is_at_match(&self) -> bool {
        let next_line =
            (1..LONGEST_SUBJECT).find(|&distance| self.token(distance).is_none_or(|token| token.indent.is_some()));
        next_line.is_some_and(|distance| self.ahead(distance - 1) == ":" && self.ahead(distance) == "case")
    }

    fn python_match(&mut self) -> Node {
        let subject = self.temporary("subject");
        let start = subject.clone().assign(self.tuple(ASSIGNMENT));
        self.expect(":");
        let (column, mut arms) = (self.indent(), Vec::new());
        while self.eat_in_column("case", column) {
            let mut condition = self.python_case(&subject);
            if self.eat("if") {
                condition = condition.binary(Operator::And, self.expression(LOOSEST));
            }
            arms.push((condition, self.suite()));
        }
        arms.push((Node::Otherwise, Node::NOTHING));
        Node::Block(vec![start, Node::If(arms)])
    }

    /// Only literals are compared. Any other pattern may match, and takes the subject apart.
    fn python_case(&mut self, subject: &Node) -> Node {
        if self.eat("_") {
            return Node::TRUE;
        }
        let mut literals = Vec::new();
        while let Some(literal) = self.literal() {
            literals.push(literal);
            self.eat("|");
        }
        if self.is_at(": if") {
            return subject.clone().among(literals);
        }
        let mut bindings = vec![self.tuple(LOGICAL).assign(subject.clone())];
        if self.eat("as") {
            bindings.push(self.pattern().assign(subject.clone()));
        }
        bindings.push(Node::UNDECIDED);
        Node::Block(bindings)
    }

    /// A module's name, with the dots that it may start with.
    fn relative_module(&mut self) -> String {
        let mut name = String::new();
        while self.is_at(". .. ...") {
            name += self.bump();
        }
        if self.peek() == "import" { name } else { name + &self.module_name() }
    }

    fn python_import(&mut self, from: Option<&str>) -> Node {
        self.eat("import");
        let binding = |parser: &mut Self| {
            let name = parser.module_name();
            let value = from.map_or_else(|| Node::import(&name), |module| Node::import(module).member(&name));
            match name.split_once('.') {
                _ if parser.eat("as") => Node::name(parser.bump()).assign(value),
                Some((package, _)) => Node::Block(vec![value, Node::name(package).assign(Node::import(package))]),
                None => Node::name(&name).assign(value),
            }
        };
        Node::Block(if self.eat("(") {
            self.enclosed(|parser| parser.separated(binding))
        } else {
            self.separated(binding)
        })
    }
}
