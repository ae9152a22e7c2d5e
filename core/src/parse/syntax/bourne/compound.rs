//! Compound commands and function definitions.

use std::rc::Rc;

use super::reader::{BourneReader, Grammar};
use crate::parse::syntax::assemble::{all_arguments, redirected, sequence};
use crate::parse::syntax::error::Parsed;
use crate::parse::syntax::tree::{CaseArm, Node, Part, Word};

impl BourneReader<'_> {
    pub fn command(&mut self) -> Parsed<Node> {
        if let Some(opener) = self.opener() {
            return self.compound(opener);
        }
        if self.keyword("coproc") {
            return self.coprocess();
        }
        if self.keyword("function") {
            if self.grammar == Grammar::Zsh {
                return self.zsh_function();
            }
            let name = self.required_word()?;
            self.empty_parentheses();
            return self.function(&name);
        }
        let simple = self.simple()?;
        if let ([name], [], []) = (&simple.words[..], &simple.assignments[..], &simple.redirects[..])
            && self.empty_parentheses()
        {
            return self.function(name);
        }
        // To bash, `repeat 3 { a }` would be a program with a brace for an argument.
        if let [keyword, _, brace, ..] = &simple.words[..]
            && self.grammar == Grammar::Bash
            && keyword.literal() == "repeat"
            && brace.parts == [Part::Bare("{".into())]
        {
            return Err(self.error_at("`{` is out of place", brace.span));
        }
        Ok(Node::Simple(simple))
    }

    pub fn compound_or_simple(&mut self) -> Parsed<Node> {
        match self.opener() {
            Some(opener) => self.compound(opener),
            None => self.simple().map(Node::Simple),
        }
    }

    /// Takes `()`, if it comes next.
    pub fn empty_parentheses(&mut self) -> bool {
        let start = self.at;
        for token in ["(", ")"] {
            self.skip_blanks();
            if !self.eat(token) {
                self.at = start;
                return false;
            }
        }
        true
    }

    fn function(&mut self, name: &Word) -> Parsed<Node> {
        self.skip_lines()?;
        if self.grammar == Grammar::Bash && self.opener().is_none() {
            return Err(self.missing("{"));
        }
        Ok(Node::Function { name: name.literal(), body: Rc::new(self.compound_or_simple()?) })
    }

    fn coprocess(&mut self) -> Parsed<Node> {
        self.skip_blanks();
        let start = self.at;
        // A word is the coprocess's name only if a compound command follows it.
        if self.opener().is_none() {
            self.name();
            self.skip_blanks();
        }
        if self.opener().is_none() {
            self.at = start;
        }
        Ok(Node::Background(self.compound_or_simple()?.into()))
    }

    /// The token that starts a compound command, if one comes next.
    fn opener(&self) -> Option<&'static str> {
        if self.sees("(") {
            return Some("(");
        }
        if self.grammar == Grammar::Zsh {
            let own = ["repeat", "foreach"].into_iter().find(|word| self.sees_keyword(word));
            if let Some(opener) = own.or(self.sees("{").then_some("{")) {
                return Some(opener);
            }
        }
        if self.grammar != Grammar::Posix && self.sees_keyword("[[") {
            return Some("[[");
        }
        ["{", "if", "for", "while", "until", "case", "select"].into_iter().find(|word| self.sees_keyword(word))
    }

    /// A compound command with its redirections.
    fn compound(&mut self, opener: &'static str) -> Parsed<Node> {
        let body = self.nested(|reader| reader.compound_body(opener))?;
        Ok(redirected(body, self.trailing_redirects()?))
    }

    fn compound_body(&mut self, opener: &'static str) -> Parsed<Node> {
        let start = self.at;
        if self.grammar != Grammar::Posix
            && let Some(parts) = self.arithmetic()?
        {
            return Ok(Node::Arithmetic(Word { parts, span: self.span_from(start) }));
        }
        if self.grammar == Grammar::Zsh && self.empty_parentheses() {
            return self.anonymous_function();
        }
        self.eat(opener);
        let is_zsh = self.grammar == Grammar::Zsh;
        match opener {
            "{" if is_zsh => self.zsh_braces(),
            "if" if is_zsh => self.zsh_conditional(),
            "while" | "until" if is_zsh => self.zsh_while(opener),
            "repeat" => self.repeat_loop(),
            "(" => Ok(Node::Subshell(self.commands_until(")")?.into())),
            "{" => self.commands_until("}"),
            "if" => self.conditional(),
            "case" => self.case(),
            "for" | "foreach" | "select" => self.for_loop(opener),
            "[[" => Ok(Node::Test { words: self.test_words()?, span: self.span_from(start) }),
            _ => Ok(Node::While {
                until: opener == "until",
                condition: self.commands_until("do")?.into(),
                body: self.commands_until("done")?.into(),
            }),
        }
    }

    pub fn commands_until(&mut self, closer: &'static str) -> Parsed<Node> {
        self.clause(&[closer]).map(|(commands, _)| commands)
    }

    fn conditional(&mut self) -> Parsed<Node> {
        let mut branches = Vec::new();
        loop {
            let condition = self.commands_until("then")?;
            let (body, closer) = self.clause(&["elif", "else", "fi"])?;
            branches.push((condition, body));
            match closer {
                "elif" => {}
                "else" => return Ok(Node::If { branches, otherwise: Some(self.commands_until("fi")?.into()) }),
                _ => return Ok(Node::If { branches, otherwise: None }),
            }
        }
    }

    fn for_loop(&mut self, keyword: &str) -> Parsed<Node> {
        self.skip_blanks();
        let start = self.at;
        if let Some(parts) = self.arithmetic()? {
            let header = Word { parts, span: self.span_from(start) };
            return Ok(Node::CountingFor { header, body: self.loop_body("done")?.into() });
        }
        self.required_word()?;
        let name = self.slice(start, self.at).into();
        let further = if self.grammar == Grammar::Zsh { self.further_loop_names() } else { Vec::new() };
        let words = self.loop_words()?;
        let body = self.loop_body(if keyword == "foreach" { "end" } else { "done" })?.into();
        Ok(Node::For { name, further, words, select: keyword == "select", body })
    }

    fn loop_words(&mut self) -> Parsed<Vec<Word>> {
        self.skip_lines()?;
        if self.grammar == Grammar::Zsh && self.eat("(") {
            return self.array();
        }
        if !self.keyword("in") {
            return Ok(vec![all_arguments(self.span_from(self.at))]);
        }
        let mut words = Vec::new();
        while let Some(mut word) = self.next_word()? {
            self.lower_file_word(&mut word);
            words.push(word);
        }
        Ok(words)
    }

    /// `closer` is `end` for zsh's `foreach`, whose body needs no `do`.
    pub fn loop_body(&mut self, closer: &'static str) -> Parsed<Node> {
        self.skip_blanks();
        self.eat(";");
        self.skip_lines()?;
        if self.keyword("do") {
            self.commands_until("done")
        } else if closer == "end" && !self.sees("{") {
            self.open_foreach += 1;
            let body = self.commands_until("end");
            self.open_foreach -= 1;
            body
        } else if self.grammar == Grammar::Zsh {
            self.short_body()
        } else if self.sees_keyword("{") {
            self.compound("{")
        } else {
            Err(self.missing("do"))
        }
    }

    fn case(&mut self) -> Parsed<Node> {
        let subject = self.required_word()?;
        self.skip_lines()?;
        let end = match self.any_keyword(&["in", "{"]) {
            Some("in") => "esac",
            Some(_) if self.grammar == Grammar::Zsh => "}",
            _ => return Err(self.missing("in")),
        };
        let mut arms = Vec::new();
        loop {
            self.skip_lines()?;
            if self.keyword(end) {
                return Ok(Node::Case { subject, arms });
            }
            let patterns = self.patterns()?;
            let body = sequence(self.list()?);
            let closer = self.close(&[";;", ";&", ";;&", ";|", end])?;
            arms.push(CaseArm { patterns, body, falls_through: closer != ";;" && closer != end });
            if closer == end {
                return Ok(Node::Case { subject, arms });
            }
        }
    }

    /// The `(a|b)` that starts an arm of a `case`.
    fn patterns(&mut self) -> Parsed<Vec<Word>> {
        if self.peek().is_none() {
            return Err(self.missing("esac"));
        }
        let start = self.at;
        let is_bracketed = self.eat("(");
        let patterns = self.alternatives()?;
        // In zsh's `(a|b)*)` the first bracket belongs to the pattern.
        if self.grammar == Grammar::Zsh && is_bracketed && matches!(self.peek(), Some(b'*' | b'.' | b'-' | b')' | b'|'))
        {
            self.rewind(start)?;
            return self.alternatives();
        }
        Ok(patterns)
    }

    fn alternatives(&mut self) -> Parsed<Vec<Word>> {
        let mut patterns = Vec::new();
        while patterns.is_empty() || self.eat("|") {
            patterns.push(self.required_word()?);
            self.skip_blanks();
        }
        self.expect(")")?;
        Ok(patterns)
    }

    /// The operands and operators of `[[ … ]]`.
    fn test_words(&mut self) -> Parsed<Vec<Word>> {
        let mut words: Vec<Word> = Vec::new();
        loop {
            self.skip_lines()?;
            let start = self.at;
            if self.keyword("]]") {
                return Ok(words);
            }
            let previous = match words.last().map(|word| &word.parts[..]) {
                Some([Part::Bare(operator)]) => operator.as_str(),
                _ => "",
            };
            let is_zsh_pattern = self.grammar == Grammar::Zsh && matches!(previous, "=" | "==" | "!=");
            if previous == "=~" {
                words.push(self.regex()?);
            } else if self.is_word_end(start) && !is_zsh_pattern {
                let operator = self.eat_any(&["&&", "||", "(", ")", "<", ">"]).ok_or_else(|| self.missing("]]"))?;
                words.push(Word { parts: vec![Part::Bare(operator.into())], span: self.span_from(start) });
            } else {
                words.push(self.required_word()?);
            }
        }
    }
}
