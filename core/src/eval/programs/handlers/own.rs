//! bashguard's own commands. `history` and `undo` have the effects of what they would show or restore.

use crate::base::path;
use crate::base::text;
use crate::catalog::table::DeclaredEffect;
use crate::eval::process::{Follow, Process};
use crate::eval::programs::call::ProgramCall;
use crate::facts::effects::{Action, Class, Reading, Secret, Sink, Target, Writing};
use crate::world::machine::STORE_VARIABLES;
use crate::world::store::{Content, Difference, Selection, Store, Viewpoint, Wanted};

/// In about microseconds.
const READING_AN_ENTRY: usize = 10;

/// With the [`STORE_VARIABLES`], these decide which copies are this project's, and which files in them are secret.
const SETTINGS: [&str; 6] = [
    "BASHGUARD_ROOT",
    "BASHGUARD_CONFIG",
    "BASHGUARD_POLICY",
    "BASHGUARD_POLICY_ORG",
    "BASHGUARD_POLICY_USER",
    "BASHGUARD_POLICY_PROJECT",
];

pub fn bashguard(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let invocation = &call.invocation;
    let is_understood = match invocation.verb.first().copied() {
        _ if !process.place.is_local() || invocation.has("--help|--version") => true,
        // With no words at all, and input, it answers as a hook.
        None if call.argv.len() == 1 => process.streams.input().is_none(),
        None => call.argv.iter().all(|word| text::is_known(word) && !matches!(word.as_str(), "allow" | "hook")),
        Some("check") => invocation.unlisted.is_none() || call.argv.iter().all(|word| !text::has_opaque(word)),
        Some("history") => history(process, call).is_some(),
        Some("undo") => undo(process, call).is_some(),
        Some(_) => true,
    };
    if !is_understood {
        call.invocation.effects = vec![DeclaredEffect::GuardChange];
    }
}

/// `None` where it cannot be told which store or which project is meant.
fn viewpoint(process: &Process<'_>, call: &ProgramCall<'_>) -> Option<Viewpoint> {
    let machine = process.machine;
    let is_moved = STORE_VARIABLES.iter().chain(&SETTINGS).any(|name| process.visible(*name).is_some());
    if is_moved || !text::is_known(process.cwd()) || call.argv.iter().any(|word| text::has_opaque(word)) {
        return None;
    }
    let cwd = machine.real(process.cwd());
    let root = match machine.repositories.around(machine.host, &cwd) {
        _ if machine.host.var("BASHGUARD_ROOT").is_some() => machine.root().to_owned(),
        Some(repository) => repository.work_tree().to_owned(),
        None => cwd.clone(),
    };
    Some(Viewpoint::at(machine, &cwd, &root))
}

fn history(process: &mut Process<'_>, call: &ProgramCall<'_>) -> Option<()> {
    let (machine, viewpoint) = (process.machine, viewpoint(process, call)?);
    let Some(operand) = call.invocation.operands().next() else { return Some(()) };
    let number = text::is_known(&operand.value).then(|| operand.value.parse().ok())?;
    let store = Store::of(machine).ok();
    let Some((store, entry)) = store.and_then(|store| Some((store.clone(), store.entry(number?).ok()?))) else {
        return Some(());
    };
    let files = entry.kept().into_iter().flat_map(|kept| &kept.lists).filter_map(|list| store.list(list)).flatten();
    for file in files.filter(|file| matches!(file.content, Content::File { .. })) {
        if viewpoint.why_withheld(machine, &entry, &file.path).is_none() {
            process.record(Action::Read(target(&file.path), Reading::Content));
        }
    }
    Some(())
}

fn undo(process: &mut Process<'_>, call: &ProgramCall<'_>) -> Option<()> {
    if call.invocation.has("--dry-run") {
        return Some(());
    }
    let (machine, viewpoint) = (process.machine, viewpoint(process, call)?);
    let mut words = call.invocation.operands().map(|operand| operand.value.as_str()).peekable();
    let number = words.next_if(|first| first.parse::<u64>().is_ok()).and_then(|first| first.parse().ok());
    let mut paths = Vec::new();
    for word in words {
        text::holes(word).all(text::Hole::is_wildcard).then_some(())?;
        paths.extend(process.targets(word, Follow::No).into_iter().map(|target| target.path));
    }
    let to = call.invocation.value("--to").map(|to| process.target(to, Follow::Yes).path);
    to.as_deref().is_none_or(text::is_known).then_some(())?;
    let wanted = Wanted::new(machine, number, &paths, to.as_deref());

    let earlier = process.recorder.commands().iter().take(process.recorder.index());
    let is_first_change = earlier.map(|command| command.class()).all(|class| class == Class::SafeRead);
    let select = if is_first_change { Selection::new } else { Selection::widest };
    let store = Store::of(machine);
    let entries = store.as_ref().map_or(0, |store| store.numbers().map_or(0, |numbers| numbers.len()));
    // Each path may be looked for in every entry.
    process.pay(
        entries.saturating_mul(READING_AN_ENTRY).saturating_mul(paths.len().max(1)) + process.recorder.index() / 16,
    );
    (!process.is_cut_short()).then_some(())?;
    let selection = store.and_then(|store| select(&store, &viewpoint, &wanted)).unwrap_or_default();
    process.record(Action::Restore);
    for placement in &selection.files {
        let writing = if placement.difference == Difference::Changed { Writing::Replace } else { Writing::Create };
        process.record(Action::Write(target(&placement.to), writing));
        if !path::is_same(&placement.to, &placement.file.path) && machine.is_secret(&target(&placement.file.path)) {
            process.record(Action::Reveal(Secret::File(placement.file.path.clone()), Sink::File(placement.to.clone())));
        }
    }
    Some(())
}

fn target(at: &str) -> Target {
    Target { path: at.into(), named: at.into(), ..Target::default() }
}
