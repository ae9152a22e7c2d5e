//! The second step of asking the model: from its reply to a verdict.

use super::{ASK_THE_USER, Decision, Source, Verdict, fallback};
use crate::judge::config::FailMode;
use crate::judge::model::{ModelReply, ModelRequest};

/// A call that the model may yet deny.
#[derive(Clone)]
pub struct Question {
    pub request: ModelRequest,
    /// The verdict without the model, which nothing that the model says can soften.
    pub(super) local: Verdict,
    pub(super) fail_mode: FailMode,
}

impl Question {
    pub fn answer(&self, reply: &ModelReply) -> Verdict {
        let verdict = match reply.opinion(&self.request) {
            Ok(opinion) => {
                let (decision, unexplained) = if opinion.allows {
                    (Decision::Allow, "The model has no objection.")
                } else {
                    (Decision::Deny, "The model judged this unsafe.")
                };
                Verdict {
                    risk: opinion.risk,
                    hint: (!opinion.allows).then(|| ASK_THE_USER.into()),
                    ..Verdict::new(decision, Source::Model, opinion.reason.as_deref().unwrap_or(unexplained))
                }
            }
            Err(cause) => fallback(self.fail_mode, format!("The model could not judge this: {cause}.")),
        };
        if verdict.decision < self.local.decision { self.local.clone() } else { verdict.replacing(&self.local) }
    }
}
