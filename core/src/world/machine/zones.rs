//! Tells the workspace from scratch and from everything else.

use super::{Machine, Target, system};
use crate::base::path;
use crate::base::text::{self, pattern, scan};
use crate::catalog::{agents, places};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Workspace,
    Scratch,
    /// `/dev/null` and its like.
    HarmlessDevice,
    Outside,
    /// Not even its directory is known.
    Unknown,
}

impl Machine<'_> {
    pub fn zone(&self, target: &Target) -> Zone {
        let at = target.path.as_str();
        if !path::is_absolute(at) {
            Zone::Unknown
        } else if system::is_harmless_device(at) {
            Zone::HarmlessDevice
        } else if self.root_of(at).is_some() || self.is_in_new_worktree(at) {
            Zone::Workspace
        } else if !target.climbed && self.is_scratch(at) {
            Zone::Scratch
        } else {
            Zone::Outside
        }
    }

    fn is_in_new_worktree(&self, at: &str) -> bool {
        let added = &self.new_worktrees;
        !added.is_empty() && path::ancestors(at).any(|above| added.contains(above))
    }

    /// The workspace root or worktree that a path lies in.
    pub fn root_of(&self, at: &str) -> Option<&str> {
        let holds = |root: &&String| path::is_within(at, root);
        self.roots().iter().find(holds).or_else(|| self.other_worktrees().iter().find(holds)).map(String::as_str)
    }

    /// What `$TMPDIR` stands for. On macOS it ends in a slash, and commands count on that.
    pub fn temp_directory(&self) -> String {
        let mut directory = self.temp_variables().next().unwrap_or_else(|| "/tmp".into());
        if self.host.var("TMPDIR").is_some_and(|value| value.ends_with('/')) {
            path::push(&mut directory, "");
        }
        directory
    }

    fn temp_variables(&self) -> impl Iterator<Item = String> {
        let values = ["TMPDIR", "TEMP", "TMP"].into_iter().filter_map(|name| self.host.var(name));
        values.filter(|value| !value.is_empty()).map(|value| self.location.absolute(&value))
    }

    fn is_scratch(&self, at: &str) -> bool {
        let is_under = |base: &str| path::relative_to(at, base).is_some_and(|rest| !rest.is_empty());
        if self.additions.scratch.iter().any(|base| path::is_within(at, &self.real(base))) {
            return true;
        }
        let under_home = self.home().and_then(|home| path::relative_to(at, home));
        let is_disposable = |rest: &str| {
            let caches = places::CACHES.iter().chain(places::PACKAGE_STORES).copied();
            agents::all(|agent| agent.notes).chain(caches).any(|disposable| starts_with_glob(rest, disposable))
        };
        let holds = |kept: &str| text::is_known(at) && path::is_within(kept, at);
        let holds_work = || self.home().is_some_and(holds) || self.roots().iter().any(|root| holds(root));
        if under_home.is_some_and(is_disposable) || self.usual_places(at).any(|usual| is_disposable(&usual)) {
            return !holds_work();
        }
        let temp_directories = self.temp_directories.get_or_init(|| {
            let is_usable = |temp: &String| !path::is_root(temp) && self.home() != Some(temp);
            let named = self.temp_variables().map(|temp| self.real(&temp)).filter(is_usable);
            places::TEMP_DIRECTORIES.iter().copied().map(String::from).chain(named).collect()
        });
        // A home inside a temp directory is still home, but a temp directory inside home is scratch.
        let is_nearer_than_home =
            |temp: &str| under_home.is_none() || self.home().is_some_and(|home| path::is_within(temp, home));
        let in_temp = temp_directories.iter().any(|temp| is_under(temp) && is_nearer_than_home(temp))
            || under_home.is_none() && places::MACOS_TEMP.iter().any(|temp| starts_with_glob(at, temp));
        in_temp && !holds_work()
    }

    /// Whether a path lies among the downloaded packages that every project builds with.
    pub fn is_in_package_store(&self, at: &str) -> bool {
        let under_home = self.home().and_then(|home| path::relative_to(at, home));
        under_home.is_some_and(|rest| places::PACKAGE_STORES.iter().any(|store| starts_with_glob(rest, store)))
    }
}

/// Whether a path is, or lies under, one that `glob` matches name by name.
pub(super) fn starts_with_glob(at: &str, glob: &str) -> bool {
    if let ([first, ..], [wanted, ..]) = (at.as_bytes(), glob.as_bytes())
        && !first.eq_ignore_ascii_case(wanted)
        && !matches!(wanted, b'*' | b'?' | b'[' | b'\\')
    {
        return false;
    }
    let mut names = scan::split(at, b'/');
    scan::split(glob, b'/').all(|wanted| {
        names.next().is_some_and(|name| {
            if scan::holds(wanted, b'*') {
                pattern::matches(&pattern::from_glob(wanted), name)
            } else {
                wanted.eq_ignore_ascii_case(name)
            }
        })
    })
}
