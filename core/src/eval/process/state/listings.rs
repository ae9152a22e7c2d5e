//! Which files a list of names really holds.
//!
//! What `find` or `grep -l` prints stands as a path with wildcards, such as `src/**/*`. That says too little about the
//! secret files among them, so the exact choice is kept here, and tried only if something reads those files.

use std::rc::Rc;

use crate::base::hash::HashMap;
use crate::base::text::line::Line;
use crate::world::secrets::{Found, Walk};

/// It is also given the file's path as the program prints it.
type NameTest = dyn Fn(&Found, &str) -> bool;
type ContentTest = dyn Fn(&[Line]) -> bool;

/// Some of the files under one directory.
#[derive(Clone)]
pub struct Listing {
    /// As it was typed.
    root: String,
    directory: String,
    walk: Walk,
    by_name: Vec<Rc<NameTest>>,
    /// How many globs those try.
    globs: usize,
    by_content: Option<Rc<ContentTest>>,
}

/// Further tests are left out, which only lets more files through.
const MAX_TESTS: usize = 32;

impl Listing {
    pub fn new(root: &str, directory: String, walk: Walk) -> Self {
        Self { root: root.into(), directory, walk, by_name: Vec::new(), globs: 0, by_content: None }
    }

    pub fn named(mut self, test: impl Fn(&Found, &str) -> bool + 'static) -> Self {
        if self.by_name.len() < MAX_TESTS {
            self.by_name.push(Rc::new(test));
        }
        self
    }

    /// Says how many more globs its tests try on each name.
    pub fn trying(self, globs: usize) -> Self {
        Self { globs: self.globs + globs, ..self }
    }

    pub fn steps_for_a_name(&self) -> usize {
        1 + self.globs / 2
    }

    pub fn holding(self, test: impl Fn(&[Line]) -> bool + 'static) -> Self {
        Self { by_content: Some(Rc::new(test)), ..self }
    }

    pub fn directory(&self) -> &str {
        &self.directory
    }

    pub fn walk(&self) -> Walk {
        self.walk
    }

    /// The file's path as it is printed, where its name lets it through.
    pub fn name_of(&self, found: &Found) -> Option<String> {
        let printed = match self.root.as_str() {
            "" => found.below.clone(),
            root => format!("{}/{}", root.trim_end_matches('/'), found.below),
        };
        self.by_name.iter().all(|test| test(found, &printed)).then_some(printed)
    }

    pub fn takes(&self, lines: &[Line]) -> bool {
        self.by_content.as_ref().is_none_or(|test| test(lines))
    }
}

/// By the absolute path that stands for each. The latest to be printed counts.
#[derive(Default)]
pub struct Listings(HashMap<String, Listing>);

impl Listings {
    pub fn put(&mut self, pattern: String, listing: Listing) {
        self.0.insert(pattern, listing);
    }

    pub fn get(&self, pattern: &str) -> Option<&Listing> {
        self.0.get(pattern)
    }
}
