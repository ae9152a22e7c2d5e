//! The front end for Windows' `cmd`.
//!
//! cmd puts `%NAME%` into a line before it looks for operators, and reads no further until that statement has run.
//! So statements are read one at a time, and the caller expands each line as it is needed.

mod arguments;

pub use arguments::{command_line, split_arguments};

use super::error::{Locator, MAX_NESTING, Parsed, Span, SyntaxError};

#[derive(Debug)]
pub enum CmdNode {
    /// Its text keeps its quotes, and has lost its carets and redirections.
    Simple {
        text: String,
        redirects: Vec<CmdRedirect>,
        span: Span,
    },
    /// Steps joined by `&`, `&&`, `||` or line ends. The operator is the one before the step.
    Steps {
        steps: Vec<(&'static str, CmdNode)>,
        redirects: Vec<CmdRedirect>,
        span: Span,
    },
    Pipeline(Vec<CmdNode>),
    /// The condition's words are as typed: `not`, `exist`, `"%1"`, `==`.
    If {
        condition: Vec<String>,
        then: Box<CmdNode>,
        otherwise: Option<Box<CmdNode>>,
    },
    /// `options` are the words before the variable: `/r`, `src`.
    For {
        options: Vec<String>,
        variable: char,
        set: String,
        body: Box<CmdNode>,
        span: Span,
    },
}

#[derive(Debug)]
pub struct CmdRedirect {
    pub descriptor: char,
    /// `<`, `>` or `>>`. A merge such as `2>&1` is dropped.
    pub operator: &'static str,
    pub target: String,
}

/// Reads the statement at `offset`, and moves `offset` to the next.
pub fn statement(batch: &Locator<'_>, offset: &mut usize, expand: &mut dyn FnMut(&str) -> String) -> Parsed<CmdNode> {
    let mut reader = CmdReader {
        text: batch.text,
        batch,
        offset,
        expand,
        line: String::new(),
        at: 0,
        source: Span::default(),
        depth: 0,
        blocks: 0,
    };
    reader.next_line();
    reader.steps()
}

struct CmdReader<'a> {
    text: &'a str,
    batch: &'a Locator<'a>,
    offset: &'a mut usize,
    expand: &'a mut dyn FnMut(&str) -> String,
    /// The current line, expanded.
    line: String,
    at: usize,
    source: Span,
    depth: usize,
    /// How many brackets are open.
    blocks: usize,
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == ',' || character == ';'
}

