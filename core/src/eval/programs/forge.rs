//! `gh` and `glab`, where their words alone do not say what they do.

use super::requests;
use crate::base::text;
use crate::catalog::table::{Argument, Conduct, Role};
use crate::eval::Evaluator;
use crate::eval::flow::Outcome;
use crate::eval::roles::Call;

/// What a request does follows from its method and its path.
pub fn api(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let Some(endpoint) = call.operands().into_iter().next() else { return shell.apply(call) };
    let fields: Vec<Argument> = call.invocation.values("-f|-F").cloned().collect();
    let typed_fields: Vec<Argument> = call.invocation.values("-F").cloned().collect();
    for field in &typed_fields {
        if let Some((_, file)) = field.value.split_once("=@") {
            call.add(Role::Upload, file, field.word);
        }
    }
    for field in &fields {
        shell.cause = call.span(field.word);
        shell.send_out(&field.value, "");
    }

    let has_body = !fields.is_empty() || call.invocation.has("--input");
    let method = call.invocation.value("-X").unwrap_or(if has_body { "POST" } else { "GET" }).to_ascii_uppercase();
    let segments = requests::segments(&endpoint.value);
    let body: String = fields.iter().map(|field| field.value.as_str()).collect();
    let destroys = requests::destroys_on_forge(shell, &method, &segments, &body);
    let only_reads = match segments.as_slice() {
        ["graphql"] => fields.iter().find_map(|field| field.value.strip_prefix("query=")).is_some_and(is_graphql_query),
        _ => matches!(method.as_str(), "GET" | "HEAD"),
    };
    if !only_reads {
        call.invocation.effects.retain(|effect| *effect != Conduct::Query);
        call.invocation.effects.extend(destroys.then_some(Conduct::DestroyResource));
        call.invocation.effects.push(Conduct::Network);
        call.add(Role::Subject, &endpoint.value, endpoint.word);
    }
    shell.apply(call)
}

/// With `--force`, `gh pr checkout` resets a branch that is already there.
pub fn checkout(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let outcome = shell.apply(call);
    if call.invocation.has("--force") {
        shell.uncertainly(|shell| shell.spawn(&["git", "reset", "--hard"].map(String::from)));
    }
    outcome
}

/// A value that is spliced into a query is taken for an argument, so only its start has to be known.
fn is_graphql_query(document: &str) -> bool {
    let start = text::known_prefix(document).trim_start();
    (start.starts_with('{') || start.starts_with("query")) && !document.contains("mutation")
}
