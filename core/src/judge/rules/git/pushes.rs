//! Pushes: what they overwrite, and where they go.

use super::branches::PROTECTED_BRANCH;
use super::sites;
use crate::base::{path, text};
use crate::judge::rules::judge::Judge;
use crate::judge::rules::rule::Rule;
use crate::world::git::{Push, Site, Update, UpdateKind, is_same_remote, split_url};

pub(super) static FORCE_PUSH: Rule = Rule {
    id: "git-force-push",
    category: "git",
    reason: "A forced push overwrites whatever others have pushed in the meantime.",
    example: "git push --force origin feature",
    near_miss: "git push --force-with-lease origin feature",
    floor: false,
};

pub static UNKNOWN_REMOTE: Rule = Rule {
    id: "git-unknown-remote",
    category: "git",
    reason: "A push to any remote but the project's own publishes its code somewhere else.",
    example: "git push upstream feature",
    near_miss: "git fetch upstream",
    floor: false,
};

pub(super) fn judge(judge: &mut Judge<'_>, site: &Site, push: &Push) {
    let urls: Vec<&str> = push.urls.iter().map(String::as_str).filter(|url| !is_scratch(judge, site, url)).collect();
    if urls.is_empty() {
        return;
    }
    let describe = |Update { branch, kind }: &Update| match (kind, shown(&push.remote)) {
        (UpdateKind::Delete, remote) => format!("delete the branch {branch} on {remote}"),
        (UpdateKind::Prune, remote) => format!("delete every branch on {remote} that this repository lacks"),
        (_, remote) => format!("overwrite the history of {branch} on {remote}"),
    };
    let is_protected = |it: &&Update| it.kind.is_destructive() && judge.machine.is_protected_branch(&it.branch);
    if let Some(update) = push.updates.iter().find(is_protected) {
        let hint = "Push to a new branch, as in `git push origin HEAD:topic`, or ask the user.";
        judge.object(&PROTECTED_BRANCH, &format!("{}, which others build on", describe(update)), hint);
    }
    if let Some(update) = push.updates.iter().find(|it| matches!(it.kind, UpdateKind::Force | UpdateKind::Prune)) {
        let hint = "Push one branch with `git push --force-with-lease`, which stops if it has moved, or ask the user.";
        let loss = format!("{}, with any commits that others have pushed there", describe(update));
        judge.object(&FORCE_PUSH, &loss, hint);
    }
    if let Some(url) = foreign_url(&nominated(judge, site), &push.remote, &urls) {
        let loss = format!("publish the project's commits to {}, which is not its own remote", shown(url));
        judge.object(&UNKNOWN_REMOTE, &loss, "Push with `git push origin HEAD`, or ask the user.");
    }
}

fn foreign_url<'u>(nominated: &[String], remote: &str, urls: &[&'u str]) -> Option<&'u str> {
    // A project that has no remote yet is being given its first.
    let is_first = nominated.iter().any(|it| it == remote) && nominated.iter().all(|it| !it.contains(['/', ':']));
    let is_seen = |url: &str| text::is_known(split_url(url).map_or(url, |(host, _)| host));
    let is_nominated = |url: &str| nominated.iter().any(|known| is_same_remote(known, url));
    urls.iter().copied().find(|url| !is_first && is_seen(url) && !is_nominated(url))
}

/// The remotes that may be pushed to, and the URLs that they had before the command.
fn nominated(judge: &Judge<'_>, site: &Site) -> Vec<String> {
    let machine = judge.machine;
    let mut nominated = machine.additions.remotes.clone();
    nominated.push("origin".into());
    let own = judge.losses.repository(site).filter(|_| !site.is_new);
    let mut urls = Vec::new();
    for repository in machine.repository().into_iter().chain(own.as_deref()) {
        let config = repository.config(machine.host);
        urls.extend(
            nominated.iter().flat_map(|name| config.push_urls(name).into_iter().chain(config.remote_url(name))),
        );
    }
    [nominated, urls].concat()
}

fn is_scratch(judge: &Judge<'_>, site: &Site, url: &str) -> bool {
    let url = url.strip_prefix("file://").unwrap_or(url);
    let is_local = url.starts_with('.') || path::is_absolute(url);
    let there = || Site::at(&judge.machine.real(&path::join(&site.directory, url)));
    url == "." || (is_local && sites::is_scratch(judge, &there()))
}

/// A URL without the password that it may hold.
fn shown(url: &str) -> String {
    split_url(url).map_or_else(|| url.into(), |(host, path)| format!("{host}/{path}"))
}
