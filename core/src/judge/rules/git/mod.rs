//! The rules about git. Those on local work fire only where the repository really holds something to lose.

mod branches;
mod discards;
mod other_systems;
mod pushes;
mod sites;
mod upkeep;

pub(super) use pushes::UNKNOWN_REMOTE;
pub(super) use sites::OTHER_REPOSITORY;

use super::judge::Judge;
use super::rule::Rule;
use crate::facts::effects::{Action, Effect, Hazard, Place};
use crate::world::git::Step;

pub const RULES: &[&Rule] = &[
    &branches::PROTECTED_BRANCH,
    &discards::CLEAN_ROOT,
    &discards::DISCARD,
    &discards::CLEAN,
    &discards::DROP_STASH,
    &other_systems::DISCARD,
    &upkeep::EXPIRE_REFLOG,
    &upkeep::REWRITE_HISTORY,
    &pushes::FORCE_PUSH,
    &pushes::UNKNOWN_REMOTE,
    &sites::OTHER_REPOSITORY,
    &upkeep::HOOKS_PATH,
];

pub fn judge(judge: &mut Judge<'_>, effect: &Effect) {
    let operation = match &effect.action {
        Action::Git(operation) => operation,
        Action::Hazard(Hazard::DiscardEdits, _) if effect.place == Place::Local => return other_systems::judge(judge),
        _ => return,
    };
    let site = &operation.site;
    if let Step::Push(push) = &operation.step {
        pushes::judge(judge, site, push);
    }
    if site.is_new || matches!(operation.step, Step::Export { .. }) {
        return;
    }
    discards::clean_root(judge, operation);
    if !sites::is_scratch(judge, site) {
        branches::judge(judge, &operation.step);
        upkeep::judge(judge, &operation.step);
        discards::judge(judge, operation);
    }
    sites::judge(judge, site);
}
