//! Redirections.

use super::state::Bourne;
use crate::eval::process::{Outcome, Outlet, Scopes, perhaps};
use crate::facts::effects::Writing;
use crate::parse::syntax::{Descriptor, Node, Redirect, RedirectKind, Span};

/// A redirection with its word worked out.
pub struct Redirection<'n> {
    redirect: &'n Redirect,
    values: Vec<String>,
    span: Span,
}

impl Bourne<'_, '_> {
    pub(super) fn redirected_block(&mut self, body: &Node, redirects: &[Redirect]) -> Outcome {
        let redirections = self.expand_redirects(redirects);
        let (outer, dirs) = (self.process.streams.clone(), self.process.dirs.clone());
        let names_file = |redirection: &&Redirection| {
            !matches!(redirection.redirect.kind, RedirectKind::Text)
                && redirection.values.iter().any(|value| value != "/dev/null" && value.parse::<u32>().is_err())
        };
        let span = redirections.iter().find(names_file).map(|redirection| redirection.span);
        for dir in dirs.iter().rev() {
            (self.process.dirs, self.process.streams) = (dirs.moved_to(vec![dir.clone()]), outer.clone());
            if let Some(span) = span {
                self.process.begin_command(Vec::new(), span);
            }
            self.redirect(&redirections);
        }
        self.process.dirs = dirs;
        let outcome = self.run(body);
        self.process.streams = outer;
        outcome
    }

    pub(super) fn expand_redirects<'n>(&mut self, redirects: &'n [Redirect]) -> Vec<Redirection<'n>> {
        let expand = |redirect: &'n Redirect| {
            let values = match redirect.kind {
                RedirectKind::Text => self.expand_text(&redirect.word),
                _ => self.expand_word(&redirect.word).into_iter().flatten().collect(),
            };
            Redirection { redirect, values, span: self.process.frame.place_span(redirect.word.span) }
        };
        redirects.iter().map(expand).collect()
    }

    /// Applies redirections to the streams, recording the files that they open.
    pub(super) fn redirect(&mut self, redirections: &[Redirection<'_>]) {
        for redirection in redirections {
            self.because_of(redirection.span, |this| this.open(redirection));
        }
    }

    fn open(&mut self, Redirection { redirect, values, .. }: &Redirection<'_>) {
        let outlet = match (redirect.kind, values.first().map(String::as_str)) {
            (RedirectKind::Text | RedirectKind::Read, _) => {
                let is_text = redirect.kind == RedirectKind::Text;
                let content = |value: &String| if is_text { value.clone() } else { self.process.read_content(value) };
                let contents: Vec<String> = values.iter().map(content).collect();
                let input = if contents.len() > 1 { perhaps(&contents.concat()) } else { contents.concat() };
                if redirect.descriptor == Descriptor::Number(0) {
                    self.process.streams.set_input(Some(input.into()));
                } else if let Descriptor::Number(number) = redirect.descriptor {
                    self.process.disk.put_file(&format!("/dev/fd/{number}"), input);
                }
                return;
            }
            (RedirectKind::Duplicate, Some(number)) if redirect.descriptor == Descriptor::Number(0) => {
                let input = self.process.read_content(&format!("/dev/fd/{number}"));
                self.process.streams.set_input(Some(input.into()));
                return;
            }
            (RedirectKind::Duplicate, Some("-")) => Outlet::Nowhere,
            (RedirectKind::Duplicate, Some(number)) if number.trim_end_matches('-').parse::<u32>().is_ok() => {
                self.process.open_outlet(&[format!("/dev/fd/{}", number.trim_end_matches('-'))], Writing::Edit)
            }
            (RedirectKind::Append, _) => self.process.open_outlet(values, Writing::Append),
            (RedirectKind::ReadWrite, _) => self.process.open_outlet(values, Writing::Edit),
            (RedirectKind::Write | RedirectKind::Duplicate, _) => self.process.open_outlet(values, Writing::Replace),
        };
        match redirect.descriptor {
            Descriptor::Number(1) => self.process.streams.set_output(outlet),
            Descriptor::Number(2) => self.process.streams.set_errors(outlet),
            Descriptor::BothOutputs => {
                self.process.streams.set_output(outlet.clone());
                self.process.streams.set_errors(outlet);
            }
            _ => {}
        }
    }
}
