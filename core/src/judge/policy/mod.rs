//! Teams' own rules: the policy files that apply, merged, and what they say about a call.
//!
//! | To | See |
//! |---|---|
//! | Find the files | `layers` |
//! | Read one | `file`, `rule`, `workspace`, and `written` for its globs |
//! | Tell the machine what they add | `additions` |
//! | Match one rule | `matcher`, over `wording` (with `prefix` and `regex`) and `conditions` |
//! | Run them all | `ruling`, then `lifting`, `confinement` and `approving`, which has its proof from `approval` |
//! | Tell a person | `report`, `examples` |

mod additions;
mod anchor;
mod approval;
mod approving;
mod budget;
mod conditions;
mod confinement;
mod examples;
mod file;
pub(crate) mod layers;
mod lifting;
mod literals;
mod matcher;
mod prefix;
mod regex;
mod report;
mod rule;
mod ruling;
mod tree_search;
mod values;
mod wording;
mod workspace;
mod written;

pub use approving::Approval;
pub(crate) use approving::lowest_level;
pub(crate) use confinement::escape_from_workspace;
pub use examples::Example;
pub(crate) use file::PolicyFile;
pub use layers::PolicyScope;
pub(crate) use matcher::CalledTool;
pub use report::{PolicyReport, PolicySource, RuleReport};
pub(crate) use ruling::{Hit, Ruling, Subject};
pub use values::{Approve, Decision, Flags, PolicyMode, RuleAction, Softened, Uncertain};
pub use written::escape_glob;

use crate::judge::config::formats::FileFormat;
use crate::judge::config::{Log, Mistake};
use layers::Layer;

/// Every layer that applies to a call, in order.
pub(crate) struct Policy {
    pub layers: Vec<Layer>,
}

impl Policy {
    pub fn mistakes(&self) -> impl Iterator<Item = &Mistake> {
        self.layers.iter().filter_map(|layer| layer.file.as_ref().err())
    }

    fn files(&self) -> impl Iterator<Item = (&Layer, &PolicyFile)> {
        self.layers.iter().filter_map(|layer| Some((layer, layer.loaded()?)))
    }

    /// The files that may loosen.
    fn trusted(&self) -> impl Iterator<Item = &PolicyFile> {
        self.files().filter(|(layer, _)| layer.restriction.is_none()).map(|(_, file)| file)
    }

    pub fn flags(&self) -> Flags {
        self.layers.iter().map(Layer::flags).fold(Flags::default(), Flags::strictest)
    }

    /// The decision log that the org keeps, with its path as written.
    pub fn log(&self) -> Option<&Log> {
        self.files().find_map(|(_, file)| Some(&file.log.as_ref()?.value))
    }

    /// The strictest of what the files say.
    pub fn mode(&self) -> PolicyMode {
        let files = || self.files().map(|(_, file)| file);
        let may_approve = self.trusted().any(|file| file.approve.is_some());
        let approve = files().filter_map(|file| Some(file.approve.as_ref()?.value)).min().filter(|_| may_approve);
        PolicyMode {
            uncertain: files().filter_map(|file| Some(file.uncertain.as_ref()?.value)).max().unwrap_or_default(),
            confined: files().any(|file| file.confined.as_ref().is_some_and(|confined| confined.value)),
            approve: approve.unwrap_or_default(),
        }
    }

    /// The scope of the first file that sets a mode as `is_set` wants it.
    pub fn scope_of(&self, is_set: impl Fn(&PolicyFile) -> bool) -> Option<PolicyScope> {
        self.files().find(|(_, file)| is_set(file)).map(|(layer, _)| layer.scope)
    }

    pub fn softened(&self, rule: &str) -> Option<Softened> {
        let mut settings = self.trusted().flat_map(|file| &file.builtin).map(|setting| setting.value);
        settings.find(|(id, _)| *id == rule).map(|(_, softened)| softened)
    }

    /// Why the rules of a layer that have this action do not count, where they do not.
    fn why_ignored(&self, layer: &Layer, action: RuleAction) -> Option<&'static str> {
        let turns_approval_off = |(other, file): (&Layer, &PolicyFile)| {
            !std::ptr::eq(other, layer) && file.approve.as_ref().is_some_and(|level| level.value == Approve::Off)
        };
        match action {
            RuleAction::Ask | RuleAction::Deny => None,
            RuleAction::Approve if self.files().any(turns_approval_off) => Some("another policy turns approval off"),
            RuleAction::Approve | RuleAction::Allow => layer.restriction,
        }
    }
}

/// The JSON Schema of a policy file.
pub fn schema() -> serde_json::Value {
    FileFormat::Policy.shape().schema()
}
