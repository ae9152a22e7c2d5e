//! The Terraform commands that print its state, in which passwords and keys stand in plain text.

use crate::base::order;
use crate::base::path;
use crate::eval::process::{Follow, Process};
use crate::eval::programs::call::ProgramCall;
use crate::facts::effects::{Secret, Target};
use crate::world::machine::Secrecy;
use crate::world::secrets::Contents;

const MAX_SOURCE_FILES: usize = 64;

pub fn print(process: &mut Process<'_>, call: &mut ProgramCall<'_>) -> Option<String> {
    let invocation = &call.invocation;
    let directory = process.target(invocation.value("-chdir").unwrap_or("."), Follow::Yes).path;
    let operand = invocation.operands().next().map(|operand| operand.value.as_str());
    let unseen = |process: &Process<'_>| process.holes.secret(Secret::Printed(invocation.prefix.join(" "))) + "\n";
    match invocation.prefix.last()?.as_str() {
        // Without one of these, a sensitive output is masked.
        "output" if operand.is_some() || invocation.has("-json") => {
            has_sensitive_output(process, &directory, operand).then(|| unseen(process))
        }
        verb if verb == "pull" || verb == "show" && invocation.has("-json") && operand.is_none() => {
            let file = path::join(&directory, "terraform.tfstate");
            match process.lookout.contents(process.machine, &file, Secrecy::Possible) {
                Contents::Lines(lines) if !lines.is_empty() => process.printed_from(&file, lines),
                // It is kept elsewhere.
                _ => Some(unseen(process)),
            }
        }
        _ => None,
    }
}

fn has_sensitive_output(process: &mut Process<'_>, directory: &str, wanted: Option<&str>) -> bool {
    let mut entries = process.machine.host.list(directory).unwrap_or_default();
    process.pay(entries.len());
    entries.retain(|entry| entry.name.ends_with(".tf"));
    order::sort_by_key(&mut entries, |entry| (!entry.name.starts_with("output"), entry.name.clone()));
    entries.iter().take(MAX_SOURCE_FILES).any(|entry| {
        let text = process.source_text(&Target::at(&path::join(directory, &entry.name))).unwrap_or_default();
        text.split("output \"").skip(1).any(|block| {
            let (name, body) = block.split_once('"').unwrap_or_default();
            let body = body.split("\n}").next().unwrap_or(body);
            wanted.is_none_or(|wanted| wanted == name) && body.replace(' ', "").contains("sensitive=true")
        })
    })
}
