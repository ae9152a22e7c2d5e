//! Whether a plugin is whole, and really answers.

use std::process::Command;

use bashguard_core::api::Agent;

use super::{Diagnosis, HARMFUL, NO_LOG, process, reinstall};
use crate::Result;
use crate::agents::change::Change;
use crate::agents::places::{Places, Site, on_path};
use crate::agents::plugin;
use crate::agents::settings::Settings;

/// Calls the plugin as OpenCode V1 does. Nothing runs the command.
const SAMPLE: &str = "import(process.env.PLUGIN)\
    .then((plugin) => plugin.default.server({ directory: process.cwd() }))\
    .then((hooks) => hooks['tool.execute.before']({ tool: 'bash', isProbe: true }, { args: { command: process.env.SAMPLE } }))\
    .then(() => console.log('outcome: passed'), (error) => console.log('outcome:', error.message))";

/// The same, as Pi calls an extension.
const PI_SAMPLE: &str = "import(process.env.PLUGIN)\
    .then((plugin) => { const on = new Map(); plugin.default({ on: on.set.bind(on) }); return on.get('tool_call'); })\
    .then((judge) => judge({ toolName: 'bash', isProbe: true, input: { command: process.env.SAMPLE } }, { cwd: process.cwd() }))\
    .then((answer) => console.log('outcome:', answer?.reason ?? 'passed'), (error) => console.log('outcome:', error.message))";

/// `None` where the site neither holds the plugin nor names it.
pub fn examine(places: &Places, site: &Site) -> Result<Option<Vec<Diagnosis>>> {
    if !site.file.exists() {
        return named_in_config(places, site);
    }
    let mut findings = vec![Diagnosis::ok(format!("installed in {}", site.file.display()))];
    let is_current = !plugin::install(site, None)?.iter().any(Change::is_needed);
    if !is_current && (site.in_project || plugin::is_self_contained(site)) {
        findings.push(Diagnosis::fault("its files are not those of this build", reinstall(site)));
    }
    // A cloned repository can hold any code under our name.
    if is_current || !site.in_project {
        findings.push(try_sample(site));
    }
    Ok(Some(findings))
}

fn named_in_config(places: &Places, site: &Site) -> Result<Option<Vec<Diagnosis>>> {
    for path in plugin::configs(places, site) {
        let config = Settings::read(site.agent, &path)?.value();
        if let Some(key) = plugin::LISTS.into_iter().find(|key| plugin::lists_package(&config, key)) {
            let caveat =
                if key == "plugins" { "V1 ignores that key" } else { "OpenCode runs unguarded if it cannot fetch it" };
            let text = format!("named under `{key}` in {}, but not tried here, and {caveat}", path.display());
            return Ok(Some(vec![Diagnosis::warning(text, format!("remove it there, then {}", reinstall(site)))]));
        }
    }
    Ok(None)
}

fn try_sample(site: &Site) -> Diagnosis {
    // With this variable, OpenCode's binary is the Bun that it was built on.
    let variables = [("BUN_BE_BUN", "1"), ("PLUGIN", &plugin::file_url(&site.file)), ("SAMPLE", HARMFUL), NO_LOG];
    let outcome = ["opencode", "bun", "node"].into_iter().filter_map(on_path).find_map(|runtime| {
        // Bun would load the code that a project's bunfig.toml names.
        let (mut command, empty) = (Command::new(runtime), tempfile::tempdir().ok()?);
        command
            .args(["-e", if site.agent == Agent::Pi { PI_SAMPLE } else { SAMPLE }])
            .envs(variables)
            .current_dir(empty.path());
        Some(process::output(&mut command, "").ok()?.split_once("outcome: ")?.1.to_owned())
    });
    match outcome.as_deref() {
        Some("passed") => {
            Diagnosis::fault(format!("the plugin let a sample `{HARMFUL}` pass"), super::fix_for_passing(site))
        }
        Some(blocked) if blocked.starts_with("bashguard blocked") => {
            Diagnosis::ok(format!("the plugin denied a sample `{HARMFUL}`"))
        }
        Some(error) => Diagnosis::fault(format!("the plugin does not work: {error}"), reinstall(site)),
        None => Diagnosis::warning("the plugin was not tried", "put opencode, bun or node on PATH"),
    }
}
