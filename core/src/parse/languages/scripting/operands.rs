//! Names, literals, prefix operators and functions.

use super::parser::{ASSIGNMENT, BITWISE, COMPARISON, LOGICAL, Parser, UNARY};
use super::tree::{Entry, Node, Operator};
use crate::parse::languages::Language::{JavaScript, Perl, Python, Ruby};
use crate::parse::languages::cursor::is_word;

/// How far ahead the `=>` of an arrow function is looked for.
const LONGEST_PARAMETERS: usize = 64;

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
                Node::call("stat", path.into_iter().collect())
            }
            (Python | Perl | Ruby, "not") => self.expression(COMPARISON).binary(Operator::Test, Node::NOTHING),
            (_, "!") | (JavaScript, "typeof" | "void") => self.expression(UNARY).binary(Operator::Test, Node::NOTHING),
            (_, "-" | "~") | (Ruby, "..") => self.expression(UNARY).binary(Operator::Other, Node::NOTHING),
            (_, "++" | "--") | (JavaScript, "delete") => self.expression(UNARY).assign(Node::Number(None)),
            (_, "*" | "**" | "...") => Node::Spread(self.expression(LOGICAL).into()),
            (Ruby, "&") => match self.expression(UNARY) {
                Node::Text(method) => {
                    let item = Node::Name("item".into());
                    Node::function(vec![(None, item.clone())], Node::Call(item.member(&method).into(), Vec::new()))
                }
                block => block,
            },
            (Perl, "&") => {
                let function = Node::Name(self.bump().into());
                if self.peek() == "(" { self.command(function) } else { function }
            }
            (_, "+" | "\\" | "await") | (Perl, "my" | "our" | "local" | "state") | (JavaScript, "new") => {
                self.expression(UNARY)
            }
            (JavaScript, "async") => self.expression(ASSIGNMENT),
            (_, "return" | "yield") => {
                self.eat("from");
                Node::Return(
                    if self.starts_value() || self.is_at("-") { self.tuple(ASSIGNMENT) } else { Node::NOTHING }.into(),
                )
            }
            (_, "break")
            | (Python | JavaScript, "continue")
            | (Python, "pass")
            | (Perl | Ruby, "next" | "last" | "redo") => Node::NOTHING,
            (Python, "lambda") => {
                let parameters = self.parameters(":");
                Node::function(parameters, self.expression(ASSIGNMENT))
            }
            (JavaScript, "function") | (Perl, "sub") | (Python | Ruby, "def") => {
                self.eat("*");
                let name = self.is_at_word().then(|| Node::Name(self.bump().into()));
                let function = self.function();
                name.into_iter().fold(function, |function, name| name.assign(function))
            }
            (Perl, "do" | "eval") if self.peek() == "{" => self.body().repeated(),
            (Ruby, keyword @ ("if" | "unless" | "case" | "begin" | "while" | "until" | "for")) => {
                self.ruby_compound(keyword)
            }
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
            (_, name) if name.starts_with(|first| is_word(first) || matches!(first, '$' | '@')) => {
                Node::Name(name.into())
            }
            _ => {
                self.is_faulty = true;
                Node::UNREADABLE
            }
        }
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
        if self.tokens.get(self.at + 1).is_some_and(|token| matches!(token.literal, Some(Node::Number(_))))
            && self.ahead(2) == "}"
        {
            self.at += 3;
            return Node::Name("$1".into());
        }
        self.body()
    }

    fn is_at_arrow(&self) -> bool {
        if self.peek() != "(" {
            return self.is_at_word() && self.ahead(1) == "=>";
        }
        let end = (1..LONGEST_PARAMETERS).find(|&distance| matches!(self.ahead(distance), "(" | ")"));
        end.is_some_and(|end| {
            self.ahead(end + 1) == "=>" || (self.ahead(end + 1) == ":" && self.ahead(end + 3) == "=>")
        })
    }

    /// Parameters and a body.
    pub fn function(&mut self) -> Node {
        let language = self.language;
        let parameters = match language {
            _ if self.eat("(") => self.parameters(")"),
            JavaScript => vec![(None, Node::Name(self.bump().into()))],
            Perl => vec![(None, Node::Spread(Node::Name("@_".into()).into()))],
            _ => Vec::new(),
        };
        if self.eat("->") || (self.language == JavaScript && self.eat(":")) {
            self.skip_type();
        }
        let body = match language {
            JavaScript if self.eat("=>") && self.peek() != "{" => self.expression(ASSIGNMENT),
            Ruby => self.ruby_compound("def"),
            _ => self.body(),
        };
        Node::function(parameters, body)
    }

    /// A block that is given to a call, after its opening.
    pub fn block_function(&mut self, end: &'static str) -> Node {
        let implicit = if self.language == Perl { "$_" } else { "_1" };
        let parameters = if self.eat("|") { self.parameters("|") } else { vec![(None, Node::Name(implicit.into()))] };
        let body = self.statements(|parser| parser.peek() == end);
        self.expect(end);
        Node::function(parameters, body)
    }

    /// Each is a pattern, or the assignment of a default to one.
    fn parameters(&mut self, end: &str) -> Vec<Entry> {
        let mut parameters = Vec::new();
        while !self.eat(end) && !self.is_at_end() {
            if self.eat(",") {
                continue;
            }
            let mut pattern = self.pattern();
            self.eat("?");
            if end != ":" && self.eat(":") {
                self.skip_type();
            }
            if self.eat("=") {
                pattern = pattern.assign(self.expression(LOGICAL));
            }
            parameters.push((None, pattern));
        }
        parameters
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
            name.extend([".", self.bump()]);
        }
        name
    }
}
