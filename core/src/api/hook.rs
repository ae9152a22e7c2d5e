//! An agent's hook call. The payload is the request's body.

use serde::{Deserialize, Serialize};

use super::{Handle, Session};
use crate::agents::{self, Agent, HookReply};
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
