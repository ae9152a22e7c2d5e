//! Terraform's saved plans: applying one does what it was made to do.

use crate::catalog::hosting::{STORE_PARTS, STORE_WORDS};
use crate::catalog::table::DeclaredEffect;
use crate::eval::process::{Follow, Process};
use crate::eval::programs::call::ProgramCall;

pub fn plan(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let destroys = call.invocation.has("-destroy") && call.invocation.value("-destroy") != Some("false");
    if let Some(file) = call.invocation.value("-out").filter(|_| destroys || replaces_store(call)) {
        process.disk.note_destroying_plan(locate(process, call, file));
    }
}

pub fn apply(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let is_planned =
        call.invocation.operands().any(|file| process.disk.is_destroying_plan(&locate(process, call, &file.value)));
    if is_planned || replaces_store(call) {
        call.invocation.effects.push(DeclaredEffect::DestroyResource);
    }
}

/// `-replace` destroys a resource and makes it anew, without the data that it held.
fn replaces_store(call: &ProgramCall<'_>) -> bool {
    call.invocation.values("-replace").any(|address| {
        // An address ends in `type.name`, and perhaps a key in brackets.
        let address = address.value.as_str();
        let address = address.rsplit_once('[').filter(|_| address.ends_with(']')).map_or(address, |(before, _)| before);
        let kind = address.rsplit('.').nth(1).unwrap_or_default();
        let has_any = |list: &[&str]| kind.split('_').any(|word| list.contains(&word));
        has_any(STORE_WORDS) && !has_any(STORE_PARTS)
    })
}

fn locate(process: &Process<'_>, call: &ProgramCall<'_>, file: &str) -> String {
    let directory = call.invocation.value("-chdir").filter(|_| !file.starts_with('/'));
    process.target(&directory.map_or(file.into(), |directory| format!("{directory}/{file}")), Follow::Yes).path
}
