//! Finds the model's opinion in whatever envelope it came in.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{RISKS, Request};
use crate::base::mask::hide;
use crate::base::text::encoding::without_mark;

const MAX_REASON_CHARACTERS: usize = 400;
const WRAPPERS: [&str; 6] = ["value", "text", "answer", "label", "result", "content"];

/// What came of a [`Request`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", tag = "outcome")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ModelReply"))]
pub enum Reply {
    Answered { status: u16, body: String },
    TimedOut,
    TooLarge,
    Failed { detail: String },
}

pub(crate) struct Opinion {
    pub allows: bool,
    pub risk: Option<String>,
    pub reason: Option<String>,
}

impl Reply {
    /// The opinion, or else what went wrong, as a clause.
    pub(crate) fn opinion(&self, request: &Request) -> Result<Opinion, String> {
        let body = match self {
            Self::Answered { status: 200..=299, body } => body,
            Self::Answered { status, .. } => {
                let meaning = match status {
                    300..=399 => ", a redirect, which is never followed",
                    401 | 403 => ", refusing the key",
                    429 => ", too many requests",
                    _ => "",
                };
                return Err(format!("it answered HTTP {status}{meaning}"));
            }
            Self::TimedOut => return Err(format!("it did not answer within {} ms", request.timeout_ms)),
            Self::TooLarge => return Err("its reply was too large".into()),
            Self::Failed { detail } => return Err(format!("it could not be reached ({})", tidy(detail, request))),
        };
        let envelope: Value = serde_json::from_str(without_mark(body)).map_err(|_| "its reply was not JSON")?;
        let fields = chat_answer(&envelope).unwrap_or(envelope);
        let word = |name| field(&fields, name).map(|text| text.trim().to_ascii_lowercase());
        let allows = match word("verdict").as_deref() {
            Some("allow") => true,
            Some("deny") => false,
            _ => return Err("its verdict was unclear".into()),
        };
        let risk = word("risk").filter(|risk| RISKS.contains(&risk.as_str()));
        let reason = field(&fields, "reason").map(|reason| tidy(reason, request)).filter(|reason| !reason.is_empty());
        Ok(Opinion { allows, risk, reason })
    }
}

/// The object in a chat completion's message, which may follow the model's thinking or stand in a code fence.
fn chat_answer(envelope: &Value) -> Option<Value> {
    let message = unwrap(envelope.get("choices")?.get(0)?.get("message")?)?.rsplit("</think>").next()?;
    serde_json::from_str(message.get(message.find('{')?..=message.rfind('}')?)?).ok()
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
fn tidy(text: &str, request: &Request) -> String {
    let text = hide(text, request.key());
    let words = text.split(|character: char| character.is_whitespace() || character.is_control());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ").chars().take(MAX_REASON_CHARACTERS).collect()
}
