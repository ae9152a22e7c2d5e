//! The main requests: a verdict on a command or a file access, and the facts about a command.

use serde::{Deserialize, Serialize};

use super::{Failure, Handle, Session};
use crate::catalog::variables;
use crate::eval::FileAccess;
use crate::judge::guard::{Call, Verdict};
use crate::parse::syntax::Shell;
use crate::protocol::analysis::Analysis;

#[derive(Serialize, Deserialize)]
pub struct Check {
    pub command: String,
    #[serde(default)]
    pub shell: Shell,
}

impl Handle for Check {
    type Output = Verdict;

    fn handle(self, session: &mut Session<'_>) -> Result<Verdict, Failure> {
        Ok(session.verdict(Call::Command(&self.command, self.shell))?)
    }
}

#[derive(Serialize, Deserialize)]
pub struct CheckPath {
    pub path: String,
    /// Otherwise it is a write.
    #[serde(default)]
    pub read: bool,
}

impl Handle for CheckPath {
    type Output = Verdict;

    fn handle(self, session: &mut Session<'_>) -> Result<Verdict, Failure> {
        let access = if self.read { FileAccess::Read(self.path) } else { FileAccess::Write(self.path) };
        Ok(session.verdict(Call::Files(&[access]))?)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Analyze {
    pub command: String,
    #[serde(default)]
    pub shell: Shell,
}

impl Handle for Analyze {
    type Output = Analysis;

    fn handle(self, session: &mut Session<'_>) -> Result<Analysis, Failure> {
        let context = session.context();
        Ok(Analysis::of(session.guard, &context, Call::Command(&self.command, self.shell))?)
    }
}

#[derive(Serialize, Deserialize)]
pub struct InjectingVariables {}

impl Handle for InjectingVariables {
    type Output = Vec<&'static str>;

    fn handle(self, _: &mut Session<'_>) -> Result<Self::Output, Failure> {
        Ok(variables::INJECTING.to_vec())
    }
}
