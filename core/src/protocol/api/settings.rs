//! Requests about the guard's own policy, config and key.

use serde::{Deserialize, Serialize};

use super::{Failure, Handle, Session};
use crate::catalog::mcp::McpCall;
use crate::judge::guard::reports::{ConfigReport, Example, KeyStatus, PolicyMatch, PolicyReport};
use crate::judge::guard::{Call, Verdict};
use crate::parse::syntax::Shell;

#[derive(Serialize, Deserialize)]
pub struct ShowPolicy {}

impl Handle for ShowPolicy {
    type Output = PolicyReport;

    fn handle(self, session: &mut Session<'_>) -> Result<PolicyReport, Failure> {
        let context = session.context();
        Ok(session.guard.show_policy(&context))
    }
}

#[derive(Serialize, Deserialize)]
pub struct TestPolicy {
    pub command: String,
    #[serde(default)]
    pub shell: Shell,
}

impl Handle for TestPolicy {
    type Output = PolicyMatch;

    fn handle(self, session: &mut Session<'_>) -> Result<PolicyMatch, Failure> {
        let context = session.context();
        let tool = McpCall::from_text(&self.command);
        let call = tool.as_ref().map_or(Call::Command(&self.command, self.shell), Call::Mcp);
        Ok(session.guard.test_policy(&context, call)?)
    }
}

#[derive(Serialize, Deserialize)]
pub struct TestExamples {}

impl Handle for TestExamples {
    type Output = Vec<Example>;

    fn handle(self, session: &mut Session<'_>) -> Result<Vec<Example>, Failure> {
        let context = session.context();
        Ok(session.guard.test_examples(&context)?)
    }
}

#[derive(Serialize, Deserialize)]
pub struct ShowConfig {}

impl Handle for ShowConfig {
    type Output = ConfigReport;

    fn handle(self, session: &mut Session<'_>) -> Result<ConfigReport, Failure> {
        let context = session.context();
        Ok(session.guard.show_config(&context))
    }
}

/// Where the scope is online and there is a key, the key is also tried once, and the model's verdict comes with it.
#[derive(Serialize, Deserialize)]
pub struct ShowKey {
    /// In place of the configured file.
    pub file: Option<String>,
}

impl Handle for ShowKey {
    type Output = (KeyStatus, Option<Verdict>);

    fn handle(self, session: &mut Session<'_>) -> Result<Self::Output, Failure> {
        let context = session.context();
        let (status, question) = session.guard.key_status(&context, self.file.as_deref())?;
        Ok((status, question.filter(|_| context.online).and_then(|question| session.consult(&question))))
    }
}
