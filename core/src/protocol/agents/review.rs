//! A past call, judged again for `replay`.

use serde::{Deserialize, Serialize};

use super::call::{self, ToolCall};
use super::given;
use super::work::Work;
use super::{Agent, unseen};
use crate::base::mask::mask;
use crate::judge::config::Mistake;
use crate::judge::guard::{Call, Context, Decision, Judgement, Source};
use crate::judge::policy::Approve;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reviewed {
    /// The command, or what is done to which files. Secrets are masked, here and in `reason`.
    pub call: String,
    pub cwd: String,
    pub decision: Decision,
    pub source: Source,
    pub rule: Option<String>,
    pub reason: String,
    pub is_command: bool,
    /// The agent would skip its prompt for this call if told to.
    pub can_approve: bool,
    /// It would be told to, as the policy stands.
    pub approved: bool,
    /// The least `approve` setting under which it would.
    pub approved_from: Option<Approve>,
}

/// `context.cwd` is where the session began. `judge` also gives the least setting that would approve the call.
/// `None` is a call that is not judged.
pub fn review(
    context: &Context<'_>,
    agent: Agent,
    payload: &[u8],
    mut judge: impl FnMut(&Context<'_>, Call<'_>) -> Result<(Judgement, Option<Approve>), Mistake>,
) -> Result<Option<Reviewed>, Mistake> {
    let Some(mut call) = ToolCall::read(context.host, agent, payload, context.cwd) else { return Ok(None) };
    call.project = Some(match agent {
        Agent::Claude | Agent::Gemini => context.cwd.into(),
        _ => call::project_around(context.host, context.cwd),
    });
    let (mut judgement, approval) = given::judge_with(
        &call,
        &call.context(context),
        |context| judge(context, call.work.as_call()),
        |(judgement, _)| judgement,
    )?;
    unseen::tighten(&call, &mut judgement);
    let is_command = matches!(call.work, Work::Command(..));
    let approved = judgement.verdict.is_approved() && call.can_approve;
    Ok(Some(Reviewed {
        call: call.work.shown(),
        cwd: call.cwd,
        decision: judgement.verdict.decision,
        source: judgement.verdict.source,
        rule: judgement.verdict.rule,
        reason: mask(&judgement.verdict.reason),
        is_command,
        can_approve: call.can_approve && is_command,
        approved,
        approved_from: approval.filter(|_| call.can_approve && is_command),
    }))
}
