//! Lowers conch-parser's commands.

use std::rc::Rc;

use conch_parser::ast::{
    self, AndOr, CompoundCommandKind, DefaultCompoundCommand, DefaultListableCommand, DefaultPipeableCommand,
    DefaultRedirect, DefaultSimpleCommand, ListableCommand, PipeableCommand, RedirectOrCmdWord, RedirectOrEnvVar,
};

use super::trail::Trail;
use crate::parse::syntax::assemble::{all_arguments, and_or, pipeline, redirected, sequence};
use crate::parse::syntax::error::Span;
use crate::parse::syntax::tree::{Assignment, CaseArm, Connector, Descriptor, Node, Redirect, RedirectKind, Simple};

type ConchCommand = ast::TopLevelCommand<String>;
type ConchWord = ast::TopLevelWord<String>;

/// conch-parser takes these for the names of programs.
const RESERVED: [&str; 11] = ["then", "elif", "else", "fi", "do", "done", "esac", "}", "!", "coproc", "select"];

impl Trail<'_> {
    pub fn list(&mut self, commands: &[ConchCommand]) -> Option<Vec<Node>> {
        commands.iter().map(|command| self.list_item(command)).collect()
    }

    pub fn list_item(&mut self, command: &ConchCommand) -> Option<Node> {
        let (ast::Command::Job(chain) | ast::Command::List(chain)) = &command.0;
        let first = self.pipeline(&chain.first)?;
        let mut rest = Vec::new();
        for link in &chain.rest {
            let (operator, connector, next) = match link {
                AndOr::And(next) => ("&&", Connector::And, next),
                AndOr::Or(next) => ("||", Connector::Or, next),
            };
            self.token(operator)?;
            rest.push((connector, self.pipeline(next)?));
        }
        let node = and_or(first, rest);
        if matches!(command.0, ast::Command::Job(_)) {
            self.token("&")?;
            return Some(Node::Background(node.into()));
        }
        self.skip_blanks();
        // conch-parser would start the next command without a separator, as in `a b (c)`.
        let rest = self.rest();
        let ends_list = rest.is_empty() || rest.starts_with(['\n', ')', '`']) || rest.starts_with(";;");
        (ends_list || self.eat(";")).then_some(node)
    }

    fn pipeline(&mut self, command: &DefaultListableCommand) -> Option<Node> {
        let (negated, commands) = match command {
            ListableCommand::Single(command) => (false, std::slice::from_ref(command)),
            ListableCommand::Pipe(negated, commands) => (*negated, &commands[..]),
        };
        if negated {
            self.token("! ")?;
        }
        let mut stages = Vec::new();
        for command in commands {
            if !stages.is_empty() {
                self.token("|")?;
            }
            stages.push(self.command(command)?);
        }
        Some(pipeline(negated, stages))
    }

    fn command(&mut self, command: &DefaultPipeableCommand) -> Option<Node> {
        self.skip_lines()?;
        match command {
            PipeableCommand::Simple(simple) => self.simple(simple).map(Node::Simple),
            PipeableCommand::Compound(compound) => self.compound(compound),
            PipeableCommand::FunctionDef(name, _) if RESERVED.contains(&name.as_str()) => None,
            PipeableCommand::FunctionDef(name, body) => {
                for token in [name, "(", ")"] {
                    self.token(token)?;
                }
                Some(Node::Function { name: name.clone(), body: Rc::new(self.compound(body)?) })
            }
        }
    }

    /// A keyword or a bracket, and the commands that follow it.
    fn clause(&mut self, opener: &str, commands: &[ConchCommand]) -> Option<Node> {
        self.token(opener)?;
        self.list(commands).map(sequence)
    }

    fn compound(&mut self, compound: &DefaultCompoundCommand) -> Option<Node> {
        let (node, closer) = match &compound.kind {
            CompoundCommandKind::Brace(body) => (self.clause("{", body)?, "}"),
            CompoundCommandKind::Subshell(body) => (Node::Subshell(self.clause("(", body)?.into()), ")"),
            CompoundCommandKind::While(pair) => (self.while_loop("while", pair)?, "done"),
            CompoundCommandKind::Until(pair) => (self.while_loop("until", pair)?, "done"),
            CompoundCommandKind::If { conditionals, else_branch } => {
                (self.conditional(conditionals, else_branch.as_deref())?, "fi")
            }
            CompoundCommandKind::For { var, words, body } => (self.for_loop(var, words.as_deref(), body)?, "done"),
            CompoundCommandKind::Case { word, arms } => (self.case(word, arms)?, "esac"),
        };
        self.token(closer)?;
        let redirects = compound.io.iter().map(|redirect| self.redirect(redirect)).collect::<Option<_>>()?;
        Some(redirected(node, redirects))
    }

    fn while_loop(&mut self, keyword: &str, pair: &ast::GuardBodyPair<ConchCommand>) -> Option<Node> {
        let condition = self.clause(keyword, &pair.guard)?.into();
        Some(Node::While { until: keyword == "until", condition, body: self.clause("do", &pair.body)?.into() })
    }

    fn conditional(
        &mut self,
        pairs: &[ast::GuardBodyPair<ConchCommand>],
        otherwise: Option<&[ConchCommand]>,
    ) -> Option<Node> {
        let mut branches = Vec::new();
        for pair in pairs {
            let keyword = if branches.is_empty() { "if" } else { "elif" };
            branches.push((self.clause(keyword, &pair.guard)?, self.clause("then", &pair.body)?));
        }
        let otherwise = match otherwise {
            Some(commands) => Some(self.clause("else", commands)?.into()),
            None => None,
        };
        Some(Node::If { branches, otherwise })
    }

    fn for_loop(&mut self, name: &str, words: Option<&[ConchWord]>, body: &[ConchCommand]) -> Option<Node> {
        self.token("for")?;
        self.token(name)?;
        self.skip_lines()?;
        let words = match words {
            Some(words) => {
                self.pass("in")?;
                words.iter().map(|word| self.next_word(word)).collect::<Option<_>>()?
            }
            None => vec![all_arguments(self.span_from(self.at))],
        };
        self.skip_blanks();
        self.eat(";");
        Some(Node::For {
            name: name.into(),
            further: Vec::new(),
            words,
            select: false,
            body: self.clause("do", body)?.into(),
        })
    }

    fn case(&mut self, subject: &ConchWord, pairs: &[ast::PatternBodyPair<ConchWord, ConchCommand>]) -> Option<Node> {
        self.token("case")?;
        let subject = self.next_word(subject)?;
        self.token("in")?;
        let mut arms = Vec::new();
        for pair in pairs {
            self.skip_lines()?;
            self.eat("(");
            let mut patterns = Vec::new();
            for pattern in &pair.patterns {
                patterns.push(self.next_word(pattern)?);
                self.skip_blanks();
                self.eat("|");
            }
            arms.push(CaseArm { patterns, body: self.clause(")", &pair.body)?, falls_through: false });
            self.skip_lines()?;
            self.eat(";;");
        }
        Some(Node::Case { subject, arms })
    }

    fn simple(&mut self, command: &DefaultSimpleCommand) -> Option<Simple> {
        let start = self.at;
        let mut simple = Simple::default();
        for prefix in &command.redirects_or_env_vars {
            match prefix {
                RedirectOrEnvVar::Redirect(redirect) => simple.redirects.push(self.redirect(redirect)?),
                RedirectOrEnvVar::EnvVar(name, value) => {
                    simple.assignments.push(self.assignment(name, value.as_ref())?)
                }
            }
        }
        for argument in &command.redirects_or_cmd_words {
            match argument {
                RedirectOrCmdWord::Redirect(redirect) => simple.redirects.push(self.redirect(redirect)?),
                RedirectOrCmdWord::CmdWord(word) => {
                    let word = self.next_word(word)?;
                    if self.is_more_than_a_word(word.span, simple.words.is_empty()) {
                        return None;
                    }
                    simple.words.push(word);
                }
            }
        }
        simple.span = self.span_from(start);
        Some(simple)
    }

    /// Whether the word that has just passed is a keyword, or bash's `a+=b`, `{name}>` or `70000>`.
    fn is_more_than_a_word(&self, span: Span, is_program: bool) -> bool {
        let typed = self.since(span.start);
        let could_be_descriptor = typed.ends_with('}') || typed.bytes().all(|byte| byte.is_ascii_digit());
        let is_descriptor = could_be_descriptor && self.rest().starts_with(['<', '>']);
        is_descriptor || (is_program && (RESERVED.contains(&typed) || typed.contains("+=")))
    }

    fn assignment(&mut self, name: &str, value: Option<&ConchWord>) -> Option<Assignment> {
        self.skip_blanks();
        if !name.is_ascii() || !self.eat(name) || !self.eat("=") {
            return None;
        }
        Some(Assignment { name: name.into(), index: None, append: false, value: self.unquoted_word(value)? })
    }

    fn redirect(&mut self, redirect: &DefaultRedirect) -> Option<Redirect> {
        let (operator, kind, number, word) = match redirect {
            ast::Redirect::Read(number, word) => ("<", RedirectKind::Read, number, word),
            ast::Redirect::Write(number, word) => (">", RedirectKind::Write, number, word),
            ast::Redirect::Clobber(number, word) => (">|", RedirectKind::Write, number, word),
            ast::Redirect::Append(number, word) => (">>", RedirectKind::Append, number, word),
            ast::Redirect::ReadWrite(number, word) => ("<>", RedirectKind::ReadWrite, number, word),
            ast::Redirect::DupRead(number, word) => ("<&", RedirectKind::Duplicate, number, word),
            ast::Redirect::DupWrite(number, word) => (">&", RedirectKind::Duplicate, number, word),
            ast::Redirect::Heredoc(number, word) => ("<<", RedirectKind::Text, number, word),
        };
        self.skip_blanks();
        self.take_until(|next| !next.is_ascii_digit());
        self.pass(operator)?;
        let word = if kind == RedirectKind::Text { self.heredoc(word)? } else { self.next_word(word)? };
        let number = number.map_or(u32::from(operator.starts_with('>')), u32::from);
        Some(Redirect { descriptor: Descriptor::Number(number), kind, word })
    }
}
