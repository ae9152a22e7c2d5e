//! Lines, lists and compound commands, read into outlines.

use std::mem;

use super::Dialect;
use super::outline::{Leaf, Outline};
use super::reader::{Line, Reader, Result};
use crate::parse::syntax::{Node, Operator, Parameter, Part, Script, Simple, SyntaxError, Word};

/// The most links of one chain that a library is shown at once.
const PIECE_LINKS: usize = 32;

/// What `list` returns at the end of the text or of a top-level line.
const END: &str = "";

impl Reader<'_> {
    /// Every line up to the first syntax error.
    pub fn script(&mut self) -> Script {
        let mut script = Script::default();
        while self.peek().is_some() && script.error.is_none() {
            let start = self.at;
            let mut line = self.commands(END);
            if matches!(line, Err(SyntaxError::Invalid { .. })) && self.dialect == Dialect::Bash {
                self.dialect = Dialect::Zsh;
                line = self.rewind(start).and_then(|()| self.commands(END)).or(line);
            }
            match line {
                Ok(nodes) => script.body.extend(nodes),
                Err(error) => script.error = Some(error),
            }
        }
        script
    }

    /// The commands of `$(…)` and its kin, after the opening bracket.
    pub fn substitution(&mut self, closer: &'static str) -> Result<Box<Script>> {
        Ok(Script { body: self.nested(|reader| reader.commands(closer))?, error: None }.into())
    }

    fn commands(&mut self, closer: &'static str) -> Result<Vec<Node>> {
        let start = self.at;
        let outer = mem::replace(&mut self.line, Line { closer, ..Line::default() });
        let mut outline = Outline::default();
        let stop = self.list(&mut outline, closer == END);
        let line = mem::replace(&mut self.line, outer);
        self.check_closer(stop?, closer)?;
        line.leaves.assemble(&outline, self.dialect, self.span_from(start))
    }

    fn check_closer(&self, found: &str, closer: &str) -> Result<()> {
        match found {
            _ if found == closer => Ok(()),
            END => Err(self.missing(closer)),
            _ => Err(self.misplaced(found)),
        }
    }

    /// Outlines commands and the operators between them. Returns the token that ended the list.
    fn list(&mut self, outline: &mut Outline, one_line: bool) -> Result<&'static str> {
        let start = self.at;
        // For the current pipeline, `&&` chain and list: where it starts in the outline, and its links so far.
        let mut chains = [(outline.text.len(), 0); 3];
        loop {
            self.skip_blanks();
            if let Some(stop) = self.terminator() {
                return Ok(stop);
            }
            let operator = if self.newline()? {
                if one_line && !matches!(outline.last, Some("&&" | "||" | "|")) {
                    return Ok(END);
                }
                if !outline.ends_in_name() {
                    continue;
                }
                ";"
            } else if let Some(operator) = self.operator() {
                operator
            } else {
                let (negated, prefixed) = if outline.last == Some("|") { (false, false) } else { self.prefixes() };
                if negated {
                    chains[0].0 = outline.token("!").text.len();
                }
                let command = if prefixed && self.at_command_end() { self.nothing() } else { self.command()? };
                outline.name(command);
                continue;
            };
            let level = match operator {
                "|" => 0,
                "&&" | "||" => 1,
                _ => 2,
            };
            let Some((inner, [(chain_start, links), ..])) = chains.split_at_mut_checked(level) else { continue };
            *links += 1;
            if *links % PIECE_LINKS != 0 {
                outline.token(operator);
            } else if operator == "&" {
                self.cut(outline.token("&"), *chain_start, start).token(";");
            } else {
                self.cut(outline, *chain_start, start).token(operator);
            }
            inner.fill((outline.text.len(), 0));
        }
    }

    /// Makes the outline from `from` onwards a piece of its own.
    fn cut<'o>(&mut self, outline: &'o mut Outline, from: usize, start: usize) -> &'o mut Outline {
        let piece = outline.text.split_off(from);
        outline.name(self.piece(piece, start))
    }

    fn piece(&mut self, outline: String, start: usize) -> usize {
        self.line.leaves.add(Leaf::Piece { outline, redirects: Vec::new(), span: self.span_from(start) })
    }

    fn nothing(&mut self) -> usize {
        self.line.leaves.add(Leaf::Node(Node::Simple(Simple { span: self.span_from(self.at), ..Simple::default() })))
    }

    fn terminator(&mut self) -> Option<&'static str> {
        match self.peek() {
            None => Some(END),
            Some(b';') if self.dialect == Dialect::Zsh && self.eat(";|") => Some(";;&"),
            Some(b';' | b')') => self.eat_any(&[";;&", ";;", ";&", ")"]),
            Some(b'}') if self.line.closer == "}" => self.eat_any(&["}"]),
            _ => self.any_keyword(&["then", "elif", "else", "fi", "do", "done", "esac", "}"]),
        }
    }

    fn operator(&mut self) -> Option<&'static str> {
        if self.dialect != Dialect::Posix && self.sees("&>") {
            return None;
        }
        if self.dialect == Dialect::Zsh && self.eat("&|") {
            return Some("&");
        }
        // The command before `|&` has already been given its `2>&1`.
        self.eat_any(&["&&", "||", "|&", "|", "&", ";"]).map(|operator| if operator == "|&" { "|" } else { operator })
    }

    /// Takes each `!` and `time`. Returns whether they negate, and whether there were any.
    fn prefixes(&mut self) -> (bool, bool) {
        let (start, mut negated) = (self.at, false);
        loop {
            let before = self.at;
            if self.keyword("!") {
                negated = !negated;
            } else if self.dialect != Dialect::Posix && self.keyword("time") {
                self.skip_blanks();
                while self.any_keyword(&["-p", "--"]).is_some() {
                    self.skip_blanks();
                }
                // Any other option was meant for the program of that name.
                if self.sees("-") {
                    self.at = before;
                }
            }
            if self.at == before {
                return (negated, self.at > start);
            }
            self.skip_blanks();
        }
    }

    fn at_command_end(&self) -> bool {
        matches!(self.peek(), None | Some(b'\n' | b';' | b')'))
    }

    fn command(&mut self) -> Result<usize> {
        let start = self.at;
        if let Some(compound) = self.compound()? {
            return Ok(compound);
        }
        if self.keyword("coproc") {
            return self.coprocess(start);
        }
        if self.keyword("function") {
            self.skip_blanks();
            let name = self.required_word()?;
            self.empty_parentheses();
            return self.function(&name, start);
        }
        let simple = self.simple()?;
        if let ([name], [], []) = (&simple.words[..], &simple.assignments[..], &simple.redirects[..])
            && self.empty_parentheses()
        {
            return self.function(name, start);
        }
        Ok(self.line.leaves.add(Leaf::Node(Node::Simple(simple))))
    }

    fn compound_or_simple(&mut self) -> Result<usize> {
        if let Some(compound) = self.compound()? {
            return Ok(compound);
        }
        let simple = self.simple()?;
        Ok(self.line.leaves.add(Leaf::Node(Node::Simple(simple))))
    }

    fn empty_parentheses(&mut self) -> bool {
        let start = self.at;
        let found = ["(", ")"].iter().all(|token| {
            self.skip_blanks();
            self.eat(token)
        });
        if !found {
            self.at = start;
        }
        found
    }

    fn function(&mut self, name: &Word, start: usize) -> Result<usize> {
        let text = name.parts.iter().filter_map(|part| match part {
            Part::Bare(text) | Part::Quoted(text) => Some(text.as_str()),
            _ => None,
        });
        let mut outline = Outline::default();
        outline.name(self.line.leaves.add(Leaf::FunctionName(text.collect()))).token("() {");
        self.skip_lines()?;
        outline.name(self.compound_or_simple()?).keyword("}");
        Ok(self.piece(outline.text, start))
    }

    fn coprocess(&mut self, start: usize) -> Result<usize> {
        self.skip_blanks();
        let unnamed = self.at;
        if self.opener().is_none() {
            self.name();
            self.skip_blanks();
        }
        if self.at == unnamed || self.opener().is_none() {
            self.at = unnamed;
        }
        let mut outline = Outline::default();
        outline.name(self.compound_or_simple()?).token("&");
        Ok(self.piece(outline.text, start))
    }

    fn opener(&self) -> Option<&'static str> {
        if self.sees("(") {
            return Some("(");
        }
        let opener = ["{", "if", "for", "while", "until", "case", "select", "[["]
            .into_iter()
            .find(|word| self.sees_keyword(word))?;
        (opener != "[[" || self.dialect != Dialect::Posix).then_some(opener)
    }

    /// A compound command with its redirections, if one starts here.
    fn compound(&mut self) -> Result<Option<usize>> {
        let Some(opener) = self.opener() else { return Ok(None) };
        let start = self.at;
        let mut outline = Outline::default();
        self.nested(|reader| reader.compound_body(opener, &mut outline))?;
        let span = self.span_from(start);
        let redirects = self.trailing_redirects()?;
        Ok(Some(self.line.leaves.add(Leaf::Piece { outline: outline.text, redirects, span })))
    }

    fn compound_body(&mut self, opener: &'static str, outline: &mut Outline) -> Result<()> {
        let start = self.at;
        if self.dialect != Dialect::Posix
            && let Some(parts) = self.arithmetic()?
        {
            let node = Node::Arithmetic(Word { parts, span: self.span_from(start) });
            outline.name(self.line.leaves.add(Leaf::Node(node)));
            return Ok(());
        }
        if self.dialect == Dialect::Zsh && self.empty_parentheses() {
            // A function without a name runs at once.
            self.skip_lines()?;
            outline.name(self.compound_or_simple()?);
            return Ok(());
        }
        self.eat(opener);
        match opener {
            "(" => self.clause(outline.token("("), ")"),
            "{" => self.clause(outline.token("{"), "}"),
            "if" => self.if_clauses(outline.token("if"), start),
            "case" => self.case_arms(outline.token("case")),
            "for" | "select" => self.for_loop(outline.token("for"), opener == "select"),
            "[[" => {
                let node = Node::Test { words: self.test_words()?, span: self.span_from(start) };
                outline.name(self.line.leaves.add(Leaf::Node(node)));
                Ok(())
            }
            _ => self.clause(outline.token(opener), "do").and_then(|()| self.clause(outline, "done")),
        }
    }

    fn clause(&mut self, outline: &mut Outline, closer: &'static str) -> Result<()> {
        let stop = self.list(outline, false)?;
        outline.keyword(closer);
        self.check_closer(stop, closer)
    }

    fn if_clauses(&mut self, outline: &mut Outline, start: usize) -> Result<()> {
        for branches in 1.. {
            self.clause(outline, "then")?;
            match self.list(outline, false)? {
                "elif" if branches % PIECE_LINKS == 0 => {
                    let earlier = self.piece(mem::take(outline.keyword("fi")).text, start);
                    let empty = self.line.leaves.add(Leaf::Node(Node::Sequence(Vec::new())));
                    outline.token("if").name(earlier).keyword("then").name(empty).keyword("elif");
                }
                "elif" => _ = outline.keyword("elif"),
                "else" => return self.clause(outline.keyword("else"), "fi"),
                stop => {
                    self.check_closer(stop, "fi")?;
                    break;
                }
            }
        }
        outline.keyword("fi");
        Ok(())
    }

    fn for_loop(&mut self, outline: &mut Outline, select: bool) -> Result<()> {
        self.skip_blanks();
        let (start, body) = (self.at, Box::new(Node::Sequence(Vec::new())));
        let header = match self.arithmetic()? {
            Some(parts) => Node::CountingFor { header: Word { parts, span: self.span_from(start) }, body },
            None => {
                self.required_word()?;
                Node::For { name: self.slice(start, self.at).into(), words: self.loop_words()?, select, body }
            }
        };
        outline.name(self.line.leaves.add(Leaf::Node(header))).token("in ; do");
        self.skip_blanks();
        self.eat(";");
        self.skip_lines()?;
        if self.keyword("do") {
            return self.clause(outline, "done");
        }
        if self.dialect != Dialect::Zsh && !self.sees_keyword("{") {
            return Err(self.missing("do"));
        }
        outline.name(self.compound_or_simple()?).keyword("done");
        Ok(())
    }

    fn loop_words(&mut self) -> Result<Vec<Word>> {
        self.skip_lines()?;
        if self.dialect == Dialect::Zsh {
            // Further names, as in `for key value in`, stay unset.
            while !self.sees_keyword("in") && !self.sees_keyword("do") && !self.name().is_empty() {
                self.skip_blanks();
            }
            if self.eat("(") {
                return self.array();
            }
        }
        if !self.keyword("in") {
            let all = Parameter { name: "@".into(), index: None, indirect: false, operator: Operator::None };
            let parts = vec![Part::DoubleQuoted(vec![Part::Parameter(all.into())])];
            return Ok(vec![Word { parts, span: self.span_from(self.at) }]);
        }
        let mut words = Vec::new();
        while let Some(word) = self.next_word()? {
            words.push(word);
        }
        Ok(words)
    }

    fn case_arms(&mut self, outline: &mut Outline) -> Result<()> {
        let subject = self.required_word()?;
        outline.name(self.line.leaves.add(Leaf::Words(vec![subject]))).token("in\n");
        self.skip_lines()?;
        if !self.keyword("in") {
            return Err(self.missing("in"));
        }
        loop {
            self.skip_lines()?;
            if self.keyword("esac") {
                break;
            }
            self.eat("(");
            let mut patterns = Vec::new();
            while patterns.is_empty() || self.eat("|") {
                patterns.push(self.required_word()?);
                self.skip_blanks();
            }
            self.expect(")")?;
            outline.name(self.line.leaves.add(Leaf::Words(patterns))).token(")");
            match self.list(outline, false)? {
                stop @ (";;" | ";&" | ";;&") => _ = outline.token(stop),
                stop => {
                    self.check_closer(stop, "esac")?;
                    outline.token(";;");
                    break;
                }
            }
        }
        outline.token("esac");
        Ok(())
    }

    /// The operands and operators of `[[ … ]]`.
    fn test_words(&mut self) -> Result<Vec<Word>> {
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
