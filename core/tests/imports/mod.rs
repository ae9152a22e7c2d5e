//! Imports run one way: down the layers of the pipeline, and in no circle between neighbouring modules.

mod graph;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use graph::{Graph, Name};

/// Under each of these modules, a layer imports only from those before it.
const LAYERS: [(&str, &[&str]); 2] = [
    ("", &["base", "parse", "catalog", "world", "facts", "eval", "loss", "judge", "history", "protocol"]),
    ("eval", &["code", "process", "programs", "shells"]),
];

static CORE: LazyLock<Graph> = LazyLock::new(|| Graph::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")));

/// An import between two modules of one parent, or between what lies in them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Crossing {
    parent: String,
    from: String,
    to: String,
    shown: String,
}

/// A module and its own children may use each other: together they are one thing.
fn crossings(graph: &Graph) -> Vec<Crossing> {
    let crossing = |(from, to): (Name, Name)| {
        let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
        Some(Crossing {
            parent: from[..shared].join("::"),
            from: from.get(shared)?.clone(),
            to: to.get(shared)?.clone(),
            shown: format!("{} imports {}", from.join("::"), to.join("::")),
        })
    };
    graph.imports().into_iter().filter_map(crossing).collect()
}

fn wrong_way(graph: &Graph) -> Vec<String> {
    let is_wrong = |crossing: &Crossing| {
        LAYERS.iter().filter(|(parent, _)| *parent == crossing.parent).any(|(_, layers)| {
            let rank = |layer: &str| layers.iter().position(|known| *known == layer);
            rank(&crossing.from).zip(rank(&crossing.to)).is_some_and(|(from, to)| from < to)
        })
    };
    crossings(graph).into_iter().filter(is_wrong).map(|crossing| crossing.shown).collect()
}

/// The imports from which others lead back.
fn in_circles(graph: &Graph) -> Vec<String> {
    let all = crossings(graph);
    let leads_back = |crossing: &&Crossing| {
        let (mut reached, mut open) = (BTreeSet::new(), vec![&crossing.to]);
        while let Some(at) = open.pop() {
            let onward = all.iter().filter(|next| next.parent == crossing.parent && next.from == *at);
            open.extend(onward.map(|next| &next.to).filter(|to| reached.insert(*to)));
        }
        reached.contains(&crossing.from)
    };
    all.iter().filter(leads_back).map(|crossing| crossing.shown.clone()).collect()
}

#[test]
fn each_layer_imports_only_from_those_before_it() {
    let [(_, layers), ..] = LAYERS;
    for module in CORE.modules().filter_map(|module| module.first()).filter(|module| *module != "internals") {
        assert!(layers.contains(&module.as_str()), "`{module}` has no place among the layers");
    }
    let found = wrong_way(&CORE);
    assert!(found.is_empty(), "these imports run the wrong way:\n{}", found.join("\n"));
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let found = in_circles(&CORE);
    assert!(found.is_empty(), "these imports form circles:\n{}", found.join("\n"));
}

#[test]
fn imports_are_found_through_groups_re_exports_and_paths_in_code() {
    let files = [
        ("lib.rs", "pub use judge::rules::Rule;"),
        ("base/mod.rs", "// use crate::judge;\nconst A: &str = \"crate::judge::B\";"),
        ("base/path.rs", "fn f() { super::text::g('\"', crate::Rule::new()) }"),
        ("base/text.rs", "use super::{path::{self as p}, A};"),
        ("judge/mod.rs", ""),
        ("judge/rules.rs", "pub struct Rule;"),
    ];
    let graph = Graph::new(files.map(|(file, source)| (file.into(), source.into())));
    assert_eq!(wrong_way(&graph), ["base::path imports judge::rules"]);
    assert_eq!(in_circles(&graph), ["base::path imports base::text", "base::text imports base::path"]);
}
