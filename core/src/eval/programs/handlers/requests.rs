//! What an HTTP request destroys, for the services whose own command-line tools are in the table.

use crate::base::address::{self, Address, host_of};
use crate::base::text;
use crate::catalog::hosting;
use crate::catalog::table::{DeclaredEffect, Role};
use crate::eval::process::Process;
use crate::eval::programs::call::ProgramCall;
use crate::parse::languages::Language;

/// HTTPie and `Invoke-RestMethod`, whose entries say all else.
pub fn client(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let first = call.invocation.operands().next().map(|operand| operand.value.as_str());
    let method = call.invocation.value("-Method").or(first).unwrap_or_default().to_ascii_uppercase();
    let mut body = call.invocation.value("-Body").unwrap_or_default().to_owned();
    for item in call.operands().into_iter().filter(|item| item.role == Role::Text) {
        if item.value.contains('=') {
            body += &format!("&{}", item.value.replace(":=", "="));
        }
        // HTTPie sends the file of `field@file`, `field=@file` and `@file`.
        let sent =
            item.value.split_once('@').filter(|(field, _)| !field.trim_end_matches([':', '=']).contains([':', '=']));
        if let Some(file) = sent.and_then(|(_, file)| file.split(';').next()) {
            call.add(Role::Upload, file, item.word);
        }
    }
    add_destruction(process, call, &method, &body);
}

/// Adds to a call of an HTTP client what its request destroys.
pub fn add_destruction(process: &Process<'_>, call: &mut ProgramCall<'_>, method: &str, body: &str) {
    let Some(url) = call.with_role(Role::Connect).next().cloned() else { return };
    let host = host_of(&url.value).unwrap_or_default();
    let address = Address::parse(&url.value);
    let (port, path) = (address.port, address.rest);
    let segments = segments(address.path());
    let is_resource = |plural: &str| hosting::RESOURCES.contains(&plural.to_ascii_lowercase().trim_end_matches('s'));
    let destroys = match (method, segments.as_slice()) {
        _ if hosting::FORGES.contains(&host.as_str()) => destroys_on_forge(process, method, &segments, body),
        ("DELETE", [.., kind, _]) if hosting::APIS.contains(&host.as_str()) => is_resource(kind),
        _ if hosting::APIS.contains(&host.as_str()) => has_deleting_mutation(body),
        ("POST", []) if port == hosting::CLICKHOUSE_PORT => {
            let database =
                path.split(['?', '&', text::Hole::AnyChar.char()]).find_map(|it| it.strip_prefix("database="));
            if let Some(name) = database {
                call.add(Role::Database, name, url.word);
            }
            return call.add(Role::Source(Language::Sql), body, url.word);
        }
        ("DELETE", [index] | ["collections" | "indexes", index]) if hosting::STORE_PORTS.contains(&port) => {
            call.add(Role::Database, index, url.word);
            return call.invocation.effects.push(DeclaredEffect::DestroyData);
        }
        _ => false,
    };
    let is_change = matches!(method, "PATCH" | "PUT" | "POST") && hosting::FORGES.contains(&host.as_str());
    if destroys || (is_change && makes_public(&segments, body)) {
        call.add(Role::Subject, &format!("{host}/{}", segments.join("/")), url.word);
        call.invocation.effects.push(if destroys { DeclaredEffect::DestroyResource } else { DeclaredEffect::Publish });
    }
}

/// Whether a request that changes something on a forge makes a repository public.
pub fn makes_public(segments: &[&str], body: &str) -> bool {
    let opens = |field: &str| matches!(field.trim(), "private=false" | "visibility=public");
    matches!(segments, ["repos", _, _] | ["projects", _]) && as_form(body).split(['{', '}', ',', '&', '\n']).any(opens)
}

/// A body with its JSON fields spelt as a form's are: `name=value`.
fn as_form(body: &str) -> String {
    body.replace(['"', ' ', '\t'], "").replace(':', "=")
}

pub fn destroys_on_forge(process: &Process<'_>, method: &str, segments: &[&str], body: &str) -> bool {
    let is_protected_branch = match segments {
        ["repos", .., "git", "refs", "heads", branch] | ["projects", _, "repository", "branches", branch] => {
            process.machine.is_protected_branch(&branch.replace("%2F", "/"))
        }
        ["repos", .., "git", "refs", "heads", group, branch] => {
            process.machine.is_protected_branch(&format!("{group}/{branch}"))
        }
        _ => false,
    };
    match method {
        "DELETE" => is_protected_branch || is_forge_resource(segments),
        "PATCH" => is_protected_branch && as_form(body).contains("force=true"),
        _ => false,
    }
}

/// A GraphQL mutation such as `volumeDelete(…)` or `deleteApp(…)`.
fn has_deleting_mutation(body: &str) -> bool {
    let body = body.to_ascii_lowercase();
    let mut names =
        body.split(|character: char| !character.is_ascii_alphabetic()).skip_while(|name| *name != "mutation");
    names.any(|name| {
        name.strip_suffix("delete")
            .or(name.strip_prefix("delete"))
            .is_some_and(|kind| hosting::RESOURCES.contains(&kind))
    })
}

/// The parts of an endpoint's path, which may be given as a whole URL.
pub fn segments(endpoint: &str) -> Vec<&str> {
    let path = Address::url(endpoint).map_or(address::without_query(endpoint), |url| url.path());
    path.split('/').filter(|part| !part.is_empty()).skip_while(|part| matches!(*part, "api" | "v3" | "v4")).collect()
}

/// A repository, organisation, release, package, environment or secret, rather than a comment or a label.
fn is_forge_resource(segments: &[&str]) -> bool {
    matches!(
        segments,
        ["repos" | "repositories" | "orgs" | "gists" | "projects" | "groups", _]
            | ["repos", _, _]
            | [.., "releases" | "secrets" | "environments", _]
            | [.., "packages", _, _]
            | ["projects" | "groups", _, "variables", _]
    )
}
