//! The lists of `[workspace]` and `[[project]]`.

use super::anchor::Anchor;
use super::rule::globs;
use super::written::{self, GlobReader};
use crate::base::text::glob::TextGlob;
use crate::judge::config::document::{Misfit, Setting};
use crate::world::machine::{Additions, Machine, SecretName};

/// The lists of `[workspace]`, or of one `[[project]]`.
pub struct WorkspaceLists {
    /// Globs for the project roots where they apply. With none, they apply everywhere.
    projects: Vec<String>,
    pub lists: Vec<WorkspaceList>,
}

pub struct WorkspaceList {
    pub key: WorkspaceKey,
    /// Its offset in the file.
    pub at: usize,
    pub items: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WorkspaceKey {
    Roots,
    Scratch,
    Secrets,
    SecretVariables,
    Protected,
    ProtectedBranches,
    Remotes,
}

const KEYS: [(WorkspaceKey, &str, GlobReader); 7] = [
    (WorkspaceKey::Roots, "roots", written::directories),
    (WorkspaceKey::Scratch, "scratch", written::directories),
    (WorkspaceKey::Secrets, "secrets", written::secret_paths),
    (WorkspaceKey::SecretVariables, "secret_variables", written::variables),
    (WorkspaceKey::Protected, "protected", written::paths),
    (WorkspaceKey::ProtectedBranches, "protected_branches", written::branches),
    (WorkspaceKey::Remotes, "remotes", written::names),
];

impl WorkspaceKey {
    pub fn name(self) -> &'static str {
        KEYS.iter().find(|(key, ..)| *key == self).map_or("", |(_, name, _)| name)
    }
}

impl WorkspaceLists {
    pub fn read(table: Setting<'_>, projects: Vec<String>) -> Result<Self, Misfit> {
        let mut lists = Vec::new();
        for (name, at, value) in table.entries() {
            if let Some(&(key, _, read)) = KEYS.iter().find(|(_, known, _)| *known == name) {
                lists.push(WorkspaceList { key, at, items: globs(value, read)? });
            }
        }
        Ok(Self { projects, lists })
    }

    pub fn apply_on(&self, machine: &Machine<'_>, anchor: Anchor<'_>) -> bool {
        self.projects.is_empty() || anchor.names_project(&self.projects, machine)
    }
}

impl WorkspaceList {
    /// Its items, less those that loosen where there is a reason why their file can only tighten.
    pub fn counted<'a>(&'a self, restriction: Option<&str>) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let may_loosen = restriction.is_none();
        let loosens = matches!(self.key, WorkspaceKey::Roots | WorkspaceKey::Scratch | WorkspaceKey::Remotes);
        self.items.iter().map(String::as_str).filter(move |item| may_loosen || !(loosens || item.starts_with('!')))
    }

    pub fn add_to(&self, additions: &mut Additions, restriction: Option<&str>, anchor: Anchor<'_>) {
        let items = self.counted(restriction);
        match self.key {
            WorkspaceKey::Roots => additions.roots.extend(items.filter_map(|path| anchor.path(path))),
            WorkspaceKey::Scratch => additions.scratch.extend(items.filter_map(|path| anchor.path(path))),
            WorkspaceKey::Secrets => additions.secrets.extend(secret_names(items, |glob| anchor.path_glob(glob))),
            WorkspaceKey::SecretVariables => {
                additions.secret_variables.extend(secret_names(items, |glob| Some(TextGlob::new(glob))));
            }
            WorkspaceKey::Protected => additions.protected.extend(items.filter_map(|glob| anchor.path_glob(glob))),
            WorkspaceKey::ProtectedBranches => additions.protected_branches.extend(items.map(String::from)),
            WorkspaceKey::Remotes => additions.remotes.extend(items.map(String::from)),
        }
    }
}

/// The first name that matches decides, so those that are taken out come first.
fn secret_names<'a, G>(
    items: impl Iterator<Item = &'a str> + Clone,
    compile: impl Fn(&str) -> Option<G>,
) -> Vec<SecretName<G>> {
    let taken_out = items.clone().filter_map(|item| compile(item.strip_prefix('!')?));
    let added = items.filter(|item| !item.starts_with('!')).filter_map(&compile);
    let taken_out = taken_out.map(|glob| SecretName { glob, is_secret: false });
    taken_out.chain(added.map(|glob| SecretName { glob, is_secret: true })).collect()
}
