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
        Ok(Node::Simple(simple))
    }

    fn compound_or_simple(&mut self) -> Parsed<Node> {
        match self.opener() {
            Some(opener) => self.compound(opener),
            None => self.simple().map(Node::Simple),
        }
    }

    /// Takes `()`, if it comes next.
    fn empty_parentheses(&mut self) -> bool {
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
        let text = name.parts.iter().filter_map(|part| match part {
            Part::Bare(text) | Part::Quoted(text) => Some(text.as_str()),
            _ => None,
        });
        self.skip_lines()?;
        Ok(Node::Function { name: text.collect(), body: Rc::new(self.compound_or_simple()?) })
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
            // A function without a name runs at once.
            self.skip_lines()?;
            return self.compound_or_simple();
        }
        self.eat(opener);
        match opener {
            "(" => Ok(Node::Subshell(self.commands_until(")")?.into())),
            "{" => self.commands_until("}"),
            "if" => self.conditional(),
            "case" => self.case(),
            "for" | "select" => self.for_loop(opener),
            "[[" => Ok(Node::Test { words: self.test_words()?, span: self.span_from(start) }),
            _ => Ok(Node::While {
                until: opener == "until",
                condition: self.commands_until("do")?.into(),
                body: self.commands_until("done")?.into(),
            }),
        }
    }

    fn commands_until(&mut self, closer: &'static str) -> Parsed<Node> {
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
            return Ok(Node::CountingFor { header, body: self.loop_body()?.into() });
        }
        self.required_word()?;
        let name = self.slice(start, self.at).into();
        Ok(Node::For { name, words: self.loop_words()?, select: keyword == "select", body: self.loop_body()?.into() })
    }

    fn loop_words(&mut self) -> Parsed<Vec<Word>> {
        self.skip_lines()?;
        if self.grammar == Grammar::Zsh {
            // Further names, as in `for key value in`, stay unset.
            while !self.sees_keyword("in") && !self.sees_keyword("do") && !self.name().is_empty() {
                self.skip_blanks();
            }
            if self.eat("(") {
                return self.array();
            }
        }
        if !self.keyword("in") {
            return Ok(vec![all_arguments(self.span_from(self.at))]);
        }
        let mut words = Vec::new();
        while let Some(word) = self.next_word()? {
            words.push(word);
        }
        Ok(words)
    }

    fn loop_body(&mut self) -> Parsed<Node> {
        self.skip_blanks();
        self.eat(";");
        self.skip_lines()?;
        if self.keyword("do") {
            return self.commands_until("done");
        }
        if self.grammar != Grammar::Zsh && !self.sees_keyword("{") {
            return Err(self.missing("do"));
        }
        self.compound_or_simple()
    }

    fn case(&mut self) -> Parsed<Node> {
        let subject = self.required_word()?;
        self.skip_lines()?;
        if !self.keyword("in") {
            return Err(self.missing("in"));
        }
        let mut arms = Vec::new();
        loop {
            self.skip_lines()?;
            if self.keyword("esac") {
                return Ok(Node::Case { subject, arms });
            }
            let patterns = self.patterns()?;
            let body = sequence(self.list()?);
            let closer = self.close(&[";;", ";&", ";;&", ";|", "esac"])?;
            arms.push(CaseArm { patterns, body, falls_through: !matches!(closer, ";;" | "esac") });
            if closer == "esac" {
                return Ok(Node::Case { subject, arms });
            }
        }
    }

    /// The `(a|b)` that starts an arm of a `case`.
    fn patterns(&mut self) -> Parsed<Vec<Word>> {
        if self.peek().is_none() {
            return Err(self.missing("esac"));
        }
        self.eat("(");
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
            if matches!(words.last().map(|word| &word.parts[..]), Some([Part::Bare(operator)]) if operator == "=~") {
                words.push(self.regex()?);
            } else if self.is_word_end(start) {
                let operator = self.eat_any(&["&&", "||", "(", ")", "<", ">"]).ok_or_else(|| self.missing("]]"))?;
                words.push(Word { parts: vec![Part::Bare(operator.into())], span: self.span_from(start) });
            } else {
                words.push(self.required_word()?);
            }
        }
    }
}
