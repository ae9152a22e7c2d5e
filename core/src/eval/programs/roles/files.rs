//! The words that name files.

use std::cell::LazyCell;

use super::packing::packed_secret;
use super::searches::Reach;
use crate::base::address::host_of;
use crate::base::text::{self, Hole};
use crate::catalog::table::{Argument, DeclaredEffect, Role};
use crate::eval::process::{Follow, Process, Scopes, without_secrets};
use crate::eval::programs::call::ProgramCall;
use crate::facts::effects::{Action, Deleting, Hazard, Reading, Writing};

/// Records the reads, and gives the content that may reach the output.
pub fn read_arguments(process: &mut Process<'_>, call: &ProgramCall<'_>) -> String {
    let mut content = None;
    // Each goes through all the words, so it is not worked out again for every file.
    let host =
        LazyCell::new(|| call.first(Role::Connect).or(call.first(Role::Remote)).and_then(host_of).unwrap_or_default());
    let intake = LazyCell::new(|| Intake::of(call));
    for argument @ Argument { role, value, word, .. } in &call.invocation.arguments {
        if process.is_cut_short() {
            break;
        }
        process.because_of(call.span(*word), |process| match role {
            Role::Read => content.get_or_insert_with(String::new).push_str(&process.read_content(value)),
            Role::ReadTree => {
                content.get_or_insert_with(String::new).push_str(&read_tree(process, call, &intake, argument))
            }
            Role::Load if value != "-" => drop(process.read(value, Reading::Content)),
            Role::List => drop(process.read(value, Reading::Names)),
            Role::Upload => {
                let read = process.read_as(value, Reading::Tree) + &packed_secret(process, call, value);
                process.send_out(&read, &host);
            }
            _ => {}
        });
    }
    let is_assumed =
        call.invocation.arguments.iter().any(|it| it.word == 0 && matches!(it.role, Role::Read | Role::ReadTree));
    if content.is_some() && !(is_assumed && process.streams.input().is_some()) {
        return content.unwrap_or_default();
    }
    let input = process.input();
    if call.declares(DeclaredEffect::Network) || call.first(Role::Remote).is_some() {
        process.send_out(&input, &host);
    }
    let is_filter = call
        .invocation
        .effects
        .iter()
        .all(|declared| matches!(declared, DeclaredEffect::Inspect | DeclaredEffect::Stdin(_)))
        || (call.invocation.unlisted.is_some() && call.declares(DeclaredEffect::Inspect));
    if is_filter { input } else { without_secrets(&input) }
}

/// What a program does with the files of a tree.
enum Intake {
    Searches(Reach),
    Packs,
    Other,
}

impl Intake {
    fn of(call: &ProgramCall<'_>) -> Self {
        let writes = || call.first(Role::Write).or(call.first(Role::Edit)).is_some();
        Reach::of(call).map_or_else(|| if writes() { Self::Packs } else { Self::Other }, Self::Searches)
    }
}

/// The content of one file or tree, as far as this program takes it in.
fn read_tree(process: &mut Process<'_>, call: &ProgramCall<'_>, intake: &Intake, argument: &Argument) -> String {
    let word = &argument.value;
    let content = process.read_as(word, Reading::Tree);
    let searches_input = argument.word == 0 && process.streams.input().is_some() && call.invocation.name != "grep";
    match intake {
        Intake::Searches(reach) if !searches_input => {
            process.pay(reach.globs());
            if reach.opens_named(word) || process.is_directory(&process.target(word, Follow::Yes).path) {
                content + &reach.content(process, word)
            } else {
                without_secrets(&content) + "\n"
            }
        }
        Intake::Packs => content + &packed_secret(process, call, word),
        Intake::Searches(_) | Intake::Other => content,
    }
}

pub fn change_arguments(process: &mut Process<'_>, call: &ProgramCall<'_>, printed: &str) {
    for Argument { role, value, word, .. } in &call.invocation.arguments {
        process.because_of(call.span(*word), |process| match role {
            Role::Write | Role::Edit | Role::Append if value == "-" => {}
            Role::Write => process.write_content(value, Writing::Replace, printed),
            Role::Edit => process.write_content(value, Writing::Edit, printed),
            Role::Append => process.write_content(value, Writing::Append, printed),
            Role::Create => drop(process.write(value, Writing::Create)),
            Role::WriteInto => process.write_content(value, Writing::Inside, printed),
            Role::Delete => process.delete(value, &Deleting::File),
            Role::DeleteTree => process.delete(value, &Deleting::Tree),
            Role::Mode | Role::ModeTree => process.change_mode(value, *role == Role::ModeTree),
            Role::Device => {
                let device = process.target(value, Follow::Yes).path;
                let is_unseen = text::holes(&device).any(|hole| hole != Hole::Fresh);
                if device.starts_with("/dev/") || is_unseen || !value.contains(['/', '.']) {
                    process.record(Action::Hazard(Hazard::Disk, vec![value.clone()]));
                } else {
                    process.write(value, Writing::Replace);
                }
            }
            _ => {}
        });
    }
}
