//! Plans for infrastructure: applying a saved one does what it was made to do, and replacing a store empties it.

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
    call.invocation.values("-replace|--replace").any(|address| {
        let kind = resource_type(&address.value);
        let has_any = |list: &[&str]| kind.split(['_', ':', '/']).any(|word| list.contains(&word));
        has_any(STORE_WORDS) && !has_any(STORE_PARTS)
    })
}

/// In small letters, with a mark between its words.
fn resource_type(address: &str) -> String {
    // Terraform's address ends in `type.name`, and perhaps a key in brackets.
    let address = address.rsplit_once('[').filter(|_| address.ends_with(']')).map_or(address, |(before, _)| before);
    // Pulumi's URN ends in `parent$type::name`, and its types are in camel case.
    if let Some(types) = address.rsplit("::").nth(1) {
        let mut kind = String::new();
        for letter in types.rsplit('$').next().unwrap_or_default().chars() {
            kind.extend(letter.is_ascii_uppercase().then_some('_'));
            kind.push(letter.to_ascii_lowercase());
        }
        return kind;
    }
    address.rsplit('.').nth(1).unwrap_or_default().into()
}

fn locate(process: &Process<'_>, call: &ProgramCall<'_>, file: &str) -> String {
    let directory = call.invocation.value("-chdir").filter(|_| !file.starts_with('/'));
    process.target(&directory.map_or(file.into(), |directory| format!("{directory}/{file}")), Follow::Yes).path
}
