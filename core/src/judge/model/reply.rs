//! Finds the model's opinion in whatever envelope it came in.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ModelRequest, RISKS, chat};
use crate::base::mask::{hide, mask};
use crate::base::text::encoding::without_mark;
use crate::base::text::printable::is_unprintable;

const MAX_REASON_CHARACTERS: usize = 400;
const WRAPPERS: [&str; 6] = ["value", "text", "answer", "label", "result", "content"];

/// What came of a [`ModelRequest`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", tag = "outcome")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum ModelReply {
    Answered { status: u16, body: String },
    TimedOut,
    TooLarge,
    Failed { detail: String },
}

pub(crate) struct ModelOpinion {
    pub allows: bool,
    pub risk: Option<String>,
    pub reason: Option<String>,
}

impl ModelReply {
    /// The opinion, or else what went wrong, as a clause.
    pub(crate) fn opinion(&self, request: &ModelRequest) -> Result<ModelOpinion, String> {
        let body = match self {
            Self::Answered { status: 200..=299, body } => without_mark(body),
            Self::Answered { status, body } => {
                let meaning = match status {
                    300..=399 => ", a redirect, which is never followed",
                    401 | 403 => ", refusing the key",
                    429 => ", too many requests",
                    _ => "",
                };
                return Err(format!("it answered HTTP {status}{meaning}{}", complaint(without_mark(body), request)));
            }
            Self::TimedOut => return Err(format!("it did not answer within {} ms", request.timeout_ms)),
            Self::TooLarge => return Err("its reply was too large".into()),
            Self::Failed { detail } => return Err(format!("it could not be reached ({})", tidy(detail, request))),
        };
        let fields = fields(body)?;
        let word = |name| field(&fields, name).map(|text| text.trim().to_ascii_lowercase());
        let allows = match word("verdict").as_deref() {
            Some("allow") => true,
            Some("deny") => false,
            _ if fields.get("error").is_some() => {
                return Err(format!("it answered with an error{}", complaint(body, request)));
            }
            _ => return Err("its verdict was unclear".into()),
        };
        let risk = word("risk").filter(|risk| RISKS.contains(&risk.as_str()));
        let reason = field(&fields, "reason").map(|reason| tidy(reason, request)).filter(|reason| !reason.is_empty());
        Ok(ModelOpinion { allows, risk, reason })
    }
}

/// What holds the verdict: the object in a chat message, or else the whole reply.
fn fields(body: &str) -> Result<Value, &'static str> {
    let message = match serde_json::from_str(body) {
        Ok(envelope) => match chat::message(&envelope) {
            Some(message) => message,
            None => return Ok(envelope),
        },
        Err(_) => chat::streamed_message(body).ok_or("its reply was not JSON")?,
    };
    Ok(chat::answer(&message).unwrap_or_default())
}

/// The server's own words about an error, as a clause to append. A page of HTML says nothing useful.
fn complaint(body: &str, request: &ModelRequest) -> String {
    let parsed: Option<Value> = serde_json::from_str(body).ok();
    let text = match &parsed {
        // Gemini wraps its error in a list.
        Some(reply) => error_text(reply.get(0).unwrap_or(reply)),
        None => Some(body).filter(|text| !text.trim_start().starts_with(['<', '{'])),
    };
    let text = tidy(&mask(text.unwrap_or_default()), request);
    if text.is_empty() { text } else { format!(" ({text})") }
}

fn error_text(reply: &Value) -> Option<&str> {
    let error = reply.get("error").filter(|error| !error.is_null()).unwrap_or(reply);
    error.as_str().or_else(|| ["message", "detail"].iter().find_map(|key| error.get(key)?.as_str()))
}

/// The shallowest value under this name, written `{name: value}` or `{"name": name, "value": value}`.
fn field<'v>(root: &'v Value, name: &str) -> Option<&'v str> {
    let mut queue = VecDeque::from([root]);
    while let Some(node) = queue.pop_front() {
        match node {
            Value::Array(items) => queue.extend(items),
            Value::Object(entries) => {
                if let Some((_, value)) = entries.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)) {
                    return unwrap(value);
                }
                let mut labels = ["name", "key", "id", "field"].iter().filter_map(|key| entries.get(*key)?.as_str());
                if labels.any(|label| label.eq_ignore_ascii_case(name)) {
                    return unwrap(node);
                }
                queue.extend(entries.values());
            }
            _ => {}
        }
    }
    None
}

fn unwrap(mut value: &Value) -> Option<&str> {
    loop {
        value = match value {
            Value::Object(entries) => WRAPPERS.iter().find_map(|key| entries.get(*key))?,
            Value::Array(items) if items.len() == 1 => items.first()?,
            _ => return value.as_str(),
        };
    }
}

/// A stranger's text as one short line, without the key.
fn tidy(text: &str, request: &ModelRequest) -> String {
    let text = hide(text, request.key());
    let words = text.split(|character: char| character.is_whitespace() || is_unprintable(character));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ").chars().take(MAX_REASON_CHARACTERS).collect()
}
