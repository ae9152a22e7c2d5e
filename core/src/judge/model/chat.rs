//! The chat-completions protocol, in the forms that its servers speak.

use serde_json::Value;

use crate::base::address::Address;

/// The last names of base URLs that have no version in that place.
const BASE_ENDINGS: [&str; 6] = ["", "openai", "compat", "inference", "api", "models"];

/// What models write around their thinking, where the server does not set it apart.
const THINKING_MARKS: [(&str, &str); 4] =
    [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("<thought>", "</thought>"), ("[THINK]", "[/THINK]")];

/// The URL to post to. Providers publish a base URL, such as `…/v1` or `…/v1beta/openai/`; any other is left alone.
pub fn completions_url(endpoint: &str) -> String {
    let address = Address::parse(endpoint);
    let query = address.rest.get(address.path().len()..).unwrap_or_default();
    let mut names = address.path().trim_end_matches('/').rsplit('/');
    let last = names.next().unwrap_or_default();
    let is_version = last.strip_prefix('v').is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()));
    if is_version || BASE_ENDINGS.contains(&last) || names.next() == Some("deployments") {
        let base = endpoint.strip_suffix(query).unwrap_or(endpoint).trim_end_matches('/');
        return format!("{base}/chat/completions{query}");
    }
    endpoint.into()
}

/// The text of a completion's message, without the chunks that hold its thinking.
pub fn message(completion: &Value) -> Option<String> {
    let choice = completion.get("choices")?.get(0)?;
    Some(match choice.get("message").or(choice.get("delta"))?.get("content") {
        Some(Value::String(text)) => text.clone(),
        Some(Value::Array(chunks)) => chunks.iter().filter_map(chunk_text).collect(),
        Some(chunk) => chunk_text(chunk).unwrap_or_default().into(),
        None => String::new(),
    })
}

/// The same from a server that streams although it was not asked to.
pub fn streamed_message(body: &str) -> Option<String> {
    let events = body.lines().filter_map(|line| serde_json::from_str(line.strip_prefix("data:")?).ok());
    let pieces: Vec<String> = events.filter_map(|event: Value| message(&event)).collect();
    (!pieces.is_empty()).then(|| pieces.concat())
}

/// The object in a message, which may follow the model's thinking or stand in a code fence.
pub fn answer(message: &str) -> Option<Value> {
    let mut rest = message;
    for (start, end) in THINKING_MARKS {
        rest = rest.rsplit(end).next()?;
        // The reply was cut off, and what the model only considered is no verdict.
        if rest.trim_start().starts_with(start) {
            return None;
        }
    }
    serde_json::from_str(rest.get(rest.find('{')?..=rest.rfind('}')?)?).ok()
}

fn chunk_text(chunk: &Value) -> Option<&str> {
    let is_text = chunk.get("type").and_then(Value::as_str).is_none_or(|kind| matches!(kind, "text" | "output_text"));
    let is_thought = chunk.get("thought").and_then(Value::as_bool) == Some(true);
    chunk.get("text").unwrap_or(chunk).as_str().filter(|_| is_text && !is_thought)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_base_url_is_completed() {
        for (endpoint, path) in [
            ("", "/chat/completions"),
            ("/v1", "/v1/chat/completions"),
            ("/v1beta/openai/", "/v1beta/openai/chat/completions"),
            ("/api/paas/v4", "/api/paas/v4/chat/completions"),
            ("/openai/deployments/small?api-version=1", "/openai/deployments/small/chat/completions?api-version=1"),
            ("/v1/chat/completions", "/v1/chat/completions"),
            ("/judge", "/judge"),
        ] {
            assert_eq!(
                completions_url(&format!("https://example.com{endpoint}")),
                format!("https://example.com{path}")
            );
        }
    }
}
