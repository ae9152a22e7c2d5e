//! Edits an agent's JSON settings in their concrete syntax, so that comments, order and layout survive.

use std::path::{Path, PathBuf};

use bashguard_core::api::{Agent, split_mark};
use jsonc_parser::cst::{CstArray, CstContainerNode, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde_json::Value;

use super::change;
use super::places::title;
use super::registration::{self, Entry, Hook, Registration};
use crate::Result;

pub struct Settings {
    agent: Agent,
    path: PathBuf,
    mark: &'static str,
    root: CstRootNode,
}

/// One of our handlers, as it stands in the settings.
pub struct Registered {
    pub said: Registration,
    handler: CstNode,
    /// The element of the event's list: the handler itself, or a group that holds it.
    element: CstNode,
}

impl Settings {
    /// A missing file has no settings.
    pub fn read(agent: Agent, path: &Path) -> Result<Self> {
        Self::parse(agent, path, &change::read_text(path)?.unwrap_or_default())
    }

    /// For a file that is only looked at, and may hold comments and trailing commas.
    pub fn read_leniently(path: &Path) -> Result<Self> {
        Self::read(Agent::OpenCode, path)
    }

    /// Accepts only what the agent does: it would drop any other file, and our hook with it.
    pub fn parse(agent: Agent, path: &Path, text: &str) -> Result<Self> {
        let options = ParseOptions {
            allow_comments: matches!(agent, Agent::Gemini | Agent::Qwen | Agent::Cursor | Agent::OpenCode),
            allow_trailing_commas: agent == Agent::OpenCode,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let (mark, text) = split_mark(text);
        // The concrete parser takes comments whatever the options say.
        let checked = parse_to_ast(text, &CollectOptions::default(), &options);
        let root = checked.and_then(|_| CstRootNode::parse(text, &options)).map_err(|error| {
            let (line, column, cause) = (error.line_display(), error.column_display(), error.kind());
            format!("{}, line {line}, column {column}: {cause}, so {} cannot read it", path.display(), title(agent))
        })?;
        Ok(Self { agent, path: path.into(), mark, root })
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.mark, self.root)
    }

    pub fn value(&self) -> Value {
        self.root.to_serde_value().unwrap_or_default()
    }

    /// Whether nothing is left that the user might have written.
    pub fn is_bare(&self) -> bool {
        let text: String = self.root.to_string().split_whitespace().collect();
        matches!(&*text, "" | "{}" | r#"{"version":1}"#)
    }

    /// `known` is recognised as bashguard under any name.
    pub fn registered(&self, known: &Path) -> Vec<Registered> {
        let mut found = Vec::new();
        for event in self.events() {
            for element in event.array_value().iter().flat_map(CstArray::elements) {
                let matcher = element.to_serde_value().unwrap_or_default()["matcher"].as_str().map(String::from);
                for handler in handlers(&element) {
                    let value = handler.to_serde_value().unwrap_or_default();
                    found.extend(registration::our_program(self.agent, &value, known).map(|program| Registered {
                        said: Registration {
                            event: event.decoded_name().unwrap_or_default(),
                            matcher: matcher.clone().unwrap_or_default(),
                            program,
                        },
                        handler,
                        element: element.clone(),
                    }));
                }
            }
        }
        found
    }

    /// Leaves exactly one entry for each of the hook's events. Returns whether the meaning changed.
    pub fn register(&self, hook: &Hook<'_>) -> Result<bool> {
        let before = self.value();
        let wrong = |key: &str, kind| format!("{}: {key} should be {kind}", self.path.display());
        let top = self.root.object_value_or_create().ok_or_else(|| wrong("the settings", "an object"))?;
        if registration::is_versioned(self.agent) && property(&top, "version").is_none() {
            top.insert(0, "version", 1.into());
        }
        let hooks = property(&top, "hooks").unwrap_or_else(|| top.append("hooks", CstInputValue::Object(Vec::new())));
        let hooks = hooks.object_value().ok_or_else(|| wrong("`hooks`", "an object"))?;
        let mut old = self.registered(Path::new(hook.program));
        for Entry { event, value } in hook.entries() {
            // An entry keeps its place, since Codex remembers trust by position.
            let own = old.iter().position(|old| old.said.event == event && handlers(&old.element).len() == 1);
            if let Some(element) = own.and_then(|index| old.remove(index).element.as_object()) {
                element.replace_with(value);
            } else {
                let list =
                    property(&hooks, event).unwrap_or_else(|| hooks.append(event, CstInputValue::Array(Vec::new())));
                list.array_value().ok_or_else(|| wrong(&format!("`hooks.{event}`"), "a list"))?.append(value);
            }
        }
        old.into_iter().for_each(|old| remove_with_empty_holders(&old.handler));
        Ok(self.value() != before)
    }

    /// Returns whether there was anything to remove.
    pub fn unregister(&self, known: &Path) -> bool {
        let ours = self.registered(known);
        ours.iter().for_each(|ours| remove_with_empty_holders(&ours.handler));
        !ours.is_empty()
    }

    /// Removes the elements of a top-level list that `is_ours` picks. Returns whether there were any.
    pub fn remove_listed(&self, key: &str, is_ours: impl Fn(&Value) -> bool) -> bool {
        let list = self.root.object_value().and_then(|top| property(&top, key)?.array_value());
        let elements = list.iter().flat_map(CstArray::elements);
        let ours: Vec<_> =
            elements.filter(|element| element.to_serde_value().is_some_and(|value| is_ours(&value))).collect();
        ours.iter().for_each(|element| element.clone().remove());
        !ours.is_empty()
    }

    fn events(&self) -> Vec<CstObjectProp> {
        let hooks = self.root.object_value().and_then(|top| property(&top, "hooks")?.object_value());
        hooks.map(|hooks| hooks.properties()).unwrap_or_default()
    }
}

/// Of two with one name, the last counts.
fn property(object: &CstObject, name: &str) -> Option<CstObjectProp> {
    object.properties().into_iter().rfind(|property| property.decoded_name().as_deref() == Some(name))
}

fn handlers(element: &CstNode) -> Vec<CstNode> {
    let list = element.as_object().and_then(|group| property(&group, "hooks")?.array_value());
    list.map_or_else(|| vec![element.clone()], |list| list.elements())
}

/// Removes a handler, and then each group or key that held nothing else, not even a comment.
fn remove_with_empty_holders(handler: &CstNode) {
    let is_group = |node: &CstContainerNode| node.is_object() && node.parent().is_some_and(|list| list.is_array());
    let mut doomed = handler.clone();
    for holder in handler.ancestors() {
        let Some(parent) = holder.parent().filter(|parent| !parent.is_root()) else { break };
        // A group's matcher means nothing without its handlers.
        let is_whole = is_group(&holder) || holder.is_object_prop();
        let is_shared = !is_whole && holder.children_exclude_trivia_and_tokens().len() > 1;
        if is_shared || holder.children().iter().any(CstNode::is_comment) {
            break;
        }
        if is_whole && !is_group(&parent) {
            doomed = CstNode::Container(holder);
        }
    }
    doomed.remove();
}
