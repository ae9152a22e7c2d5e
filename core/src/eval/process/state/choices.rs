//! The contexts that earlier steps have switched to, and the settings files that were read for the others.
//!
//! A switch is written to a file, so unlike a variable it outlives the process that made it.

use crate::base::hash::HashMap;
use crate::facts::destinations::DestinationKind;

/// Past this many switches that may or may not have run, the context is taken to be unknown.
const MAX_SWITCHES: usize = 16;
const MAX_LOOKUPS: usize = 64;

#[derive(Clone)]
pub struct Switched {
    /// The index of the command that switched.
    pub command: usize,
    pub names: Vec<String>,
}

#[derive(Default)]
pub struct Choices {
    /// By kind, and by the directory or file that the choice holds for. The latest is last.
    switches: HashMap<(DestinationKind, String), Vec<Switched>>,
    /// By file and key.
    lookups: HashMap<(String, String), Vec<String>>,
}

impl Choices {
    pub fn switch(&mut self, kind: DestinationKind, place: String, switched: Switched) {
        let earlier = self.switches.entry((kind, place)).or_default();
        if earlier.len() > MAX_SWITCHES {
            earlier.remove(0);
        }
        earlier.push(switched);
    }

    /// The latest first, and whether older ones have been forgotten.
    pub fn switches(&self, kind: DestinationKind, place: String) -> (impl Iterator<Item = &Switched>, bool) {
        let all = self.switches.get(&(kind, place)).map_or(&[][..], Vec::as_slice);
        (all.iter().rev(), all.len() > MAX_SWITCHES)
    }

    /// What a file says under a key, which is looked up once. `None` where too many have been.
    pub fn look_up(&mut self, file: &str, key: &str, find: impl FnOnce() -> Vec<String>) -> Option<Vec<String>> {
        let key = (file.to_owned(), key.to_owned());
        if self.lookups.len() >= MAX_LOOKUPS && !self.lookups.contains_key(&key) {
            return None;
        }
        Some(self.lookups.entry(key).or_insert_with(find).clone())
    }
}
