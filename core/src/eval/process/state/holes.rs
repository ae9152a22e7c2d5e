//! Makes the holes that stand for unknown text, and remembers where each came from.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use super::excerpt::Excerpt;
use crate::base::hash::HashMap;
use crate::base::text::{Hole, Labels};
use crate::eval::process::unknowns::taints;
use crate::facts::effects::Secret;
use crate::world::git::{Check, Reach, Site};

/// Each list takes a label, and other holes need them too.
const MAX_LISTS: usize = 1024;
const MAX_REMEMBERED: usize = 4;

/// What a hole stands for, where a later step can make use of that.
#[derive(Clone)]
pub enum Origin {
    Secret(Secret),
    /// A secret whose lines are still as they were read, or as a filter that we follow has left them.
    Excerpt(Excerpt),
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
    origins: RefCell<HashMap<char, Origin>>,
    listed_file: OnceCell<char>,
    lists: Cell<usize>,
    /// The values behind some holes, for working out where a command points.
    hidden: RefCell<HashMap<char, Vec<String>>>,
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
        let label = label_of(&secret);
        // Each kind needs a hole of its own, though several read the same.
        match secret {
            Secret::Held(_) | Secret::Packed(_) => self.secret_from(Origin::Secret(secret), &label),
            _ => self.from(Origin::Secret(secret), Hole::Secret, &label),
        }
    }

    /// Stands for some lines of a secret.
    pub fn excerpt(&self, excerpt: Excerpt) -> String {
        let label = label_of(&excerpt.secret);
        self.secret_from(Origin::Excerpt(excerpt), &label)
    }

    /// Once labels run out, all secrets share one hole, which then counts as a secret file.
    fn secret_from(&self, origin: Origin, label: &str) -> String {
        let (hole, origin) = match (self.labels.borrow_mut().add(label), origin) {
            (Some(label), origin) => (Hole::Secret.labelled(label), origin),
            (None, Origin::Secret(secret) | Origin::Excerpt(Excerpt { secret, .. })) => {
                (Hole::Secret.char(), Origin::Secret(secret.path().cloned().map_or(secret, Secret::File)))
            }
            (None, other) => (Hole::Secret.char(), other),
        };
        self.origins.borrow_mut().insert(hole, origin);
        hole.into()
    }

    /// The same text after a program that we do not follow has rearranged it.
    pub fn blurred(&self, text: &str) -> String {
        let blur = |hole| match self.origin(hole) {
            Some(Origin::Excerpt(excerpt)) => self.secret(excerpt.secret),
            _ => hole.into(),
        };
        text.chars().map(blur).collect()
    }

    pub fn origin(&self, hole: char) -> Option<Origin> {
        self.origins.borrow().get(&hole).cloned()
    }

    /// The origin of text that is one hole and nothing else.
    pub fn origin_of(&self, text: &str) -> Option<Origin> {
        self.origin(text.parse().ok()?)
    }

    pub fn secrets_in(&self, content: &str) -> Vec<Secret> {
        let secret = |hole| match self.origin(hole)? {
            Origin::Secret(secret) | Origin::Excerpt(Excerpt { secret, .. }) => Some(secret),
            _ => None,
        };
        taints(content).chars().filter_map(secret).collect()
    }

    /// A hole may stand for several values. Past a few, it also stands for itself.
    pub fn remember(&self, hole: char, value: String) {
        let mut hidden = self.hidden.borrow_mut();
        let values = hidden.entry(hole).or_default();
        let value = if values.len() < MAX_REMEMBERED { value } else { hole.into() };
        if Hole::of(hole).is_some_and(|kind| kind.char() != hole) && !values.contains(&value) {
            values.push(value);
        }
    }

    pub fn remembered(&self, hole: char) -> Vec<String> {
        self.hidden.borrow().get(&hole).cloned().unwrap_or_default()
    }

    pub fn into_labels(self) -> Labels {
        self.labels.into_inner()
    }
}

fn label_of(secret: &Secret) -> String {
    match secret {
        Secret::File(file) | Secret::Held(file) | Secret::Packed(file) => format!("$(< {file})"),
        Secret::Unsought(directory) => format!("$(< {directory}/**)"),
        Secret::Variable(name) => format!("${name}"),
        Secret::Credential(command) | Secret::Printed(command) => format!("$({command})"),
        Secret::Environment => "$(env)".into(),
    }
}
