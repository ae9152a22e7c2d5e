//! Other places: a container or a remote host. What happens there belongs there, bind mounts aside.

use std::rc::Rc;

use super::Evaluator;
use super::flow::Outcome;
use super::paths::Follow;
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::facts::effects::{Action, Deleting, Hazard, Place, REMOTE_HOME, Reading, Secret, Target};
use crate::world::machine;

/// A directory of the outer place, as a container sees it.
#[derive(Clone)]
pub struct Mount {
    inside: String,
    outside: Target,
    place: Place,
}

impl Evaluator<'_> {
    /// Runs something in another place, with none of this one's variables.
    pub(super) fn elsewhere(
        &mut self,
        place: Place,
        mounts: Vec<Mount>,
        run: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        let (frame, dirs) = (self.frame.clone(), self.dirs.clone());
        let start = if matches!(place, Place::Remote(_)) {
            REMOTE_HOME.into()
        } else {
            format!("/{}", self.hole(Hole::Name, "workdir"))
        };
        self.dirs = self.dirs.moved_to(vec![start]);
        (self.frame.place, self.frame.mounts) = (place, Rc::new(mounts));
        self.frame.environment_from = self.frame.shell + 1;
        self.new_shell(&[], run);
        (self.frame, self.dirs) = (frame, dirs);
        self.may_fail()
    }

    /// Reads `source:inside[:options]` or `type=bind,source=…,target=…`, and records what mounting it gives away.
    pub(super) fn mount(&mut self, spec: &str) -> Option<Mount> {
        let is_listed = spec.split(',').all(|field| field.contains('=') || matches!(field, "readonly" | "ro"));
        let (source, inside, options) = if is_listed {
            let field = |keys: &[&str]| {
                spec.split(',').find_map(|field| field.split_once('=').filter(|(key, _)| keys.contains(key)))
            };
            (field(&["source", "src"])?.1, field(&["target", "destination", "dst"])?.1, spec)
        } else {
            let drive = if path::looks_windows(spec) { 2 } else { 0 };
            let (source, rest) = spec.split_at_checked(drive + spec.get(drive..)?.find(':')?)?;
            let (inside, options) = rest.get(1..)?.split_once(':').unwrap_or((rest.get(1..)?, ""));
            (source, inside, options)
        };
        // Anything else is the name of a volume.
        if !source.contains(['/', '\\']) && !source.starts_with('.') && text::is_known(source) {
            return None;
        }
        let outside = self.target(source, Follow::Yes);
        let is_socket =
            ["docker.sock", "podman.sock", "containerd.sock", "docker_engine"].contains(&path::name(&outside.named));
        let is_read_only =
            options.split(',').any(|option| matches!(option, "ro" | "readonly" | "readonly=true" | "ro=true"));
        let is_vital = machine::is_system_directory(&outside.path) || self.machine.home() == Some(&outside.path);
        let is_system = is_vital && !is_read_only && outside.path != "/tmp";
        if is_socket || is_system || path::is_root(&outside.path) {
            self.record(Action::Hazard(Hazard::PrivilegedContainer, vec![outside.named.clone()]));
        }
        self.record(Action::Read(outside.clone(), Reading::Names));
        Some(Mount { inside: path::normalize(inside), outside, place: self.frame.place.clone() })
    }

    /// Where a path in a container really is, if it lies in a bind mount.
    pub(super) fn mounted(&self, target: &Target) -> Option<(Place, Target)> {
        let holding =
            self.frame.mounts.iter().filter_map(|mount| Some((mount, path::relative_to(&target.path, &mount.inside)?)));
        let (mount, below) = holding.min_by_key(|(_, below)| below.len())?;
        let (real, named) = (path::join(&mount.outside.path, below), path::join(&mount.outside.named, below));
        Some((mount.place.clone(), Target { path: real, named, ..mount.outside.clone() }))
    }

    /// Says where an action happens, following it through bind mounts.
    pub(super) fn locate(&self, mut action: Action) -> Vec<(Place, Action)> {
        let mut place = self.frame.place.clone();
        let mut located = Vec::new();
        if self.frame.mounts.is_empty() {
            return vec![(place, action)];
        }
        if let Action::Delete(target, Deleting::Tree) = &action {
            let top = target.everything_under().unwrap_or(&target.path);
            let under =
                self.frame.mounts.iter().filter(|mount| mount.inside != top && path::is_within(&mount.inside, top));
            located.extend(
                under.map(|mount| (mount.place.clone(), Action::Delete(mount.outside.clone(), Deleting::Tree))),
            );
        }
        if let Action::Read(target, _)
        | Action::Write(target, _)
        | Action::Delete(target, _)
        | Action::ChangeMode { target, .. } = &mut action
            && let Some(outside) = self.mounted(target)
        {
            (place, *target) = outside;
        }
        if let Action::Copy { from, to } = &mut action
            && let Some(((outer, source), (_, copy))) = self.mounted(from).zip(self.mounted(to))
        {
            (place, *from, *to) = (outer, source, copy);
        }
        if let Action::Reveal(Secret::File(_), _) = &action {
            // Only a mounted file counts as a secret here, and it is one of the outer place.
            place = self.frame.mounts.first().map_or(place, |mount| mount.place.clone());
        }
        located.push((place, action));
        located
    }
}
