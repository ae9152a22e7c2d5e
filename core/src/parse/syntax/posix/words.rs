//! Lowers conch-parser's words, and the bodies of heredocs.

use conch_parser::ast::{
    self, ComplexWord, DefaultParameter, DefaultParameterSubstitution, DefaultSimpleWord, DefaultWord,
    ParameterSubstitution, SimpleWord, TopLevelCommand, TopLevelWord,
};

use super::trail::{Trail, is_delimiter};
use crate::parse::syntax::assemble::{plain_parameter, push_bare, push_quoted};
use crate::parse::syntax::tree::{Operator, Parameter, Part, Script, Word};

/// Where a piece of a word stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Enclosure {
    None,
    DoubleQuotes,
    Heredoc,
    /// The `b` of `"${a:-b}"`, in which conch-parser forgets the double quotes.
    QuotedOperand,
}

fn pieces(word: &TopLevelWord<String>) -> &[DefaultWord] {
    match &word.0 {
        ComplexWord::Single(piece) => std::slice::from_ref(piece),
        ComplexWord::Concat(pieces) => pieces,
    }
}

impl Trail<'_> {
    pub fn next_word(&mut self, word: &TopLevelWord<String>) -> Option<Word> {
        self.skip_blanks();
        self.unquoted_word(Some(word))
    }

    pub fn unquoted_word(&mut self, word: Option<&TopLevelWord<String>>) -> Option<Word> {
        self.word(word, Enclosure::None)
    }

    fn word(&mut self, word: Option<&TopLevelWord<String>>, enclosure: Enclosure) -> Option<Word> {
        let (start, mut parts) = (self.at, Vec::new());
        for piece in word.map(pieces).unwrap_or_default() {
            match piece {
                ast::Word::Simple(piece) => self.piece(piece, enclosure, &mut parts)?,
                ast::Word::SingleQuoted(_) if enclosure == Enclosure::QuotedOperand => return None,
                ast::Word::SingleQuoted(text) => {
                    for expected in ["'", text, "'"] {
                        self.pass(expected)?;
                    }
                    push_quoted(&mut parts, text);
                }
                ast::Word::DoubleQuoted(pieces) => {
                    let mut inside = Vec::new();
                    self.pass("\"")?;
                    for piece in pieces {
                        self.piece(piece, Enclosure::DoubleQuotes, &mut inside)?;
                    }
                    self.pass("\"")?;
                    parts.push(Part::DoubleQuoted(inside));
                }
            }
        }
        Some(Word { parts, span: self.span_from(start) })
    }

    fn piece(&mut self, piece: &DefaultSimpleWord, enclosure: Enclosure, parts: &mut Vec<Part>) -> Option<()> {
        let text = match piece {
            SimpleWord::Literal(text) => text,
            SimpleWord::Star => "*",
            SimpleWord::Question => "?",
            SimpleWord::SquareOpen => "[",
            SimpleWord::SquareClose => "]",
            SimpleWord::Tilde => "~",
            SimpleWord::Colon => ":",
            SimpleWord::Escaped(character) => return self.escape(character, enclosure, parts),
            SimpleWord::Param(parameter) => {
                parts.push(self.parameter(parameter)?);
                return Some(());
            }
            SimpleWord::Subst(substitution) => {
                parts.push(self.substitution(substitution, enclosure)?);
                return Some(());
            }
        };
        self.pass(text)?;
        let is_quoted = matches!(enclosure, Enclosure::DoubleQuotes | Enclosure::Heredoc);
        // conch-parser reads `$$1` as `$` and `$1`, and knows nothing of `$'…'`, `$"…"` and `<(…)`.
        let misread_after_dollar: &[char] = if is_quoted { &['$'] } else { &['$', '\'', '"'] };
        let has_process = !is_quoted && (text.contains("<(") || text.contains(">("));
        if has_process || (text.ends_with('$') && self.rest().starts_with(misread_after_dollar)) {
            return None;
        }
        if !is_quoted {
            push_bare(parts, text);
        } else if !text.is_empty() {
            push_quoted(parts, text);
        }
        Some(())
    }

    fn escape(&mut self, character: &str, enclosure: Enclosure, parts: &mut Vec<Part>) -> Option<()> {
        self.pass("\\")?;
        self.pass(character)?;
        match (character, enclosure) {
            (_, Enclosure::QuotedOperand) | ("\n", Enclosure::Heredoc) => return None,
            ("\n", _) => {}
            ("\"", Enclosure::Heredoc) => push_quoted(parts, "\\\""),
            _ => push_quoted(parts, character),
        }
        Some(())
    }

    fn parameter(&mut self, parameter: &DefaultParameter) -> Option<Part> {
        self.pass("$")?;
        let has_braces = self.eat("{");
        let name = self.parameter_name(parameter)?;
        if has_braces {
            self.pass("}")?;
        }
        Some(plain_parameter(name))
    }

    fn parameter_name(&mut self, parameter: &DefaultParameter) -> Option<String> {
        let name = match parameter {
            ast::Parameter::Var(name) => name.clone(),
            ast::Parameter::Positional(number) => number.to_string(),
            special => special.to_string().split_off(1),
        };
        (name.is_ascii() && self.eat(&name)).then_some(name)
    }

    fn substitution(&mut self, substitution: &DefaultParameterSubstitution, enclosure: Enclosure) -> Option<Part> {
        use ParameterSubstitution as Conch;
        let (parameter, sign, operand) = match substitution {
            Conch::Command(commands) => return self.command_substitution(commands),
            Conch::Arith(_) => return self.arithmetic(),
            Conch::Len(parameter) => {
                self.pass("${#")?;
                let name = self.parameter_name(parameter).filter(|name| !matches!(&**name, "-" | "?" | "$" | "!"))?;
                return self.close_parameter(name, Operator::Length);
            }
            Conch::Default(_, parameter, operand) => (parameter, "-", operand),
            Conch::Assign(_, parameter, operand) => (parameter, "=", operand),
            Conch::Error(_, parameter, operand) => (parameter, "?", operand),
            Conch::Alternative(_, parameter, operand) => (parameter, "+", operand),
            Conch::RemoveSmallestPrefix(parameter, operand) => (parameter, "#", operand),
            Conch::RemoveLargestPrefix(parameter, operand) => (parameter, "##", operand),
            Conch::RemoveSmallestSuffix(parameter, operand) => (parameter, "%", operand),
            Conch::RemoveLargestSuffix(parameter, operand) => (parameter, "%%", operand),
        };
        self.pass("${")?;
        // After these two signs, bash reads what follows as the name.
        let name = self.parameter_name(parameter).filter(|name| name != "#" && name != "!")?;
        let colon = self.eat(":");
        self.pass(sign)?;
        let is_quoted = enclosure != Enclosure::None && !sign.starts_with(['#', '%']);
        let word = self.word(operand.as_ref(), if is_quoted { Enclosure::QuotedOperand } else { Enclosure::None })?;
        let operator = match sign {
            "-" => Operator::Default { colon, word },
            "=" => Operator::Assign { colon, word },
            "?" => Operator::Require { colon, word },
            "+" => Operator::Alternative { colon, word },
            "#" | "##" => Operator::TrimPrefix { longest: sign == "##", pattern: word },
            _ => Operator::TrimSuffix { longest: sign == "%%", pattern: word },
        };
        self.close_parameter(name, operator)
    }

    fn close_parameter(&mut self, name: String, operator: Operator) -> Option<Part> {
        self.pass("}")?;
        Some(Part::Parameter(Parameter { name, index: None, indirect: false, operator, zsh: None }.into()))
    }

    fn command_substitution(&mut self, commands: &[TopLevelCommand<String>]) -> Option<Part> {
        let closer = if self.eat("`") { "`" } else { self.pass("$(").map(|()| ")")? };
        let mut inside = self.starting_at(self.at);
        let body = inside.list(commands)?;
        inside.skip_lines()?;
        // `sh` ends backticks at the first one, quoted or not, and takes a layer of backslashes off what they hold.
        let is_misread = closer == "`" && inside.since(self.at).contains(['`', '\\']);
        if is_misread || inside.awaits_heredoc() {
            return None;
        }
        self.at = inside.at;
        self.pass(closer)?;
        Some(Part::Command(Script { body, error: None }.into()))
    }

    /// The evaluator works from an expression's text, in which conch-parser has allowed no expansion but `$name`.
    fn arithmetic(&mut self) -> Option<Part> {
        self.pass("$((")?;
        let (mut parts, mut depth) = (Vec::new(), 0_usize);
        while depth > 0 || !self.eat("))") {
            if self.eat("$") {
                let name = self.take_until(|next| !next.is_ascii_alphanumeric() && next != '_');
                parts.push(plain_parameter(Some(name).filter(|name| !name.is_empty())?.into()));
                continue;
            }
            let next = self.rest().get(..1).filter(|next| *next != "\\")?;
            match next {
                "(" => depth += 1,
                ")" => depth = depth.checked_sub(1)?,
                _ => {}
            }
            self.pass(next)?;
            push_bare(&mut parts, next);
        }
        Some(Part::Arithmetic(parts))
    }

    /// From after the `<<`. The body lies ahead, and is stepped over at the end of the line.
    pub fn heredoc(&mut self, body: &TopLevelWord<String>) -> Option<Word> {
        self.eat("-");
        self.skip_blanks();
        let typed = self.take_until(is_delimiter);
        let unquoted = ['\'', '"'].into_iter().find_map(|quote| typed.strip_prefix(quote)?.strip_suffix(quote));
        let delimiter = unquoted.unwrap_or(typed);
        if delimiter.contains(['\'', '"', '\\', '$', '`']) {
            return None;
        }
        let earlier = match self.heredocs.clone() {
            Some(earlier) => earlier,
            None => self.rest().find('\n').map(|line_end| self.at + line_end + 1..self.at + line_end + 1)?,
        };
        let mut ahead = self.starting_at(earlier.end);
        let mut word = ahead.word(Some(body), Enclosure::Heredoc)?;
        let text = ahead.since(earlier.end);
        // Bash lets a substitution's `)` follow the delimiter on its line.
        if text.lines().any(|line| line.starts_with(delimiter) && line.contains(')')) {
            return None;
        }
        word.parts = vec![if unquoted.is_some() { Part::Quoted(text.into()) } else { Part::DoubleQuoted(word.parts) }];
        if ahead.take_until(|next| next == '\n') != delimiter {
            return None;
        }
        ahead.eat("\n");
        self.heredocs = Some(earlier.start..ahead.at);
        Some(word)
    }
}
