//! A rule's conditions on the effects of a command. A deny needs "may", an allow "surely".

use super::anchor::Anchor;
use super::budget::{RuleBudget, Trial};
use super::rule::RuleEffects;
use super::tree_search::TreeSearch;
use crate::base::path;
use crate::base::text::glob::TextGlob;
use crate::facts::destinations::{Destination, DestinationKind};
use crate::facts::effects::{Action, Class, Command, Deleting, Place, Reading, Secret, Sink, Target, Writing};
use crate::world::machine::{Machine, Zone};

/// A rule's [`RuleEffects`], made ready for one call.
pub struct Conditions<'a> {
    machine: &'a Machine<'a>,
    budget: &'a RuleBudget,
    effects: &'a RuleEffects,
    reads: Vec<TreeSearch>,
    writes: Vec<TreeSearch>,
    deletes: Vec<TreeSearch>,
    hosts: Vec<TextGlob>,
    contexts: Vec<TextGlob>,
    branches: Vec<TextGlob>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    Write,
    Delete,
}

/// How much of a path an access takes in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    Itself,
    /// Files that cannot be named, somewhere in it.
    Inside,
    Tree,
}

impl<'a> Conditions<'a> {
    pub fn new(machine: &'a Machine<'a>, budget: &'a RuleBudget, effects: &'a RuleEffects, anchor: Anchor<'_>) -> Self {
        let paths = |globs: &[String]| anchor.path_globs(globs).into_iter().map(TreeSearch::new).collect();
        Self {
            machine,
            budget,
            effects,
            reads: paths(&effects.reads),
            writes: paths(&effects.writes),
            deletes: paths(&effects.deletes),
            hosts: effects.host.iter().map(|glob| TextGlob::new(glob)).collect(),
            contexts: effects.context.iter().map(|glob| TextGlob::new(glob)).collect(),
            branches: effects.branch.iter().map(|glob| TextGlob::new(glob)).collect(),
        }
    }

    pub fn may_hold(&self, command: &Command) -> bool {
        let effects = self.effects;
        let has_class = |class: &Class| {
            command.class() == *class || (*class != Class::SafeRead && command.actions().any(|it| it.class() == *class))
        };
        let any_named = |globs: &[TextGlob], names: Vec<String>| {
            names.iter().any(|name| globs.iter().any(|glob| glob.may_match(name)))
        };
        self.affords(command)
            && self.flags_hold(command)
            && (effects.class.is_empty() || effects.class.iter().any(has_class))
            && (effects.host.is_empty() || any_named(&self.hosts, all_names(command, is_host)))
            && (effects.context.is_empty()
                || any_named(&self.contexts, all_names(command, DestinationKind::is_context)))
            && (effects.branch.is_empty() || any_named(&self.branches, self.branches(command)))
            && self.stated().all(|kind| {
                accesses(command).any(|(access, target, extent)| access == kind && self.may_touch(kind, target, extent))
            })
    }

    pub fn surely_hold(&self, command: &Command) -> bool {
        let effects = self.effects;
        let all_named = |globs: &[TextGlob], names: Vec<String>| {
            !names.is_empty() && names.iter().all(|name| globs.iter().any(|glob| glob.surely_matches(name)))
        };
        // What an unrecognised program does is not known, so nothing about it is sure.
        command.unrecognised.is_none()
            && self.affords(command)
            && self.flags_hold(command)
            && (effects.class.is_empty() || effects.class.contains(&command.class()))
            && (effects.host.is_empty() || all_named(&self.hosts, chosen_names(command, is_host)))
            && (effects.context.is_empty()
                || all_named(&self.contexts, chosen_names(command, DestinationKind::is_context)))
            && (effects.branch.is_empty() || all_named(&self.branches, self.branches(command)))
            && (!self.names_paths() || self.surely_cover_paths(command))
    }

    fn affords(&self, command: &Command) -> bool {
        let name_globs = self.hosts.len() + self.contexts.len() + self.branches.len();
        let names = command.effects.len() + command.destinations.len();
        self.budget.affords(Trial::Names(names.saturating_mul(1 + 2 * name_globs)))
            && accesses(command).all(|(kind, target, _)| {
                self.budget.affords(Trial::Globs(target.path.len().saturating_mul(self.globs(kind).len())))
            })
    }

    pub fn names_paths(&self) -> bool {
        self.stated().next().is_some()
    }

    /// Allowing writes to one place must not let the same command lose something in another.
    fn surely_cover_paths(&self, command: &Command) -> bool {
        let is_named = |kind, at: &str| self.globs(kind).iter().any(|search| search.glob.surely_matches(at));
        let is_covered = |(kind, target, extent): (Access, &Target, Extent)| {
            (kind == Access::Read && self.effects.reads.is_empty())
                || self.machine.zone(target) == Zone::HarmlessDevice
                || is_named(kind, &target.path)
                || (extent == Extent::Inside && is_named(kind, &format!("{}/", target.path)))
        };
        let is_about_paths = |action: &Action| match action {
            Action::Reveal(Secret::File(file) | Secret::Held(file) | Secret::Packed(file), _) => {
                is_named(Access::Read, file)
            }
            Action::Reveal(..) | Action::Hazard(..) | Action::DestroyData { .. } => false,
            _ => true,
        };
        let is_used = |kind| {
            accesses(command)
                .any(|(access, target, _)| access == kind && self.machine.zone(target) != Zone::HarmlessDevice)
        };
        command.effects.iter().all(|effect| effect.place == Place::Local && is_about_paths(&effect.action))
            && self.stated().all(is_used)
            && accesses(command).all(is_covered)
    }

