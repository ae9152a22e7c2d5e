//! Pushes: what they overwrite, and where they go.

use super::history::History;
use super::{FORCE_PUSH, Objection, PROTECTED_BRANCH, UNKNOWN_REMOTE};
use crate::base::{path, text};
use crate::world::git::{Push, Site, Update, UpdateKind, is_same_remote, split_url};
use crate::world::machine::Zone;

impl History<'_> {
    pub(super) fn push_objections(&self, site: &Site, push: &Push) -> Vec<Objection> {
        let urls: Vec<&str> =
            push.urls.iter().map(String::as_str).filter(|url| !self.is_scratch_remote(site, url)).collect();
        if urls.is_empty() {
            return Vec::new();
        }
        let deed = |Update { branch, kind }: &Update| match (kind, shown(&push.remote)) {
            (UpdateKind::Delete, remote) => format!("delete the branch {branch} on {remote}"),
            (UpdateKind::Prune, remote) => format!("delete every branch on {remote} that this repository lacks"),
            (_, remote) => format!("overwrite the history of {branch} on {remote}"),
        };
        let is_protected = |it: &&Update| it.kind.is_destructive() && self.machine.is_protected_branch(&it.branch);
        let protected = push.updates.iter().find(is_protected).map(|update| {
            let hint = "Push to a new branch, as in `git push origin HEAD:topic`, or ask the user.";
            (&PROTECTED_BRANCH, format!("{}, which others build on", deed(update)), hint)
        });
        let forced =
            push.updates.iter().find(|it| matches!(it.kind, UpdateKind::Force | UpdateKind::Prune)).map(|update| {
                let hint =
                    "Push one branch with `git push --force-with-lease`, which stops if it has moved, or ask the user.";
                (&FORCE_PUSH, format!("{}, with any commits that others have pushed there", deed(update)), hint)
            });
        let foreign = self.foreign_url(site, &push.remote, &urls).map(|url| {
            let loss = format!("publish the project's commits to {}, which is not its own remote", shown(url));
            (&UNKNOWN_REMOTE, loss, "Push with `git push origin HEAD`, or ask the user.")
        });
        [protected, forced, foreign].into_iter().flatten().collect()
    }

    fn foreign_url<'u>(&self, site: &Site, remote: &str, urls: &[&'u str]) -> Option<&'u str> {
        let nominated = self.nominated(site);
        // A project that has no remote yet is being given its first.
        let is_first = nominated.iter().any(|it| it == remote) && nominated.iter().all(|it| !it.contains(['/', ':']));
        let is_seen = |url: &str| text::is_known(split_url(url).map_or(url, |(host, _)| host));
        let is_nominated = |url: &str| nominated.iter().any(|known| is_same_remote(known, url));
        urls.iter().copied().find(|url| !is_first && is_seen(url) && !is_nominated(url))
    }

    /// The remotes that may be pushed to, and the URLs that they had before the command.
    fn nominated(&self, site: &Site) -> Vec<String> {
        let mut nominated = self.machine.additions.remotes.clone();
        nominated.push("origin".into());
        let own = self.repository(site).filter(|_| !site.is_new);
        let mut urls = Vec::new();
        for repository in self.machine.repository().into_iter().chain(own.as_deref()) {
            let config = repository.config(self.machine.host);
            urls.extend(
                nominated.iter().flat_map(|name| config.push_urls(name).into_iter().chain(config.remote_url(name))),
            );
        }
        [nominated, urls].concat()
    }

    fn is_scratch_remote(&self, site: &Site, url: &str) -> bool {
        let url = url.strip_prefix("file://").unwrap_or(url);
        let is_local = url.starts_with('.') || path::is_absolute(url);
        url == "."
            || is_local && self.zone(&self.machine.real(&path::join(&site.directory, url)), false) == Zone::Scratch
    }
}

/// A URL without the password that it may hold.
fn shown(url: &str) -> String {
    split_url(url).map_or_else(|| url.into(), |(host, path)| format!("{host}/{path}"))
}
