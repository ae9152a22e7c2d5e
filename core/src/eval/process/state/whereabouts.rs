//! This machine, a container or a remote host. What happens in a place belongs there, bind mounts aside.

use crate::base::path;
use crate::facts::effects::{Action, Deleting, Place, Secret, Target};

/// A directory of the outer place, as a container sees it.
#[derive(Clone)]
pub struct Mount {
    pub inside: String,
    pub outside: Target,
    pub place: Place,
}

#[derive(Default)]
pub struct Whereabouts {
    place: Place,
    mounts: Vec<Mount>,
}

impl Whereabouts {
    pub fn new(place: Place, mounts: Vec<Mount>) -> Self {
        Self { place, mounts }
    }

    pub fn get(&self) -> &Place {
        &self.place
    }

    pub fn is_local(&self) -> bool {
        self.place == Place::Local
    }

    /// Where a path in a container really is, if it lies in a bind mount.
    pub fn mounted(&self, target: &Target) -> Option<(Place, Target)> {
        let holding =
            self.mounts.iter().filter_map(|mount| Some((mount, path::relative_to(&target.path, &mount.inside)?)));
        let (mount, below) = holding.min_by_key(|(_, below)| below.len())?;
        let (real, named) = (path::join(&mount.outside.path, below), path::join(&mount.outside.named, below));
        Some((mount.place.clone(), Target { path: real, named, ..mount.outside.clone() }))
    }

    /// Says where an action happens, following it through bind mounts.
    pub fn locate(&self, mut action: Action) -> Vec<(Place, Action)> {
        let mut place = self.place.clone();
        let mut located = Vec::new();
        if self.mounts.is_empty() {
            return vec![(place, action)];
        }
        if let Action::Delete(target, Deleting::Tree) = &action {
            let top = target.everything_under().unwrap_or(&target.path);
            let under = self.mounts.iter().filter(|mount| mount.inside != top && path::is_within(&mount.inside, top));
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
        if let Action::Copy { from, to, .. } = &mut action
            && let Some(((outer, source), (_, copy))) = self.mounted(from).zip(self.mounted(to))
        {
            (place, *from, *to) = (outer, source, copy);
        }
        if let Action::Reveal(Secret::File(_) | Secret::Held(_) | Secret::Packed(_) | Secret::Unsought(_), _) = &action
        {
            // Only a mounted file counts as a secret here, and it is one of the outer place.
            place = self.mounts.first().map_or(place, |mount| mount.place.clone());
        }
        located.push((place, action));
        located
    }
}
