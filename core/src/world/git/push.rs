//! Works out where a push goes, and what it does to each branch there.

use super::config::Config;
use crate::base::address::Address;
use crate::base::text::{self, Hole, pattern};

#[derive(Clone, Debug, PartialEq)]
pub struct Push {
    /// As it was named: a remote or a URL.
    pub remote: String,
    /// The name itself stands here where no such remote is known.
    pub urls: Vec<String>,
    pub updates: Vec<Update>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Update {
    /// On the remote. A ref that is no branch keeps its `refs/`, and a pattern has wildcards.
    pub branch: String,
    pub kind: UpdateKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UpdateKind {
    #[default]
    FastForward,
    /// `--force-with-lease`.
    Lease,
    Force,
    Delete,
    /// Deletes every match that the local repository lacks.
    Prune,
}

impl UpdateKind {
    pub fn is_destructive(self) -> bool {
        self != Self::FastForward
    }
}

/// A push as it was typed.
#[derive(Debug, Default)]
pub struct PushRequest {
    pub remote: Option<String>,
    pub refspecs: Vec<String>,
    /// What the flags make of each refspec.
    pub kind: UpdateKind,
    pub mirror: bool,
    pub prune: bool,
}

impl PushRequest {
    /// `current` are the branches that may be checked out, the likeliest first, and `local` gives all that exist.
    pub fn resolve(mut self, config: &Config, current: &[String], local: &dyn Fn() -> Vec<String>) -> Push {
        let of_branch = |name: &str| config.get(&format!("branch.{}.{name}", current.first()?));
        let usual = || of_branch("pushremote").or(config.get("remote.pushdefault")).or(of_branch("remote"));
        let remote = self.remote.take().unwrap_or_else(|| usual().unwrap_or("origin").into());
        let mode = config.get("push.default").unwrap_or_default();
        if self.mirror || config.is_on(&format!("remote.{remote}.mirror")) == Some(true) {
            (self.refspecs, self.prune) = (vec!["+refs/heads/*".into()], true);
        }
        if self.refspecs.is_empty() {
            self.refspecs.extend(config.all(&format!("remote.{remote}.push")).map(String::from));
        }
        if self.refspecs.is_empty() {
            self.refspecs.push(if mode == "matching" { ":" } else { "HEAD" }.into());
        }
        let mut updates = Vec::new();
        for refspec in &self.refspecs {
            let (refspec, kind) =
                refspec.strip_prefix('+').map_or((&**refspec, self.kind), |it| (it, UpdateKind::Force));
            let mut add = |branch: &str, kind| updates.push(Update { branch: branch.into(), kind });
            let (source, destination) = match refspec.split_once(':') {
                Some(("", "")) => ("*", None),
                Some((source, destination)) => (source, Some(destination).filter(|name| !name.is_empty())),
                None => (refspec, None),
            };
            let named = short_name(destination.unwrap_or(source));
            // A variable that nothing has set may be empty, and pushing nothing to a branch deletes it.
            if source.is_empty() || (Hole::Unset.fills(source) && destination.is_some()) {
                add(named, UpdateKind::Delete);
            } else if named.contains(['*', Hole::Star.char()]) {
                let wanted = pattern::from_glob(if named == "refs/*" { "*" } else { named });
                for branch in local().iter().filter(|branch| pattern::matches(&wanted, branch)) {
                    add(branch, kind);
                }
                add(&wanted, if self.prune { UpdateKind::Prune } else { kind });
            } else {
                let unseen = [Hole::Unknown.char().to_string()];
                let itself = [named.to_owned()];
                let heads = if current.is_empty() { &unseen } else { current };
                for branch in if matches!(named, "HEAD" | "@") { heads } else { &itself } {
                    let follows_upstream = destination.is_none() && matches!(mode, "upstream" | "tracking");
                    let upstream = config.upstream(branch).filter(|_| follows_upstream && kind != UpdateKind::Delete);
                    add(upstream.map_or(branch, |(_, upstream)| upstream), kind);
                }
            }
        }
        Push { urls: config.push_urls(&remote), remote, updates }
    }
}

fn short_name(name: &str) -> &str {
    name.strip_prefix("refs/heads/").or_else(|| name.strip_prefix("heads/")).unwrap_or(name)
}

/// The host and the path of a URL or of scp's `user@host:path`. A local path has none.
pub fn split_url(url: &str) -> Option<(&str, &str)> {
    let address = Address::url(url).or_else(|| Address::scp(url).filter(|address| address.authority.len() > 1))?;
    (address.scheme != Some("file")).then(|| (address.host, address.rest.trim_matches('/').trim_end_matches(".git")))
}

/// Whether two URLs surely lead to one repository, by whatever protocol and as whatever user.
pub fn is_same_remote(one: &str, other: &str) -> bool {
    match (split_url(one), split_url(other)) {
        (Some(one), Some(other)) => one.0.eq_ignore_ascii_case(other.0) && one.1.eq_ignore_ascii_case(other.1),
        _ => text::is_known(one) && one.trim_end_matches('/') == other.trim_end_matches('/'),
    }
}
