//! Makes the holes that stand for unknown text, and remembers where each came from.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::base::text::{Hole, Labels};
use crate::eval::process::unknowns::taints;
use crate::facts::effects::Secret;
use crate::world::git::{Check, Reach, Site};

/// Each list takes a label, and other holes need them too.
const MAX_LISTS: usize = 1024;

/// What a hole stands for, where a later step can make use of that.
#[derive(Clone)]
pub enum Origin {
    Secret(Secret),
    /// A variable that is set nowhere that we can see.
    Unset(String),
    /// The content of this file, which has only been passed along.
    File(String),
    /// A file as a commit or the index has it, or an archive of such files, which may hold only some paths.
    Stored {
        paths: Vec<String>,
    },
    /// The uncommitted changes under some paths.
    Patch {
        site: Site,
        paths: Vec<String>,
        reach: Reach,
    },
    /// One of these, which are too many to try each.
    OneOf(Rc<[String]>),
    /// The list of changes that a look at the work tree has found.
    Changes(Rc<Check>),
}

/// Looking a variable up may make a hole, so this changes behind a shared reference.
#[derive(Default)]
pub struct Holes {
    labels: RefCell<Labels>,
    origins: RefCell<BTreeMap<char, Origin>>,
    listed_file: OnceCell<char>,
    lists: Cell<usize>,
}

impl Holes {
    /// A hole that is shown to a person as `label`.
    pub fn labelled(&self, hole: Hole, label: &str) -> String {
        self.labels.borrow_mut().hole(hole, label).into()
    }

    /// The same, with its origin, as long as there are labels to tell holes apart.
    pub fn from(&self, origin: Origin, kind: Hole, label: &str) -> String {
        let hole = self.labels.borrow_mut().hole(kind, label);
        if hole != kind.char() || kind == Hole::Secret {
            self.origins.borrow_mut().insert(hole, origin);
        }
        hole.into()
    }

    /// Unknown text that differs from all other, even from what is shown the same.
    pub fn unique(&self, origin: Origin, label: &str) -> Option<String> {
        let hole = Hole::Unknown.labelled(self.labels.borrow_mut().add(label)?);
        self.origins.borrow_mut().insert(hole, origin);
        Some(hole.into())
    }

    /// Stands for a name in a list of files that git prints.
    pub fn listed_file(&self) -> char {
        *self.listed_file.get_or_init(|| self.labels.borrow_mut().hole(Hole::Name, "$(git …)"))
    }

    pub fn listed_file_if_made(&self) -> Option<char> {
        self.listed_file.get().copied()
    }

    /// Unknown text that is one of these values. Where it names a file, each of them counts.
    pub fn one_of(&self, values: Vec<String>) -> String {
        let carried = taints(&values.concat());
        if !carried.is_empty() {
            return carried;
        }
        self.lists.set(self.lists.get() + 1);
        let hole = (self.lists.get() <= MAX_LISTS).then(|| self.unique(Origin::OneOf(values.into()), "…"));
        hole.flatten().unwrap_or_else(|| Hole::Unknown.char().into())
    }

    /// Stands for a secret's value.
    pub fn secret(&self, secret: Secret) -> String {
        let label = match &secret {
            Secret::File(file) => format!("$(< {file})"),
            Secret::Variable(name) => format!("${name}"),
            Secret::Credential(command) => format!("$({command})"),
            Secret::Environment => "$(env)".into(),
        };
        self.from(Origin::Secret(secret), Hole::Secret, &label)
    }

    pub fn origin(&self, hole: char) -> Option<Origin> {
        self.origins.borrow().get(&hole).cloned()
    }

    /// The origin of text that is one hole and nothing else.
    pub fn origin_of(&self, text: &str) -> Option<Origin> {
        self.origin(text.parse().ok()?)
    }

    pub fn secrets_in(&self, content: &str) -> Vec<Secret> {
        let secret = |hole| if let Origin::Secret(secret) = self.origin(hole)? { Some(secret) } else { None };
        taints(content).chars().filter_map(secret).collect()
    }

    pub fn into_labels(self) -> Labels {
        self.labels.into_inner()
    }
}
