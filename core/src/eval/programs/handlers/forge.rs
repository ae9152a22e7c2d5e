//! `gh` and `glab`, where their words alone do not say what they do.

use super::requests;
use crate::base::text;
use crate::catalog::table::{Argument, DeclaredEffect, Role};
use crate::eval::process::{Outcome, Process, Scopes};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::roles::apply;
use crate::eval::programs::runner::Runner;

/// What a request does follows from its method and its path.
pub fn api(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let Some(endpoint) = call.operands().into_iter().next() else { return };
    let fields: Vec<Argument> = call.invocation.values("-f|-F").cloned().collect();
    let typed_fields: Vec<Argument> = call.invocation.values("-F").cloned().collect();
    for field in &typed_fields {
        if let Some((_, file)) = field.value.split_once("=@") {
            call.add(Role::Upload, file, field.word);
        }
    }
    for field in &fields {
        process.recorder.blame(call.span(field.word));
        process.send_out(&field.value, "");
    }

    let has_body = !fields.is_empty() || call.invocation.has("--input");
    let method = call.invocation.value("-X").unwrap_or(if has_body { "POST" } else { "GET" }).to_ascii_uppercase();
    let segments = requests::segments(&endpoint.value);
    let body: String = fields.iter().flat_map(|field| [field.value.as_str(), "&"]).collect();
    let destroys = requests::destroys_on_forge(process, &method, &segments, &body);
    let only_reads = match segments.as_slice() {
        ["graphql"] => fields.iter().find_map(|field| field.value.strip_prefix("query=")).is_some_and(is_graphql_query),
        _ => matches!(method.as_str(), "GET" | "HEAD"),
    };
    if !only_reads {
        call.invocation.effects.retain(|effect| *effect != DeclaredEffect::Query);
        call.invocation.effects.extend(destroys.then_some(DeclaredEffect::DestroyResource));
        call.invocation.effects.extend(requests::makes_public(&segments, &body).then_some(DeclaredEffect::Publish));
        call.invocation.effects.push(DeclaredEffect::Network);
        call.add(Role::Subject, &endpoint.value, endpoint.word);
    }
}

/// With `--force`, `gh pr checkout` resets a branch that is already there.
pub fn checkout(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let outcome = apply(runner, call);
    if call.invocation.has("--force") {
        runner.uncertainly(|runner| runner.spawn(&["git", "reset", "--hard"].map(String::from)));
    }
    outcome
}

/// A value that is spliced into a query is taken for an argument, so only its start has to be known.
fn is_graphql_query(document: &str) -> bool {
    let start = text::known_prefix(document).trim_start();
    (start.starts_with('{') || start.starts_with("query")) && !document.contains("mutation")
}
