//! Where each agent keeps its files.

use std::env;
use std::path::{Path, PathBuf};

use bashguard_core::agents::Agent;

use crate::Result;

pub struct Places {
    pub home: PathBuf,
    /// The git top level, or else the current directory.
    pub project: PathBuf,
}

/// Where one agent is told about the guard.
#[derive(Clone)]
pub struct Site {
    pub agent: Agent,
    /// A settings file or, for OpenCode, the plugin.
    pub file: PathBuf,
    pub in_project: bool,
}

impl Places {
    pub fn find() -> Result<Self> {
        let home = env::home_dir().ok_or("there is no home directory: set HOME")?;
        let here = env::current_dir().map_err(|error| format!("the current directory cannot be read: {error}"))?;
        let top = here.ancestors().take_while(|at| *at != home).find(|at| at.join(".git").exists());
        Ok(Self { project: top.unwrap_or(&here).to_owned(), home })
    }

    /// The agent's directory for this user.
    pub fn config(&self, agent: Agent) -> PathBuf {
        let moved = |name, default| variable(name).unwrap_or_else(|| self.home.join(default));
        match agent {
            Agent::Claude => moved("CLAUDE_CONFIG_DIR", ".claude"),
            Agent::OpenCode => moved("XDG_CONFIG_HOME", ".config").join("opencode"),
            Agent::Codex => moved("CODEX_HOME", ".codex"),
            Agent::Gemini => moved("GEMINI_CLI_HOME", "").join(".gemini"),
            Agent::Cursor => self.home.join(".cursor"),
            Agent::Copilot => moved("COPILOT_HOME", ".copilot"),
        }
    }

    pub fn opencode_data(&self) -> PathBuf {
        variable("XDG_DATA_HOME").unwrap_or_else(|| self.home.join(".local/share")).join("opencode")
    }

    pub fn user_site(&self, agent: Agent) -> Site {
        Site::within(agent, &self.config(agent))
    }

    pub fn project_site(&self, agent: Agent) -> Site {
        let directory = if agent == Agent::Copilot { ".github".into() } else { format!(".{}", agent.id()) };
        Site { in_project: true, ..Site::within(agent, &self.project.join(directory)) }
    }

    /// Everywhere that the agent looks, weakest first.
    pub fn sites(&self, agent: Agent) -> Vec<Site> {
        let mut sites = vec![self.user_site(agent), self.project_site(agent)];
        sites.dedup_by(|project, user| project.file == user.file);
        if agent == Agent::Claude {
            sites.push(Site { file: self.project.join(".claude/settings.local.json"), ..self.project_site(agent) });
        }
        sites
    }

    pub fn has(&self, agent: Agent) -> bool {
        let program = if agent == Agent::Cursor { "cursor-agent" } else { agent.id() };
        self.config(agent).is_dir() || on_path(program).is_some()
    }
}

impl Site {
    pub fn within(agent: Agent, directory: &Path) -> Self {
        let file = match agent {
            Agent::Claude | Agent::Gemini => "settings.json",
            Agent::Codex | Agent::Cursor => "hooks.json",
            Agent::Copilot => "hooks/bashguard.json",
            Agent::OpenCode => "plugins/bashguard.js",
        };
        Self { agent, file: directory.join(file), in_project: false }
    }
}

/// The agent's name for people.
pub fn title(agent: Agent) -> &'static str {
    match agent {
        Agent::Claude => "Claude Code",
        Agent::OpenCode => "OpenCode",
        Agent::Codex => "Codex",
        Agent::Gemini => "Gemini CLI",
        Agent::Cursor => "Cursor",
        Agent::Copilot => "Copilot CLI",
    }
}

/// The file that a shell would run for this name. Relative entries of `PATH` do not count.
pub fn on_path(name: &str) -> Option<PathBuf> {
    let suffixes: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
    env::split_paths(&env::var_os("PATH")?)
        .filter(|directory| directory.is_absolute())
        .flat_map(|directory| suffixes.iter().map(move |suffix| directory.join(format!("{name}{suffix}"))))
        .find(|file| file.is_file())
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one == other || matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}

fn variable(name: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(name)?).ok()
}
