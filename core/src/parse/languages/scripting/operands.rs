//! Names, literals, prefix operators and functions.

use super::parser::{ASSIGNMENT, BITWISE, COMPARISON, CONDITIONAL, LOGICAL, Parser, UNARY};
use super::tree::{Comparison, Entry, Extent, Leave, Node, Operator};
use crate::parse::languages::Language::{JavaScript, Perl, Python, Ruby};
use crate::parse::languages::cursor::is_word;

impl Parser<'_> {
    pub fn operand(&mut self) -> Node {
        if let Some(literal) = self.literal() {
            let mut parts = vec![literal];
            while self.language == Python
                && self.indent().is_none()
                && let Some(next) = self.literal()
            {
                parts.push(next);
            }
            return if parts.len() == 1 { parts.pop().unwrap_or(Node::NOTHING) } else { Node::Template(parts) };
        }
        if self.language == JavaScript && self.is_at_arrow() {
            return self.function();
        }
        match (self.language, self.bump()) {
            (Python, "True") | (JavaScript | Ruby, "true") => Node::Number(Some(1)),
            (Python, "False" | "None" | "...") | (JavaScript | Ruby, "false" | "null" | "undefined" | "nil") => {
                Node::NOTHING
            }
            (Perl, "(") if self.peek().starts_with('$') && self.ahead(1) == ")" && self.ahead(2) == "=" => {
                Node::Collection(self.entries(")"))
            }
            (_, "(") => self.group(")"),
            (_, "[") => Node::Collection(self.entries("]")),
            (_, "{") => Node::Collection(self.entries("}")),
            (Perl, "-") if self.peek().len() == 1 && self.is_at_word() && !self.is_spaced() => {
                self.bump();
                let path = self.starts_value().then(|| self.expression(BITWISE));
                Node::call("-X", path.into_iter().collect())
            }
            (Python | Perl | Ruby, "not") => self.expression(COMPARISON).negated(),
            (_, "!") => self.expression(UNARY).negated(),
            (JavaScript, "typeof" | "void") => {
                self.expression(UNARY).binary(Operator::Test(Comparison::Other), Node::NOTHING)
            }
            (Ruby, "::") => self.expression(UNARY),
            (_, "-" | "~" | "!~") | (Ruby, "..") => self.expression(UNARY).binary(Operator::Other, Node::NOTHING),
            (_, "++" | "--") | (JavaScript, "delete") => self.expression(UNARY).assign(Node::Number(None)),
            (_, "*" | "**" | "...") => Node::Spread(self.expression(LOGICAL).into()),
            (Ruby, "&") => match self.expression(UNARY) {
                Node::Text(method) => {
                    let item = Node::Name("item".into());
                    let call = Node::Call(item.clone().member(&method).into(), Vec::new());
                    Node::function(vec![(None, item)], call, Extent::Block)
                }
                block => block,
            },
            (Perl, "&") => {
                let function = Node::Name(self.bump().into());
                if self.peek() == "(" { self.command(function) } else { function }
            }
            (Perl, "my" | "state") => self.expression(UNARY).declared(Extent::Block),
            (Perl, "\\") => match self.expression(UNARY) {
                // Whatever is given the reference may change the variable.
                Node::Name(name) if name.starts_with(['$', '%']) => {
                    let variable = Node::Name(name);
                    variable.clone().assign(variable.binary(Operator::Other, Node::Text(String::new())))
                }
                other => other,
            },
            (_, "+" | "\\" | "await") | (Perl, "our" | "local") | (JavaScript, "new") => self.expression(UNARY),
            (JavaScript, "async") => self.expression(ASSIGNMENT),
            (_, "return") => Node::Leave(Leave::Return, self.result().into()),
            (Python | JavaScript, "yield") => {
                self.skip("from *");
                Node::Yield(self.result().into())
            }
            (Python, "pass") | (Perl | Ruby, "redo") => Node::NOTHING,
            (_, "break") | (Perl, "last") => Node::Leave(Leave::Break, self.result().into()),
            (Python | JavaScript, "continue") | (Perl | Ruby, "next") => {
                Node::Leave(Leave::Continue, self.result().into())
            }
            (Python, "lambda") => {
                let parameters = self.parameters(":");
                Node::function(parameters, self.expression(ASSIGNMENT), Extent::Function)
            }
            (Ruby, "->") => {
                let parameters =
                    if self.eat("(") { self.enclosed(|parser| parser.parameters(")")) } else { Vec::new() };
                let body = if self.eat("do") { self.ruby_body() } else { self.body() };
                Node::function(parameters, body, Extent::Block)
            }
            (JavaScript, "function") | (Perl, "sub") | (Python, "def") => self.definition(),
            (JavaScript, "class") => self.javascript_class(),
            (Perl, "do") if self.peek() == "{" => self.body(),
            (Perl, "eval") if self.peek() == "{" => self.body().rescued(vec![Node::NOTHING], Node::NOTHING),
            (
                Ruby,
                keyword @ ("if" | "unless" | "case" | "begin" | "while" | "until" | "for" | "class" | "module" | "def"),
            ) => self.ruby_compound(keyword),
            (Perl, "__FILE__") => Node::name("__FILE__"),
            (Perl, sigil @ ("$" | "@" | "%" | "$#")) => self.dereference(sigil),
            (Perl, name) if name.starts_with(['$', '@', '%']) => self.perl_variable(name),
            (Perl, name) if name.bytes().all(|letter| letter.is_ascii_uppercase()) && !self.is_at("( ->") => {
                Node::Text(name.into())
            }
            (Perl, name) if name.starts_with(is_word) && self.peek() != "->" => self.command(Node::Name(name.into())),
            (Ruby, name) if name.starts_with(|first: char| first.is_lowercase() || first == '_') => {
                self.command(Node::Name(name.into()))
            }
            (Ruby, name) if name.starts_with(is_word) && self.peek() == "(" => self.command(Node::Name(name.into())),
            (_, name) if name.starts_with(|first| is_word(first) || matches!(first, '$' | '@' | '#')) => {
                Node::Name(name.into())
            }
            _ => {
                self.is_faulty = true;
                Node::UNREADABLE
            }
        }
    }

    /// What `return` and its like give.
    fn result(&mut self) -> Node {
        let has_value = self.starts_value() || (self.indent().is_none() && self.is_at("-"));
        if has_value { self.tuple(ASSIGNMENT) } else { Node::NOTHING }
    }

    /// A function after its keyword, with its name if it has one.
    fn definition(&mut self) -> Node {
        self.eat("*");
        if !self.is_at_word() {
            return self.function();
        }
        let name = Node::name(self.bump());
        let target = if self.language == JavaScript { name.declared(Extent::Function) } else { name };
        target.assign(self.function())
    }

    /// `$x[0]` belongs to `@x`, and `$x{a}` to `%x`.
    fn perl_variable(&self, name: &str) -> Node {
        let bare = name.get(1..).unwrap_or_default();
        Node::Name(match self.peek() {
            "[" if !self.is_spaced() => format!("@{bare}"),
            "{" if !self.is_spaced() => format!("%{bare}"),
            _ => name.into(),
        })
    }

    fn dereference(&mut self, sigil: &str) -> Node {
        if self.peek() != "{" {
            return self.expression(UNARY);
        }
        let name = self.ahead(1);
        if self.ahead(2) == "}" && name.starts_with(is_word) {
            self.at += 3;
            return Node::Name(format!("{sigil}{name}"));
        }
        if self.token(1).is_some_and(|token| matches!(token.literal, Some(Node::Number(_)))) && self.ahead(2) == "}" {
            self.at += 3;
            return Node::Name("$1".into());
        }
        self.body()
    }

    /// Parameters and a body.
    pub fn function(&mut self) -> Node {
        self.skip_type_arguments();
        let has_parentheses = self.eat("(");
        let mut parameters = match self.language {
            _ if has_parentheses => self.enclosed(|parser| parser.parameters(")")),
            JavaScript => vec![(None, Node::name(self.bump()))],
            _ => Vec::new(),
        };
        if self.language == Perl && parameters.is_empty() {
            parameters.push((None, Node::Spread(Node::name("@_").into())));
        }
        if self.eat("->") || (self.language == JavaScript && self.eat(":")) {
            self.skip_type();
        }
        let is_arrow = self.language == JavaScript && self.eat("=>");
        let body = match self.language {
            JavaScript if is_arrow && self.peek() != "{" => self.expression(ASSIGNMENT),
            // TypeScript's overloads have no body.
            JavaScript if self.peek() != "{" => Node::NOTHING,
            _ => match self.body() {
                Node::Scoped(statements) => Node::Block(statements),
                body => body,
            },
        };
        Node::function(parameters, body, Extent::Function)
    }

    /// A block that is given to a call, after its `{` or `do`.
    pub fn block_function(&mut self) -> Node {
        let has_braces = self.behind() == "{";
        let read = |parser: &mut Self| {
            let implicit = if parser.language == Perl { "$_" } else { "_1" };
            let parameters = if parser.eat("|") { parser.parameters("|") } else { vec![(None, Node::name(implicit))] };
            let body = if has_braces { Node::Block(parser.statements(|_| false)) } else { parser.ruby_body() };
            Node::function(parameters, body, Extent::Block)
        };
        if has_braces { self.enclosed(read) } else { read(self) }
    }

    pub fn parameters(&mut self, end: &str) -> Vec<Entry> {
        let mut parameters = Vec::new();
        while !self.eat(end) && !self.is_at_end() {
            // Python's bare `*` and `/` only say how the others may be given.
            if self.is_at("* /") && matches!(self.ahead(1), "," | "") {
                self.bump();
            } else if !self.eat(",") {
                parameters.push((None, self.parameter(end)));
            }
        }
        parameters
    }

    /// A pattern, or the assignment of a default to one.
    pub fn parameter(&mut self, end: &str) -> Node {
        if self.language == JavaScript {
            self.skip_modifiers();
        }
        let pattern = if self.is_at("* ** ...") && self.ahead(1).starts_with(is_word) {
            self.bump();
            Node::Spread(self.pattern().into())
        } else {
            self.pattern()
        };
        self.eat("?");
        let mut has_default = false;
        if end != ":" && self.eat(":") {
            match self.language {
                Ruby => has_default = self.starts_value(),
                _ => self.skip_type(),
            }
        }
        // In a block's parameters, `|` ends the default.
        let level = if end == "|" { UNARY } else { CONDITIONAL };
        if has_default || self.eat("=") { pattern.assign(self.expression(level)) } else { pattern }
    }

    pub fn pattern(&mut self) -> Node {
        if self.is_at_word() { Node::Name(self.bump().into()) } else { self.expression(UNARY) }
    }

    /// A dotted name, or a string.
    pub fn module_name(&mut self) -> String {
        if let Some(literal) = self.literal() {
            return literal.plain_text().unwrap_or_default().into();
        }
        let mut name = String::from(self.bump());
        while self.eat(".") {
            // Perl's `v5.36` ends in a number.
            let part = if self.literal().is_some() { "0" } else { self.bump() };
            name.extend([".", part]);
        }
        name
    }
}
