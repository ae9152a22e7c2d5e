//! Reads a name out of a tool's own settings. That is no effect of the command, and shows nothing else of the file.

use serde_json::Value;

use crate::base::host::FileError;
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::catalog::destinations::{FileLayout, Pointer};
use crate::eval::process::{Follow, Made, Process};
use crate::world::effort::Cost;

/// A kubeconfig holds certificates, and so can be large.
const MAX_FILE_BYTES: usize = 4 << 20;

/// What `find` makes of a file's text: nothing where there is no such file, and a hole where it cannot be seen.
pub fn look_up(process: &mut Process<'_>, file: &str, key: &str, find: impl Fn(&str) -> Vec<String>) -> Vec<String> {
    if !process.place.is_local() {
        return Vec::new();
    }
    let at = process.target(file, Follow::Yes).path;
    let unseen = vec![process.holes.labelled(Hole::Unknown, &format!("that {} names", path::name(&at)))];
    if let Some(Made::File(content)) = process.disk.get(&at).cloned() {
        let content = process.budget.afford(&content);
        return if text::is_known(&content) { find(&content) } else { unseen };
    }
    if !text::is_known(&at) {
        return unseen;
    }
    let (host, effort) = (process.machine.host, &process.machine.effort);
    let read = || match host.read(&at, 0, MAX_FILE_BYTES + 1) {
        Ok(bytes) if bytes.len() <= MAX_FILE_BYTES && effort.spend(Cost::Code(bytes.len() / 4)).is_ok() => {
            find(&text::decode(&bytes))
        }
        Err(FileError::Missing | FileError::NotAFile) => Vec::new(),
        _ => unseen.clone(),
    };
    process.choices.look_up(&at, key, read).unwrap_or(unseen)
}

/// The name that a settings file chooses, and then its other names.
pub fn chosen(pointer: &Pointer, text: &str) -> Vec<String> {
    let names = match pointer.layout {
        FileLayout::Keyed => after_key(text, pointer.key).into_iter().collect(),
        FileLayout::Azure => default_subscription(text).unwrap_or_default(),
        FileLayout::Whole | FileLayout::Ssh => text.lines().take(1).map(|line| line.trim().to_owned()).collect(),
    };
    names.into_iter().filter(|name: &String| !name.is_empty()).collect()
}

fn after_key(text: &str, key: &str) -> Option<String> {
    if text.trim_start().starts_with('{') {
        return Some(serde_json::from_str::<Value>(text).ok()?.get(key)?.as_str()?.into());
    }
    text.lines().find_map(|line| {
        let value = line.strip_prefix(key)?.trim_start().strip_prefix([':', '='])?.split(" #").next()?;
        Some(value.trim().trim_matches(['"', '\'']).into())
    })
}

fn default_subscription(text: &str) -> Option<Vec<String>> {
    let profile: Value = serde_json::from_str(text).ok()?;
    let is_default = |subscription: &&Value| subscription.get("isDefault").and_then(Value::as_bool) == Some(true);
    let subscription = profile.get("subscriptions")?.as_array()?.iter().find(is_default)?;
    Some(["name", "id"].iter().filter_map(|key| Some(subscription.get(key)?.as_str()?.to_owned())).collect())
}
