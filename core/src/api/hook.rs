//! An agent's hook call, as it is made or from a history. The payload is the request's body.

use serde::{Deserialize, Serialize};

use super::{Handle, Session};
use crate::agents::{self, Agent, HookReply, Reviewed};
use crate::config::Mistake;

#[derive(Serialize, Deserialize)]
pub struct Hook {
    #[serde(default)]
    pub agent: Agent,
}

impl Handle for Hook {
    type Output = HookReply;

    fn handle(self, session: &mut Session<'_>) -> Result<HookReply, Mistake> {
        let (context, payload) = (session.context(), session.body);
        Ok(agents::decide(&context, self.agent, payload, |context, call| session.judge(context, call)))
    }
}

/// The scope's directory is where the call's session began.
#[derive(Serialize, Deserialize)]
pub struct Review {
    pub agent: Agent,
}

impl Handle for Review {
    type Output = Option<Reviewed>;

    fn handle(self, session: &mut Session<'_>) -> Result<Self::Output, Mistake> {
        let (context, payload) = (session.context(), session.body);
        let reviewed = agents::review(&context, self.agent, payload, |context, call| {
            let judgement = session.judge(context, call)?;
            let approval = session.guard.approval(context, &judgement);
            Ok((judgement, approval))
        });
        // One project's broken policy would be named again for each of its calls.
        session.notes.clear();
        reviewed
    }
}
