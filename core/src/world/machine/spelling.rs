//! Where a disk takes several spellings for one name, finds the one that it keeps, so that paths compare as text.
//!
//! The others differ in case, in how an accent is encoded, or on Windows by a trailing dot or by being in 8.3 form.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::Machine;
use crate::base::hash::HashMap;
use crate::base::{path, text};
use crate::world::effort::Cost;

/// A directory's names, by their lower case.
type Names = HashMap<String, Vec<String>>;

#[derive(Clone, Default)]
pub(super) struct Spellings {
    ignores_case: OnceCell<bool>,
    directories: RefCell<HashMap<String, Rc<Names>>>,
}

impl Machine<'_> {
    /// The last name of a path as its directory has it, where that differs.
    pub(super) fn spelling(&self, at: &str) -> Option<String> {
        let on_windows = path::is_windows(at);
        if !on_windows && !self.ignores_case() {
            return None;
        }
        let name = path::name(at);
        let is_short = on_windows && short_stem(name).is_some();
        if !text::is_known(name) || (!is_short && self.kind(at).is_none()) {
            return None;
        }
        let directory = path::parent(at)?;
        let names = self.names_in(directory)?;
        let alike = |name: &str| names.get(&name.to_lowercase());
        match alike(name).or_else(|| alike(name.trim_end_matches(['.', ' '])).filter(|_| on_windows)) {
            Some(found) if found.iter().any(|it| it == name) => None,
            Some(found) => found.first().cloned(),
            None if is_short || !name.is_ascii() => self.other_name(directory, name, &names),
            None => None,
        }
    }

    /// Whether the project's disk does. A mount point's own name lies on another disk, so a name inside is tried first.
    fn ignores_case(&self) -> bool {
        *self.spellings.ignores_case.get_or_init(|| {
            let root = &self.location.root;
            let renamed = || {
                let at = path::ancestors(root).find(|at| path::name(at).bytes().any(|it| it.is_ascii_alphabetic()))?;
                let (lower, upper) = (path::name(at).to_ascii_lowercase(), path::name(at).to_ascii_uppercase());
                Some(path::join(path::parent(at)?, if path::name(at) == lower { &upper } else { &lower }))
            };
            self.kind(&path::join(root, ".GIT")).or_else(|| self.kind(&renamed()?)).is_some()
        })
    }

    fn names_in(&self, directory: &str) -> Option<Rc<Names>> {
        if let Some(names) = self.spellings.directories.borrow().get(directory) {
            return Some(names.clone());
        }
        self.effort.spend(Cost::List(0)).ok()?;
        let entries = self.host.list(directory).unwrap_or_default();
        self.effort.note(Cost::List(entries.len()));
        let mut names = Names::default();
        for entry in entries {
            let name = text::sanitize(&entry.name).into_owned();
            names.entry(name.to_lowercase()).or_default().push(name);
        }
        let names = Rc::new(names);
        self.spellings.directories.borrow_mut().insert(directory.into(), names.clone());
        Some(names)
    }

    /// The one entry that is the same file, as its metadata shows, or else the one that a short name was cut from.
    fn other_name(&self, directory: &str, name: &str, names: &Names) -> Option<String> {
        self.effort.spend(Cost::Paths(names.len())).ok()?;
        let stem = short_stem(name);
        let is_akin = |entry: &&String| match &stem {
            // Windows may keep just two letters and add a hash.
            Some(stem) => !entry.is_ascii() || stem.starts_with(&letters(entry).chars().take(2).collect::<String>()),
            None => !entry.is_ascii(),
        };
        let mut akin: Vec<&String> = names.values().flatten().filter(is_akin).collect();
        let metadata = |name: &str| self.host.stat(&path::join(directory, name)).ok();
        if let Some(wanted) = metadata(name) {
            akin.retain(|entry| self.effort.spend(Cost::Stat).is_ok() && metadata(entry) == Some(wanted));
            if let [only] = akin[..] {
                return Some(only.clone());
            }
        }
        let stem = stem?;
        akin.retain(|entry| (entry.len() > 8 || entry.contains([' ', '.'])) && letters(entry).starts_with(&stem));
        if let [only] = akin[..] { Some(only.clone()) } else { None }
    }
}

/// The letters that a name in 8.3 form, such as `PROGRA~1`, keeps of the long one.
fn short_stem(name: &str) -> Option<String> {
    let base = name.split('.').next()?;
    let (stem, number) = base.rsplit_once('~')?;
    (base.len() <= 8 && !stem.is_empty() && !number.is_empty()).then(|| letters(stem))
}

fn letters(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_uppercase()).collect()
}
