//! The wire between a host and the module: one JSON request in, one JSON response out.
//!
//! To add a request, write a type that implements [`Handle`] in a file of its own, and name it in `requests!`.

mod check;
pub mod disk_call;
mod explain;
mod history;
mod hook;
pub mod host_call;
mod session;
mod settings;
#[cfg(all(test, feature = "typescript"))]
mod typescript;
mod yeses;

use serde::{Deserialize, Serialize};

pub use check::{Analyze, Check, CheckPath, InjectingVariables};
pub use explain::{Explain, Rules};
pub use history::{ClearHistory, History, ShowStore, Undo};
pub use hook::{Hook, Oversized, Review};
pub use session::Session;
pub use settings::{ShowConfig, ShowKey, ShowPolicy, TestExamples, TestPolicy};
pub use yeses::{Allow, Allowed, Revoke};

use crate::base::host::{Disk, Host};
use crate::judge::guard::Guard;
use crate::judge::model;
use crate::world::machine::Workspace;

/// Why a request could not be answered, for the user's eyes.
pub type Failure = Box<dyn std::error::Error>;

/// A request, and how it is answered.
pub trait Handle {
    type Output: Serialize;

    fn handle(self, session: &mut Session<'_>) -> Result<Self::Output, Failure>;
}

macro_rules! requests {
    ($($name:ident,)*) => {
        /// On the wire, `{"check_path": {…}}`.
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Request {
            $($name($name),)*
        }

        $(impl From<$name> for Request {
            fn from(request: $name) -> Self {
                Self::$name(request)
            }
        })*

        impl Request {
            fn answer(self, session: Session<'_>) -> String {
                match self {
                    $(Self::$name(request) => session.answer(request),)*
                }
            }
        }
    };
}

requests! {
    Allow,
    Allowed,
    Analyze,
    Check,
    CheckPath,
    ClearHistory,
    Explain,
    History,
    Hook,
    InjectingVariables,
    Revoke,
    Rules,
    ShowConfig,
    ShowKey,
    ShowPolicy,
    ShowStore,
    TestExamples,
    TestPolicy,
    Undo,
    Oversized,
    Review,
}

/// Where a request is made.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scope {
    pub cwd: String,
    /// The project root, where the caller names one.
    pub root: Option<String>,
    /// One policy file in place of those that would be found.
    pub policy: Option<String>,
    /// Whether the host will carry a [`Response::question`] to the model.
    #[serde(default)]
    pub online: bool,
    /// The call will be made if it passes. So copies are kept, a stop is recorded, and a person's yes counts.
    #[serde(default)]
    pub save: bool,
}

/// What a host sends. It keeps no state between calls: to finish a request, it repeats it with more filled in.
#[derive(Serialize, Deserialize)]
pub struct Envelope {
    pub scope: Scope,
    pub request: Request,
    /// What came of the last response's question.
    pub reply: Option<model::ModelReply>,
    /// The last attempt trapped, so this fresh instance gives the fallback verdict and evaluates nothing.
    #[serde(default)]
    pub trapped: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Response<T> {
    /// On the wire, `{"Ok": …}` or `{"Err": "…"}`. An error is for the user's eyes.
    pub result: Result<T, String>,
    /// Lines for the user's standard error.
    pub notes: Vec<String>,
    /// A request for the host to send to the model. Until it has, `result` is provisional.
    pub question: Option<model::ModelRequest>,
}

/// Answers an [`Envelope`] with a [`Response`]. `body` is a hook's payload, which travels beside the JSON unescaped.
pub fn respond(
    guard: &mut Guard,
    host: &dyn Host,
    disk: &dyn Disk,
    workspace: &dyn Workspace,
    envelope: &str,
    body: &[u8],
) -> String {
    match serde_json::from_str(envelope) {
        Ok(Envelope { scope, request, reply, trapped }) => {
            let (notes, question) = (Vec::new(), None);
            request.answer(Session {
                guard,
                host,
                disk,
                workspace,
                scope: &scope,
                body,
                reply,
                trapped,
                notes,
                question,
            })
        }
        Err(error) => encode::<()>(Err(format!("malformed request: {error}")), Vec::new(), None),
    }
}

fn encode<T: Serialize>(
    result: Result<T, String>,
    notes: Vec<String>,
    question: Option<model::ModelRequest>,
) -> String {
    // A host cannot read an empty response, so it treats one as a trap.
    serde_json::to_string(&Response { result, notes, question }).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::base::host::MemoryHost;
    use crate::protocol::api::disk_call::RemoteDisk;
    use crate::world::machine::DefaultWorkspace;

    fn result(envelope: Value) -> Value {
        let host = MemoryHost::default().with_var("HOME", "/home/dev").with_directory("/home/dev/app");
        let response = respond(
            &mut Guard::new(),
            &host,
            &RemoteDisk(|_, _: &str, _: &[u8], _| -1),
            &DefaultWorkspace,
            &envelope.to_string(),
            &[],
        );
        serde_json::from_str::<Value>(&response).unwrap()["result"].take()
    }

    #[test]
    fn only_a_trap_gets_the_fallback() {
        for (trapped, decision) in [(false, "allow"), (true, "deny")] {
            let request = json!({"check": {"command": "ls"}});
            let verdict = result(json!({"scope": {"cwd": "/home/dev/app"}, "request": request, "trapped": trapped}));
            assert_eq!(verdict["Ok"]["decision"], decision);
            assert_eq!(verdict["Ok"]["source"] == "fallback", trapped);
        }
    }

    #[test]
    fn a_malformed_request_names_its_fault() {
        let error = result(json!({"scope": {"cwd": "/"}, "request": {"check": {"command": "ls", "shell": "fish"}}}));
        assert!(error["Err"].as_str().unwrap().contains("fish"), "{error}");
    }
}
