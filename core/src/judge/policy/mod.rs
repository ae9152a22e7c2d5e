//! Teams' own rules: the policy files that apply, merged, and what they say about a call.

mod approval;
mod conditions;
mod confinement;
mod file;
mod format;
mod glob;
pub(crate) mod layers;
mod literals;
mod regex;
mod report;
mod ruling;
mod wording;

use serde::{Deserialize, Serialize};

pub(crate) use approval::approval;
pub(crate) use confinement::escape_from_workspace;
pub use file::Effects;
pub(crate) use file::File;
pub(crate) use glob::escape as escape_glob;
pub use layers::Scope;
pub use report::{Example, Ignored, PolicyReport, PolicySource, RuleReport};
pub(crate) use ruling::{Hit, Ruling, Subject};

use crate::catalog::table::Table;
use crate::judge::config::Mistake;
use crate::world::machine::{Additions, Location};
use glob::Anchor;
use layers::Layer;

/// From the mildest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Decision {
    /// No objection. It is not an approval.
    Allow,
    Ask,
    Deny,
}

impl Decision {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Flags {
    pub immutable: bool,
    pub disable_escape_hatch: bool,
    pub require_key: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Mode {
    pub uncertain: Uncertain,
    pub confined: bool,
    pub approve: Approve,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Uncertain {
    #[default]
    Pass,
    Ask,
    Deny,
}

/// Each level approves all that those before it do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Approve {
    #[default]
    Off,
    ReadOnly,
    Build,
}

/// What `[builtin]` makes of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Softened {
    Ask,
    Off,
}

/// The keys of `[workspace]` that loosen.
const LOOSENING_LISTS: [&str; 3] = ["roots", "scratch", "remotes"];

/// Every layer that applies to a call, in order.
pub(crate) struct Policy {
    pub layers: Vec<Layer>,
}

impl Policy {
    pub fn mistakes(&self) -> impl Iterator<Item = &Mistake> {
        self.layers.iter().filter_map(|layer| layer.file.as_ref().err())
    }

    fn files(&self) -> impl Iterator<Item = (&Layer, &File)> {
        self.layers.iter().filter_map(|layer| Some((layer, layer.loaded()?)))
    }

    /// The files that may loosen.
    fn trusted(&self) -> impl Iterator<Item = &File> {
        self.files().filter(|(layer, _)| layer.restriction.is_none()).map(|(_, file)| file)
    }

    pub fn flags(&self) -> Flags {
        self.layers.iter().map(Layer::flags).fold(Flags::default(), |all, own| Flags {
            immutable: all.immutable || own.immutable,
            disable_escape_hatch: all.disable_escape_hatch || own.disable_escape_hatch,
            require_key: all.require_key || own.require_key,
        })
    }

    /// The strictest of what the files say.
    pub fn mode(&self) -> Mode {
        let files = || self.files().map(|(_, file)| file);
        let may_approve = self.trusted().any(|file| file.approve.is_some());
        let approve = files().filter_map(|file| Some(file.approve.as_ref()?.value)).min().filter(|_| may_approve);
        Mode {
            uncertain: files().filter_map(|file| Some(file.uncertain.as_ref()?.value)).max().unwrap_or_default(),
            confined: files().any(|file| file.confined.as_ref().is_some_and(|confined| confined.value)),
            approve: approve.unwrap_or_default(),
        }
    }

    /// The scope of the first file that sets a mode as `is_set` wants it.
    pub fn scope_of(&self, is_set: impl Fn(&File) -> bool) -> Option<Scope> {
        self.files().find(|(_, file)| is_set(file)).map(|(layer, _)| layer.scope)
    }

    pub fn softened(&self, rule: &str) -> Option<Softened> {
        let mut settings = self.trusted().flat_map(|file| &file.builtin).map(|setting| setting.value);
        settings.find(|(id, _)| *id == rule).map(|(_, softened)| softened)
    }

    pub fn additions(&self, location: &Location) -> Additions {
        let mut additions = Additions { programs: self.programs(), ..Additions::default() };
        for (layer, file) in self.files() {
            let anchor = layer.anchor(location);
            let counts = |key: &str| layer.restriction.is_none() || !LOOSENING_LISTS.contains(&key);
            for (key, list) in file.workspace.iter().filter(|(key, _)| counts(key)) {
                let written = list.value.iter();
                match key.as_str() {
                    "roots" => additions.roots.extend(written.filter_map(|path| anchor.path(path))),
                    "scratch" => additions.scratch.extend(written.filter_map(|path| anchor.path(path))),
                    "secrets" => additions.secrets.extend(written.filter_map(|glob| anchor.glob(glob))),
                    "protected" => additions.protected.extend(written.filter_map(|glob| anchor.glob(glob))),
                    "remotes" => additions.remotes.extend(written.cloned()),
                    _ => additions.protected_branches.extend(written.cloned()),
                }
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
            if !entries.keys().any(|known| known.split('|').any(|known| name.split('|').any(|own| own == known))) {
                entries.insert(name.clone(), entry.clone());
            }
        }
        Table::new(&entries).unwrap_or_else(|_| first.table.clone())
    }
}

impl Layer {
    fn anchor<'a>(&'a self, location: &'a Location) -> Anchor<'a> {
        Anchor { base: self.base.as_deref().unwrap_or(&location.root), home: location.home.as_deref() }
    }
}

/// The JSON Schema of a policy file.
pub fn schema() -> serde_json::Value {
    format::FORMAT.schema()
}
