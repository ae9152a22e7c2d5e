//! The one place that runs the pipeline: settings, evaluation, built-in rules, policy, model, verdict.

mod consent;
mod decide;
mod question;
pub mod reports;
mod settings;
mod verdict;

pub use crate::judge::policy::Decision;
pub use question::Question;
pub use settings::Bearings;
pub use verdict::{Source, Verdict};

use crate::base::host::Host;
use crate::catalog::mcp::McpCall;
use crate::eval::{self, FileAccess};
use crate::facts::effects::Facts;
use crate::judge::config::{Cache, Config, FailMode, Log, Mistake, is_switched_on};
use crate::judge::policy::{self, Approve};
use crate::judge::rules::{self, Objection};
use crate::loss::AtRisk;
use crate::parse::syntax::{Shell, Span};
use crate::world::machine::{DefaultWorkspace, Machine, Workspace};
use crate::world::store::Ground;
use decide::Case;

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
    pub caller: Caller,
    /// The name of the agent's tool that is called, for a policy's `tool`.
    pub tool: Option<&'a str>,
    /// More directories that count as the workspace.
    pub roots: &'a [String],
    /// The places that a person has opened.
    pub consent: &'a [Ground],
    pub foresight: Foresight,
}

/// When to work out what would have to be copied, which takes a look at git's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foresight {
    Never,
    UnlessDenied,
    Always,
}

/// Who waits for the verdict. The model is never given longer than they will wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    Direct,
    Hook,
    OpenCodePlugin,
}

impl<'a> Context<'a> {
    pub fn new(host: &'a dyn Host, cwd: &'a str) -> Self {
        Self {
            host,
            workspace: &DefaultWorkspace,
            cwd,
            root: None,
            project: None,
            policy: None,
            online: false,
            caller: Caller::Direct,
            tool: None,
            roots: &[],
            consent: &[],
            foresight: Foresight::Never,
        }
    }
}

