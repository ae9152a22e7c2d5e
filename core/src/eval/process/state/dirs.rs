//! Where one path through the command stands: the directories that the shell may be in, and what tests on the way
//! there have found.

use std::ops::Deref;
use std::rc::Rc;

use crate::base::text::Hole;
use crate::facts::effects::Premise;

const MAX_DIRECTORIES: usize = 8;
/// Older premises are forgotten, which only makes a verdict more careful.
const MAX_PREMISES: usize = 4;

/// The working directory is one of these.
#[derive(Clone, Default)]
pub struct Dirs {
    all: Rc<Vec<String>>,
    premises: Rc<[Premise]>,
}

impl Deref for Dirs {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.all
    }
}

impl Dirs {
    pub fn new(directory: String) -> Self {
        Self { all: Rc::new(vec![directory]), premises: Rc::default() }
    }

    /// The first of them.
    pub fn working(&self) -> &str {
        self.first().map_or("/", String::as_str)
    }

    pub fn premises(&self) -> &Rc<[Premise]> {
        &self.premises
    }

    /// The same path, gone on to one of these directories.
    pub fn moved_to(&self, all: Vec<String>) -> Self {
        Self { all: Rc::new(all), premises: self.premises.clone() }
    }

    /// The same directories, with what another path has found.
    pub fn knowing(&self, other: Self) -> Self {
        Self { all: self.all.clone(), premises: other.premises }
    }

    pub fn with(&self, premise: Premise) -> Self {
        let kept = self.premises.iter().skip((self.premises.len() + 1).saturating_sub(MAX_PREMISES));
        Self { all: self.all.clone(), premises: kept.cloned().chain([premise]).collect() }
    }
}

/// Where two paths meet, the shell may be wherever either left it, and knows only what both found.
pub fn union(one: Option<Dirs>, other: Option<Dirs>) -> Option<Dirs> {
    let (mut first, second) = match (one, other) {
        (Some(first), Some(second)) => (first, second),
        (one, other) => return one.or(other),
    };
    if !first.premises.is_empty() && !Rc::ptr_eq(&first.premises, &second.premises) {
        first.premises = first.premises.iter().filter(|it| second.premises.contains(it)).cloned().collect();
    }
    if Rc::ptr_eq(&first.all, &second.all) || second.iter().all(|dir| first.contains(dir)) {
        return Some(first);
    }
    let mut all = first.to_vec();
    all.extend(second.iter().filter(|dir| !first.contains(dir)).cloned());
    if all.len() > MAX_DIRECTORIES {
        // The last is where the shell stays if every `cd` fails, and the first where it ends if none does.
        all.splice(MAX_DIRECTORIES - 2..all.len() - 1, [Hole::Unknown.char().into()]);
    }
    Some(first.moved_to(all))
}

/// With neither, the step never ends normally: it exits, returns or breaks.
#[derive(Clone, Default)]
pub struct Outcome {
    pub ok: Option<Dirs>,
    pub failed: Option<Dirs>,
}

impl Outcome {
    pub fn any(&self) -> Option<Dirs> {
        union(self.ok.clone(), self.failed.clone())
    }

    pub fn or(self, other: Self) -> Self {
        Self { ok: union(self.ok, other.ok), failed: union(self.failed, other.failed) }
    }

    pub fn negated(self) -> Self {
        Self { ok: self.failed, failed: self.ok }
    }

    pub fn is_dead(&self) -> bool {
        self.ok.is_none() && self.failed.is_none()
    }
}
