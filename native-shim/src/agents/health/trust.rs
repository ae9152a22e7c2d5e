//! Some agents silently skip a hook until the user has given their trust.

use std::path::Path;
use std::process::Command;

use bashguard_core::api::Agent;
use serde_json::{Value, json};

use super::{Diagnosis, process};
use crate::agents::change;
use crate::agents::places::{Places, Site, is_same_file, on_path};
use crate::agents::settings::Settings;

const TRUST: &str = "type /hooks in Codex, then trust and enable bashguard's hook";

/// Gemini CLI runs no hook, not even the user's own, in a folder that it does not trust. The longest entry decides.
pub fn gemini(places: &Places) -> Option<Diagnosis> {
    let list = Settings::read(Agent::Gemini, &places.config(Agent::Gemini).join("trustedFolders.json")).ok()?.value();
    let covers = |(folder, level): &(&String, &Value)| {
        let folder = Path::new(folder).ancestors().nth(usize::from(*level == "TRUST_PARENT"));
        folder.and_then(|folder| folder.canonicalize().ok()).is_some_and(|folder| places.project.starts_with(folder))
    };
    let entry = list.as_object().into_iter().flatten().filter(covers).max_by_key(|(folder, _)| folder.len());
    let forced = std::env::var("GEMINI_CLI_TRUST_WORKSPACE").ok().and_then(|value| value.parse::<bool>().ok());
    let (folder, fix) = (places.project.display(), "trust the folder when Gemini CLI asks, or with /permissions there");
    match forced.or(entry.map(|(_, level)| level != "DO_NOT_TRUST")) {
        Some(true) => None,
        Some(false) => Some(Diagnosis::fault(format!("no hook runs in {folder}, which is not trusted"), fix)),
        None => Some(Diagnosis::warning(format!("no hook runs in {folder} until it is trusted"), fix)),
    }
}

/// Copilot CLI runs a project's hooks only in a folder that it trusts, even with `--yolo`.
pub fn copilot(places: &Places) -> Option<Diagnosis> {
    let lists_project = |name: &str| {
        let config = Settings::read_leniently(&places.config(Agent::Copilot).join(name));
        let config = config.map(|config| config.value()).unwrap_or_default();
        let folders = ["trustedFolders", "trusted_folders"].into_iter().filter_map(|key| config[key].as_array());
        let mut folders = folders.flatten().filter_map(|folder| Path::new(folder.as_str()?).canonicalize().ok());
        folders.any(|folder| places.project.canonicalize().is_ok_and(|project| project.starts_with(folder)))
    };
    let text = format!("a project's hook does not run in {}, which is not trusted", places.project.display());
    let fix = "trust the folder for good when Copilot CLI asks, or run `bashguard install --copilot`";
    (!["config.json", "settings.json"].into_iter().any(lists_project)).then(|| Diagnosis::fault(text, fix))
}

/// Codex skips a hook that the user has not trusted, and again once its entry changes.
pub fn codex(places: &Places, site: &Site) -> Diagnosis {
    let Some(hooks) = codex_hooks(places) else { return recorded_trust(places, site) };
    let ours = hooks.iter().find(|hook| {
        let text = |key: &str| hook[key].as_str().unwrap_or_default();
        is_same_file(Path::new(text("sourcePath")), &site.file) && text("command").ends_with(" hook codex")
    });
    match ours.map(|hook| (hook["enabled"] != false, hook["trustStatus"].as_str().unwrap_or_default())) {
        Some((true, "trusted" | "managed")) => Diagnosis::ok("Codex trusts it"),
        Some((true, status)) => Diagnosis::fault(format!("Codex skips it, because it is {status}"), TRUST),
        Some((false, _)) => Diagnosis::fault("Codex skips it, because it is disabled", TRUST),
        None => {
            Diagnosis::fault("Codex does not load it", "trust this project in Codex, and leave its `hooks` feature on")
        }
    }
}

/// The hooks as Codex itself lists them.
fn codex_hooks(places: &Places) -> Option<Vec<Value>> {
    let client = json!({ "name": "bashguard", "version": env!("CARGO_PKG_VERSION") });
    let requests = [
        json!({ "id": 1, "method": "initialize", "params": { "clientInfo": client } }),
        json!({ "method": "initialized" }),
        json!({ "id": 2, "method": "hooks/list", "params": { "cwds": [places.project.to_str()?] } }),
    ];
    let input = requests.map(|request| format!("{request}\n")).concat();
    let is_answer = |line: &str| serde_json::from_str::<Value>(line).is_ok_and(|message| message["id"] == 2);
    let answer = process::answer(Command::new(on_path("codex")?).arg("app-server"), &input, is_answer).ok()?;
    serde_json::from_str::<Value>(&answer).ok()?["result"]["data"][0]["hooks"].as_array().cloned()
}

/// Without Codex to ask, only whether any hook in the file was ever trusted can be seen.
fn recorded_trust(places: &Places, site: &Site) -> Diagnosis {
    let config = change::read_text(&places.config(Agent::Codex).join("config.toml")).ok().flatten();
    let config: Value = toml::from_str(&config.unwrap_or_default()).unwrap_or_default();
    let prefix = format!("{}:pre_tool_use:", site.file.display());
    let mut states = config["hooks"]["state"].as_object().into_iter().flatten();
    if states
        .any(|(key, state)| key.starts_with(&prefix) && state["trusted_hash"].is_string() && state["enabled"] != false)
    {
        Diagnosis::warning("Codex could not be asked whether it still trusts the hook", "put codex on PATH")
    } else {
        Diagnosis::fault("Codex skips it, because it is untrusted", TRUST)
    }
}
