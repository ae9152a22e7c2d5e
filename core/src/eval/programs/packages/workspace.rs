//! The packages of a monorepo, and which of them a filter picks.

use std::collections::{BTreeMap, BTreeSet};

use super::package::{Package, read_json};
use crate::base::hash::HashMap;
use crate::base::order;
use crate::base::path;
use crate::base::text::{self, Hole, pattern};
use crate::eval::process::{Descent, Follow, Process};
use crate::facts::effects::Target;
use crate::parse::languages::tasks::json;
use crate::parse::languages::tasks::workspaces::{self, Selector};

/// Packages are known by their places in `packages`, where the root's comes first.
pub struct Monorepo {
    pub root: String,
    pub packages: Vec<Package>,
    /// Whether a filter such as `*` picks the root's package too, as pnpm's does.
    pub patterns_take_root: bool,
    /// Where the command runs.
    start: String,
}

impl Monorepo {
    pub const ROOT: usize = 0;

    /// The one around the working directory. Where no file says which its packages are, `otherwise` does.
    pub fn find(process: &mut Process<'_>, otherwise: &[&str]) -> Self {
        let start = process.target(".", Follow::Yes).path;
        let listed = path::ancestors(&start).take(32).find_map(|at| Some((at.to_owned(), listed_in(process, at)?)));
        let (root, patterns) = listed.unwrap_or_else(|| {
            let root = Package::nearest(process).map_or(start.clone(), |package| package.directory);
            (root, otherwise.iter().map(|pattern| (*pattern).into()).collect())
        });
        let mut directories = BTreeSet::new();
        // What is excluded is so wherever the exclusion stands.
        let (excluded, included): (Vec<_>, Vec<_>) = patterns.iter().partition(|pattern| pattern.starts_with('!'));
        for pattern in included {
            directories.extend(holding(process, &root, pattern, "package.json"));
        }
        for pattern in excluded {
            for directory in holding(process, &root, pattern.trim_start_matches('!'), "package.json") {
                directories.remove(&directory);
            }
        }
        directories.remove(&root);
        let packages =
            [&root].into_iter().chain(&directories).map(|directory| Package::at(process, directory)).collect();
        Self { root, packages, patterns_take_root: false, start }
    }

    /// Adds each directory that has a `project.json`, as Nx does.
    pub fn add_projects(&mut self, process: &mut Process<'_>) {
        for directory in holding(process, &self.root, "**", "project.json") {
            let project = read_json(process, &path::join(&directory, "project.json")).unwrap_or_default();
            match self.packages.iter_mut().find(|package| package.directory == directory) {
                Some(package) => package.project = project,
                None => self.packages.push(Package { project, ..Package::at(process, &directory) }),
            }
        }
    }

    pub fn has_members(&self) -> bool {
        self.packages.len() > 1
    }

    /// Every package but the root's, unless that is the only one.
    pub fn members(&self) -> BTreeSet<usize> {
        order::tree(usize::from(self.has_members())..self.packages.len())
    }

    /// The package that the command runs in.
    pub fn current(&self) -> usize {
        let around = self.packages.iter().enumerate().filter(|(_, it)| path::is_within(&self.start, &it.directory));
        around.max_by_key(|(_, package)| package.directory.len()).map_or(Self::ROOT, |(index, _)| index)
    }

    pub fn each(&self, chosen: &BTreeSet<usize>) -> Vec<&Package> {
        chosen.iter().filter_map(|index| self.packages.get(*index)).collect()
    }

    /// The packages that the filters may pick. With none that includes any, they start from all the members.
    pub fn select(&self, filters: &[String]) -> BTreeSet<usize> {
        let (excluding, including): (Vec<_>, Vec<_>) =
            filters.iter().map(|filter| Selector::read(filter)).partition(|selector| selector.excludes);
        let mut chosen = if including.is_empty() { self.members() } else { BTreeSet::new() };
        for selector in &including {
            let mut named = self.named(selector.pattern, selector);
            if named.is_empty() {
                // A name may leave out its scope.
                named = self.named(&format!("@*/{}", selector.pattern), selector);
            }
            if selector.with_dependents {
                chosen.extend(self.reached(&named, self.uses().map(|(user, used)| (used, user))));
            }
            if selector.with_dependencies {
                chosen.extend(self.reached(&named, self.uses()));
            }
            chosen.extend(named);
        }
        for selector in excluding.iter().filter(|selector| !selector.is_partial && text::is_known(selector.pattern)) {
            chosen = &chosen - &self.named(selector.pattern, selector);
        }
        chosen
    }

