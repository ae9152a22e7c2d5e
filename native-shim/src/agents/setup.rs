//! Plans what `install` and `uninstall` change. Nothing here writes.

use std::env;
use std::path::{self, Path, PathBuf};

use bashguard_core::api::Agent;
use serde_json::Value;

use super::change::{self, Change};
use super::places::{Places, Site, is_same_file, on_path};
use super::plugin;
use super::registration::Hook;
use super::settings::Settings;
use crate::Result;

pub use plugin::tidy;

/// The bashguard that is to be installed.
pub struct Build {
    pub program: String,
    /// A built npm package, in place of the one that this binary carries.
    package: Option<PathBuf>,
}

impl Build {
    /// `from` is a binary, a built package, or a checkout with both. This binary supplies what it lacks.
    pub fn find(from: Option<&Path>) -> Result<Self> {
        let (mut program, mut package) = (None, None);
        if let Some(from) = from.map(path::absolute).transpose()? {
            let name = format!("bashguard{}", env::consts::EXE_SUFFIX);
            let programs = [from.clone(), from.join(&name), from.join("target/release").join(&name)];
            program = programs.into_iter().find(|file| file.is_file());
            let packages = [from.clone(), from.join("node-pkg")];
            package = packages.into_iter().find(|folder| folder.join("wasm/bashguard_bg.wasm").is_file());
            if program.is_none() && package.is_none() {
                return Err(format!("there is no bashguard binary or built package at {}", from.display()).into());
            }
        }
        let program = program.map_or_else(this_program, Ok)?;
        let text = program
            .to_str()
            .ok_or_else(|| format!("{} is not UTF-8, so settings cannot name it", program.display()))?;
        Ok(Self { program: bashguard_core::api::path::from_host(text), package })
    }
}

/// By its name on `PATH` where that is a link to it, since a package manager's link outlives an upgrade.
fn this_program() -> std::io::Result<PathBuf> {
    let real = env::current_exe()?;
    Ok(on_path("bashguard").filter(|found| is_same_file(found, &real)).unwrap_or(real))
}

/// The last change is the one that turns the guard on.
pub fn install(places: &Places, site: &Site, build: &Build, timeout_s: u64) -> Result<Vec<Change>> {
    if site.agent == Agent::OpenCode {
        // OpenCode V1 would run both.
        for path in plugin::configs(places, site).into_iter().filter(|_| !site.file.exists()) {
            let config = Settings::read(site.agent, &path)?;
            if plugin::lists_package(&config.value(), "plugin") {
                return Ok(vec![Change { path, content: Some(config.text().into()), back_up: true }]);
            }
        }
        return plugin::install(site, build.package.as_deref());
    }
    let settings = Settings::read(site.agent, &site.file)?;
    let before = settings.text();
    let changed = settings.register(&Hook { agent: site.agent, program: &build.program, timeout_s })?;
    let text = if changed { settings.text() } else { before };
    Ok(vec![Change { path: site.file.clone(), content: Some(text.into()), back_up: true }])
}

pub fn uninstall(places: &Places, site: &Site, build: &Build) -> Result<Vec<Change>> {
    if site.agent == Agent::OpenCode {
        let mut changes = plugin::uninstall(site);
        for path in plugin::configs(places, site) {
            let config = Settings::read(site.agent, &path)?;
            if plugin::LISTS.map(|key| config.remove_listed(key, plugin::names_package)).contains(&true) {
                changes.push(Change { path, content: Some(config.text().into()), back_up: true });
            }
        }
        return Ok(changes);
    }
    let settings = Settings::read(site.agent, &site.file)?;
    if !settings.unregister(Path::new(&build.program)) {
        return Ok(Vec::new());
    }
    let (text, back_up) = match original(site, build, &settings) {
        Some(original) => (Some(original), false),
        None if settings.is_bare() && !site.file.is_symlink() => (None, false),
        None => (Some(settings.text()), true),
    };
    Ok(vec![Change { path: site.file.clone(), content: text.map(Vec::from), back_up }])
}

/// The backup, if only we have changed the file since. Making room for an entry can change the layout around it.
fn original(site: &Site, build: &Build, now: &Settings) -> Option<String> {
    let text = change::read_text(&change::backup(&site.file)).ok()??;
    let (backup, known) = (Settings::parse(site.agent, &site.file, &text).ok()?, Path::new(&build.program));
    if !backup.registered(known).is_empty() {
        return None;
    }
    backup.register(&Hook { agent: site.agent, program: &build.program, timeout_s: 1 }).ok()?;
    backup.unregister(known);
    (backup.text() == now.text()).then_some(text)
}

/// What a settings file will hold, for a dry run. Other files have none.
pub fn settings_after(site: &Site, change: &Change) -> Option<Value> {
    if site.agent == Agent::OpenCode && change.path.file_stem().is_none_or(|stem| stem != "opencode") {
        return None;
    }
    let text = std::str::from_utf8(change.content.as_deref()?).ok()?;
    Some(Settings::parse(site.agent, &change.path, text).ok()?.value())
}