    fn flags_hold(&self, command: &Command) -> bool {
        let installs = || command.actions().any(|action| *action == Action::Install);
        self.effects.network.is_none_or(|wanted| wanted == connects(command))
            && self.effects.installs.is_none_or(|wanted| wanted == installs())
    }

    fn stated(&self) -> impl Iterator<Item = Access> {
        let RuleEffects { reads, writes, deletes, .. } = self.effects;
        let kinds = [(Access::Read, reads), (Access::Write, writes), (Access::Delete, deletes)];
        kinds.into_iter().filter(|(_, globs)| !globs.is_empty()).map(|(kind, _)| kind)
    }

    fn globs(&self, kind: Access) -> &[TreeSearch] {
        match kind {
            Access::Read => &self.reads,
            Access::Write => &self.writes,
            Access::Delete => &self.deletes,
        }
    }

    fn may_touch(&self, kind: Access, target: &Target, extent: Extent) -> bool {
        self.globs(kind).iter().any(|search| {
            let glob = &search.glob;
            glob.may_match(&target.path)
                || (path::is_absolute(&target.named) && glob.may_match(&target.named))
                || match extent {
                    Extent::Itself => false,
                    Extent::Inside => glob.may_match(&format!("{}/", target.path)),
                    Extent::Tree => search.may_find_under(self.machine.host, &target.path, self.budget),
                }
        })
    }

    fn branches(&self, command: &Command) -> Vec<String> {
        let of = |action: &Action| match action {
            Action::Git(operation) => {
                let Machine { host, repositories, .. } = self.machine;
                operation.branches(|| repositories.of(*host, &operation.site)?.branch(*host))
            }
            _ => Vec::new(),
        };
        let hosted =
            command.destinations.iter().filter(|it| it.kind == DestinationKind::Branch).map(|it| it.name.clone());
        command.actions().flat_map(of).chain(hosted).collect()
    }
}

/// What a command does to this machine's files.
fn accesses(command: &Command) -> impl Iterator<Item = (Access, &Target, Extent)> {
    let tree_if = |recursive| if recursive { Extent::Tree } else { Extent::Itself };
    command.effects.iter().filter(|effect| effect.place == Place::Local).filter_map(move |effect| {
        match &effect.action {
            Action::Read(target, how) => Some((Access::Read, target, tree_if(*how == Reading::Tree))),
            Action::Write(target, Writing::Inside) => Some((Access::Write, target, Extent::Inside)),
            Action::Write(target, _) => Some((Access::Write, target, Extent::Itself)),
            Action::ChangeMode { target, recursive } => Some((Access::Write, target, tree_if(*recursive))),
            Action::Delete(target, how) => Some((Access::Delete, target, tree_if(*how != Deleting::File))),
            _ => None,
        }
    })
}

/// The destination for which a rule's `context`, or else its `host`, may hold.
pub fn fenced(effects: &RuleEffects, command: &Command) -> Option<Destination> {
    let find = |globs: &[String], is_kind: fn(DestinationKind) -> bool| {
        let globs: Vec<_> = globs.iter().map(|glob| TextGlob::new(glob)).collect();
        destinations(command, is_kind).find(|it| globs.iter().any(|glob| glob.may_match(&it.name.to_lowercase())))
    };
    find(&effects.context, DestinationKind::is_context).or_else(|| find(&effects.host, is_host))
}

fn is_host(kind: DestinationKind) -> bool {
    kind == DestinationKind::Host
}

fn destinations(command: &Command, is_kind: fn(DestinationKind) -> bool) -> impl Iterator<Item = Destination> {
    command.all_destinations().into_iter().filter(move |destination| is_kind(destination.kind))
}

/// Every name, in small letters, by which a rule that stops may know where a command points.
fn all_names(command: &Command, is_kind: fn(DestinationKind) -> bool) -> Vec<String> {
    destinations(command, is_kind).map(|destination| destination.name.to_lowercase()).collect()
}

/// The names that a rule that lets through must cover: those that were chosen, or else the defaults.
fn chosen_names(command: &Command, is_kind: fn(DestinationKind) -> bool) -> Vec<String> {
    let chosen: Vec<_> =
        destinations(command, is_kind).filter(|it| !it.is_implied).map(|it| it.name.to_lowercase()).collect();
    if chosen.is_empty() { all_names(command, is_kind) } else { chosen }
}

fn connects(command: &Command) -> bool {
    let is_connection =
        |action: &Action| matches!(action, Action::Connect { .. } | Action::Reveal(_, Sink::Network(_)));
    let names_host = || command.destinations.iter().any(|it| is_host(it.kind) && !it.is_implied);
    matches!(command.place, Place::Remote(_)) || command.actions().any(is_connection) || names_host()
}