    fn named(&self, wanted: &str, selector: &Selector<'_>) -> BTreeSet<usize> {
        // Tags and lists of alternatives are not worked out.
        if wanted.is_empty() || wanted.starts_with("tag:") || wanted.contains(['{', '(']) {
            return if selector.excludes { BTreeSet::new() } else { self.members() };
        }
        let glob = pattern::from_glob(wanted);
        let by_name = |package: &Package| {
            let manifest_name = json::at(&package.manifest, &["name"]).as_str();
            [Some(package.name()), manifest_name].into_iter().flatten().any(|name| pattern::matches(&glob, name))
        };
        let places = [path::join(&self.start, &glob), path::join(&self.root, &glob)];
        let by_place = |package: &Package| {
            let is_below = |place: &String| *place != self.root && path::is_within(&package.directory, place);
            places.iter().any(|place| pattern::matches(place, &package.directory) || is_below(place))
        };
        let those = |fits: &dyn Fn(&Package) -> bool| -> BTreeSet<usize> {
            order::tree(self.packages.iter().enumerate().filter(|(_, package)| fits(package)).map(|(index, _)| index))
        };
        let mut found: BTreeSet<usize> = if wanted == "//" { order::tree([Self::ROOT]) } else { those(&by_name) };
        if wanted != "//" && (selector.is_directory || found.is_empty()) {
            found = those(&by_place);
        }
        if wanted.contains('*') && self.has_members() && !self.patterns_take_root {
            found.remove(&Self::ROOT);
        }
        found
    }

    /// Each package, with each other that it uses.
    fn uses(&self) -> impl Iterator<Item = (usize, usize)> {
        let by_name: HashMap<&str, usize> = self.packages.iter().map(Package::name).zip(0..).collect();
        let mut uses = Vec::new();
        for (user, package) in self.packages.iter().enumerate() {
            uses.extend(package.dependencies().filter_map(|name| Some((user, *by_name.get(name)?))));
        }
        uses.into_iter()
    }

    /// For each package, those that it uses.
    pub fn dependencies(&self) -> BTreeMap<usize, Vec<usize>> {
        grouped(self.uses())
    }

    fn reached(&self, from: &BTreeSet<usize>, steps: impl Iterator<Item = (usize, usize)>) -> BTreeSet<usize> {
        let steps = grouped(steps);
        let (mut reached, mut pending) = (from.clone(), Vec::from_iter(from.iter().copied()));
        while let Some(package) = pending.pop() {
            pending.extend(steps.get(&package).into_iter().flatten().filter(|next| reached.insert(**next)));
        }
        reached
    }
}

fn grouped(pairs: impl Iterator<Item = (usize, usize)>) -> BTreeMap<usize, Vec<usize>> {
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (key, item) in pairs {
        groups.entry(key).or_default().push(item);
    }
    groups
}

/// The patterns for a monorepo's packages, if this directory is the root of one.
fn listed_in(process: &mut Process<'_>, directory: &str) -> Option<Vec<String>> {
    let inside = |name: &str| path::join(directory, name);
    let mut lists = Vec::new();
    let yaml = Target { path: inside("pnpm-workspace.yaml"), ..Target::default() };
    if process.exists(&yaml.path) {
        match process.source_text(&yaml) {
            Ok(source) => lists.push(workspaces::of_pnpm(&source)),
            Err(why) => process.unknown(&format!("the packages in {} ({why})", yaml.path)),
        }
    }
    lists.extend(read_json(process, &inside("package.json")).as_ref().and_then(workspaces::of_manifest));
    lists.extend(read_json(process, &inside("rush.json")).as_ref().map(workspaces::of_rush));
    if let Some(lerna) = read_json(process, &inside("lerna.json")) {
        let usual = if lists.is_empty() { vec!["packages/*".into()] } else { Vec::new() };
        lists.push(lerna.get("packages").map_or(usual, json::strings));
    }
    (!lists.is_empty() || process.exists(&inside("nx.json"))).then(|| lists.concat())
}

/// The directories that a pattern matches and that hold a file of this name.
fn holding(process: &mut Process<'_>, root: &str, pattern: &str, file: &str) -> Vec<String> {
    let component = |name: &str| match name {
        "**" => Hole::AnyDepth.char().into(),
        // `{apps,libs}` is among what `*` matches.
        _ if name.contains(['{', '(']) => Hole::Star.char().into(),
        _ => pattern::from_glob(name),
    };
    let glob: Vec<String> = pattern.split('/').map(component).collect();
    let files = process.matching_paths(&path::join(&path::join(root, &glob.join("/")), file), Descent::OwnFiles);
    files.iter().filter_map(|file| path::parent(file)).map(String::from).collect()
}
