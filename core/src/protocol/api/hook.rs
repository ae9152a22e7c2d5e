//! An agent's hook call, as it is made or from a history. The payload is the request's body.

use serde::{Deserialize, Serialize};

use super::{Failure, Handle, Session};
use crate::judge::guard::Decision;
use crate::protocol::agents::{self, Agent, HookReply, Reviewed};

#[derive(Serialize, Deserialize)]
pub struct Hook {
    #[serde(default)]
    pub agent: Agent,
}

impl Handle for Hook {
    type Output = HookReply;

    fn handle(self, session: &mut Session<'_>) -> Result<HookReply, Failure> {
        let (context, payload) = (session.context(), session.body);
        let mut reply = agents::decide(&context, session.saving_disk(), self.agent, payload, |context, call| {
            session.judge(context, call)
        });
        if let Some(verdict) =
            reply.verdict.as_ref().filter(|verdict| session.trapped && verdict.decision == Decision::Deny)
        {
            reply.stdout = self.agent.failure(&verdict.message());
        }
        Ok(reply)
    }
}

/// A hook call whose payload is past the limit, and so not worth copying into the module.
#[derive(Serialize, Deserialize)]
pub struct Oversized {
    pub agent: Agent,
}

impl Handle for Oversized {
    type Output = HookReply;

    fn handle(self, _: &mut Session<'_>) -> Result<HookReply, Failure> {
        Ok(agents::refuse_oversized(self.agent))
    }
}

/// The scope's directory is where the call's session began.
#[derive(Serialize, Deserialize)]
pub struct Review {
    pub agent: Agent,
}

impl Handle for Review {
    type Output = Option<Reviewed>;

    fn handle(self, session: &mut Session<'_>) -> Result<Self::Output, Failure> {
        let (context, payload) = (session.context(), session.body);
        let reviewed = agents::review(&context, self.agent, payload, |context, call| {
            let judgement = session.judge(context, call)?;
            let approval = session.guard.approval(context, &judgement);
            Ok((judgement, approval))
        });
        // One project's broken policy would be named again for each of its calls.
        session.notes.clear();
        Ok(reviewed?)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::base::host::MemoryHost;
    use crate::judge::guard::Guard;
    use crate::protocol::api::disk_call::RemoteDisk;
    use crate::protocol::api::respond;
    use crate::world::machine::DefaultWorkspace;

    #[test]
    fn a_trap_is_reported_as_such_unless_the_user_fails_open() {
        let envelope = json!({"scope": {"cwd": "/app"}, "request": {"hook": {"agent": "opencode"}}, "trapped": true});
        let payload = br#"{"tool_name":"bash","tool_input":{"command":"ls"}}"#;
        for (mode, stdout) in [("closed", "bashguard could not verify this command: "), ("open", r#""stdout":"""#)] {
            let host = MemoryHost::default().with_var("BASHGUARD_FAIL_MODE", mode);
            let response = respond(
                &mut Guard::new(),
                &host,
                &RemoteDisk(|_, _: &str, _: &[u8], _| -1),
                &DefaultWorkspace,
                &envelope.to_string(),
                payload,
            );
            assert!(response.contains(stdout), "{response}");
        }
    }
}
