//! Requests that show the guard's working: why a verdict was reached, and which rules there are.

use serde::{Deserialize, Serialize};

use super::{Failure, Handle, Session};
use crate::judge::guard::{Call, Context, Foresight};
use crate::judge::rules::{self, Rule};
use crate::parse::syntax::Shell;
use crate::protocol::explain::Explanation;

#[derive(Serialize, Deserialize)]
pub struct Explain {
    pub command: String,
    #[serde(default)]
    pub shell: Shell,
}

impl Handle for Explain {
    type Output = Explanation;

    fn handle(self, session: &mut Session<'_>) -> Result<Explanation, Failure> {
        let context = Context { foresight: Foresight::Always, ..session.context() };
        Ok(Explanation::new(&session.judge(&context, Call::Command(&self.command, self.shell))?))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Rules {}

impl Handle for Rules {
    type Output = Vec<&'static Rule>;

    fn handle(self, _: &mut Session<'_>) -> Result<Self::Output, Failure> {
        Ok(rules::registry().collect())
    }
}
