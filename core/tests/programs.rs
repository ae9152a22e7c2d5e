//! The program table as a whole: its examples, its invariants, and the page that lists it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use bashguard_core::host::MemoryHost;
use bashguard_core::internals::eval::evaluate;
use bashguard_core::internals::machine::{Additions, Location, Machine};
use bashguard_core::internals::notation;
use bashguard_core::internals::table::{Entry, Table};
use bashguard_core::machine::DefaultWorkspace;
use bashguard_core::syntax::Shell;

const HOME: &str = "/home/dev";
const CWD: &str = "/home/dev/app";

/// Each file's text, by its name without `.toml`.
fn families() -> BTreeMap<String, String> {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("programs")).unwrap();
    let family = |path: &Path| (path.file_stem().unwrap().display().to_string(), fs::read_to_string(path).unwrap());
    files.map(|file| family(&file.unwrap().path())).collect()
}

fn effects_of(command: &str, shell: Shell) -> String {
    let host = MemoryHost::default().with_var("HOME", HOME).with_directory(CWD).with_directory("/tmp");
    let location = Location::find(&host, &DefaultWorkspace, CWD, Some(CWD), None);
    let facts = evaluate(&Machine::new(&host, &DefaultWorkspace, &location, &Additions::default()), command, shell);
    notation::effects(&facts, CWD)
}

#[test]
fn examples_have_exactly_their_effects() {
    let only = env::var("BASHGUARD_PROGRAMS").ok();
    let (mut count, mut mismatches) = (0, String::new());
    for (family, text) in families().iter().filter(|(family, _)| only.as_ref().is_none_or(|only| only == *family)) {
        let shell = match family.as_str() {
            "powershell" => Shell::PowerShell,
            "cmd" | "windows" => Shell::Cmd,
            _ => Shell::Bash,
        };
        let entries: BTreeMap<String, Entry> = toml::from_str(text).unwrap();
        for (command, expected) in entries.values().flat_map(Entry::examples) {
            count += 1;
            let found = effects_of(command, shell);
            if !notation::are_same(expected, &found) {
                writeln!(mismatches, "{family}.toml: {command}\n  expected {expected}\n     found {found}").unwrap();
            }
        }
    }
    assert!(count > 0, "BASHGUARD_PROGRAMS names no file that has examples");
    assert!(mismatches.is_empty(), "\n{mismatches}");
}

#[test]
fn entries_with_operands_or_subcommands_have_examples() {
    let mut lacking = Vec::new();
    for (family, text) in families() {
        let entries: BTreeMap<String, Entry> = toml::from_str(&text).unwrap();
        for (name, keys) in toml::from_str::<BTreeMap<String, toml::Table>>(&text).unwrap() {
            if (keys.contains_key("operands") || keys.contains_key("sub")) && entries[&name].examples().is_empty() {
                lacking.push(format!("{family}.toml: {name}"));
            }
        }
    }
    assert!(lacking.is_empty(), "{lacking:#?}");
}

#[test]
fn every_spelling_finds_its_own_entry() {
    let table = Table::default();
    for text in families().values() {
        for name in toml::from_str::<toml::Table>(text).unwrap().keys() {
            for spelling in name.split('|') {
                assert_eq!(table.invocation(&[spelling.into()]).map(|call| call.name), name.split('|').next());
            }
        }
    }
}

#[test]
fn the_page_lists_over_a_thousand_programs() {
    let (mut count, mut sections) = (0, String::new());
    for (family, text) in families() {
        let entries: BTreeMap<String, Entry> = toml::from_str(&text).unwrap();
        count += entries.len();
        let mut names: Vec<String> = entries.keys().map(|name| listing(name)).collect();
        names.sort_by_key(|name| name.to_lowercase());
        write!(sections, "\n## [{family}](../core/programs/{family}.toml)\n\n{}\n", names.join(",\n")).unwrap();
    }
    assert!(count >= 1000, "only {count} programs");
    let page = format!(
        "# Programs\n\n<!-- Generated from core/programs by scripts/generate. -->\n\n\
         bashguard has entries for {count} programs. Names in brackets share an entry, and are not counted.\n\
         [The program table](program-table.md) says how to read an entry, and how to add one.\n{sections}"
    );
    crate::support::assert_generated("docs/programs.md", &page);
}

/// An entry's spellings, less the prefix (`cmd:del`) of those that only one shell resolves.
fn listing(name: &str) -> String {
    let mut seen = BTreeSet::new();
    let bare = name.split('|').filter_map(|spelling| spelling.split_inclusive(':').next_back());
    let mut spellings: Vec<_> = bare.filter(|bare| seen.insert(*bare)).map(|bare| format!("`{bare}`")).collect();
    let first = spellings.remove(0);
    if spellings.is_empty() { first } else { format!("{first} ({})", spellings.join(", ")) }
}
