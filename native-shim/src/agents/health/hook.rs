//! Whether a registered hook really answers.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use bashguard_core::api::Agent;
use serde_json::Value;

use super::{Diagnosis, HARMFUL, NO_LOG, process, reinstall};
use crate::Result;
use crate::agents::hook_tables::HookTables;
use crate::agents::places::{Places, Site, on_path};
use crate::agents::registration::{self, Hook, Registration};
use crate::agents::settings::Settings;
use crate::engine::MODULE_SHA256;

/// `None` where the site has no entry of ours.
pub fn examine(places: &Places, site: &Site, timeout_s: u64) -> Result<Option<Vec<Diagnosis>>> {
    let (agent, known) = (site.agent, std::env::current_exe()?);
    let registered: Vec<Registration> = match agent {
        Agent::Kimi => HookTables::read(site)?.registered(&known),
        _ => Settings::read(agent, &site.file)?.registered(&known).into_iter().map(|found| found.said).collect(),
    };
    let Some(Registration { program: named, .. }) = registered.first() else { return Ok(None) };
    let mut findings = vec![Diagnosis::ok(format!("registered in {}", site.file.display()))];

    let covers =
        |(event, tool): (&str, &str)| registered.iter().any(|it| it.event == event && may_match(&it.matcher, tool));
    if !covers(registration::shell_call(agent)) {
        findings.push(Diagnosis::fault("its entry does not cover shell commands", reinstall(site)));
    } else if !covers(registration::mcp_call(agent)) {
        findings
            .push(Diagnosis::warning("its entry does not cover MCP tools, so they are not judged", reinstall(site)));
    } else if !is_current(site, &Hook { agent, program: named, timeout_s })? {
        findings.push(Diagnosis::warning("its entry is not the one that this version writes", reinstall(site)));
    }
    let Some(program) = locate(places, named) else {
        findings.push(Diagnosis::fault(format!("the binary {named} is missing"), reinstall(site)));
        return Ok(Some(findings));
    };
    // A cloned repository can name any program as its hook.
    let is_this_build = || fs::read(&program).ok() == std::env::current_exe().and_then(fs::read).ok();
    if site.in_project && !is_this_build() {
        let text = format!("{named} is not this build, and a program that a project chose is not run here");
        findings.push(Diagnosis::fault(text, reinstall(site)));
        return Ok(Some(findings));
    }
    findings.push(try_sample(places, site, &program));
    let version = process::output(Command::new(&program).args(["version", "--json"]), "").unwrap_or_default();
    let version: Value = serde_json::from_str(&version).unwrap_or_default();
    if version["module_sha256"].as_str().is_some_and(|module| module != MODULE_SHA256) {
        let version = version["version"].as_str().unwrap_or_default();
        findings.push(Diagnosis::fault(format!("{named} is another build ({version}), not this one"), reinstall(site)));
    }
    Ok(Some(findings))
}

fn is_current(site: &Site, hook: &Hook<'_>) -> Result<bool> {
    Ok(match site.agent {
        Agent::Kimi => HookTables::read(site)?.holds(hook),
        agent => !Settings::read(agent, &site.file)?.register(hook)?,
    })
}

/// A pattern that is more than a list of names, of which some may end in `.*`, gets the benefit of the doubt.
fn may_match(matcher: &str, tool: &str) -> bool {
    let is_list =
        !matcher.is_empty() && matcher.replace(".*", "").chars().all(|c| c.is_alphanumeric() || "_|".contains(c));
    let fits = |name: &str| name.split_once(".*").map_or(name == tool, |(start, _)| tool.starts_with(start));
    !is_list || matcher.split('|').any(fits)
}

/// The file that the agent's shell would run.
fn locate(places: &Places, named: &str) -> Option<PathBuf> {
    let (home, project) = (&places.home, &places.project);
    let (first, rest) = named.split_once(['/', '\\']).unwrap_or((named, ""));
    let file = match first.trim_matches(['$', '{', '}']) {
        _ if rest.is_empty() => return on_path(named),
        "~" | "HOME" => home.join(rest),
        "CLAUDE_PROJECT_DIR" | "GEMINI_PROJECT_DIR" => project.join(rest),
        _ => project.join(named),
    };
    file.is_file().then_some(file)
}

fn try_sample(places: &Places, site: &Site, program: &Path) -> Diagnosis {
    let payload = super::sample_payload(site.agent, &places.project.to_string_lossy(), HARMFUL);
    let mut command = Command::new(program);
    command.args(registration::arguments(site.agent)).envs([NO_LOG]);
    let name = program.display();
    match process::output(&mut command, &payload.to_string()) {
        Ok(printed) if super::is_denial(&printed) => Diagnosis::ok(format!("{name} denied a sample `{HARMFUL}`")),
        Ok(_) => Diagnosis::fault(format!("{name} let a sample `{HARMFUL}` pass"), super::fix_for_passing(site)),
        Err(error) => Diagnosis::fault(format!("{name} cannot be run: {error}"), reinstall(site)),
    }
}
