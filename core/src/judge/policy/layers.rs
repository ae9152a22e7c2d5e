//! Finds the policy files that apply, in order, and decides which of them may loosen anything.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Flags;
use super::anchor::Anchor;
use super::file::PolicyFile;
use crate::base::host::Host;
use crate::base::path;
use crate::judge::config::{Cache, Mistake, SettingsText, locate, variable};
use crate::world::machine::Location;

const POSIX_ORG: &str = "/etc/bashguard/policy.toml";
const WINDOWS_ORG: &str = "C:/ProgramData/BashGuard/policy.toml";
const UNDER_DIRECTORY: &str = ".bashguard/policy.toml";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum PolicyScope {
    Org,
    /// Named by `BASHGUARD_POLICY` or by the caller.
    Explicit,
    User,
    Project,
}

impl PolicyScope {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Org => "org",
            Self::Explicit => "explicit",
            Self::User => "user",
            Self::Project => "project",
        }
    }
}

/// A place where a policy file is, or could be.
pub struct Layer {
    pub scope: PolicyScope,
    pub path: String,
    /// What its relative paths start from, where that is not the project root.
    pub base: Option<String>,
    /// Why it can only tighten, where that is so.
    pub restriction: Option<&'static str>,
    pub file: Result<Option<Rc<PolicyFile>>, Mistake>,
}

impl Layer {
    pub fn loaded(&self) -> Option<&PolicyFile> {
        self.file.as_ref().ok()?.as_deref()
    }

    pub fn flags(&self) -> Flags {
        self.loaded().and_then(|file| file.flags.as_ref()).map(|flags| flags.value).unwrap_or_default()
    }

    pub fn exists(&self) -> bool {
        !matches!(self.file, Ok(None))
    }

    pub(super) fn anchor<'a>(&'a self, location: &'a Location) -> Anchor<'a> {
        Anchor { base: self.base.as_deref().unwrap_or(&location.root), home: location.home.as_deref() }
    }

    fn read(host: &dyn Host, cache: &mut Cache<PolicyFile>, scope: PolicyScope, path: String) -> Self {
        let source = SettingsText::read(host, &path);
        let file = source.and_then(|source| source.map(|source| cache.parsed(source, PolicyFile::parse)).transpose());
        let file = file.and_then(|file| match (&file, scope) {
            (None, PolicyScope::Explicit) => Err(Mistake::new(&path, "it does not exist")),
            (Some(found), PolicyScope::User | PolicyScope::Project) if let Some((table, at)) = found.org_table() => {
                Err(found.source.mistake(at, format!("`{table}` is for the org's policy file only")))
            }
            _ => Ok(file),
        });
        Self { scope, path, base: None, restriction: None, file }
    }
}

/// The org's file at the system path. It is read first, since it decides which variables count.
pub fn system(host: &dyn Host, cache: &mut Cache<PolicyFile>, cwd: &str) -> Layer {
    let mut read = |path: &str| Layer::read(host, cache, PolicyScope::Org, path.into());
    if !path::looks_windows(cwd) {
        return read(POSIX_ORG);
    }
    // `%ProgramData%` is a variable too, so it cannot lead away from a file in the usual place.
    let usual = read(WINDOWS_ORG);
    match variable(host, "ProgramData").filter(|_| !usual.exists()) {
        Some(directory) => read(&path::join(&path::from_host(&directory), "BashGuard/policy.toml")),
        None => usual,
    }
}

pub fn discover(
    host: &dyn Host,
    cache: &mut Cache<PolicyFile>,
    system: Layer,
    location: &Location,
    explicit: Option<&str>,
) -> Vec<Layer> {
    let place = |written: &str| locate(written, &location.cwd, location.home.as_deref());
    let named = |name| variable(host, name).and_then(|written| place(&written));
    let mut found = Discovery { host, cache, layers: Vec::new() };
    // Under the system's lock a variable adds a file, and displaces none.
    let is_locked = system.file.is_err() || system.flags().immutable;
    let explicit = explicit.and_then(place).or_else(|| named("BASHGUARD_POLICY"));
    let org = if explicit.is_none() { named("BASHGUARD_POLICY_ORG") } else { None };
    if is_locked || (explicit.is_none() && org.is_none()) {
        found.layers.push(system);
    }
    found.add(PolicyScope::Org, org);
    let stands_alone = explicit.is_some() && !is_locked;
    found.add(PolicyScope::Explicit, explicit);
    if stands_alone {
        return found.layers;
    }
    let (users_own, user) = (place("~/.bashguard/policy.toml"), named("BASHGUARD_POLICY_USER"));
    found.add(PolicyScope::User, user.clone());
    if user.is_none() || found.is_immutable() {
        found.add(PolicyScope::User, users_own.clone());
    }
    let project = named("BASHGUARD_POLICY_PROJECT");
    found.add(PolicyScope::Project, project.clone());
    if project.is_none() || found.is_immutable() {
        found.add_projects(location, users_own.as_deref());
    }
    found.layers
}

struct Discovery<'a> {
    host: &'a dyn Host,
    cache: &'a mut Cache<PolicyFile>,
    layers: Vec<Layer>,
}

impl Discovery<'_> {
    fn is_immutable(&self) -> bool {
        self.layers.iter().any(|layer| layer.flags().immutable)
    }

    fn add(&mut self, scope: PolicyScope, path: Option<String>) {
        let Some(path) = path else { return };
        if !self.layers.iter().any(|layer| layer.path == path) {
            let restriction = match scope {
                PolicyScope::Project => Some("a project's policy can only tighten"),
                _ => self.is_immutable().then_some("the org's policy is immutable, so this one can only tighten"),
            };
            self.layers.push(Layer { restriction, ..Layer::read(self.host, self.cache, scope, path) });
        }
    }

    /// Every file from the working directory up, and the root's own: a nearer one must not hide another.
    fn add_projects(&mut self, location: &Location, users_own: Option<&str>) {
        for directory in path::ancestors(&location.cwd).chain([location.root.as_str()]) {
            let mut file = directory.to_owned();
            path::push(&mut file, UNDER_DIRECTORY);
            let before = self.layers.len();
            self.add(PolicyScope::Project, Some(file).filter(|file| Some(file.as_str()) != users_own));
            match self.layers.get_mut(before) {
                Some(layer) if layer.exists() || directory == location.root => layer.base = Some(directory.into()),
                _ => self.layers.truncate(before),
            }
        }
    }
}
