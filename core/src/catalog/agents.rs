//! Where each agent keeps its files.

use crate::base::path;

knowledge!("agents");

/// One description of an agent, for both the installer and the guard. A `*` in a path stands for part of one name.
#[derive(Debug)]
pub struct AgentPlaces {
    /// As the command line spells it.
    pub id: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// What starts it.
    pub program: &'static str,
    /// The variables that choose the shell for its commands, the first that is set. With none, it always runs bash.
    pub shell_variables: &'static [&'static str],
    /// Its directory under the home directory.
    pub user_directory: &'static str,
    /// Its directory in a project.
    pub project_directory: &'static str,
    /// The file, in either directory, that tells it about the guard.
    pub hook_file: &'static str,
    /// Further files in the project's directory that may do so.
    pub local_hook_files: &'static [&'static str],
    /// Where it keeps conversations, under the home directory. Empty where bashguard does not read them.
    pub conversations: &'static str,
    /// Variables, each with the directory under the home directory that it moves. `.` is the home directory itself.
    pub moved_by: &'static [(&'static str, &'static str)],
    /// Where it reads hooks, plugins and permissions, in a project or in the home directory.
    pub settings: &'static [&'static str],
    /// Where it reads an administrator's settings.
    pub managed_settings: &'static [&'static str],
    /// Where it keeps plans and memory, under the home directory.
    pub notes: &'static [&'static str],
    /// Where it keeps its login, under the home directory.
    pub credentials: &'static [&'static str],
}

impl AgentPlaces {
    const EMPTY: Self = Self {
        id: "",
        title: "",
        program: "",
        shell_variables: &[],
        user_directory: "",
        project_directory: "",
        hook_file: "",
        local_hook_files: &[],
        conversations: "",
        moved_by: &[],
        settings: &[],
        managed_settings: &[],
        notes: &[],
        credentials: &[],
    };

    pub(crate) fn of(id: &str) -> &'static Self {
        AGENTS.iter().find(|agent| agent.id == id).unwrap_or(&Self::EMPTY)
    }

    /// The variables that move a path under the home directory, each with where that path then lies under its value.
    pub fn movers<'p>(&self, in_home: &'p str) -> impl Iterator<Item = (&'static str, &'p str)> {
        self.moved_by.iter().filter_map(move |&(variable, directory)| {
            Some((variable, if directory == "." { in_home } else { path::relative_to(in_home, directory)? }))
        })
    }
}

/// Every agent's paths of one kind.
pub fn all(kind: fn(&AgentPlaces) -> &'static [&'static str]) -> impl Iterator<Item = &'static str> {
    AGENTS.iter().flat_map(kind).copied()
}
