//! Where each agent keeps its files.

use std::env;
use std::path::{Path, PathBuf};

use bashguard_core::api::Agent;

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
    /// A settings file or a plugin.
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
        self.in_home(agent, agent.places().user_directory)
    }

    /// Where the agent keeps its conversations.
    pub fn conversations(&self, agent: Agent) -> PathBuf {
        self.in_home(agent, agent.places().conversations)
    }

    /// One of the agent's paths under the home directory, or where a variable has moved it.
    fn in_home(&self, agent: Agent, usual: &str) -> PathBuf {
        let moved = agent.places().movers(usual).find_map(|(name, rest)| Some((variable(name)?, rest)));
        let (mut path, rest) = moved.unwrap_or_else(|| (self.home.clone(), usual));
        path.extend(Path::new(rest).components());
        path
    }

    pub fn user_site(&self, agent: Agent) -> Site {
        Site::within(agent, &self.config(agent))
    }

    pub fn project_site(&self, agent: Agent) -> Site {
        let directory = agent.places().project_directory;
        Site { in_project: true, ..Site::within(agent, &self.project.join(directory)) }
    }

    /// Everywhere that the agent looks, weakest first.
    pub fn sites(&self, agent: Agent) -> Vec<Site> {
        if agent.places().project_directory.is_empty() {
            return vec![self.user_site(agent)];
        }
        let mut sites = vec![self.user_site(agent), self.project_site(agent)];
        sites.dedup_by(|project, user| project.file == user.file);
        let directory = self.project.join(agent.places().project_directory);
        let local = agent.places().local_hook_files.iter();
        sites.extend(local.map(|file| Site { agent, file: directory.join(file), in_project: true }));
        sites
    }

    pub fn has(&self, agent: Agent) -> bool {
        self.config(agent).is_dir() || on_path(agent.places().program).is_some()
    }
}

impl Site {
    pub fn within(agent: Agent, directory: &Path) -> Self {
        Self { agent, file: directory.join(agent.places().hook_file), in_project: false }
    }
}

/// The agent's name for people.
pub fn title(agent: Agent) -> &'static str {
    agent.places().title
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
