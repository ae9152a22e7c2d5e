//! Lets a reader's test case take one line.

mod filters;
mod queries;
mod scripting;

use super::{Files, Source};
use crate::base::host::FileKind;
use crate::base::text::{Hole, Labels};
use crate::parse::languages::testing::with_surroundings;
use crate::parse::languages::{CodeEffect, Language, Surroundings, hidden};

struct NoFiles;

impl Files for NoFiles {
    fn kind(&self, _: &str) -> Option<FileKind> {
        None
    }

    fn source(&self, _: &str) -> Option<Source> {
        None
    }
}

fn effects(language: Language, source: &str, surroundings: &Surroundings<'_>) -> Vec<CodeEffect> {
    super::effects(language, &Source::typed(source), surroundings, &NoFiles)
}

/// In a source, `§` is a hole for a name and `¿` one for hidden text.
#[track_caller]
fn check(language: Language, cases: &[(&str, &str)]) {
    let mut failures = String::new();
    let mut random = fastrand::Rng::with_seed(1);
    for (source, expected) in cases {
        let holed = source.replace('§', &Hole::Name.char().to_string()).replace('¿', &hidden());
        let found = with_surroundings(|surroundings| effects(language, &holed, surroundings));
        let shown = Labels::default().show(&found.iter().map(describe).collect::<Vec<_>>().join("; "));
        if shown != *expected {
            failures += &format!("{source}\n  expected `{expected}`, found `{shown}` {:?}\n", found.last());
        }
        // Cut short anywhere, or with a piece of another case in it, it must still be read without a panic.
        for (end, _) in holed.char_indices() {
            let (head, tail) = holed.split_at(end);
            let piece: String = cases[random.usize(..cases.len())].0.chars().skip(random.usize(..30)).take(4).collect();
            for damaged in [head, &format!("{head}{piece}é{tail}")] {
                with_surroundings(|surroundings| effects(language, damaged, surroundings));
            }
        }
    }
    assert!(failures.is_empty(), "\n{failures}");
}

fn describe(effect: &CodeEffect) -> String {
    match effect {
        CodeEffect::Read(path) => format!("read {path}"),
        CodeEffect::Load(path) => format!("load {path}"),
        CodeEffect::List(path) => format!("list {path}"),
        CodeEffect::Write(path) => format!("write {path}"),
        CodeEffect::Append(path) => format!("append {path}"),
        CodeEffect::Edit(path) => format!("edit {path}"),
        CodeEffect::MakeDirectory(path) => format!("mkdir {path}"),
        CodeEffect::Delete { path, recursive: false } => format!("delete {path}"),
        CodeEffect::Delete { path, recursive: true } => format!("delete-tree {path}"),
        CodeEffect::Copy { from, to } => format!("copy {from} {to}"),
        CodeEffect::Move { from, to } => format!("move {from} {to}"),
        CodeEffect::Link { target, link } => format!("link {target} {link}"),
        CodeEffect::ChangeMode(path) => format!("mode {path}"),
        CodeEffect::ChangeDirectory(path) => format!("cd {path}"),
        CodeEffect::Shell(text) => format!("shell {text}"),
        CodeEffect::Spawn(words) => format!("spawn {}", words.join(",")),
        CodeEffect::Evaluate(text) if Hole::Downloaded.is_in(text) => "evaluate download".into(),
        CodeEffect::Evaluate(text) if Hole::Decoded.is_in(text) => "evaluate decoded".into(),
        CodeEffect::Evaluate(text) => format!("evaluate {text}"),
        CodeEffect::Connect(host) => format!("connect {host}"),
        CodeEffect::ShowVariable(name) => format!("show {name}"),
        CodeEffect::ShowEnvironment => "environment".into(),
        CodeEffect::ChangeData => "change".into(),
        CodeEffect::DestroyData(what) => what.to_string(),
        CodeEffect::DestroyDataIn(what, database) => format!("{what} in {}", database.join(",")),
        CodeEffect::WriteInto(path) => format!("write-into {path}"),
        CodeEffect::Unknown(_) => "unknown".into(),
    }
}
