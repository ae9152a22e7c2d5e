//! `[workspace]`, `[[project]]` and `[programs]`: what policy files add to the built-in rules' view of the machine.

use super::Policy;
use super::anchor::Anchor;
use super::file::PolicyFile;
use super::layers::Layer;
use super::rule::globs;
use super::written::{self, GlobReader};
use crate::base::text::glob::TextGlob;
use crate::catalog::table::Table;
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
}

impl WorkspaceList {
    /// Its items, less those that loosen where the layer can only tighten.
    pub fn counted<'a>(&'a self, layer: &Layer) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let may_loosen = layer.restriction.is_none();
        let loosens = matches!(self.key, WorkspaceKey::Roots | WorkspaceKey::Scratch | WorkspaceKey::Remotes);
        self.items.iter().map(String::as_str).filter(move |item| may_loosen || !(loosens || item.starts_with('!')))
    }

    fn add_to(&self, additions: &mut Additions, layer: &Layer, anchor: Anchor<'_>) {
        let items = self.counted(layer);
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

impl PolicyFile {
    /// The lists that apply in the machine's project.
    pub(super) fn workspace_lists(&self, anchor: Anchor<'_>, machine: &Machine<'_>) -> Vec<&WorkspaceList> {
        let applies = |it: &&WorkspaceLists| it.projects.is_empty() || anchor.names_project(&it.projects, machine);
        self.workspaces.iter().filter(applies).flat_map(|workspace| &workspace.lists).collect()
    }
}

impl Policy {
    /// `machine` is the one that has no additions yet.
    pub fn additions(&self, machine: &Machine<'_>) -> Additions {
        let mut additions = Additions { programs: self.programs(), ..Additions::default() };
        for (layer, file) in self.files() {
            let anchor = layer.anchor(machine.location);
            for list in file.workspace_lists(anchor, machine) {
                list.add_to(&mut additions, layer, anchor);
            }
        }
        // A project's file is guarded by its name, unless a variable gave it another.
        let named = self.layers.iter().filter(|layer| layer.base.is_none());
        additions.guard_files.extend(named.map(|layer| layer.path.clone()));
        additions
    }

    /// Where two files teach one program, the earlier wins.
    fn programs(&self) -> Table {
        let taught: Vec<_> = self.trusted().filter_map(|file| Some(&file.programs.as_ref()?.value)).collect();
        let Some((first, later)) = taught.split_first() else { return Table::default() };
        if later.is_empty() {
            return first.table.clone();
        }
        let mut entries = first.entries.clone();
        for (name, entry) in later.iter().flat_map(|programs| &programs.entries) {
            let shares_spelling =
                |known: &String| known.split('|').any(|known| name.split('|').any(|own| own == known));
            if !entries.keys().any(shares_spelling) {
                entries.insert(name.clone(), entry.clone());
            }
        }
        Table::new(&entries).unwrap_or_else(|_| first.table.clone())
    }
}
