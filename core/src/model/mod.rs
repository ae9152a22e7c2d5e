//! The optional model layer. The request is built and the reply is read here; a host only carries them.

use serde::{Deserialize, Serialize};

/// One `POST` for the host to make. It must follow no redirect, and add an `Idempotency-Key` that is fresh.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub url: String,
    /// They hold the key.
    pub headers: Vec<(String, String)>,
    pub body: String,
    /// For the whole exchange.
    pub timeout_ms: u64,
    pub max_reply_bytes: usize,
}

/// What came of a [`Request`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", tag = "outcome")]
pub enum Reply {
    Answered { status: u16, body: String },
    TimedOut,
    TooLarge,
    Failed { detail: String },
}
