//! `gh api` and `glab api`: what a request does follows from its method and its path.

use crate::eval::Evaluator;
use crate::eval::flow::Outcome;
use crate::eval::roles::Call;
use crate::table::{Argument, Conduct, Role};
use crate::text;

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
    let segments = segments(&endpoint.value);
    let is_protected_branch = match segments.as_slice() {
        ["repos", .., "git", "refs", "heads", branch] | ["projects", _, "repository", "branches", branch] => {
            shell.machine.is_protected_branch(&branch.replace("%2F", "/"))
        }
        ["repos", .., "git", "refs", "heads", group, branch] => {
            shell.machine.is_protected_branch(&format!("{group}/{branch}"))
        }
        _ => false,
    };
    let destroys = match method.as_str() {
        "DELETE" => is_protected_branch || is_resource(&segments),
        "PATCH" => is_protected_branch && fields.iter().any(|field| field.value == "force=true"),
        _ => false,
    };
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

/// The parts of an endpoint's path, which may be given as a whole URL.
fn segments(endpoint: &str) -> Vec<&str> {
    let path = endpoint.split_once("://").and_then(|(_, rest)| rest.split_once('/')).map_or(endpoint, |(_, path)| path);
    let path = path.split(['?', text::Hole::AnyChar.char()]).next().unwrap_or_default();
    path.split('/').filter(|part| !part.is_empty()).skip_while(|part| matches!(*part, "api" | "v3" | "v4")).collect()
}

/// A repository, organisation, release, package, environment or secret, rather than a comment or a label.
fn is_resource(segments: &[&str]) -> bool {
    matches!(
        segments,
        ["repos" | "repositories" | "orgs" | "gists" | "projects" | "groups", _]
            | ["repos", _, _]
            | [.., "releases" | "secrets" | "environments", _]
            | [.., "packages", _, _]
            | ["projects" | "groups", _, "variables", _]
    )
}

/// A value that is spliced into a query is taken for an argument, so only its start has to be known.
fn is_graphql_query(document: &str) -> bool {
    let start = text::known_prefix(document).trim_start();
    (start.starts_with('{') || start.starts_with("query")) && !document.contains("mutation")
}
