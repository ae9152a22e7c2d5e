//! Statements. All that is kept of control flow is that a part may not run, or may run again.

use super::parser::{ASSIGNMENT, BITWISE, LOGICAL, LOOSEST, Parser};
use super::tree::{Node, Operator};
use crate::parse::languages::Language::{JavaScript, Perl, Python, Ruby};

const RUBY_ARMS: &str = "then else elsif when rescue ensure";

impl Parser<'_> {
    pub fn statements(&mut self, is_end: impl Fn(&Self) -> bool) -> Node {
        let mut statements = Vec::new();
        while !self.is_at_end() && !is_end(self) {
            if !self.eat(";") && !self.eat(",") {
                statements.push(self.nested(Self::statement));
            }
        }
        Node::Block(statements)
    }

    /// What a keyword governs: a suite, a block or one statement.
    pub fn body(&mut self) -> Node {
        if self.language == Python {
            self.expect(":");
            return match self.indent() {
                Some(inner) => self.statements(|parser| parser.indent().is_some_and(|indent| indent < inner.max(1))),
                None => self.statements(|parser| parser.indent().is_some()),
            };
        }
        if !self.eat("{") {
            return if self.eat(";") { Node::NOTHING } else { self.nested(Self::statement) };
        }
        let block = self.statements(|parser| parser.peek() == "}");
        self.expect("}");
        block
    }

    fn statement(&mut self) -> Node {
        let start = self.at;
        self.at += 1;
        let keyword = self.tokens.get(start).map_or("", |token| token.text);
        match (self.language, keyword) {
            (Python | JavaScript | Perl, "if" | "while" | "else" | "try" | "finally")
            | (Python, "elif" | "except")
            | (JavaScript, "catch" | "switch" | "do")
            | (Perl, "elsif" | "unless" | "until" | "BEGIN" | "END") => self.compound(keyword),
            (Python, "for") => {
                let target = self.tuple(BITWISE);
                self.expect("in");
                self.tuple(ASSIGNMENT).each(target, self.body())
            }
            (JavaScript | Perl, "for") | (Perl, "foreach") => self.parenthesised_loop(),
            (Python, "with") => Node::Block(vec![self.bindings(), self.body()]),
            (Python | JavaScript | Ruby, "class") => {
                Node::Block(vec![Node::Unknown("a class"), self.nested(Self::statement)])
            }
            (Python, "import" | "from") => self.python_import(keyword == "from"),
            (JavaScript, "import") if !self.is_at("( .") => self.javascript_import(),
            (Perl, "use" | "no" | "require") => self.perl_import(),
            (JavaScript, "const" | "let" | "var") => self.declarations(),
            (Python, "async" | "global" | "nonlocal") | (JavaScript, "export") => Node::NOTHING,
            (JavaScript, "case" | "default") => {
                let label = if self.peek() == ":" { Node::NOTHING } else { self.expression(LOGICAL) };
                self.eat(":");
                label
            }
            (Python, "del") => self.tuple(LOGICAL).assign(Node::Number(None)),
            (Python, "assert") => Node::Block(vec![self.expression(ASSIGNMENT), self.shown()]),
            (Python, "raise") | (JavaScript, "throw") => self.shown(),
            (Python, "print") if self.peek() != "(" && self.starts_value() => self.shown(),
            _ => {
                self.at = start;
                match (self.language, keyword) {
                    (JavaScript | Perl, "{") => self.body(),
                    // What follows a definition's closing brace is a new statement.
                    (JavaScript, "function") | (Perl, "sub") | (Python, "def") => self.operand(),
                    _ => self.simple(),
                }
            }
        }
    }

    /// The rest of a statement, whose value ends up in a message.
    fn shown(&mut self) -> Node {
        self.eat(",");
        let message = if self.starts_value() { self.tuple(ASSIGNMENT) } else { Node::NOTHING };
        let cause =
            if self.indent().is_none() && self.eat("from") { self.expression(ASSIGNMENT) } else { Node::NOTHING };
        Node::call(if self.language == Python { "print" } else { "console.log" }, vec![message, cause])
    }

    fn simple(&mut self) -> Node {
        let mut node = self.tuple(LOOSEST);
        if self.language == Python && self.indent().is_none() && matches!(node, Node::Name(_)) && self.eat(":") {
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
        {
            if !self.may_chain() {
                break;
            }
            let (keyword, condition) = (self.bump(), self.expression(LOOSEST));
            node = match keyword {
                "for" | "foreach" => condition.each(Node::Name("$_".into()), node),
                "while" | "until" => Node::Block(vec![condition, node]).repeated(),
                _ => Node::Block(vec![condition, node.maybe()]),
            };
        }
        node
    }

    fn compound(&mut self, keyword: &str) -> Node {
        let language = self.language;
        let head = match language {
            Python if self.peek() != ":" => self.bindings(),
            JavaScript if keyword == "catch" && self.eat("(") => {
                self.group(")").assign(Node::call("Error", Vec::new()))
            }
            JavaScript | Perl if !matches!(keyword, "else" | "do") && self.eat("(") => self.group(")"),
            _ => Node::NOTHING,
        };
        let has_body = self.language != JavaScript || (!self.is_at_end() && self.peek() != "}");
        let body = if has_body { self.body() } else { Node::NOTHING };
        match keyword {
            "while" | "until" | "do" | "switch" => Node::Block(vec![head, body]).repeated(),
            _ => Node::Block(vec![head, body.maybe()]),
        }
    }

    /// Python's `a as b, c`.
    fn bindings(&mut self) -> Node {
        let mut nodes = Vec::new();
        while nodes.is_empty() || self.eat(",") {
            let value = self.expression(LOOSEST);
            nodes.push(if self.eat("as") { self.pattern().assign(value) } else { value });
        }
        Node::Block(nodes)
    }

    fn declarations(&mut self) -> Node {
        let mut nodes = Vec::new();
        while nodes.is_empty() || self.eat(",") {
            let pattern = self.pattern();
            if self.eat(":") {
                self.skip_type();
            }
            nodes.push(pattern.assign(if self.eat("=") { self.expression(ASSIGNMENT) } else { Node::NOTHING }));
        }
        Node::Block(nodes)
    }

    fn parenthesised_loop(&mut self) -> Node {
        self.skip("await my");
        if self.language == Perl && self.peek() != "(" {
            let target = self.pattern();
            self.expect("(");
            return self.group(")").each(target, self.body());
        }
        self.expect("(");
        self.skip("const let var");
        let first = if self.peek() == ";" { Node::NOTHING } else { self.expression(BITWISE) };
        if self.is_at("of in") {
            let (keyword, over) = (self.bump(), self.group(")"));
            let over = if keyword == "in" { Node::call("Object.keys", vec![over]) } else { over };
            return over.each(first, self.body());
        }
        if self.eat("=") || self.peek() == ";" {
            let start = first.assign(if self.peek() == ";" { Node::NOTHING } else { self.expression(ASSIGNMENT) });
            return Node::Block(vec![start, Node::Block(vec![self.group(")"), self.body()]).repeated()]);
        }
        let mut items = vec![(None, first)];
        items.extend(self.entries(")"));
        Node::Collection(items).each(Node::Name("$_".into()), self.body())
    }

    /// From after the keyword to its `end`.
    pub fn ruby_compound(&mut self, keyword: &str) -> Node {
        let target = if keyword == "for" { self.tuple(BITWISE) } else { Node::NOTHING };
        self.eat("in");
        let is_loop = matches!(keyword, "while" | "until" | "for");
        self.is_in_head = is_loop;
        let head = if matches!(keyword, "begin" | "def") { Node::NOTHING } else { self.expression(LOOSEST) };
        self.is_in_head = false;
        self.eat("do");
        let mut arms = Vec::new();
        loop {
            arms.push(self.statements(|parser| parser.is_at(RUBY_ARMS) || parser.is_at("end =>")).maybe());
            if self.is_at_end() || self.eat("end") {
                break;
            }
            if self.bump() == "=>" {
                arms.push(self.pattern().assign(Node::Number(None)));
            }
        }
        // The value is that of any arm.
        let body = Node::Index(Node::list(arms).into(), Node::Number(None).into());
        match keyword {
            "for" => head.each(target, body),
            _ if is_loop => Node::Block(vec![head, body]).repeated(),
            _ => Node::Block(vec![head.binary(Operator::Test, Node::NOTHING), body]),
        }
    }

    fn python_import(&mut self, is_from: bool) -> Node {
        let module = is_from.then(|| self.module_name());
        self.eat("import");
        let has_parentheses = self.eat("(");
        let mut nodes = Vec::new();
        while (nodes.is_empty() || self.eat(",")) && self.peek() != ")" {
            let name = self.module_name();
            let value = module.as_ref().map_or_else(|| import(&name), |module| import(module).member(&name));
            let alias = if self.eat("as") { self.bump() } else { &name };
            nodes.push(Node::Name(alias.into()).assign(value));
        }
        if has_parentheses {
            self.eat(")");
        }
        Node::Block(nodes)
    }

    fn javascript_import(&mut self) -> Node {
        let mut patterns = Vec::new();
        while !self.peek().is_empty() && !self.eat("from") {
            match self.bump() {
                "{" => {
                    let mut entries = Vec::new();
                    while !self.eat("}") && !self.is_at_end() {
                        let name = self.bump();
                        entries.push((
                            Some(name.into()),
                            Node::Name(if self.eat("as") { self.bump() } else { name }.into()),
                        ));
                        self.eat(",");
                    }
                    patterns.push(Node::Collection(entries));
                }
                "*" | "as" | "," | "type" => {}
                name => patterns.push(Node::Name(name.into())),
            }
        }
        let module = import(&self.module_name());
        let bindings = patterns.into_iter().map(|pattern| pattern.assign(module.clone()));
        Node::Block([module.clone()].into_iter().chain(bindings).collect())
    }

    fn perl_import(&mut self) -> Node {
        let module = self.module_name();
        let names = if self.starts_value() { self.expression(ASSIGNMENT) } else { Node::NOTHING };
        // A version has no name.
        Node::Block(vec![names, if module.is_empty() || module == "v5" { Node::NOTHING } else { import(&module) }])
    }
}

fn import(module: &str) -> Node {
    Node::call("import", vec![Node::Text(module.into())])
}
