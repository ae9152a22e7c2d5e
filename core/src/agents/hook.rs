//! One hook call, from payload to reply.

use serde::{Deserialize, Serialize};

use super::Agent;
use super::call::ToolCall;
use super::envelope::Permission;
use crate::guard::{self, Context, Decision, Guard, Question, Source, Verdict};
use crate::mask::mask;
use crate::model;

/// The largest payload that is read.
pub const MAX_PAYLOAD_BYTES: usize = 64 << 20;

/// What a host does for one hook call. It exits 0 whatever the verdict.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct HookReply {
    /// To be printed as it is. It is often empty.
    pub stdout: String,
    /// `None` where the payload holds nothing to judge.
    pub verdict: Option<Verdict>,
    /// Lines for the standard error.
    pub notes: Vec<String>,
    pub log: Option<LogEntry>,
    /// Where this is set, the host makes the question's request, and [`Pending::answer`] replaces this reply.
    pub pending: Option<Box<Pending>>,
}

/// A line for the decision log.
#[derive(Clone, Serialize, Deserialize)]
pub struct LogEntry {
    pub file: String,
    /// A JSON object, to which the host adds the time.
    pub record: String,
}

/// A hook call that waits for the model.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pending {
    pub question: Question,
    caller: Caller,
}

/// What must be known of a call to reply to it.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Caller {
    agent: Agent,
    can_ask: bool,
    /// The log's file, and the fields of a record that describe the call.
    log: Option<(String, String)>,
}

/// Judges the call in a payload. `context.cwd` serves only where the payload names no directory.
pub fn decide(guard: &mut Guard, context: &Context<'_>, agent: Agent, payload: &[u8]) -> HookReply {
    if payload.len() > MAX_PAYLOAD_BYTES {
        return too_large(agent);
    }
    let Some(call) = ToolCall::read(context.host, agent, payload, context.cwd) else {
        return HookReply { stdout: agent.silence().into(), ..HookReply::default() };
    };
    let mut caller = Caller { agent: call.agent, can_ask: call.can_ask, log: None };
    let judgement = match guard.check(&call.context(context), call.work.as_call()) {
        Ok(judgement) => judgement,
        Err(mistake) => {
            return HookReply { notes: vec![mistake.to_string()], ..caller.reply(guard::misconfigured(), false) };
        }
    };
    caller.log = judgement.log.map(|file| {
        let shown = call.work.shown();
        (file, fields(&[("agent", call.agent.id()), ("tool", &call.tool), ("cwd", &call.cwd), ("call", &shown)]))
    });
    let mut reply = caller.reply(judgement.verdict, judgement.approved && call.can_approve);
    reply.notes = judgement.notes;
    if let Some(question) = judgement.question {
        reply.log = None;
        reply.pending = Some(Box::new(Pending { question, caller }));
    }
    reply
}

/// The reply to a payload past [`MAX_PAYLOAD_BYTES`], which a host need not read to its end.
pub fn too_large(agent: Agent) -> HookReply {
    let reason = "The call is over the limit of 64 MiB, so it cannot be judged. Split it into smaller ones.";
    Caller { agent, ..Caller::default() }.reply(Verdict::new(Decision::Deny, Source::Denylist, reason), false)
}

/// The reply after [`decide`] trapped, for a host to fetch from a fresh instance.
pub fn trapped(context: &Context<'_>, agent: Agent) -> HookReply {
    let verdict = guard::trapped(context);
    let stdout = match verdict.decision {
        Decision::Allow => agent.silence().into(),
        Decision::Ask | Decision::Deny => agent.failure(&verdict.message()),
    };
    HookReply { stdout, verdict: Some(verdict), ..HookReply::default() }
}

impl Pending {
    pub fn answer(&self, reply: &model::Reply) -> HookReply {
        self.caller.reply(self.question.answer(reply), false)
    }
}

impl Caller {
    fn reply(&self, verdict: Verdict, approved: bool) -> HookReply {
        let say = |permission, lead: &str, tail: &str| {
            self.agent.envelope(permission, &format!("bashguard {lead}: {}{tail}", verdict.message()))
        };
        let (outcome, stdout) = match verdict.decision {
            Decision::Allow if approved => ("approve", say(Permission::Allow, "approved this command", "")),
            Decision::Allow => ("allow", self.agent.silence().into()),
            Decision::Ask if self.can_ask => ("ask", say(Permission::Ask, "asks about this command", "")),
            Decision::Ask => {
                let tail = " (This needs the user's approval, which cannot be asked for here. Leave it to the user.)";
                ("deny", say(Permission::Deny, "blocked this command", tail))
            }
            Decision::Deny => ("deny", say(Permission::Deny, "blocked this command", "")),
        };
        let log = self.log.as_ref().map(|(file, call)| {
            let judged = fields(&[("decision", outcome), ("source", verdict.source.as_str())]);
            let rule = serde_json::to_string(&verdict.rule).unwrap_or_default();
            let reason = fields(&[("reason", &mask(&verdict.reason))]);
            LogEntry { file: file.clone(), record: format!(r#"{{{call},{judged},"rule":{rule},{reason}}}"#) }
        });
        HookReply { stdout, verdict: Some(verdict), log, ..HookReply::default() }
    }
}

/// Members of a JSON object, without its braces.
fn fields(fields: &[(&str, &str)]) -> String {
    let member =
        |(key, value): &(&str, &str)| format!(r#""{key}":{}"#, serde_json::to_string(value).unwrap_or_default());
    fields.iter().map(member).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn sent(agent: Agent, can_ask: bool, decision: Decision, approved: bool) -> Value {
        let verdict = Verdict::new(decision, Source::Policy, "\"Why\".\n");
        let stdout = Caller { agent, can_ask, log: None }.reply(verdict, approved).stdout;
        if stdout.is_empty() { Value::Null } else { serde_json::from_str(&stdout).unwrap() }
    }

    #[test]
    fn each_agent_is_denied_in_its_own_shape() {
        let why = "bashguard blocked this command: \"Why\".\n";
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
