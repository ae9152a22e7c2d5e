//! The arguments of the agents' search tools, which all run ripgrep or its like.

use std::borrow::Cow;

use super::payload::Object;
use super::{Agent, tools};
use crate::eval::{FileAccess, SearchPattern};

pub fn accesses(agent: Agent, input: &Object<'_>) -> Vec<FileAccess> {
    let text = |keys: &[&str]| input.text(keys).map(Cow::into_owned);
    let mut paths: Vec<String> = input.texts("paths").into_iter().map(Cow::into_owned).collect();
    if paths.is_empty() {
        paths.push(text(tools::DIRECTORY).or_else(|| text(&["paths"])).unwrap_or_else(|| ".".into()));
    }
    let lists_only_names = match text(&["output_mode"]) {
        Some(mode) => matches!(mode.as_str(), "files_with_matches" | "count"),
        None => matches!(agent, Agent::Claude | Agent::Copilot) || input.is_true("names_only"),
    };
    if lists_only_names {
        return paths.into_iter().map(FileAccess::List).collect();
    }
    let around = ["-A", "-B", "-C", "context", "before", "after"].iter().filter_map(|key| input.count(key)).max();
    let pattern = text(&["pattern"]).map(|pattern| SearchPattern {
        pattern,
        is_literal: input.is_true("fixed_strings"),
        ignores_case: input.is_true("-i") || agent == Agent::Gemini && !input.is_true("case_sensitive"),
        context: if input.is_true("multiline") { usize::MAX } else { around.unwrap_or(0) },
        file_type: text(&["type"]),
        ignores_nothing: input.is_true("no_ignore"),
    });
    paths
        .into_iter()
        .map(|path| FileAccess::Search { path, glob: text(tools::GLOB), pattern: pattern.clone() })
        .collect()
}
