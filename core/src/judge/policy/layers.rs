//! Finds the policy files that apply, in order, and decides which of them may loosen anything.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Flags;
use super::file::File;
use crate::base::host::Host;
use crate::base::path;
use crate::judge::config::{Cache, Mistake, Source, locate, variable};
use crate::world::machine::Location;

const POSIX_ORG: &str = "/etc/bashguard/policy.toml";
const WINDOWS_ORG: &str = "C:/ProgramData/BashGuard/policy.toml";
const UNDER_DIRECTORY: &str = ".bashguard/policy.toml";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "PolicyScope"))]
pub enum Scope {
    Org,
    /// Named by `BASHGUARD_POLICY` or by the caller.
    Explicit,
    User,
    Project,
}

impl Scope {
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
    pub scope: Scope,
    pub path: String,
    /// What its relative paths start from, where that is not the project root.
    pub base: Option<String>,
    /// Why it can only tighten, where that is so.
    pub restriction: Option<&'static str>,
    pub file: Result<Option<Rc<File>>, Mistake>,
}

impl Layer {
    pub fn loaded(&self) -> Option<&File> {
        self.file.as_ref().ok()?.as_deref()
    }

    pub fn flags(&self) -> Flags {
        self.loaded().and_then(|file| file.flags.as_ref()).map(|flags| flags.value).unwrap_or_default()
    }

    pub fn exists(&self) -> bool {
        !matches!(self.file, Ok(None))
    }

    fn read(host: &dyn Host, cache: &mut Cache<File>, scope: Scope, path: String) -> Self {
        let source = match scope {
            Scope::Org | Scope::Explicit => Source::read(host, &path),
            Scope::User | Scope::Project => Source::look_for(host, &path),
        };
        let file = source.and_then(|source| source.map(|source| cache.parsed(source, File::parse)).transpose());
        let file = file.and_then(|file| match (&file, scope) {
            (None, Scope::Explicit) => Err(Mistake::new(&path, "it does not exist")),
            (Some(found), Scope::User | Scope::Project) if let Some(flags) = &found.flags => {
                Err(found.source.mistake(flags.at, "`[policy]` is for the org's policy file only"))
            }
            _ => Ok(file),
        });
        Self { scope, path, base: None, restriction: None, file }
    }
}

/// The org's file at the system path. It is read first, since it decides which variables count.
pub fn system(host: &dyn Host, cache: &mut Cache<File>, cwd: &str) -> Layer {
    let mut read = |path: &str| Layer::read(host, cache, Scope::Org, path.into());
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
    cache: &mut Cache<File>,
    system: Layer,
    location: &Location,
    explicit: Option<&str>,
) -> Vec<Layer> {
    let place = |written: &str| locate(written, &location.cwd, location.home.as_deref());
    let named = |name| variable(host, name).and_then(|written| place(&written));
    let mut found = Found { host, cache, layers: Vec::new() };
    // Under the system's lock a variable adds a file, and displaces none.
    let is_locked = system.file.is_err() || system.flags().immutable;
    let explicit = explicit.and_then(place).or_else(|| named("BASHGUARD_POLICY"));
    let org = if explicit.is_none() { named("BASHGUARD_POLICY_ORG") } else { None };
    if is_locked || explicit.is_none() && org.is_none() {
        found.layers.push(system);
    }
    found.add(Scope::Org, org);
    if found.add(Scope::Explicit, explicit) && !is_locked {
        return found.layers;
    }
    let users_own = place("~/.bashguard/policy.toml");
    if !found.add(Scope::User, named("BASHGUARD_POLICY_USER")) || found.is_immutable() {
        found.add(Scope::User, users_own.clone());
    }
    if !found.add(Scope::Project, named("BASHGUARD_POLICY_PROJECT")) || found.is_immutable() {
        found.add_projects(location, users_own.as_deref());
    }
    found.layers
}

struct Found<'a> {
    host: &'a dyn Host,
    cache: &'a mut Cache<File>,
    layers: Vec<Layer>,
}

impl Found<'_> {
    fn is_immutable(&self) -> bool {
        self.layers.iter().any(|layer| layer.flags().immutable)
    }

    /// Whether there was a path.
    fn add(&mut self, scope: Scope, path: Option<String>) -> bool {
        let Some(path) = path else { return false };
        if !self.layers.iter().any(|layer| layer.path == path) {
            let restriction = match scope {
                Scope::Project => Some("a project's policy can only tighten"),
                _ => self.is_immutable().then_some("the org's policy is immutable, so this one can only tighten"),
            };
            self.layers.push(Layer { restriction, ..Layer::read(self.host, self.cache, scope, path) });
        }
        true
    }

    /// Every file from the working directory up, and the root's own: a nearer one must not hide another.
    fn add_projects(&mut self, location: &Location, users_own: Option<&str>) {
        for directory in path::ancestors(&location.cwd).chain([location.root.as_str()]) {
            let mut file = directory.to_owned();
            path::push(&mut file, UNDER_DIRECTORY);
            let before = self.layers.len();
            self.add(Scope::Project, Some(file).filter(|file| Some(file.as_str()) != users_own));
            match self.layers.get_mut(before) {
                Some(layer) if layer.exists() || directory == location.root => layer.base = Some(directory.into()),
                _ => self.layers.truncate(before),
            }
        }
    }
}
