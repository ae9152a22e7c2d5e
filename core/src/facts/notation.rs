//! Effects in the notation of the program table's examples, which `docs/program-table.md` describes.

use std::collections::BTreeSet;

use super::effects::{Action, Deleting, Effect, Facts, Place, Reading, Target, Writing};
use crate::base::order;

/// All that a command does, with the paths under `cwd` relative to it.
pub fn effects(facts: &Facts, cwd: &str) -> String {
    let effects = facts.commands.iter().flat_map(|command| &command.effects);
    // A copy is also a read and a write, which is how the examples give it.
    let effects = effects.filter(|effect| !matches!(effect.action, Action::Copy { .. }));
    let unrecognised = facts.commands.iter().filter(|command| command.unrecognised.is_some());
    let unrecognised = unrecognised.map(|command| format!("{}unrecognised", place(&command.place)));
    let all: BTreeSet<String> = order::tree(effects.map(|effect| spell(effect, facts, cwd)).chain(unrecognised));
    if all.is_empty() { "inspect".into() } else { Vec::from_iter(all).join("; ") }
}

/// Whether two lists name the same effects, in any order.
pub fn are_same(one: &str, other: &str) -> bool {
    let set = |text: &str| -> BTreeSet<String> {
        let effects = text.split(';').map(str::trim).filter(|effect| *effect != "inspect");
        order::tree(effects.map(|effect| effect.replace("write-here", "write-into .").replace(": ", ":")))
    };
    set(one) == set(other)
}

fn place(place: &Place) -> &'static str {
    match place {
        Place::Local => "",
        Place::Container(_) => "container: ",
        Place::Remote(_) => "remote: ",
    }
}

fn spell(effect: &Effect, facts: &Facts, cwd: &str) -> String {
    let on = |word: &str, target: &Target| {
        let path = facts.labels.show(&target.path);
        let relative = if path == cwd { "." } else { path.strip_prefix(&format!("{cwd}/")).unwrap_or(&path) };
        format!("{word} {relative}")
    };
    let words = match &effect.action {
        Action::Read(target, Reading::Names) => on("list", target),
        Action::Read(target, Reading::Content) => on("read", target),
        Action::Read(target, Reading::Tree) => on("read-tree", target),
        Action::Write(target, Writing::Replace) => on("write", target),
        Action::Write(target, Writing::Edit | Writing::Amend | Writing::Append) => on("edit", target),
        Action::Write(target, Writing::Create | Writing::FromTemplate) => on("create", target),
        Action::Write(target, Writing::Inside) => on("write-into", target),
        Action::Delete(target, Deleting::File) => on("delete", target),
        Action::Delete(target, Deleting::Tree) => on("delete-tree", target),
        Action::Delete(target, Deleting::Mirror) => on("mirror", target),
        Action::Delete(target, Deleting::Move { .. }) => on("move", target),
        Action::ChangeMode { target, recursive } => on(if *recursive { "mode-tree" } else { "mode" }, target),
        Action::Connect { host, read_only } => {
            format!("{} {}", if *read_only { "query" } else { "network" }, host.as_deref().unwrap_or_default())
        }
        Action::Copy { from, .. } => on("copy", from),
        Action::Reveal(..) => "reveal".into(),
        Action::Install => "install".into(),
        Action::Restore => "restore".into(),
        Action::Build => "build".into(),
        Action::Change => "change".into(),
        Action::Hazard(hazard, _) => kebab_case(&format!("{hazard:?}")),
        Action::DestroyData { .. } => "destroy-data".into(),
        Action::Git(_) => "git".into(),
        Action::Unknown(_) => "unknown".into(),
    };
    format!("{}{}", place(&effect.place), words.trim_end())
}

fn kebab_case(name: &str) -> String {
    let dashed = name.chars().flat_map(|letter| [letter.is_uppercase().then_some('-'), Some(letter)]).flatten();
    dashed.skip(1).collect::<String>().to_lowercase()
}
