//! Reads which of the crate's modules import which, from `use` lines and from paths in code.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// A module's path from the crate's root, or an item's.
pub type Name = Vec<String>;

/// A name that a module brings in or spells out.
struct Mention {
    path: Name,
    /// What a `use` calls it.
    bound_as: Option<String>,
}

pub struct Graph {
    modules: BTreeMap<Name, Vec<Mention>>,
}

impl Graph {
    /// Each file is given by its path under `src`, with its text.
    pub fn new(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let module = |(file, source): (String, String)| {
            let parts = file.trim_end_matches(".rs").split(['/', '\\']).filter(|part| !matches!(*part, "mod" | "lib"));
            (parts.map(String::from).collect::<Name>(), mentions(&source))
        };
        let is_product = |(name, _): &(Name, _)| !name.iter().any(|part| part == "tests" || part == "testing");
        Self { modules: files.into_iter().map(module).filter(is_product).collect() }
    }

    pub fn read(source: &Path) -> Self {
        let (mut files, mut directories) = (Vec::new(), vec![source.to_owned()]);
        while let Some(directory) = directories.pop() {
            for path in fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    directories.push(path);
                } else if path.extension().is_some_and(|extension| extension == "rs") {
                    let name = path.strip_prefix(source).unwrap().to_string_lossy().into_owned();
                    files.push((name, fs::read_to_string(path).unwrap()));
                }
            }
        }
        Self::new(files)
    }

    pub fn modules(&self) -> impl Iterator<Item = &Name> {
        self.modules.keys()
    }

    /// Each module, with one that defines something that it names.
    pub fn imports(&self) -> BTreeSet<(Name, Name)> {
        let mut imports = BTreeSet::new();
        for (module, mentions) in &self.modules {
            let homes = mentions.iter().filter_map(|mention| self.home(module, &mention.path, 0));
            imports.extend(homes.filter(|home| home != module).map(|home| (module.clone(), home)));
        }
        imports
    }

    /// The module that defines what a path names, through any re-exports. `None` is another crate.
    fn home(&self, from: &Name, path: &[String], hops: usize) -> Option<Name> {
        let mut module = from.clone();
        for (at, part) in path.iter().enumerate() {
            let child = [module.as_slice(), std::slice::from_ref(part)].concat();
            match part.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.modules.contains_key(&child) => module = child,
                _ => {
                    let used = self.modules.get(&module)?.iter().find(|it| it.bound_as.as_ref() == Some(part));
                    return match used.filter(|_| hops < 8) {
                        Some(used) => self.home(&module, &[&used.path, &path[at + 1..]].concat(), hops + 1),
                        None => (at > 0).then_some(module),
                    };
                }
            }
        }
        Some(module)
    }
}

fn mentions(source: &str) -> Vec<Mention> {
    let product = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let tokens = tokens(product);
    let (mut rest, mut found) = (tokens.as_slice(), Vec::new());
    while let [first, after @ ..] = rest {
        rest = match (*first, after.first()) {
            ("use", Some(next)) if is_word(next) => tree(after, Vec::new(), true, &mut found),
            // `pub(in crate::eval)` imports nothing.
            ("pub", Some(&"(")) => &after[after.iter().position(|token| *token == ")").unwrap()..],
            (word, Some(&"::")) if is_word(word) => tree(rest, Vec::new(), false, &mut found),
            _ => after,
        };
    }
    found
}

/// Reads `a::b::{c, d as e}`, and gives the tokens after it.
fn tree<'t>(mut rest: &'t [&'t str], mut path: Name, is_use: bool, found: &mut Vec<Mention>) -> &'t [&'t str] {
    while let [word, "::", after @ ..] = rest {
        path.push((*word).into());
        rest = after;
    }
    if let ["{", inside @ ..] = rest {
        rest = inside;
        while rest[0] != "}" {
            rest = tree(rest, path.clone(), is_use, found);
            rest = rest.strip_prefix(&[","]).unwrap_or(rest);
        }
        return &rest[1..];
    }
    path.extend(Some(rest[0]).filter(|last| is_word(last) && *last != "self").map(String::from));
    let (bound_as, after) = match &rest[1..] {
        ["as", name, after @ ..] if is_use => (Some((*name).into()), after),
        after => (path.last().cloned().filter(|_| is_use), after),
    };
    found.push(Mention { path, bound_as });
    after
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

/// Words and marks, without comments and literals.
fn tokens(source: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r##"(?s)//[^\n]*|b?r#".*?"#|b?r"[^"]*"|"(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\])'|\w+|::|\S"##).unwrap()
    });
    let is_code = |token: &&str| !token.starts_with("//") && !token.contains(['"', '\'']);
    TOKEN.find_iter(source).map(|token| token.as_str()).filter(is_code).collect()
}
