//! The options that choose agents, and where their settings are.

use std::path::{self, PathBuf};

use bashguard_core::api::Agent;

use crate::Result;
use crate::agents::places::{Places, Site, title};

#[derive(clap::Args)]
#[command(next_help_heading = "Agents (by default, all that are found)")]
pub struct Agents {
    /// Claude Code
    #[arg(long)]
    claude: bool,
    /// OpenCode, V1 and V2
    #[arg(long)]
    opencode: bool,
    /// Codex
    #[arg(long)]
    codex: bool,
    /// Gemini CLI
    #[arg(long)]
    gemini: bool,
    /// Cursor
    #[arg(long)]
    cursor: bool,
    /// Copilot CLI, whose hook VS Code also runs
    #[arg(long)]
    copilot: bool,
    /// Qwen Code
    #[arg(long)]
    qwen: bool,
    /// Kimi Code
    #[arg(long)]
    kimi: bool,
    /// Pi
    #[arg(long)]
    pi: bool,
}

#[derive(clap::Args)]
pub struct Selection {
    /// Use this project's settings, not the user's
    #[arg(long, conflicts_with_all = ["settings", "config_dir"])]
    pub project: bool,
    /// Use this settings file, for one agent [default agent: Claude Code]
    #[arg(long, value_name = "PATH")]
    settings: Option<PathBuf>,
    /// Use this directory in place of one agent's own
    #[arg(long, value_name = "DIR")]
    config_dir: Option<PathBuf>,
    #[command(flatten)]
    pub agents: Agents,
}

impl Agents {
    pub fn named(&self) -> Vec<Agent> {
        let flags = [
            self.claude,
            self.opencode,
            self.codex,
            self.gemini,
            self.cursor,
            self.copilot,
            self.qwen,
            self.kimi,
            self.pi,
        ];
        Agent::ALL.into_iter().zip(flags).filter_map(|(agent, named)| named.then_some(agent)).collect()
    }
}

impl Selection {
    /// Whether the user said where the settings are.
    pub fn is_placed(&self) -> bool {
        self.project || self.settings.is_some() || self.config_dir.is_some()
    }

    /// One site for each agent that is named, or else for each that is found.
    pub fn sites(&self, places: &Places) -> Result<Vec<Site>> {
        let mut agents = self.agents.named();
        let mut sites = Vec::new();
        if let Some(file) = &self.settings {
            let agent = match *agents.iter().filter(|agent| !agent.takes_plugin()).collect::<Vec<_>>() {
                [agent] => *agent,
                [] if agents.is_empty() => Agent::Claude,
                [] => {
                    return Err(format!("{} takes a plugin, not a setting: use --config-dir", title(agents[0])).into());
                }
                _ => return Err("--settings is one agent's file: name only that agent".into()),
            };
            agents.retain(|other| *other != agent);
            sites.push(Site { agent, file: path::absolute(file)?, in_project: false });
        }
        if let Some(directory) = &self.config_dir {
            let [agent] = *agents else {
                return Err("--config-dir is one agent's directory: name that agent, as in --opencode".into());
            };
            sites.push(Site::within(agent, &path::absolute(directory)?));
            return Ok(sites);
        }
        let site = |agent| if self.project { places.project_site(agent) } else { places.user_site(agent) };
        let has_site = |agent: &Agent| !self.project || !agent.places().project_directory.is_empty();
        if let Some(agent) = agents.iter().find(|agent| !has_site(agent)) {
            return Err(format!("{} takes no hook from a project: leave out --project", title(*agent)).into());
        }
        if agents.is_empty() && sites.is_empty() {
            agents.extend(
                Agent::ALL
                    .into_iter()
                    .filter(has_site)
                    .filter(|agent| places.has(*agent) || site(*agent).file.exists()),
            );
        }
        sites.extend(agents.into_iter().map(site));
        Ok(sites)
    }
}
