//! zsh's own compound commands, and its short forms of the usual ones.

use std::rc::Rc;

use crate::parse::syntax::assemble::sequence;
use crate::parse::syntax::bourne::reader::BourneReader;
use crate::parse::syntax::error::Parsed;
use crate::parse::syntax::tree::{Node, Part, Simple, Word};

/// What zsh calls a function without a name.
const ANONYMOUS: &str = "(anon)";

/// How the body of an `if` or a loop is written.
#[derive(PartialEq, Eq)]
enum Body {
    /// After `then` or `do`.
    Long,
    /// In braces, or as one chain.
    Short,
}

impl BourneReader<'_> {
    /// `{ a }`, with the `always { b }` that may follow it.
    pub fn zsh_braces(&mut self) -> Parsed<Node> {
        let body = self.commands_until("}")?;
        self.skip_blanks();
        if !self.keyword("always") {
            return Ok(body);
        }
        self.skip_lines()?;
        self.expect("{")?;
        Ok(Node::Always { body: body.into(), cleanup: self.commands_until("}")?.into() })
    }

    pub fn zsh_conditional(&mut self) -> Parsed<Node> {
        let mut branches = Vec::new();
        loop {
            let (condition, form) = self.condition("then")?;
            let (body, closer) = match form {
                Body::Long => self.clause(&["elif", "else", "fi"])?,
                Body::Short => {
                    let body = self.short_body()?;
                    self.skip_blanks();
                    (body, self.any_keyword(&["elif", "else"]).unwrap_or_default())
                }
            };
            branches.push((condition, body));
            let otherwise = match closer {
                "elif" => continue,
                "else" if form == Body::Short => Some(self.short_body()?.into()),
                "else" => Some(self.commands_until("fi")?.into()),
                _ => None,
            };
            return Ok(Node::If { branches, otherwise });
        }
    }

    pub fn zsh_while(&mut self, keyword: &str) -> Parsed<Node> {
        let (condition, form) = self.condition("do")?;
        let body = if form == Body::Long { self.commands_until("done")? } else { self.short_body()? };
        Ok(Node::While { until: keyword == "until", condition: condition.into(), body: body.into() })
    }

    /// Commands up to the keyword, or up to one that the body follows without a separator, as in `[[ a ]] { b }`.
    fn condition(&mut self, keyword: &'static str) -> Parsed<(Node, Body)> {
        let mut nodes = Vec::new();
        loop {
            self.skip_lines()?;
            if self.peek().is_none() || self.closer().is_some() {
                self.close(&[keyword])?;
                return Ok((sequence(nodes), Body::Long));
            }
            let chain = self.chain()?;
            if self.closer().is_none() && !matches!(self.peek(), None | Some(b'\n' | b';' | b'&')) {
                nodes.push(chain);
                return Ok((sequence(nodes), Body::Short));
            }
            nodes.push(self.end_item(chain)?);
        }
    }

    pub fn short_body(&mut self) -> Parsed<Node> {
        self.skip_lines()?;
        if self.eat("{") { self.commands_until("}") } else { self.chain() }
    }

    pub fn repeat_loop(&mut self) -> Parsed<Node> {
        Ok(Node::CountingFor { header: self.required_word()?, body: self.loop_body("done")?.into() })
    }

    /// The `value` of `for key value in`.
    pub fn further_loop_names(&mut self) -> Vec<String> {
        let mut names = Vec::new();
        loop {
            self.skip_blanks();
            if self.sees_keyword("in") || self.sees_keyword("do") {
                return names;
            }
            match self.name() {
                name if name.is_empty() => return names,
                name => names.push(name),
            }
        }
    }

    /// From after `function`, which may give any number of names.
    pub fn zsh_function(&mut self) -> Parsed<Node> {
        let mut names = Vec::new();
        self.skip_blanks();
        while !self.sees("{") && !self.is_word_end(self.at) {
            names.push(self.required_word()?.literal());
            self.skip_blanks();
        }
        self.empty_parentheses();
        if names.is_empty() {
            return self.nested(Self::anonymous_function);
        }
        self.skip_lines()?;
        let body = Rc::new(self.compound_or_simple()?);
        if names.len() > 1 && self.unit.awaits_body() {
            return Err(self.expected("one name for a function that has a heredoc"));
        }
        Ok(sequence(names.into_iter().map(|name| Node::Function { name, body: body.clone() }).collect()))
    }

    /// A function without a name runs at once, with the words that follow it.
    pub fn anonymous_function(&mut self) -> Parsed<Node> {
        self.skip_lines()?;
        let start = self.at;
        let definition = Node::Function { name: ANONYMOUS.into(), body: Rc::new(self.compound_or_simple()?) };
        let mut words = vec![Word { parts: vec![Part::Quoted(ANONYMOUS.into())], span: self.span_from(start) }];
        self.skip_blanks();
        while self.closer().is_none()
            && let Some(word) = self.next_word()?
        {
            words.push(word);
            self.skip_blanks();
        }
        let call = Simple { words, span: self.span_from(start), ..Simple::default() };
        Ok(Node::Sequence(vec![definition, Node::Simple(call)]))
    }
}