/// What an agent is about to do.
#[derive(Clone, Copy, Debug)]
pub enum Call<'a> {
    Command(&'a str, Shell),
    Files(&'a [FileAccess]),
    Mcp(&'a McpCall),
}

/// A verdict, and how it was reached.
pub struct Judgement {
    pub verdict: Verdict,
    /// What the deciding rule points at.
    pub cause: Option<Cause>,
    /// Where this is set, the host makes its request, and [`Question::answer`] replaces `verdict`.
    pub question: Option<Question>,
    /// Lines for the user, on the standard error: a policy's mistake, or debugging output. Never for an agent.
    pub notes: Vec<String>,
    /// The decision log, where one is kept.
    pub log: Option<Log>,
    pub facts: Facts,
    /// Every built-in objection, whatever the policy made of it.
    pub objections: Vec<Objection>,
    /// All that stands in the call's way, and that a person's yes would have to cover.
    pub grounds: Vec<Ground>,
    /// These two are there only as the context's [`Foresight`] asks.
    pub at_risk: Option<AtRisk>,
    pub bearings: Option<Bearings>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    /// An index into [`Facts::commands`], unless the rule matched the text as a whole.
    pub command: Option<usize>,
    pub span: Span,
}

/// Judges calls. It keeps parsed settings between them, and notices an edited file at the next.
#[derive(Default)]
pub struct Guard {
    policies: Cache<policy::PolicyFile>,
    configs: Cache<Config>,
}

impl Guard {
    pub fn new() -> Self {
        Self::default()
    }

    /// Fails only on a malformed config, which a hook answers with [`misconfigured`].
    pub fn check(&mut self, context: &Context<'_>, call: Call<'_>) -> Result<Judgement, Mistake> {
        let settings = self.settings(context);
        let config = settings.config.as_ref().map_err(Mistake::clone)?;
        let mistakes: Vec<_> = settings.policy.mistakes().map(Mistake::to_string).collect();
        let mut judgement = if !mistakes.is_empty() {
            Judgement { notes: mistakes, ..misconfigured().into() }
        } else if settings.is_disabled(context.host) {
            Verdict::new(Decision::Allow, Source::Disabled, "bashguard is switched off.").into()
        } else {
            settings.with_machine(context, |machine| {
                let facts = call.evaluate(machine);
                let machine = &*machine.with_worktrees(&facts.new_worktrees);
                let objections = rules::objections(machine, &facts);
                let case = Case {
                    context,
                    call,
                    settings: &settings,
                    config,
                    machine,
                    facts: &facts,
                    objections: &objections,
                };
                let mut judgement = case.decide();
                if context.foresight != Foresight::Never {
                    let is_wanted =
                        context.foresight == Foresight::Always || judgement.verdict.decision != Decision::Deny;
                    judgement.at_risk =
                        (is_wanted && config.copies.enabled).then(|| AtRisk::of(machine, &facts, config.copies.caps()));
                    judgement.bearings = Some(settings.bearings(machine));
                    judgement.note_deciding_ground();
                }
                Judgement { facts, objections, ..judgement }
            })
        };
        judgement.log = config.log.file.is_some().then(|| config.log.clone());
        if is_switched_on(context.host, "BASHGUARD_DEBUG") {
            let trace = settings.trace(context.host, &judgement);
            judgement.notes.extend(trace);
        }
        Ok(judgement)
    }

    /// The facts and the built-in objections, with no verdict. Fails on a malformed config or policy.
    pub fn examine(&mut self, context: &Context<'_>, call: Call<'_>) -> Result<(Facts, Vec<Objection>), Mistake> {
        Ok(self.sound_settings(context)?.with_machine(context, |machine| {
            let facts = call.evaluate(machine);
            let objections = rules::objections(&machine.with_worktrees(&facts.new_worktrees), &facts);
            (facts, objections)
        }))
    }

    /// The lowest `approve` level under which a judged call would skip its prompt, whatever the level is now.
    pub fn approval(&mut self, context: &Context<'_>, judgement: &Judgement) -> Option<Approve> {
        if judgement.verdict.decision != Decision::Allow || !judgement.objections.is_empty() {
            return None;
        }
        self.settings(context).with_machine(context, |machine| policy::lowest_level(machine, &judgement.facts))
    }
}

impl Call<'_> {
    /// The command, or what is done to which files.
    pub(crate) fn written(&self) -> String {
        match self {
            Self::Command(text, _) => (*text).into(),
            Self::Files(accesses) => accesses.iter().map(FileAccess::to_string).collect::<Vec<_>>().join("; "),
            Self::Mcp(call) => call.written(),
        }
    }

    fn evaluate(self, machine: &Machine<'_>) -> Facts {
        match self {
            Self::Command(text, shell) => eval::evaluate(machine, text, shell),
            Self::Files(accesses) => eval::evaluate_accesses(machine, accesses),
            Self::Mcp(call) => eval::evaluate_mcp(machine, call),
        }
    }

    /// Empty for any tool but a shell.
    fn text(&self) -> &str {
        if let Self::Command(text, _) = self { text } else { "" }
    }
}

impl From<Verdict> for Judgement {
    fn from(verdict: Verdict) -> Self {
        let (notes, objections, facts) = (Vec::new(), Vec::new(), Facts::default());
        Self {
            verdict,
            cause: None,
            question: None,
            notes,
            log: None,
            facts,
            objections,
            grounds: Vec::new(),
            at_risk: None,
            bearings: None,
        }
    }
}

const ASK_THE_USER: &str = "If it is needed, ask the user to do it.";
const SEE_DOCTOR: &str = "Ask the user to run `bashguard doctor`.";

/// The verdict where the settings cannot be read.
pub fn misconfigured() -> Verdict {
    Verdict::new(Decision::Deny, Source::Fallback, "bashguard's setup has a mistake, so nothing can be judged.")
        .with_hint(SEE_DOCTOR)
}

/// The verdict after a call trapped, for a host to fetch from a fresh instance. It follows the user's fail mode.
pub fn trapped(context: &Context<'_>) -> Verdict {
    let config = Guard::new().sound_settings(context).and_then(|settings| settings.config);
    let fail_mode = config.map_or(FailMode::Closed, |config| config.policy.fail_mode);
    fallback(fail_mode, "bashguard failed while judging this.".into())
}

fn fallback(fail_mode: FailMode, reason: String) -> Verdict {
    match fail_mode {
        FailMode::Open => Verdict::new(Decision::Allow, Source::Fallback, reason),
        FailMode::Closed => Verdict::new(Decision::Deny, Source::Fallback, reason).with_hint(SEE_DOCTOR),
    }
}
