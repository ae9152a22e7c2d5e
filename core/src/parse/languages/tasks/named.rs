//! Tasks that a file lists by name, each with its commands and the tasks that it needs: Deno's, Devbox's, mise's.

use std::collections::BTreeSet;

use super::json::{self, Json};
use super::recipe::Recipe;
use crate::base::order;
use crate::base::text::{self, pattern};

const COMMAND_KEYS: [&str; 3] = ["command", "run", "cmd"];
const NEEDS_KEYS: [&str; 4] = ["dependencies", "depends", "depends_post", "depends-on"];

/// The scripts of the tasks that `wanted` matches, if it matches any. `arguments` follow each one's last command.
pub fn recipe(tasks: &Json, wanted: &str, arguments: &[String]) -> Option<Recipe> {
    let mut pending: Vec<(&str, &[String])> = matching(tasks, wanted).map(|name| (name, arguments)).collect();
    let mut seen: BTreeSet<&str> = order::tree(pending.iter().map(|(name, _)| *name));
    let mut recipe = (!pending.is_empty()).then(Recipe::default)?;
    let mut asked = BTreeSet::new();
    while let Some((name, arguments)) = pending.pop() {
        let task = json::at(tasks, &[name]);
        recipe.scripts.extend(script(task, arguments));
        let commands = COMMAND_KEYS.iter().flat_map(|key| json::items(json::at(task, &[key])));
        if task.get("file").is_some() || commands.clone().any(|command| !command.is_string()) {
            recipe.cannot_follow(&format!("all of the task `{name}`"));
        }
        for need in NEEDS_KEYS.iter().flat_map(|key| json::items(json::at(task, &[key]))) {
            let need = json::string(need.get("task").or(need.get("script")).unwrap_or(need)).unwrap_or_default();
            let need = need.split_whitespace().next().unwrap_or_default().to_owned();
            if !asked.insert(need.clone()) {
                continue;
            }
            if matching(tasks, &need).next().is_none() {
                recipe.cannot_follow(&format!("the task `{need}`"));
            }
            pending.extend(matching(tasks, &need).filter(|name| seen.insert(name)).map(|name| (name, &[][..])));
        }
    }
    // What is needed runs first.
    recipe.scripts.reverse();
    Some(recipe)
}

fn matching<'j>(tasks: &'j Json, wanted: &str) -> impl Iterator<Item = &'j str> {
    let glob = pattern::from_glob(wanted);
    let has_alias = move |name: &str| json::strings(json::at(tasks, &[name, "alias"])).iter().any(|it| it == wanted);
    json::keys(tasks).filter(move |name| pattern::matches(&glob, name) || has_alias(name))
}

fn script(task: &Json, arguments: &[String]) -> Option<String> {
    let commands = json::strings(COMMAND_KEYS.iter().find_map(|key| task.get(key)).unwrap_or(task));
    let commands = (!commands.is_empty()).then(|| commands.join("\n"))?;
    let start = match task.get("dir").or(task.get("cwd")).and_then(json::string) {
        Some(directory) => format!("cd {} || exit\n", text::quote(&without_templates(&directory))),
        None => String::new(),
    };
    let script = start + without_templates(&commands).trim_end();
    Some(arguments.iter().fold(script, |script, word| script + " " + &text::quote(word)))
}

/// mise fills in `{{…}}`. Its root is where the task starts.
fn without_templates(source: &str) -> String {
    let mut pieces = source.split("{{");
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (inside, after) = piece.split_once("}}").unwrap_or(("", piece));
        filled.push(if inside.trim() == "config_root" { '.' } else { text::Hole::Unknown.char() });
        filled.push_str(after);
    }
    filled
}
