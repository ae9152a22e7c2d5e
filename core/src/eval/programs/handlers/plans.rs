//! Terraform's saved plans: applying one does what it was made to do.

use crate::catalog::table::DeclaredEffect;
use crate::eval::process::{Follow, Process};
use crate::eval::programs::call::ProgramCall;

pub fn plan(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let destroys = call.invocation.has("-destroy") && call.invocation.value("-destroy") != Some("false");
    if let Some(file) = call.invocation.value("-out").filter(|_| destroys) {
        process.disk.note_destroying_plan(locate(process, call, file));
    }
}

pub fn apply(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    if call.invocation.operands().any(|file| process.disk.is_destroying_plan(&locate(process, call, &file.value))) {
        call.invocation.effects.push(DeclaredEffect::DestroyResource);
    }
}

fn locate(process: &Process<'_>, call: &ProgramCall<'_>, file: &str) -> String {
    let directory = call.invocation.value("-chdir").filter(|_| !file.starts_with('/'));
    process.target(&directory.map_or(file.into(), |directory| format!("{directory}/{file}")), Follow::Yes).path
}
