//! The arguments of the agents' search tools, which all run ripgrep or its like.

use std::borrow::Cow;

use super::Agent;
use super::payload::Object;
use crate::eval::{FileAccess, SearchPattern};

const DIRECTORY: &[&str] = &["path", "dir_path", "file_path", "paths"];
const GLOB: &[&str] = &["glob", "include", "include_pattern", "includePattern"];

/// Where a tool searches or lists.
pub fn paths(input: &Object<'_>) -> Vec<String> {
    let mut paths: Vec<String> = input.texts("paths").into_iter().map(Cow::into_owned).collect();
    if paths.is_empty() {
        paths.push(input.text(DIRECTORY).map_or_else(|| ".".into(), Cow::into_owned));
    }
    paths
}

pub fn accesses(agent: Agent, input: &Object<'_>) -> Vec<FileAccess> {
    let text = |keys: &[&str]| input.text(keys).map(Cow::into_owned);
    let is_any = |keys: &[&str]| keys.iter().any(|key| input.is_true(key));
    let paths = paths(input);
    let lists_only_names = match text(&["output_mode"]) {
        Some(mode) => matches!(mode.as_str(), "files_with_matches" | "count" | "count_matches"),
        None => matches!(agent, Agent::Claude | Agent::Copilot | Agent::Kimi) || input.is_true("names_only"),
    };
    if lists_only_names {
        return paths.into_iter().map(FileAccess::List).collect();
    }
    let around = ["-A", "-B", "-C", "context", "before", "after"].iter().filter_map(|key| input.count(key)).max();
    let pattern = text(&["pattern", "query"]).map(|pattern| SearchPattern {
        pattern,
        is_literal: is_any(&["fixed_strings", "literal"]) || agent == Agent::VsCode && !input.is_true("isRegexp"),
        ignores_case: is_any(&["-i", "ignoreCase"])
            || matches!(agent, Agent::Gemini | Agent::Qwen | Agent::VsCode) && !input.is_true("case_sensitive"),
        context: if input.is_true("multiline") { usize::MAX } else { around.unwrap_or(0) },
        file_type: text(&["type"]),
        ignores_nothing: is_any(&["no_ignore", "include_ignored", "includeIgnoredFiles"]),
    });
    paths.into_iter().map(|path| FileAccess::Search { path, glob: text(GLOB), pattern: pattern.clone() }).collect()
}