impl CmdReader<'_> {
    fn next_line(&mut self) -> bool {
        let Some(line) = self.text.get(*self.offset..).and_then(|rest| rest.split_inclusive('\n').next()) else {
            return false;
        };
        let bare = line.trim_end_matches(['\r', '\n']);
        self.source = Span { start: *self.offset, end: *self.offset + bare.len() };
        *self.offset += line.len();
        (self.line, self.at) = ((self.expand)(bare), 0);
        true
    }

    fn rest(&self) -> &str {
        self.line.get(self.at..).unwrap_or_default()
    }

    fn peek(&self) -> Option<char> {
        match self.line.as_bytes().get(self.at) {
            Some(byte) if byte.is_ascii() => Some(char::from(*byte)),
            _ => self.rest().chars().next(),
        }
    }

    fn take(&mut self) -> Option<char> {
        let character = self.peek()?;
        self.at += character.len_utf8();
        Some(character)
    }

    fn skip_blanks(&mut self) {
        self.at = self.line.len() - self.rest().trim_start_matches(is_blank).len();
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().get(..token.len()).is_some_and(|next| next.eq_ignore_ascii_case(token));
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        let after = self.rest().get(keyword.len()..).and_then(|after| after.chars().next());
        after.is_none_or(|next| is_blank(next) || next == '(') && self.eat(keyword)
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        self.skip_blanks();
        if self.eat(token) { Ok(()) } else { Err(self.missing(token)) }
    }

    fn missing(&self, token: &str) -> SyntaxError {
        let problem = format!("expected `{token}` in the statement");
        self.batch.error(&problem, self.source)
    }

    /// From `start` to here, or the whole line where expansion has moved things.
    fn span_from(&self, start: usize) -> Span {
        let is_unmoved = self.line.len() == self.source.end - self.source.start && start <= self.at;
        let exact = Span { start: self.source.start + start, end: self.source.start + self.at };
        if is_unmoved && self.text.get(exact.start..exact.end).is_some() { exact } else { self.source }
    }

    /// Up to the end of the line or of the block.
    fn steps(&mut self) -> Parsed<CmdNode> {
        Ok(CmdNode::Steps { steps: self.joined()?, redirects: Vec::new(), span: self.source })
    }

    fn joined(&mut self) -> Parsed<Vec<(&'static str, CmdNode)>> {
        if self.depth > MAX_NESTING {
            return Err(SyntaxError::TooDeep);
        }
        self.depth += 1;
        let mut steps = vec![("&", self.pipeline()?)];
        while let Some(operator) = ["&&", "||", "&"].into_iter().find(|operator| self.eat(operator)) {
            steps.push((operator, self.pipeline()?));
        }
        self.depth -= 1;
        Ok(steps)
    }

    fn pipeline(&mut self) -> Parsed<CmdNode> {
        let first = self.command()?;
        let mut stages = Vec::new();
        while !self.rest().starts_with("||") && self.eat("|") {
            stages.push(self.command()?);
        }
        Ok(if stages.is_empty() { first } else { CmdNode::Pipeline([first].into_iter().chain(stages).collect()) })
    }

    fn command(&mut self) -> Parsed<CmdNode> {
        self.at = self.line.len() - self.rest().trim_start_matches(|next| is_blank(next) || next == '@').len();
        if self.keyword("rem") || self.eat(":") {
            self.at = self.line.len();
        } else if self.eat("(") {
            return self.block();
        } else if self.keyword("if") {
            return self.condition();
        } else if self.keyword("for") {
            return self.for_loop();
        }
        Ok(self.simple())
    }

    fn block(&mut self) -> Parsed<CmdNode> {
        self.blocks += 1;
        let mut steps = self.joined()?;
        while !self.eat(")") {
            if self.peek().is_some() || !self.next_line() {
                return Err(self.missing(")"));
            }
            steps.extend(self.joined()?);
        }
        self.blocks -= 1;
        let (start, mut redirects) = (self.at, Vec::new());
        self.skip_blanks();
        while self.redirect(&mut redirects) {
            self.skip_blanks();
        }
        Ok(CmdNode::Steps { steps, redirects, span: self.span_from(start) })
    }

    fn condition(&mut self) -> Parsed<CmdNode> {
        let mut condition = Vec::new();
        for modifier in ["/i", "not"] {
            if self.keyword(modifier) {
                condition.push(modifier.to_owned());
            }
        }
        let first = self.word("=");
        let is_unary =
            ["exist", "defined", "errorlevel", "cmdextversion"].iter().any(|test| test.eq_ignore_ascii_case(&first));
        condition.push(first);
        if !is_unary {
            self.skip_blanks();
            condition.push(if self.eat("==") { "==".into() } else { self.word("") });
        }
        condition.push(self.word(""));
        let then = self.steps()?.into();
        let otherwise = if self.keyword("else") { Some(self.steps()?.into()) } else { None };
        Ok(CmdNode::If { condition, then, otherwise })
    }

    fn for_loop(&mut self) -> Parsed<CmdNode> {
        let (start, mut options) = (self.at, Vec::new());
        let variable = loop {
            let word = self.word("");
            match word.strip_prefix('%').map(|name| name.chars().next_back()) {
                Some(Some(variable)) if word.chars().count() <= 3 => break variable,
                _ if word.is_empty() => return Err(self.missing("%")),
                _ => options.push(word),
            }
        };
        self.expect("in")?;
        self.expect("(")?;
        let mut set = self.text_until(|next| next == ')');
        while !self.eat(")") {
            if !self.next_line() {
                return Err(self.missing(")"));
            }
            set = set + " " + &self.text_until(|next| next == ')');
        }
        let span = self.span_from(start);
        self.expect("do")?;
        Ok(CmdNode::For { options, variable, set, body: self.steps()?.into(), span })
    }

    fn simple(&mut self) -> CmdNode {
        let (start, in_block) = (self.at, self.blocks > 0);
        let (mut text, mut redirects) = (String::new(), Vec::new());
        loop {
            text += &self.text_until(|next| "&|<>".contains(next) || (in_block && next == ')'));
            // A lone digit before the operator is the descriptor.
            let before_digit = text.strip_suffix(|digit: char| digit.is_ascii_digit());
            let has_descriptor = before_digit.is_some_and(|before| before.is_empty() || before.ends_with(is_blank));
            if has_descriptor && self.at > 0 && self.rest().starts_with(['<', '>']) {
                text.pop();
                self.at -= 1;
            }
            if !self.redirect(&mut redirects) {
                return CmdNode::Simple { text, redirects, span: self.span_from(start) };
            }
        }
    }

    fn redirect(&mut self, redirects: &mut Vec<CmdRedirect>) -> bool {
        let is_numbered = matches!(self.rest().as_bytes(), [b'0'..=b'9', b'<' | b'>', ..]);
        let descriptor = if is_numbered { self.take() } else { None };
        let Some(operator) = [">>", ">", "<"].into_iter().find(|operator| self.eat(operator)) else { return false };
        if self.eat("&") {
            self.take();
        } else {
            let descriptor = descriptor.unwrap_or(if operator == "<" { '0' } else { '1' });
            redirects.push(CmdRedirect { descriptor, operator, target: self.word("").replace('"', "") });
        }
        true
    }

    fn word(&mut self, stops: &str) -> String {
        self.skip_blanks();
        let in_block = self.blocks > 0;
        self.text_until(|next| {
            is_blank(next) || "&|<>".contains(next) || stops.contains(next) || (in_block && next == ')')
        })
    }

    /// Text up to a character that is neither quoted nor escaped, without its carets.
    fn text_until(&mut self, is_stop: impl Fn(char) -> bool) -> String {
        let (mut text, mut is_quoted) = (String::new(), false);
        while let Some(next) = self.peek().filter(|&next| is_quoted || !is_stop(next)) {
            self.take();
            is_quoted ^= next == '"';
            if next != '^' || is_quoted {
                text.push(next);
            } else if self.peek().is_some() || self.next_line() {
                text.extend(self.take());
            }
        }
        text
    }
}
