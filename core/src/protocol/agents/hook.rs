//! One hook call, from payload to reply.

use serde::{Deserialize, Serialize};

use super::call::{Moment, ToolCall};
use super::envelope::Message;
use super::given;
use super::wording::{self, Instruction};
use super::{Agent, LogEntry, unseen};
use crate::base::host::Disk;
use crate::history::gate::{self, Attempt, Passage};
use crate::judge::config::Mistake;
use crate::judge::guard::{self, Call, Context, Decision, Judgement, Source, Verdict};
use crate::world::machine::Location;
use crate::world::store::Store;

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

/// Has `judge` judge the call in a payload, and words the reply. `context.cwd` serves only where the payload names
/// no directory. With a `disk`, it also keeps copies, records a stop and honours a person's yes.
pub fn decide(
    context: &Context<'_>,
    disk: Option<&dyn Disk>,
    agent: Agent,
    payload: &[u8],
    mut judge: impl FnMut(&Context<'_>, Call<'_>) -> Result<Judgement, Mistake>,
) -> HookReply {
    if payload.len() > MAX_PAYLOAD_BYTES {
        return refuse_oversized(agent);
    }
    let Some(call) = ToolCall::read(context.host, agent, payload, context.cwd) else {
        return HookReply { stdout: agent.silence().into(), ..HookReply::default() };
    };
    let (agent, context, disk) = (call.agent, call.context(context), disk.filter(|_| !call.is_probe));
    let attempt = Attempt {
        call: call.work.as_call(),
        agent: Some(agent.id()),
        conversation: call.conversation.as_deref(),
        turn: call.turn.as_deref().filter(|_| call.can_ask),
        id: call.id.as_deref(),
    };
    if call.moment == Moment::After {
        let note = disk.and_then(|disk| follow_up(&context, disk, agent, attempt));
        return HookReply { stdout: agent.afterword(call.event, note.as_deref()), ..HookReply::default() };
    }

    let mut judge = |context: &Context<'_>| {
        let mut judgement =
            given::judge_with(&call, context, |context| judge(context, attempt.call), |judgement| judgement)?;
        unseen::tighten(&call, &mut judgement);
        Ok(judgement)
    };
    let passage = match disk {
        Some(disk) => gate::admit(&context, disk, attempt, judge),
        None => judge(&context).map(Passage::from),
    };
    let Ok(passage) = passage else { return deny(agent, call.event, guard::misconfigured()) };
    let instruction = instruction(&call, &passage);
    let message = wording::message(agent, instruction, &passage);
    if let (Some(disk), Some(note), true) = (disk, &message.to_model, agent.tells_model_afterwards())
        && let Some(store) = store(&context)
    {
        gate::leave_note(store, disk, attempt, note);
    }
    let Judgement { verdict, log, .. } = passage.judgement;
    let log = log.and_then(|log| LogEntry::new(context.host, log, &call, &verdict, instruction));
    HookReply { stdout: agent.envelope_at(call.event, &message), verdict: Some(verdict), log }
}

/// The tool has run. Gives a line for the model, where one was waiting.
fn follow_up(context: &Context<'_>, disk: &dyn Disk, agent: Agent, attempt: Attempt<'_>) -> Option<String> {
    let store = store(context)?;
    if agent.tells_model_afterwards() {
        return gate::take_note(&store, disk, attempt);
    }
    gate::confirm(store, disk, attempt);
    None
}

fn store<'a>(context: &Context<'a>) -> Option<Store<'a>> {
    let location = Location::find(context.host, context.workspace, context.cwd, Some(context.cwd), None);
    Store::locate(context.host, location.home.as_deref()).ok()
}

fn instruction(call: &ToolCall, passage: &Passage) -> Instruction {
    let verdict = &passage.judgement.verdict;
    match verdict.decision {
        Decision::Allow if verdict.is_approved() && call.can_approve => Instruction::Approve,
        Decision::Allow => Instruction::Allow,
        Decision::Ask if call.can_ask => Instruction::Ask,
        Decision::Deny if matches!(&passage.stop, Some(Ok(stop)) if stop.is_put_to_person) => Instruction::Ask,
        Decision::Ask | Decision::Deny => Instruction::Deny,
    }
}

/// The reply to a payload past the limit.
pub fn refuse_oversized(agent: Agent) -> HookReply {
    let reason = "The call is over the limit of 64 MiB, so it cannot be judged. Split it into smaller ones.";
    deny(agent, "PreToolUse", Verdict::new(Decision::Deny, Source::Denylist, reason))
}

fn deny(agent: Agent, event: &str, verdict: Verdict) -> HookReply {
    let message = Message { permission: Some((Decision::Deny, wording::denial(&verdict))), ..Message::default() };
    HookReply { stdout: agent.envelope_at(event, &message), verdict: Some(verdict), log: None }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn sent(agent: Agent, instruction: Instruction) -> Value {
        let passage = Passage::from(Judgement::from(Verdict::new(Decision::Deny, Source::Policy, "\"Why\".")));
        let stdout = agent.envelope(&wording::message(agent, instruction, &passage));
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
            assert_eq!(sent(agent, Instruction::Deny), shape);
        }
    }

    #[test]
    fn no_objection_is_not_an_approval() {
        assert_eq!(sent(Agent::Claude, Instruction::Allow), Value::Null);
        assert_eq!(sent(Agent::Cursor, Instruction::Allow), json!({}));
        assert_eq!(sent(Agent::Copilot, Instruction::Approve)["permissionDecision"], "allow");
    }
}
