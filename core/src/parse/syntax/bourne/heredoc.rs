//! Heredocs, whose bodies follow the line that names them.

use std::rc::Rc;

use super::reader::{BourneReader, Heredoc, InnerText, Unit};
use super::words::HEREDOC;
use crate::parse::syntax::error::{Parsed, SyntaxError};
use crate::parse::syntax::tree::{Node, Part, Redirect, RedirectKind, Script, Word};

impl Unit {
    /// Whether a heredoc of this unit has yet to be given its body.
    pub fn awaits_body(&self) -> bool {
        !self.awaited.is_empty() || !self.bodies.is_empty()
    }

    /// Puts each body in the place of its delimiter. A substitution's commands have been given theirs already.
    pub fn attach_bodies(&mut self, node: &mut Node) {
        if self.bodies.is_empty() {
            return;
        }
        let children: Vec<&mut Node> = match node {
            Node::Simple(simple) => return self.attach_to(&mut simple.redirects),
            Node::Redirected { body, redirects } => {
                self.attach_to(redirects);
                vec![body]
            }
            Node::Pipeline { stages: nodes, .. } | Node::Sequence(nodes) => nodes.iter_mut().collect(),
            Node::AndOr { first, rest } => rest.iter_mut().map(|(_, next)| next).chain([&mut **first]).collect(),
            Node::If { branches, otherwise } => {
                let branches = branches.iter_mut().flat_map(|(condition, body)| [condition, body]);
                branches.chain(otherwise.as_deref_mut()).collect()
            }
            Node::While { condition, body, .. } => vec![condition, body],
            Node::Always { body, cleanup } => vec![body, cleanup],
            Node::Background(body) | Node::Subshell(body) | Node::For { body, .. } | Node::CountingFor { body, .. } => {
                vec![body]
            }
            Node::Case { arms, .. } => arms.iter_mut().map(|arm| &mut arm.body).collect(),
            Node::Function { body, .. } => Rc::get_mut(body).into_iter().collect(),
            Node::Test { .. } | Node::Arithmetic(_) => Vec::new(),
        };
        for child in children {
            self.attach_bodies(child);
        }
    }

    fn attach_to(&mut self, redirects: &mut [Redirect]) {
        for redirect in redirects.iter_mut().filter(|redirect| redirect.kind == RedirectKind::Text) {
            if let Some(body) = self.bodies.remove(&redirect.word.span.start) {
                redirect.word = body;
            }
        }
    }
}

impl BourneReader<'_> {
    /// Notes a heredoc whose delimiter runs from `start` to here.
    pub fn await_heredoc(&mut self, start: usize, operator: &str) {
        let (delimiter, quoted) = unquote(self.slice(start, self.at));
        let start = self.span_from(start).start;
        self.unit.awaited.push(Heredoc { start, delimiter, quoted, strips_tabs: operator == "<<-" });
    }

    pub fn heredoc_bodies(&mut self) -> Parsed<()> {
        for heredoc in std::mem::take(&mut self.unit.awaited) {
            let start = self.at;
            let (body, end) = self.heredoc_text(&heredoc);
            let part = if heredoc.quoted { Part::Quoted(body.text) } else { self.reread(&body, expansions)? };
            let word = Word { parts: vec![part], span: self.span(start, end) };
            self.unit.bodies.insert(heredoc.start, word);
        }
        Ok(())
    }

    /// The body, and where it ends.
    fn heredoc_text(&mut self, heredoc: &Heredoc) -> (InnerText, usize) {
        let mut body = InnerText::starting_at(self.at);
        while self.peek().is_some() {
            let (line_start, kept) = (self.at, body.text.len());
            if heredoc.strips_tabs {
                body.leave_out(self.take_while(|byte| byte == b'\t').len());
            }
            let text_start = self.at;
            loop {
                let line = self.take_while(|byte| byte != b'\n');
                let has_newline = !self.take_char().is_empty();
                let is_escaped = line.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
                body.text.push_str(line);
                if heredoc.quoted || !has_newline || !is_escaped {
                    break;
                }
                body.text.pop();
                body.leave_out(2);
            }
            let after = body.text.get(kept..).and_then(|line| line.strip_prefix(&heredoc.delimiter));
            // Bash lets the `)` of a substitution follow the delimiter on its line.
            let closes = self.unit.closer == Some(")") && after.is_some_and(|after| after.contains(')'));
            if closes && self.slice(text_start, self.at).starts_with(&heredoc.delimiter) {
                self.at = text_start + heredoc.delimiter.len();
            } else if !matches!(after, Some("" | "\r")) {
                body.text.push('\n');
                continue;
            }
            body.text.truncate(kept);
            return (body, line_start);
        }
        (body, self.at)
    }
}

/// A mistake in a body fails only its own command, so it is kept as a substitution that cannot be read.
fn expansions(body: &mut BourneReader) -> Parsed<Part> {
    let mut parts = Vec::new();
    match body.parts(HEREDOC, &mut parts) {
        Err(SyntaxError::TooDeep) => return Err(SyntaxError::TooDeep),
        Err(error) => parts.push(Part::Command(Script { body: Vec::new(), error: Some(error) }.into())),
        Ok(()) => {}
    }
    Ok(Part::DoubleQuoted(parts))
}

/// A delimiter without its quotes, and whether it had any.
fn unquote(word: &str) -> (String, bool) {
    let (mut delimiter, mut quoted, mut open) = (String::new(), false, None);
    let mut characters = word.chars().peekable();
    while let Some(character) = characters.next() {
        let next = characters.peek().copied();
        match (character, open) {
            ('\\', None | Some('"')) if next == Some('\n') => _ = characters.next(),
            ('\\', None | Some('"')) if open.is_none() || matches!(next, Some('"' | '\\' | '$' | '`')) => {
                quoted = true;
                delimiter.extend(characters.next());
            }
            ('$', None) if matches!(next, Some('\'' | '"')) => {}
            ('\'' | '"', None) => (quoted, open) = (true, Some(character)),
            _ if open == Some(character) => open = None,
            _ => delimiter.push(character),
        }
    }
    (delimiter, quoted)
}
