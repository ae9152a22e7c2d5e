//! Archivers whose roles say what they read and write. This adds that the archive is then a copy.

use crate::catalog::table::Role;
use crate::eval::process::{Follow, Process};
use crate::eval::programs::call::ProgramCall;
use crate::facts::effects::CopyForm;

pub fn pack(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let archive = [Role::Write, Role::Edit, Role::WriteInto].into_iter().find_map(|role| call.first(role));
    let (Some(archive), Some(except)) = (archive, left_out(call)) else { return };
    let (archive, form) = (process.target(archive, Follow::Yes), CopyForm { is_packed: true, except });
    for source in &call.invocation.arguments {
        let is_whole = match source.role {
            Role::ReadTree | Role::DeleteTree => true,
            Role::Read | Role::Delete => !process.is_directory(&process.target(&source.value, Follow::Yes).path),
            _ => false,
        };
        if is_whole {
            process.record_copies(&source.value, &archive, &form);
        }
    }
}

/// The patterns of the files that it leaves out. `None` where it picks files in some other way.
fn left_out(call: &ProgramCall<'_>) -> Option<Vec<String>> {
    let invocation = &call.invocation;
    let starts = |start: &str| call.argv.iter().any(|word| word.starts_with(start));
    let picks = match invocation.name {
        "zip" => invocation.has("--include|--delete|--freshen|--show-files|-R"),
        "pax" => invocation.has("-s|-d|-i|-u|-n") || !invocation.has("-w"),
        "ditto" => invocation.has("-x"),
        name => name.starts_with("7z") && (starts("-x") || starts("-i")),
    };
    if picks || invocation.unlisted.is_some() {
        return None;
    }
    // Each word after zip's `-x` is a pattern.
    let first = invocation.values("--exclude").next().map_or(usize::MAX, |pattern| pattern.word);
    Some(invocation.arguments.iter().filter(|it| it.word >= first).map(|it| it.value.clone()).collect())
}
