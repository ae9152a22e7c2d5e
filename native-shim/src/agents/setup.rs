//! Plans what `install` and `uninstall` change. Nothing here writes.

use std::env;
use std::path::{self, Path, PathBuf};

use bashguard_core::api::Agent;
use serde_json::Value;

use super::change::{self, Change};
use super::hook_tables::HookTables;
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
    if site.agent.takes_plugin() {
        // OpenCode V1 would run both.
        for path in plugin::configs(places, site).into_iter().filter(|_| !site.file.exists()) {
            let config = Settings::read(site.agent, &path)?;
            if plugin::lists_package(&config.value(), "plugin") {
                return Ok(vec![Change { path, content: Some(config.text().into()), back_up: true }]);
            }
        }
        return plugin::install(site, build.package.as_deref());
    }
    let hook = Hook { agent: site.agent, program: &build.program, timeout_s };
    if site.agent == Agent::Kimi {
        let text = HookTables::read(site)?.with(&hook)?;
        return Ok(vec![Change { path: site.file.clone(), content: Some(text.into()), back_up: true }]);
    }
    let settings = Settings::read(site.agent, &site.file)?;
    let before = settings.text();
    let changed = settings.register(&hook)?;
    let text = if changed { settings.text() } else { before };
    Ok(vec![Change { path: site.file.clone(), content: Some(text.into()), back_up: true }])
}

pub fn uninstall(places: &Places, site: &Site, build: &Build) -> Result<Vec<Change>> {
    if site.agent.takes_plugin() {
        let mut changes = plugin::uninstall(site);
        for path in plugin::configs(places, site) {
            let config = Settings::read(site.agent, &path)?;
            if plugin::LISTS.map(|key| config.remove_listed(key, plugin::names_package)).contains(&true) {
                changes.push(Change { path, content: Some(config.text().into()), back_up: true });
            }
        }
        return Ok(changes);
    }
    if site.agent == Agent::Kimi {
        let (tables, known) = (HookTables::read(site)?, Path::new(&build.program));
        if tables.registered(known).is_empty() {
            return Ok(Vec::new());
        }
        let backup = change::read_text(&change::backup(&site.file)).ok().flatten();
        let text =
            Some(tables.without(known)?).filter(|text| !text.is_empty() || backup.is_some() || site.file.is_symlink());
        let back_up = text != backup;
        return Ok(vec![Change { path: site.file.clone(), content: text.map(Vec::from), back_up }]);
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
    if site.agent.takes_plugin() && change.path.file_stem().is_none_or(|stem| stem != "opencode") {
        return None;
    }
    let text = std::str::from_utf8(change.content.as_deref()?).ok()?;
    if site.agent == Agent::Kimi {
        // The rest of that file holds the keys of its providers.
        let settings: Value = toml::from_str(bashguard_core::api::split_mark(text).1).ok()?;
        return Some(serde_json::json!({ "hooks": settings["hooks"] }));
    }
    Some(Settings::parse(site.agent, &change.path, text).ok()?.value())
}
