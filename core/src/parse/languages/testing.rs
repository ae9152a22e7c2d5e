//! Lets a reader's test case take one line.

use super::{Deed, Language, Surroundings, deeds};
use crate::base::text::{Hole, Labels};

/// In `/app`, with the arguments `one two`, and only `HOME` set.
pub fn with_surroundings<T>(run: impl FnOnce(&Surroundings<'_>) -> T) -> T {
    let variable = |name: &str| if name == "HOME" { "/home/me".into() } else { Hole::Unset.char().into() };
    run(&Surroundings { cwd: "/app", arguments: &["one".into(), "two".into()], variable: &variable })
}

/// In a source, `§` is a hole for a name and `¿` one for hidden text.
#[track_caller]
pub fn check(language: Language, cases: &[(&str, &str)]) {
    let mut failures = String::new();
    let mut random = fastrand::Rng::with_seed(1);
    for (source, expected) in cases {
        let holed = source.replace('§', &Hole::Name.char().to_string()).replace('¿', &super::hidden());
        let found = with_surroundings(|surroundings| deeds(language, &holed, surroundings));
        let shown = Labels::default().show(&found.iter().map(describe).collect::<Vec<_>>().join("; "));
        if shown != *expected {
            failures += &format!("{source}\n  expected `{expected}`, found `{shown}` {:?}\n", found.last());
        }
        // Cut short anywhere, or with a piece of another case in it, it must still be read without a panic.
        for (end, _) in holed.char_indices() {
            let (head, tail) = holed.split_at(end);
            let piece: String = cases[random.usize(..cases.len())].0.chars().skip(random.usize(..30)).take(4).collect();
            for damaged in [head, &format!("{head}{piece}é{tail}")] {
                with_surroundings(|surroundings| deeds(language, damaged, surroundings));
            }
        }
    }
    assert!(failures.is_empty(), "\n{failures}");
}

fn describe(deed: &Deed) -> String {
    match deed {
        Deed::Read(path) => format!("read {path}"),
        Deed::Load(path) => format!("load {path}"),
        Deed::List(path) => format!("list {path}"),
        Deed::Write(path) => format!("write {path}"),
        Deed::Append(path) => format!("append {path}"),
        Deed::MakeDirectory(path) => format!("mkdir {path}"),
        Deed::Delete { path, recursive: false } => format!("delete {path}"),
        Deed::Delete { path, recursive: true } => format!("delete-tree {path}"),
        Deed::Copy { from, to } => format!("copy {from} {to}"),
        Deed::Move { from, to } => format!("move {from} {to}"),
        Deed::Link { target, link } => format!("link {target} {link}"),
        Deed::ChangeMode(path) => format!("mode {path}"),
        Deed::ChangeDirectory(path) => format!("cd {path}"),
        Deed::Shell(text) => format!("shell {text}"),
        Deed::Spawn(words) => format!("spawn {}", words.join(",")),
        Deed::Evaluate(text) if Hole::Downloaded.is_in(text) => "evaluate download".into(),
        Deed::Evaluate(text) if Hole::Decoded.is_in(text) => "evaluate decoded".into(),
        Deed::Evaluate(text) => format!("evaluate {text}"),
        Deed::Connect(host) => format!("connect {host}"),
        Deed::ShowVariable(name) => format!("show {name}"),
        Deed::ShowEnvironment => "environment".into(),
        Deed::ChangeData => "change".into(),
        Deed::DestroyData(what) => what.to_string(),
        Deed::DestroyDataIn(what, database) => format!("{what} in {}", database.join(",")),
        Deed::WriteInto(path) => format!("write-into {path}"),
        Deed::Unknown(_) => "unknown".into(),
    }
}
