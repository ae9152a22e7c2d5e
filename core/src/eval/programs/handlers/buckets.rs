//! Programs whose operands are each either a local path or an object elsewhere: `aws s3`, `gsutil`, `rclone`,
//! `docker cp` and their kin.

use crate::base::{path, text};
use crate::catalog::table::{Argument, DeclaredEffect, Output, Role};
use crate::eval::process::{Follow, Process};
use crate::eval::programs::call::ProgramCall;
use crate::facts::effects::Deleting;

const DRY_RUN: &str = "--dry-run|--dryrun";
const MIRROR: &str = "--delete|--delete-removed|--delete-unmatched-destination-objects";
const RECURSIVE: &str = "-r|--recursive|--recurse";

/// `s3://bucket/key`, `remote:path` or `namespace/pod:/path`.
fn is_elsewhere(word: &str) -> bool {
    word.contains(':') && !word.starts_with(['/', '.']) && !path::looks_windows(word)
}

fn is_verb(call: &ProgramCall<'_>, verbs: &[&str]) -> bool {
    call.invocation.verb.last().is_some_and(|verb| verbs.contains(verb))
}

fn destroy(call: &mut ProgramCall<'_>, objects: &Argument) {
    call.add(Role::Subject, &objects.value, objects.word);
    call.invocation.effects = vec![DeclaredEffect::DestroyResource, DeclaredEffect::Network];
}

/// Copies, moves or mirrors, in either direction.
pub fn transfer(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let mut sources = call.operands();
    let Some(destination) = sources.pop().filter(|_| !call.invocation.has(DRY_RUN)) else { return };
    let is_rclone = call.invocation.name == "rclone";
    let is_sync = is_verb(call, &["sync", "rsync"]);
    let is_tree = is_sync || call.invocation.has(RECURSIVE) || (is_rclone && is_verb(call, &["copy", "move"]));
    let mirrors = call.invocation.has(MIRROR)
        || call.invocation.value("--delete-destination").is_some_and(|value| value != "false")
        || (is_rclone && is_sync && !call.invocation.has("--backup-dir"));
    // One side is elsewhere, so that is what an unknown word stands for unless the other side is.
    let is_upload = is_elsewhere(&destination.value)
        || (text::known_prefix(&destination.value).is_empty() && !sources.iter().any(|it| is_elsewhere(&it.value)));
    let is_sent = is_upload && call.invocation.effects.contains(&DeclaredEffect::Network);

    for source in &sources {
        let is_local = !is_elsewhere(&source.value) && (text::is_known(&source.value) || is_upload);
        if is_local {
            call.add(if is_sent { Role::Upload } else { Role::Load }, &source.value, source.word);
        }
        if is_local && is_verb(call, &["mv", "move", "moveto"]) {
            process.recorder.blame(call.span(source.word));
            let to = if is_upload { destination.value.clone() } else { process.absolute(&destination.value) };
            process.delete(&source.value, &Deleting::Move { to });
        }
        if is_upload {
            continue;
        }
        if call.invocation.effects.contains(&DeclaredEffect::Network) {
            call.invocation.output = Output::Download;
        }
        let name = source.value.rsplit(':').next().unwrap_or_default();
        let landing = process.landing_as(name, &destination.value, sources.len() > 1);
        if is_tree || text::has_wildcard(name) || process.is_directory(&process.target(&landing, Follow::Yes).path) {
            call.add(Role::WriteInto, &destination.value, destination.word);
        } else {
            call.add(Role::Write, &landing, destination.word);
        }
    }
    if mirrors && is_upload {
        destroy(call, &destination);
    } else if mirrors {
        process.recorder.blame(call.span(destination.word));
        process.delete(&format!("{}/", destination.value), &Deleting::Mirror);
    }
}

/// Removes one object, which is ordinary, or all that lie under a prefix or match a wildcard.
pub fn remove(call: &mut ProgramCall<'_>) {
    if call.invocation.has(DRY_RUN) {
        call.invocation.effects = vec![DeclaredEffect::Query];
        return;
    }
    let is_rclone = call.invocation.name == "rclone";
    let is_tree = call.invocation.has(RECURSIVE) || (is_rclone && is_verb(call, &["delete", "purge"]));
    for operand in call.operands() {
        let word = &operand.value;
        if is_rclone && !is_elsewhere(word) && !text::known_prefix(word).is_empty() {
            call.add(if is_tree { Role::DeleteTree } else { Role::Delete }, word, operand.word);
        } else if is_tree || word.contains('*') || text::has_wildcard(word) {
            destroy(call, &operand);
        }
    }
}
