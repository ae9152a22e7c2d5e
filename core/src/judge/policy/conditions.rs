//! A rule's conditions on the effects of a command. A deny needs "may", an allow "surely".

use super::anchor::Anchor;
use super::rule::RuleEffects;
use super::tree_search::TreeSearch;
use crate::base::path;
use crate::base::text::Hole;
use crate::base::text::glob::TextGlob;
use crate::facts::effects::{Action, Class, Command, Deleting, Place, Reading, Secret, Sink, Target, Writing};
use crate::world::machine::{Machine, Zone};

/// A rule's [`RuleEffects`], made ready for one call.
pub struct Conditions<'a> {
    machine: &'a Machine<'a>,
    effects: &'a RuleEffects,
    reads: Vec<TreeSearch>,
    writes: Vec<TreeSearch>,
    deletes: Vec<TreeSearch>,
    hosts: Vec<TextGlob>,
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
    pub fn new(machine: &'a Machine<'a>, effects: &'a RuleEffects, anchor: Anchor<'_>) -> Self {
        let paths = |globs: &[String]| anchor.path_globs(globs).into_iter().map(TreeSearch::new).collect();
        Self {
            machine,
            effects,
            reads: paths(&effects.reads),
            writes: paths(&effects.writes),
            deletes: paths(&effects.deletes),
            hosts: effects.host.iter().map(|glob| TextGlob::new(glob)).collect(),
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
        self.flags_hold(command)
            && (effects.class.is_empty() || effects.class.iter().any(has_class))
            && (effects.host.is_empty() || any_named(&self.hosts, hosts(command)))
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
            && self.flags_hold(command)
            && (effects.class.is_empty() || effects.class.contains(&command.class()))
            && (effects.host.is_empty() || all_named(&self.hosts, hosts(command)))
            && (effects.branch.is_empty() || all_named(&self.branches, self.branches(command)))
            && (!self.names_paths() || self.surely_cover_paths(command))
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
        self.effects.network.is_none_or(|wanted| wanted != hosts(command).is_empty())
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
                    Extent::Tree => search.may_find_under(self.machine.host, &target.path),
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
        command.actions().flat_map(of).collect()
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

/// Where a command connects, in small letters. A host that is not known is a hole.
fn hosts(command: &Command) -> Vec<String> {
    let connections = command.actions().filter_map(|action| match action {
        Action::Connect { host, .. } => Some(host.as_deref().unwrap_or_default()),
        Action::Reveal(_, Sink::Network(host)) => Some(host.as_str()),
        _ => None,
    });
    let remote = if let Place::Remote(host) = &command.place { Some(host.as_str()) } else { None };
    let mut hosts: Vec<_> = connections.chain(remote).map(str::to_lowercase).collect();
    // A program's own "connects" says nothing more where an argument names the host.
    if hosts.iter().any(|host| !host.is_empty()) {
        hosts.retain(|host| !host.is_empty());
    }
    hosts.into_iter().map(|host| if host.is_empty() { Hole::Unknown.char().into() } else { host }).collect()
}
