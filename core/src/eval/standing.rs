//! Where one path through the command stands: the directories that the shell may be in, and what tests on the way
//! there have found.

use std::ops::Deref;
use std::rc::Rc;

use crate::base::text::Hole;
use crate::facts::effects::Finding;

const MAX_DIRECTORIES: usize = 8;
/// Older findings are forgotten, which only makes a verdict more careful.
const MAX_FINDINGS: usize = 4;

/// The working directory is one of these.
#[derive(Clone, Default)]
pub struct Dirs {
    all: Rc<Vec<String>>,
    pub findings: Rc<[Finding]>,
}

impl Deref for Dirs {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.all
    }
}

impl Dirs {
    pub fn new(directory: String) -> Self {
        Self { all: Rc::new(vec![directory]), findings: Rc::default() }
    }

    /// The same path, gone on to one of these directories.
    pub fn moved_to(&self, all: Vec<String>) -> Self {
        Self { all: Rc::new(all), findings: self.findings.clone() }
    }

    /// The same directories, with what another path has found.
    pub fn knowing(&self, other: Self) -> Self {
        Self { all: self.all.clone(), findings: other.findings }
    }

    pub fn with(&self, finding: Finding) -> Self {
        let kept = self.findings.iter().skip((self.findings.len() + 1).saturating_sub(MAX_FINDINGS));
        Self { all: self.all.clone(), findings: kept.cloned().chain([finding]).collect() }
    }
}

/// Where two paths meet, the shell may be wherever either left it, and knows only what both found.
pub fn union(one: Option<Dirs>, other: Option<Dirs>) -> Option<Dirs> {
    let (mut first, second) = match (one, other) {
        (Some(first), Some(second)) => (first, second),
        (one, other) => return one.or(other),
    };
    if !first.findings.is_empty() && !Rc::ptr_eq(&first.findings, &second.findings) {
        first.findings = first.findings.iter().filter(|it| second.findings.contains(it)).cloned().collect();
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
