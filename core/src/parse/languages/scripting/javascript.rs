//! The statements and classes of JavaScript and TypeScript.

use super::parser::{ASSIGNMENT, LOGICAL, LOOSEST, Parser, UNARY};
use super::statements::Head;
use super::tree::{Extent, Node, Operator};

const MODIFIERS: &str = "static async get set public private protected readonly override abstract declare accessor";

impl Parser<'_> {
    /// The rest of a statement that starts with `keyword`.
    pub fn javascript_statement(&mut self, keyword: &str) -> Option<Node> {
        let names_something = self.is_at_word() && self.indent().is_none();
        Some(match keyword {
            "if" => self.javascript_if(),
            "while" => {
                let condition = self.head();
                self.body().repeated_while(condition)
            }
            "do" | "else" => self.body().repeated(),
            "for" => self.javascript_for(),
            "switch" => self.switch(),
            "try" => self.javascript_try(),
            "throw" => self.raised(),
            "const" if self.eat("enum") => self.enumeration(),
            "enum" if names_something => self.enumeration(),
            "const" | "let" => self.declarations(Extent::Block),
            "var" => self.declarations(Extent::Function),
            "import" if !self.is_at("( .") => self.javascript_import(),
            "export" => self.export(),
            "async" | "abstract" if self.is_at("function class") => self.operand(),
            "interface" | "declare" if names_something => self.skip_declaration(),
            "type" if names_something && matches!(self.ahead(1), "=" | "<") => self.skip_declaration(),
            _ if !keyword.is_empty() && self.peek() == ":" && matches!(self.ahead(1), "for" | "while" | "do") => {
                self.bump();
                self.statement()
            }
            _ => return None,
        })
    }

    fn javascript_if(&mut self) -> Node {
        let mut arms = vec![(self.head(), self.body())];
        while self.peek() == "else" && self.ahead(1) == "if" {
            self.at += 2;
            arms.push((self.head(), self.body()));
        }
        arms.push((Node::Otherwise, if self.eat("else") { self.body() } else { Node::NOTHING }));
        Node::If(arms)
    }

    fn javascript_try(&mut self) -> Node {
        let (body, mut handlers) = (self.body(), Vec::new());
        if self.eat("catch") {
            let caught = if self.eat("(") { self.enclosed(Self::typed_pattern) } else { Node::NOTHING };
            let error = caught.declared(Extent::Block).assign(Node::call("Error", Vec::new()));
            handlers.push(Node::Scoped(vec![error, self.body()]));
        }
        body.rescued(handlers, if self.eat("finally") { self.body() } else { Node::NOTHING })
    }

    fn javascript_for(&mut self) -> Node {
        self.eat("await");
        if !self.eat("(") {
            return Node::UNREADABLE;
        }
        let head = self.enclosed(|parser| {
            let pattern_starts = usize::from(parser.is_at("const let var"));
            if !matches!(parser.ahead(parser.after_item(pattern_starts)), "of" | "in") {
                let start = Node::Block(parser.statements(|parser| parser.peek() == ";"));
                let (condition, step) = parser.condition_and_step();
                return Head::Counting { start, condition, step };
            }
            parser.at += pattern_starts;
            let (target, keyword, over) = (parser.pattern(), parser.bump(), parser.expression(LOOSEST));
            let target = if pattern_starts > 0 { target.declared(Extent::Block) } else { target };
            Head::Each { target, over: if keyword == "in" { Node::call("Object.keys", vec![over]) } else { over } }
        });
        head.around(self.body())
    }

    /// Once a case has matched, every later one runs too, until a `break`.
    fn switch(&mut self) -> Node {
        let (subject, has_matched) = (self.temporary("subject"), self.temporary("match"));
        let mut nodes = vec![
            subject.clone().declared(Extent::Block).assign(self.head()),
            has_matched.clone().declared(Extent::Block).assign(Node::NOTHING),
        ];
        if !self.eat("{") {
            return Node::UNREADABLE;
        }
        self.enclosed(|parser| {
            while !parser.is_at_end() {
                let label = if parser.bump() == "case" { Some(parser.expression(LOGICAL)) } else { None };
                parser.expect(":");
                let body = Node::Block(parser.statements(|parser| parser.is_at("case default")));
                let otherwise = if parser.is_at_end() { Node::TRUE } else { Node::UNDECIDED };
                let matches = label.map_or(otherwise, |label| subject.clone().equals(label));
                let arm = Node::Block(vec![has_matched.clone().assign(Node::TRUE), body]);
                nodes.push(arm.when(has_matched.clone().binary(Operator::Or, matches)));
            }
        });
        Node::list(vec![Node::NOTHING]).each(Node::NOTHING, Node::Block(nodes))
    }

    fn declarations(&mut self, extent: Extent) -> Node {
        Node::Block(self.separated(|parser| {
            let pattern = parser.typed_pattern().declared(extent);
            pattern.assign(if parser.eat("=") { parser.expression(ASSIGNMENT) } else { Node::NOTHING })
        }))
    }

    fn typed_pattern(&mut self) -> Node {
        let pattern = self.pattern();
        self.skip("!");
        if self.eat(":") {
            self.skip_type();
        }
        pattern
    }

    fn enumeration(&mut self) -> Node {
        let name = Node::name(self.bump()).declared(Extent::Block);
        Node::Block(vec![Node::Unknown("an enum"), self.skip_declaration(), name])
    }

    /// Passes over what only describes types.
    fn skip_declaration(&mut self) -> Node {
        let goes_on = |parser: &Self| {
            parser.is_at("| & = ? : { extends") || matches!(parser.behind(), "|" | "&" | "=" | "?" | ":" | "," | "<")
        };
        while !self.is_at_end() && self.peek() != ";" && (self.indent().is_none() || goes_on(self)) {
            let is_body = self.peek() == "{" && !matches!(self.behind(), "|" | "&" | "=" | "<" | "," | ":" | "?");
            self.at += self.after_item(0);
            if is_body {
                break;
            }
        }
        Node::Unknown("a declaration of types")
    }

    /// From after the keyword.
    pub fn javascript_class(&mut self) -> Node {
        let name = if self.is_at("extends {") { "default" } else { self.bump() };
        self.skip_type_arguments();
        let parent = if self.eat("extends") { self.expression(UNARY) } else { Node::NOTHING };
        while !self.is_at_end() && !self.eat("{") {
            self.at += 1;
        }
        let members = self.enclosed(|parser| {
            let mut members = Vec::new();
            while !parser.is_at_end() {
                if !parser.eat(";") {
                    members.push(parser.nested(Self::class_member));
                }
            }
            members
        });
        Node::class(name, parent, Node::Block(members))
    }

    fn class_member(&mut self) -> Node {
        if self.eat("@") {
            return self.expression(LOGICAL);
        }
        self.skip_modifiers();
        if self.peek() == "{" {
            return self.body();
        }
        let name = Node::name(self.peek()).declared(Extent::Block);
        self.at += self.after_item(0);
        self.skip("? !");
        if self.is_at("( <") {
            return name.assign(self.function());
        }
        if self.eat(":") {
            self.skip_type();
        }
        if self.eat("=") { name.assign(self.expression(ASSIGNMENT)) } else { Node::NOTHING }
    }

    /// The words before the name of a member or a parameter, which may be names themselves.
    pub fn skip_modifiers(&mut self) {
        let is_name = |parser: &Self| matches!(parser.ahead(1), "" | "(" | "<" | "=" | ":" | ";" | "," | "?");
        while self.is_at(MODIFIERS) && !is_name(self) {
            self.bump();
        }
        self.eat("*");
    }

    /// Every name of a module can be imported, so only what makes a new name is kept.
    fn export(&mut self) -> Node {
        if self.eat("default") || self.eat("=") {
            let value = if self.is_at("function class") { self.operand() } else { self.expression(ASSIGNMENT) };
            return Node::name("default").declared(Extent::Function).assign(value);
        }
        if self.peek() == "type" && self.ahead(1) == "{" {
            self.bump();
        }
        if self.peek() == "*" && self.ahead(1) == "from" {
            self.at += 2;
            return Node::import(&self.module_name()).member("*");
        }
        if self.peek() == "*" || (self.peek() == "{" && self.ahead(self.after_item(0)) == "from") {
            return self.javascript_import();
        }
        if !self.eat("{") {
            return self.statement();
        }
        let rename =
            |(name, alias): (&str, &str)| Node::name(alias).declared(Extent::Function).assign(Node::name(name));
        Node::Block(self.aliases().into_iter().map(rename).collect())
    }

    fn javascript_import(&mut self) -> Node {
        // Each pattern, with the member of the module that it takes.
        let mut patterns = Vec::new();
        while !self.peek().is_empty() && !self.eat("from") {
            match self.bump() {
                "{" => {
                    let entries =
                        self.aliases().into_iter().map(|(name, alias)| (Some(name.into()), Node::name(alias)));
                    patterns.push((Node::Collection(entries.collect()), None));
                }
                "*" | "," | "type" => {}
                "as" => patterns.push((Node::name(self.bump()), None)),
                name => patterns.push((Node::name(name), Some("default"))),
            }
        }
        let module = Node::import(&self.module_name());
        let bindings = patterns.into_iter().map(|(pattern, member)| {
            let value = member.into_iter().fold(module.clone(), Node::member);
            pattern.declared(Extent::Function).assign(value)
        });
        Node::Block([module.clone()].into_iter().chain(bindings).collect())
    }
}

impl<'a> Parser<'a> {
    /// `{a, b as c}`, from after the brace.
    fn aliases(&mut self) -> Vec<(&'a str, &'a str)> {
        self.enclosed(|parser| {
            parser.separated(|parser| {
                if parser.peek() == "type" && !matches!(parser.ahead(1), "" | "," | "as") {
                    parser.bump();
                }
                let name = parser.peek();
                parser.at += usize::from(!parser.is_at_end());
                (name, if parser.eat("as") { parser.bump() } else { name })
            })
        })
    }
}
