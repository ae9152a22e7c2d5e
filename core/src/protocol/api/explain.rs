//! Requests that show the guard's working: why a verdict was reached, and which rules there are.

use serde::{Deserialize, Serialize};

use super::{Handle, Session};
use crate::judge::config::Mistake;
use crate::judge::guard::Call;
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

    fn handle(self, session: &mut Session<'_>) -> Result<Explanation, Mistake> {
        Ok(Explanation::new(&session.judge(&session.context(), Call::Command(&self.command, self.shell))?))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Rules {}

impl Handle for Rules {
    type Output = Vec<&'static Rule>;

    fn handle(self, _: &mut Session<'_>) -> Result<Self::Output, Mistake> {
        Ok(rules::registry().collect())
    }
}
