//! The one place that runs the pipeline: settings, evaluation, built-in rules, policy, model, verdict.

mod verdict;

use serde::{Deserialize, Serialize};

pub use verdict::{Decision, Source, Verdict};

use crate::analysis::Analysis;
use crate::config::Mistake;
use crate::effects::{Class, Facts};
use crate::eval::{self, FileAccess};
use crate::host::Host;
use crate::machine::{Additions, DefaultWorkspace, Location, Machine, Workspace};
use crate::model::{Reply, Request};
use crate::rules::{self, Finding};
use crate::syntax::{Shell, Span};

/// Where a call is made.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub host: &'a dyn Host,
    pub workspace: &'a dyn Workspace,
    pub cwd: &'a str,
    /// The project root, where the caller names one.
    pub root: Option<&'a str>,
    /// The agent's project directory.
    pub project: Option<&'a str>,
    /// One policy file in place of those that would be found.
    pub policy: Option<&'a str>,
    /// Whether the caller can put a [`Question`] to the model.
    pub online: bool,
}

impl<'a> Context<'a> {
    pub fn new(host: &'a dyn Host, cwd: &'a str) -> Self {
        Self { host, workspace: &DefaultWorkspace, cwd, root: None, project: None, policy: None, online: false }
    }
}

/// What an agent is about to do.
#[derive(Clone, Copy, Debug)]
pub enum Call<'a> {
    Command(&'a str, Shell),
    Files(&'a [FileAccess]),
}

/// A verdict, and how it was reached.
pub struct Judgement {
    pub verdict: Verdict,
    /// Whether a hook may skip the user's prompt.
    pub approved: bool,
    /// What the deciding rule points at.
    pub cause: Option<Cause>,
    /// Where this is set, the host makes its request, and [`Question::answer`] replaces `verdict`.
    pub question: Option<Question>,
    /// Lines for the user, on the standard error: a policy's mistake, or debugging output. Never for an agent.
    pub notes: Vec<String>,
    /// The decision log, where the user keeps one.
    pub log: Option<String>,
    pub facts: Facts,
    /// Every built-in objection, whatever the policy made of it.
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    /// An index into [`Facts::commands`], unless the rule matched the text as a whole.
    pub command: Option<usize>,
    pub span: Span,
}

/// A call on which the model has the last word. It survives a trip through JSON, so a host need keep no state.
#[derive(Clone, Serialize, Deserialize)]
pub struct Question {
    pub request: Request,
}

impl Question {
    pub fn answer(&self, _reply: &Reply) -> Verdict {
        Verdict::new(Decision::Deny, Source::Fallback, "The model's answer was not read.")
    }
}

/// Judges calls. It keeps parsed settings between them, and notices an edited file at the next.
#[derive(Default)]
pub struct Guard {}

impl Guard {
    pub fn new() -> Self {
        Self::default()
    }

    /// Fails only on a malformed config, which a hook answers with [`misconfigured`].
    pub fn check(&mut self, context: &Context<'_>, call: Call<'_>) -> Result<Judgement, Mistake> {
        let location = Location::find(context.host, context.workspace, context.cwd, context.root, context.project);
        let additions = Additions::default();
        let machine = Machine::new(context.host, context.workspace, &location, &additions);
        let facts = match call {
            Call::Command(text, shell) => eval::evaluate(&machine, text, shell),
            Call::Files(accesses) => eval::evaluate_accesses(&machine, accesses),
        };
        let findings = rules::findings(&machine, &facts);
        let deciding = findings.iter().find(|finding| finding.rule.floor).or(findings.first());
        let verdict = match deciding {
            Some(finding) => Verdict::new(Decision::Deny, Source::Denylist, &finding.reason)
                .with_rule(finding.rule.id)
                .with_hint(&finding.hint),
            None if facts.exceeded.is_some() => Verdict::new(Decision::Deny, Source::Denylist, "It is past a limit."),
            None if facts.commands.iter().all(|command| command.class() == Class::SafeRead) => {
                Verdict::new(Decision::Allow, Source::Allowlist, "It only reads.")
            }
            None => Verdict::new(Decision::Allow, Source::LocalOnly, "No rule objects."),
        };
        let cause = deciding.map(|finding| Cause { command: Some(finding.command), span: finding.span });
        Ok(Judgement { verdict, approved: false, cause, question: None, notes: Vec::new(), log: None, facts, findings })
    }

    /// The facts alone. Fails on a malformed config or policy.
    pub fn analyze(&mut self, context: &Context<'_>, call: Call<'_>) -> Result<Analysis, Mistake> {
        self.check(context, call).map(|judgement| Analysis::new(&judgement.facts, &judgement.findings))
    }
}

/// The verdict where the settings cannot be read.
pub fn misconfigured() -> Verdict {
    Verdict::new(Decision::Deny, Source::Fallback, "bashguard's setup has a mistake, so nothing can be judged.")
        .with_hint("Ask the user to run `bashguard doctor`.")
}

/// The verdict after a call trapped, for a host to fetch from a fresh instance. It follows the user's fail mode.
pub fn trapped(_context: &Context<'_>) -> Verdict {
    Verdict::new(Decision::Deny, Source::Fallback, "bashguard failed while judging this.")
}
