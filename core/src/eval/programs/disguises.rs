//! Finds bashguard's `allow` where it is not simply named, since an agent must never say yes for itself.

use crate::base::path;
use crate::base::text::{self, Hole, scan};
use crate::eval::process::{Follow, Process};
use crate::facts::effects::{Action, Command, Effect, Facts, Hazard};
use crate::world::effort::Cost;

const NAME: &str = "bashguard";
const PACKAGE: &str = "bashguard-wasm";

/// The verbs for which it is worth looking into a program's file.
const VERBS: [&str; 5] = ["allow", "hook", "history", "undo", "uninstall"];
/// Text that every build of the binary holds.
const MARK: &[u8] = b"bashguard could not verify this command";
const BLOCK: usize = 4 << 20;

/// The same words with bashguard's own name first, where the program is it under another name, or may be.
pub fn unmask(process: &Process<'_>, argv: &[String], is_recognised: bool) -> Option<Vec<String>> {
    let [name, verb, ..] = argv else { return None };
    let is_by_path = path::has_separator(name);
    if (is_recognised && !is_by_path) || !VERBS.contains(&verb.as_str()) || is_named(name) || !process.place.is_local()
    {
        return None;
    }
    let is_ours = if !text::is_known(name) {
        verb == "allow"
    } else if is_by_path {
        let file = process.target(name, Follow::Yes);
        // What an earlier step put there cannot be looked into yet.
        is_named(&file.path)
            || (verb == "allow" && process.disk.get(&file.path).is_some())
            || holds_mark(process, &file.path)
    } else {
        let search = process.variable("PATH");
        let mut candidates =
            search.split(':').take(64).map(|directory| process.target(&format!("{directory}/{name}"), Follow::Yes));
        candidates
            .find(|file| process.exists(&file.path))
            .is_some_and(|file| is_named(&file.path) || holds_mark(process, &file.path))
    };
    is_ours.then(|| [NAME.to_owned()].into_iter().chain(argv.iter().skip(1).cloned()).collect())
}

fn is_named(program: &str) -> bool {
    path::name(&program.replace('\\', "/")).to_ascii_lowercase().trim_end_matches(".exe") == NAME
}

fn holds_mark(process: &Process<'_>, file: &str) -> bool {
    let (machine, mut offset) = (process.machine, 0);
    while let Ok(block) = machine.host.read(file, offset, BLOCK) {
        if machine.effort.spend(Cost::Read(block.len() as u64)).is_err()
            || block.windows(MARK.len()).any(|window| window == MARK)
        {
            return true;
        }
        if block.len() < BLOCK {
            break;
        }
        offset += (BLOCK - MARK.len()) as u64;
    }
    false
}

/// Whether source code says yes through the package, or plays an agent's hook with it.
pub fn says_yes_in_code(source: &str) -> bool {
    // `"allow"` in quotes is the verdict that any caller compares with.
    let uses = |export: &str| {
        source.match_indices(export).any(|(at, _)| {
            let (before, after) =
                (source.get(..at).unwrap_or_default(), source.get(at + export.len()..).unwrap_or_default());
            let is_index = before.trim_end_matches(['"', '\'', '`']).ends_with('[')
                && after.trim_start_matches(['"', '\'', '`']).starts_with("](");
            let starts_name =
                !before.ends_with(|character: char| character.is_alphanumeric() || "_\"'`".contains(character));
            is_index
                || (starts_name
                    && (after.trim_start().starts_with(['(', ',', '}', ':', ';', '?']) || after.starts_with(" as ")))
        })
    };
    source.contains(PACKAGE) && (uses("allow") || (uses("decide") && uses("save")))
}

/// A program that is not known, or that hands its words to something unseen, may be a wrapper.
pub fn mark_wrapped(facts: &mut Facts) {
    for command in facts.commands.iter_mut().filter(|command| may_wrap_allow(command)) {
        let effect = Effect {
            action: Action::Hazard(Hazard::GuardChange, Vec::new()),
            place: command.place.clone(),
            span: command.span,
        };
        command.effects.push(effect);
    }
}

fn may_wrap_allow(command: &Command) -> bool {
    if !command.argv.iter().any(|word| scan::find(word, "allow").is_some()) {
        return false;
    }
    let is_separator = |character: char| {
        character.is_whitespace() || "\"'`,;&|()[]".contains(character) || character == Hole::Perhaps.char()
    };
    let words: Vec<&str> =
        command.argv.iter().flat_map(|word| word.split(is_separator)).filter(|word| !word.is_empty()).collect();
    let is_opaque = command.unrecognised.is_some()
        || command.actions().any(|action| matches!(action, Action::Unknown(_) | Action::Change));
    is_opaque && words.windows(2).any(|pair| matches!(pair, [program, "allow"] if is_named(program)))
}
