//! One hook call, from payload to reply.

use serde::{Deserialize, Serialize};

use super::call::ToolCall;
use super::{Agent, LogEntry, unseen};
use crate::judge::config::Mistake;
use crate::judge::guard::{self, Call, Context, Decision, Judgement, Source, Verdict};

/// The largest payload that is judged. A host need read only one byte more.
pub const MAX_PAYLOAD_BYTES: usize = 64 << 20;

/// What a host does for one hook call. It exits 0 whatever the verdict.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HookReply {
    /// To be printed as it is. It is often empty.
    pub stdout: String,
    /// `None` where the payload holds nothing to judge.
    pub verdict: Option<Verdict>,
    pub log: Option<LogEntry>,
}

/// What the agent is told to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Allow,
    Approve,
    Ask,
    Deny,
}

/// Has `judge` judge the call in a payload, and words the reply. `context.cwd` serves only where the payload names
/// no directory.
pub fn decide(
    context: &Context<'_>,
    agent: Agent,
    payload: &[u8],
    judge: impl FnOnce(&Context<'_>, Call<'_>) -> Result<Judgement, Mistake>,
) -> HookReply {
    if payload.len() > MAX_PAYLOAD_BYTES {
        return refuse_oversized(agent);
    }
    let Some(call) = ToolCall::read(context.host, agent, payload, context.cwd) else {
        return HookReply { stdout: agent.silence().into(), ..HookReply::default() };
    };
    let Ok(mut judgement) = judge(&call.context(context), call.work.as_call()) else {
        return deny(call.agent, guard::misconfigured());
    };
    unseen::tighten(&call, &mut judgement);
    let Judgement { verdict, log, .. } = judgement;
    let outcome = Outcome::new(verdict.decision, call.can_ask, verdict.is_approved() && call.can_approve);
    let log = log.and_then(|log| LogEntry::new(context.host, log, &call, &verdict, outcome));
    HookReply { stdout: stdout(call.agent, outcome, &verdict), verdict: Some(verdict), log }
}

/// The reply to a payload past the limit.
pub fn refuse_oversized(agent: Agent) -> HookReply {
    let reason = "The call is over the limit of 64 MiB, so it cannot be judged. Split it into smaller ones.";
    deny(agent, Verdict::new(Decision::Deny, Source::Denylist, reason))
}

fn deny(agent: Agent, verdict: Verdict) -> HookReply {
    HookReply { stdout: stdout(agent, Outcome::Deny, &verdict), verdict: Some(verdict), log: None }
}

impl Outcome {
    fn new(decision: Decision, can_ask: bool, approved: bool) -> Self {
        match decision {
            Decision::Allow if approved => Self::Approve,
            Decision::Allow => Self::Allow,
            Decision::Ask if can_ask => Self::Ask,
            Decision::Ask | Decision::Deny => Self::Deny,
        }
    }
}

fn stdout(agent: Agent, outcome: Outcome, verdict: &Verdict) -> String {
    let say = |permission, lead, tail| agent.envelope(permission, &format!("{lead}: {}{tail}", verdict.message()));
    match outcome {
        Outcome::Allow => agent.silence().into(),
        Outcome::Approve => say(Decision::Allow, "bashguard approved this command", ""),
        Outcome::Ask => say(Decision::Ask, "bashguard asks about this command", ""),
        Outcome::Deny => {
            let unasked = " (It needs the user's approval, which cannot be asked for here. Leave it to the user.)";
            let tail = if verdict.decision == Decision::Ask { unasked } else { "" };
            say(Decision::Deny, "bashguard blocked this command", tail)
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn sent(agent: Agent, can_ask: bool, decision: Decision, approved: bool) -> Value {
        let verdict = Verdict::new(decision, Source::Policy, "\"Why\".");
        let stdout = stdout(agent, Outcome::new(decision, can_ask, approved), &verdict);
        if stdout.is_empty() { Value::Null } else { serde_json::from_str(&stdout).unwrap() }
    }

    #[test]
    fn each_agent_is_denied_in_its_own_shape() {
        let why = "bashguard blocked this command: \"Why\".";
        let claude = json!({"hookSpecificOutput":
            {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": why}});
        let shapes = [
            (Agent::Claude, claude.clone()),
            (Agent::Codex, claude),
            (Agent::Gemini, json!({"decision": "deny", "reason": why})),
            (Agent::OpenCode, json!({"decision": "deny", "reason": why})),
            (Agent::Cursor, json!({"permission": "deny", "user_message": why, "agent_message": why})),
            (Agent::Copilot, json!({"permissionDecision": "deny", "permissionDecisionReason": why})),
        ];
        for (agent, shape) in shapes {
            assert_eq!(sent(agent, true, Decision::Deny, true), shape);
        }
    }

    #[test]
    fn no_objection_is_not_an_approval() {
        assert_eq!(sent(Agent::Claude, true, Decision::Allow, false), Value::Null);
        assert_eq!(sent(Agent::Cursor, true, Decision::Allow, false), json!({}));
        assert_eq!(sent(Agent::Copilot, true, Decision::Allow, true)["permissionDecision"], "allow");
    }

    #[test]
    fn ask_becomes_deny_where_nobody_can_be_asked() {
        assert_eq!(sent(Agent::OpenCode, true, Decision::Ask, false)["decision"], "ask");
        assert_eq!(sent(Agent::OpenCode, false, Decision::Ask, false)["decision"], "deny");
    }
}
