//! The stashes and branches that a step drops, and that nothing else keeps alive.

use std::collections::BTreeSet;
use std::ops::RangeBounds;
use std::rc::Rc;

use super::lost::{Loss, LostRef, RefName};
use crate::base::host::Host;
use crate::base::text::pattern;
use crate::world::effort::Cost;
use crate::world::git::{Id, Operation, Repository, Step, Unreadable};
use crate::world::machine::Machine;

/// `names` may hold holes. `earlier` are the command's operations before this one.
pub(super) fn branches(
    machine: &Machine<'_>,
    repository: &Rc<Repository>,
    names: &[String],
    earlier: &[&Operation],
) -> Result<Loss, Unreadable> {
    let host = machine.host;
    let deleted_before = earlier.iter().flat_map(|operation| match &operation.step {
        Step::DeleteBranches { names, .. } => names.as_slice(),
        _ => &[],
    });
    let gone: Vec<&String> = names.iter().chain(deleted_before).collect();
    let current = repository.branch(host);
    let (mut dropped, mut kept) = (Vec::new(), BTreeSet::new());
    let refs = repository.refs.under(host, "refs/");
    machine.effort.spend(Cost::Paths(refs.len().saturating_mul(gone.len()) / 8))?;
    for (name, id) in refs {
        let Some(branch) = name.strip_prefix("heads/") else {
            // A stash is soon dropped, so it keeps nothing alive.
            if name != "stash" {
                kept.insert(id);
            }
            continue;
        };
        // Git refuses to delete the branch that is checked out, unless an earlier step has left it.
        let stays = earlier.is_empty() && current.as_deref() == Some(branch);
        if stays || !gone.iter().any(|name| pattern::matches(name, branch)) {
            kept.insert(id);
        } else if names.iter().any(|name| pattern::matches(name, branch)) {
            dropped.push((branch.to_owned(), id));
        }
    }

    let (mut loss, kept): (_, Rc<[Id]>) = (Loss::default(), kept.into_iter().collect());
    let tips: Vec<Id> = dropped.iter().map(|&(_, id)| id).collect();
    let only_here = repository.commits_only_in(host, &tips, &kept).ok();
    for (branch, commit) in dropped {
        // Where the history cannot be followed, every branch counts as unmerged.
        if only_here.as_ref().is_none_or(|commits| commits.iter().any(|it| it.id == commit)) {
            let (repository, name) = (repository.clone(), RefName::Branch(branch));
            loss.refs.push(LostRef { repository, name, commit, kept: kept.clone() });
        }
    }
    Ok(loss)
}

/// Each stash that `entry` may stand for, since earlier steps may have made and dropped others.
pub(super) fn stash(host: &dyn Host, repository: &Rc<Repository>, entry: usize, earlier: &[&Operation]) -> Loss {
    let made = earlier.iter().filter(|it| matches!(it.step, Step::Stash { .. })).count();
    let dropped = earlier.iter().filter(|it| matches!(it.step, Step::Unstash { drops: true, .. })).count();
    stashes(host, repository, entry.saturating_sub(made)..=entry.saturating_add(dropped))
}

pub(super) fn all_stashes(host: &dyn Host, repository: &Rc<Repository>) -> Loss {
    stashes(host, repository, ..)
}

fn stashes(host: &dyn Host, repository: &Rc<Repository>, entries: impl RangeBounds<usize>) -> Loss {
    let refs = repository.refs.under(host, "refs/");
    let kept: Rc<[Id]> = refs.into_iter().filter(|(name, _)| name != "stash").map(|(_, id)| id).collect();
    let dropped = repository.stashes(host).into_iter().enumerate().filter(|(entry, _)| entries.contains(entry));
    let refs = dropped.map(|(entry, stash)| LostRef {
        repository: repository.clone(),
        name: RefName::Stash { entry, message: stash.message },
        commit: stash.id,
        kept: kept.clone(),
    });
    Loss { refs: refs.collect(), ..Loss::default() }
}
