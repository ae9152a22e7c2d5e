//! What an entry says of the call as a whole: its effects, and what it prints.

use super::databases::database;
use super::{filters, searches};
use crate::base::text::Hole;
use crate::catalog::table::{DeclaredEffect, Output, Role};
use crate::eval::process::{Follow, Process, Scopes, perhaps, taints, unknown_from};
use crate::eval::programs::call::ProgramCall;
use crate::facts::effects::{Action, Hazard, MAX_SUBJECTS, Secret, Writing};
use crate::parse::languages::Destruction;

pub fn record_declared(process: &mut Process<'_>, call: &ProgramCall<'_>) {
    let read_only = !call.declares(DeclaredEffect::Network)
        && (call.declares(DeclaredEffect::Query) || call.declares(DeclaredEffect::Inspect));
    let mut is_connected = false;
    for argument in call.with_role(Role::Connect).chain(call.with_role(Role::Remote)) {
        let is_query = read_only && argument.role == Role::Connect;
        process.because_of(call.span(argument.word), |process| process.connect(&argument.value, is_query));
        is_connected = true;
    }
    let subjects = || {
        let named = call.with_role(Role::Subject).map(|subject| subject.value.clone());
        named.take(MAX_SUBJECTS).collect()
    };
    for declared in &call.invocation.effects {
        let hazard = |hazard| Action::Hazard(hazard, subjects());
        let action = match declared {
            DeclaredEffect::Inspect | DeclaredEffect::Stdin(_) => continue,
            DeclaredEffect::Query | DeclaredEffect::Network if is_connected => continue,
            DeclaredEffect::Query | DeclaredEffect::Network => Action::Connect { host: None, read_only },
            DeclaredEffect::Change => Action::Change,
            DeclaredEffect::WriteHere => Action::Write(process.target(".", Follow::Yes), Writing::Inside),
            DeclaredEffect::Build => Action::Build,
            DeclaredEffect::Install
                if call.invocation.operands().any(|package| package.value.starts_with("bashguard")) =>
            {
                hazard(Hazard::GuardChange)
            }
            DeclaredEffect::Install => Action::Install,
            DeclaredEffect::Unknown => Action::Unknown(format!("what `{}` runs", call.invocation.prefix.join(" "))),
            DeclaredEffect::DestroyData => {
                let what = Destruction::Reset { by: call.invocation.prefix.join(" ") };
                Action::DestroyData { what, database: database(process, call) }
            }
            DeclaredEffect::Discard => hazard(Hazard::Discard),
            DeclaredEffect::DiscardEdits => hazard(Hazard::DiscardEdits),
            DeclaredEffect::RemoveVolume => hazard(Hazard::RemoveVolume),
            DeclaredEffect::DestroyResource => hazard(Hazard::DestroyResource),
            DeclaredEffect::Publish => hazard(Hazard::Publish),
            DeclaredEffect::Privilege => hazard(Hazard::Privilege),
            DeclaredEffect::PrivilegedContainer => Action::Hazard(Hazard::PrivilegedContainer, Vec::new()),
            DeclaredEffect::SystemChange => hazard(Hazard::SystemChange),
            DeclaredEffect::Power => hazard(Hazard::Power),
            DeclaredEffect::KillAll => hazard(Hazard::KillAll),
            DeclaredEffect::Disk => hazard(Hazard::Disk),
            DeclaredEffect::GuardChange => hazard(Hazard::GuardChange),
        };
        process.record(action);
    }
}

pub fn printed_by(process: &mut Process<'_>, call: &ProgramCall<'_>, content: &str) -> String {
    if let Some(filtered) = filters::output(process, call, content) {
        return filtered;
    }
    let line = |text: String| text + "\n";
    match call.invocation.output {
        Output::Unknown => line(process.holes.blurred(&unknown_from(content))),
        Output::Same => content.into(),
        Output::Lines => perhaps(content),
        Output::Summary => line(Hole::Unknown.char().into()),
        Output::Paths => searches::paths_found(process, call),
        Output::Name => line(Hole::Name.char().into()),
        Output::Download => line(Hole::Downloaded.char().into()),
        Output::Decoded => line(format!("{}{}", Hole::Decoded.char(), taints(content))),
        Output::Decrypted => {
            let secret = process.holes.secret(Secret::Printed(call.invocation.prefix.join(" ")));
            line(format!("{}{}{secret}", Hole::Decoded.char(), taints(content)))
        }
        Output::Secrets => line(process.holes.secret(Secret::Printed(call.invocation.prefix.join(" ")))),
        Output::Credential => line(process.holes.secret(Secret::Credential(call.invocation.prefix.join(" ")))),
        Output::Environment => line(process.holes.secret(Secret::Environment)),
    }
}
