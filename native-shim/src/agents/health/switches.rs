//! The agents' own settings that leave a registered guard silently unused.

use std::path::{Path, PathBuf};

use bashguard_core::api::Agent;
use serde_json::Value;

use super::{Diagnosis, trust};
use crate::agents::places::{Places, Site};
use crate::agents::plugin;
use crate::agents::settings::Settings;

/// `site` holds the guard. `sites` are all that the agent reads, weakest first.
pub fn examine(places: &Places, site: &Site, sites: &[Site]) -> Vec<Diagnosis> {
    let agent = site.agent;
    let paths: Vec<PathBuf> = match agent {
        Agent::Codex => return vec![trust::codex(places, site)],
        Agent::OpenCode => sites.iter().flat_map(|site| plugin::configs(places, site)).collect(),
        Agent::Copilot => copilot_settings(places),
        _ => sites.iter().map(|site| site.file.clone()).chain(managed_settings(agent)).collect(),
    };
    let read = |path: &Path| {
        if agent == Agent::Copilot { Settings::read_leniently(path) } else { Settings::read(agent, path) }
    };
    let files: Vec<_> = paths.iter().filter_map(|path| Some((path, read(path).ok()?.value()))).collect();
    let fault = |path: &Path, pointer: &str| {
        let key = pointer.trim_start_matches('/').replace('/', ".");
        Diagnosis::fault(format!("switched off by `{key}` in {}", path.display()), "remove that setting")
    };
    // The strongest file that sets a switch decides it.
    let switch = |pointer: &str, is_off: fn(&Value) -> bool| {
        let (path, value) = files.iter().rev().find_map(|(path, file)| Some((path, file.pointer(pointer)?)))?;
        is_off(value).then(|| fault(path, pointer))
    };
    let listing = |pointer: &str, name: &str| {
        let lists = |file: &Value| {
            file.pointer(pointer).and_then(Value::as_array).is_some_and(|list| list.contains(&name.into()))
        };
        files.iter().find(|(_, file)| lists(file)).map(|(path, _)| fault(path, pointer))
    };
    let found = match agent {
        Agent::Claude => vec![
            switch("/disableAllHooks", |value| value == true),
            switch("/allowManagedHooksOnly", |value| value == true).filter(|_| paths.last() != Some(&site.file)),
            switch("/env/BASHGUARD_DISABLE", |value| {
                matches!(&*value.to_string().trim_matches('"').to_lowercase(), "1" | "true" | "yes")
            }),
        ],
        Agent::Gemini => {
            vec![
                switch("/hooksConfig/enabled", |value| value == false),
                listing("/hooksConfig/disabled", "bashguard"),
                trust::gemini(places)
                    .filter(|_| switch("/security/folderTrust/enabled", |value| value == false).is_none()),
            ]
        }
        Agent::Qwen => vec![switch("/disableAllHooks", |value| value == true)],
        Agent::Pi => vec![
            site.in_project
                .then(|| Diagnosis::warning("it is loaded only if you trust this project", "trust it when Pi asks")),
        ],
        Agent::OpenCode => vec![listing("/plugins", "-bashguard"), listing("/plugin", "-bashguard")],
        Agent::Copilot => vec![
            switch("/disableAllHooks", |value| value == true),
            site.in_project.then(|| trust::copilot(places)).flatten(),
        ],
        _ => Vec::new(),
    };
    found.into_iter().flatten().collect()
}

/// Copilot CLI also takes its switch from a project's settings for Claude Code.
fn copilot_settings(places: &Places) -> Vec<PathBuf> {
    let of_user = ["config.json", "settings.json"].map(|name| places.config(Agent::Copilot).join(name));
    let of_project = [".claude", ".github/copilot"]
        .map(|folder| ["settings.json", "settings.local.json"].map(|name| places.project.join(folder).join(name)));
    of_user.into_iter().chain(of_project.into_iter().flatten()).collect()
}

fn managed_settings(agent: Agent) -> Option<PathBuf> {
    let folder = match std::env::consts::OS {
        "macos" => "/Library/Application Support/ClaudeCode",
        "windows" => "C:/Program Files/ClaudeCode",
        _ => "/etc/claude-code",
    };
    (agent == Agent::Claude).then(|| Path::new(folder).join("managed-settings.json"))
}
